// Before, after and the change, with removed code in sight and noise in grey.
import type { VNode } from "preact";
import { formatQuantity, formatShare } from "../../shared/units";
import { type Change, type FunctionChange, mayBeDrift, type Side } from "../analysis/difference";
import type { FlameFrame } from "../analysis/flame_tree";
import { lengthOf } from "../analysis/runs";
import { changeRow } from "../analysis/tables";
import { Switch } from "../components/controls";
import {
  amountOf,
  cellOf,
  changeFacts,
  describeChange,
  describeDoubt,
  type Fact,
  signedCellOf,
} from "../components/figures";
import { FlamePane } from "../components/flame_pane";
import { FunctionTable, type TableColumn } from "../components/function_table";
import { useOffer } from "../components/hooks";
import type { Viewer } from "../components/viewer";
import { changeColors, colorOfChange } from "../drawing/frame_colors";
import { hexOf } from "../drawing/surface";

function columnsOf({ analysis }: Viewer): TableColumn<FunctionChange>[] {
  const sharesOf = ({ total }: FunctionChange): [number, number] =>
    analysis.difference!().sharesOf(total);
  const toneOf = ({ amount, isNoise }: Change): string =>
    isNoise || amount === 0 ? "faint" : amount > 0 ? "worse" : "better";
  const side = (key: "before" | "after", heading: string): TableColumn<FunctionChange> => ({
    key,
    heading,
    class: "optional",
    rank: ({ total }) => total[key],
    cell: ({ total }) => cellOf(analysis, total[key]),
  });
  return [
    side("before", "Before"),
    side("after", "After"),
    {
      key: "change",
      heading: "Change",
      rank: ({ total }) => total.amount,
      cell: ({ total }) => signedCellOf(analysis, total.amount),
      tone: ({ total }) => toneOf(total),
    },
    {
      key: "ratio",
      heading: "%",
      class: "optional",
      rank: ({ total }) => total.after / (total.before || 1e-9),
      cell: ({ total }) => describeChange(total.before, total.after),
      tone: ({ total }) => toneOf(total),
    },
    {
      key: "share",
      heading: "Share",
      class: "optional wide",
      rank: (change) => sharesOf(change)[1] - sharesOf(change)[0],
      cell: (change) => sharesOf(change).map(formatShare).join(" → "),
    },
    {
      key: "self",
      heading: "In self",
      rank: ({ self }) => self.amount,
      cell: ({ self }) => signedCellOf(analysis, self.amount),
      tone: ({ self }) => toneOf(self),
    },
    {
      key: "verdict",
      heading: "Verdict",
      class: "short",
      rank: ({ verdict }) => ["same", "noise", "less", "gone", "more", "new"].indexOf(verdict),
      cell: (change) => change.verdict + (mayBeDrift(change) ? "?" : ""),
    },
  ];
}

/** What was done to two ranges to compare them. */
function describeScaling({ state: { base, time, normalize }, analysis }: Viewer): string {
  if (!base || !time) return "";
  const [before = 0, after = 0] = [base, time].map((range) =>
    lengthOf(range, analysis.profile.duration),
  );
  if (normalize) return "The costs before are scaled to the total after";
  if (before === after) return "The two ranges are equally long";
  const [old, now] = [before, after].map((length) => formatQuantity(length, "ns"));
  return `The range before lasts ${old}, so its costs are scaled to ${now}`;
}

function describeOverall(viewer: Viewer): string {
  const { analysis } = viewer;
  const { overall, canJudge, functions } = analysis.difference!();
  const { before, after } = overall;
  const parts = [
    `${amountOf(analysis, before)} → ${amountOf(analysis, after)} (${describeChange(before, after)})` +
      describeDoubt(overall),
    !canJudge && "noise cannot be judged without sample counts",
    functions.some(mayBeDrift) &&
      `? marks what drift could explain${viewer.state.base ? "" : "; flamekit compare can tell"}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function DiffView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, page, change } = viewer;
  const difference = analysis.difference!();
  const isChange = state.side === "change";
  const factsOf = (frame: FlameFrame): Fact[] => {
    const { baseline: before, weight: after } = frame;
    return changeFacts(analysis, {
      before,
      after,
      isNoise: difference.isNoise(frame),
      mayBeDrift: difference.couldDrift(before, after),
    });
  };
  const [verdict, ...particulars] = page.extras.answer;
  const side = isChange ? "The change: red is more, and blue is less" : `Only ${state.side}`;
  useOffer(viewer, "figures", () =>
    [side, describeOverall(viewer), describeScaling(viewer)].filter(Boolean).join(" · "),
  );
  const legend = [
    [-1, "gone"],
    [-0.4, "less"],
    [0, difference.canJudge ? "same, or noise" : "same"],
    [0.4, "more"],
    [1, "new"],
  ] as const;
  return (
    <>
      {verdict && (
        <section class="answer" aria-label="Answer">
          <h2>{verdict}</h2>
          {particulars.map((line) => (
            <span class="faint">{line}</span>
          ))}
        </section>
      )}
      {state.base && (
        <div class="bar">
          <span class="faint grow figures">{describeScaling(viewer)}</span>
          <Switch
            label="Compare"
            value={state.normalize}
            choices={[
              [false, "Rates"],
              [true, "Shares"],
            ]}
            onChange={(normalize) => change({ normalize })}
          />
          <button onClick={() => change({ view: "heat" })}>Back to the heat map</button>
        </div>
      )}
      <div class="bar">
        <Switch<Side>
          label="Side"
          value={state.side}
          choices={[
            ["change", "Change"],
            ["before", "Before"],
            ["after", "After"],
          ]}
          onChange={(side) => change({ side })}
        />
        <output class="grow figures" aria-label="Change">
          {describeOverall(viewer)}
        </output>
        {isChange && (
          <span class="keys-row">
            {legend.map(([strength, text]) => (
              <span class="key" style={`--color: ${hexOf(colorOfChange(page.extras, strength))}`}>
                {text}
              </span>
            ))}
          </span>
        )}
      </div>
      <FlamePane
        viewer={viewer}
        colors={isChange ? changeColors(page.extras, difference) : undefined}
        factsOf={isChange ? factsOf : undefined}
      />
      <section class="pane lesser">
        <FunctionTable
          viewer={viewer}
          caption="Changes"
          rows={difference.functions}
          columns={columnsOf(viewer)}
          room={70}
          sortedBy="changeOrder"
          toSave={(row) => changeRow(analysis, difference, row)}
        />
      </section>
    </>
  );
}
