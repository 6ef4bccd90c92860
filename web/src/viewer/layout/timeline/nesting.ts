// How the rows of a table lie inside one another on the timeline. Behind this, spans, samples and
// instants look alike.
import type { Analysis } from "../../analysis/analyzer";
import { type Profile, RowKind, type RowTable } from "../../data/profile";

/** What a box stands for: a span's or an instant's row, or for samples a node of the call tree. */
export type Item = number;
export const NO_ITEM = -1;

export interface Nesting {
  /** The innermost item that is shown for a row. */
  itemOf(row: number): Item;
  parentOf(item: Item): Item;
  levelOf(item: Item): number;
  nodeOf(item: Item): number;
}

/** A thread's own frame is left out, since the track's heading has its name. */
function nestSamples({ tree }: Analysis, table: RowTable, hasRoot: boolean): Nesting {
  const nodes = tree.rowNodes[table.index]!;
  const firstDepth = hasRoot ? 2 : 1;
  return {
    itemOf: (row) => nodes[row]!,
    parentOf: (node) => (tree.depth[node]! > firstDepth ? tree.parent[node]! : NO_ITEM),
    levelOf: (node) => Math.max(tree.depth[node]! - firstDepth, 0),
    nodeOf: (node) => node,
  };
}

/** A span whose frame a filter took away gives its time to the one around it. */
function nestSpans({ tree, profile }: Analysis, table: RowTable, recorded: Profile): Nesting {
  const nodes = tree.rowNodes[table.index]!;
  const { parent } = table.spanTree();
  const stacks = recorded.tables[table.index]!.stack;
  const [shown, outer, level] = [parent.slice(), parent.slice(), new Int32Array(parent.length)];
  for (let row = 0; row < parent.length; row++) {
    const around = parent[row]! < 0 ? NO_ITEM : shown[parent[row]!]!;
    const ownName = profile.frames.name[recorded.stacks.frame[stacks[row]!]!];
    const isShown =
      tree.name[nodes[row]!] === ownName && (around < 0 || nodes[around] !== nodes[row]);
    shown[row] = isShown ? row : around;
    outer[row] = around;
    level[row] = around < 0 ? 0 : level[around]! + 1;
  }
  return {
    itemOf: (row) => shown[row]!,
    parentOf: (row) => outer[row]!,
    levelOf: (row) => level[row]!,
    nodeOf: (row) => nodes[row]!,
  };
}

/** Gives the nesting for a track whose stacks have, or lack, a frame for their thread. */
export function nestingsOf(
  analysis: Analysis,
  table: RowTable,
  recorded: Profile,
): (hasRoot: boolean) => Nesting {
  if (table.kind === RowKind.Samples) return (hasRoot) => nestSamples(analysis, table, hasRoot);
  const nodes = analysis.tree.rowNodes[table.index]!;
  const nesting: Nesting =
    table.kind === RowKind.Spans
      ? nestSpans(analysis, table, recorded)
      : {
          itemOf: (row) => row,
          parentOf: () => NO_ITEM,
          levelOf: () => 0,
          nodeOf: (row) => nodes[row]!,
        };
  return () => nesting;
}
