// Decides which rows a selection keeps, as src/analysis/filters/row_selector.cpp does.
import { NO_TIME, type Profile, RowKind, type RowTable, type Track } from "../data/profile";
import { compilePattern, matchFrames } from "./patterns";
import { holds, type Range, type Selection } from "./vocabulary";

/** `start` and `end` are equal, but for a stretch of a span's self time. */
export type RowVisitor = (
  table: RowTable,
  row: number,
  weight: number,
  start: number,
  end: number,
) => void;

/** 1 for each stack that has a marked frame. */
export function stacksWith({ stacks }: Profile, marks: Uint8Array): Uint8Array {
  const found = new Uint8Array(stacks.parent.length);
  for (let stack = 1; stack < found.length; stack++)
    found[stack] = found[stacks.parent[stack]!]! | marks[stacks.frame[stack]!]!;
  return found;
}

function judgeStacks(
  profile: Profile,
  { focus, ignore, noIdle }: Selection,
  idle: string,
): Uint8Array {
  const keeps = new Uint8Array(profile.stacks.parent.length).fill(1);
  const keepWhere = (patterns: string[], wanted: number): void => {
    const found = stacksWith(profile, matchFrames(profile, patterns));
    for (let stack = 0; stack < keeps.length; stack++)
      if (found[stack] !== wanted) keeps[stack] = 0;
  };
  for (const pattern of focus) keepWhere([pattern], 1);
  if (ignore.length > 0) keepWhere(ignore, 0);
  if (noIdle) {
    const waits = matchFrames(profile, [idle], true);
    for (let stack = 1; stack < keeps.length; stack++)
      if (waits[profile.stacks.frame[stack]!] === 1) keeps[stack] = 0;
  }
  return keeps;
}

/** A number is a whole id. */
function threadPicker(
  patterns: readonly string[],
): (track: Pick<Track, "name"> & Partial<Track>) => boolean {
  const isId = (pattern: string): boolean => /^\d+$/.test(pattern);
  const ids = new Set(patterns.filter(isId));
  const names = patterns
    .filter((pattern) => !isId(pattern))
    .map((pattern) => compilePattern(pattern));
  return ({ name, tid }) =>
    patterns.length === 0 ||
    ids.has(String(tid)) ||
    ids.has(name) ||
    names.some((pattern) => pattern.test(name));
}

/** Folded stacks have no tracks, and their root frames stand for threads. */
function judgeRoots(
  { stacks, frames, strings }: Profile,
  patterns: readonly string[],
  keeps: Uint8Array,
): void {
  const picks = threadPicker(patterns);
  const isPicked = new Uint8Array(keeps.length);
  for (let stack = 1; stack < keeps.length; stack++) {
    const parent = stacks.parent[stack]!;
    const name = strings[frames.name[stacks.frame[stack]!]!]!;
    isPicked[stack] = parent === 0 ? Number(picks({ name })) : isPicked[parent]!;
  }
  keeps.set(keeps.map((kept, stack) => kept & isPicked[stack]!));
}

/** All of a selection but its time range, which views of time show without leaving anything out. */
export class RowFilter {
  readonly keepsTrack: readonly boolean[];
  private readonly keepsStack: Uint8Array;
  private readonly goesByLifetime: boolean;

  constructor(
    private readonly profile: Profile,
    private readonly selection: Selection,
    idle: string,
  ) {
    this.keepsStack = judgeStacks(profile, selection, idle);
    const hasTracks = profile.tracks.length > 1;
    this.keepsTrack = profile.tracks.map(threadPicker(hasTracks ? selection.thread : []));
    if (!hasTracks && selection.thread.length > 0)
      judgeRoots(profile, selection.thread, this.keepsStack);
    this.goesByLifetime = (selection.born ?? selection.freed ?? selection.lived) !== undefined;
  }

  keeps(table: RowTable, row: number): boolean {
    return (
      this.keepsStack[table.stack[row]!] === 1 &&
      this.keepsTrack[table.track[row]!]! &&
      (!this.goesByLifetime || this.keepsLifetime(table, row))
    );
  }

  /** With a range, a span is visited once for each stretch of its self time in it. */
  visit(metric: number, range: Range | undefined, visit: RowVisitor): void {
    for (const table of this.profile.tables) {
      const weights = table.weights.get(metric);
      if (weights && range && table.kind === RowKind.Spans) {
        this.visitSlices(table, weights, range, visit);
        continue;
      }
      for (let row = 0; weights && row < weights.length; row++) {
        const time = table.time[row]!;
        if (weights[row] !== 0 && holds(range, time) && this.keeps(table, row))
          visit(table, row, weights[row]!, time, time);
      }
    }
  }

  private visitSlices(
    table: RowTable,
    weights: Float64Array,
    range: Range,
    visit: RowVisitor,
  ): void {
    const { slices } = table.spanTree();
    for (let index = 0; index < slices.row.length; index++) {
      const row = slices.row[index]!;
      const start = Math.max(slices.start[index]!, range[0]);
      const end = Math.min(slices.end[index]!, range[1]);
      if (end > start && weights[row] !== 0 && this.keeps(table, row))
        visit(table, row, end - start, start, end);
    }
  }

  private keepsLifetime(table: RowTable, row: number): boolean {
    const { born, freed, lived } = this.selection;
    const birth = table.time[row]!;
    if (table.kind !== RowKind.Allocations || birth === NO_TIME) return false;
    const wasFreed = table.length[row]! >= 0;
    const death = wasFreed ? birth + table.length[row]! : this.profile.duration;
    const hasRightEnd =
      freed === "never" ? !wasFreed : freed === undefined || (wasFreed && holds(freed, death));
    return hasRightEnd && holds(born, birth) && holds(lived, death - birth);
  }
}
