// Stacks the timeline's tracks under one another, in rows of one height, as far as each is unfolded.
import { firstIndex } from "../../analysis/sorted";
import type { TimelineState } from "../../state/timeline_state";
import type { Entry } from "./tracks";

export enum Fold {
  Folded,
  /** Down to a depth at which other tracks stay in sight. */
  Open,
  Whole,
}

export type Folding = Pick<TimelineState, "allTracks" | "folds" | "pins">;

export interface Band {
  entry: Entry;
  /** In rows. */
  top: number;
  height: number;
  indent: number;
  fold: Fold;
  isPinned: boolean;
  /** The band of the process, unless this is one. */
  head: Band | undefined;
}

/** A band on the screen, where `top` counts rows from the top edge, and need not be whole. */
export interface Placed {
  band: Band;
  top: number;
}

const COUNTER_ROWS = 2;

export function canFold({ lane, counter, children }: Entry): boolean {
  return children.length > 0 || counter !== undefined || lane!.levels > 1;
}

export function foldReader({ allTracks, folds }: Folding): (entry: Entry) => Fold {
  const chosen = new Map(folds.map((word) => [word.slice(0, -2), Number(word.at(-1))]));
  return (entry) => {
    // Folding all leaves the processes open, so that each thread has its row.
    const isProcess = !entry.parent && !entry.lane && !entry.counter;
    const usual = {
      auto: entry.startsFolded ? Fold.Folded : Fold.Open,
      folded: isProcess ? Fold.Open : Fold.Folded,
      whole: Fold.Whole,
    }[allTracks];
    return chosen.get(entry.key) ?? usual;
  };
}

export function withFold(folds: readonly string[], { key }: Entry, fold: Fold): string[] {
  return [...folds.filter((word) => word.slice(0, -2) !== key), `${key}.${fold}`];
}

export class Bands {
  readonly all: Band[] = [];
  readonly rows: number;
  /** Those come first. */
  readonly pinnedRows: number;
  private readonly byEntry = new Map<Entry, Band>();

  constructor(
    { roots, byKey }: { roots: readonly Entry[]; byKey: ReadonlyMap<string, Entry> },
    folding: Folding,
    openLevels: number,
  ) {
    const foldOf = foldReader(folding);
    const pinned = new Set(folding.pins.flatMap((key) => byKey.get(key) ?? []));
    let top = 0;
    // The tree of headings is at most four deep, whatever the profile.
    const add = (entry: Entry, indent: number, head: Band | undefined): void => {
      const fold = foldOf(entry);
      const all = entry.lane?.levels ?? 1;
      // It is not worth a click to save one row.
      const levels = fold === Fold.Whole || all <= openLevels + 1 ? all : openLevels;
      const height = fold === Fold.Folded ? 1 : entry.counter ? COUNTER_ROWS : levels;
      const band = { entry, top, height, indent, fold, isPinned: pinned.has(entry), head };
      this.all.push(band);
      this.byEntry.set(entry, band);
      top += height;
      for (const child of fold === Fold.Folded ? [] : entry.children)
        if (!pinned.has(child)) add(child, indent + 1, head ?? band);
    };
    for (const entry of pinned) add(entry, 0, undefined);
    this.pinnedRows = top;
    for (const entry of roots) if (!pinned.has(entry)) add(entry, 0, undefined);
    this.rows = top;
  }

  /** The entry's own, or that of the folded one that hides it. */
  showing(entry: Entry): Band {
    while (!this.byEntry.has(entry)) entry = entry.parent!;
    return this.byEntry.get(entry)!;
  }

  /** The row in which a level of the entry's lane is seen. */
  rowOf(entry: Entry, level: number): number {
    const band = this.showing(entry);
    return band.top + (band.entry === entry ? Math.min(level, band.height - 1) : 0);
  }

  /** The rows that do not scroll. Pins that would fill the screen scroll like the rest. */
  fixedRows(rowsInSight: number): number {
    return this.pinnedRows <= rowsInSight * 0.7 ? this.pinnedRows : 0;
  }

  /** What is in sight, in two layers: what scrolls, and over it the pins and the process's heading. */
  inSight(scrolled: number, rowsInSight: number): [scrolling: Placed[], fixed: Placed[]] {
    const { all } = this;
    const fixedRows = this.fixedRows(rowsInSight);
    const from = firstIndex(
      all.length,
      (at) => all[at]!.top + all[at]!.height > scrolled + fixedRows,
    );
    const end = firstIndex(all.length, (at) => all[at]!.top >= scrolled + rowsInSight);
    const scrolling = all.slice(from, end).map((band) => ({ band, top: band.top - scrolled }));
    const fixed = all
      .slice(
        0,
        firstIndex(all.length, (at) => all[at]!.top >= fixedRows),
      )
      .map((band) => ({ band, top: band.top }));
    const under = scrolling.find(({ band, top }) => top + band.height > fixedRows + 1)?.band;
    if (under?.head && !under.head.entry.lane && scrolled > 0)
      fixed.push({ band: under.head, top: fixedRows });
    return [scrolling, fixed];
  }
}
