// Names and numbers, as tooltips and the details show them.
import type { VNode } from "preact";
import { formatQuantity, formatShare, metricSuffix } from "../../shared/units";
import type { Analysis } from "../analysis/analyzer";
import type { Change } from "../analysis/difference";
import { SEVERAL_FILES } from "../analysis/names";
import type { Viewer } from "./viewer";

export type Fact = readonly [label: string, ...values: string[]];

export function amountOf({ metric }: Analysis, weight: number): string {
  // A sum of fractions is not exact in binary.
  return formatQuantity(
    Number.isInteger(weight) ? weight : Number(weight.toFixed(Math.abs(weight) < 100 ? 3 : 0)),
    metric.unit,
  );
}

/** For a table, whose heading names a unit that is only a noun. */
export function cellOf(analysis: Analysis, weight: number): string {
  const isMeasure = analysis.metric.unit === "ns" || analysis.metric.unit === "bytes";
  return weight === 0
    ? "0"
    : isMeasure
      ? amountOf(analysis, weight)
      : formatQuantity(Number(weight.toFixed(Math.abs(weight) < 100 ? 2 : 0)), "count");
}

export function signedCellOf(analysis: Analysis, change: number): string {
  return (change > 0 ? "+" : "") + cellOf(analysis, change);
}

/** Of what the selection keeps. */
export function fractionOf(
  { costs }: Analysis,
  weight: number,
  whole = costs.width.total[0]!,
): number {
  return weight / (whole || 1);
}

/** With one decimal, so that a column of them lines up. */
export function percentOf(analysis: Analysis, weight: number, whole?: number): string {
  const percent = 100 * fractionOf(analysis, weight, whole);
  return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/** `count` is left out where the metric has no count of samples. */
export function costFacts(analysis: Analysis, total: number, self: number, count?: number): Fact[] {
  const facts = Object.entries({ Total: total, Self: self }).map(([label, weight]): Fact => [
    label,
    amountOf(analysis, weight),
    formatShare(fractionOf(analysis, weight)),
  ]);
  if (count !== undefined && analysis.costs.count)
    facts.push(["Samples", formatQuantity(count, "count")]);
  return facts;
}

export function describeChange(before: number, after: number): string {
  if (before === after) return "same";
  if (before === 0 || after === 0) return before === 0 ? "new" : "gone";
  return (after > before ? "+" : "") + formatShare((after - before) / Math.abs(before));
}

/** What follows a change that is in doubt. */
export function describeDoubt({
  before,
  after,
  isNoise,
  mayBeDrift,
}: Omit<Change, "amount">): string {
  if (isNoise) return before === after ? "" : ", within noise";
  return mayBeDrift ? ", which drift could explain" : "";
}

export function changeFacts(analysis: Analysis, change: Omit<Change, "amount">): Fact[] {
  const { before, after } = change;
  return [
    ["Before", amountOf(analysis, before)],
    ["After", amountOf(analysis, after)],
    ["Change", describeChange(before, after) + describeDoubt(change)],
  ];
}

/** What the selection weighs, and of how much. On the page, a menu says which of several metrics it is. */
export function summaryOf({ analysis, page, state }: Viewer, standsAlone = false): string {
  const { costs, whole, metric } = analysis;
  const overall = state.view === "diff" && !state.base && analysis.difference?.().overall;
  if (overall) {
    const sides = [overall.before, overall.after].map((side) => amountOf(analysis, side));
    const isAnswerInSight = page.extras.answer.length > 0 && !standsAlone;
    return [sides.join(" → "), ...(isAnswerInSight ? [] : page.extras.remarks)].join(" · ");
  }
  const total = costs.weight.total[0]!;
  const namesMetric = standsAlone || page.extras.metrics.length === 1;
  const parts = [
    amountOf(analysis, total) + (namesMetric ? metricSuffix(metric) : ""),
    costs.count && formatQuantity(costs.count.total[0]!, "samples"),
    whole !== 0 &&
      Math.abs(total - whole) > Math.abs(whole) * 1e-12 &&
      `${formatShare(total / whole)} of ${amountOf(analysis, whole)}`,
    ...page.extras.remarks,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function Facts({ facts }: { facts: readonly Fact[] }): VNode {
  return (
    <table class="facts">
      <tbody>
        {facts.map(([label, ...values]) => (
          <tr>
            <th scope="row">{label}</th>
            {values.map((value) => (
              <td colSpan={values.length === 1 ? 2 : 1}>{value}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A function's name, and where it is. */
export function Heading({
  analysis,
  name,
  frame: own,
}: {
  analysis: Analysis;
  name: number;
  /** Without it, the heading is of all that have the name. */
  frame?: number | undefined;
}): VNode {
  const frame = own ?? analysis.names.frameOf(name);
  const { frames, strings } = analysis.profile;
  const field = (column: Int32Array): number => column[frame ?? -1] ?? 0;
  const file =
    strings[field(frames.file)]! +
    (field(frames.firstLine) > 0 ? `:${field(frames.firstLine)}` : "");
  const kind = ["", "kernel", "JIT", "waker"][field(frames.kind)];
  const places =
    own === undefined && analysis.names.inSeveralFiles.has(name)
      ? [SEVERAL_FILES]
      : [
          !file.startsWith(strings[field(frames.module)]!) && strings[field(frames.module)],
          file,
          kind,
          field(frames.inlined) === 1 && "inlined",
        ];
  return (
    <>
      <div class="name">{name === 0 ? "all" : analysis.names.short(name, 240)}</div>
      <div class="place">{places.filter(Boolean).join(" · ")}</div>
    </>
  );
}
