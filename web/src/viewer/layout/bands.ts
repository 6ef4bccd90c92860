// Stacks the timeline's tracks under one another, in rows of one height.
import type { Analysis } from "../analysis/analyzer";
import { addTo, firstIndex } from "../analysis/sorted";
import { type Counter, RowKind, type RowTable } from "../data/profile";
import { type Lane, lanesOf, timedRowsByTrack } from "./lanes";

export type Content =
  | { kind: "lane"; lane: Lane }
  | { kind: "instants"; table: RowTable; rows: readonly number[] }
  | { kind: "counter"; counter: Counter; range: readonly [least: number, most: number] };

export interface TrackContents {
  track: number;
  title: string;
  process: string;
  levels: number;
  contents: Content[];
}

export type Band = { track: TrackContents; top: number; height: number } & (
  Content | { kind: "heading"; shownLevels: number }
);

/** Those of one process are together, the busiest first. */
export function tracksOf(analysis: Analysis, roots: readonly number[]): TrackContents[] {
  const { profile, names, filter } = analysis;
  const byTrack = new Map<number, Content[]>();
  for (const table of profile.tables.filter(({ kind }) => kind === RowKind.Instants)) {
    for (const [track, rows] of timedRowsByTrack(analysis, table))
      addTo(byTrack, track, { kind: "instants", table, rows });
  }
  const busyTimes = new Map<number, number>();
  const levels = new Map<number, number>();
  for (const lane of lanesOf(analysis, roots)) {
    addTo(byTrack, lane.track, { kind: "lane", lane });
    busyTimes.set(lane.track, profile.tracks[lane.track]!.isAsync ? 0 : lane.busyTime);
    levels.set(lane.track, Math.max(levels.get(lane.track) ?? 0, lane.levels));
  }
  for (const counter of profile.counters.filter(
    ({ track, times }) => filter.keepsTrack[track] && times.length > 0,
  )) {
    const range = [
      counter.values.reduce((a, b) => Math.min(a, b), 0),
      counter.values.reduce((a, b) => Math.max(a, b), 0),
    ] as const;
    addTo(byTrack, counter.track, { kind: "counter", counter, range });
  }

  const byProcess = new Map<string, TrackContents[]>();
  for (const [track, contents] of [...byTrack].sort(
    ([a], [b]) => (busyTimes.get(b) ?? -1) - (busyTimes.get(a) ?? -1),
  )) {
    const { name, pid, isAsync } = profile.tracks[track]!;
    const process = pid === undefined ? "" : names.text(names.roots.process[track]!);
    const title = isAsync
      ? `${name} (async)`
      : names.text(names.roots.thread[track]!) || (process ? "Process" : "All");
    addTo(byProcess, process, { track, title, process, levels: levels.get(track) ?? 0, contents });
  }
  return [...byProcess.values()].flat();
}

export function stackBands(
  tracks: readonly TrackContents[],
  shownLevelsOf: (track: TrackContents) => number,
): Band[] {
  const bands: Band[] = [];
  let top = 0;
  for (const track of tracks) {
    const shownLevels = Math.min(shownLevelsOf(track), track.levels);
    bands.push({ kind: "heading", track, top: top++, height: 1, shownLevels });
    for (const content of track.contents) {
      const height =
        content.kind === "lane"
          ? Math.min(content.lane.levels, shownLevels)
          : content.kind === "counter"
            ? 2
            : 1;
      bands.push({ ...content, track, top, height });
      top += height;
    }
  }
  return bands;
}

/** Those that reach into the rows from `first` up to `end`. */
export function bandsIn(bands: readonly Band[], first: number, end: number): Band[] {
  const from = firstIndex(
    bands.length,
    (index) => bands[index]!.top + bands[index]!.height > first,
  );
  return bands.slice(
    from,
    firstIndex(bands.length, (index) => bands[index]!.top >= end),
  );
}
