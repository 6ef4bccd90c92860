// What one track did over time, as stretches that each have one innermost call. Spans and samples
// look alike from here on.
import type { Analysis } from "../analysis/analyzer";
import { addTo, firstIndex } from "../analysis/sorted";
import type { Range } from "../analysis/vocabulary";
import { NO_TIME, RowKind, type RowTable } from "../data/profile";

/** A box on the timeline: a span's row, or for samples a node of the call tree. */
export type Item = number;

export interface LaneBox {
  node: number;
  /** The span, or the sample under the pointer. */
  row: number;
  range: Range;
}

export class Lane {
  readonly levels: number;
  readonly busyTime: number;
  private readonly nodes: Int32Array;
  private readonly spanParents: Int32Array | undefined;
  /** The depth in the call tree of the lane's first level. */
  private readonly firstDepth: number;

  /** The stretches are in time order, and do not overlap. */
  constructor(
    private readonly analysis: Analysis,
    readonly table: RowTable,
    readonly track: number,
    readonly rows: readonly number[],
    readonly starts: readonly number[],
    readonly ends: readonly number[],
    hasRoot: boolean,
  ) {
    this.nodes = analysis.tree.rowNodes[table.index]!;
    this.spanParents = table.kind === RowKind.Spans ? table.spanTree().parent : undefined;
    this.firstDepth = hasRoot ? 2 : 1;
    this.levels = rows.reduce((most, row) => Math.max(most, this.levelOf(this.itemOf(row)) + 1), 1);
    this.busyTime = starts.reduce((sum, start, index) => sum + ends[index]! - start, 0);
  }

  nodeOf(item: Item): number {
    return this.spanParents ? this.nodes[item]! : item;
  }

  /** Visits the boxes in the first `levels`. It looks at one stretch for each pixel. */
  place(
    window: Range,
    width: number,
    levels: number,
    visit: (item: Item, level: number, left: number, right: number) => void,
  ): void {
    const pixelTime = (window[1] - window[0]) / width;
    const [open, lefts]: [Item[], number[]] = [[], []];
    const chain: Item[] = [];
    for (let x = 0, last = -1; x <= width; x++) {
      const stretch = x < width ? this.stretchIn(window[0] + x * pixelTime, pixelTime) : -1;
      if (stretch === last) continue;
      last = stretch;
      let item = stretch < 0 ? -1 : this.itemOf(this.rows[stretch]!);
      for (
        ;
        item >= 0 && this.levelOf(item) >= 0 && open[this.levelOf(item)] !== item;
        item = this.parentOf(item)
      ) {
        if (this.levelOf(item) < levels) chain.push(item);
      }
      for (const kept = item < 0 ? 0 : Math.max(this.levelOf(item) + 1, 0); open.length > kept;) {
        const closed = open.pop();
        if (closed !== undefined) visit(closed, open.length, lefts[open.length]!, x);
      }
      for (let opened; (opened = chain.pop()) !== undefined;) {
        open[this.levelOf(opened)] = opened;
        lefts[this.levelOf(opened)] = x;
      }
    }
  }

  boxAt(time: number, pixelTime: number, level: number): LaneBox | undefined {
    const stretch = this.stretchIn(time, pixelTime);
    const item = stretch < 0 ? -1 : this.itemAt(stretch, level);
    return item < 0 ? undefined : this.boxOf(stretch, item);
  }

  /** How many levels a pixel that starts at `time` shows. */
  levelsAt(time: number, pixelTime: number): number {
    const stretch = this.stretchIn(time, pixelTime);
    return stretch < 0 ? 0 : this.levelOf(this.itemOf(this.rows[stretch]!)) + 1;
  }

  /** The nearest box of a wanted name that starts after `time`, or before it, with its level. */
  find(
    time: number,
    direction: 1 | -1,
    isWanted: (name: number) => boolean,
  ): (LaneBox & { level: number }) | undefined {
    const first = firstIndex(this.starts.length, (index) =>
      direction > 0 ? this.starts[index]! > time : this.starts[index]! >= time,
    );
    for (
      let stretch = direction > 0 ? first : first - 1;
      stretch >= 0 && stretch < this.rows.length;
      stretch += direction
    ) {
      for (
        let item = this.itemOf(this.rows[stretch]!);
        item >= 0 && this.levelOf(item) >= 0;
        item = this.parentOf(item)
      ) {
        if (
          !isWanted(this.analysis.tree.name[this.nodeOf(item)]!) ||
          this.continues(stretch, -1, item)
        )
          continue;
        const box = this.boxOf(stretch, item);
        if ((box.range[0] - time) * direction > 0) return { ...box, level: this.levelOf(item) };
      }
    }
    return undefined;
  }

  private itemOf(row: number): Item {
    return this.spanParents ? this.shown(row) : this.nodes[row]!;
  }

