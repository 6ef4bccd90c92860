// Habits of producers that show in times, lines or addresses, and not in a fixture's folded stacks.
import { expect, test } from "vitest";
import { flamekit } from "../support/run.ts";

const convert = (document: object, ...args: string[]) =>
  flamekit(args, { input: JSON.stringify(document) }).out;

test("V8's samples are on the trace's clock, which runs on while the machine sleeps", () => {
  const nodes = [
    { id: 1, callFrame: { functionName: "(root)" } },
    { id: 2, parent: 1, callFrame: { functionName: "work" } },
  ];
  const event = (name: string, data: object) => ({
    ph: "P",
    name,
    id: 1,
    ts: 3_600_000_000,
    args: { data },
  });
  const trace = [
    event("Profile", { startTime: 1000 }),
    event("ProfileChunk", { cpuProfile: { nodes, samples: [2, 2] }, timeDeltas: [5, 5] }),
  ];
  expect(convert(trace, "info", "--json")).toContain('"first_ns":3600000005000');
});

test("rbspy gives the lines that were running", () => {
  const frames = [3, 4].map((line) => ({ name: "work", file: "a.rb", line }));
  const profiles = [
    {
      type: "sampled",
      name: "",
      unit: "none",
      startValue: 0,
      endValue: 2,
      samples: [[0], [1]],
      weights: [1, 1],
    },
  ];
  const folded = convert(
    { exporter: "rbspy@0.30", shared: { frames }, profiles },
    "--to",
    "folded",
    "--granularity",
    "line",
  );
  expect(folded).toBe("work (a.rb:3) 1\nwork (a.rb:4) 1\n");
});

test("Gecko gives return addresses, which lie after their calls", () => {
  const thread = {
    samples: { schema: { stack: 0, time: 1 }, data: [[1, 0]] },
    stackTable: {
      schema: { prefix: 0, frame: 1 },
      data: [
        [null, 0],
        [0, 1],
      ],
    },
    frameTable: { schema: { location: 0 }, data: [[0], [1]] },
    stringTable: ["0x1100", "0x1200"],
  };
  const gecko = {
    meta: { version: 27, interval: 1 },
    libs: [{ start: 0x1000, end: 0x2000, offset: 0, name: "libx.so" }],
    threads: [thread],
  };
  expect(convert(gecko, "--to", "firefox")).toMatch(/"address":\[[^\]]*\b255\b/);
});

test("DTrace prints a 64-bit key as wide as a count", () => {
  const column = (number: number) => String(number).padStart(17);
  const input = [
    "",
    column(880011),
    "              app`main+0x8",
    column(2),
    column(880012),
    column(3),
    "",
  ].join("\n");
  expect(flamekit(["--to", "folded"], { input }).out).toBe("[no stack] 3\napp`main 2\n");
});
