// Firefox's profiler-cli is the Firefox Profiler's own code, without its page.
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { convert, KINDS, leafWeights, TRACE } from "../support/kinds";
import { RESTLESS_SAMPLES, restlessRecording } from "../support/restless";
import { run, scratch } from "../support/run";

const bin = join(process.env.FLAMEKIT_INTEROP ?? "", "firefox/bin");

interface Functions {
  weightType: string;
  functions: { name: string; selfSamples: number }[];
}

/** Starts a daemon of the test's own, which asks no symbol server, and returns a way to query it. */
async function load(path: string) {
  const env = {
    PATH: `${bin}${delimiter}${process.env.PATH ?? ""}`,
    PROFILER_CLI_SESSION_DIR: scratch(),
    PROFILER_CLI_NO_SYMBOLICATE: "1",
  };
  const cli = (...args: string[]) => run(join(bin, "profiler-cli"), args, { env });
  const ask = (...args: string[]): unknown => {
    const { status, out, err } = cli(...args, "--session", "test", "--json");
    expect(status, out + err).toBe(0);
    return JSON.parse(out);
  };
  onTestFinished(() => void cli("stop", "test"));
  const { status, err } = cli("load", path, "--session", "test");
  // `load` waits only half a second for its daemon, which a busy machine starts later.
  if (err.includes("still starting"))
    await vi.waitFor(() => ask("status"), { timeout: 30_000, interval: 500 });
  else expect(status, err).toBe(0);
  return ask;
}

function selfWeights(ask: Awaited<ReturnType<typeof load>>, interval = 1) {
  const sums: Record<string, number> = {};
  const { threads } = ask("thread", "list") as { threads: { threadHandle: string }[] };
  for (const { threadHandle } of threads) {
    const shown = ask(
      "thread",
      "functions",
      "--thread",
      threadHandle,
      "--limit",
      "0",
      "--include-idle",
    ) as Functions;
    const scale = shown.weightType === "tracing-ms" ? 1e6 : interval;
    for (const { name, selfSamples } of shown.functions) {
      if (selfSamples !== 0) sums[name] = (sums[name] ?? 0) + selfSamples * scale;
    }
  }
  return sums;
}

test.each([...KINDS, { kind: "negative weights", text: "a;b -3\na 1\n" }])(
  "the Firefox Profiler shows flamekit's weights for $kind",
  async (input) => {
    const { path, folded } = convert(input, ".firefox.json");
    const ask = await load(path);
    const { interval } = ask("profile", "meta") as { interval: number };
    const shown = selfWeights(ask, input.kind === "timed durations" ? interval * 1e6 : 1);
    const expected = leafWeights(folded);
    expect(Object.keys(shown).sort()).toEqual(Object.keys(expected).sort());
    for (const [name, weight] of Object.entries(expected))
      expect(shown[name], name).toBeCloseTo(weight, 3);
  },
);

test("it shows spans and instants as markers, and counters", async () => {
  const ask = await load(convert({ text: TRACE }, ".firefox.json").path);
  expect(ask("thread", "markers", "--thread", "t-0", "--list")).toMatchObject({
    flatMarkers: [
      {
        name: "run",
        category: "app",
        duration: 0.01,
        fields: [
          { label: "type", value: "full" },
          { label: "n", value: 3 },
        ],
      },
      { name: "step" },
      { name: "ready" },
      { name: "run" },
    ],
  });
  expect(ask("counter", "list")).toMatchObject({
    counters: [{ label: "heap used", rangeSampleCount: 2 }],
  });
});

test("it opens a profile without samples", async () => {
  expect(
    selfWeights(
      await load(convert({ fixture: "perf-script/no-samples.txt" }, ".firefox.json").path),
    ),
  ).toEqual({});
});

test("the Firefox Profiler finds the samples in the Chrome trace of a long recording", async () => {
  const { path, err } = convert({ text: restlessRecording() }, ".json");
  expect(err).toContain("written as a CPU profile");
  const leaves = Object.entries(selfWeights(await load(path))).filter(
    ([name]) => name !== "(idle)",
  );
  expect(leaves.map(([name]) => name).sort()).toEqual(
    Array.from({ length: 7 }, (_, i) => `leaf_${i}`),
  );
  for (const [, samples] of leaves) expect(samples).toBe(RESTLESS_SAMPLES / 7);
});
