// The manual's recipes give the same answers in Perfetto's trace processor. They run there as they
// stand, over its own tables in the shape of ours.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture, flamekit, root } from "../support/run.ts";
import { ask, RECIPES, serverTrace, type Value, valuesOf } from "../support/sql.ts";
import { openInTraceProcessor } from "../support/trace_processor.ts";

// Perfetto cannot tell an instant from a span of no length, so both sides leave those out. Nor does
// it know summaries.
const ourSpans = (condition: string) => `CREATE TEMP VIEW span AS
  SELECT id, parent, track, name, time, dur, self_dur, depth, labels,
    replace(metric, 'summary-', '') AS metric
  FROM main.span WHERE dur > 0 AND ${condition};
  CREATE TEMP VIEW sample AS
  SELECT track, time, leaf(stack) AS stack, weight, replace(metric, 'summary-', '') AS metric
  FROM main.sample WHERE kind = 'span' AND weight > 0;`;

// It calls a counter of FXT `name:series:id`, and one of JSON `name series`.
const PERFETTOS_TABLES = `WITH
  inside AS MATERIALIZED (SELECT parent_id AS id, sum(dur) AS dur FROM slice WHERE dur > 0 GROUP BY 1),
  span AS MATERIALIZED (
    SELECT s.id, parent_id AS parent, track_id AS track, s.name, ts AS time, s.dur, depth,
      s.dur - ifnull(inside.dur, 0) AS self_dur, arg_set_id AS labels,
      iif(track_id IN (SELECT id FROM thread_track WHERE name IS NULL), 'time', 'async-time') AS metric
    FROM slice s LEFT JOIN inside USING (id) WHERE s.dur > 0),
  sample AS (SELECT track, time, name AS stack, self_dur AS weight, metric FROM span WHERE self_dur > 0),
  track AS (
    SELECT thread_track.id, tid, pid FROM thread_track JOIN thread USING (utid) LEFT JOIN process USING (upid)),
  flow AS (SELECT slice_out AS source, slice_in AS target FROM main.flow),
  counter AS (
    SELECT iif(name GLOB '*:*:[0-9]*', replace(replace(replace(rtrim(name, ':0123456789'),
      '::', char(1)), ':', ' '), char(1), '::'), name) AS name, NULL AS series, value
    FROM main.counter c JOIN counter_track t ON t.id = c.track_id)`;

const ABOUT_TRACES = [...RECIPES].filter(([, sql]) => /FROM (span|flow|counter)\b/.test(sql));

const inOrder = (rows: Value[][]) =>
  rows
    .map((row) => JSON.stringify(row.map((v) => (typeof v === "number" ? +v.toPrecision(12) : v))))
    .sort();

/** Returns how many recipes had any rows. */
async function compare(trace: Buffer, spans: string) {
  const perfetto = await openInTraceProcessor(trace);
  let answered = 0;
  for (const [question, text] of ABOUT_TRACES) {
    const sql = text.replace(/( LIMIT \d+)?;\s*$/, "").replace("default_metric()", "'time'");
    const ours = ask(trace, ourSpans(spans) + sql);
    const columns = Object.keys(ours[0] ?? {}).map((name) => `"${name}"`);
    const translated = sql
      .replace(
        /label\(labels, '(\w+)'\)/,
        "ifnull(extract_arg(labels, 'args.$1'), extract_arg(labels, '$1'))",
      )
      .replace("median(dur)", "percentile(dur, 50)");
    const theirs = perfetto(
      `${PERFETTOS_TABLES} SELECT json_array(${columns.join()}) || '' FROM (${translated})`,
    ).map((row) => JSON.parse(row) as Value[]);
    expect.soft(inOrder(valuesOf(ours)), question).toEqual(inOrder(theirs));
    if (ours.length > 0) answered++;
  }
  return answered;
}

// Perfetto gives no length to a span that never ends.
const compareAsItIs = (trace: Buffer) => compare(trace, "label(labels, 'unfinished') IS NULL");

const compareConverted = (path: string) =>
  compare(flamekit([path, "--to", "fxt", "--metric", "time"]).bytes, "true");

test("every recipe about traces, on one that has an answer for each", async () => {
  expect(ABOUT_TRACES.length).toBeGreaterThanOrEqual(9);
  expect(await compareAsItIs(serverTrace())).toBe(ABOUT_TRACES.length);
});

const corpus = join(root, "../shared/corpus");
const realTraces = ["chrome-trace", "fxt", "perfetto"]
  .map((format) => join(corpus, format))
  .filter((folder) => existsSync(folder))
  .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
  .filter((path) => !/\.folded|handwritten|perf-samples/.test(path));

// The two read these by different rules, which docs/query.md lists. So they get our FXT of them.
const READ_OTHERWISE =
  /\.fxt|(chrome65-timeline|chrome70-worker|chromium156|clang19-time-trace|ocaml-trace|olly-gc)\.json|chrome-2021/;
const isReadAlike = (path: string) => !READ_OTHERWISE.test(path);

test.each([fixture("perfetto/chromium.pftrace"), ...realTraces.filter(isReadAlike)])(
  "as it is: %s",
  async (path) => expect(await compareAsItIs(readFileSync(path))).toBeGreaterThan(0),
);

test.each([fixture("fxt/olly.fxt"), ...realTraces.filter((path) => !isReadAlike(path))])(
  "converted: %s",
  async (path) => expect(await compareConverted(path)).toBeGreaterThan(0),
);
