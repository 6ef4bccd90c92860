// What one track did over time, as stretches that each have one innermost call.

import type { Range } from "../../analysis/vocabulary";
import { RowKind, type RowTable } from "../../data/profile";
import { type Item, type Nesting, NO_ITEM } from "./nesting";
import type { Stretches } from "./stretches";
import type { Waits } from "./waits";

/** A span, an instant, or a run of samples that have a frame in common. */
export interface Box {
  lane: Lane;
  item: Item;
  level: number;
  node: number;
  /** For samples, the first. */
  row: number;
  range: Range;
  /** For the URL: the table and the row, and for samples the level. */
  id: string;
}

type PlaceVisitor = (
  item: Item,
  level: number,
  left: number,
  right: number,
  outermostLeft: number,
) => void;

/** In place of a level: the innermost call, which is what the one row of a folded lane shows. */
export const INNERMOST = -1;

export class Lane {
  readonly levels: number = 1;
  readonly range: Range;
  /** The time that is not spent waiting. */
  readonly busyTime: number;
  readonly hasWaits: boolean = false;
  private readonly busyBefore: Float64Array;

  constructor(
    readonly table: RowTable,
    readonly stretches: Stretches,
    readonly nesting: Nesting,
    waits: Waits,
  ) {
    const { rows, starts, ends, shares } = stretches;

    this.busyBefore = new Float64Array(starts.length + 1);
    for (let stretch = 0; stretch < starts.length; stretch++) {
      const item = this.innermost(stretch);
      const isWait = waits.hasRow(table, rows[stretch]!);
      this.hasWaits ||= isWait && waits.hasNode(nesting.nodeOf(item), true);
      const share = isWait ? 0 : (shares?.[stretch] ?? 1);
      this.levels = Math.max(this.levels, nesting.levelOf(item) + 1);
      this.busyBefore[stretch + 1] =
        this.busyBefore[stretch]! + (ends[stretch]! - starts[stretch]!) * share;
    }
    this.busyTime = this.busyBefore.at(-1)!;
    this.range = [starts[0]!, ends.at(-1)!];
  }

  /** Adds to each of the equal parts of a window the share of it for which the lane was busy. */
  addBusyShares(window: Range, shares: Float64Array): void {
    const { starts, ends } = this.stretches;
    const partTime = (window[1] - window[0]) / shares.length;
    let [stretch, passed] = [0, 0];
    const busyUntil = (time: number): number => {
      passed = this.firstReaching(time, stretch, passed) - stretch;
      stretch += passed;
      const before = this.busyBefore[stretch]!;
      const start = starts[stretch] ?? Infinity;
      if (start >= time) return before;
      return (
        before +
        ((this.busyBefore[stretch + 1]! - before) * (time - start)) / (ends[stretch]! - start)
      );
    };
    for (let part = 0, before = busyUntil(window[0]); stretch < starts.length; part++) {
      part = Math.max(part, Math.floor((starts[stretch]! - window[0]) / partTime));
      if (part >= shares.length) return;
      const after = busyUntil(window[0] + (part + 1) * partTime);
      shares[part]! += (after - before) / partTime;
      before = after;
    }
  }

  /**
   * Visits the boxes in the first `levels`, or `INNERMOST`, each before the one around it.
   * It looks at one stretch for each pixel.
   */
  place(window: Range, width: number, levels: number, visit: PlaceVisitor): void {
    const { nesting } = this;
    const { starts, ends } = this.stretches;
    const pixelTime = (window[1] - window[0]) / width;
    const [open, lefts, opened]: [Item[], number[], Item[]] = [[], [], []];
    const show = (stretch: number, x: number): void => {
      let item = stretch < 0 ? NO_ITEM : this.innermost(stretch);
      let level = levels === INNERMOST || item < 0 ? 0 : nesting.levelOf(item);
      for (
        ;
        item >= 0 && level >= 0 && open[level] !== item;
        item = nesting.parentOf(item), level--
      )
        if (level < Math.abs(levels)) opened.push(item);
      for (const kept = item < 0 ? 0 : level + 1; open.length > kept; lefts.pop())
        visit(open.pop()!, open.length, lefts.at(-1)!, x, lefts[0]!);
      for (; opened.length > 0; lefts.push(x)) open.push(opened.pop()!);
    };
    for (let x = 0, first = 0, passed = 0; x < width;) {
      const time = window[0] + x * pixelTime;
      passed = this.firstReaching(time, first, passed) - first;
      first += passed;
      const stretch = this.shownOf(first, time + pixelTime);
      show(stretch, x);
      // Nothing changes until the pixel in which this stretch ends, or the next one starts.
      const change = (stretch < 0 ? starts[first] : ends[first]) ?? Infinity;
      x = Math.max(x + 1, Math.floor((change - window[0]) / pixelTime));
    }
    show(-1, width);
  }

  /** The box that a pixel shows at a level, or at `INNERMOST`. */
  boxAt(time: number, pixelTime: number, level: number): Box | undefined {
    const stretch = this.shownOf(this.firstReaching(time), time + pixelTime);
    return stretch < 0 ? undefined : this.boxIn(stretch, level);
  }

  boxIn(stretch: number, level: number): Box | undefined {
    const item = this.itemIn(stretch, level);
    return item < 0 ? undefined : this.boxOf(item, stretch);
  }

