// The weights of a call tree's nodes, and of its functions.
import { FrameKind } from "../data/profile";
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

function withTotals({ parent }: CallTree, self: Float64Array): Column {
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

/** As in src/analysis/blame.cpp: a wait is the self cost of the function that waited. */
function blameWaiters(
  { size, parent, frame, name }: CallTree,
  names: Names,
  self: Float64Array,
): Float64Array {
  const { standings } = names.extras;
  if (!standings) return self;
  const [blamed, waits, moved] = [
    new Int32Array(size),
    new Uint8Array(size),
    new Float64Array(size),
  ];
  for (let node = 1; node < size; node++) {
    const before = blamed[parent[node]!]!;
    const isReason = names.waitReason(name[node]!) !== undefined;
    const isPassedOver =
      frame[before] !== NO_FRAME &&
      (isReason ||
        names.frames.kind[frame[node]!] === FrameKind.Waker ||
        standings[frame[node]!]! < standings[frame[before]!]!);
    blamed[node] = isPassedOver ? before : node;
    waits[node] = waits[parent[node]!]! || Number(isReason);
    moved[waits[node] ? blamed[node]! : node]! += self[node]!;
  }
  return moved;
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
  const selves = blameWaiters(tree, names, column.self);
  const openCalls = new Int32Array(names.count);
  const isCode = (node: number): boolean =>
    tree.frame[node] !== NO_FRAME && !(skipsThreads && names.isThread(tree.name[node]!));
  tree.walk(
    (node) => {
      const name = isCode(node) ? tree.name[node]! : names.noStack;
      self[name]! += selves[node]!;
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
