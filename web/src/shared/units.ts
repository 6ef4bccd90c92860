// Amounts written for people, as src/model/units.cpp writes them.

const STEPS: Record<string, readonly string[] | undefined> = {
  ns: ["ns", "µs", "ms", "s"],
  bytes: ["B", "kB", "MB", "GB", "TB", "PB"],
};

/** Halves round away from zero. */
function roundToPlaces(value: number, places: number): number {
  const scale = 10 ** places;
  return (Math.sign(value) * Math.round(Math.abs(value) * scale)) / scale + 0;
}

function groupDigits(amount: number): string {
  // The first use of a locale takes a browser 20 ms, so plain numbers do without.
  const [, whole, fraction = ""] = /^(-?\d+)(\.\d{1,12})?$/.exec(String(amount)) ?? [];
  return whole === undefined
    ? amount.toLocaleString("en-US", { maximumFractionDigits: 12 })
    : whole.replace(/\B(?=(\d{3})+$)/g, ",") + fraction;
}

/** Three significant digits, in the largest step that keeps the number at one or more. */
function formatInSteps(amount: number, steps: readonly string[]): string {
  let step = 0;
  for (; Math.abs(amount) >= 999.5 && step + 1 < steps.length; step++) amount /= 1000;
  const places = Math.abs(amount) >= 100 ? 0 : Math.abs(amount) >= 10 ? 1 : 2;
  return `${groupDigits(roundToPlaces(amount, places))} ${steps[step] ?? ""}`;
}

/** `1.24 s`, `38 MB`, `1,234 samples`; a bare number where the unit is unknown. */
export function formatQuantity(amount: number, unit: string): string {
  const steps = STEPS[unit];
  if (Array.isArray(steps)) return formatInSteps(amount, steps);
  if (unit === "count") return groupDigits(amount);
  return `${groupDigits(amount)} ${amount === 1 ? unit.replace(/s$/, "") : unit}`;
}

/** What follows an amount to name its metric: ` of cpu-clock`, ` (Ir)`, or nothing. */
export function metricSuffix({ name, unit }: { name: string; unit: string }): string {
  if (name === unit || name === "time") return "";
  // A name such as Callgrind's `Ir` is another word for the unit, and no thing that is measured.
  const renamesUnit = unit !== "count" && (name.startsWith(unit) || /^[A-Z]/.test(name));
  return renamesUnit ? ` (${name})` : ` of ${name}`;
}

/** `12.3%`, with more places for small shares. */
export function formatShare(fraction: number): string {
  const percent = fraction * 100;
  if (percent > 0 && percent < 0.005) return "<0.01%";
  return `${String(roundToPlaces(percent, Math.abs(percent) >= 10 ? 1 : 2))}%`;
}
