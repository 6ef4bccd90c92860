// Tells change from sampling noise between two ranges of one profile, as `flamekit diff` does for one
// run a side: see docs/diff.md and src/analysis/diff/statistics.cpp.
import type { Noise } from "../data/page";
import type { Column } from "./costs";

const FALSE_ALARM_RATE = 0.03;

/** By Simpson's rule on the tail, which keeps small values precise. */
function erfc(x: number): number {
  const [steps, length] = [64, 6 / (1 + x)];
  let sum = 0;
  for (let step = 0; step <= steps; step++) {
    sum +=
      (step % steps === 0 ? 1 : 2 + 2 * (step % 2)) *
      Math.exp(-((x + (length * step) / steps) ** 2));
  }
  return (sum * length * 2) / (3 * steps * Math.sqrt(Math.PI));
}

function pOfCounts(before: number, after: number, afterShare: number): number {
  const term = (seen: number, expected: number): number => {
    const moved = seen - Math.min(Math.max(seen - expected, -0.5), 0.5);
    return moved > 0 && expected > 0 ? moved * Math.log(moved / expected) : 0;
  };
  const both = before + after;
  return erfc(
    Math.sqrt(Math.max(term(before, both * (1 - afterShare)) + term(after, both * afterShare), 0)),
  );
}

interface Hypothesis {
  p: number;
  leastP: number;
}

/** Holm's method, over the hypotheses that have enough samples to pass at all. */
function findSignificant(hypotheses: readonly Hypothesis[]): Set<Hypothesis> {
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

export interface CountedSide {
  weight: number;
  samples: number;
  /** Samples by function. */
  functions: Column;
}

export function judgeNoise(before: CountedSide, after: CountedSide): Noise {
  const weightPerSample = ({ weight, samples }: CountedSide): number =>
    samples > 0 ? weight / samples : 0;
  const [beforeVariance, afterVariance] = [weightPerSample(before), weightPerSample(after)];
  const afterShare =
    beforeVariance > 0 && afterVariance > 0
      ? beforeVariance / (beforeVariance + afterVariance)
      : 0.5;
  const test = (old: number, now: number): Hypothesis => ({
    p: pOfCounts(old, now, afterShare),
    leastP: Math.min(pOfCounts(old + now, 0, afterShare), pOfCounts(0, old + now, afterShare)),
  });

  const tests = new Map<number, { self: Hypothesis; total: Hypothesis }>();
  const [old, now] = [before.functions, after.functions];
  old.total.forEach((total, name) => {
    if (total === 0 && now.total[name] === 0) return;
    const self = test(old.self[name]!, now.self[name]!);
    const isLeaf = old.self[name] === total && now.self[name] === now.total[name];
    tests.set(name, { self, total: isLeaf ? self : test(total, now.total[name]!) });
  });
  const significant = findSignificant([
    ...new Set([...tests.values()].flatMap(({ self, total }) => [self, total])),
  ]);
  const steady = (part: keyof Column): number[] =>
    [...tests].filter(([, both]) => !significant.has(both[part])).map(([name]) => name);
  const isWholeSteady = test(before.samples, after.samples).p > FALSE_ALARM_RATE;
  return {
    steadyTotals: steady("total"),
    steadySelves: steady("self"),
    isWholeSteady,
    beforeVariance,
    afterVariance,
  };
}
