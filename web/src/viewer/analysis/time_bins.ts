// The selection's weight over time, for the activity strip and the heat map.
import type { RowTable } from "../data/profile";
import type { Analysis } from "./analyzer";

/** Bin `i` starts at `i * length`. */
export interface Bins {
  count: number;
  length: number;
}

/** A shorter bin would show how samples or rounded times fall into bins, and not what ran. */
export function resolutionOf({ profile, metric, filter, whole }: Analysis): number {
  if (metric.unit !== "ns" || metric.count === undefined) return Math.max(profile.grain, 1);
  const interval = metric.period || whole / filter.unfiltered().totalOf(metric.count, undefined);
  return Math.max(profile.grain, Math.round(interval) || 1);
}

/** Gives a row's series, or -1 to leave it out. */
export type SeriesPicker = (table: RowTable, row: number) => number;

/** For each series, its weight in each bin. */
export function binWeights(
  { profile, filter, metricId, metric, names }: Analysis,
  { count, length }: Bins,
  series = 1,
  seriesOf: SeriesPicker = () => 0,
): Float64Array[] {
  const all = Array.from({ length: series }, () => new Float64Array(count));
  // A wait, or a long span whose times were rounded, is one row at its start, but lasts for its weight.
  const spreadsRows = (profile.grain > 0 || names.extras.standings) && metric.unit === "ns";
  filter.visit(metricId, [0, Infinity], (table, row, weight, start, end) => {
    const sums = all[seriesOf(table, row)];
    if (!sums) return;
    if (spreadsRows && weight > 2 * profile.grain) end = start + weight;
    let bin = Math.min(Math.floor(start / length), count - 1);
    if (start === end) sums[bin]! += Math.abs(weight);
    for (; start < end; bin++) {
      const stop = bin === count - 1 ? end : Math.min(end, (bin + 1) * length);
      sums[bin]! += stop - start;
      start = stop;
    }
  });
  return all;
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
