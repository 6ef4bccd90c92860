// Places a flame graph's frames across a width in pixels.
import { clamp } from "../../shared/clamp";
import type { FlameFrame } from "../analysis/flame_tree";
import { firstIndex } from "../analysis/sorted";
import type { Range } from "../analysis/vocabulary";

function firstEndingAfter(frames: readonly FlameFrame[], position: number): number {
  return firstIndex(
    frames.length,
    (index) => frames[index]!.start + frames[index]!.width > position,
  );
}

/**
 * Visits about one frame for each pixel and row, at most. Of frames too narrow to tell apart, the
 * first stands for all in its pixel. Returns the number of rows.
 */
export function placeFlames(
  root: FlameFrame,
  [from, to]: Range,
  width: number,
  visit: (frame: FlameFrame, left: number, right: number) => void,
): number {
  const scale = width / (to - from);
  const pixelOf = (position: number): number => clamp((position - from) * scale, 0, width);
  let rows = 0;
  const pending = root.width > 0 ? [root] : [];
  for (let frame; (frame = pending.pop());) {
    visit(frame, pixelOf(frame.start), pixelOf(frame.start + frame.width));
    rows = Math.max(rows, frame.depth + 1);
    const { children } = frame;
    for (
      let index = frame.start >= from ? 0 : firstEndingAfter(children, from);
      index < children.length && children[index]!.start < to;
      index++
    ) {
      const child = children[index]!;
      if (child.width * scale >= 0.75) {
        pending.push(child);
        continue;
      }
      if (index + 1 < children.length)
        index = Math.max(index, firstEndingAfter(children, child.start + 1 / scale) - 1);
      visit(child, pixelOf(child.start), pixelOf(children[index]!.start + children[index]!.width));
      rows = Math.max(rows, child.depth + 1);
    }
  }
  return rows;
}

export function frameAt(root: FlameFrame, position: number, depth: number): FlameFrame | undefined {
  let frame: FlameFrame | undefined = root.width > 0 && depth >= 0 ? root : undefined;
  while (frame && frame.depth < depth) {
    const child: FlameFrame | undefined =
      frame.children[firstEndingAfter(frame.children, position)];
    frame = child && child.start <= position ? child : undefined;
  }
  return frame;
}
