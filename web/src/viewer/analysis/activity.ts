// Splits the activity over time into a few series, to be stacked.
import { baseName, FrameKind, type RowTable } from "../data/profile";
import type { Analysis } from "./analyzer";
import { NO_FRAME } from "./call_tree";
import { type Bins, binWeights, type SeriesPicker } from "./time_bins";

export const STACKINGS = ["thread", "category", "function"] as const;
export type Stacking = (typeof STACKINGS)[number];

export const WAITING = "waiting";
export const OTHER = "other";
const MOST_SERIES = 6;

export interface Series {
  title: string;
  weights: Float64Array;
}

/** Rows fall into groups, and groups with one title are one series. */
interface Grouping {
  count: number;
  groupOf: (table: RowTable, row: number) => number;
  titleOf: (group: number) => string;
}

function groupingOf({ profile, tree, names, filter }: Analysis, by: Stacking): Grouping {
  const { frames, strings, tracks } = profile;
  if (by === "thread") {
    return {
      count: tracks.length,
      groupOf: (table, row) => table.track[row]!,
      titleOf: (track) => tracks[track]!.name || names.text(names.roots.thread[track]!),
    };
  }
  // A span's module is its category.
  const titleOf = (frame: number): string => {
    if (by === "function") return names.text(frames.name[frame]!);
    if (frames.kind[frame] === FrameKind.Kernel) return "kernel";
    return frames.kind[frame] === FrameKind.Jit ? "JIT" : baseName(strings[frames.module[frame]!]!);
  };
  const busy = filter.with({ noIdle: true });
  const [noStack, waiting] = [frames.name.length, frames.name.length + 1];
  return {
    count: waiting + 1,
    groupOf(table, row) {
      const frame = tree.frame[tree.rowNodes[table.index]![row]!]!;
      return !busy.keeps(table, row) ? waiting : frame === NO_FRAME ? noStack : frame;
    },
    titleOf: (group) => (group === waiting ? WAITING : group === noStack ? "" : titleOf(group)),
  };
}

/** The titles with their shares, heaviest first, and each group's title. */
function rank(
  { filter, metricId }: Analysis,
  { count, groupOf, titleOf }: Grouping,
): [shares: [title: string, share: number][], titles: string[]] {
  const weights = new Float64Array(count);
  filter.visit(metricId, undefined, (table, row, weight) => {
    weights[groupOf(table, row)]! += Math.abs(weight);
  });
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  const shares = new Map<string, number>();
  const titles = Array.from(weights, (weight, group) => {
    const title = weight > 0 ? titleOf(group) : "";
    if (title !== "") shares.set(title, (shares.get(title) ?? 0) + weight / whole);
    return title;
  });
  return [[...shares].sort((a, b) => b[1] - a[1]), titles];
}

/** The first way of stacking that does not give one block. */
export function tellingStacking(analysis: Analysis): Stacking {
  const tells = (by: Stacking): boolean => {
    const [shares] = rank(analysis, groupingOf(analysis, by));
    return shares.length > 1 && shares[0]![1] < 0.85;
  };
  return STACKINGS.slice(0, -1).find(tells) ?? "function";
}

/** The heaviest series first, and then the rest as one. */
export function stackActivity(analysis: Analysis, by: Stacking, bins: Bins): Series[] {
  const grouping = groupingOf(analysis, by);
  const [shares, titles] = rank(analysis, grouping);
  const shown = shares.slice(0, MOST_SERIES).map(([title]) => title);
  const seriesOfGroup = titles.map((title) =>
    shown.includes(title) ? shown.indexOf(title) : shown.length,
  );
  return binWeights(
    analysis,
    bins,
    shown.length + 1,
    (table, row) => seriesOfGroup[grouping.groupOf(table, row)]!,
  )
    .map((weights, series) => ({ title: shown[series] ?? OTHER, weights }))
    .filter(({ weights }) => weights.some((weight) => weight > 0));
}

/** Only the stacks that have the function. */
export function activityOf(analysis: Analysis, name: number, bins: Bins): Float64Array {
  const { tree, names } = analysis;
  // A thread may have the name of a function.
  const isIt = (node: number): boolean =>
    tree.name[node] === name &&
    (tree.frame[node] !== NO_FRAME || names.frameOf(name) === undefined);
  const has = tree.marksUnder(isIt);
  const seriesOf: SeriesPicker = (table, row) => (has[tree.rowNodes[table.index]![row]!] ? 0 : -1);
  return binWeights(analysis, bins, 1, seriesOf)[0]!;
}
