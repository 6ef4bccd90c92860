// Tells change from noise, as src/analysis/diff/noise.cpp does. docs/diff.md explains the tests.
import type { Pairing, RunScale } from "../data/page";
import { type Hypothesis, pAtAnyTime, pOfCounts, pOfProportions, pOfStudent } from "./statistics";

/** What something cost in one run. */
export interface Cost {
  weight: number;
  samples: number;
}

interface Side extends Cost {
  runs: number;
}

interface Spread {
  mean: number;
  difference: number;
  variance: number;
  samplingVariance: number;
}

const RUNS_THAT_THE_DRIFT_IS_WORTH = 8;
const LEAST_TELLING_T = 2;

export class NoiseModel {
  private readonly before: Side;
  private readonly after: Side;
  /** What the variance of one run is multiplied by, in a difference of two means. */
  private readonly ofMeans: number;
  private weightedDrift = 0;
  private driftWeights = 0;

  constructor(
    private readonly runs: readonly RunScale[],
    private readonly hasCounts: boolean,
    private readonly isByShare: boolean,
    private readonly pairing: Pairing | undefined,
  ) {
    const sideOf = (isAfter: boolean): Side => {
      const side = { runs: 0, samples: 0, weight: 0 };
      for (const run of runs.filter((one) => one.isAfter === isAfter)) {
        side.runs++;
        side.samples += hasCounts ? run.wholeSamples : 0;
        side.weight += run.wholeWeight * run.factor;
      }
      return side;
    };
    [this.before, this.after] = [sideOf(false), sideOf(true)];
    this.ofMeans = 1 / this.before.runs + 1 / this.after.runs;
  }

  get canJudge(): boolean {
    return this.hasCounts || this.runs.length > 2;
  }

  /** Shows the model one function's self costs, one for each run. */
  learnSpread(costs: readonly Cost[]): void {
    if (this.runs.length <= 2) return;
    const { mean, variance, samplingVariance } = this.spreadOf(costs);
    if (mean <= 0) return;
    this.weightedDrift += (variance - samplingVariance) / mean;
    this.driftWeights += mean;
  }

  test(costs: readonly Cost[]): Hypothesis {
    if (this.pairing) return { p: this.pByPairs(costs, this.pairing), leastP: 0 };
    const hypothesis = this.hasCounts ? this.testCounts(costs) : { p: 0, leastP: 0 };
    if (this.runs.length > 2) hypothesis.p = Math.max(hypothesis.p, this.pByRuns(costs));
    return hypothesis;
  }

  /** The variance that sampling alone gives the difference of two mean weights. */
  samplingVariance(before: number, after: number): number {
    const partOf = ({ weight, samples, runs }: Side, cost: number): number =>
      samples > 0 ? Math.abs((cost * weight) / samples) / runs : 0;
    return partOf(this.before, before) + partOf(this.after, after);
  }

  /** The variance that the machine's drift gives it. */
  driftVariance(mean: number): number {
    if (this.driftWeights === 0) return 0;
    return Math.max(this.weightedDrift / this.driftWeights, 0) * mean ** 2 * this.ofMeans;
  }

  private pByPairs(
    costs: readonly Cost[],
    { isWatched, partOfMissRate, hasExactWholes }: Pairing,
  ): number {
    const pairs = this.before.runs;
    const changes = costs.slice(pairs).map(({ weight }, pair) => weight - costs[pair]!.weight);
    const mean = changes.reduce((sum, change) => sum + change) / pairs;
    if (pairs < 2 || mean === 0) return 1;
    const squares = changes.reduce((sum, change) => sum + (change - mean) ** 2, 0);
    const isExact =
      hasExactWholes && costs.every(({ weight }, run) => weight === this.runs[run]!.wholeWeight);
    const stepOf = ({ weight, samples }: Side): number =>
      isExact || !samples ? 0 : weight / samples;
    const step = Math.max(stepOf(this.before), stepOf(this.after));
    const t = mean / Math.sqrt(Math.max(squares / (pairs - 1), 2 * step ** 2) / pairs);
    return (isWatched ? pAtAnyTime(t, pairs) : pOfStudent(t, pairs - 1)) / partOfMissRate;
  }

  private pByCounts(old: number, now: number): number {
    const { before, after } = this;
    if (this.isByShare) return pOfProportions(old, before.samples, now, after.samples);
    const rateOf = ({ runs, samples, weight }: Side): number =>
      before.weight > 0 && after.weight > 0 ? (runs * samples) / weight : runs;
    return pOfCounts(old, now, rateOf(after) / (rateOf(before) + rateOf(after)));
  }

  private testCounts(costs: readonly Cost[]): Hypothesis {
    const [old, now] = this.bySide(costs.map(({ samples }) => Math.abs(samples)));
    const both = old + now;
    const mostOn = ({ samples }: Side): number => (this.isByShare ? Math.min(both, samples) : both);
    const [mostBefore, mostAfter] = [mostOn(this.before), mostOn(this.after)];
    return {
      p: this.pByCounts(old, now),
      leastP: Math.min(
        this.pByCounts(mostBefore, both - mostBefore),
        this.pByCounts(both - mostAfter, mostAfter),
      ),
    };
  }

  private bySide(amounts: readonly number[]): [before: number, after: number] {
    const sums: [number, number] = [0, 0];
    this.runs.forEach(({ isAfter }, run) => (sums[isAfter ? 1 : 0] += amounts[run]!));
    return sums;
  }

  private spreadOf(costs: readonly Cost[]): Spread {
    const { runs } = this;
    const weights = costs.map(({ weight }, run) => weight * runs[run]!.factor);
    const sums = this.bySide(weights);
    const [old, now] = [sums[0] / this.before.runs, sums[1] / this.after.runs];
    const squares = weights.map((weight, run) => (weight - (runs[run]!.isAfter ? now : old)) ** 2);
    return {
      mean: Math.abs(old + now) / 2,
      difference: now - old,
      variance: squares.reduce((sum, square) => sum + square) / (runs.length - 2),
      samplingVariance: this.samplingVariance(old, now) / this.ofMeans,
    };
  }

  private pByRuns(costs: readonly Cost[]): number {
    const { mean, difference, variance, samplingVariance } = this.spreadOf(costs);
    if (difference === 0) return 1;
    const pOfMeans = (leastVariance: number, degrees: number): number => {
      const t = difference / Math.sqrt(Math.max(variance, leastVariance) * this.ofMeans);
      return Math.abs(t) < LEAST_TELLING_T ? 1 : pOfStudent(t, degrees);
    };
    const degrees = this.runs.length - 2;
    const byOwnSpread = pOfMeans(samplingVariance, degrees);
    if (this.driftWeights === 0) return byOwnSpread;
    const byUsualDrift = pOfMeans(
      samplingVariance + this.driftVariance(mean) / this.ofMeans,
      degrees + RUNS_THAT_THE_DRIFT_IS_WORTH,
    );
    return 2 * Math.min(byOwnSpread, byUsualDrift);
  }
}
