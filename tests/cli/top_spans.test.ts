// flamekit top --spans and --by-label, and the labels in flamekit info.
import { describe, expect, test } from "vitest";
import { encodeProfile, namedLocations, packed } from "../support/pprof.ts";
import { flamekit } from "../support/run.ts";

type Row = Record<string, unknown>;

/** Times are in microseconds. */
const span = (name: string, ts: number, dur: number, args?: Row) =>
  ({ ph: "X", pid: 1, tid: 1, name, ts, dur, args }) as Row;
const on = (events: Row[], ...args: string[]) => flamekit(args, { input: JSON.stringify(events) });
const report = (events: Row[], ...args: string[]) =>
  JSON.parse(on(events, "top", "--json", ...args).out) as Row & { rows: Row[] };
const columns = (events: Row[], keys: string, ...args: string[]) =>
  report(events, ...args).rows.map((row) => keys.split(" ").map((key) => row[key]));

const REQUESTS = [
  span("request", 0, 100, { route: "/a" }),
  span("parse", 10, 40),
  span("lex", 20, 10),
  span("request", 200, 300, { route: "/b" }),
  span("request", 600, 20, { route: "/a" }),
  span("request", 700, 5),
];

describe("--spans", () => {
  test("gives each name's count, total, mean, percentiles and maximum", () => {
    expect(on(REQUESTS, "top", "--spans").out).toBe(`425 µs

Count   Total    Mean    p50     p90     p99     Max  Span
    4  425 µs  106 µs  60 µs  240 µs  294 µs  300 µs  request
    1   40 µs   40 µs  40 µs   40 µs   40 µs   40 µs  parse
    1   10 µs   10 µs  10 µs   10 µs   10 µs   10 µs  lex
`);
    expect(on(REQUESTS, "top", "--spans", "--csv", "-n1").out).toBe(
      "count,total,mean,p50,p90,p99,max,self,covered,nested,unfinished,name\n" +
        "4,425000,106250,60000,240000,294000,300000,385000,425000,0,0,request\n",
    );
    expect(on(REQUESTS, "top", "--spans", "--markdown").out).toContain("| 300 µs | `request` |");
  });

  test("sorts by any figure", () => {
    const events = [
      ...[1, 1, 1, 1].map((dur, i) => span("often", i * 10, dur)),
      ...[1, 1, 50].map((dur, i) => span("spiky", 100 + i * 10, dur)),
      ...[40, 40].map((dur, i) => span("steady", 200 + i * 50, dur)),
    ];
    const first = (order: string) => report(events, "--spans", "--sort", order).rows[0]!.name;
    expect(["count", "name", "max", "p99", "p90"].map(first).join()).toBe(
      "often,often,spiky,spiky,spiky",
    );
    expect(new Set(["total", "self", "mean", "p50"].map(first))).toEqual(new Set(["steady"]));
  });

  test("adds up a name inside itself, and also gives the time that it covers, as top does", () => {
    const events = [span("f", 0, 10), span("g", 1, 8), span("f", 2, 4)];
    expect(columns(events, "name count nested covered total mean", "--spans")[0]).toEqual([
      ...["f", 2, 1],
      ...[report(events, "--sort", "total").rows[0]!.total, 14_000, 7000],
    ]);
    expect(on(events, "top", "--spans").out).toMatch(/f +1 nested\n/);
  });

  test("keeps the guessed length of an unfinished span out of the percentiles", () => {
    const begin = (name: string, ts: number) => ({ ph: "B", pid: 1, tid: 1, name, ts });
    const events = [span("job", 0, 4), begin("job", 10), begin("wait", 11), span("tick", 99, 1)];
    expect(columns(events, "name count unfinished total max", "--spans")).toEqual([
      ["job", 2, 1, 94_000, 4000],
      ["wait", 1, 1, 89_000, null],
      ["tick", 1, 0, 1000, 1000],
    ]);
  });

  test.each([
    ["--time 25us..210us", "request 400,parse 40,lex 10"],
    ["--time 50us..200us", "request 100"],
    ["--focus parse", "parse 40,lex 10"],
    ["--ignore lex", "request 425,parse 40"],
    ["--hide parse", "request 425,lex 10"],
    ["--hide request", "parse 40,lex 10"],
    ["--show-from parse --hide parse", "lex 10"],
    ["--prune-from parse", "request 425,parse 40"],
    ["--label route=/a", "request 120"],
    ["--rename parse|lex=read", "request 425,read 50"],
    ["--focus nothing", ""],
  ])("%s changes no span's duration", (filter, wanted) => {
    const { rows } = report(REQUESTS, "--spans", ...filter.split(" "));
    expect(rows.map((row) => `${String(row.name)} ${Number(row.total) / 1000}`).join()).toBe(
      wanted,
    );
  });

  test("lists asynchronous spans and summaries apart, and says where they are", () => {
    const edge = (ph: string, id: number, ts: number) => ({ ph, name: "get", cat: "c", id, ts });
    const events = [
      span("work", 0, 5),
      span("Total work", 0, 6, { "avg ms": 0, count: 1 }),
      ...[edge("b", 1, 0), edge("b", 2, 1), edge("e", 2, 3), edge("e", 1, 10)],
    ];
    const rows = (...args: string[]) => columns(events, "name count total", "--spans", ...args);
    expect(rows()).toEqual([["work", 1, 5000]]);
    expect(rows("--metric", "async-time")).toEqual([["get", 2, 12_000]]);
    expect(rows("--metric", "summary-time")).toEqual([["Total work", 1, 6000]]);
    expect(on(events, "top", "--spans").out).toContain("--metric async-time and --metric summary");
    expect(on(events, "top", "--spans", "--csv").err).toContain("--metric async-time");
  });

  test("sums up the pauses of OCaml's collector, whatever lies around them", () => {
    const events = [
      span("handle", 0, 100),
      ...[span("stw_leader", 10, 6), span("minor", 11, 4)],
      ...[span("major", 30, 20), span("stw_handler", 31, 2)],
      span("domain_condition_wait", 200, 50),
    ];
    expect(on(events, "top", "--spans").out).toContain(
      "\n2 GC pauses: mean 13 µs, p50 13 µs, p90 18.6 µs, p99 19.9 µs, max 20 µs\n",
    );
    expect(report(events, "--spans")).toMatchObject({ outermost_total: 26_000 });
    expect(on(REQUESTS, "top", "--spans").out).not.toContain("GC");
  });

  test("says what to do instead of what cannot be done", () => {
    const folded = flamekit(["top", "--spans"], { input: "a;b 1\n" });
    expect(folded).toMatchObject({ status: 1, out: "" });
    expect(folded.err).toContain("leave out --spans");
    for (const [args, cure] of [
      ["--sort p99", "add --spans"],
      ["--spans --tree", "pass one of them"],
      ["--spans --metric bytes", "one of: time"],
      ["--spans --root-label route", "pass --by-label"],
    ] as const) {
      const { status, err } = on(REQUESTS, "top", ...args.split(" "));
      expect([status, err.includes(cure)], args).toEqual([2, true]);
    }
  });
});

