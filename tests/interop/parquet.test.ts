// DuckDB, PyArrow and Spark read what flamekit writes, and Spark takes a fleet through the example.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { FIRST_FIXTURES } from "../support/formats.ts";
import { CASES, digitsOf, expectSameAsFlamekit, JUMPING_TIMES } from "../support/parquet_cases.ts";
import { binary, fixture, flamekit, root, run, sharedScratch } from "../support/run.ts";
import { BAD_FILE, BAD_SERVICE, SERVICES, writeFleet } from "./fleet.ts";

interface Row {
  input: string;
  kind: string;
  metric: string;
  measure: string;
  dur: string | null;
  is_default: boolean;
  root: string | null;
  stack: string[];
  weight: string;
  time: string | null;
  labels: Record<string, string>;
}

interface Found {
  rows: Row[];
  totals: Pick<Row, "input" | "metric" | "weight">[];
  counts: string[];
  recipes: Record<string, unknown>[][];
}

const folder = sharedScratch();
const within = (...names: string[]) => join(folder, ...names);
const INPUTS = [...Object.keys(CASES), ...FIRST_FIXTURES];
const READERS = ["duckdb", "pyarrow", "spark"] as const;

// Two executors, each a process of its own. No task starts before both are there.
const SPARK_SETTINGS = {
  "spark.master": "local-cluster[2,1,1024]",
  "spark.cores.max": 2,
  "spark.scheduler.minRegisteredResourcesRatio": 1,
  "spark.scheduler.maxRegisteredResourcesWaitingTime": "10m",
  "spark.ui.enabled": false,
  "spark.ui.showConsoleProgress": false,
  "spark.sql.shuffle.partitions": 2,
  "spark.local.dir": folder,
  "spark.eventLog.enabled": true,
  "spark.eventLog.dir": within("events"),
  "spark.eventLog.compress": false,
  "spark.eventLog.rolling.enabled": false,
  // The optimizing compiler would take longer than the work.
  "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
  "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
};

function convertInputs() {
  cpSync(fixture(""), within("inputs"), { recursive: true });
  for (const [name, content] of Object.entries(CASES))
    writeFileSync(within("inputs", name), content);
  mkdirSync(within("tables"));
  INPUTS.forEach((name, i) => {
    const done = flamekit([name, "-o", within("tables", `${i}.parquet`)], {
      cwd: within("inputs"),
    });
    expect(done.status, done.err).toBe(0);
  });
}

