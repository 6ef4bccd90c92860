// Call trees from Instruments, Visual Studio and VTune: their messages, metrics and drop-in links.
import { describe, expect, test } from "vitest";
import { fixture, flamekit, script } from "../support/run";

const fold = (input: string, ...args: string[]) => flamekit(["--to", "folded", ...args], { input });

describe("messages", () => {
  test.for([
    ["sample/threads.txt", "(in libz.1.dylib); record with their dSYM bundles at hand"],
    ["instruments-deep-copy/other-columns.txt", "(in libz.dylib); record with their dSYM"],
    ["xctrace/time-profile.xml", "of 3.5 ms; build with -fno-omit-frame-pointer\n"],
    ["xperf/numbered.txt", "(in plugin.dll); add their PDB files to _NT_SYMBOL_PATH"],
    ["wpa-csv/sampled.csv", "(in ntoskrnl.exe); add their PDB files to _NT_SYMBOL_PATH"],
  ] as const)("unnamed frames in %s get the cure of its own system", ([path, cure]) => {
    const { err } = flamekit(["top", fixture(path)]);
    expect(err).toContain(cure);
    expect(err).not.toMatch(/debug packages|DWARF/);
  });

  test("a tree with rows missing is reported with the place and the amount", () => {
    const done = flamekit([fixture("instruments-deep-copy/filtered.txt"), "--to", "folded"]);
    expect(done.err).toMatch(
      /filtered.txt:2: the tree does not add up: .*: 50 ms of 100 ms; expand the whole tree/,
    );
  });

  test("children that outweigh their parent are reported, and keep their weight", () => {
    const done = fold("Weight\tSymbol Name\n10.00 ms  100%\tmain\n30.00 ms  100%\t grind\n");
    expect(done.out).toBe("main;grind 30000000\n");
    expect(done.err).toContain(
      "input:2: the tree does not add up: the rows below one weigh more than it does: 20 ms of 10 ms",
    );
  });

  test("rounding alone is not reported", () => {
    const done = fold(
      "Weight\tSymbol Name\n2.45 s  100%\tmain\n1.23 s  50%\t a\n1.23 s  50%\t b\n",
    );
    expect(done).toMatchObject({ out: "main;a 1230000000\nmain;b 1230000000\n", err: "" });
  });

  test("a number that could be read in two ways is refused", () => {
    const done = fold("Function Stack;CPU Time:Self\nmain;1.250\n");
    expect(done.status).toBe(1);
    expect(done.err).toContain(
      'input:2: cannot tell whether "1.250" has a decimal mark or groups thousands',
    );
  });

  test("a row in another unit is skipped, not added", () => {
    const done = fold("Self Weight\tSymbol Name\n2.00 ms\tmain\n3.00 MB\t load\n");
    expect(done.out).toBe("main 2000000\n");
    expect(done.err).toContain("input:3: skipped a row");
  });

  test("a tree without a weight column says which to show", () => {
    expect(fold("Library\tSymbol Name\nmill\tmain\n").err).toContain(
      "found no Weight, Running Time, Bytes Used or # Samples column",
    );
  });
});

test.each([
  [
    "instruments-deep-copy/allocations.txt",
    "count",
    "main 1\nmain;grow 198\nmain;grow;malloc 1\nmain;load 1000\n",
  ],
  ["instruments-deep-copy/other-columns.txt", "samples", "main 10\nmain;0x1000 15\nmain;read 5\n"],
  ["vtune/tabs-and-totals.txt", "spin-time", "Total;main;Hopper<int, long>::feed 100000000\n"],
  [
    "wpa-csv/exporter.csv",
    "samples",
    "mill.exe (410) 3\nmill.exe (410);main;Map<int,long>::find 1204\n",
  ],
])("%s also has %s", (path, metric, expected) => {
  expect(flamekit([fixture(path), "--to", "folded", "--metric", metric]).out).toBe(expected);
});

test("WPA's threads and times are kept", () => {
  expect(
    JSON.parse(flamekit(["info", "--json", fixture("wpa-csv/sampled.csv")]).out),
  ).toMatchObject({
    threads: [{ pid: 410, tid: 5108, total: 3_500_000 }, { tid: 5104 }, { name: "Idle" }],
    time_range: { first_ns: 9_771_723_102, last_ns: 10_100_000_000 },
  });
});

test.each([
  [
    "stackcollapse-instruments.pl",
    "instruments-deep-copy/version-7.txt",
    "start;main 20\nstart;main;grind(int, char const*) 100\n",
  ],
  [
    "stackcollapse-instruments.pl",
    "instruments-csv/export.csv",
    "Main Thread  0x1a03;mill::Start(int, char**) 1794.68\nMain Thread  0x1a03;mill::Start(int, char**);Hopper<int, long>::feed(int, long) 5.3\nworker 1\n",
  ],
  [
    "stackcollapse-vsprof.pl",
    "vs-csv/sampling.csv",
    "main 1500\nmain;Hopper<int,long>::feed 10200\nmain;operatornew 300\n",
  ],
  [
    "stackcollapse-vtune.pl",
    "vtune/top-down.csv",
    "[Unknown]!Total;mill.exe!main 16\n[Unknown]!Total;mill.exe!main;mill.exe!Hopper<int, long>::feed 1250\n[Unknown]!Total;mill.exe!main;ntdll.dll!func@0x180008ce8 4.207\n",
  ],
])("%s on %s", (name, path, expected) => {
  expect(script(name, [fixture(path)])).toMatchObject({ status: 0, out: expected });
});

test("--by replaces a call tree's own thread rows", () => {
  const input =
    "Analysis of sampling mill (pid 410) every 1 millisecond\nCall graph:\n    3 Thread_77: io\n      3 read  (in libc) + 1  [0x10]\n\n";
  expect(fold(input)).toMatchObject({ out: "Thread_77: io;read 3\n", err: "" });
  expect(fold(input, "--by", "process").out).toBe("mill (410);read 3\n");
});
