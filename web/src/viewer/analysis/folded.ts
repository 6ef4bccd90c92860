// The selection as folded stacks.
import { FrameKind } from "../data/profile";
import type { Analysis } from "./analyzer";

export function* foldedLines(
  { profile, tree, costs, names }: Analysis,
  isReversed: boolean,
): Generator<string> {
  const suffixes: Record<number, string | undefined> = {
    [FrameKind.Kernel]: "_[k]",
    [FrameKind.Jit]: "_[j]",
    [FrameKind.Waker]: "_[w]",
  };
  const spell = (node: number): string => {
    const frame = tree.frame[node]!;
    const suffix =
      profile.frames.inlined[frame] === 1 ? "_[i]" : suffixes[profile.frames.kind[frame]!];
    return (
      names
        .text(tree.name[node]!)
        .replaceAll(";", ":")
        .replace(/[\r\n]/g, " ") + (profile.spellsKinds ? (suffix ?? "") : "")
    );
  };
  for (let leaf = 1; leaf < tree.size; leaf++) {
    const weight = costs.weight.self[leaf]!;
    if (weight === 0) continue;
    const frames = [];
    for (let node = leaf; node !== 0; node = tree.parent[node]!) frames.push(spell(node));
    // Sums of fractions are not exact in binary.
    yield `${(isReversed ? frames : frames.reverse()).join(";")} ${Number.isInteger(weight) ? BigInt(weight) : Number(weight.toPrecision(14))}\n`;
  }
}
