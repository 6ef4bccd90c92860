// Allocations over time, and by how long they lived.
import { type Profile, RowKind } from "../data/profile";
import type { RowFilter } from "./row_filter";

/** The metric that weighs every allocation in bytes, if the profile has lifetimes. */
export function allocatedMetric({ tables, metrics, duration }: Profile): number | undefined {
  const table = tables.find(({ kind }) => kind === RowKind.Allocations);
  return table && duration > 0
    ? [...table.weights.keys()].find((id) => metrics[id]!.unit === "bytes")
    : undefined;
}

export interface MemoryUse {
  /** The most that was live in each equal part of the profile. */
  live: Float64Array;
  peak: { time: number; bytes: number };
  atEnd: number;
  /** Bin `i` has the bytes that were freed after 10^(i/2) ns up to the next such step. */
  byLifetime: Float64Array;
}

export const LIFETIME_BINS_PER_DECADE = 2;

export function memoryUse(
  profile: Profile,
  filter: RowFilter,
  metric: number,
  bins: number,
): MemoryUse {
  const lifetimeBin = (length: number): number =>
    Math.floor(Math.log10(Math.max(length, 1)) * LIFETIME_BINS_PER_DECADE);
  const byLifetime = new Float64Array(lifetimeBin(profile.duration) + 1);
  const [times, changes]: [number[], number[]] = [[], []];
  filter.visit(metric, undefined, (table, row, bytes, birth) => {
    const length = table.length[row] ?? -1;
    times.push(birth);
    changes.push(bytes);
    if (length < 0) return;
    times.push(birth + length);
    changes.push(-bytes);
    byLifetime[lifetimeBin(length)]! += bytes;
  });

  const live = new Float64Array(bins);
  const peak = { time: 0, bytes: 0 };
  let [now, filled] = [0, 0];
  for (const event of Uint32Array.from(times.keys()).sort(
    (a, b) => times[a]! - times[b]! || a - b,
  )) {
    const bin = Math.min(Math.floor((times[event]! / profile.duration) * bins), bins - 1);
    for (; filled <= bin; filled++) live[filled] = now;
    now += changes[event]!;
    live[bin] = Math.max(live[bin]!, now);
    if (now > peak.bytes) Object.assign(peak, { time: times[event], bytes: now });
  }
  return { live: live.fill(now, filled), peak, atEnd: now, byLifetime };
}
