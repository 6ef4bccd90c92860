// From a page and a question to figures. Each step is done again only if what it depends on changed.
import { lazy, Memo } from "../../shared/memo";
import type { Page } from "../data/page";
import { FrameKind, type Metric, type Profile, type RootBy } from "../data/profile";
import { CallTree } from "./call_tree";
import { byFunction, type Column, type Costs, costsOf, weigh } from "./costs";
import { Difference } from "./difference";
import { Names } from "./names";
import { reshape } from "./reshape";
import { RowFilter } from "./row_filter";
import { type Comparing, judgingOf, runsOf } from "./runs";
import { type Filters, type Range, ROW_FILTERS, STACK_FILTERS } from "./vocabulary";

export interface Question extends Filters, Comparing {
  /** Empty for the profile's default. */
  metric: string;
  by: RootBy;
}

export interface WeighedTree {
  tree: CallTree;
  costs: Costs;
}

export interface Analysis extends WeighedTree {
  /** Reshaped. */
  profile: Profile;
  names: Names;
  metricId: number;
  metric: Metric;
  filter: RowFilter;
  time: Range | undefined;
  /** The metric's total before any filter. */
  whole: number;
  /** For figures about functions, which do not depend on the roots. */
  calls: () => WeighedTree;
  functions: () => Column;
  /** Those that `flamekit top` lists. */
  listedFunctions: () => number[];
  /** If there is a baseline. */
  difference: (() => Difference) | undefined;
}

export class Analyzer {
  private readonly profiles = new Memo<Profile>();
  private readonly names = new Memo<Names>();
  private readonly trees = new Memo<CallTree>();
  private readonly filters = new Memo<RowFilter>();
  private readonly analyses = new Memo<Analysis>();

  constructor(private readonly page: Page) {}

  analyze(question: Question): Analysis {
    const { page } = this;
    const { by, time, base, normalize } = question;
    const profile = this.profiles.get(
      STACK_FILTERS.map((key) => question[key]),
      () => reshape(page, question),
    );
    const names = this.names.get(
      [profile.frames, question.mergePools],
      () => new Names(profile, page.extras),
    );
    const tree = this.trees.get([profile, by], () => new CallTree(profile, names, by));
    const filter = this.filters.get(
      [profile, ...ROW_FILTERS.map((key) => question[key])],
      () => new RowFilter(page, profile, question),
    );
    const named = profile.metrics.findIndex(({ name }) => name === question.metric);
    const metricId = named >= 0 ? named : profile.defaultMetric;
    return this.analyses.get([tree, filter, metricId, time, base, normalize], () =>
      this.weighAll({ profile, names, tree, filter, metricId }, question),
    );
  }

  private weighAll(
    parts: Pick<Analysis, "profile" | "names" | "tree" | "filter" | "metricId">,
    question: Question,
  ): Analysis {
    const { profile, names, tree, filter, metricId } = parts;
    const { by, time, base } = question;
    const metric = profile.metrics[metricId]!;
    const weighed = (onto: CallTree): WeighedTree => {
      const count =
        metric.count === undefined || metric.count === metricId
          ? undefined
          : weigh(onto, filter, metric.count, time);
      return { tree: onto, costs: costsOf(onto, weigh(onto, filter, metricId, time), count) };
    };
    const main = weighed(tree);
    // Roots change nothing else, but they take the place of a call tree's own rows for threads.
    const calls = lazy(() =>
      by !== "none" && profile.frames.kind.includes(FrameKind.Group)
        ? weighed(new CallTree(profile, names, "none"))
        : main,
    );
    const functions = lazy(() => byFunction(calls().tree, names, calls().costs.weight));
    const isListed = (name: number): boolean =>
      functions().self[name] !== 0 || (functions().total[name] !== 0 && !names.isThread(name));

    const analysis: Analysis = {
      ...parts,
      ...main,
      metric,
      time,
      whole: filter.unfiltered().totalOf(metricId, undefined),
      calls,
      functions,
      listedFunctions: lazy(() => [...functions().total.keys()].filter(isListed)),
      difference:
        (base && time) || metric.baseline !== undefined
          ? lazy(
              () =>
                new Difference(
                  tree,
                  names,
                  runsOf(analysis, this.page, question),
                  judgingOf(analysis, this.page, question),
                ),
            )
          : undefined,
    };
    return analysis;
  }
}
