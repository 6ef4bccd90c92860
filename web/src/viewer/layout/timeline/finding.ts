// Finds boxes on the timeline: those that a search matches, and the spans of one name.
import type { Query } from "../../../shared/query";
import { stringMarker } from "../../analysis/patterns";
import { holds, type Range } from "../../analysis/vocabulary";
import { firstIndex } from "../../analysis/sorted";
import { type Profile, RowKind } from "../../data/profile";
import type { Box, Lane } from "./lane";
import type { Item } from "./nesting";
import type { Timeline } from "./timeline";

export type BoxTest = (lane: Lane, item: Item) => boolean;

/** 1 for each set of arguments in which a name or a value matches. */
function matchTags({ tagSets, strings }: Profile, query: Query): Uint8Array {
  const matches = stringMarker(strings, (text) => query.matches(text));
  const marks = new Uint8Array(tagSets.rest.length);
  for (let set = 1; set < marks.length; set++)
    marks[set] =
      marks[tagSets.rest[set]!]! || matches(tagSets.name[set]!) || matches(tagSets.value[set]!);
  return marks;
}

/** A box matches by its name, and a span or an instant also by its arguments. */
export function searchTest({ analysis }: Timeline, query: Query, names: Uint8Array): BoxTest {
  const tags = matchTags(analysis.profile, query);
  return ({ table, nesting }, item) =>
    names[analysis.tree.name[nesting.nodeOf(item)]!] === 1 ||
    (table.kind !== RowKind.Samples && tags[table.tags[item]!] === 1);
}

export function overlaps(range: Range | undefined, [start, end]: Range): boolean {
  return holds(range, start) || (start < range![0] && end > range![0]);
}

/** The boxes that pass a test and reach into a range, in the order of their start. */
export class Found {
  readonly count: number;
  // Columns, since there may be millions.
  private readonly lanes: Lane[] = [];
  private readonly items: Item[] = [];
  private readonly stretches: number[] = [];
  private readonly starts: number[] = [];
  private readonly order: number[];

  constructor(lanes: readonly Lane[], range: Range | undefined, passes: BoxTest) {
    for (const lane of lanes) {
      const { kind, time } = lane.table;
      lane.forEachBox((item, stretch) => {
        if (!passes(lane, item) || (range && !overlaps(range, lane.boxOf(item, stretch).range)))
          return;
        this.lanes.push(lane);
        this.items.push(item);
        this.stretches.push(stretch);
        this.starts.push(kind === RowKind.Samples ? lane.stretches.starts[stretch]! : time[item]!);
      });
    }
    this.order = [...this.starts.keys()].sort((a, b) => this.starts[a]! - this.starts[b]!);
    this.count = this.order.length;
  }

  at(index: number): Box | undefined {
    const found = this.order[index] ?? -1;
    return this.lanes[found]?.boxOf(this.items[found]!, this.stretches[found]!);
  }

  /** The first that starts no earlier, or else `count`. */
  firstFrom(time: number): number {
    return firstIndex(this.count, (index) => this.starts[this.order[index]!]! >= time);
  }

  /** -1 if it is not among them. */
  indexOf(box: Box | undefined): number {
    if (!box) return -1;
    const startAt = (index: number): number | undefined => this.starts[this.order[index] ?? -1];
    let index = this.firstFrom(box.range[0]);
    for (; startAt(index) === box.range[0]; index++) {
      const found = this.order[index]!;
      if (this.lanes[found] === box.lane && this.items[found] === box.item) return index;
    }
    return -1;
  }

  /** Of each, in order. They must be spans. */
  durations(): Float64Array {
    return Float64Array.from(
      this.order,
      (found) => this.lanes[found]!.table.length[this.items[found]!]!,
    );
  }
}

/** The boxes of one name, among rows of one kind. */
export function namesakes(
  { lanes, analysis: { tree } }: Timeline,
  kind: RowKind,
  name: number,
  range: Range | undefined,
): Found {
  return new Found(
    lanes.filter(({ table }) => table.kind === kind),
    range,
    ({ nesting }, item) => tree.name[nesting.nodeOf(item)] === name,
  );
}
