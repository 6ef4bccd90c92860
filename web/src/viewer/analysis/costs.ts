// The weights of a call tree's nodes, and of its functions.
import type { Stacks } from "../data/profile";
import { type CallTree, NO_FRAME } from "./call_tree";
import type { Names } from "./names";
import type { RowFilter } from "./row_filter";
import type { Range } from "./vocabulary";

export interface Column {
  self: Float64Array;
  total: Float64Array;
}

export interface Costs {
  weight: Column;
  /** Each stack is as wide as the magnitude of its weight, or of its baseline if that is larger. */
  width: Column;
  count: Column | undefined;
  baseline: Column | undefined;
}

export function withTotals({ parent }: CallTree | Stacks, self: Float64Array): Column {
  const total = self.slice();
  for (let node = total.length - 1; node > 0; node--) total[parent[node]!]! += total[node]!;
  return { self, total };
}

export function weigh(
  tree: CallTree,
  filter: RowFilter,
  metric: number,
  range: Range | undefined,
): Column {
  const self = new Float64Array(tree.size);
  filter.visit(metric, range, (table, row, weight) => {
    self[tree.rowNodes[table.index]![row]!]! += weight;
  });
  return withTotals(tree, self);
}

export function costsOf(tree: CallTree, weight: Column, count?: Column, baseline?: Column): Costs {
  let isPlain = !baseline;
  for (let node = 0; isPlain && node < tree.size; node++) isPlain = weight.self[node]! >= 0;
  const widthOf = (self: number, node: number): number =>
    Math.max(Math.abs(self), Math.abs(baseline?.self[node] ?? 0));
  return {
    weight,
    count,
    baseline,
    width: isPlain ? weight : withTotals(tree, weight.self.map(widthOf)),
  };
}

/** As in src/analysis/blame.cpp: for each node of a wait, that of the function that waited; else itself. */
export function waitersOf({ size, parent, frame, name }: CallTree, names: Names): Int32Array {
  const { standings = "" } = names.extras;
  const [blamed, waits] = [new Int32Array(size), new Uint8Array(size)];
  for (let node = 1; node < size; node++) {
    const caller = parent[node]!;
    const before = blamed[caller]!;
    waits[node] = waits[caller]! || Number(names.waitReason(name[node]!) !== undefined);
    const isPassedOver =
      frame[before] !== NO_FRAME &&
      (waits[node] === 1 || standings[frame[node]!]! < standings[frame[before]!]!);
    blamed[node] = isPassedOver ? before : node;
  }
  return blamed.map((waiter, node) => (waits[node] ? waiter : node));
}

/**
 * By function. One that is on a stack twice counts once. Roots are no functions, and what they weigh
 * by themselves has no stack; with `skipsThreads`, the same goes for a call tree's rows for threads.
 */
export function byFunction(
  tree: CallTree,
  names: Names,
  column: Column,
  skipsThreads = false,
): Column {
  const [self, total] = [new Float64Array(names.count), new Float64Array(names.count)];
  const waiters = names.extras.standings ? waitersOf(tree, names) : undefined;
  const openCalls = new Int32Array(names.count);
  const isCode = (node: number): boolean =>
    tree.frame[node] !== NO_FRAME && !(skipsThreads && names.isThread(tree.name[node]!));
  tree.walk(
    (node) => {
      const name = isCode(node) ? tree.name[node]! : names.noStack;
      self[isCode(node) ? tree.name[waiters?.[node] ?? node]! : name]! += column.self[node]!;
      if (!isCode(node)) total[name]! += column.self[node]!;
      else if (openCalls[name]!++ === 0) total[name]! += column.total[node]!;
      return true;
    },
    (node) => {
      if (isCode(node)) openCalls[tree.name[node]!]!--;
    },
  );
  return { self, total };
}

/** The nodes of wanted names that have no such node under them. */
export function outermost(
  tree: CallTree,
  { width }: Costs,
  isWanted: (name: number) => boolean,
): number[] {
  const nodes: number[] = [];
  tree.walk((node) => {
    if (width.total[node] === 0) return false;
    if (isWanted(tree.name[node]!)) nodes.push(node);
    return nodes.at(-1) !== node;
  });
  return nodes;
}
