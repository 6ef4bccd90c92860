// Inputs that try the Parquet writer, and what any reader must then find in its rows.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { HOSTILE, profileOf } from "./hostile.ts";
import { TRACE } from "./kinds.ts";
import { encodeProfile, namedLocations, packed } from "./pprof.ts";
import { fixture, flamekit } from "./run.ts";

const lines = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");

/** Times that jump by every width of number, both ways, and some spans without labels. */
export const JUMPING_TIMES = Array.from({ length: 300 }, (_, i) =>
  i % 7 === 0 ? BigInt(i) : (i % 2 === 0 ? 1n : -1n) * (1n << BigInt(Math.floor(i / 5) + 3)),
);

const inMicroseconds = (time: bigint) => `${time}e-3`;

export const CASES = {
  spans: TRACE,
  "no samples": readFileSync(fixture("perf-script/no-samples.txt")),
  "no stack": encodeProfile({ 1: { 1: "wall", 2: "count" }, 2: { 2: packed(4) } }),
  "extreme weights":
    "a;most 9223372036854775807\nb;most 9223372036854775807\na;least 0.000000000001\na;owed -2.5\n",
  "invalid text": Buffer.from("main;caf\xe9 1\nmain;caf\xe8 2\nmain;\xed\xa0\x80 4\n", "latin1"),
  "hostile text": profileOf(HOSTILE),
  "repeated labels": encodeProfile({
    1: { 1: "wall", 2: "count" },
    2: {
      1: packed(1),
      2: packed(1),
      3: [
        { 1: "zone", 2: "b" },
        { 1: "size", 3: 100, 4: "bytes" },
        { 1: "zone", 2: 'a"' },
      ],
    },
    ...namedLocations("main"),
  }),
  "jumping times": JSON.stringify(
    JUMPING_TIMES.map((time, tid) => ({
      ph: "X",
      pid: 1,
      tid,
      name: "f",
      ts: inMicroseconds(time),
      dur: 1,
    })),
  ).replaceAll(/"(-?\d+e-3)"/g, "$1"),
  "a deep stack": `${"f;g;".repeat(150_000)}leaf 3\nf;shallow 1\n`,
  "many names": lines(140_000, (i) => `main;f${i} ${i + 1}`),
  "long names": lines(40, (i) => `main;${String(i).padEnd(500_000, "x")} 1`),
} satisfies Record<string, string | Buffer>;

/** A decimal's digits, with the twelve places that the column has. */
export function digitsOf(decimal: string) {
  const [whole = "", places = ""] = decimal.split(".");
  return BigInt(whole + places.padEnd(12, "0"));
}

export interface WeighedStack {
  metric: string;
  is_default: boolean;
  root: string | null;
  stack: string[];
  weight: bigint;
}

function sumsOf(entries: [string, bigint][]) {
  const sums = new Map<string, bigint>();
  for (const [key, weight] of entries) sums.set(key, (sums.get(key) ?? 0n) + weight);
  return [...sums].flatMap(([key, sum]) => (sum === 0n ? [] : [`${key} ${sum}`])).sort();
}

/** Each metric has the total that `info` gives, and the default one the stacks of `--to folded`. */
export function expectSameAsFlamekit(
  rows: WeighedStack[],
  args: string[],
  input?: string | Buffer,
) {
  const info = flamekit(["info", "--json", ...args], { input }).out;
  const { metrics } = JSON.parse(info.replaceAll(/"total": ?([-\d.]+)/g, '"total":"$1"')) as {
    metrics: { name: string; total: string }[];
  };
  const isListed = (row: WeighedStack) =>
    !row.metric.endsWith("/samples") || metrics.some(({ name }) => name === row.metric);
  expect(sumsOf(rows.filter(isListed).map((row) => [row.metric, row.weight]))).toEqual(
    sumsOf(metrics.map(({ name, total }) => [name, digitsOf(total)])),
  );

  const spelled = ({ root, stack }: WeighedStack) =>
    (root === null ? stack : [root, ...stack])
      .map((name) => name.replaceAll(";", ":").replaceAll(/[\r\n]/g, " "))
      .join(";") || "[no stack]";
  const folded = flamekit([...args, "--to", "folded"], { input })
    .out.split("\n")
    .filter(Boolean);
  expect(
    sumsOf(rows.filter((row) => row.is_default).map((row) => [spelled(row), row.weight])),
  ).toEqual(
    sumsOf(
      folded.map((line) => [
        line.slice(0, line.lastIndexOf(" ")).replaceAll(/_\[[kjiw]\](?=;|$)/g, ""),
        digitsOf(line.slice(line.lastIndexOf(" ") + 1)),
      ]),
    ),
  );
}
