// OCaml memtrace: its codecs, the lifetimes of objects, and damaged files.
import { describe, expect, test } from "vitest";
import {
  collect,
  hit,
  large,
  location,
  memtrace,
  miss,
  promote,
  small,
} from "../support/memtrace.ts";
import type { Event, Packet } from "../support/memtrace.ts";
import { flamekit } from "../support/run.ts";

const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join("");
const fold = (input: Buffer, ...args: string[]) => flamekit(["--to", "folded", ...args], { input });

/** Defines the locations 1 to 4 as a, b, c and d. */
const letters = ["a", "b", "c", "d"].map((name, i) =>
  location(i + 1, { file: i === 0 ? "x.ml" : 0, name }),
);
const traceOf = (events: Event[], ...later: Packet[]) =>
  memtrace([{ events: letters }, { events }, ...later]);

describe("backtraces", () => {
  test.each([1, 2, 3])(
    "are read in version %i, with shared prefixes and predictions",
    (version) => {
      const events = [
        small(1, 0, miss(1), miss(2), miss(3), miss(4)),
        small(2, 0, hit(1, 2)),
        small(3, 1, hit(3, 1)),
        large(4, 10, 2),
      ];
      const { out } = fold(memtrace([{ events: letters }, { events }], { version }));
      expect(out).toBe(lines("a;b;c 16", "a;b;c;d 16", "a;c 160", "a;c;d 16"));
    },
  );

  test("keep inlined functions, files and lines, and pass over code without a location", () => {
    const pair = location(
      1,
      { file: "x.ml", name: "outer", line: 7 },
      { file: "y.ml", name: "inner", line: 9 },
    );
    const input = memtrace([{ events: [pair, location(2), small(1, 0, miss(2), miss(1))] }]);
    expect(fold(input, "--annotate").out).toBe("outer;inner_[i] 16\n");
    expect(flamekit(["--to", "callgrind"], { input }).out).toMatch(
      /y\.ml\n.*inner\n[^]*\n7 16 [^]*\n9 16 /,
    );
  });

  test("let a new file use the functions of the one that it pushes out, as version 1 does", () => {
    const files = Array.from({ length: 31 }, (_, i) =>
      location(i + 1, { file: `${i}.ml`, name: `f${i}` }),
    );
    const events = [...files, location(40, { file: "new.ml", name: 0 }), small(1, 0, miss(40))];
    expect(fold(memtrace([{ events }], { version: 1 })).out).toBe("f0 16\n");
  });

  test("that were cut short count under what is known", () => {
    const { out, err } = fold(
      traceOf([small(1, 0, miss(1)), small(2, 5, miss(2)), small(3, 0, hit(2))]),
    );
    expect(out).toBe(lines("a 32", "b 16"));
    expect(err).toContain("cut a very deep backtrace short");
  });

  test("have a cache and recent names for each domain", () => {
    const other = [location(9, { file: "z.ml", name: "z" }), small(2, 0, miss(9))];
    const again = [location(5, { file: 0, name: 3 }), small(3, 1, miss(5))];
    const input = traceOf(
      [small(1, 0, miss(2))],
      { domain: 1, firstObject: 100, events: other },
      { firstObject: 1, events: again, check: { slot: 2, successor: 0, location: 2 } },
    );
    expect(fold(input, "--by", "name").out).toBe(
      lines("domain 0;b 16", "domain 0;b;a 16", "domain 1;z 16"),
    );
  });
});

