// Where to look first.
import type { Extras } from "../data/page";
import type { Analysis } from "./analyzer";
import { NO_FRAME } from "./call_tree";
import { type Costs, costsOf, weigh } from "./costs";
import { type FlameFrame, flameGraph } from "./flame_tree";

const LEAST_PATH_SHARE = 0.05;

/** What `--no-idle` would drop, and the costs of the rest. */
export function withoutWaiting(analysis: Analysis, { waits }: Extras): [waiting: number, Costs] {
  const { tree, costs, filter, metricId, time } = analysis;
  const busy = filter.with({ noIdle: true });
  const waiting = waits.includes("1") ? costs.weight.total[0]! - busy.totalOf(metricId, time) : 0;
  return [waiting, waiting === 0 ? costs : costsOf(tree, weigh(tree, busy, metricId, time))];
}

/** From the root through each heaviest callee, until the cost ends there or is spread thin. */
export function heaviestPath(analysis: Analysis, costs: Costs): FlameFrame[] {
  const root = flameGraph({ ...analysis, costs, order: "weight" }, false);
  let frame = root;
  for (let next; (next = frame.children[0]) && next.width > Math.abs(frame.self); frame = next)
    if (frame.frame !== NO_FRAME && next.width < root.width * LEAST_PATH_SHARE) break;
  return frame.path;
}

export interface OwnCost {
  name: number;
  weight: number;
  callsLibraries: boolean;
}

/**
 * The user's own functions, each with its self cost and that of the libraries that it calls. The
 * heaviest come first.
 */
export function ownCosts({ tree }: Analysis, costs: Costs, { isOwn }: Extras): OwnCost[] {
  const marks = Uint8Array.from(isOwn, Number);
  const { parent, frame, name, size } = tree;
  const owners = new Int32Array(size);
  const found = new Map<number, OwnCost>();
  for (let node = 1; node < size; node++) {
    const isOwner = frame[node] !== NO_FRAME && marks[frame[node]!] === 1;
    const owner = (owners[node] = isOwner ? name[node]! : owners[parent[node]!]!);
    const self = costs.weight.self[node]!;
    if (owner === 0 || self === 0) continue;
    let cost = found.get(owner);
    if (!cost) found.set(owner, (cost = { name: owner, weight: 0, callsLibraries: false }));
    cost.weight += self;
    cost.callsLibraries ||= !isOwner;
  }
  return [...found.values()].sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
}

/** The self time of the spans that the reader had to close. */
export function unfinishedWeight({ profile, filter, metricId, time }: Analysis): number {
  const { tagSets, strings } = profile;
  const isUnfinished = (set: number): boolean => strings[tagSets.name[set]!] === "unfinished";
  if (!tagSets.name.some((_, set) => isUnfinished(set))) return 0;
  let sum = 0;
  // That tag is added last.
  filter.visit(metricId, time, ({ tags }, row, weight) => {
    if (isUnfinished(tags[row]!)) sum += weight;
  });
  return sum;
}
