import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatQuantity, formatShare, metricSuffix } from "../../web/src/shared/units";
import { root } from "../support/run";

const vectors = readFileSync(join(root, "tests/vectors/quantities.tsv"), "utf8")
  .split("\n")
  .map((line) => line.split("\t"))
  .filter(([amount = ""]) => /^-?\d/.test(amount))
  // A browser's numbers are doubles.
  .filter(([amount]) => Math.abs(Number(amount)) < Number.MAX_SAFE_INTEGER);

test.each(vectors)("%s %s reads %s, as it does in C++", (amount, unit, text) => {
  expect(
    unit === "share" ? formatShare(Number(amount)) : formatQuantity(Number(amount), unit),
  ).toBe(text);
});

test.for([
  { name: "samples", unit: "samples", suffix: "" },
  { name: "time", unit: "ns", suffix: "" },
  { name: "cpu-clock", unit: "samples", suffix: " of cpu-clock" },
  { name: "Ir", unit: "instructions", suffix: " (Ir)" },
  { name: "cycles:u", unit: "cycles", suffix: " (cycles:u)" },
])("an amount of $name names its metric once, as it does in C++", ({ suffix, ...metric }) => {
  expect(metricSuffix(metric)).toBe(suffix);
});
