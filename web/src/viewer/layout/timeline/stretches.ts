// When each row of a table ran: a span for its self time, a sample for one interval, and an instant
// for no time. Samples follow the rules of src/analysis/timeline.cpp.
import type { Analysis } from "../../analysis/analyzer";
import { addTo } from "../../analysis/sorted";
import { NO_TIME, RowKind, type RowTable } from "../../data/profile";

/** In time order, and without overlap. */
export interface Stretches {
  track: number;
  rows: Int32Array;
  starts: Float64Array;
  ends: Float64Array;
  /** Where times were rounded, the share of each stretch for which anything ran. */
  shares?: Float64Array;
}

/** Growing arrays would take as long as all the rest of making a timeline. */
class StretchList {
  size = 0;
  readonly rows: Int32Array;
  readonly starts: Float64Array;
  readonly ends: Float64Array;

  constructor(
    readonly track: number,
    capacity: number,
  ) {
    this.rows = new Int32Array(capacity);
    this.starts = new Float64Array(capacity);
    this.ends = new Float64Array(capacity);
  }

  add(row: number, start: number, end: number): void {
    this.rows[this.size] = row;
    this.starts[this.size] = start;
    this.ends[this.size++] = end;
  }

  isFreeAt(time: number): boolean {
    return this.ends[this.size - 1]! <= time;
  }

  finish(): Stretches {
    const { track, rows, starts, ends, size } = this;
    return {
      track,
      rows: rows.subarray(0, size),
      starts: starts.subarray(0, size),
      ends: ends.subarray(0, size),
    };
  }
}

type Lengths = (row: number) => number;

const UNKNOWN_INTERVAL = 1e6;
/** Gaps that differ by no more than this are the same one, but for jitter. */
const JITTER = 1.1;
/** A track whose samples would cover its time more often than this runs on several CPUs at once. */
const MOST_OVERLAP = 1.25;
const MOST_PARALLEL_LANES = 1024;

function timedRowsByTrack({ time, track }: RowTable): Map<number, number[]> {
  const byTrack = new Map<number, number[]>();
  for (let row = 0; row < time.length; row++)
    if (time[row] !== NO_TIME) addTo(byTrack, track[row]!, row);
  for (const rows of byTrack.values()) rows.sort((a, b) => time[a]! - time[b]!);
  return byTrack;
}

/** The median would do only if threads never slept. */
function commonestGap(gaps: readonly number[]): number {
  const sorted = Float64Array.from(gaps).sort();
  let [best, most] = [UNKNOWN_INTERVAL, 0];
  for (let first = 0, end = 0; first < sorted.length; first++) {
    while (sorted[end]! <= sorted[first]! * JITTER) end++;
    if (end - first > most) [best, most] = [sorted[(first + end - 1) >> 1]!, end - first];
  }
  return best;
}

function samplingInterval(
  { profile }: Analysis,
  { time }: RowTable,
  byTrack: ReadonlyMap<number, number[]>,
): number {
  const [ofThreads, ofIdleTask]: [number[], number[]] = [[], []];
  for (const [track, rows] of byTrack) {
    const gaps = profile.tracks[track]!.tid === 0 ? ofIdleTask : ofThreads;
    for (let index = 1; index < rows.length; index++) {
      const gap = time[rows[index]!]! - time[rows[index - 1]!]!;
      if (gap > 0) gaps.push(gap);
    }
  }
  return commonestGap(ofThreads.length > 0 ? ofThreads : ofIdleTask);
}

function overlapOf({ time }: RowTable, rows: readonly number[], lengthOf: Lengths): number {
  let [sum, covered, now] = [0, 0, 0];
  for (const row of rows) {
    const end = time[row]! + lengthOf(row);
    sum += lengthOf(row);
    covered += Math.max(end - Math.max(now, time[row]!), 0);
    now = Math.max(now, end);
  }
  return sum / covered;
}

/** Each sample goes to the first lane whose last one is at least half over. */
function dealOut({ time }: RowTable, rows: readonly number[], lengthOf: Lengths): number[][] {
  const lanes: { rows: number[]; end: number; freeFrom: number }[] = [];
  for (const row of rows) {
    let at = 0;
    while (at < lanes.length && at < MOST_PARALLEL_LANES - 1 && lanes[at]!.freeFrom > time[row]!)
      at++;
    const lane = (lanes[at] ??= { rows: [], end: 0, freeFrom: 0 });
    lane.rows.push(row);
    lane.end = Math.max(lane.end, time[row]!) + lengthOf(row);
    lane.freeFrom = lane.end - lengthOf(row) / 2;
  }
  return lanes.map((lane) => lane.rows);
}

/** Samples never come quite on time, so each one ends where a next one nearby starts. */
function joinSamples(
  { filter }: Analysis,
  table: RowTable,
  rows: readonly number[],
  lengthOf: Lengths,
): Stretches {
  const stretches = new StretchList(table.track[rows[0]!]!, rows.length);
  rows.forEach((row, index) => {
    const [start, length] = [table.time[row]!, lengthOf(row)];
    const next = index + 1 < rows.length ? table.time[rows[index + 1]!]! : Infinity;
    if (filter.keeps(table, row))
      stretches.add(row, start, next < start + length * 1.5 ? next : start + length);
  });
  return stretches.finish();
}

/**
 * Nothing is known of the order within a bucket of rounded times. So each shows one stack, as a
 * pixel does: the heaviest, of the preferred ones if it has any. A long span has one row where it
 * starts, and goes on through the empty buckets after that.
 */
