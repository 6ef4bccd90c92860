// The filters that are on, each of which can be taken off.
import type { VNode } from "preact";
import { describePattern } from "../analysis/patterns";
import { describeRange, spellRange } from "../state/ranges";
import type { ViewState } from "../state/view_state";
import type { Viewer } from "./viewer";

interface Chip {
  kind: string;
  text: string;
  removal: Partial<ViewState>;
}

export const SWITCHES = [
  ["noIdle", "No idle stacks"],
  ["noInline", "No inlined frames"],
  ["noKernel", "No kernel frames"],
  ["collapseRecursion", "Collapse recursion"],
] as const;

function chipsOf({ state, analysis: { names } }: Viewer): Chip[] {
  const shortened = (text: string): string =>
    names.find(text) === undefined ? text : names.short(names.find(text)!, 36);
  const patterns = (["focus", "ignore", "hide"] as const).flatMap((kind) =>
    state[kind].map((pattern) => ({
      kind,
      text: shortened(describePattern(pattern)),
      removal: { [kind]: state[kind].filter((other) => other !== pattern) },
    })),
  );
  const ranges = (["base", "time", "born", "freed", "lived"] as const).flatMap((key) => {
    const value = state[key];
    if (value === undefined) return [];
    const text =
      value === "never" ? value : key === "lived" ? spellRange(value) : describeRange(value);
    return { kind: key === "base" ? "compared with" : key, text, removal: { [key]: undefined } };
  });
  const threads =
    state.thread.length > 0
      ? [
          {
            kind: "thread",
            text: state.thread.map(describePattern).join(", "),
            removal: { thread: [] },
          },
        ]
      : [];
  const switches = SWITCHES.filter(([key]) => state[key]).map(([key, text]) => ({
    kind: "",
    text,
    removal: { [key]: false },
  }));
  return [...ranges, ...threads, ...patterns, ...switches];
}

export function Chips({ viewer }: { viewer: Viewer }): VNode {
  return (
    <div class="chips" role="group" aria-label="Filters">
      {chipsOf(viewer).map(({ kind, text, removal }) => (
        <button class="chip" title="Remove this filter" onClick={() => viewer.change(removal)}>
          <span class="faint">{kind}</span> <span class="text">{text}</span>{" "}
          <span aria-hidden>×</span>
        </button>
      ))}
    </div>
  );
}
