// The order of a search's matches, and where they are in a flame graph.
import { useMemo } from "preact/hooks";
import type { CallTree } from "../analysis/call_tree";
import { type Costs, outermost } from "../analysis/costs";
import type { FlameFrame } from "../analysis/flame_tree";
import type { Viewer } from "./viewer";

/** The name that was typed in full comes first, and then the heaviest. */
export function byMerit<T>(
  { analysis: { names }, state }: Viewer,
  items: readonly T[],
  describe: (item: T) => [name: number, weight: number],
): T[] {
  const typed = state.search.toLowerCase();
  const verdicts = new Map<number, number>();
  const isTyped = (name: number): number => {
    if (!verdicts.has(name))
      verdicts.set(name, Number(names.forms(name).some((form) => form.toLowerCase() === typed)));
    return verdicts.get(name)!;
  };
  return items
    .map((item) => [item, ...describe(item)] as const)
    .sort(([, a, ofA], [, b, ofB]) => isTyped(b) - isTyped(a) || ofB - ofA)
    .map(([item]) => item);
}

/** A frame of a flame graph: the node, and in a reversed graph the leaf under which it stands. */
interface Match {
  node: number;
  leaf?: number;
}

/** Reversed, a function stands on every leaf that it leads to. Its own comes first, or the heaviest. */
function reversedMatches(tree: CallTree, { width }: Costs, marks: Uint8Array): Match[] {
  const nearest = new Int32Array(tree.size);
  const best = new Map<number, Required<Match>>();
  const merit = ({ node, leaf }: Required<Match>): number =>
    width.self[leaf]! + (node === leaf ? width.total[0]! : 0);
  for (let leaf = 1; leaf < tree.size; leaf++) {
    const node = (nearest[leaf] =
      marks[tree.name[leaf]!] === 1 ? leaf : nearest[tree.parent[leaf]!]!);
    if (node === 0 || width.self[leaf] === 0) continue;
    const known = best.get(tree.name[node]!);
    if (!known || merit({ node, leaf }) > merit(known)) best.set(tree.name[node]!, { node, leaf });
  }
  return [...best.values()];
}

export interface FrameMatches {
  count: number;
  keysOf: (index: number) => number[];
  /** -1 if the frame is no match. */
  indexOf: (frame: FlameFrame) => number;
  /** The best match on or above a frame, or -1. */
  firstOn: (frame: FlameFrame) => number;
}

export function useFrameMatches(
  viewer: Viewer,
  costs: Costs,
  isReversed: boolean,
): FrameMatches | undefined {
  const { tree } = viewer.analysis;
  const { matches } = viewer.emphasis;
  return useMemo(() => {
    if (!matches) return undefined;
    const found = byMerit<Match>(
      viewer,
      isReversed
        ? reversedMatches(tree, costs, matches)
        : outermost(tree, costs, (name) => matches[name] === 1).map((node) => ({ node })),
      ({ node }) => [tree.name[node]!, costs.width.total[node]!],
    );
    const keysOf = (index: number): number[] => {
      const { node, leaf } = found[index]!;
      const nodes =
        leaf === undefined
          ? tree.path(node)
          : tree
              .path(leaf)
              .slice(tree.depth[node]! - 1)
              .reverse();
      return nodes.map((one) => tree.label[one]!);
    };
    const indexWhere = (frame: FlameFrame, mayBe: (match: Match) => boolean): number => {
      const { path } = frame;
      const isOnPath = (keys: number[]): boolean => path.every(({ key }, at) => keys[at] === key);
      return found.findIndex((match, index) => mayBe(match) && isOnPath(keysOf(index)));
    };
    return {
      count: found.length,
      keysOf,
      indexOf: (frame) =>
        indexWhere(
          frame,
          ({ node }) =>
            tree.label[node] === frame.key && (isReversed || tree.depth[node] === frame.depth),
        ),
      firstOn: (frame) => indexWhere(frame, () => true),
    };
  }, [costs, matches, isReversed]);
}
