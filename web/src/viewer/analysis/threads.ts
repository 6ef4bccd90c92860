// The threads that a person can pick, and the filters that pick them.
import type { Page } from "../data/page";
import type { Track } from "../data/profile";
import type { Analysis } from "./analyzer";
import { threadTitle } from "./names";
import { exactly } from "./patterns";
import { addTo } from "./sorted";
import type { Selection } from "./vocabulary";

export interface ThreadChoice {
  /** Several, if the thread was renamed. */
  tracks: number[];
  title: string;
  isAsync: boolean;
  /** Under the other filters, and in the range. */
  weight: number;
}

export interface ProcessChoice {
  title: string;
  weight: number;
  threads: ThreadChoice[];
}

/** For each track, the shortest `--thread` that picks no other thread. */
function threadPatterns(tracks: readonly Track[]): string[] {
  const processesOf = new Map<number | undefined, Set<number | undefined>>();
  for (const { pid, tid } of tracks)
    processesOf.set(tid, (processesOf.get(tid) ?? new Set<number | undefined>()).add(pid));
  // A number also picks a thread that has it for a name.
  const names = new Set(tracks.map(({ name }) => name));
  return tracks.map(({ name, pid, tid }) => {
    const hasPlainId = tid !== undefined && tid >= 0;
    if (pid === undefined) return hasPlainId ? `${tid}` : exactly(name);
    const isUnique = processesOf.get(tid)!.size === 1 && !names.has(`${tid}`);
    return hasPlainId && isUnique ? `${tid}` : `${pid}/${tid ?? ""}`;
  });
}

/** The filters that keep these tracks. Whole processes go by their ids. */
export function pickTracks(
  { profile: { tracks } }: Page,
  picked: readonly number[],
): Pick<Selection, "thread" | "process"> {
  const isPicked = new Set(picked);
  const pids = new Set(picked.map((track) => tracks[track]!.pid ?? -1));
  const isWholeProcesses =
    picked.length > pids.size &&
    ![...pids].some((pid) => pid < 0) &&
    tracks.every(({ pid }, track) => isPicked.has(track) || !pids.has(pid ?? -1));
  if (isWholeProcesses) return { thread: [], process: [...pids].map(String) };
  const patterns = threadPatterns(tracks);
  return { thread: [...new Set(picked.map((track) => patterns[track]!))], process: [] };
}

/** The heaviest first. */
export function threadChoices(page: Page, analysis: Analysis): ProcessChoice[] {
  const { tracks } = page.profile;
  const { filter, metricId, time, names } = analysis;
  const weights = new Float64Array(tracks.length);
  filter.with({ thread: [], process: [] }).visit(metricId, time, (table, row, weight) => {
    weights[table.track[row]!]! += weight;
  });
  const byThread = new Map<string, number[]>();
  threadPatterns(tracks).forEach((pattern, track) => track > 0 && addTo(byThread, pattern, track));

  const byProcess = new Map<number | undefined, ThreadChoice[]>();
  for (const ofThread of byThread.values()) {
    const real = ofThread.filter((track) => !tracks[track]!.isAsync);
    const last = tracks[real.at(-1) ?? ofThread[0]!]!;
    addTo(byProcess, last.pid, {
      tracks: ofThread,
      isAsync: last.isAsync,
      title: threadTitle(last) || "the process itself",
      weight: ofThread.reduce((sum, track) => sum + weights[track]!, 0),
    });
  }
  const byWeight = (a: { weight: number }, b: { weight: number }): number => b.weight - a.weight;
  return Array.from(byProcess, ([pid, threads]) => ({
    title: pid === undefined ? "" : names.text(names.roots.process[threads[0]!.tracks[0]!]!),
    weight: threads.reduce((sum, { weight }) => sum + weight, 0),
    threads: threads.sort(byWeight),
  })).sort(byWeight);
}
