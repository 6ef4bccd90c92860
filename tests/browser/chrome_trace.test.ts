// speedscope must find the same self times in a written Chrome trace as flamekit does in its input.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { restlessRecording } from "../support/restless";
import { fixture, flamekit, root, run, scratch } from "../support/run";
import { selfWeights, type Shown, useSpeedscope } from "./speedscope";

const speedscope = useSpeedscope();

function ownSelfWeights(input: string) {
  const sums = new Map<string, number>();
  for (const [, leaf = "", weight] of flamekit([input, "--to", "folded"]).out.matchAll(
    /([^;\n]+) (\d+)$/gm,
  )) {
    sums.set(leaf, (sums.get(leaf) ?? 0) + Number(weight));
  }
  return sums;
}

/** speedscope counts in microseconds, and appends a span's arguments to its name. */
function shownSelfWeights(shown: Shown) {
  const sums = new Map<string, number>();
  for (const [label, microseconds] of Object.entries(selfWeights(shown))) {
    const name = label.replace(/ \{".*\}$/, "");
    const nanoseconds = Math.round(microseconds * 1000);
    if (nanoseconds !== 0) sums.set(name, (sums.get(name) ?? 0) + nanoseconds);
  }
  return sums;
}

async function expectSameWeights(input: string) {
  const output = join(scratch(), "trace.json");
  expect(flamekit([input, "-o", output]).status).toBe(0);
  const own = ownSelfWeights(input);
  expect(own.size).toBeGreaterThan(1);
  const shown = await speedscope(output);
  expect(shownSelfWeights(shown)).toEqual(own);
  return shown;
}

test.each([
  ["begins and ends", fixture("chrome-trace/unterminated.json")],
  ["spans with arguments, asynchronous spans and instants", fixture("chrome-trace/one-line.json")],
  ["V8's samples", fixture("cpuprofile/listed.cpuprofile")],
  ["a recording by perf", join(root, "examples/search.perf.gz")],
])("speedscope agrees on %s", async (_, input) => {
  await expectSameWeights(input);
});

test("speedscope agrees on spans that touch, share a name or last no time", async () => {
  const edges =
    "B a 1, B b 2, E b 3, E a 3, B b 3, B z 3, E z 3, B c 3, E c 4, E b 7, B a 7, E a 8";
  const events = edges.split(", ").map((edge) => {
    const [ph, name, tenths] = edge.split(" ");
    return { ph, name, ts: Number(tenths) / 10 };
  });
  const input = join(scratch(), "ties.json");
  writeFileSync(input, JSON.stringify(events));
  await expectSameWeights(input);
});

test("speedscope agrees on samples that stay samples, to their microseconds", async () => {
  const folder = scratch();
  const [input, output] = [join(folder, "perf.txt"), join(folder, "trace.json")];
  writeFileSync(input, restlessRecording());
  expect(flamekit([input, "-o", output]).err).toContain("written as a CPU profile");
  const shown = await speedscope(output);
  expect(shown.profiles).toHaveLength(2);
  const [own, theirs] = [ownSelfWeights(input), shownSelfWeights(shown)];
  expect([...theirs.keys()].sort()).toEqual([...own.keys()].sort());
  for (const [name, weight] of own) expect((theirs.get(name) ?? 0) / weight).toBeCloseTo(1, 3);
});

test("speedscope shows that a timeline is synthetic", async () => {
  const { profiles } = await expectSameWeights(fixture("heapprofile/nested.heapprofile"));
  expect(profiles[0]?.name).toContain("synthetic timeline");
});

test("speedscope agrees on a CPU profile fresh from node, of which no sample is lost", async () => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "app.js"),
    "for (const end = Date.now() + 100; Date.now() < end; ) JSON.parse('[1]');",
  );
  expect(run(process.execPath, ["--cpu-prof", "app.js"], { cwd }).status).toBe(0);
  const input = join(cwd, readdirSync(cwd).find((name) => name.endsWith(".cpuprofile")) ?? "");
  await expectSameWeights(input);

  const { samples } = JSON.parse(readFileSync(input, "utf8")) as { samples: number[] };
  const counts =
    flamekit([input, "--metric", "samples", "--to", "folded"]).out.match(/\d+$/gm) ?? [];
  expect(counts.map(Number).reduce((sum, count) => sum + count, 0)).toBe(samples.length);
});
