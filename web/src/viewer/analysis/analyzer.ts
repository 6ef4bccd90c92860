// From a page and a question to figures. Each step is done again only if what it depends on changed.
import type { Noise, Page } from "../data/page";
import { FrameKind, type Metric, type Profile } from "../data/profile";
import { CallTree } from "./call_tree";
import { byFunction, type Column, type Costs, costsOf, weigh } from "./costs";
import { Difference } from "./difference";
import { lazy, Memo } from "../../shared/memo";
import { Names } from "./names";
import { type CountedSide, judgeNoise } from "./noise";
import { RowFilter } from "./row_filter";
import { type Range, ROW_FILTERS, type Selection, type Shape, STACK_FILTERS } from "./vocabulary";

export interface Question extends Selection, Shape {
  /** Empty for the profile's default. */
  metric: string;
  /** A range to compare `time` with. */
  base: Range | undefined;
}

export interface Analysis {
  profile: Profile;
  names: Names;
  metricId: number;
  metric: Metric;
  tree: CallTree;
  filter: RowFilter;
  time: Range | undefined;
  costs: Costs;
  /** The metric's total before any filter. */
  whole: number;
  functions: () => Column;
  /** Those that `flamekit top` lists. */
  listedFunctions: () => number[];
  /** If there is a baseline. */
  difference: (() => Difference) | undefined;
}

export class Analyzer {
  readonly names: Names;
  private readonly trees = new Memo<CallTree>();
  private readonly filters = new Memo<RowFilter>();
  private readonly analyses = new Memo<Analysis>();

  constructor(private readonly page: Page) {
    this.names = new Names(page);
  }

  analyze(question: Question): Analysis {
    const { profile, extras } = this.page;
    const { by, time, base } = question;
    const tree = this.trees.get(
      [by, ...STACK_FILTERS.map((key) => question[key])],
      () => new CallTree(profile, this.names, question),
    );
    const filter = this.filters.get(
      ROW_FILTERS.map((key) => question[key]),
      () => new RowFilter(profile, question, extras.idle),
    );
    const named = profile.metrics.findIndex(({ name }) => name === question.metric);
    const metric = named >= 0 ? named : profile.defaultMetric;
    return this.analyses.get([tree, filter, metric, time, base], () =>
      this.weighAll(tree, filter, metric, time, base),
    );
  }

  private weighAll(
    tree: CallTree,
    filter: RowFilter,
    metricId: number,
    time: Range | undefined,
    base: Range | undefined,
  ): Analysis {
    const { names, page } = this;
    const { profile } = page;
    const metric = profile.metrics[metricId]!;
    const count =
      metric.count === undefined || metric.count === metricId
        ? undefined
        : weigh(tree, filter, metric.count, time);
    const costs = costsOf(tree, weigh(tree, filter, metricId, time), count);
    const functions = lazy(() => byFunction(tree, names, costs.weight, costs.width));
    const isListed = (name: number): boolean =>
      functions().self[name] !== 0 ||
      (functions().total[name] !== 0 &&
        profile.frames.kind[names.frameOf(name) ?? -1] !== FrameKind.Group);

    const compare = (): Difference => {
      const before = weigh(tree, filter, base ? metricId : metric.baseline!, base ?? time);
      const countedSide = (
        counter: number,
        weights: Column,
        range: Range | undefined,
      ): CountedSide => {
        const samples = weigh(tree, filter, counter, range);
        return {
          weight: weights.total[0]!,
          samples: samples.total[0]!,
          functions: byFunction(tree, names, samples),
        };
      };
      const judgeRanges = (counter: number | undefined): Noise | undefined =>
        counter === undefined
          ? undefined
          : judgeNoise(
              countedSide(counter, before, base),
              countedSide(counter, costs.weight, time),
            );
      const noise = base
        ? judgeRanges(metric.unit === "samples" ? metricId : metric.count)
        : page.extras.noise;
      return new Difference(tree, names, before, costs.weight, noise);
    };

    return {
      profile,
      names,
      metricId,
      metric,
      tree,
      filter,
      time,
      costs,
      whole: profile.tables.reduce(
        (sum, table) => table.weights.get(metricId)?.reduce((a, b) => a + b, sum) ?? sum,
        0,
      ),
      functions,
      listedFunctions: lazy(() => [...functions().total.keys()].filter(isListed)),
      difference: ((base && time) ?? metric.baseline !== undefined) ? lazy(compare) : undefined,
    };
  }
}
