// The filters that the page has. They mean what the command line's do: see docs/filters.md.
import type { RootBy } from "../data/profile";

/** Nanoseconds, from the start up to but not including the end. */
export type Range = readonly [start: number, end: number];

export interface Shape {
  by: RootBy;
  hide: string[];
  collapseRecursion: boolean;
  noInline: boolean;
  noKernel: boolean;
}

export interface Selection {
  focus: string[];
  ignore: string[];
  thread: string[];
  noIdle: boolean;
  time: Range | undefined;
  born: Range | undefined;
  freed: Range | "never" | undefined;
  lived: Range | undefined;
}

/** Takes an object and not a list, so that the compiler refuses one that leaves a key out. */
function keysOf<T>(keys: Record<keyof T, true>): (keyof T)[] {
  return Object.keys(keys) as (keyof T)[];
}

/** What decides which rows stay, apart from the time range. */
export const ROW_FILTERS = keysOf<Omit<Selection, "time">>({
  focus: true,
  ignore: true,
  thread: true,
  noIdle: true,
  born: true,
  freed: true,
  lived: true,
});

/** What changes their stacks, apart from the roots. */
export const STACK_FILTERS = keysOf<Omit<Shape, "by">>({
  hide: true,
  noInline: true,
  noKernel: true,
  collapseRecursion: true,
});

export function holds(range: Range | undefined, time: number): boolean {
  return range === undefined || (time >= range[0] && time < range[1]);
}
