import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, flamekit } from "../support/run";

const text = (name: string) => readFileSync(fixture(`speedscope/${name}.json`), "utf8");
const fold = (input: string, ...args: string[]) => flamekit(["--to", "folded", ...args], { input });

test.each([
  ["[[1], [1]]", "[[2], [1]]", "there is no frame 2", "[unknown] 4\na 1.75\na;b 0.75\nb 8\n"],
  ["[4, 8]", "[null, 8]", "expected a number", "a 1.75\na;b 0.75\nb 8\n"],
  ["[4, 8]", "[4]", "there are fewer weights than samples", "a 1.75\na;b 0.75\nb 4\n"],
  ["[4, 8]", "[4, 8, 1]", "there are more weights than samples", "a 1.75\na;b 0.75\nb 12\n"],
  ['{"name": "b"}', '{"name": 7}', "expected a string", "[unknown] 12\na 1.75\na;[unknown] 0.75\n"],
  ['"at": 1', '"at": 0.1', "earlier than the one before", "a 2.5\nb 12\n"],
  ['"at": 1', '"at": null', "expected a number", "a 2.5\nb 12\n"],
  ['"O", "frame": 1', '"X", "frame": 1', "neither opens nor closes", "a 2.5\nb 12\n"],
  ['"O", "frame": 1', '"C", "frame": 1', "a span that is not open", "a 2.5\nb 12\n"],
  ['"C", "frame": 1', '"C", "frame": 0', "before those inside it", "a 0.75\na;b 0.75\nb 13\n"],
])("%s changed to %s is named, and spares all else", (from, to, cause, kept) => {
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

test("the default is the first metric that has any weight", () => {
  const sampled = (unit: string, weight: number) => ({
    type: "sampled",
    unit,
    startValue: "0",
    samples: [[0]],
    weights: [weight],
  });
  const events = [
    { type: "O", frame: 0, at: 0 },
    { type: "C", frame: 0, at: 1 },
  ];
  const profiles = [
    sampled("none", 0),
    sampled("bytes", 144),
    { type: "evented", unit: "seconds", events },
  ];
  expect(fold(JSON.stringify({ shared: { frames: [{ name: "f" }] }, profiles })).out).toBe(
    "f 144\n",
  );
});
