// The Fuchsia Trace Format: what the fixtures' folded stacks do not show.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  defineString,
  defineThread,
  event,
  log,
  nameProcess,
  nameThread,
  provider,
  record,
  section,
  tickRate,
  trace,
  wakeUp,
  words,
} from "../support/fxt.ts";
import { fixture, flamekit } from "../support/run.ts";

const convert = (input: Buffer | string, to: string, ...args: string[]) =>
  flamekit(["--to", to, ...args], { input });
const fold = (input: Buffer | string, ...args: string[]) => convert(input, "folded", ...args);
const span = (name: string | number, start: number, end: number, options = {}) =>
  event("complete", start, name, { last: end, ...options });

function eventsOf(input: Buffer) {
  const { traceEvents } = JSON.parse(convert(input, "chrome-trace").out) as {
    traceEvents: Record<string, unknown>[];
  };
  return traceEvents;
}

const everything = trace(
  nameProcess(10, "server"),
  nameThread(null, 11, "worker"),
  defineThread(1, 10, 11),
  event("begin", 1000, "query", {
    category: "db",
    args: { rows: -3, big: 2n ** 63n, table: "users", share: 0.5 },
  }),
  event("end", 5000, "", { args: { cached: true, plan: null, at: { pointer: 255 } } }),
  event("instant", 2000, "miss"),
  log(2500, 1, "slow"),
  event("counter", 3000, "heap", { args: { used: 2.5, free: 7 }, last: 0 }),
  event("counter", 3000, "heap", { args: { used: 1 }, last: 4 }),
  event("async-begin", 0, "request", { last: 7 }),
  event("async-end", 9000, "request", { thread: [10, 12], last: 7 }),
);

