// Before, after and the change, with removed code in sight and noise in grey.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { costsOf } from "../analysis/costs";
import type { Difference, FunctionChange } from "../analysis/difference";
import type { FlameFrame } from "../analysis/flame_tree";
import { Switch } from "../components/controls";
import { amountOf, cellOf, describeChange, type Fact } from "../components/figures";
import { FlamePane } from "../components/flame_pane";
import { FunctionTable, type TableColumn } from "../components/function_table";
import type { Viewer } from "../components/viewer";
import { changeColors, colorOfChange } from "../drawing/frame_colors";
import { hexOf } from "../drawing/surface";

/** Real changes come first. One in self cost shows where the cause is; totals only follow. */
function byImportance({ functions }: Difference): FunctionChange[] {
  const isReal = ({ verdict }: FunctionChange): number =>
    Number(verdict !== "noise" && verdict !== "same");
  const inSelf = (change: FunctionChange): number =>
    isReal(change) && change.isSelfNoise ? 0 : Math.abs(change.selfChange);
  return [...functions].sort(
    (a, b) =>
      isReal(b) - isReal(a) ||
      inSelf(b) - inSelf(a) ||
      Math.abs(b.after - b.before) - Math.abs(a.after - a.before),
  );
}

function columnsOf({ analysis }: Viewer): TableColumn<FunctionChange>[] {
  const signed = (change: number): string => (change > 0 ? "+" : "") + cellOf(analysis, change);
  const toneOf = (change: number, isNoise: boolean): string =>
    isNoise || change === 0 ? "faint" : change > 0 ? "worse" : "better";
  const totalTone = ({ before, after, isTotalNoise }: FunctionChange): string =>
    toneOf(after - before, isTotalNoise);
  return [
    {
      heading: "Before",
      rank: ({ before }) => before,
      cell: ({ before }) => cellOf(analysis, before),
    },
    { heading: "After", rank: ({ after }) => after, cell: ({ after }) => cellOf(analysis, after) },
    {
      heading: "Change",
      rank: ({ before, after }) => after - before,
      cell: ({ before, after }) => signed(after - before),
      class: totalTone,
    },
    {
      heading: "%",
      rank: ({ before, after }) => after / (before || 1e-9),
      cell: ({ before, after }) => describeChange(before, after),
      class: totalTone,
    },
    {
      heading: "In self",
      rank: ({ selfChange }) => selfChange,
      cell: ({ selfChange }) => signed(selfChange),
      class: (row) => toneOf(row.selfChange, row.isSelfNoise),
    },
    {
      heading: "Verdict",
      rank: ({ verdict }) => ["same", "noise", "less", "gone", "more", "new"].indexOf(verdict),
      cell: ({ verdict }) => verdict,
    },
  ];
}

export function DiffView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, page, change } = viewer;
  const difference = analysis.difference!();
  const { noise } = difference;
  const isChange = state.side === "change";
  const costs = useMemo(
    () =>
      state.side === "change" ? difference.costs : costsOf(analysis.tree, difference[state.side]),
    [difference, state.side],
  );
  const rows = useMemo(() => byImportance(difference), [difference]);
  const [before, after] = [difference.before.total[0]!, difference.after.total[0]!];
  const factsOf = (frame: FlameFrame): Fact[] => [
    ["Before", amountOf(analysis, frame.baseline)],
    ["After", amountOf(analysis, frame.weight)],
    [
      "Change",
      describeChange(frame.baseline, frame.weight) +
        (difference.isNoise(frame) && frame.baseline !== frame.weight ? ", within noise" : ""),
    ],
  ];
  const verdict = !noise
    ? " · noise cannot be judged without sample counts"
    : noise.isWholeSteady && before !== after
      ? ", within noise"
      : "";
  const legend = [
    [-1, "gone"],
    [-0.4, "less"],
    [0, noise ? "same, or noise" : "same"],
    [0.4, "more"],
    [1, "new"],
  ] as const;
  return (
    <>
      <div class="bar">
        <Switch<typeof state.side>
          label="Side"
          value={state.side}
          choices={[
            ["change", "Change"],
            ["before", "Before"],
            ["after", "After"],
          ]}
          onChange={(side) => change({ side })}
        />
        <output class="grow" aria-label="Change">
          {amountOf(analysis, before)} → {amountOf(analysis, after)} (
          {describeChange(before, after)}){verdict}
        </output>
        {isChange &&
          legend.map(([strength, text]) => (
            <span class="key" style={`--color: ${hexOf(colorOfChange(page.extras, strength))}`}>
              {text}
            </span>
          ))}
      </div>
      <FlamePane
        viewer={viewer}
        costs={costs}
        colors={isChange ? changeColors(page.extras, difference) : undefined}
        factsOf={isChange ? factsOf : undefined}
      />
      <section class="pane lesser">
        <FunctionTable viewer={viewer} caption="Changes" rows={rows} columns={columnsOf(viewer)} />
      </section>
    </>
  );
}
