// The filters. They mean what the command line's do: see docs/filters.md.

/** Nanoseconds, from the start up to but not including the end. */
export type Range = readonly [start: number, end: number];

export const GRANULARITIES = ["", "function", "line", "file", "module"] as const;

/** Which rows stay. */
export interface Selection {
  focus: string[];
  ignore: string[];
  thread: string[];
  process: string[];
  label: string[];
  noIdle: boolean;
  time: Range | undefined;
  born: Range | undefined;
  freed: Range | "never" | undefined;
  lived: Range | undefined;
}

/** What becomes of their stacks. */
export interface Edits {
  showFrom: string[];
  pruneFrom: string[];
  hide: string[];
  noInline: boolean;
  noKernel: boolean;
  mergePools: boolean;
  rename: string[];
  granularity: (typeof GRANULARITIES)[number];
  collapseRecursion: boolean;
  rootLabel: string;
}

export type Filters = Selection & Edits;

const NO_SELECTION: Selection = {
  time: undefined,
  focus: [],
  ignore: [],
  thread: [],
  process: [],
  label: [],
  noIdle: false,
  born: undefined,
  freed: undefined,
  lived: undefined,
};

const NO_EDITS: Edits = {
  showFrom: [],
  pruneFrom: [],
  hide: [],
  noInline: false,
  noKernel: false,
  mergePools: false,
  rename: [],
  granularity: "",
  collapseRecursion: false,
  rootLabel: "",
};

export const NO_FILTERS: Filters = { ...NO_SELECTION, ...NO_EDITS };

const keysOf = <T extends object>(filters: T): (keyof T)[] => Object.keys(filters) as (keyof T)[];

export const FILTERS = keysOf(NO_FILTERS);
export const STACK_FILTERS = keysOf(NO_EDITS);
/** What decides which rows stay, apart from the time range. */
export const ROW_FILTERS = keysOf(NO_SELECTION).filter((key) => key !== "time");

export function isOn(value: Filters[keyof Filters]): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function holds(range: Range | undefined, time: number): boolean {
  return range === undefined || (time >= range[0] && time < range[1]);
}