describe("reading", () => {
  test("keeps the asynchronous ids of each category apart", () => {
    const [net, gfx] = [
      { category: "net", last: 1 },
      { category: "gfx", last: 1 },
    ];
    const input = trace(
      ...[event("async-begin", 0, "fetch", net), event("async-begin", 5, "frame", gfx)],
      ...[event("async-end", 10, "fetch", net), event("async-end", 100, "frame", gfx)],
    );
    expect(fold(input).out).toBe("fetch 10\nframe 95\n");
  });

  test("gives an asynchronous end to the span of its name", () => {
    const one = { last: 1 };
    const input = trace(
      ...[event("async-begin", 0, "fetch", one), event("async-begin", 2, "connect", one)],
      ...[event("async-end", 3, "connect", one), event("async-begin", 5, "decode", one)],
      ...[event("async-end", 10, "fetch", one), event("async-end", 100, "decode", one)],
    );
    expect(fold(input).out).toBe("decode 95\nfetch 9\nfetch;connect 1\n");
  });

  test("takes the names of magic-trace's calls for symbols, and no others", () => {
    const args = { address: { pointer: 0x4010 } };
    const spans = [
      span("sort.isra.0", 0, 10, { args }),
      span("sort.cold", 10, 15, { args }),
      span("_ZN2db4scanEi", 20, 27, { args }),
      span("cache.cold", 30, 31),
    ];
    const input = trace(provider("jane_tracing"), ...spans);
    const asWritten = "_ZN2db4scanEi 7\ncache.cold 1\nsort.cold 5\nsort.isra.0 10\n";
    expect(fold(input).out).toBe("cache.cold 1\ndb::scan 7\nsort 15\n");
    expect(fold(input, "--names", "raw").out).toBe(asWritten);
    expect(fold(trace(provider("other"), ...spans)).out).toBe(asWritten);
  });

  test("keeps magic-trace's span up to the snapshot out of the time", () => {
    const input = trace(
      ...[nameProcess(1, "Snapshot symbol hits"), nameThread(1, 2, "hits")],
      ...[span("hit magic_trace_stop_indicator", 0, 90, { thread: [1, 2] }), span("main", 0, 100)],
    );
    expect(fold(input).out).toBe("main 100\n");
    expect(fold(input, "--metric", "async-time").out).toBe("hit magic_trace_stop_indicator 90\n");
  });

  test.each([
    ["drop_stats", "kernel:meta", 500, "a trace buffer filled up"],
    ["[decode error: Overflow packet]", "", 100, "magic-trace could not decode"],
  ])("reports %s as a loss, and not as work", (name, category, end, cause) => {
    const input = trace(span("main", 0, 100), span(name, 100, end, { category }));
    expect(fold(input).out).toBe("main 100\n");
    expect(fold(input).err).toContain(cause);
    expect(fold(input, "--metric", "events").out).toBe(`${name} 1\n`);
  });

  test("notices where olly lost events", () => {
    const domain = { thread: 1 };
    const ending = (name: string) =>
      trace(event("begin", 0, "minor", domain), event("end", 900, name, domain));
    expect(fold(ending("minor")).err).toBe("");
    expect(fold(ending("major")).err).toContain('events were probably lost: "major"');
  });

  test("keeps names, arguments, instants, logs and counters", () => {
    const args = {
      rows: -3,
      big: 2 ** 63,
      table: "users",
      share: 0.5,
      cached: true,
      plan: null,
      at: "0xff",
    };
    for (const expected of [
      { ph: "B", name: "query", cat: "db", ts: 1, pid: 10, tid: 11, args },
      { ph: "E", name: "query", ts: 5 },
      { name: "miss", ts: 2 },
      { name: "log", ts: 2.5, args: { message: "slow" } },
      { ph: "C", name: "heap", args: expect.objectContaining({ used: 2.5 }) as unknown },
      { ph: "C", name: "heap 4", args: { used: 1 } },
    ]) {
      expect(eventsOf(everything)).toContainEqual(expect.objectContaining(expected));
    }
    expect(fold(everything, "--by", "thread").out).toBe("worker (11);query 4000\n");
    expect(fold(everything, "--by", "process").out).toBe("server (10);query 4000\n");
    expect(fold(everything, "--metric", "async-time").out).toBe("request 9000\n");
  });

  test("tells eio's suspended time from its running time", () => {
    const eio = readFileSync(fixture("fxt/eio.fxt"));
    expect(fold(eio, "--by", "name", "--metric", "suspended").out).toBe(
      "fiber1;cc server;read 300\nfiber1;cc server;suspend 40\nring0;cc;suspend-domain 250\n",
    );
    expect(fold(eio, "--by", "name", "--metric", "running").out).toBe(
      "fiber1;cc server 160\nring0;cc 150\n",
    );
  });

  test("resolves strings and threads as they stand at each event, for each provider", () => {
    const one = { thread: 1, category: 2 };
    const input = trace(
      ...[
        defineString(1, "a"),
        defineString(2, "eio.suspend"),
        defineThread(1, 1, 1),
        span(1, 0, 1, one),
      ],
      ...[
        section(5),
        tickRate(1000),
        defineString(1, "b"),
        defineThread(1, 2, 2),
        span(1, 0, 2, { thread: 1 }),
      ],
      ...[section(0), span(1, 10, 12, one), defineString(2, "work"), span(1, 20, 24, one)],
      ...[defineString(1, "c"), defineThread(1, 1, 3), span(1, 0, 8, one)],
    );
    expect(fold(input, "--by", "thread").out).toBe(
      "thread 1;a 7\nthread 2;b 2000000\nthread 3;c 8\n",
    );
    expect(fold(input, "--metric", "suspended").out).toBe("a 3\n");
  });

  test("scales ticks whose product passes 64 bits", () => {
    const input = trace(
      tickRate(3_000_000_000),
      event("complete", 3n * 2n ** 62n, "f", { last: 3n * 2n ** 62n + 30n }),
    );
    expect(fold(input).out).toBe("f 10\n");
  });

  test("reads a big-endian file", () => {
    const swapped = (...records: Buffer[]) => Buffer.concat(records).swap64();
    const name = defineString(1, "main");
    const input = Buffer.concat([
      swapped(trace(), name.subarray(0, 8)),
      name.subarray(8),
      swapped(span(1, 5, 9)),
    ]);
    expect(fold(input).out).toBe("main 4\n");
  });

  test("names what it passes over, and a full buffer", () => {
    const largeBlob = Buffer.concat([words(15 | (5000 << 4)), Buffer.alloc(4999 * 8)]);
    const done = fold(trace(wakeUp(0, 0, 11), largeBlob, record(0, 3n << 16n), span(9, 0, 2)));
    expect(done.out).toBe("[unknown] 2\n");
    expect(done.err).toContain("scheduling records, blobs (2 in all)");
    expect(done.err).toContain("a trace buffer filled up");
    expect(done.err).toContain("a string that the file does not define");
  });

  test.each([
    ["a record without its fields", record(4, 4n << 16n), "a record is too short", "a 1\nb 1\n"],
    [
      "an argument of no length",
      record(4, (1n << 20n) | (1n << 24n), words(0, 0)),
      "an argument has no length",
      "a 1\nb 1\n",
    ],
    ["a clock that stands still", tickRate(0), "the clock has no ticks", "a 1\nb 1\n"],
    ["a time out of range", event("begin", 2n ** 63n, "x"), "past 2^63 ns", "a 1\nb 1\n"],
    ["a record of no length", words(4), "a record has no length", "a 1\n"],
    [
      "a record longer than the file",
      words(4 | (4000 << 4)),
      "ends in the middle of a record",
      "a 1\n",
    ],
    [
      "a blob longer than the file",
      words(15n | (0xffffffffn << 4n)),
      "ends in the middle of a record",
      "a 1\n",
    ],
  ])("reads what is whole around %s", (_, damage, cause, expected) => {
    const before = trace(span("a", 0, 1));
    const done = fold(Buffer.concat([before, damage, span("b", 1, 2)]));
    expect(done.out).toBe(expected);
    expect(done.err).toContain(`byte ${before.length}: `);
    expect(done.err).toContain(cause);
  });
});

