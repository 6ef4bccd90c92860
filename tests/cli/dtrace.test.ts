// DTrace's output, laid out as libdtrace prints it.
import { describe, expect, test } from "vitest";
import { flamekit, script } from "../support/run.ts";

const fold = (input: string, ...args: string[]) => flamekit(["--to", "folded", ...args], { input });

const stack = (...frames: string[]) =>
  `\n${frames.map((frame) => `${" ".repeat(14)}${frame}\n`).join("")}`;
const text = (key: string) => `  ${key.padEnd(50)}`;
const id = (key: number) => ` ${String(key).padStart(8)}`;
const count = (value: number) => ` ${String(value).padStart(16)}\n`;
const probe = (name: string) => `  0   1234 ${name.padStart(32)} `;

const BANNER = "CPU     ID                    FUNCTION:NAME\n";
const WRITE = stack("libc`write+0xa", "mill`main+0x20");
const STACKS = WRITE + count(3) + stack("mill`main+0x8") + count(4);
const FOLDED = "mill`main 4\nmill`main;libc`write 3\n";
const BY_NAME = text("bash") + count(1000) + text("mill") + count(2000);

describe("an aggregation without a stack", () => {
  test.each([
    ["before", `\n${BY_NAME}${STACKS}`],
    ["after", `\n${STACKS}${BY_NAME}`],
  ])("is another metric %s the stacks", (_, input) => {
    expect(fold(input).out).toBe(FOLDED);
    expect(fold(input, "--metric", "without-stack").out).toBe("bash 1000\nmill 2000\n");
    expect(script("stackcollapse.pl", [], { input }).out).toBe(FOLDED);
  });

  test("is told from empty stacks in any order of keys", () => {
    const names = ["mill", "7z", "Worker 2", "x"];
    const keys = {
      name: (row: number) => text(names[row % names.length] ?? ""),
      pid: (row: number) => id(800 + row),
      kernel: (row: number) => (row & 1 ? stack("unix`syscall+0x1") : stack()),
      user: (row: number) => (row & 2 ? WRITE : stack()),
    };
    const orders = <T>(items: T[]): T[][] =>
      items.length === 0
        ? [[]]
        : items.flatMap((first) =>
            orders(items.filter((item) => item !== first)).map((rest) => [first, ...rest]),
          );
    for (const order of orders(Object.values(keys))) {
      const rows = Array.from(
        { length: 8 },
        (_, row) => order.map((key) => key(row)).join("") + count(2 ** row),
      );
      const { out } = fold(`\n${rows.join("")}${BY_NAME}`);
      const total = [...out.matchAll(/ (\d+)\n/g)].reduce((sum, row) => sum + Number(row[1]), 0);
      expect(total, order.map((key) => key.name).join()).toBe(255);
    }
  });
});

test.each([
  ["a 16-bit number", `    80${stack()}${count(5)}`, "[no stack] 5\n"],
  ["a name that fills its columns", text("y".repeat(60)) + id(12) + stack() + count(5), "y 5\n"],
  ["an empty name", WRITE + text("") + text("bash") + count(5), "bash;mill`main;libc`write 5\n"],
])("%s is a key", (_, input, expected) => {
  expect(fold(BANNER + input).out.replace(/y+/, "y")).toBe(expected);
});

describe("what a clause prints", () => {
  test.each([
    ["under its probe", `${BANNER}${probe("write:entry")}${WRITE}\n`],
    ["twice", BANNER + `${probe("write:entry")}${id(9)}${WRITE}\n`.repeat(2)],
    ["with -q", WRITE + WRITE],
  ])("does not join a counted stack: a stack %s", (_, traced) => {
    const { out, err } = fold(`${traced}\n${STACKS}`);
    expect(out).toBe(FOLDED);
    expect(err).toContain("skipped a stack that has no count");
  });

  test("is no count", () => {
    expect(fold(`${BANNER}${probe("write:entry")}${count(4096)}\n${STACKS}`).out).toBe(FOLDED);
  });
});

test("printa may put a blank line between two stacks", () => {
  const { out, err } = fold("\nunix`syscall+0x1\n\n\nmill`main+0x20\n3\n");
  expect([out, err]).toEqual(["mill`main;unix`syscall 3\n", ""]);
});

test("printa's frames may be in a module whose name has blanks", () => {
  const { out, err } = fold("\nlibc`write+0xa\nMy App`main+0x20\n3\n");
  expect([out, err]).toEqual(["My App`main;libc`write 3\n", ""]);
});

test.each([
  ["in UTF-8", `${"32".padStart(16)} |${"█".repeat(40)} 9        \n`],
  ["of negative values", `${"32".padStart(16)} ${"@".repeat(40)}| -9       \n`],
])("the bars of a histogram %s are no stacks", (_, row) => {
  const heading = "\n           value  ------------- Distribution ------------- count    \n";
  const { out, err } = fold(`${WRITE}${heading}${row}\n${STACKS}`);
  expect(out).toBe(FOLDED);
  expect(err).toContain("skipped a histogram");
});

test.each([
  ["error in action #1 for probe ID 7 (profile:::profile-97): invalid address", /a probe failed/],
  ["2 errors in ERROR probe enabling", /a probe failed/],
  ["3 failed speculations (no speculative buffer available)", /dropped data.*\(3 in all\)/],
  ["[DTRACEDROP_AGGREGATION] 12 aggregation drops on CPU 0", /dropped data.*\(12 in all\)/],
  ["processing aborted: Abort due to systemic unresponsiveness", /gave up/],
  ["description 'ip::: drop-in ' matched 1 probe", /^$/],
])("the message %s is understood", (message, expected) => {
  const { out, err } = fold(`dtrace: ${message}\n${STACKS}`);
  expect(out).toBe(FOLDED);
  expect(err).toMatch(expected);
});
