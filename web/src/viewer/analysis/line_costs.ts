// What each line of a function costs.
import type { Extras } from "../data/page";
import type { Analysis } from "./analyzer";

export interface LineCost {
  self: number;
  total: number;
}

/** By file, then by line. A line that is on a stack twice counts once. */
export function lineCosts(
  { profile, filter, metricId, time }: Analysis,
  name: number,
): Map<number, Map<number, LineCost>> {
  const { frames, stacks } = profile;
  const self = new Float64Array(stacks.parent.length);
  filter.visit(metricId, time, (table, row, weight) => {
    self[table.stack[row]!]! += weight;
  });
  const total = self.slice();
  for (let stack = total.length - 1; stack > 0; stack--)
    total[stacks.parent[stack]!]! += total[stack]!;

  const files = new Map<number, Map<number, LineCost>>();
  // For each stack, the lines of the function that are on it.
  const openLines: (readonly LineCost[])[] = [[]];
  const openAt = new Int32Array(total.length);
  for (let stack = 1; stack < total.length; stack++) {
    const frame = stacks.frame[stack]!;
    openAt[stack] = openAt[stacks.parent[stack]!]!;
    if (frames.name[frame] !== name || total[stack] === 0) continue;
    const lines = files.get(frames.file[frame]!) ?? new Map<number, LineCost>();
    const cost = lines.get(frames.line[frame]!) ?? { self: 0, total: 0 };
    files.set(frames.file[frame]!, lines.set(frames.line[frame]!, cost));
    cost.self += self[stack]!;
    const open = openLines[openAt[stack]!]!;
    if (open.includes(cost)) continue;
    cost.total += total[stack]!;
    openAt[stack] = openLines.push([...open, cost]) - 1;
  }
  return files;
}

/** For when no function is chosen. One whose text the page has comes first. */
export function heaviestWithLines(analysis: Analysis, { sources }: Extras): number {
  const { frames } = analysis.profile;
  const { self } = analysis.functions();
  let best = { name: 0, merit: -1 };
  frames.name.forEach((name, frame) => {
    const merit = Math.abs(self[name]!) * (sources[frames.file[frame]!] ? 1e6 : 1);
    if (frames.line[frame] !== 0 && merit > best.merit) best = { name, merit };
  });
  return best.name;
}
