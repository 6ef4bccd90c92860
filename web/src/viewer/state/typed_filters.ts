// Filters as a person types them, and as they are said back.
import type { Analysis } from "../analysis/analyzer";
import type { Names } from "../analysis/names";
import {
  describePattern,
  exactly,
  faultOfPattern,
  splitLabel,
  splitRenaming,
} from "../analysis/patterns";
import { FILTERS, type Filters, isOn, NO_FILTERS } from "../analysis/vocabulary";
import { describeRange, parseRange, spellRange } from "./ranges";
import { optionName, type ViewState } from "./view_state";

export const SWITCHES = {
  noIdle: "No idle stacks",
  noInline: "No inlined frames",
  noKernel: "No kernel frames",
  collapseRecursion: "Collapse recursion",
  mergePools: "Merge thread pools",
} as const;

type TypedKey = Exclude<keyof Filters, keyof typeof SWITCHES | "granularity">;

/** With the switches and the granularity, these are all the filters. */
export const TYPED_FILTERS: Record<TypedKey, [effect: string, example: string]> = {
  focus: ["Keeps the stacks that have such a frame.", "a name or a pattern"],
  ignore: ["Drops the stacks that have such a frame.", "a name or a pattern"],
  hide: ["Removes such frames; their callers get the cost.", "a name or a pattern"],
  showFrom: ["Starts each stack at such a frame.", "a name or a pattern"],
  pruneFrom: ["Ends each stack at such a frame.", "a name or a pattern"],
  rename: ["Replaces parts of names; \\1 is the first group.", "PATTERN=TEXT"],
  thread: ["Keeps threads by name, by id, or as PID/TID.", "a pattern or an id"],
  process: ["Keeps processes by name, or by id.", "a pattern or an id"],
  label: ["Keeps what has such a label or argument.", "KEY=PATTERN"],
  rootLabel: ["Puts this label's value under each stack.", "KEY"],
  time: ["Keeps a part, counted from the start.", "1.5s..3s"],
  born: ["Keeps allocations by when they were made.", "1.5s..3s"],
  freed: ["Keeps allocations by when they were freed.", "1.5s..3s, or never"],
  lived: ["Keeps allocations by how long they lived.", "..10ms"],
};

/** The change that adds a filter, or else what is wrong with the text. */
export function addFilter(
  filters: Filters,
  key: TypedKey,
  text: string,
  names: Names,
): Partial<Filters> | string {
  const wanted = `Type ${TYPED_FILTERS[key][1]}`;
  if (text === "") return wanted;
  if (key === "rootLabel" || (key === "freed" && text === "never")) return { [key]: text };
  if (key === "time" || key === "born" || key === "freed" || key === "lived")
    return parseRange(text) ? { [key]: parseRange(text) } : `Type a range, such as 1.5s..3s`;
  const isName = names.frameOf(names.find(text) ?? 0) !== undefined;
  const takesNames = key !== "label" && key !== "rename" && key !== "thread" && key !== "process";
  const value = isName && takesNames ? exactly(text) : text;
  const pattern =
    key === "label" ? splitLabel(text)?.[1] : key === "rename" ? splitRenaming(text)?.[0] : value;
  if (pattern === undefined) return wanted;
  return faultOfPattern(pattern) ?? { [key]: [...new Set([...filters[key], value])] };
}

export interface ActiveFilter {
  kind: string;
  text: string;
  removal: Partial<ViewState>;
}

export function activeFilters(state: ViewState, { names, profile }: Analysis): ActiveFilter[] {
  // An id is said with the name that it stands for.
  const taskIn = (key: "thread" | "process", pattern: string): string => {
    const track = profile.tracks.findIndex(({ pid, tid }) =>
      (key === "thread" ? [`${tid}`, `${pid}/${tid ?? ""}`] : [`${pid}`]).includes(pattern),
    );
    const name = profile.tracks[track]?.[key === "thread" ? "name" : "processName"];
    return name ? `${name} (${pattern})` : describePattern(pattern);
  };
  const nameIn = (pattern: string): string => {
    const name = names.find(describePattern(pattern));
    return name === undefined ? describePattern(pattern) : names.short(name, 36);
  };
  const ofKey = (key: keyof Filters): ActiveFilter[] => {
    const [kind, removal] = [optionName(key), { [key]: NO_FILTERS[key] }];
    const value = state[key];
    if (key in SWITCHES)
      return [{ kind: "", text: SWITCHES[key as keyof typeof SWITCHES], removal }];
    if (typeof value !== "object") return [{ kind, text: String(value), removal }];
    if (!Array.isArray(value) || typeof value[0] === "number") {
      const range = value as readonly [number, number];
      return [{ kind, text: (key === "lived" ? spellRange : describeRange)(range), removal }];
    }
    if (key === "thread" || key === "process")
      return [{ kind, text: value.map((pattern) => taskIn(key, pattern)).join(", "), removal }];
    return value.map((pattern) => ({
      kind,
      text: nameIn(pattern),
      removal: { [key]: value.filter((other) => other !== pattern) },
    }));
  };
  const compared = state.base
    ? [{ kind: "compared with", text: describeRange(state.base), removal: { base: undefined } }]
    : [];
  return [...compared, ...FILTERS.filter((key) => isOn(state[key])).flatMap(ofKey)];
}
