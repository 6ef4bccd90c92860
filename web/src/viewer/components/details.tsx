// The panel beside every view: the chosen function, or else the costliest ones.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import { NO_FRAME } from "../analysis/call_tree";
import { outermost } from "../analysis/costs";
import { callees, callers, type FlameFrame } from "../analysis/flame_tree";
import { EventDetails } from "./event_details";
import {
  amountOf,
  costFact,
  describeChange,
  type Fact,
  Facts,
  Heading,
  percentOf,
} from "./figures";
import { actionsFor } from "./function_actions";
import { NameButton } from "./function_table";
import type { Viewer } from "./viewer";

const MOST_SYMBOLS = 8;

/** The outermost calls of a function: from where, and to where. */
export function useSandwich(
  { analysis }: Viewer,
  name: number,
): [callers: FlameFrame, callees: FlameFrame] {
  return useMemo(() => {
    const source = { ...analysis, order: "weight" as const };
    const nodes = outermost(analysis.tree, analysis.costs, (other) => other === name);
    return [callers(source, name, nodes), callees(source, name, nodes)];
  }, [analysis, name]);
}

function changeFacts({ analysis, state }: Viewer, name: number): Fact[] | undefined {
  const change =
    state.view === "diff"
      ? analysis.difference?.().functions.find((one) => one.name === name)
      : undefined;
  if (!change) return undefined;
  const { before, after, isTotalNoise } = change;
  const doubt = isTotalNoise && before !== after ? ", within noise" : "";
  return [
    ["Before", amountOf(analysis, before)],
    ["After", amountOf(analysis, after)],
    ["Change", describeChange(before, after) + doubt],
  ];
}

function Ranking({
  viewer,
  title,
  entries,
}: {
  viewer: Viewer;
  title: string;
  entries: readonly { name: number; weight: number }[];
}): VNode | null {
  if (entries.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <table class="ranking" aria-label={title}>
        <tbody>
          {entries.map(({ name, weight }) => (
            <tr>
              <td class="number faint">{percentOf(viewer.analysis, weight)}</td>
              <th scope="row">
                <NameButton viewer={viewer} name={name} room={32} />
              </th>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

/** Overloads share a name, so a function may have several. */
function Symbols({ viewer: { analysis }, name }: { viewer: Viewer; name: number }): VNode | null {
  const { frames } = analysis.profile;
  const symbols = useMemo(
    () => [
      ...new Set(
        frames.symbol.filter((symbol, frame) => symbol !== "" && frames.name[frame] === name),
      ),
    ],
    [frames, name],
  );
  if (symbols.length === 0) return null;
  return (
    <>
      <h3>{symbols.length === 1 ? "Symbol" : "Symbols"}</h3>
      <ul class="symbols" aria-label="Symbols">
        {symbols.slice(0, MOST_SYMBOLS).map((symbol) => (
          <li>{symbol}</li>
        ))}
        {symbols.length > MOST_SYMBOLS && (
          <li class="faint">and {symbols.length - MOST_SYMBOLS} more</li>
        )}
      </ul>
    </>
  );
}

function Chosen({ viewer, name }: { viewer: Viewer; name: number }): VNode {
  const { analysis } = viewer;
  const [up, down] = useSandwich(viewer, name);
  const isRoot = analysis.names.frameOf(name) === undefined;
  const samples: Fact[] = analysis.costs.count
    ? [["Samples", formatQuantity(down.count, "count")]]
    : [];
  const costs = [
    costFact(analysis, "Total", down.weight),
    costFact(analysis, "Self", isRoot ? down.self : analysis.functions().self[name]!),
    ...samples,
  ];
  return (
    <>
      <Heading analysis={analysis} name={name} frame={analysis.names.frameOf(name)} />
      <Facts facts={changeFacts(viewer, name) ?? costs} />
      <div class="actions">
        {actionsFor(viewer, name)
          .slice(0, -1)
          .map(({ key, label, run }) => (
            <button onClick={run}>
              {label} <kbd aria-hidden>{key}</kbd>
            </button>
          ))}
      </div>
      <EventDetails viewer={viewer} />
      <Ranking
        viewer={viewer}
        title="Callers"
        entries={up.children.filter(({ frame }) => frame !== NO_FRAME).slice(0, 8)}
      />
      <Ranking viewer={viewer} title="Callees" entries={down.children.slice(0, 8)} />
      <Symbols viewer={viewer} name={name} />
    </>
  );
}

function Costliest({ viewer }: { viewer: Viewer }): VNode {
  const { analysis } = viewer;
  const entries = useMemo(() => {
    const all = analysis
      .listedFunctions()
      .map((name) => ({ name, weight: analysis.functions().self[name]! }));
    return all
      .filter(({ weight }) => weight !== 0)
      .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
      .slice(0, 20);
  }, [analysis]);
  if (entries.length === 0) return <p class="faint">No function has any cost in this selection.</p>;
  return (
    <Ranking
      viewer={viewer}
      title={viewer.state.view === "diff" ? "Most self cost after" : "Most self cost"}
      entries={entries}
    />
  );
}

export function Details({ viewer }: { viewer: Viewer }): VNode {
  const { chosen } = viewer.emphasis;
  return (
    <aside aria-label="Details">
      {chosen === undefined ? (
        <Costliest viewer={viewer} />
      ) : (
        <Chosen viewer={viewer} name={chosen} />
      )}
    </aside>
  );
}
