// Joins the pieces of one call across the time in which its lane shows nothing: samples of a thread
// that kept losing its CPU, or a span that a filter has cut. A piece may be too narrow for its name.
import type { Range } from "../../analysis/vocabulary";
import { RowKind } from "../../data/profile";
import { INNERMOST, type Lane } from "./lane";
import { type Item, NO_ITEM } from "./nesting";

/** Samples that are more pixels apart than this may well be two calls. */
export const WIDEST_SAMPLE_GAP = 32;

/** `edges` has the left and the right edge of each piece in turn, and lasts only for the call. */
type BridgeVisitor = (item: Item, level: number, edges: readonly number[]) => void;

/** Visits what `Lane.place` does. Most boxes are a bridge of one piece, and allocate nothing. */
export function placeBridges(
  lane: Lane,
  window: Range,
  width: number,
  levels: number,
  visit: BridgeVisitor,
): void {
  const widestGap =
    levels === INNERMOST ? -1 : lane.table.kind === RowKind.Samples ? WIDEST_SAMPLE_GAP : Infinity;
  const lastOfLevel: { item: Item; edges: number[] }[] = [];
  let blankFrom = -1;
  lane.place(window, width, levels, (item, level, left, right, outermostLeft) => {
    const last = (lastOfLevel[level] ??= { item: NO_ITEM, edges: [0, 0] });
    const { edges } = last;
    const goesOn = last.item === item && edges.at(-1) === blankFrom && left === outermostLeft;
    if (goesOn && left - blankFrom <= widestGap) edges.push(left, right);
    else {
      if (last.item !== NO_ITEM) visit(last.item, level, edges);
      if (edges.length > 2) edges.length = 2;
      last.item = item;
      edges[0] = left;
      edges[1] = right;
    }
    if (level === 0) blankFrom = right;
  });
  lastOfLevel.forEach(({ item, edges }, level) => visit(item, level, edges));
}
