// Names and numbers, as tooltips and the details show them.
import type { VNode } from "preact";
import { formatQuantity, formatShare } from "../../shared/units";
import type { Analysis } from "../analysis/analyzer";

export type Fact = readonly [label: string, ...values: string[]];

export function amountOf({ metric }: Analysis, weight: number): string {
  // A sum of fractions is not exact in binary.
  return formatQuantity(Number.isInteger(weight) ? weight : Number(weight.toFixed(3)), metric.unit);
}

/** For a table, whose heading names a unit that is only a noun. */
export function cellOf(analysis: Analysis, weight: number): string {
  const isMeasure = analysis.metric.unit === "ns" || analysis.metric.unit === "bytes";
  return weight === 0
    ? "0"
    : isMeasure
      ? amountOf(analysis, weight)
      : formatQuantity(Number(weight.toFixed(2)), "count");
}

/** Of what the selection keeps. */
export function fractionOf({ costs }: Analysis, weight: number): number {
  return weight / (costs.width.total[0]! || 1);
}

/** With one decimal, so that a column of them lines up. */
export function percentOf(analysis: Analysis, weight: number): string {
  const percent = 100 * fractionOf(analysis, weight);
  return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

export function costFact(analysis: Analysis, label: string, weight: number): Fact {
  return [label, amountOf(analysis, weight), formatShare(fractionOf(analysis, weight))];
}

export function describeChange(before: number, after: number): string {
  if (before === after) return "same";
  if (before === 0 || after === 0) return before === 0 ? "new" : "gone";
  return (after > before ? "+" : "") + formatShare((after - before) / Math.abs(before));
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
  frame,
}: {
  analysis: Analysis;
  name: number;
  frame: number | undefined;
}): VNode {
  const { frames, strings } = analysis.profile;
  const field = (column: Int32Array): number => column[frame ?? -1] ?? 0;
  const file =
    strings[field(frames.file)]! +
    (field(frames.firstLine) > 0 ? `:${field(frames.firstLine)}` : "");
  const kind = ["", "kernel", "JIT", "waker"][field(frames.kind)];
  const places = [
    strings[field(frames.module)],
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
