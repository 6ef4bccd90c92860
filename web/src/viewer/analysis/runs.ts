// The runs that a page compares: two ranges of time, or those that `flamekit diff` was given.
import type { Page } from "../data/page";
import type { Analysis } from "./analyzer";
import { weigh } from "./costs";
import type { Judging, Run } from "./difference";
import type { Range } from "./vocabulary";

export interface Comparing {
  /** A range to compare `time` with. */
  base: Range | undefined;
  /** It is scaled to the other's total, and not to its length. */
  normalize: boolean;
}

/** Of the part that lies within the profile. */
export function lengthOf([start, end]: Range, duration: number): number {
  return Math.min(end, duration) - Math.min(start, duration);
}

function rangeRuns(analysis: Analysis, ranges: readonly Range[], { normalize }: Comparing): Run[] {
  const { tree, filter, metric, metricId, profile } = analysis;
  const counter = metric.unit === "samples" ? metricId : metric.count;
  const unfiltered = filter.unfiltered();
  const wholes = ranges.map((range) => unfiltered.totalOf(metricId, range));
  const lengths = ranges.map((range) => lengthOf(range, profile.duration));
  const sizes = normalize ? wholes : lengths;
  return ranges.map((range, side) => ({
    isAfter: side === 1,
    factor: sizes[side] && sizes[1] ? sizes[1] / sizes[side] : 1,
    wholeWeight: wholes[side]!,
    wholeSamples: counter === undefined ? 0 : unfiltered.totalOf(counter, range),
    weights: weigh(tree, filter, metricId, range),
    samples: counter === undefined ? undefined : weigh(tree, filter, counter, range),
  }));
}

export function runsOf(analysis: Analysis, { comparison }: Page, comparing: Comparing): Run[] {
  const { tree, filter, metric, metricId, time } = analysis;
  if (comparing.base && time) return rangeRuns(analysis, [comparing.base, time], comparing);
  if (comparison) {
    return comparison.runs.map((run) => ({
      ...run,
      weights: weigh(tree, filter, run.weightMetric, undefined),
      samples: comparison.hasCounts ? weigh(tree, filter, run.countMetric, undefined) : undefined,
    }));
  }
  return [metric.baseline!, metricId].map((id) => ({
    isAfter: id === metricId,
    factor: 1,
    wholeWeight: 0,
    wholeSamples: 0,
    weights: weigh(tree, filter, id, time),
    samples: undefined,
  }));
}

export function judgingOf(
  { metricId, time }: Analysis,
  { comparison, extras }: Page,
  { base, normalize }: Comparing,
): Judging {
  if (base && time)
    return { isByShare: normalize, isOpenToDrift: extras.followSpeed.includes(metricId) };
  return {
    isByShare: comparison?.isByShare === true,
    isOpenToDrift: extras.notes.some(({ code }) => code === "drift"),
    pairing: comparison?.pairing,
    causes: extras.causes,
  };
}
