// What changed from some runs to some others, as src/analysis/diff/ and src/render/reports/diff.cpp
// tell it.
import { lazy } from "../../shared/memo";
import type { Pairing, RunScale } from "../data/page";
import type { CallTree } from "./call_tree";
import { byFunction, type Column, type Costs, costsOf } from "./costs";
import type { FlameFrame } from "./flame_tree";
import type { Names } from "./names";
import { type Cost, NoiseModel } from "./noise";
import { byText } from "./sorted";
import { FALSE_ALARM_RATE, findSignificant, type Hypothesis, MISS_RATE } from "./statistics";

export interface Run extends RunScale {
  weights: Column;
  samples: Column | undefined;
}

/** The means over each side's runs. */
export interface Change {
  before: number;
  after: number;
  amount: number;
  /** Never, where noise cannot be judged. */
  isNoise: boolean;
  /** It is not noise, but with one run a side, the machine's speed could be all of it. */
  mayBeDrift: boolean;
}

export interface Judging {
  isByShare: boolean;
  isOpenToDrift: boolean;
  pairing?: Pairing | undefined;
  /** The functions that `flamekit compare` has named. */
  causes?: readonly string[];
}

export const SIDES = ["change", "before", "after"] as const;
export type Side = (typeof SIDES)[number];

export type Verdict = "same" | "noise" | "gone" | "new" | "less" | "more";

export interface FunctionChange {
  name: number;
  self: Change;
  total: Change;
  verdict: Verdict;
}

const DEVIATIONS_OF_A_MOVE = 4.5;
const TELLING_PART = 0.25;
const MOST_DRIFT = 2;

function verdictOf(self: Change, total: Change): Verdict {
  if (total.amount === 0 && self.amount === 0) return "same";
  if (total.isNoise && self.isNoise) return "noise";
  if (total.after === 0) return "gone";
  if (total.before === 0) return "new";
  return (total.isNoise || total.amount === 0 ? self : total).amount < 0 ? "less" : "more";
}

export function hasChanged({ verdict }: FunctionChange): boolean {
  return verdict !== "same" && verdict !== "noise";
}

export function mayBeDrift(change: FunctionChange): boolean {
  const isCertain = (part: Change): boolean =>
    !part.isNoise && !part.mayBeDrift && part.amount !== 0;
  return hasChanged(change) && !isCertain(change.self) && !isCertain(change.total);
}

/** Real changes come first. One in self cost shows where the cause is; totals only follow. */
function sortByImportance(functions: FunctionChange[], names: Names): void {
  const isReal = ({ self, total }: FunctionChange): number =>
    Number(!self.isNoise || !total.isNoise);
  const inSelf = (change: FunctionChange): number =>
    isReal(change) && change.self.isNoise ? 0 : Math.abs(change.self.amount);
  functions.sort(
    (a, b) =>
      isReal(b) - isReal(a) ||
      inSelf(b) - inSelf(a) ||
      Math.abs(b.total.amount) - Math.abs(a.total.amount) ||
      byText(names.text(a.name), names.text(b.name)),
  );
}

export class Difference {
  readonly before: Column;
  readonly after: Column;
  /** The change is as wide as the larger side, so that removed code shows. */
  readonly costs: Record<Side, () => Costs>;
  readonly overall: Change;
  /** The most important first. Threads are not among them. */
  readonly functions: FunctionChange[];
  readonly causes: FunctionChange[];
  readonly canJudge: boolean;
  private readonly noise: NoiseModel;
  /** Each run's factor, over its side's count of runs. */
  private readonly parts: number[];
  private readonly byName: ReadonlyMap<number, FunctionChange>;

  constructor(
    tree: CallTree,
    names: Names,
    private readonly runs: readonly Run[],
    private readonly judging: Judging,
  ) {
    const { isByShare, pairing } = judging;
    this.noise = new NoiseModel(runs, runs[0]!.samples !== undefined, isByShare, pairing);
    this.canJudge = this.noise.canJudge;
    this.parts = runs.map(
      (run) => run.factor / runs.filter(({ isAfter }) => isAfter === run.isAfter).length,
    );
    [this.before, this.after] = [this.meanOf(false), this.meanOf(true)];
    this.costs = {
      change: lazy(() => costsOf(tree, this.after, undefined, this.before)),
      before: lazy(() => costsOf(tree, this.before)),
      after: lazy(() => costsOf(tree, this.after)),
    };
    // Before the model learns from functions: the whole is steadier than they are.
    const wholes = this.costsAt(runs, "total", 0);
    this.overall = this.changeOf(
      wholes,
      this.noise.test(wholes).p > (pairing ? MISS_RATE : FALSE_ALARM_RATE),
    );
    this.functions = this.compareFunctions(tree, names);
    sortByImportance(this.functions, names);
    this.causes = (judging.causes ?? []).flatMap((cause) =>
      this.functions.filter(({ name }) => names.text(name) === cause),
    );
    this.functions = [...new Set([...this.causes, ...this.functions])];
    this.byName = new Map(this.functions.map((change) => [change.name, change]));
  }

