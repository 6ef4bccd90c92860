// What each line of a function costs.
import type { Extras } from "../data/page";
import type { Analysis } from "./analyzer";
import { withTotals } from "./costs";

export interface LineCost {
  self: number;
  total: number;
}

/** Adds to the cost that each frame belongs to, if any. One that is on a stack twice counts once. */
export function groupCosts(
  { profile: { stacks }, filter, metricId, time }: Analysis,
  costOf: (frame: number) => LineCost | undefined,
): void {
  const self = new Float64Array(stacks.parent.length);
  filter.visit(metricId, time, (table, row, weight) => {
    self[table.stack[row]!]! += weight;
  });
  const { total } = withTotals(stacks, self);

  // For each stack, the costs that are on it.
  const openCosts: (readonly LineCost[])[] = [[]];
  const openAt = new Int32Array(total.length);
  for (let stack = 1; stack < total.length; stack++) {
    openAt[stack] = openAt[stacks.parent[stack]!]!;
    const cost = total[stack] === 0 ? undefined : costOf(stacks.frame[stack]!);
    if (!cost) continue;
    cost.self += self[stack]!;
    const open = openCosts[openAt[stack]!]!;
    if (open.includes(cost)) continue;
    cost.total += total[stack]!;
    openAt[stack] = openCosts.push([...open, cost]) - 1;
  }
}

/** By file, then by line. */
export function lineCosts(analysis: Analysis, name: number): Map<number, Map<number, LineCost>> {
  const { frames } = analysis.profile;
  const files = new Map<number, Map<number, LineCost>>();
  groupCosts(analysis, (frame) => {
    if (frames.name[frame] !== name) return undefined;
    const lines = files.get(frames.file[frame]!) ?? new Map<number, LineCost>();
    const cost = lines.get(frames.line[frame]!) ?? { self: 0, total: 0 };
    files.set(frames.file[frame]!, lines.set(frames.line[frame]!, cost));
    return cost;
  });
  return files;
}

/** For when no function is chosen. One whose text the page has comes first. */
export function heaviestWithLines(analysis: Analysis, { sources, routines }: Extras): number {
  const { frames } = analysis.profile;
  const { self } = analysis.functions();
  const listed = new Set(routines.flatMap(({ rows }) => rows.flatMap((row) => row[4])));
  let best = { name: 0, merit: -1 };
  frames.name.forEach((name, frame) => {
    const merit = Math.abs(self[name]!) * (sources[frames.file[frame]!] ? 1e6 : 1);
    if ((frames.line[frame] !== 0 || listed.has(frame)) && merit > best.merit)
      best = { name, merit };
  });
  return best.name;
}
