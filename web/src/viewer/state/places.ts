// Where a person is in a flame graph.
import type { Analysis } from "../analysis/analyzer";
import type { Costs } from "../analysis/costs";
import { type FlameFrame, flameGraph } from "../analysis/flame_tree";
import type { Range } from "../analysis/vocabulary";
import type { Codec } from "./codecs";
import type { ViewState } from "./view_state";

/** A path is the keys of the frames on the way to one. */
export interface Place {
  /** The path of the frame that fills the width. */
  zoom: string;
  /** The path of the frame that the keys move from. */
  cursor: string;
  /** The part of the zoomed frame that is in sight, from 0 to 1, if the wheel has narrowed it. */
  across: Range | undefined;
}

export const WHOLE: Place = { zoom: "", cursor: "", across: undefined };

export const place: Codec<Place> = {
  initial: WHOLE,
  read([word = ""]) {
    const [zoom = "", cursor = "", from = "", to = ""] = word.split("_");
    const [start, end] = [parseFloat(from), parseFloat(to)];
    return {
      zoom,
      cursor,
      across: start >= 0 && start < end && end <= 1 ? [start, end] : undefined,
    };
  },
  write: ({ zoom, cursor, across }) => [
    [zoom, cursor, ...(across ?? [])].join("_").replace(/_+$/, ""),
  ],
};

export function spellKeys(keys: readonly number[]): string {
  return keys.map((key) => key.toString(36)).join(".");
}

export function pathOf(frame: FlameFrame): string {
  return spellKeys(frame.path.map(({ key }) => key));
}

/** As far along the path as there are frames. */
export function followPath(root: FlameFrame, path: string): FlameFrame {
  return root.follow(path.split(".").map((key) => parseInt(key, 36)));
}

/** Along the axis of width. */
export function windowOf({ start, width }: FlameFrame, across: Range = [0, 1]): Range {
  return [start + width * across[0], start + width * across[1]];
}

/** The deepest frame that spans a window, and the window's part of it. */
export function placeOfWindow(root: FlameFrame, [from, to]: Range): Omit<Place, "cursor"> {
  if (to - from >= root.width) return { zoom: "", across: undefined };
  const spans = ({ start, width }: FlameFrame): boolean => start <= from && to <= start + width;
  let frame = root;
  for (let next; (next = frame.children.find(spans));) frame = next;
  const fraction = (position: number): number =>
    Number(((position - frame.start) / frame.width).toFixed(12));
  return { zoom: pathOf(frame), across: [fraction(from), fraction(to)] };
}

export function hasFlames({ view }: ViewState): boolean {
  return ["flame", "diff", "heat", "memory"].includes(view);
}

/** What a view's flame graph shows. */
export function shownCosts(analysis: Analysis, state: ViewState): Costs {
  return state.view === "diff" && analysis.difference
    ? analysis.difference().costs[state.side]()
    : analysis.costs;
}

/** The frames on the way to the one that a view's flame graph is zoomed to. */
export function zoomPath(analysis: Analysis, state: ViewState): FlameFrame[] {
  const costs = shownCosts(analysis, state);
  const root = flameGraph({ ...analysis, costs, order: "weight" }, state.reverse);
  return followPath(root, state.zoom.zoom).path;
}
