// All that a person has chosen. It lives in the URL, under the names of the command line's options.
import { type Stacking, STACKINGS } from "../analysis/activity";
import type { Question } from "../analysis/analyzer";
import { type Side, SIDES } from "../analysis/difference";
import type { SiblingOrder } from "../analysis/flame_tree";
import { GRANULARITIES } from "../analysis/vocabulary";
import type { Page } from "../data/page";
import { ROOTS } from "../data/profile";
import { choice, type Codec, type Codecs, flag, list, range, text } from "./codecs";
import { type Place, place } from "./places";
import { TIMELINE_CODECS, type TimelineState } from "./timeline_state";

const VIEWS = [
  "diff",
  "flame",
  "timeline",
  "heat",
  "functions",
  "graph",
  "source",
  "memory",
] as const;
export type ViewName = (typeof VIEWS)[number];

export interface ViewState extends Question, TimelineState {
  view: ViewName;
  /** The chosen function's name. */
  function: string;
  search: string;
  /** The search is a pattern, and not plain text. */
  regex: boolean;
  /** The root is at the bottom. */
  upright: boolean;
  sort: SiblingOrder;
  reverse: boolean;
  zoom: Place;
  side: Side;
  /** What the strip is stacked by; empty for whatever tells the most. */
  strip: Stacking | "";
  /** The columns that sort the table of functions and that of changes; after a minus, the other way. */
  order: string;
  changeOrder: string;
  /** In the graphs of the chosen function. */
  callers: Place;
  callees: Place;
  /** The call tree is on show, with the path of its current row. */
  tree: boolean;
  fromLeaves: boolean;
  row: string;
  /** How many functions the call graph has; the point of it that is in the middle, and its scale. */
  nodes: "24" | "48" | "96";
  camera: string;
}

const CODECS: Codecs<ViewState> = {
  view: choice(VIEWS, "flame"),
  metric: text,
  by: choice(ROOTS),
  focus: list,
  ignore: list,
  hide: list,
  showFrom: list,
  pruneFrom: list,
  rename: list,
  thread: list,
  process: list,
  label: list,
  rootLabel: text,
  granularity: choice(GRANULARITIES),
  mergePools: flag,
  noIdle: flag,
  noInline: flag,
  noKernel: flag,
  collapseRecursion: flag,
  time: range,
  base: range,
  normalize: flag,
  born: range,
  freed: {
    initial: undefined,
    read: (words) => (words[0] === "never" ? "never" : range.read(words)),
    write: (value) => (value === "never" ? [value] : range.write(value)),
  },
  lived: range,
  function: text,
  search: text,
  regex: flag,
  upright: flag,
  sort: choice(["weight", "name"]),
  reverse: flag,
  zoom: place,
  side: choice(SIDES),
  strip: choice(["", ...STACKINGS]),
  order: choice(["self", "total", "name", "-self", "-total", "-name"]),
  changeOrder: text,
  callers: place,
  callees: place,
  tree: flag,
  fromLeaves: flag,
  row: text,
  nodes: choice(["24", "48", "96"]),
  camera: text,
  ...TIMELINE_CODECS,
};

const KEYS = Object.keys(CODECS) as (keyof ViewState)[];
const codecOf = (key: keyof ViewState): Codec<unknown> => CODECS[key];

/** `noIdle` is `no-idle`. */
export function optionName(key: keyof ViewState): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function spellValue(state: ViewState, key: keyof ViewState): string[] {
  return codecOf(key).write(state[key]);
}

/** What `query` does not say is as in `start`. */
export function readState(query: string, start?: ViewState): ViewState {
  const parameters = new URLSearchParams(query);
  const valueOf = (key: keyof ViewState): unknown => {
    const words = parameters.getAll(optionName(key));
    return (
      (words.length > 0 ? codecOf(key).read(words) : undefined) ??
      start?.[key] ??
      codecOf(key).initial
    );
  };
  return Object.fromEntries(KEYS.map((key) => [key, valueOf(key)])) as unknown as ViewState;
}

/** How a page opens. */
export function startOf({ profile, extras }: Page): ViewState {
  const view = profile.metrics[profile.defaultMetric]?.baseline === undefined ? "flame" : "diff";
  return readState(extras.start, { ...readState(""), by: profile.defaultRoot, view });
}

export function writeState(state: ViewState, start: ViewState): string {
  const changed = KEYS.filter(
    (key) => spellValue(state, key).join("\n") !== spellValue(start, key).join("\n"),
  );
  return new URLSearchParams(
    changed.flatMap((key) => spellValue(state, key).map((word) => [optionName(key), word])),
  ).toString();
}