describe("lifetimes", () => {
  // Samples live: 5, 0, 1, 8, 1, 8 (no higher), 1, 2.
  const input = traceOf([
    large(1, 5, 0, miss(1)),
    collect(2, 0),
    small(3, 0, miss(2)),
    promote(4, 0),
    large(5, 7, 0, miss(3)),
    collect(6, 0),
    large(7, 7, 0, hit(1)),
    collect(8, 0),
    small(9, 0, miss(4)),
  ]);

  test.each([
    ["allocated", lines("a 192", "b 16", "c 112", "d 16")],
    ["live", lines("b 16", "d 16")],
    ["peak", lines("b 16", "c 112")],
    ["samples", lines("a 12", "b 1", "c 7", "d 1")],
    // Two words at a rate of a half are sampled three times in four.
    ["allocated-objects", lines("a 2", "b 1.333", "c 1", "d 1.333")],
    ["live-objects", lines("b 1.333", "d 1.333")],
    ["peak-objects", lines("b 1.333", "c 1")],
  ])("give the metric %s, with or without the timeline", (metric, expected) => {
    expect(fold(input, "--metric", metric).out).toBe(expected);
    expect(fold(flamekit(["--to", "flame"], { input }).bytes, "--metric", metric).out).toBe(
      expected,
    );
  });

  test("can be selected by", () => {
    expect(fold(input, "--freed", "never").out).toBe(lines("b 16", "d 16"));
    expect(fold(input, "--born", "4us..", "--lived", "..2us", "--freed", "0..").out).toBe(
      lines("a 112", "c 112"),
    );
  });

  test("follow the clock, not the order in which domains wrote", () => {
    const other = { domain: 1, firstObject: 100, events: [large(2, 1, 0, miss(2)), collect(3, 0)] };
    const both = traceOf([large(1, 2, 0, miss(1)), collect(4, 0)], other);
    expect(fold(both, "--metric", "peak").out).toBe(lines("a 32", "b 16"));
  });

  test("end when a domain collects what another allocated", () => {
    const other = { domain: 1, firstObject: 100, events: [small(2, 0, miss(2))] };
    const adopted = traceOf([small(1, 0, miss(1))], other, {
      firstObject: 1,
      events: [collect(3, -100)],
    });
    expect(fold(adopted, "--metric", "live", "--strict").out).toBe("a 16\n");
  });

  test.each([
    ["within a packet", [[small(50, 0, miss(1)), small(60, 0, miss(2)), collect(55, 0)]]],
    ["to before a packet's start", [[small(50, 0, miss(1)), small(60, 0, miss(2)), collect(9, 0)]]],
    ["between packets", [[small(50, 0, miss(1)), small(60, 0, miss(2))], [collect(9, 0)]]],
  ])("keep their order when the clock is set back %s", (_, [first = [], second = []]) => {
    const input = traceOf(
      first,
      { firstObject: 2, events: second },
      { firstObject: 2, events: [small(70, 0, miss(3))] },
    );
    const { out, err } = fold(input, "--metric", "live");
    expect(out).toBe(lines("a 16", "c 16"));
    expect(err).toContain("the clock was set back");
    expect(err).not.toContain("damaged");
  });

  test("last across a wrap of the 25-bit clock", () => {
    const wrapped = traceOf([small(2 ** 25 - 1000, 0, miss(1)), collect(2 ** 25 + 2000, 0)]);
    expect(flamekit(["info"], { input: wrapped }).out).toMatch(/Time +3 ms/);
  });
});

describe("a damaged file", () => {
  const first = [small(1, 0, miss(1))];
  const next = (...events: Event[]) => ({ firstObject: 1, events });

  test.each<[Packet, string]>([
    [next(small(2, 0, miss(8))), "a location that was never defined"],
    [next(location(8, { file: 5, name: 0 })), "a name that was never given"],
    [next({ code: 50, time: 2, body: Buffer.alloc(4) }), "an event is of no known kind"],
    [next(collect(2, 9)), "collected that is not live"],
    [{ ...next(small(2, 1)), pid: 78 }, "a packet that another process wrote"],
    [
      { ...next(small(2, 1)), check: { slot: 1, successor: 0, location: 2 } },
      "does not follow from those before",
    ],
  ])("yields what came before fault %#", (packet, cause) => {
    const { status, out, err } = fold(traceOf(first, packet));
    expect([status, out]).toEqual([0, "a 16\n"]);
    expect(err).toContain(cause);
  });

  test("yields the whole events of a packet that is cut off", () => {
    const whole = traceOf([...first, small(2, 0, miss(2))]);
    const { out, err } = fold(whole.subarray(0, -3));
    expect(out).toBe("a 16\n");
    expect(err).toContain(`byte ${whole.length - 8}: the input ends in the middle of a record`);
  });

  test.each([0, 2, NaN])("is refused for a sampling rate of %d", (rate) => {
    const { status, err } = fold(memtrace([], { rate }));
    expect(status).toBe(1);
    expect(err).toContain("the sampling rate is out of range");
  });
});
