// Frames that have their file and line in their name, as py-spy, rbspy and Austin write them.
import { expect, test } from "vitest";
import { flamekit, script } from "../support/run.ts";

const input =
  "<module> (job.py:20);<module> (lib/util.py:1) 1\n" +
  "<module> (job.py:21);work (job.py:3) 5\n" +
  "<module> (job.py:21);work (job.py:4) 4\n";
const rows = (...args: string[]) =>
  JSON.parse(flamekit(["top", "--json", ...args], { input }).out).rows;
const folded = (args: string[], from: string | Buffer = input) =>
  flamekit(["--to", "folded", ...args], { input: from }).out;

test("a function is one row, whichever line ran", () => {
  expect(rows()).toMatchObject([
    { function: "work", self: 9, module: "job.py" },
    { function: "<module>", self: 1, module: "[several files]" },
  ]);
  expect(rows("--names", "raw")[0]).toMatchObject({ function: "work (job.py:3)", self: 5 });
});

test("its lines and its file can be asked for", () => {
  expect(rows("--source", "work")).toMatchObject([
    { file: "job.py", line: 3, self: 5 },
    { file: "job.py", line: 4, self: 4 },
  ]);
  expect(folded(["--granularity", "file"])).toBe("job.py 9\njob.py;lib/util.py 1\n");
  expect(folded(["--granularity", "function"])).toBe("<module>;<module> 1\n<module>;work 9\n");
});

test("folded stacks come back as they were", () => {
  const saved = (format: string) => flamekit(["--to", format], { input }).bytes;
  expect(folded([])).toBe(input);
  expect(folded([], saved("flame"))).toBe(input);
  expect(folded(["--names", "raw"], saved("html"))).toBe(input);
  expect(script("flamegraph.pl", [], { input }).out).toContain("<title>work (job.py:3) (5 ");
});

test("a picture tells them from native code", () => {
  const mixed = "work (job.py:3);dot (blas.c:9) 1\n";
  const { out } = flamekit([], { input: mixed });
  expect(out).toContain("interpreted code");
  expect(out).toContain("<title>dot (1, 100%)");
});
