// The part of an axis that is in sight.
import { clamp } from "../../shared/clamp";
import type { Range } from "../analysis/vocabulary";

/** Moved and cut to lie within `bounds`. */
export function within([start, end]: Range, bounds: Range): Range {
  const length = Math.min(end - start, bounds[1] - bounds[0]);
  const first = clamp(start, bounds[0], bounds[1] - length);
  return [first, first + length];
}

/** What lies a `fraction` of the way across. */
export function valueAt([start, end]: Range, fraction: number): number {
  return start + (end - start) * fraction;
}

/** What is at `fraction` stays there. */
export function zoomed(
  window: Range,
  factor: number,
  fraction: number,
  leastLength: number,
): Range {
  const length = Math.max((window[1] - window[0]) / factor, leastLength);
  const start = valueAt(window, fraction) - length * fraction;
  return [start, start + length];
}

export function panned(window: Range, fraction: number): Range {
  return [valueAt(window, fraction), valueAt(window, 1 + fraction)];
}

/** The least of 1, 2 or 5 times a power of ten that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
}
