// What changed from a baseline, as src/render/reports/diff.cpp tells it.
import type { Noise } from "../data/page";
import type { CallTree } from "./call_tree";
import { byFunction, type Column, type Costs, costsOf } from "./costs";
import type { FlameFrame } from "./flame_tree";
import type { Names } from "./names";

export type Verdict = "same" | "noise" | "gone" | "new" | "less" | "more";

export interface FunctionChange {
  name: number;
  before: number;
  after: number;
  selfChange: number;
  isTotalNoise: boolean;
  isSelfNoise: boolean;
  verdict: Verdict;
}

function verdictOf({
  before,
  after,
  selfChange,
  isTotalNoise,
  isSelfNoise,
}: Omit<FunctionChange, "verdict">): Verdict {
  if (before === after && selfChange === 0) return "same";
  if (isTotalNoise && isSelfNoise) return "noise";
  if (after === 0) return "gone";
  if (before === 0) return "new";
  return (isTotalNoise || before === after ? selfChange : after - before) < 0 ? "less" : "more";
}

export class Difference {
  readonly costs: Costs;
  readonly functions: FunctionChange[] = [];
  private readonly steadyTotals: ReadonlySet<number>;

  /** Without `noise`, it cannot be judged. */
  constructor(
    tree: CallTree,
    names: Names,
    readonly before: Column,
    readonly after: Column,
    readonly noise: Noise | undefined,
  ) {
    this.costs = costsOf(tree, after, undefined, before);
    this.steadyTotals = new Set(noise?.steadyTotals);
    const steadySelves = new Set(noise?.steadySelves);
    const [old, now] = [
      byFunction(tree, names, before, this.costs.width),
      byFunction(tree, names, after, this.costs.width),
    ];
    old.total.forEach((total, name) => {
      if (total === 0 && now.total[name] === 0) return;
      const change = {
        name,
        before: total,
        after: now.total[name]!,
        selfChange: now.self[name]! - old.self[name]!,
        isTotalNoise: this.steadyTotals.has(name),
        isSelfNoise: steadySelves.has(name),
      };
      this.functions.push({ ...change, verdict: verdictOf(change) });
    });
  }

  /** A function that has changed need not have on each of its paths. */
  isNoise({ name, baseline, weight }: FlameFrame): boolean {
    if (!this.noise) return false;
    if (name === 0) return this.noise.isWholeSteady;
    const variance =
      Math.abs(baseline) * this.noise.beforeVariance + Math.abs(weight) * this.noise.afterVariance;
    return this.steadyTotals.has(name) || (weight - baseline) ** 2 < 4 * variance;
  }
}
