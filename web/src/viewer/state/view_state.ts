// All that a person has chosen. It lives in the URL, under the names of the command line's options.
import type { Question } from "../analysis/analyzer";
import type { SiblingOrder } from "../analysis/flame_tree";
import { ROOTS } from "../data/profile";
import { choice, type Codec, type Codecs, flag, list, range, text } from "./codecs";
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
  /** The names on the way to the frame that fills the width. */
  zoom: string;
  tree: boolean;
  side: "change" | "before" | "after";
}

const CODECS: Codecs<ViewState> = {
  view: choice(VIEWS, "flame"),
  metric: text,
  by: choice(ROOTS),
  focus: list,
  ignore: list,
  hide: list,
  thread: list,
  noIdle: flag,
  noInline: flag,
  noKernel: flag,
  collapseRecursion: flag,
  time: range,
  base: range,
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
  zoom: text,
  tree: flag,
  side: choice(["change", "before", "after"]),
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

/** A call graph has no roots, like the one that the command line draws. */
export function questionOf(state: ViewState): Question {
  return state.view === "graph" ? { ...state, by: "none" } : state;
}

export function writeState(state: ViewState, start: ViewState): string {
  const changed = KEYS.filter(
    (key) => String(spellValue(state, key)) !== String(spellValue(start, key)),
  );
  return new URLSearchParams(
    changed.flatMap((key) => spellValue(state, key).map((word) => [optionName(key), word])),
  ).toString();
}
