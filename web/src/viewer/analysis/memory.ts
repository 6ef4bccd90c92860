// Allocations over time, and by how long they lived.
import { type Profile, RowKind } from "../data/profile";
import type { RowFilter } from "./row_filter";
import { firstIndex } from "./sorted";
import type { Range } from "./vocabulary";

/** The metric that weighs every allocation in bytes, if the profile has lifetimes. */
export function allocatedMetric({ tables, metrics, duration }: Profile): number | undefined {
  const table = tables.find(({ kind }) => kind === RowKind.Allocations);
  return table && duration > 0
    ? [...table.weights.keys()].find((id) => metrics[id]!.unit === "bytes")
    : undefined;
}

/** What a selection has of the metric `peak` or `live`, if the profile has that. */
export function liveBytes(
  { metrics }: Profile,
  filter: RowFilter,
  when: "peak" | "live",
  time: Range | undefined,
): number | undefined {
  const metric = metrics.findIndex(({ name }) => name === when);
  return metric < 0 ? undefined : filter.totalOf(metric, time);
}

/** When the whole heap was largest: the birth of the youngest object that it then held. */
export function peakTime({ metrics }: Profile, filter: RowFilter): number | undefined {
  let time: number | undefined;
  const metric = metrics.findIndex(({ name }) => name === "peak");
  filter.unfiltered().visit(metric, undefined, (_table, _row, _bytes, birth) => {
    time = Math.max(time ?? 0, birth);
  });
  return time;
}

/**
 * For each track, the time of its program's last allocation or release, where a profile has several
 * programs. What one never freed has gone by then.
 */
function programEnds({ tables, tracks }: Profile): number[] {
  const programs = tracks.map(({ pid, processName }) => `${pid} ${processName}`);
  const ends = new Map<string, number>();
  for (const { kind, time, length, track } of tables) {
    for (let row = 0; kind === RowKind.Allocations && row < time.length; row++) {
      const program = programs[track[row]!]!;
      ends.set(program, Math.max(ends.get(program) ?? 0, time[row]! + Math.max(length[row]!, 0)));
    }
  }
  const last = Math.max(...ends.values());
  return programs.map((program) => (ends.get(program)! < last ? ends.get(program)! + 1 : Infinity));
}

/** The most that was live in each equal part of the profile, of what was allocated within `time`. */
export function liveOverTime(
  profile: Profile,
  filter: RowFilter,
  time: Range | undefined,
  bins: number,
): Float64Array {
  const [times, changes]: [number[], number[]] = [[], []];
  const ends = programEnds(profile);
  filter.visit(allocatedMetric(profile)!, time, (table, row, bytes, birth) => {
    times.push(birth);
    changes.push(bytes);
    const death = table.length[row]! >= 0 ? birth + table.length[row]! : ends[table.track[row]!]!;
    if (death === Infinity) return;
    times.push(death);
    changes.push(-bytes);
  });
  const live = new Float64Array(bins);
  let [now, filled] = [0, 0];
  const events = Uint32Array.from(times.keys()).sort((a, b) => times[a]! - times[b]! || a - b);
  events.forEach((event, index) => {
    const bin = Math.min(Math.floor((times[event]! / profile.duration) * bins), bins - 1);
    for (; filled <= bin; filled++) live[filled] = now;
    now += changes[event]!;
    // Births and deaths at one time have no order.
    if (times[events[index + 1]!] !== times[event]) live[bin] = Math.max(live[bin]!, now);
  });
  return live.fill(now, filled);
}

export interface LifetimeBar {
  lived: Range;
  weight: number;
  /** The part of that which was never freed, and so lived to the profile's end. */
  neverFreed: number;
}

/** Two bars to a decade: 0, 1, 3, 10, 30 ns and so on. Each has just what `--lived` keeps. */
export function lifetimeBars(
  { duration }: Profile,
  filter: RowFilter,
  metric: number,
  time: Range | undefined,
): LifetimeBar[] {
  const edgeOf = (bar: number): number =>
    bar === 0 ? 0 : (bar % 2 === 1 ? 1 : 3) * 10 ** Math.floor((bar - 1) / 2);
  const bars: LifetimeBar[] = [];
  for (let bar = 0; edgeOf(bar) <= duration; bar++)
    bars.push({ lived: [edgeOf(bar), edgeOf(bar + 1)], weight: 0, neverFreed: 0 });
  filter.visit(metric, time, (table, row, weight, birth) => {
    if (table.kind !== RowKind.Allocations || birth < 0) return;
    const wasFreed = table.length[row]! >= 0;
    const lifetime = wasFreed ? table.length[row]! : duration - birth;
    const bar = bars[firstIndex(bars.length - 1, (index) => bars[index]!.lived[1] > lifetime)]!;
    bar.weight += weight;
    if (!wasFreed) bar.neverFreed += weight;
  });
  return bars;
}
