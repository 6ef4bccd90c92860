// The SVG's colours, which the page was given.
import type { Analysis } from "../analysis/analyzer";
import type { Difference } from "../analysis/difference";
import type { FlameFrame } from "../analysis/flame_tree";
import type { Extras } from "../data/page";

export type FrameColors = (frame: FlameFrame) => number;

export function colorOfFrame({ frameColors, rootColor }: Extras, frame: number): number {
  return frameColors[frame] ?? rootColor;
}

/** From -1, all gone, to 1, all new. */
export function colorOfChange({ changeColors }: Extras, change: number): number {
  const steps = (changeColors.length - 1) / 2;
  return changeColors[
    steps + Math.sign(change) * Math.ceil(Math.min(Math.abs(change), 1) * steps - 0.25)
  ]!;
}

/** By sign, where some weights are negative. */
export function plainColors(extras: Extras, { costs }: Analysis): FrameColors {
  return costs.width === costs.weight
    ? ({ frame }) => colorOfFrame(extras, frame)
    : ({ weight, width }) => colorOfChange(extras, weight / width);
}

/** A change that is known to be real must not pass for grey. */
export function changeColors(extras: Extras, difference: Difference): FrameColors {
  return (frame) => {
    const change = difference.isNoise(frame) ? 0 : (frame.weight - frame.baseline) / frame.width;
    return colorOfChange(
      extras,
      Math.sign(change) * Math.max(Math.abs(change), difference.canJudge ? 0.2 : 0),
    );
  };
}
