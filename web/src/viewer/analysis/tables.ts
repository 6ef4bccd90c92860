// The page's tables as data, with the columns of the command line's CSV.
import { baseName } from "../data/profile";
import type { Analysis } from "./analyzer";
import { type Difference, type FunctionChange, mayBeDrift } from "./difference";
import type { FlameFrame } from "./flame_tree";
import { lineCosts } from "./line_costs";
import { SEVERAL_FILES } from "./names";

export type TableRow = Record<string, string | number | boolean | undefined>;

/** Sums of fractions are not exact in binary, and no weight is written with an exponent. */
export function spellWeight(weight: number): string {
  if (Number.isInteger(weight)) return String(BigInt(weight));
  const places = 13 - Math.max(Math.floor(Math.log10(Math.abs(weight))), 1);
  return weight.toFixed(Math.max(places, 1)).replace(/\.?0+$/, "");
}

function shareOf(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((part / whole) * 1e6) / 1e6 + 0;
}

function costCells({ costs }: Analysis, self: number, total: number): TableRow {
  const whole = costs.width.total[0]!;
  return { self, self_share: shareOf(self, whole), total, total_share: shareOf(total, whole) };
}

export function moduleOf({ profile, names }: Analysis, name: number): string {
  if (names.inSeveralFiles.has(name)) return SEVERAL_FILES;
  return baseName(profile.strings[profile.frames.module[names.frameOf(name) ?? -1] ?? 0]!);
}

export function functionRow(analysis: Analysis, name: number): TableRow {
  const { self, total } = analysis.functions();
  return {
    ...costCells(analysis, self[name]!, total[name]!),
    function: analysis.names.text(name),
    module: moduleOf(analysis, name),
  };
}

/** All the frames on the root that have at least that share of it, depth first. */
export function treeRows(analysis: Analysis, root: FlameFrame, leastShare: number): TableRow[] {
  const rows = [];
  for (let pending = [root], frame; (frame = pending.pop());) {
    const { self, weight, depth, name, children } = frame;
    rows.push({
      ...costCells(analysis, self, weight),
      depth: depth - 1,
      function: analysis.names.text(name),
    });
    for (let index = children.length - 1; index >= 0; index--)
      if (children[index]!.width >= root.width * leastShare) pending.push(children[index]!);
  }
  return rows.slice(1);
}

export function lineRows(analysis: Analysis, name: number): TableRow[] {
  return [...lineCosts(analysis, name)].flatMap(([file, lines]) =>
    [...lines]
      .sort(([a], [b]) => a - b)
      .map(([line, { self, total }]) => ({
        ...costCells(analysis, self, total),
        function: analysis.names.text(name),
        file: analysis.profile.strings[file],
        line: line || undefined,
      })),
  );
}

export function changeRow(
  { names }: Analysis,
  difference: Difference,
  change: FunctionChange,
): TableRow {
  const { overall, canJudge } = difference;
  const { name, self, total, verdict } = change;
  const [before, after] = difference.sharesOf(total);
  return {
    total_before: total.before,
    total_after: total.after,
    total_change: total.amount,
    total_ratio: total.before === 0 ? undefined : shareOf(total.amount, Math.abs(total.before)),
    share_of_whole: shareOf(total.amount, Math.abs(overall.before || overall.after)),
    total_significant: canJudge ? !total.isNoise : undefined,
    self_before: self.before,
    self_after: self.after,
    self_change: self.amount,
    self_significant: canJudge ? !self.isNoise : undefined,
    verdict,
    function: names.text(name),
    share_before: shareOf(before, 1),
    share_after: shareOf(after, 1),
    share_change: shareOf(after - before, 1),
    may_be_drift: mayBeDrift(change),
  };
}

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
function csvField(value: TableRow[string]): string {
  if (typeof value === "number") return spellWeight(value);
  const text = String(value ?? "")
    .replace(/\p{Cc}/gu, " ")
    .replace(/^\s*[=+\-@]/, "'$&");
  return /[,;"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvLines(rows: readonly TableRow[]): string[] {
  return [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))].map(
    (cells) => `${cells.map(csvField).join(",")}\n`,
  );
}
