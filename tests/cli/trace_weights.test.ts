// Work in a trace is counted once, and what the recording lost is said.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { event, trace } from "../support/fxt.ts";
import { fixture, flamekit, scratch } from "../support/run.ts";

const fold = (input: string, ...args: string[]) => flamekit(["--to", "folded", ...args], { input });
const span = (name: string, ts: number, dur: number, more = {}) => ({
  ph: "X",
  name,
  ts,
  dur,
  ...more,
});
const foldEvents = (...events: object[]) => fold(JSON.stringify(events));
const total = (folded: string) =>
  [...folded.matchAll(/ (\d+)$/gm)].reduce((sum, [, weight]) => sum + Number(weight), 0);

describe.each([
  ["clang-totals", 10_000_000, 22_000_000],
  ["pytorch", 70_000, 500_000],
  ["bazel", 630_000, 480_000],
])("the summaries of %s", (name, work, summaries) => {
  test.each(["json", "fxt", "ctf", "flame", "json --by thread"])("stay apart in %s", (output) => {
    const [extension = "", ...args] = output.split(" ");
    const copy = join(scratch(), `copy.${extension}`);
    flamekit([fixture(`chrome-trace/${name}.json`), "-o", copy, ...args]);
    expect(total(fold("", copy).out)).toBe(work);
    expect(total(fold("", copy, "--metric", "summary-time").out)).toBe(summaries);
  });
});

test("a span that only has a summary's name or category is work", () => {
  const { out } = foldEvents(
    span("Total price", 0, 1, { tid: 1, args: { count: 3 } }),
    span("step", 0, 2, { tid: 2, cat: "Trace" }),
  );
  expect(out).toBe("Total price 1000\nstep 2000\n");
});

test("a summary on a thread that works is no parent", () => {
  const summary = span("path", 0, 9, { cat: "critical path component" });
  expect(foldEvents(summary, span("link", 1, 2)).out).toBe("link 2000\n");
});

test("the samples of a second event are a metric of that name", () => {
  const input = readFileSync(fixture("chrome-trace/two-events.json"), "utf8");
  expect(fold(input, "--metric", "samples").out).toBe("main;grind 3\nmain;sift 1\n");
  expect(fold(input, "--metric", "page-faults/samples").out).toBe("main;sift 2\n");
  expect(fold(input, "--metric", "page-faults").out).toBe("main;sift 1800000\n");
});

describe("spans that overlap", () => {
  test("are split, and each keeps its length", () => {
    const { out, err } = foldEvents(span("a", 0, 100), span("b", 20, 90), span("c", 50, 20));
    expect(out).toBe("a 20000\na;b 60000\na;b;c 20000\nb 10000\n");
    expect(err).toContain('split a span that overlaps another without lying inside it: "b"');
  });

  test("by no more than rounding follow one another", () => {
    expect(foldEvents(span("a", 0, 10), span("b", 9, 11)).out).toBe("a 10000\nb 10000\n");
  });

  test("weigh the time that they cover, however they lie", () => {
    let seed = 1;
    const random = (limit: number) => (seed = (seed * 48271) % 0x7fffffff) % limit;
    for (const longest of [10, 100, 5000]) {
      const spans = Array.from({ length: 400 }, () =>
        span(`f${random(3)}`, random(5000), random(longest)),
      );
      const covered = new Set(
        spans.flatMap(({ ts, dur }) => Array.from({ length: dur }, (_, i) => ts + i)),
      );
      expect(total(foldEvents(...spans).out)).toBe(covered.size * 1000);
    }
  });
});

test("a span of negative length is reported", () => {
  const { out, err } = foldEvents(span("a", 0, 9), span("back", 5, -3));
  expect(out).toBe("a 9000\n");
  expect(err).toContain('a span ends before it starts, and counts as no time: "back"');
});

test.each([
  ["Fuchsia", trace(event("complete", 9, "back", { last: 5 }))],
  [
    "Firefox",
    readFileSync(fixture("firefox/gecko.json"), "utf8").replace("[6, 2, 6, 1", "[6, 6, 2, 1"),
  ],
])("so is one in %s's format", (_, input) => {
  expect(flamekit(["--to", "folded"], { input }).err).toContain("a span ends before it starts");
});

test("Chromium's word on what it lost is passed on", () => {
  const traceEvents = [span("a", 0, 1)];
  const withLosses = (count: number) =>
    JSON.stringify({
      traceEvents,
      metadata: { trace_processor_stats: { traced_buf: [{}, { chunks_discarded: count }] } },
    });
  expect(fold(withLosses(7)).err).toContain("later events are missing: chunks_discarded is 7");
  expect(fold(withLosses(0), "--strict").status).toBe(0);
  expect(foldEvents(...traceEvents, { ph: "M", name: "trace_buffer_overflowed" }).err).toContain(
    "a trace buffer filled up",
  );
});
