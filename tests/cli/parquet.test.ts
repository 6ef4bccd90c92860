// The Parquet writer, through a small reader of our own. tests/interop has DuckDB and Spark read it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readParquet } from "../support/parquet.ts";
import { CASES, digitsOf, expectSameAsFlamekit, JUMPING_TIMES } from "../support/parquet_cases.ts";
import { encodeProfile, namedLocations, packed } from "../support/pprof.ts";
import { fixture, flamekit, scratch } from "../support/run.ts";

function convert(args: string[], input?: string | Buffer) {
  const done = flamekit([...args, "--to", "parquet"], { input });
  expect(done.status, done.err).toBe(0);
  return { ...readParquet(done.bytes), err: done.err };
}

const PERF = fixture("perf-script/recorded-default.txt");
const PPROF = fixture("pprof/inlined-and-labelled.pb");

describe("totals and stacks are flamekit's own", () => {
  test.for([
    "spans",
    "no stack",
    "extreme weights",
    "invalid text",
    "hostile text",
    "a deep stack",
  ] as const)("with %s", (name) =>
    expectSameAsFlamekit(convert([], CASES[name]).rows, [], CASES[name]),
  );

  test.for([
    "perf-script/recorded-default.txt",
    "perf-script/recorded-default.txt --by thread",
    "perf-script/recorded-default.txt --reverse --by none",
    "perf-script/recorded-default.txt --metric samples",
    "perf-script/recorded-default.txt pprof/inlined-and-labelled.pb",
    "perf-script/recorded-default.txt sample/threads.txt",
    "pprof/inlined-and-labelled.pb --hide main",
    "perf-script/two-events.txt",
    "sample/threads.txt",
    "chrome-trace/devtools.json --reverse",
  ])("of %s", (words) => {
    const args = words.split(" ").map((word) => (word.includes("/") ? fixture(word) : word));
    expectSameAsFlamekit(convert(args).rows, args);
  });
});

test("a span has its start, its duration, its self time, its thread and its labels", () => {
  const { rows, err } = convert([], CASES.spans);
  expect(rows.find((row) => row.is_default)).toEqual({
    input: "standard input",
    kind: "span",
    time: 1_700_000_000_000_000_001n,
    dur: 10_000n,
    metric: "time",
    unit: "ns",
    measure: "running time",
    is_default: true,
    weight: digitsOf("6999"),
    root: null,
    stack: ["run"],
    process: "worker",
    pid: 1n,
    thread: "worker",
    tid: 2n,
    keys: ["n", "type"],
    values: ["3", "full"],
  });
  expect(rows).toHaveLength(6);
  expect(
    ["async-time", "events"].map((name) => rows.find((row) => row.metric === name)),
  ).toMatchObject([
    { kind: "span", metric: "async-time", dur: 29_000n, stack: ["request"], tid: null },
    { kind: "instant", metric: "events", dur: null, weight: digitsOf("1") },
  ]);
  expect(err).toContain("the output leaves out: counters");
});

test("an allocation lasts until it is freed", () => {
  const { rows } = convert([fixture("memtrace/two-domains.ctf")]);
  const lifetimes = rows.filter((row) => row.kind === "allocation").map((row) => row.dur);
  expect(lifetimes).toContain(null);
  expect(lifetimes.some((dur) => dur !== null && dur > 0n)).toBe(true);
});

test("times are exact, however far apart", () => {
  const { rows, groups } = convert([], CASES["jumping times"]);
  expect(rows.map((row) => row.time)).toEqual(rows.map((row) => JUMPING_TIMES[Number(row.tid)]));
  expect(rows).toHaveLength(JUMPING_TIMES.length);
  expect(groups[0]?.bounds.time).toEqual([-(1n << 62n), 1n << 62n]);
});

test("what the input does not say is null, or empty", () => {
  const unknown = {
    time: null,
    dur: null,
    root: null,
    process: null,
    pid: null,
    thread: null,
    tid: null,
  };
  expect(convert([], CASES["no stack"]).rows).toMatchObject([{ ...unknown, stack: [], keys: [] }]);
});

