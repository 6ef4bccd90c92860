// The panel beside every view: the chosen function, or else where to look.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { NO_FRAME } from "../analysis/call_tree";
import { type FlameFrame, type Sandwich, sandwichOf } from "../analysis/flame_tree";
import { EventDetails } from "./event_details";
import {
  changeFacts,
  costFacts,
  describeChange,
  describeDoubt,
  type Fact,
  Facts,
  Heading,
  percentOf,
} from "./figures";
import { actionsFor } from "./function_actions";
import { Leads } from "./leads";
import { type Ranked, Ranking } from "./ranking";
import type { Viewer } from "./viewer";

const MOST_SYMBOLS = 8;
const MOST_CALLS = 8;

export function useSandwich({ analysis }: Viewer, name: number): Sandwich {
  return useMemo(() => {
    const isRoot = analysis.names.frameOf(name) === undefined && name !== analysis.names.noStack;
    return sandwichOf({ ...analysis, ...(isRoot ? {} : analysis.calls()), order: "weight" }, name);
  }, [analysis, name]);
}

function diffFacts({ analysis, state }: Viewer, name: number): Fact[] | undefined {
  const change = state.view === "diff" ? analysis.difference?.().of(name) : undefined;
  if (!change) return undefined;
  const { self, total } = change;
  const inSelf = describeChange(self.before, self.after) + describeDoubt(self);
  return [...changeFacts(analysis, total), ["In self", inSelf]];
}

/** In a diff, they are those of both sides, each with its change. */
function useCalls(
  { analysis, state }: Viewer,
  name: number,
  plain: Sandwich,
): [callers: Ranked[], callees: Ranked[]] {
  const costs = state.view === "diff" ? analysis.difference?.().costs.change() : undefined;
  const [up, down] = useMemo(
    () => (costs ? sandwichOf({ ...analysis, costs, order: "weight" }, name) : plain),
    [costs, plain],
  );
  const ranked = ({ children }: FlameFrame): Ranked[] =>
    children
      .filter(({ frame }) => frame !== NO_FRAME)
      .slice(0, MOST_CALLS)
      .map(({ name, weight, baseline }) => ({
        name,
        figure: costs ? describeChange(baseline, weight) : percentOf(analysis, weight),
      }));
  return [ranked(up), ranked(down)];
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
  const { analysis, change } = viewer;
  const sandwich = useSandwich(viewer, name);
  const [, { weight, self, count }] = sandwich;
  const [callers, callees] = useCalls(viewer, name, sandwich);
  const changes = diffFacts(viewer, name);
  const isNoStack = name === analysis.names.noStack;
  const costs = isNoStack
    ? costFacts(analysis, analysis.functions().total[name]!, analysis.functions().self[name]!)
    : costFacts(analysis, weight, self, count);
  return (
    <>
      <button
        class="close"
        aria-label="Close"
        title="Back to where to look (Esc)"
        onClick={() => change({ function: "", event: "" })}
      />
      <Heading analysis={analysis} name={name} />
      {changes === undefined && weight === 0 && !isNoStack ? (
        <p class="hint">It does not count toward {analysis.metric.name} here.</p>
      ) : (
        <Facts facts={changes ?? costs} />
      )}
      <div class="actions">
        {actionsFor(viewer, name)
          .filter(({ isChief }) => isChief)
          .map(({ key, label, run }) => (
            <button onClick={run}>
              {label} <kbd aria-hidden>{key}</kbd>
            </button>
          ))}
      </div>
      <EventDetails viewer={viewer} />
      <Ranking viewer={viewer} title="Callers" entries={callers} />
      <Ranking viewer={viewer} title="Callees" entries={callees} />
      <Symbols viewer={viewer} name={name} />
    </>
  );
}

export function Details({ viewer, onQuality }: { viewer: Viewer; onQuality: () => void }): VNode {
  const { chosen } = viewer.emphasis;
  // The leads go through the whole tree again, which the first picture need not wait for.
  const [isPainted, setPainted] = useState(false);
  useEffect(() => setPainted(true), []);
  return (
    <aside aria-label="Details" tabIndex={-1}>
      {chosen === undefined ? (
        isPainted && <Leads viewer={viewer} onQuality={onQuality} />
      ) : (
        <Chosen viewer={viewer} name={chosen} />
      )}
    </aside>
  );
}