describe("--by-label", () => {
  test("splits the cost as --label does, with a row for the rest", () => {
    expect(on(REQUESTS, "top", "--by-label", "route").out).toBe(`425 µs
By route: 2 values

 Total      %  Value       Hottest function
300 µs  70.6%  /b          request (100%)
 80 µs  18.8%  /a          request (100%)
 45 µs  10.6%  [no route]  parse (66.7%)

A span's label covers only its self time; add --spans for whole durations
`);
    expect(columns(REQUESTS, "value total", "--by-label", "route")).toEqual([
      ["/b", report(REQUESTS, "--label", "route=/b").total],
      ["/a", report(REQUESTS, "--label", "route=/a").total],
      [null, 45_000],
    ]);
  });

  test("with --spans, gives the durations of each value", () => {
    expect(columns(REQUESTS, "name value count max", "--spans", "--by-label", "route")).toEqual([
      ["request", "/b", 1, 300_000],
      ["request", "/a", 2, 100_000],
      ["request", null, 1, 5000],
    ]);
  });

  test("counts a row once if it has the key twice, and sorts numbers by size", () => {
    const edge = (ph: string, ts: number, n: number) => ({ ph, name: "f", ts, args: { n, ts } });
    const events = [
      ...[edge("B", 0, 10), edge("E", 1, 9), edge("B", 2, 9), edge("E", 4, 10)],
      ...[edge("B", 5, 10), edge("E", 9, 10), edge("B", 10, 9), edge("E", 18, 9)],
    ];
    expect(columns(events, "value total", "--by-label", "n", "--sort", "name")).toEqual([
      ["9", 8000],
      ["10", 4000],
      ["9, 10", 3000],
    ]);
    expect(labelsOf(events).find(({ key }) => key === "n")).toMatchObject({ total: 15_000 });
  });

  test("finds the labels of begins and ends that come out of order, or never end", () => {
    const edge = (ph: string, ts: number, args?: Row) => ({ ph, name: "f", ts, args });
    const events = [edge("B", 2), edge("E", 5, { k: "inner" }), edge("B", 0, { k: "outer" })];
    const totals = (key: string) => columns(events, "value total", "--by-label", key).join(" ");
    expect(totals("k")).toBe("inner,3000 outer,2000");
    expect(totals("unfinished")).toBe(",3000 true,2000");
  });

  test("keeps a number's unit", () => {
    const sample = (count: number, unit: string) => ({
      1: packed(1),
      2: count,
      3: { 1: "size", 3: 4, 4: unit },
    });
    const input = encodeProfile({
      1: { 1: "samples", 2: "count" },
      2: [sample(3, "bytes"), sample(1, "words")],
      ...namedLocations("main"),
    });
    const top = (style: string) => flamekit(["top", "--by-label", "size", style], { input }).out;
    expect(top("--markdown")).toContain("| 3 | 75.0% | `4 bytes` |");
    expect(top("--csv")).toBe(
      "total,total_share,samples,value,value_unit,hottest_function,hottest_self\n" +
        "3,0.75,3,4,bytes,main,3\n1,0.25,1,4,words,main,1\n",
    );
  });

  test("shows both ends of a long value, and gives scripts all of it", () => {
    const file = `/usr/${"deep/".repeat(30)}vector.h`;
    const events = [span("parse", 0, 1, { file })];
    expect(on(events, "top", "--by-label", "file").out).toMatch(/ \/usr\/\S+…\S+\/vector\.h /);
    expect(columns(events, "value", "--by-label", "file")).toEqual([[file]]);
  });

  test("names the nearest keys, or the metric that has the key", () => {
    const { status, err } = on(REQUESTS, "top", "--by-label", "rotue");
    expect(status).toBe(1);
    expect(err).toContain('the nearest: "route"');
    const events = [...REQUESTS, { ph: "i", name: "log", ts: 1, args: { level: "warn" } }];
    expect(on(events, "top", "--by-label", "level").out).toContain("try --metric events");
  });
});