  /** A span that a filter hides has its parent's node. */
  private shown(span: number): Item {
    const parents = this.spanParents!;
    while (span >= 0 && parents[span]! >= 0 && this.nodes[parents[span]!] === this.nodes[span])
      span = parents[span]!;
    return span;
  }

  private parentOf(item: Item): Item {
    return this.spanParents
      ? this.shown(this.spanParents[item]!)
      : this.analysis.tree.parent[item]!;
  }

  private levelOf(item: Item): number {
    return this.analysis.tree.depth[this.nodeOf(item)]! - this.firstDepth;
  }

  private itemAt(stretch: number, level: number): Item {
    let item = this.itemOf(this.rows[stretch]!);
    while (item >= 0 && this.levelOf(item) > level) item = this.parentOf(item);
    return item >= 0 && this.levelOf(item) === level ? item : -1;
  }

  /** The one that a pixel shows, or -1. A short call in a long one would else never be seen. */
  private stretchIn(start: number, length: number): number {
    const { starts, ends } = this;
    const first = firstIndex(
      ends.length,
      (index) => ends[index]! > start || starts[index]! >= start,
    );
    if (!(starts[first]! < start + length)) return -1;
    const hasSecond = starts[first + 1]! < start + length;
    const levelAt = (stretch: number): number => this.levelOf(this.itemOf(this.rows[stretch]!));
    return hasSecond && levelAt(first + 1) > levelAt(first) ? first + 1 : first;
  }

  private continues(stretch: number, direction: 1 | -1, item: Item): boolean {
    const earlier = Math.min(stretch, stretch + direction);
    const touches = earlier >= 0 && this.ends[earlier] === this.starts[earlier + 1];
    return touches && this.itemAt(stretch + direction, this.levelOf(item)) === item;
  }

  private boxOf(stretch: number, item: Item): LaneBox {
    const { time, length } = this.table;
    if (this.spanParents)
      return {
        node: this.nodeOf(item),
        row: item,
        range: [time[item]!, time[item]! + length[item]!],
      };
    let [first, last] = [stretch, stretch];
    while (this.continues(first, -1, item)) first--;
    while (this.continues(last, 1, item)) last++;
    return { node: item, row: this.rows[stretch]!, range: [this.starts[first]!, this.ends[last]!] };
  }
}

/** The kept rows of each track, in time order. */
export function timedRowsByTrack({ filter }: Analysis, table: RowTable): Map<number, number[]> {
  const byTrack = new Map<number, number[]>();
  table.time.forEach(
    (time, row) =>
      time !== NO_TIME && filter.keeps(table, row) && addTo(byTrack, table.track[row]!, row),
  );
  for (const rows of byTrack.values()) rows.sort((a, b) => table.time[a]! - table.time[b]!);
  return byTrack;
}

/** A sample lasts as long as it weighs, or else as the usual interval; and up to a next one nearby. */
function sampleTimes(
  { metric, metricId }: Analysis,
  table: RowTable,
  rows: readonly number[],
): [starts: number[], ends: number[]] {
  const intervals = Float64Array.from(
    rows.slice(1, 2000),
    (row, index) => table.time[row]! - table.time[rows[index]!]!,
  ).sort();
  const usual = Math.max(intervals[intervals.length >> 1] ?? 1, 1);
  const [starts, ends]: [number[], number[]] = [[], []];
  rows.forEach((row, index) => {
    const length = metric.unit === "ns" ? Math.abs(table.weights.get(metricId)![row]!) : usual;
    const start = Math.max(table.time[row]!, ends.at(-1) ?? 0);
    const next = table.time[rows[index + 1] ?? -1] ?? Infinity;
    starts.push(start);
    ends.push(next > start && next < start + length * 1.5 ? next : start + length);
  });
  return [starts, ends];
}

export function lanesOf(analysis: Analysis, roots: readonly number[]): Lane[] {
  const { profile, filter, metricId } = analysis;
  return profile.tables.flatMap((table) => {
    const lane = (track: number, rows: number[], starts: number[], ends: number[]): Lane =>
      new Lane(analysis, table, track, rows, starts, ends, roots[track] !== 0);
    if (table.kind === RowKind.Samples && table.weights.has(metricId)) {
      return Array.from(timedRowsByTrack(analysis, table), ([track, rows]) =>
        lane(track, rows, ...sampleTimes(analysis, table, rows)),
      );
    }
    if (table.kind !== RowKind.Spans) return [];
    const { slices } = table.spanTree();
    const byTrack = new Map<number, number[]>();
    slices.row.forEach(
      (row, slice) => filter.keeps(table, row) && addTo(byTrack, table.track[row]!, slice),
    );
    return Array.from(byTrack, ([track, kept]) => {
      const of = (column: Int32Array | Float64Array): number[] =>
        kept.map((slice) => column[slice]!);
      return lane(track, of(slices.row), of(slices.start), of(slices.end));
    });
  });
}
