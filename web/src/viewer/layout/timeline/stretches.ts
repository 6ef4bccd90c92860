// When each row of a table ran: a span for its self time, a sample for one interval, and an instant
// for no time. Samples follow the rules of src/analysis/timeline.cpp.
import type { Analysis } from "../../analysis/analyzer";
import { addTo } from "../../analysis/sorted";
import { NO_TIME, RowKind, type RowTable } from "../../data/profile";

/** In time order, and without overlap. */
export class Stretches {
  readonly rows: number[] = [];
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  /** Where times were rounded, the share of each stretch for which anything ran. */
  readonly shares: number[] = [];

  constructor(readonly track: number) {}

  add(row: number, start: number, end: number): void {
    this.rows.push(row);
    this.starts.push(start);
    this.ends.push(end);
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
  const stretches = new Stretches(table.track[rows[0]!]!);
  rows.forEach((row, index) => {
    const [start, length] = [table.time[row]!, lengthOf(row)];
    const next = index + 1 < rows.length ? table.time[rows[index + 1]!]! : Infinity;
    if (filter.keeps(table, row))
      stretches.add(row, start, next < start + length * 1.5 ? next : start + length);
  });
  return stretches;
}

/**
 * Nothing is known of the order within a bucket of rounded times. So each shows one stack, as a
 * pixel does: the heaviest, of the preferred ones if it has any.
 */
function fillBuckets(
  { filter, profile: { grain } }: Analysis,
  table: RowTable,
  rows: readonly number[],
  lengthOf: Lengths,
  isPreferred: (row: number) => boolean,
): Stretches {
  const stretches = new Stretches(table.track[rows[0]!]!);
  const { starts, shares } = stretches;
  for (const row of rows.filter((one) => filter.keeps(table, one))) {
    const time = table.time[row]!;
    if (starts.at(-1) !== time) {
      stretches.add(row, time, time + grain);
      shares.push(0);
    }
    const last = starts.length - 1;
    const rival = stretches.rows[last]!;
    const lead = Number(isPreferred(row)) - Number(isPreferred(rival));
    if ((lead || lengthOf(row) - lengthOf(rival)) > 0) stretches.rows[last] = row;
    shares[last] = Math.min(shares[last]! + lengthOf(row) / grain, 1);
  }
  return stretches;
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
  { filter }: Analysis,
  table: RowTable,
  isShown: (row: number) => boolean,
): Stretches[] {
  const { row: rows, start, end } = table.spanTree().slices;
  const lanes: Stretches[] = [];
  const byTrack = new Map<number, Stretches[]>();
  let lane: Stretches | undefined;
  rows.forEach((row, slice) => {
    if (!filter.keeps(table, row) || !isShown(row)) return;
    const track = table.track[row]!;
    // After a merge, a track may go through its time more than once.
    const isFree = ({ ends }: Stretches): boolean => ends[ends.length - 1]! <= start[slice]!;
    if (lane?.track !== track || !isFree(lane)) lane = byTrack.get(track)?.find(isFree);
    if (!lane) {
      lanes.push((lane = new Stretches(track)));
      addTo(byTrack, track, lane);
    }
    lane.add(row, start[slice]!, end[slice]!);
  });
  return lanes;
}

function stretchInstants({ filter }: Analysis, table: RowTable): Stretches[] {
  return Array.from(timedRowsByTrack(table), ([track, rows]) => {
    const stretches = new Stretches(track);
    for (const row of rows)
      if (filter.keeps(table, row)) stretches.add(row, table.time[row]!, table.time[row]!);
    return stretches;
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
