// The parts that charts over time share.
import { clamp } from "../../shared/clamp";
import type { Range } from "../analysis/vocabulary";
import { roundStep } from "../layout/window";
import { formatTime } from "../state/ranges";
import { ROW, type Surface } from "./surface";

export function pixelOf(time: number, [start, end]: Range, width: number): number {
  return ((time - start) / (end - start)) * width;
}

/** Takes the top row. */
export function drawTimeAxis(surface: Surface, window: Range): void {
  const { width, theme } = surface;
  const roomOfLabel = 30 + 7 * formatTime(window[1], (window[1] - window[0]) / 10).length;
  const step = roundStep(((window[1] - window[0]) * roomOfLabel) / width);
  surface.rect(0, 0, width, ROW, theme.paper);
  for (let tick = Math.ceil(window[0] / step); tick * step < window[1]; tick++) {
    const x = Math.round(pixelOf(tick * step, window, width));
    surface.rect(x, 4, 1, ROW - 4, theme.line);
    if (x < width - roomOfLabel / 2)
      surface.text(formatTime(tick * step, step, window[1]), x + 5, ROW / 2 + 1, {
        color: theme.faint,
        size: 11,
      });
  }
}

/** The outline of the area under a line of steps. `step` and `heights` are pixels. */
export function stepsPath(
  left: number,
  bottom: number,
  step: number,
  heights: Float64Array,
): string {
  let data = `M${left} ${bottom}`;
  heights.forEach((height, at) => {
    if (height !== heights[at + 1]) data += `V${bottom - height}H${left + (at + 1) * step}`;
  });
  return `${data}V${bottom}z`;
}

/** Veils what lies outside a range. */
export function drawRange(surface: Surface, range: Range, window: Range, top: number): void {
  const { width, height, theme } = surface;
  const [left = 0, right = 0] = range.map((time) =>
    clamp(pixelOf(time, window, width), -2, width + 2),
  );
  surface.rect(0, top, Math.max(left, 0), height, theme.paper, 0.6);
  surface.rect(right, top, Math.max(width - right, 0), height, theme.paper, 0.6);
  for (const x of [left, right]) surface.rect(Math.round(x) - 0.75, top, 1.5, height, theme.accent);
}