  /** The box of an item. For samples, it is the run that has this stretch. */
  boxOf(item: Item, stretch: number): Box {
    const { table, nesting } = this;
    const common = { lane: this, item, level: nesting.levelOf(item), node: nesting.nodeOf(item) };
    if (table.kind !== RowKind.Samples) {
      const range = [table.time[item]!, table.time[item]! + (table.length[item] ?? 0)] as const;
      return { ...common, row: item, range, id: `${table.index}.${item}` };
    }
    const { rows, starts, ends } = this.stretches;
    const has = (other: number): boolean => this.itemIn(other, common.level) === item;
    let [first, last] = [stretch, stretch];
    while (ends[first - 1] === starts[first] && has(first - 1)) first--;
    while (ends[last] === starts[last + 1] && has(last + 1)) last++;
    const row = rows[first]!;
    const id = `${table.index}.${row}.${common.level}`;
    return { ...common, row, range: [starts[first]!, ends[last]!], id };
  }

  /** The box of a row, if this lane shows it. Only samples need the level. */
  boxOfRow(row: number, level: number): Box | undefined {
    const { table, nesting } = this;
    const { rows, starts } = this.stretches;
    const isSample = table.kind === RowKind.Samples;
    const item = nesting.itemOf(row);
    if (item < 0) return undefined;
    const own = isSample ? row : item;
    const [start, length] = [table.time[own]!, table.length[own] ?? 0];
    for (let at = this.firstReaching(start); starts[at]! <= start + length; at++) {
      if (isSample ? rows[at] === row : this.itemIn(at, nesting.levelOf(item)) === item)
        return isSample ? this.boxIn(at, level) : this.boxOf(item, at);
    }
    return undefined;
  }

  /** The part of a span that the spans shown inside it leave over. */
  selfTime({ item, range }: Box): number {
    const { nesting } = this;
    return this.table.length.reduce(
      (rest, length, row) =>
        nesting.parentOf(row) === item && nesting.itemOf(row) === row ? rest - length : rest,
      range[1] - range[0],
    );
  }

  /** The box that holds this one, which must not be outermost. */
  around(box: Box): Box {
    return this.boxIn(this.stretchOf(box), box.level - 1)!;
  }

  /** The next or the previous box at the same level. */
  beside(box: Box, direction: 1 | -1): Box | undefined {
    const { item, level, range } = box;
    const { rows } = this.stretches;
    const isSample = this.table.kind === RowKind.Samples;
    let stretch = this.stretchOf(box);
    for (; stretch >= 0 && stretch < rows.length; stretch += direction) {
      const [other, start] = [this.itemIn(stretch, level), this.stretches.starts[stretch]!];
      const isSame =
        other === item &&
        (!isSample || start === range[0] || (start > range[0] && start < range[1]));
      if (other >= 0 && !isSame) return this.boxOf(other, stretch);
    }
    return undefined;
  }

  /** The first box at a level that reaches into a range. */
  firstIn([start, end]: Range, level: number, parent?: Item): Box | undefined {
    for (let at = this.firstReaching(start); this.stretches.starts[at]! <= end; at++) {
      const item = this.itemIn(at, level);
      if (item >= 0 && (parent === undefined || this.nesting.parentOf(item) === parent))
        return this.boxOf(item, at);
    }
    return undefined;
  }

  /** The outermost box that is nearest to a time. */
  nearest(time: number): Box {
    const { starts, ends } = this.stretches;
    const after = this.firstReaching(time);
    const isBefore = after === starts.length || time - ends[after - 1]! < starts[after]! - time;
    return this.boxIn(isBefore ? after - 1 : after, 0)!;
  }

  /** Visits each box once, with its first stretch, outer ones first. */
  forEachBox(visit: (item: Item, stretch: number) => void): void {
    const { nesting } = this;
    const { starts, ends } = this.stretches;
    const [open, opened]: [Item[], Item[]] = [[], []];
    for (let stretch = 0; stretch < starts.length; stretch++) {
      if (this.table.kind === RowKind.Samples && ends[stretch - 1] !== starts[stretch])
        open.length = 0;
      let item = this.innermost(stretch);
      let level = nesting.levelOf(item);
      for (; item >= 0 && open[level] !== item; item = nesting.parentOf(item), level--)
        opened.push(item);
      open.length = level + 1;
      while (opened.length > 0) {
        visit(opened.at(-1)!, stretch);
        open.push(opened.pop()!);
      }
    }
  }

  private stretchOf({ item, level, range }: Box): number {
    let stretch = this.firstReaching(range[0]);
    while (this.itemIn(stretch, level) !== item) stretch++;
    return stretch;
  }

  private innermost(stretch: number): Item {
    return this.nesting.itemOf(this.stretches.rows[stretch]!);
  }

  private itemIn(stretch: number, level: number): Item {
    let item = this.innermost(stretch);
    if (level === INNERMOST) return item;
    let above = this.nesting.levelOf(item) - level;
    for (; above > 0; above--) item = this.nesting.parentOf(item);
    return above === 0 ? item : NO_ITEM;
  }

  /**
   * The first stretch, of those from `from` on, that is not over at `time`. This is most of the cost
   * of drawing. So the search starts with a guess of how far it is, and strides ever further.
   */
  private firstReaching(time: number, from = 0, guess = Infinity): number {
    const { starts, ends } = this.stretches;
    let low = from;
    let high = ends.length;
    for (let stride = Math.min(guess, high) + 1; low < high; stride *= 2) {
      const probe = Math.min(low + stride - 1, (low + high) >>> 1);
      if (ends[probe]! > time || (ends[probe] === time && starts[probe] === time)) high = probe;
      else low = probe + 1;
    }
    return low;
  }

  /** Of a pixel's first two stretches the deeper, or a short call in a long one would never be seen. */
  private shownOf(first: number, pixelEnd: number): number {
    const { starts } = this.stretches;
    if (!(starts[first]! < pixelEnd)) return -1;
    if (!(starts[first + 1]! < pixelEnd)) return first;
    const { nesting } = this;
    return nesting.levelOf(this.innermost(first + 1)) > nesting.levelOf(this.innermost(first))
      ? first + 1
      : first;
  }
}
