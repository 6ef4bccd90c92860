// Decides which rows a selection keeps, as src/analysis/filters/row_selector.cpp does.
import type { Page } from "../data/page";
import { NO_TIME, type Profile, RowKind, type RowTable, type Track } from "../data/profile";
import { compilePattern, matchFrames, splitLabel, stacksWith } from "./patterns";
import { type Edits, holds, NO_FILTERS, type Range, type Selection } from "./vocabulary";

/** `--show-from` drops the stacks that lack its frame. */
type Criteria = Selection & Pick<Edits, "showFrom">;

/** `start` and `end` are equal, but for a stretch of a span's self time. */
export type RowVisitor = (
  table: RowTable,
  row: number,
  weight: number,
  start: number,
  end: number,
) => void;

/** A number is a whole id, and so is `PID/TID`. */
function picker(patterns: readonly string[]): (name: string, ...ids: string[]) => boolean {
  const [numbers, all] = [
    new Set(patterns.filter((text) => /^\d+$/.test(text))),
    new Set(patterns),
  ];
  const compiled = patterns
    .filter((text) => !numbers.has(text))
    .map((text) => compilePattern(text));
  return (name, ...ids) =>
    patterns.length === 0 ||
    numbers.has(name) ||
    ids.some((id) => all.has(id)) ||
    compiled.some((pattern) => pattern.test(name));
}

function judgeTracks(tracks: readonly Track[], { thread, process }: Criteria): boolean[] {
  const [picksThread, picksProcess] = [picker(thread), picker(process)];
  return tracks.map(
    ({ name, processName, pid, tid }) =>
      tracks.length === 1 ||
      (picksThread(name, `${tid ?? ""}`, pid === undefined ? "" : `${pid}/${tid ?? ""}`) &&
        picksProcess(processName, `${pid ?? ""}`)),
  );
}

/** Folded stacks have no tracks, and their root frames stand for threads. */
function judgeRoots({ stacks, frames, strings }: Profile, criteria: Criteria): Uint8Array {
  const pickers = [picker(criteria.thread), picker(criteria.process)];
  const isPicked = new Uint8Array(stacks.parent.length);
  for (let stack = 1; stack < isPicked.length; stack++) {
    const parent = stacks.parent[stack]!;
    const name = strings[frames.name[stacks.frame[stack]!]!]!;
    isPicked[stack] =
      parent === 0 ? Number(pickers.every((picks) => picks(name))) : isPicked[parent]!;
  }
  return isPicked;
}

/** Undefined if all stay. */
function judgeStacks(profile: Profile, criteria: Criteria): Uint8Array | undefined {
  const { focus, ignore, showFrom, thread, process } = criteria;
  let keeps: Uint8Array | undefined;
  const keepWhere = (found: Uint8Array, wanted: number): void => {
    keeps ??= new Uint8Array(found.length).fill(1);
    for (let stack = 0; stack < keeps.length; stack++)
      if (found[stack] !== wanted) keeps[stack] = 0;
  };
  const having = (patterns: string[]): Uint8Array =>
    stacksWith(profile, matchFrames(profile, patterns));
  for (const pattern of focus) keepWhere(having([pattern]), 1);
  if (showFrom.length > 0) keepWhere(having(showFrom), 1);
  if (ignore.length > 0) keepWhere(having(ignore), 0);
  if (profile.tracks.length === 1 && thread.length + process.length > 0)
    keepWhere(judgeRoots(profile, criteria), 1);
  return keeps;
}

function judgeTags({ tagSets, strings }: Profile, labels: readonly string[]): Uint8Array {
  const keeps = new Uint8Array(tagSets.rest.length).fill(1);
  for (const label of labels) {
    const [key, source = ""] = splitLabel(label) ?? [];
    const pattern = compilePattern(source);
    const hasLabel = new Uint8Array(keeps.length);
    for (let set = 1; set < keeps.length; set++) {
      const isLast =
        strings[tagSets.name[set]!] === key && pattern.test(strings[tagSets.value[set]!]!);
      hasLabel[set] = isLast ? 1 : hasLabel[tagSets.rest[set]!]!;
    }
    hasLabel.forEach((has, set) => (keeps[set]! &= has));
  }
  return keeps;
}

/**
 * All of a selection but its time range, which views of time show without leaving anything out. It
 * goes by the stacks as they were recorded, and visits the rows of the reshaped profile.
 */
export class RowFilter {
  readonly keepsTrack: readonly boolean[];
  private readonly keepsStack: Uint8Array | undefined;
  private readonly keepsTags: Uint8Array;
  private readonly goesByLifetime: boolean;

  constructor(
    private readonly page: Page,
    private readonly profile: Profile,
    private readonly criteria: Criteria,
  ) {
    this.keepsStack = judgeStacks(page.profile, criteria);
    this.keepsTrack = judgeTracks(page.profile.tracks, criteria);
    this.keepsTags = judgeTags(page.profile, criteria.label);
    this.goesByLifetime = (criteria.born ?? criteria.freed ?? criteria.lived) !== undefined;
  }

  with(changes: Partial<Criteria>): RowFilter {
    return new RowFilter(this.page, this.profile, { ...this.criteria, ...changes });
  }

  unfiltered(): RowFilter {
    return new RowFilter(this.page, this.page.profile, NO_FILTERS);
  }

  keeps({ index }: RowTable, row: number): boolean {
    const table = this.page.profile.tables[index]!;
    return (
      this.keepsStack?.[table.stack[row]!] !== 0 &&
      this.keepsTrack[table.track[row]!]! &&
      this.keepsTags[table.tags[row]!] === 1 &&
      !(this.criteria.noIdle && this.waits(table.stack[row]!)) &&
      // An instant's leaf is its name.
      (table.kind !== RowKind.Instants || this.profile.tables[index]!.stack[row] !== 0) &&
      (!this.goesByLifetime || this.keepsLifetime(table, row))
    );
  }

  totalOf(metric: number, range: Range | undefined): number {
    let total = 0;
    this.visit(metric, range, (_table, _row, weight) => (total += weight));
    return total;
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

  private waits(stack: number): boolean {
    return stack > 0 && this.page.extras.waits[this.page.profile.stacks.frame[stack]!] === "1";
  }

  private keepsLifetime(table: RowTable, row: number): boolean {
    const { born, freed, lived } = this.criteria;
    const birth = table.time[row]!;
    if (table.kind !== RowKind.Allocations || birth === NO_TIME) return false;
    const wasFreed = table.length[row]! >= 0;
    const death = wasFreed ? birth + table.length[row]! : this.profile.duration;
    const hasRightEnd =
      freed === "never" ? !wasFreed : freed === undefined || (wasFreed && holds(freed, death));
    return hasRightEnd && holds(born, birth) && holds(lived, death - birth);
  }
}
