// A profile as columns, as in src/model/profile.h. Times are nanoseconds from its start.
import type { SpanTree } from "./span_tree";

export const NO_TIME = -1;

export enum FrameKind {
  User,
  Kernel,
  Jit,
  Waker,
  Group,
}
export enum RowKind {
  Samples,
  Spans,
  Instants,
  Allocations,
}

export const ROOTS = ["none", "name", "process", "thread"] as const;
export type RootBy = (typeof ROOTS)[number];

export interface Metric {
  name: string;
  unit: string;
  /** The metric that counts this one's samples. */
  count: number | undefined;
  baseline: number | undefined;
  /** The weight that one sample stands for, or 0. */
  period: number;
}

/** Names, modules and files index the strings. A name's index also stands for its function. */
export interface Frames {
  name: Int32Array;
  /** What the profiler gave, where that is not the name; else "". */
  symbol: string[];
  module: Int32Array;
  file: Int32Array;
  firstLine: Int32Array;
  line: Int32Array;
  kind: Int32Array;
  inlined: Int32Array;
}

/** A parent comes before its children. Stack 0 is the empty one. */
export interface Stacks {
  parent: Int32Array;
  frame: Int32Array;
  /** No two have the same parent and frame. */
  areDistinct: boolean;
}

export interface Track {
  name: string;
  /** As the input gave it, if it did. */
  process: string;
  /** That, or else the name of the process's main thread. */
  processName: string;
  pid: number | undefined;
  tid: number | undefined;
  isAsync: boolean;
}

export interface TagSets {
  rest: Int32Array;
  name: Int32Array;
  value: Int32Array;
  unit: Int32Array;
}

export interface Counter {
  track: number;
  name: string;
  unit: string;
  /** In time order. */
  times: number[];
  values: number[];
}

export interface RowTable {
  index: number;
  kind: RowKind;
  stack: Int32Array;
  track: Int32Array;
  tags: Int32Array;
  time: Float64Array;
  /** Of spans and allocations; -1 for what was never freed. */
  length: Float64Array;
  /** By metric. */
  weights: ReadonlyMap<number, Float64Array>;
  /** Only for spans: how they lay inside one another when they were recorded. */
  spanTree: () => SpanTree;
}

/** The span or instant at one end of each arrow: the one with that stack, on that track at that time. */
export interface FlowEnds {
  track: Int32Array;
  /** As recorded; 0 where the end is bound to nothing. */
  stack: Int32Array;
  time: Float64Array;
}

export interface Flows {
  name: Int32Array;
  source: FlowEnds;
  target: FlowEnds;
}

export interface Profile {
  metrics: Metric[];
  defaultMetric: number;
  defaultRoot: RootBy;
  spellsKinds: boolean;
  /** Zero if there are no times. */
  duration: number;
  /** Times were rounded down to multiples of this, to keep the page small; else 0. */
  grain: number;
  strings: string[];
  frames: Frames;
  stacks: Stacks;
  tracks: Track[];
  tagSets: TagSets;
  counters: Counter[];
  tables: RowTable[];
  flows: Flows;
}

export function tagsOf(
  { tagSets, strings }: Profile,
  set: number,
): [name: string, value: string][] {
  const tags: [string, string][] = [];
  for (; set > 0; set = tagSets.rest[set]!) {
    const [name, value, unit] = [tagSets.name, tagSets.value, tagSets.unit].map(
      (field) => strings[field[set]!]!,
    );
    tags.unshift([name!, `${value} ${unit}`.trimEnd()]);
  }
  return tags;
}

export function baseName(path: string): string {
  return path.replace(/^.*[/\\]/s, "");
}
