// The callgrind format as its several writers spell it.
import { describe, expect, test } from "vitest";
import { flamekit } from "../support/run.ts";

const fold = (input: string, ...args: string[]) => flamekit(["--to", "folded", ...args], { input });
const warnings = (input: string) => fold(input).err.match(/warning: .*/g) ?? [];

const callgrind = (body: string, header = "events: Ir") =>
  `# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\n${header}\n${body}`;

describe("callgrind", () => {
  test.each([
    [
      "--compress-mangled=yes",
      "fn=(1) main\n1 2\ncfn=(2) work\ncfn=(3) (2)'(1)\ncalls=1 5\n1 7\nfn=(3)\n5 7\n",
    ],
    [
      "--mangle-names=no",
      "rec=0\nfrfn=(1) main\nfn=(2) work\n5 7\nfn=(1)\n1 2\ncfn=(2)\ncalls=1 5\n1 7\n",
    ],
    [
      "--dump-bbs=yes",
      "fn=main\nbb=0x10 8 1\nln=1\n1 2\ncfn=work\ncalls=1 5\n1 7\nfn=work\nln=5\n5 7\n",
    ],
  ])("is read with %s", (_, body) => {
    const input = callgrind(`${body}totals: 9\n`);
    expect(fold(input).out).toBe("main 2\nmain;work 7\n");
    expect(warnings(input)).toEqual([]);
  });

  test.each([
    ["ms", 3_000_000],
    ["us", 3000],
    ["ns", 3],
  ])("has the time of system calls in %s", (unit, nanoseconds) => {
    const header = `event: sysTime : sysTime (elapsed ${unit})\nevents: Ir sysTime`;
    const input = callgrind("fn=main\n1 2 3\ntotals: 2 3\n", header);
    expect(fold(input, "--metric", "sysTime").out).toBe(`main ${nanoseconds}\n`);
  });

  test("may have no costs", () => {
    const input = "version: 1\ncreator: callgrind-3.7.0\nevents: Ir\ntotals: 0\n";
    expect(warnings(input)).toEqual([expect.stringContaining("no samples")]);
  });
});

describe("the closing line", () => {
  const cachegrind = "cmd: ./mill\nevents: Ir\nfl=a.c\nfn=main\n1 100\n";
  const xdebug = "creator: xdebug 3.2.0\nevents: Time_(10ns)\nfl=(1) a.php\nfn=(1) f\n1 100\n";

  test.each([cachegrind, xdebug])("shows that file %# is whole", (body) => {
    expect(warnings(`${body}summary: 100\n`)).toEqual([]);
    expect(warnings(body)).toEqual([expect.stringContaining("the input ends")]);
  });

  test("is cachegrind's total", () => {
    expect(warnings(`${cachegrind}summary: 101\n`)).toEqual([expect.stringContaining("add up")]);
  });

  test("is the length of Xdebug's run, which fibers can exceed", () => {
    expect(warnings(`${xdebug}summary: 150\n`)).toEqual([]);
    expect(warnings(`${xdebug}summary: 60\n`)).toEqual([expect.stringContaining("fiber")]);
  });
});

test("pyprof2calltree's event is a time", () => {
  const input = "event: ns : Nanoseconds\nevents: ns\nsummary: 1\nfl=a.py\nfn=f\n1 2000000\n";
  expect(flamekit(["info"], { input }).out).toMatch(/ns +2 ms/);
});

test("yappi's list of files may be long", () => {
  const files = Array.from({ length: 2000 }, (_, i) => `fl=(${i}) /${"lib/".repeat(12)}${i}.py\n`);
  const input = `creator: yappi\nevents: Ticks\n${files.join("")}fn=(0) f\n\nfl=(0)\nfn=(0)\n1 5`;
  expect(fold(input).out).toBe("f 5\n");
});

test("a name that is only defined is not taken for the function", () => {
  const main = "fl=a.c\nfn=main\n1 2\ncfn=(1)\ncalls=1 5\n1 7\n";
  expect(fold(`events: Ir\nfn=(1) work\n${main}fl=b.c\nfn=(1)\n5 7\n`).out).toBe(
    "main 2\nmain;work 7\n",
  );
});