  /** A function's share of the whole, before and after. */
  sharesOf({ before, after }: Change): [number, number] {
    const shareOf = (part: number, whole: number): number => whole && part / Math.abs(whole);
    return [shareOf(before, this.overall.before), shareOf(after, this.overall.after)];
  }

  of(name: number): FunctionChange | undefined {
    return this.byName.get(name);
  }

  /** As `FrameNoise::is_noise`, which gives the reasons. */
  isNoise({ name, baseline, weight }: FlameFrame): boolean {
    if (!this.canJudge) return false;
    if (name === 0) return this.overall.isNoise;
    const sampling = this.noise.samplingVariance(baseline, weight);
    const total = this.of(name)?.total;
    if (!total?.isNoise) {
      const isTelling =
        this.judging.pairing && total && (weight - baseline) / total.amount >= TELLING_PART;
      return !isTelling && (weight - baseline) ** 2 < 4 * sampling;
    }
    if (total.before === 0 || total.after === 0) return true;
    const moved = Math.min(
      Math.abs(weight - baseline),
      Math.abs(weight - (baseline * total.after) / total.before),
    );
    const variance = sampling + this.noise.driftVariance((baseline + weight) / 2);
    return moved <= DEVIATIONS_OF_A_MOVE * Math.sqrt(variance);
  }

  couldDrift(before: number, after: number): boolean {
    const isNear = after < MOST_DRIFT * before && before < MOST_DRIFT * after;
    return this.judging.isOpenToDrift && after !== before && isNear;
  }

  private meanOf(isAfter: boolean): Column {
    const meanOf = (part: keyof Column): Float64Array => {
      const mean = new Float64Array(this.runs[0]!.weights[part].length);
      this.runs.forEach((run, index) => {
        const [weights, factor] = [run.weights[part], this.parts[index]!];
        if (run.isAfter !== isAfter) return;
        for (let node = 0; node < mean.length; node++) mean[node]! += weights[node]! * factor;
      });
      return mean;
    };
    return { self: meanOf("self"), total: meanOf("total") };
  }

  private costsAt(runs: readonly Run[], part: keyof Column, index: number): Cost[] {
    return runs.map(({ weights, samples }) => ({
      weight: weights[part][index]!,
      samples: samples?.[part][index] ?? 0,
    }));
  }

  private changeOf(costs: readonly Cost[], isNoise: boolean): Change {
    const means = { before: 0, after: 0 };
    this.runs.forEach(({ isAfter }, run) => {
      means[isAfter ? "after" : "before"] += costs[run]!.weight * this.parts[run]!;
    });
    // Scaling is not exact in binary.
    if (Math.abs(means.after - means.before) < Math.abs(means.after) * 1e-14)
      means.before = means.after;
    const { before, after } = means;
    return {
      before,
      after,
      amount: after - before,
      isNoise,
      mayBeDrift: !isNoise && this.couldDrift(before, after),
    };
  }

  private compareFunctions(tree: CallTree, names: Names): FunctionChange[] {
    const sum = (column: Column): Column => byFunction(tree, names, column, true);
    const runs = this.runs.map((run) => ({
      ...run,
      weights: sum(run.weights),
      samples: run.samples && sum(run.samples),
    }));
    const measured = [];
    for (let name = 1; name < names.count; name++) {
      const [selves, totals] = [
        this.costsAt(runs, "self", name),
        this.costsAt(runs, "total", name),
      ];
      if ([...selves, ...totals].every(({ weight, samples }) => weight === 0 && samples === 0))
        continue;
      this.noise.learnSpread(selves);
      measured.push({ name, selves, totals });
    }
    // A leaf's total is its self cost again, and is not tested twice.
    const tests = measured.map(({ selves, totals }) => {
      const ofSelf = this.noise.test(selves);
      const isLeaf = selves.every(({ weight }, run) => weight === totals[run]!.weight);
      return [ofSelf, isLeaf ? ofSelf : this.noise.test(totals)] as const;
    });
    const significant = findSignificant([...new Set(tests.flat())]);
    const judge = (costs: readonly Cost[], test: Hypothesis): Change => {
      if (!this.judging.pairing) return this.changeOf(costs, !significant.has(test));
      const { before, after } = this.changeOf(costs, false);
      const share = (before + after) / (this.overall.before + this.overall.after);
      return this.changeOf(costs, test.p > (MISS_RATE / 2) * share);
    };
    return measured.map(({ name, selves, totals }, index) => {
      const [self, total] = [judge(selves, tests[index]![0]), judge(totals, tests[index]![1])];
      return { name, self, total, verdict: verdictOf(self, total) };
    });
  }
}