function fillBuckets(
  { filter, profile: { grain, duration } }: Analysis,
  table: RowTable,
  rows: readonly number[],
  lengthOf: Lengths,
  isPreferred: (row: number) => boolean,
): Stretches {
  const stretches = new StretchList(table.track[rows[0]!]!, 2 * rows.length);
  const shares = new Float64Array(2 * rows.length);
  const add = (row: number, start: number, end: number, busyTime: number): void => {
    shares[stretches.size] = Math.min(busyTime / (end - start), 1);
    stretches.add(row, start, end);
  };
  const heaviestOf = (some: readonly number[]): number =>
    some.reduce((best, row) => (lengthOf(row) > lengthOf(best) ? row : best));
  const buckets = new Map<number, number[]>();
  for (const row of rows) addTo(buckets, table.time[row]!, row);
  const times = [...buckets.keys()];
  times.forEach((time, index) => {
    const kept = buckets.get(time)!.filter((row) => filter.keeps(table, row));
    if (kept.length === 0) return;
    const preferred = kept.filter(isPreferred);
    const busyTime = kept.reduce((sum, row) => sum + lengthOf(row), 0);
    add(heaviestOf(preferred.length > 0 ? preferred : kept), time, time + grain, busyTime);
    const end = Math.min(time + Math.round(busyTime / grain) * grain, times[index + 1] ?? duration);
    if (end > time + grain) add(heaviestOf(kept), time + grain, end, busyTime - grain);
  });
  return { ...stretches.finish(), shares };
}

function stretchSamples(
  analysis: Analysis,
  table: RowTable,
  isPreferred: (row: number) => boolean,
): Stretches[] {
  const { metric, metricId, profile } = analysis;
  const weights = table.weights.get(metricId);
  if (!weights) return [];
  const byTrack = timedRowsByTrack(table);
  const weighsTime = metric.unit === "ns";
  let lengthOf: Lengths = (row) => Math.abs(weights[row]!);
  if (!weighsTime && profile.grain > 0) {
    // Rounding has lost the interval. The fullest bucket of any track stands for a busy one.
    let fullest = 0;
    for (const rows of byTrack.values()) {
      let sum = 0;
      rows.forEach((row, index) => {
        sum = lengthOf(row) + (table.time[row] === table.time[rows[index - 1] ?? -1] ? sum : 0);
        fullest = Math.max(fullest, sum);
      });
    }
    lengthOf = (row) => (Math.abs(weights[row]!) * profile.grain) / fullest;
  } else if (!weighsTime) {
    const interval = samplingInterval(analysis, table, byTrack);
    lengthOf =
      metric.unit === "samples" ? (row) => Math.abs(weights[row]!) * interval : () => interval;
  }
  return [...byTrack].flatMap(([track, all]) => {
    const rows = all.filter((row) => weights[row] !== 0);
    if (rows.length === 0) return [];
    if (profile.grain > 0) return fillBuckets(analysis, table, rows, lengthOf, isPreferred);
    const mayBeParallel = weighsTime || !profile.tracks[track]!.tid;
    const isParallel = mayBeParallel && overlapOf(table, rows, lengthOf) > MOST_OVERLAP;
    return (isParallel ? dealOut(table, rows, lengthOf) : [rows]).map((lane) =>
      joinSamples(analysis, table, lane, lengthOf),
    );
  });
}

function stretchSpans(
  { filter, profile }: Analysis,
  table: RowTable,
  isShown: (row: number) => boolean,
): Stretches[] {
  const { row: rows, start, end } = table.spanTree().slices;
  const slicesLeft = new Int32Array(profile.tracks.length);
  for (const row of rows) slicesLeft[table.track[row]!]!++;
  const byTrack = new Map<number, StretchList[]>();
  let lane: StretchList | undefined;
  const laneFor = (track: number, time: number): StretchList => {
    // After a merge, a track may go through its time more than once.
    const free = byTrack.get(track)?.find((other) => other.isFreeAt(time));
    const found = free ?? new StretchList(track, slicesLeft[track]! + 1);
    if (!free) addTo(byTrack, track, found);
    return found;
  };
  for (let slice = 0; slice < rows.length; slice++) {
    const row = rows[slice]!;
    const track = table.track[row]!;
    slicesLeft[track]!--;
    if (!filter.keeps(table, row) || !isShown(row)) continue;
    if (lane?.track !== track || !lane.isFreeAt(start[slice]!))
      lane = laneFor(track, start[slice]!);
    lane.add(row, start[slice]!, end[slice]!);
  }
  return [...byTrack.values()].flat().map((list) => list.finish());
}

function stretchInstants({ filter }: Analysis, table: RowTable): Stretches[] {
  return Array.from(timedRowsByTrack(table), ([track, rows]) => {
    const stretches = new StretchList(track, rows.length);
    for (const row of rows)
      if (filter.keeps(table, row)) stretches.add(row, table.time[row]!, table.time[row]!);
    return stretches.finish();
  });
}

/** One for each track, or several where its rows overlap. None is empty. */
export function stretchesOf(
  analysis: Analysis,
  table: RowTable,
  isShown: (row: number) => boolean,
  isPreferred: (row: number) => boolean,
): Stretches[] {
  const stretch = {
    [RowKind.Samples]: () => stretchSamples(analysis, table, isPreferred),
    [RowKind.Spans]: () => stretchSpans(analysis, table, isShown),
    [RowKind.Instants]: () => stretchInstants(analysis, table),
    [RowKind.Allocations]: () => [],
  }[table.kind];
  return stretch().filter(({ rows }) => rows.length > 0);
}
