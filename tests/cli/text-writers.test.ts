// The perf script and callgrind writers, and the programs that read what they write.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fixture, flamekit, run, scratch, script } from "../support/run";

const RECORDING = fixture("jfr/jdk17.jfr");

const PERF = `web 100/100 [000] 2.5: 10 cycles:u:
\t10 grow+0x4 (/app)
\t20 main (/app)

pool 100/101 [001] 1.000001: 30 cycles:u:
\tffffffff81000010 sys_read ([kernel.kallsyms])

`;

describe("perf script", () => {
  const write = (input: string, ...args: string[]) =>
    flamekit(["--to", "perf-script", ...args], { input });

  test("is in time order and in perf's columns", () => {
    expect(write(PERF)).toMatchObject({
      err: "",
      out: [
        "pool   100/101       1.000001000:         30 cycles:u: ",
        "\tffffffff81000010 sys_read ([kernel.kallsyms])",
        "",
        "web   100/100       2.500000000:         10 cycles:u: ",
        "\t              10 grow (/app)",
        "\t              20 main (/app)",
        "\n",
      ].join("\n"),
    });
  });

  test("keeps the parentheses in a module's name", () => {
    const line = "10 grow (/opt/Mill Helper (Renderer))\n";
    expect(write(`web 100 2.5: 10 cycles:u:\n\t${line}\n`).out).toContain(line);
  });

  test("makes up times for stacks that have none, and says so", () => {
    const done = write("a;b 3\nc 0\nd 4\n");
    expect(
      [...done.out.matchAll(/ ([\d.]+): +(\d+) count:/g)].map((match) => match.slice(1)),
    ).toEqual([
      ["0.000000000", "3"],
      ["0.001000000", "4"],
    ]);
    expect(done.err).toContain("the timeline is synthetic");
  });

  test.each([
    ["samples", { name: "samples", unit: "samples", total: 13 }],
    ["cpu", { name: "cpu-clock", unit: "ns", total: 260_000_000 }],
    ["lock", { name: "lock.ns", unit: "ns", total: 30_169_758 }],
    ["alloc", { name: "alloc.bytes", unit: "bytes", total: 32_840_696 }],
  ])("reads back with the unit of %s", (metric, expected) => {
    const info = JSON.parse(
      flamekit(["info", "--json"], { input: write("", RECORDING, "--metric", metric).out }).out,
    ) as { metrics: unknown[] };
    expect(info.metrics[0]).toMatchObject(expected);
  });

  // That is flamekit's imitation, which keeps the script's ways. speedscope's own reader of this text is
  // tried in tests/browser.
  test.each(["samples", "cpu", "alloc"])(
    "gives stackcollapse-perf.pl the same stacks of %s",
    (metric) => {
      const collapsed = script("stackcollapse-perf.pl", [], {
        input: write("", RECORDING, "--metric", metric).out,
      });
      expect(collapsed).toMatchObject({
        err: "",
        out: flamekit([RECORDING, "--metric", metric, "--by", "name", "--to", "folded"]).out,
      });
    },
  );
});

// Valgrind does not run on current macOS.
describe.skipIf(process.platform === "darwin")("callgrind", () => {
  /** The first event's cost, by function, and the total. */
  function annotate(input: string, args: string[], inclusive: "yes" | "no") {
    const file = join(scratch(), "out.callgrind");
    expect(flamekit([...args, "-o", file], { input }).status).toBe(0);
    const done = run("callgrind_annotate", [
      "--threshold=100",
      "--auto=no",
      "--show-percs=no",
      `--inclusive=${inclusive}`,
      file,
    ]);
    expect(done).toMatchObject({ status: 0, err: "" });
    const rows = [...done.out.matchAll(/^ *([\d,]+) [\d,. ]*(?:\S+?:(\S+).*|PROGRAM TOTALS)$/gm)];
    const costs = rows.map(
      ([, cost = "", name = "total"]) => [name, Number(cost.replaceAll(",", ""))] as const,
    );
    return Object.fromEntries(costs.filter(([, cost]) => cost > 0));
  }

  test("has exact self and inclusive costs, even through recursion", () => {
    const input = "main;a;b;a;c 1\nmain;a;a 20\nmain;b 300\nmain 4000\n";
    expect(annotate(input, [], "no")).toEqual({ total: 4321, main: 4000, a: 20, b: 300, c: 1 });
    expect(annotate(input, [], "yes")).toEqual({ total: 4321, main: 4321, a: 21, b: 301, c: 1 });
  });

  test("gets one root if a stack starts in a function that is also called", () => {
    expect(annotate("main;f 1\nf;g 20\n", [], "yes")).toEqual({
      total: 21,
      "[all]": 21,
      main: 1,
      f: 21,
      g: 20,
    });
  });

  test("has every metric as an event, the chosen one first", () => {
    expect(flamekit([RECORDING, "--metric", "alloc", "--to", "callgrind"]).out).toMatch(
      /^events: alloc_\(bytes\) samples cpu_\(ns\) lock_\(ns\)$/m,
    );
    expect(annotate("", [RECORDING, "--metric", "alloc"], "no")).toMatchObject({
      total: 32_840_696,
      "long[]": 16_777_280,
    });
  });

  test("has files, lines and modules", () => {
    const { out } = flamekit([
      fixture("flame/version1.flame"),
      "--to",
      "callgrind",
      "--by",
      "none",
    ]);
    expect(out).toContain(
      "ob=(1) /bin/app\nfl=(1) app.c\nfn=(1) main\ncob=(1)\ncfi=(2) app.h\ncfn=(2) größe\ncalls=1 3\n12 2000 2 0 0 0 0 32\n",
    );
  });
});
