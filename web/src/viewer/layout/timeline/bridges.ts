// Joins the pieces of one call across the time in which its lane shows nothing: samples of a thread
// that kept losing its CPU, or a span that a filter has cut. A piece may be too narrow for its name.
import type { Range } from "../../analysis/vocabulary";
import { RowKind } from "../../data/profile";
import { INNERMOST, type Lane } from "./lane";
import type { Item } from "./nesting";

/** Samples that are more pixels apart than this may well be two calls. */
export const WIDEST_SAMPLE_GAP = 32;

export interface Bridge {
  item: Item;
  level: number;
  /** The left and the right edge of each piece in turn. */
  edges: number[];
}

/** What `Lane.place` visits. Most boxes are a bridge of one piece. */
export function bridgesOf(lane: Lane, window: Range, width: number, levels: number): Bridge[] {
  const widestGap =
    levels === INNERMOST ? -1 : lane.table.kind === RowKind.Samples ? WIDEST_SAMPLE_GAP : Infinity;
  const [bridges, lastOfLevel]: [Bridge[], Bridge[]] = [[], []];
  let blankFrom = -1;
  lane.place(window, width, levels, (item, level, left, right, outermostLeft) => {
    const last = lastOfLevel[level];
    const goesOn = last?.item === item && last.edges.at(-1) === blankFrom && left === outermostLeft;
    if (goesOn && left - blankFrom <= widestGap) last.edges.push(left, right);
    else bridges.push((lastOfLevel[level] = { item, level, edges: [left, right] }));
    if (level === 0) blankFrom = right;
  });
  return bridges;
}
