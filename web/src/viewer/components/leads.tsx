// What the side panel says while no function is chosen: where to look.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { byFunction, type Costs } from "../analysis/costs";
import { hasChanged } from "../analysis/difference";
import type { FlameFrame } from "../analysis/flame_tree";
import { heaviestPath, ownCosts, unfinishedWeight, withoutWaiting } from "../analysis/leads";
import type { Extras } from "../data/page";
import { pathOf, WHOLE } from "../state/places";
import { fractionOf, percentOf, signedCellOf } from "./figures";
import { type Ranked, Ranking } from "./ranking";
import type { Viewer } from "./viewer";

const MOST_STEPS = 8;
const MOST_FUNCTIONS = 6;
const LEAST_TO_MENTION = 0.05;

/**
 * The path's end, its last own code, and the functions after which it loses the most weight. One that
 * recurs stands where it is first called.
 */
function tellingSteps(path: readonly FlameFrame[], { isOwn }: Extras): FlameFrame[] {
  const named = new Set<number>();
  const steps = path.filter(({ name }) => !named.has(name) && named.add(name));
  const lastOwn = steps.filter(({ frame }) => isOwn[frame] === "1").at(-1);
  const losses = steps.map((frame, index) => {
    const next = steps[index + 1];
    return { frame, loss: next && frame !== lastOwn ? frame.width - next.width : Number.MAX_VALUE };
  });
  return losses
    .filter(({ loss }) => steps.length <= MOST_STEPS || loss > 0)
    .sort((a, b) => b.loss - a.loss)
    .slice(0, MOST_STEPS)
    .map(({ frame }) => frame)
    .sort((a, b) => a.depth - b.depth);
}

function HeaviestPath({ viewer, costs }: { viewer: Viewer; costs: Costs }): VNode {
  const { analysis, state, page, choose } = viewer;
  const steps = useMemo(() => tellingSteps(heaviestPath(analysis, costs), page.extras), [costs]);
  const entries = steps.map((frame, index): Ranked => {
    const skipped = index === 0 ? 0 : frame.depth - steps[index - 1]!.depth - 1;
    const zoom = { ...WHOLE, cursor: pathOf(frame) };
    return {
      name: frame.name,
      figure: percentOf(analysis, frame.weight),
      skipped,
      onChoose: () => choose(frame.name, "", undefined, state.reverse ? {} : { zoom }),
    };
  });
  return <Ranking viewer={viewer} title="Heaviest path" entries={entries} />;
}

function OwnCode({ viewer, costs }: { viewer: Viewer; costs: Costs }): VNode {
  const { analysis, page } = viewer;
  const own = useMemo(
    () => ownCosts(analysis, costs, page.extras).slice(0, MOST_FUNCTIONS),
    [costs],
  );
  const hasLibraries = own.some(({ callsLibraries }) => callsLibraries);
  return (
    <Ranking
      viewer={viewer}
      title="Your hottest code"
      remark={hasLibraries ? "Each with the libraries that it calls" : undefined}
      entries={own.map(({ name, weight }) => ({ name, figure: percentOf(analysis, weight) }))}
    />
  );
}

function Waiters({ viewer, busy }: { viewer: Viewer; busy: Costs }): VNode {
  const { analysis } = viewer;
  const entries = useMemo(() => {
    const working = byFunction(analysis.tree, analysis.names, busy.weight).self;
    const waiting = analysis.functions().self.map((self, name) => self - working[name]!);
    return [...waiting.keys()]
      .filter((name) => waiting[name]! > 0)
      .sort((a, b) => waiting[b]! - waiting[a]!)
      .slice(0, MOST_FUNCTIONS)
      .map((name) => ({ name, figure: percentOf(analysis, waiting[name]!) }));
  }, [busy]);
  return <Ranking viewer={viewer} title="Who waits" entries={entries} />;
}

function Work({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, page, change } = viewer;
  const [waiting, busy] = useMemo(() => withoutWaiting(analysis, page.extras), [analysis]);
  // A profile of nothing but waiting is about that.
  const isMixed =
    fractionOf(analysis, waiting) >= LEAST_TO_MENTION && fractionOf(analysis, waiting) < 0.999;
  const costs = isMixed ? busy : analysis.costs;
  return (
    <>
      {page.extras.standings && <Waiters viewer={viewer} busy={busy} />}
      <HeaviestPath viewer={viewer} costs={costs} />
      <OwnCode viewer={viewer} costs={costs} />
      {isMixed && (
        <>
          <h3>Waiting</h3>
          <p class="hint">
            {percentOf(analysis, waiting)} is waiting, which the lists of the path and of your code
            leave out.
          </p>
          <button onClick={() => change({ noIdle: true })}>Leave it out everywhere</button>
        </>
      )}
    </>
  );
}

function Changes({ viewer }: { viewer: Viewer }): VNode {
  const { analysis } = viewer;
  const { functions, causes: named, canJudge } = analysis.difference!();
  const changed = functions.filter(hasChanged);
  // A change in self cost is a cause. Without any, cost has moved between callers.
  const causes = changed.filter(({ self }) => !self.isNoise && self.amount !== 0);
  const part = causes.length > 0 ? "self" : "total";
  const entryOf = (name: number, amount: number): Ranked => ({
    name,
    figure: signedCellOf(analysis, amount),
  });
  const entriesOf = (sign: number): Ranked[] =>
    (causes.length > 0 ? causes : changed)
      .filter((change) => change[part].amount * sign > 0)
      .slice(0, MOST_FUNCTIONS)
      .map((change) => entryOf(change.name, change[part].amount));
  if (changed.length === 0)
    return <p class="faint">No function has changed{canJudge && " beyond noise"}.</p>;
  const [more, less] = [entriesOf(1), entriesOf(-1)];
  return (
    <>
      <Ranking
        viewer={viewer}
        title="Where it changed"
        entries={named.map(({ name, total }) => entryOf(name, total.amount))}
      />
      <Ranking viewer={viewer} title={`More ${part} cost`} entries={more} />
      <Ranking viewer={viewer} title={`Less ${part} cost`} entries={less} />
    </>
  );
}

export function Leads({ viewer, onQuality }: { viewer: Viewer; onQuality: () => void }): VNode {
  const { analysis, state, page } = viewer;
  const worst = page.extras.notes.find(({ isProblem }) => isProblem);
  const unfinished = useMemo(() => unfinishedWeight(analysis), [analysis]);
  const problems = [
    fractionOf(analysis, unfinished) >= LEAST_TO_MENTION &&
      `${percentOf(analysis, unfinished)} is in spans that never end, whose lengths are guesses`,
    worst?.message,
  ].filter(Boolean);
  const isEmpty = analysis.costs.width.total[0] === 0;
  return (
    <>
      {state.view === "diff" ? (
        <Changes viewer={viewer} />
      ) : isEmpty ? (
        <p class="faint">No function has any cost in this selection.</p>
      ) : (
        <Work viewer={viewer} />
      )}
      {problems.length > 0 && <h3>Before you trust this</h3>}
      {problems.map((problem) => (
        <button class="problem" onClick={onQuality}>
          {problem}
        </button>
      ))}
    </>
  );
}