test("each row names its input, and metrics that measure the same say so", () => {
  const inputs = convert([PERF, PPROF]).rows.map((row) => row.input);
  expect(new Set(inputs)).toEqual(new Set([PERF, PPROF]));
  const defaults = [PERF, PPROF].map((path) => convert([path]).rows.find((row) => row.is_default));
  expect(defaults).toMatchObject([
    { metric: "cpu-clock", measure: "running time" },
    { metric: "cpu", measure: "running time" },
  ]);
});

test("names stay whole", () => {
  const input = encodeProfile({
    1: { 1: "wall", 2: "count" },
    2: { 1: packed(2, 1), 2: packed(1) },
    ...namedLocations("a;b c", "two\nlines"),
  });
  expect(convert([], input).rows[0]?.stack).toEqual(["a;b c", "two\nlines"]);
  expect(convert([], "run (job.py:3);step (job.py:9) 1\n").rows[0]?.stack).toEqual([
    "run (job.py:3)",
    "step (job.py:9)",
  ]);
});

test("the values of a repeated key become one array", () => {
  expect(convert([], CASES["repeated labels"]).rows).toMatchObject([
    { keys: ["size", "zone"], values: ["100", '["b","a\\""]'] },
  ]);
});

test("keys that differ only in invalid bytes are one key", () => {
  const input = Buffer.from(
    encodeProfile({
      1: { 1: "wall", 2: "count" },
      2: {
        2: packed(1),
        3: [
          { 1: "keyA", 2: "x" },
          { 1: "keyB", 2: "y" },
        ],
      },
    })
      .toString("latin1")
      .replace("keyA", "key\xfe")
      .replace("keyB", "key\xff"),
    "latin1",
  );
  expect(convert([], input).rows).toMatchObject([{ keys: ["key\ufffd"], values: ['["x","y"]'] }]);
});

test("statistics follow each type's order", () => {
  expect(convert([], `${CASES["extreme weights"]}é 1\n`).groups[0]?.bounds).toMatchObject({
    weight: [digitsOf("-2.5"), digitsOf("9223372036854775807")],
    stack: ["a", "é"],
    is_default: [true, true],
    time: [],
  });
});

test("a row group ends after many rows, and the next has its own dictionaries", () => {
  const { rows, groups } = convert([], CASES["many names"]);
  expect(groups.map((group) => group.rows.length)).toEqual([131_072, 8_928]);
  expect(
    rows.find((row, i) => row.stack.join() !== `main,f${i}` || row.weight !== digitsOf(`${i + 1}`)),
  ).toBe(undefined);
  expect(groups[1]?.bounds.weight).toEqual(["131073", "140000"].map(digitsOf));
});

test("a row group ends when its dictionaries are large, and long names stay out of the footer", () => {
  const { rows, groups } = convert([], CASES["long names"]);
  expect(groups.map((group) => group.rows.length)).toEqual([34, 6]);
  expect(groups[0]?.bounds.stack).toEqual([]);
  expectSameAsFlamekit(rows, [], CASES["long names"]);
});

test("a profile without samples has the same schema as any other", () => {
  const { rows, schema } = convert([], CASES["no samples"]);
  expect(rows).toEqual([]);
  const plain = (elements: typeof schema) => elements.map((element) => String(element.bytes(4)));
  expect(plain(schema)).toEqual(plain(convert([PERF]).schema));
});

test("a file and a pipe get the same bytes, with any number of threads", () => {
  const path = join(scratch(), "out.parquet");
  const inputs = Array<string>(20).fill(PERF);
  expect(flamekit([...inputs, "-j", "1", "-o", path]).status).toBe(0);
  expect(flamekit([...inputs, "-j", "4", "--to", "parquet"]).bytes.equals(readFileSync(path))).toBe(
    true,
  );
});

test.for(["spans", "no samples"] as const)("one of %s is refused as an input, by name", (name) => {
  const path = join(scratch(), "rows");
  writeFileSync(path, flamekit(["--to", "parquet"], { input: CASES[name] }).bytes);
  const { status, err } = flamekit([path]);
  expect(status).toBe(1);
  expect(err).toContain("it looks like a Parquet file");
});
