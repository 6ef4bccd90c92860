// All that a person has chosen. It lives in the URL, under the names of the command line's options.
import type { Question } from "../analysis/analyzer";
import type { SiblingOrder } from "../analysis/flame_tree";
import type { Range } from "../analysis/vocabulary";
import { ROOTS } from "../data/profile";
import { parseRange, spellRange } from "./ranges";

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

export interface ViewState extends Question {
  view: ViewName;
  /** The chosen function's name. */
  function: string;
  search: string;
  /** The root is at the bottom. */
  upright: boolean;
  sort: SiblingOrder;
  reverse: boolean;
  /** The names on the way to the frame that fills the width. */
  zoom: string;
  /** The part of the timeline that is in sight. */
  window: Range | undefined;
  /** The table and row of the chosen span or sample. */
  event: string;
  tree: boolean;
  side: "change" | "before" | "after";
}

interface Codec<T> {
  initial: T;
  read(words: string[]): T | undefined;
  write(value: T): string[];
}

const text: Codec<string> = { initial: "", read: ([word]) => word, write: (value) => [value] };
const list: Codec<string[]> = {
  initial: [],
  read: (words) => words.filter(Boolean),
  write: (words) => (words.length > 0 ? words : [""]),
};
const flag: Codec<boolean> = {
  initial: false,
  read: ([word]) => word === "1",
  write: (value) => [value ? "1" : "0"],
};
const range: Codec<Range | undefined> = {
  initial: undefined,
  read: ([word = ""]) => parseRange(word),
  write: (value) => [value ? spellRange(value) : ""],
};

function choice<T extends string>(choices: readonly T[], initial = choices[0]!): Codec<T> {
  return {
    initial,
    read: ([word]) => choices.find((one) => one === word),
    write: (value) => [value],
  };
}

const CODECS: { [Key in keyof ViewState]: Codec<ViewState[Key]> } = {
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
  upright: flag,
  sort: choice(["weight", "name"]),
  reverse: flag,
  zoom: text,
  window: range,
  event: text,
  tree: flag,
  side: choice(["change", "before", "after"]),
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