const labelsOf = (events: Row[], ...args: string[]) =>
  (JSON.parse(on(events, "info", "--json", ...args).out) as { labels: Row[] }).labels;

describe("info", () => {
  test("lists the keys with their heaviest values", () => {
    const events = [...REQUESTS, { ph: "i", name: "log", ts: 1, args: { level: "warn" } }];
    expect(on(events, "info").out).toContain(`
Labels (2)
  route  89.4%             2 values  /b (70.6%), /a (18.8%)
  level   100%  of events   1 value  warn (100%)
`);
    expect(labelsOf(REQUESTS)).toEqual([
      {
        ...{ key: "route", metric: "time", total: 380_000, distinct: 2, has_more: false },
        values: [
          { value: "/b", total: 300_000 },
          { value: "/a", total: 80_000 },
        ],
      },
    ]);
    expect(on([span("f", 0, 1)], "info").out).not.toContain("Labels");
  });

  test("keeps only a key's first thousand values, unless a filter needs them", () => {
    const events = Array.from({ length: 1500 }, (_, i) =>
      span("f", i, 1, { id: i % 10 === 0 ? "hot" : i, zone: i < 1499 ? "near" : "far" }),
    );
    const [id, zone] = labelsOf(events);
    expect(id).toMatchObject({ total: 1_500_000, distinct: 1000, has_more: true });
    expect((id!.values as Row[])[0]).toEqual({ value: "hot", total: 150_000 });
    expect(zone).toMatchObject({ distinct: 2, has_more: false });
    expect(labelsOf(events, "--label", "id=1499")[0]).toMatchObject({ total: 1000 });
    expect(report(events, "--by-label", "id").rows).toHaveLength(1351);
    expect(columns(events, "count", "--spans", "--label", "id=1499")).toEqual([[1]]);
  });
});