describe("writing", () => {
  test("loses nothing of a trace", () => {
    const written = convert(everything, "fxt");
    expect(written.err).toBe("");
    expect(new Set(eventsOf(written.bytes))).toEqual(new Set(eventsOf(everything)));
  });

  test("keeps the metric of untimed stacks, and says what it cannot carry", () => {
    const written = convert("a;b 3\na 1.4\nc -2\n", "fxt");
    expect(written.err).toContain("the timeline is synthetic");
    expect(written.err).toMatch(/leaves out: .*fraction.*negative/);
    expect(fold(written.bytes).out).toBe("a 1\na;b 3\n");
    const metricsOf = (input: Buffer | string) =>
      (JSON.parse(flamekit(["info", "--json"], { input }).out) as { metrics: unknown }).metrics;
    expect(metricsOf(written.bytes)).toEqual(metricsOf("a 4\n"));
  });

  test("writes more names than the string table holds", () => {
    const input = Array.from({ length: 70_000 }, (_, i) => `main;f${i} 1\n`).join("");
    expect(fold(convert(input, "fxt").bytes).out).toBe(fold(input).out);
  });

  test("cuts a long name between characters", () => {
    const written = convert(`a${"é".repeat(20_000)} 1\n`, "fxt");
    expect(written.err).toContain("32,000 bytes");
    expect(fold(written.bytes).out).toBe(`a${"é".repeat(15_999)} 1\n`);
  });

  test.each([30, 31])("carries 30 of a span's %i arguments", (count) => {
    const args = (size: number) =>
      Object.fromEntries(Array.from({ length: size }, (_, i) => [`k${i}`, i]));
    const written = convert(
      JSON.stringify([{ ph: "X", name: "f", pid: 1, tid: 1, ts: 0, dur: 1, args: args(count) }]),
      "fxt",
    );
    expect(eventsOf(written.bytes).find(({ name }) => name === "f")?.args).toEqual(args(30));
    expect(written.err.includes("leaves out: labels")).toBe(count > 30);
  });

  test.each([255, 256])("says whether %i levels are too many for Perfetto", (depth) => {
    const input = `${Array<string>(depth).fill("f").join(";")} 1\n`;
    const written = convert(input, "fxt");
    expect(written.err.includes("over 255 deep")).toBe(depth > 255);
    expect(fold(written.bytes).out).toBe(input);
  });

  test("moves negative times to zero", () => {
    const written = convert('[{"ph":"X","name":"f","pid":1,"tid":1,"ts":-5,"dur":7}]', "fxt");
    expect(written.err).toContain("no negative times");
    expect(eventsOf(written.bytes)).toMatchObject([{ ts: 0 }, { ts: 7 }]);
  });

  test("writes an empty profile", () => {
    expect(fold(convert(trace(), "fxt").bytes)).toMatchObject({ status: 0, out: "" });
  });
});

// Folding packs begins and ends and nests them as they stream by; .flame keeps and sorts them all.
test.each([1, 2, 3])(
  "folds disordered events as it nests them for a timeline (seed %i)",
  (seed) => {
    let state = seed;
    const below = (limit: number) => (state = (state * 48271) % 0x7fffffff) % limit;
    const records = Array.from({ length: 3000 }, (_, i) => {
      const time = below(10) === 0 ? below(i + 1) >> 1 : i >> 1;
      const tid = below(20);
      if (tid < 5 && below(40) === 0)
        return span("whole", time, time + below(9), { thread: [1, tid] });
      return event(below(2) === 0 ? "begin" : "end", time, `f${below(3)}`, { thread: [1, tid] });
    });
    const input = trace(...records);
    const direct = fold(input, "--by", "thread");
    expect(direct.err).toMatch(/not open[^]*never ends|never ends[^]*not open/);
    expect(direct.out).toBe(fold(convert(input, "flame").bytes, "--by", "thread").out);
  },
);
