// Ranges of time, spelled as on the command line and for people.
import type { Range } from "../analysis/vocabulary";

const NANOSECONDS: Record<string, number | undefined> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  ms: 1e6,
  s: 1e9,
  "": 1e9,
  m: 60e9,
  h: 3600e9,
};

function parseTime(text: string, missing: number): number {
  if (text.trim() === "") return missing;
  const [, amount, unit = "?"] = /^\s*([\d.]+)\s*(\S*)\s*$/.exec(text) ?? [];
  return Math.round(Number(amount) * (NANOSECONDS[unit] ?? NaN));
}

/** `1.5s..3s`, `..200ms` or `2s..`. */
export function parseRange(text: string): Range | undefined {
  const [start = "", end, extra] = text.split("..");
  const range: Range = [parseTime(start, 0), parseTime(end ?? "?", Infinity)];
  return extra === undefined && range[0] < range[1] ? range : undefined;
}

function unitFor(time: number): [name: string, nanoseconds: number] {
  return time >= 1e9
    ? ["s", 1e9]
    : time >= 1e6
      ? ["ms", 1e6]
      : time >= 1e3
        ? ["µs", 1e3]
        : ["ns", 1];
}

/** Exact. */
export function spellRange(range: Range): string {
  const spell = (time: number): string =>
    `${Number((time / unitFor(time)[1]).toFixed(9))}${unitFor(time)[0].replace("µ", "u")}`;
  return `${range[0] > 0 ? spell(range[0]) : ""}..${Number.isFinite(range[1]) ? spell(range[1]) : ""}`;
}

/** With the digits that tell times `step` apart, in a unit that suits `largest`. */
export function formatTime(time: number, step: number, largest = time): string {
  const [name, size] = unitFor(largest);
  const places = Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9);
  return `${(time / size).toFixed(Math.max(places, 0))} ${name}`;
}

export function describeRange([start, end]: Range): string {
  if (!Number.isFinite(end)) return `from ${formatTime(start, start / 100)}`;
  return `${formatTime(start, (end - start) / 50, end)} – ${formatTime(end, (end - start) / 50)}`;
}

/** Between two times in any order, rounded to about `precision`, so that it is short to spell. */
export function rangeBetween(one: number, other: number, precision: number): Range {
  const grain = 10 ** Math.floor(Math.log10(Math.max(precision, 1)));
  const start = Math.max(Math.round(Math.min(one, other) / grain) * grain, 0);
  return [start, Math.max(Math.round(Math.max(one, other) / grain) * grain, start + grain)];
}
