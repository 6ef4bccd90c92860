import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, flamekit } from "../support/run";

const text = (name: string) => readFileSync(fixture(`speedscope/${name}.json`), "utf8");
const fold = (input: string, ...args: string[]) => flamekit(["--to", "folded", ...args], { input });

test.each([
  ["[[1], [1]]", "[[1], [2]]", "there is no frame 2", "a 1.75\na;b 0.75\nb 4\n"],
  ["[4, 8]", "[4]", "there are fewer weights than samples", "a 1.75\na;b 0.75\nb 4\n"],
  ["[4, 8]", "[4, 8, 1]", "there are more weights than samples", "a 1.75\na;b 0.75\nb 12\n"],
  ['"at": 2', '"at": 0.5', "events are out of order", "a 0.75\na;b 0.75\nb 12\n"],
  [
    '"C", "frame": 1',
    '"C", "frame": 0',
    "closes a frame that is not the innermost",
    "a 0.75\nb 12\n",
  ],
])("%s changed to %s is named, and spares the other profiles", (from, to, cause, kept) => {
  const { out, err } = fold(text("unitless").replace(from, to));
  expect(err).toMatch(new RegExp(`byte \\d+: .*${cause}`));
  expect(out).toBe(kept);
});

test("a file that is cut off yields its whole samples", () => {
  const whole = text("unitless");
  const cut = whole.slice(0, whole.indexOf("[1]]") + 2);
  const { out, err } = fold(cut);
  expect(out).toBe("a 1.25\na;b 0.75\nb 4\n");
  expect(err).toContain(`byte ${String(cut.length)}: the input ends`);
});

test("profiles are threads, even where they share a name", () => {
  expect(fold(text("evented"), "--by", "name").out).toContain("worker #2;parse(int) 1000000\n");
  expect(flamekit(["info"], { input: text("py-spy") }).out).toMatch(/MainThread +pid 7, tid 8/);
});

test("--unit says what numbers without a unit are", () => {
  expect(fold(text("unitless"), "--unit", "us").out).toBe("a 1750\na;b 750\nb 12000\n");
});