function writeRecipes() {
  const page = readFileSync(join(root, "docs/formats/parquet.md"), "utf8");
  const blocks = (language: string) =>
    [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(
      ([, code]) => code,
    );
  writeFileSync(
    within("recipes.json"),
    JSON.stringify({ sql: blocks("sql"), python: blocks("python") }),
  );
}

function runReader(reader: string, ...args: string[]) {
  // PyArrow comes with Spark.
  const tool = reader === "duckdb" ? "duckdb" : "spark";
  const python = join(process.env.FLAMEKIT_INTEROP ?? "", tool, "bin/python");
  return run(python, [join(import.meta.dirname, "parquet_readers.py"), reader, ...args], {
    cwd: folder,
    timeout: 600_000,
    env: {
      PATH: `${dirname(binary)}:${process.env.PATH}`,
      PYSPARK_PYTHON: python,
      SPARK_CONF_DIR: folder,
      SPARK_LOCAL_IP: "127.0.0.1",
      SPARK_SCALA_VERSION: "2.13",
    },
  });
}

const found = {} as Record<(typeof READERS)[number], Found>;
let fleet: Map<string, string[]>;
let example: ReturnType<typeof run>;

beforeAll(() => {
  convertInputs();
  writeRecipes();
  fleet = writeFleet(within("profiles"));
  mkdirSync(within("events"));
  const settings = Object.entries(SPARK_SETTINGS).map(([name, value]) => `${name} ${value}\n`);
  writeFileSync(within("spark-defaults.conf"), settings.join(""));

  const exampleCommand = [join(root, "examples/fleet/flame_graphs.py"), "profiles", "graphs"];
  for (const reader of READERS) {
    const done = runReader(reader, ...(reader === "spark" ? exampleCommand : []));
    expect(existsSync(within(`${reader}.json`)), done.err).toBe(true);
    found[reader] = JSON.parse(readFileSync(within(`${reader}.json`), "utf8")) as Found;
    if (reader === "spark") example = done;
  }
}, 900_000);

const rowsOf = (reader: keyof typeof found, input: string) =>
  found[reader].rows.filter((row) => row.input === input);

test.for(INPUTS)("%s has flamekit's totals and stacks in every reader", (input) => {
  const rows = rowsOf("duckdb", input);
  const weighed = rows.map((row) => ({ ...row, weight: digitsOf(row.weight) }));
  expectSameAsFlamekit(weighed, [within("inputs", input)]);

  const totals = new Map<string, bigint>();
  for (const { metric, weight } of weighed) totals.set(metric, (totals.get(metric) ?? 0n) + weight);
  // Spark's maps have no order.
  const spelled = (all: Row[]) =>
    all.map((row) => JSON.stringify({ ...row, labels: Object.entries(row.labels).sort() })).sort();
  const expected = spelled(rows);
  for (const reader of ["pyarrow", "spark"] as const)
    expect(spelled(rowsOf(reader, input)), reader).toEqual(expected);
  for (const reader of READERS) {
    const sums = found[reader].totals.filter((total) => total.input === input);
    expect(new Map(sums.map(({ metric, weight }) => [metric, digitsOf(weight)])), reader).toEqual(
      totals,
    );
  }
});

test("times and labels arrive", () => {
  const rows = rowsOf("duckdb", "jumping times");
  expect(rows.map((row) => row.time).sort()).toEqual(JUMPING_TIMES.map(String).sort());
  expect(rowsOf("duckdb", "repeated labels")[0]?.labels).toEqual({
    size: "100",
    zone: '["b","a\\""]',
  });
});

test.for(["duckdb", "spark"] as const)("%s loses no row by the statistics", (reader) => {
  const negativeTimes = JUMPING_TIMES.filter((time) => time < 0n).length;
  expect(found[reader].counts.map(Number)).toEqual([2, 1, negativeTimes, 1, 1]);
});

test("the manual's recipes answer their questions", () => {
  const timed = found.duckdb.rows.filter((row) => row.is_default);
  const [functions = [], spans = []] = found.duckdb.recipes;
  expect([functions.length, spans.length]).toEqual([10, 10]);
  const heaviest = timed.filter(
    (row) =>
      (row.stack.at(-1) ?? null) === functions[0]?.function && row.measure === "running time",
  );
  expect(digitsOf(String(functions[0]?.self))).toBe(
    heaviest.reduce((sum, row) => sum + digitsOf(row.weight), 0n),
  );
  const durations = timed.filter((row) => row.kind === "span").map((row) => Number(row.dur));
  expect(Number(spans[0]?.dur)).toBe(Math.max(...durations));
  expect(found.spark.recipes[0]).toContainEqual({
    input: "spans",
    "sum(weight)": "11000.000000000000",
  });
});

describe("the fleet example", () => {
  test("is given 10,000 profiles", () => expect([...fleet.values()].flat()).toHaveLength(10_000));

  test.for(Object.entries(SERVICES))("gives flamekit's own merge of %s", ([service, { unit }]) => {
    expect(existsSync(within("graphs", `${service}.svg`)), example.err).toBe(true);
    const written = (extension: string) =>
      readFileSync(within("graphs", service + extension), "utf8");
    const merged = flamekit([...(fleet.get(service) ?? []), "--to", "folded"], {
      cwd: within("profiles"),
    });
    expect(merged.status, merged.err).toBe(0);
    expect(written(".folded")).toBe(merged.out);
    const picture = flamekit(["--unit", unit, "--title", service], { input: merged.out });
    expect(written(".svg")).toBe(picture.out);
  });

  test("names what it left out, and nothing else", () => {
    expect(example.err.match(/^left out .*/gm)).toEqual([
      expect.stringMatching(`^left out ./${BAD_FILE}: .*not a profile`),
      `left out ${BAD_SERVICE}: it holds no profiles with a metric in common`,
    ]);
    expect(example.status).toBe(1);
    expect(existsSync(within("graphs", `${BAD_SERVICE}.svg`))).toBe(false);
  });

  test.for(["convert", "draw"])("has both executors %s", (description) => {
    interface Event {
      Event: string;
      Properties?: Record<string, string>;
      "Stage IDs"?: number[];
      "Stage ID"?: number;
      "Task Info"?: { "Executor ID": string; Failed: boolean };
    }
    const [log = ""] = readdirSync(within("events")).filter((name) => name.startsWith("app-"));
    const events = readFileSync(within("events", log), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as Event);
    const stages = events
      .filter((event) => event.Properties?.["spark.job.description"] === description)
      .flatMap((event) => event["Stage IDs"] ?? []);
    const executors = events
      .filter(
        (event) =>
          event.Event === "SparkListenerTaskEnd" && stages.includes(event["Stage ID"] ?? -1),
      )
      .filter((event) => event["Task Info"]?.Failed === false)
      .map((event) => event["Task Info"]?.["Executor ID"]);
    expect(new Set(executors)).toEqual(new Set(["0", "1"]));
  });
});
