// Perfetto's trace processor reads the FXT that flamekit writes, and the protobuf that it reads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { event, nameProcess, nameThread, trace } from "../support/fxt.ts";
import { fixture, flamekit, root } from "../support/run.ts";
import { openInTraceProcessor } from "../support/trace_processor.ts";

const convert = (input: Buffer | string, to: string, ...args: string[]) =>
  flamekit(["--to", to, ...args], { input });
const fold = (input: Buffer | string, ...args: string[]) =>
  convert(input, "folded", "--by", "none", ...args)
    .out.split("\n")
    .slice(0, -1)
    .sort();

const selfTimes = `
  with recursive
    inside as materialized (select parent_id as id, sum(dur) as dur from slice group by parent_id),
    paths(id, path) as (
      select slice.id, replace(slice.name, ';', ':') from slice join thread_track on track_id = thread_track.id
        where depth = 0 and utid not null and thread_track.name is null
      union all
      select slice.id, path || ';' || replace(name, ';', ':') from paths join slice on parent_id = paths.id)
  select path || ' ' || sum(slice.dur - ifnull(inside.dur, 0))
  from paths join slice using (id) left join inside using (id)
  group by path having sum(slice.dur - ifnull(inside.dur, 0)) != 0`;

const faults = "select name || ' ' || value from stats where severity != 'info' and value > 0";

test.each([
  ["spans", fixture("fxt/magic-trace.fxt"), []],
  // Its one flow starts after its thread's last span, which we keep and Perfetto cannot.
  ["fibers, with spans that never end", fixture("fxt/eio.fxt"), ["flow_no_enclosing_slice 1"]],
  ["Chromium's spans", fixture("perfetto/chromium.pftrace"), []],
  ["timed samples", join(root, "examples/search.perf.gz"), []],
])("finds the same self times in %s", async (_, path, complaints) => {
  const input = readFileSync(path);
  const query = await openInTraceProcessor(convert(input, "fxt").bytes);
  expect(fold(input)).not.toEqual([]);
  expect(query(selfTimes).sort()).toEqual(fold(input));
  expect(query(faults)).toEqual(complaints);
});

test("sees that untimed stacks are synthetic, with more names than the string table holds", async () => {
  const input = Array.from({ length: 33_000 }, (_, i) => `main;f${i} ${1 + (i % 7)}\n`).join("");
  const query = await openInTraceProcessor(convert(input, "fxt").bytes);
  expect(query(selfTimes).sort()).toEqual(fold(input));
  expect(query("select name from process where name not null")).toEqual(["synthetic timeline"]);
});

test("finds names, arguments, instants, counters and asynchronous spans", async () => {
  const input = trace(
    nameProcess(10, "server"),
    nameThread(10, 11, "worker"),
    event("complete", 100, "query", {
      category: "db",
      last: 150,
      args: { rows: -3, table: "users", share: 0.5 },
    }),
    event("instant", 120, "miss"),
    event("counter", 130, "heap", { args: { used: 2.5 }, last: 0 }),
    event("async-begin", 90, "request", { last: 7 }),
    event("async-end", 190, "request", { last: 7 }),
  );
  const query = await openInTraceProcessor(convert(input, "fxt").bytes);
  expect(
    query("select printf('%s/%s %d+%d', category, name, ts, dur) from slice order by ts"),
  ).toEqual(["/request 90+100", "db/query 100+50", "/miss 120+0"]);
  expect(
    query(
      "select key || '=' || display_value from slice join args using (arg_set_id) order by key",
    ),
  ).toEqual(["rows=-3", "share=0.5", "table=users"]);
  expect(
    query(
      "select process.name || '/' || thread.name from thread join process using (upid) where tid = 11",
    ),
  ).toEqual(["server/worker"]);
  expect(query("select ts || ' ' || value from counter")).toEqual(["130 2.5"]);
  expect(query(faults)).toEqual([]);
});

test("reads the same spans, at the same times, from protobuf", async () => {
  const input = readFileSync(fixture("perfetto/chromium.pftrace"));
  const slices = "select name || ' ' || ts || '+' || dur from slice order by ts, name";
  const direct = (await openInTraceProcessor(input))(slices);
  expect(direct).toHaveLength(4);
  expect((await openInTraceProcessor(convert(input, "fxt").bytes))(slices)).toEqual(direct);
});

test("counts the same perf samples in protobuf", async () => {
  const input = readFileSync(fixture("perfetto/perf.pftrace"));
  const query = await openInTraceProcessor(input);
  const counts = query(`
    select printf('%d', count(*)) from perf_sample join stack_profile_callsite on callsite_id = stack_profile_callsite.id
    group by frame_id order by count(*)`);
  expect(counts).toEqual(["1", "2"]);
  expect(fold(input, "--metric", "samples").map((line) => line.split(" ").at(-1))).toEqual(counts);
});
