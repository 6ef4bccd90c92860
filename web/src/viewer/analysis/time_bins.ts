// The selection's weight over time, for the activity strip and the heat map.
import type { Analysis } from "./analyzer";
import { stacksWith } from "./row_filter";

/** Bin `i` starts at `i * binLength`. With a function, only the stacks that have it count. */
export function binWeights(
  { profile, filter, metricId }: Analysis,
  bins: number,
  binLength: number,
  name?: number,
): Float64Array {
  const sums = new Float64Array(bins);
  const isWanted =
    name === undefined
      ? undefined
      : stacksWith(
          profile,
          Uint8Array.from(profile.frames.name, (other) => Number(other === name)),
        );
  filter.visit(metricId, [0, Infinity], (table, row, weight, start, end) => {
    if (isWanted?.[table.stack[row]!] === 0) return;
    let bin = Math.min(Math.floor(start / binLength), bins - 1);
    if (start === end) sums[bin]! += Math.abs(weight);
    for (; start < end && bin < bins; bin++) {
      const stop = Math.min(end, (bin + 1) * binLength);
      sums[bin]! += stop - start;
      start = stop;
    }
  });
  return sums;
}

export function largestOf(values: Iterable<number>): number {
  let largest = 0;
  for (const value of values) largest = Math.max(largest, value);
  return largest;
}

/** The top of a scale for these amounts. A few outliers pass it, or they would flatten the rest. */
export function topOfScale(amounts: Float64Array): number {
  const sorted = amounts.filter((amount) => amount > 0).sort();
  const usual = sorted[Math.floor(sorted.length * 0.97)] ?? 1;
  return Math.min(sorted.at(-1) ?? 1, usual * 1.5);
}
