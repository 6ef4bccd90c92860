// The selection as folded stacks, as src/formats/interchange/folded/ writes them.
import { FrameKind } from "../data/profile";
import type { Analysis } from "./analyzer";
import type { Costs } from "./costs";
import { spellWeight } from "./tables";

const SUFFIXES: Record<number, string | undefined> = {
  [FrameKind.Kernel]: "_[k]",
  [FrameKind.Jit]: "_[j]",
  [FrameKind.Waker]: "_[w]",
};

export function foldedName(name: string): string {
  return name.replaceAll(";", ":").replace(/[\r\n]/g, " ");
}

/** Only the stacks that start with the labels in `zoom`. With a baseline, each line has two weights. */
export function foldedLines(
  { profile, tree, names }: Analysis,
  { weight, baseline, width }: Costs,
  isReversed = false,
  zoom: readonly number[] = [],
): string[] {
  const spell = (node: number): string => {
    const frame = tree.frame[node]!;
    const suffix =
      profile.frames.inlined[frame] === 1 ? "_[i]" : SUFFIXES[profile.frames.kind[frame]!];
    return foldedName(names.text(tree.name[node]!)) + (profile.spellsKinds ? (suffix ?? "") : "");
  };
  const columns = baseline ? [baseline, weight] : [weight];
  // Stacks that the tree tells apart may be spelled alike.
  const lines = new Map<string, number[]>();
  for (let leaf = 1; leaf < tree.size; leaf++) {
    if (width.self[leaf] === 0) continue;
    const nodes = isReversed ? tree.path(leaf).reverse() : tree.path(leaf);
    if (zoom.some((label, depth) => tree.label[nodes[depth]!] !== label)) continue;
    // A line that starts with `# ` would be a comment.
    const stack = nodes.map(spell).join(";").replace(/^# /, "#\u00a0");
    const sums = lines.get(stack) ?? [];
    lines.set(
      stack,
      columns.map(({ self }, index) => (sums[index] ?? 0) + self[leaf]!),
    );
  }
  return Array.from(lines, ([stack, sums]) =>
    sums.some((sum) => sum !== 0) ? `${stack} ${sums.map(spellWeight).join(" ")}\n` : "",
  ).sort();
}
