// Dragging out a range of time. It becomes the selection only when the drag ends.
import { useState } from "preact/hooks";
import type { Range } from "../analysis/vocabulary";
import { valueAt } from "../layout/window";
import { rangeBetween } from "../state/ranges";
import type { Drag } from "./stage";

export function useRangeDrag(
  rangeOf: (drag: Drag) => Range,
  onDone: (range: Range) => void,
): [dragged: Range | undefined, onDrag: (drag: Drag) => void] {
  const [dragged, setDragged] = useState<Range>();
  const onDrag = (drag: Drag): void => {
    setDragged(drag.isDone ? undefined : rangeOf(drag));
    if (drag.isDone) onDone(rangeOf(drag));
  };
  return [dragged, onDrag];
}

/** For a stage that shows `window` from left to right. */
export function acrossWindow(window: Range): (drag: Drag) => Range {
  return ({ from, to }) =>
    rangeBetween(
      valueAt(window, from.across),
      valueAt(window, to.across),
      (window[1] - window[0]) / to.width,
    );
}

/** Left and right move a range, and up and down resize it. */
export function rangeAfterKey(
  key: string,
  range: Range | undefined,
  duration: number,
): Range | undefined {
  const [move, growth] =
    { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key] ?? [];
  if (move === undefined || growth === undefined) return undefined;
  if (!range || range[0] >= duration) return rangeBetween(0, duration / 10, duration / 1000);
  const length = Math.min((Math.min(range[1], duration) - range[0]) * 2 ** growth, duration);
  const start = Math.max(Math.min(range[0] + (move * length) / 2, duration - length), 0);
  return rangeBetween(start, start + length, length / 100);
}
