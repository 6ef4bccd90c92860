// Rows of named boxes, as flame graphs and the timeline have them.
import type { Names } from "../analysis/names";
import { colorOfHex, ROW, roundedBox, type Surface } from "./surface";
import { labelFitter } from "./text";

export interface Emphasis {
  /** 1 for each name that the search matches; the others fade. */
  matches: Uint8Array | undefined;
  /** The function whose boxes are outlined. */
  chosen: number | undefined;
}

/** `row` counts from the first in sight. */
export type BoxAdder = (
  row: number,
  left: number,
  right: number,
  name: number,
  color: number,
  isCurrent?: boolean,
  /** For a box that the search matches by more than its name. */
  isMatch?: boolean,
) => void;

/** Frames are light in both themes, so one dark blue stands out on all. */
const OUTLINE = "#1d44c4";

export function mixColors(from: number, to: number, share: number): number {
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 0xff) * (1 - share) + ((to >> shift) & 0xff) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

function inkOn(color: number): string {
  const brightness = 0.3 * (color >> 16) + 0.59 * ((color >> 8) & 0xff) + 0.11 * (color & 0xff);
  return brightness > 120 ? "#1b1b1f" : "#e8e8ec";
}

export function drawBoxes(
  surface: Surface,
  top: number,
  rows: number,
  names: Names,
  { matches, chosen }: Emphasis,
  place: (add: BoxAdder) => void,
): void {
  const paper = colorOfHex(surface.theme.paper);
  const labels: { x: number; y: number; text: string; color: string }[] = [];
  let [outlines, current] = ["", ""];
  surface.stripes(top, rows, (fill) =>
    place((row, left, right, name, ownColor, isCurrent, isMatch) => {
      if (row < 0 || row >= rows) return;
      const isFaded = matches !== undefined && matches[name] !== 1 && !isMatch;
      const color = isFaded ? mixColors(ownColor, paper, 0.75) : ownColor;
      fill(row, left, right, color);
      const y = top + row * ROW;
      const width = right - left;
      if (isCurrent) current = roundedBox(left + 1, y + 1, Math.max(width - 3, 2), ROW - 3, 1);
      if (name === chosen && width >= 3)
        outlines += roundedBox(left + 0.75, y + 0.75, width - 2.5, ROW - 2.5, 0);
      const text =
        width < 24 ? "" : labelFitter.fit(name === 0 ? ["all"] : names.forms(name), width - 9);
      if (text !== "")
        labels.push({
          x: left + 4,
          y: y + ROW / 2,
          text,
          color: isFaded ? surface.theme.faint : inkOn(color),
        });
    }),
  );
  for (const { x, y, text, color } of labels) surface.text(text, x, y, { color });
  if (outlines !== "") surface.path(outlines, { stroke: OUTLINE, width: 1.5 });
  if (current !== "") surface.path(current, { stroke: OUTLINE, width: 3 });
}
