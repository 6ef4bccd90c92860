// The tests of src/analysis/diff/statistics.cpp.
import { clamp } from "../../shared/clamp";

/** How often noise may pass for a change. */
export const FALSE_ALARM_RATE = 0.03;
/** The same for pairs of runs. */
export const MISS_RATE = 0.05;

export interface Hypothesis {
  p: number;
  /** The least that its samples could give. */
  leastP: number;
}

/** By Simpson's rule. */
function integrate(height: (x: number) => number, from: number, length: number): number {
  const steps = 128;
  let sum = 0;
  for (let step = 0; step <= steps; step++)
    sum += (step % steps === 0 ? 1 : 2 + 2 * (step % 2)) * height(from + (length * step) / steps);
  return (sum * length) / (3 * steps);
}

/** The likelihood-ratio test, with a continuity correction. */
function pOfObservations(...observations: [seen: number, expected: number][]): number {
  let halfDeviance = 0;
  for (const [seen, expected] of observations) {
    const moved = seen - clamp(seen - expected, -0.5, 0.5);
    if (moved > 0 && expected > 0) halfDeviance += moved * Math.log(moved / expected);
  }
  if (halfDeviance <= 0) return 1;
  // erfc, as an integral over the tail, which keeps small values precise.
  const start = Math.sqrt(halfDeviance);
  return (2 / Math.sqrt(Math.PI)) * integrate((x) => Math.exp(-x * x), start, 8 / (1 + start));
}

export function pOfCounts(before: number, after: number, afterShare: number): number {
  const both = before + after;
  return pOfObservations([before, both * (1 - afterShare)], [after, both * afterShare]);
}

export function pOfProportions(
  before: number,
  beforeSamples: number,
  after: number,
  afterSamples: number,
): number {
  if (beforeSamples <= 0 || afterSamples <= 0) return 1;
  const share = (before + after) / (beforeSamples + afterSamples);
  return pOfObservations(
    [before, beforeSamples * share],
    [beforeSamples - before, beforeSamples * (1 - share)],
    [after, afterSamples * share],
    [afterSamples - after, afterSamples * (1 - share)],
  );
}

export function pOfStudent(t: number, degrees: number): number {
  const upTo = (end: number): number => integrate((x) => Math.sin(x) ** (degrees - 1), 0, end);
  return upTo(Math.atan2(Math.sqrt(degrees), Math.abs(t))) / upTo(Math.PI / 2);
}

export function pAtAnyTime(t: number, values: number): number {
  const spread = 1 + 4 * values;
  const unexplained = (values - 1) / (values - 1 + t * t);
  return Math.sqrt(spread) * (unexplained + (1 - unexplained) / spread) ** (values / 2);
}

/** Holm's method, over the hypotheses that have enough samples to pass at all. */
export function findSignificant(hypotheses: readonly Hypothesis[]): Set<Hypothesis> {
  const least = Float64Array.from(hypotheses, ({ leastP }) => leastP).sort();
  let tests = 1;
  while (tests < least.length && least[tests]! <= FALSE_ALARM_RATE / tests) tests++;
  const testable = hypotheses
    .filter(({ leastP }) => leastP <= FALSE_ALARM_RATE / tests)
    .sort((a, b) => a.p - b.p);
  const firstToFail = testable.findIndex(
    ({ p }, rank) => p > FALSE_ALARM_RATE / (testable.length - rank),
  );
  return new Set(firstToFail < 0 ? testable : testable.slice(0, firstToFail));
}
