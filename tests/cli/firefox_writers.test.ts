// The Firefox Profiler's formats as Gecko, samply and Vernier write them.
import { describe, expect, test } from "vitest";
import { flamekit } from "../support/run.ts";

const fold = (profile: object, ...args: string[]) =>
  flamekit(["--to", "folded", ...args], { input: JSON.stringify(profile) });

const processed = (meta: object, ...threads: object[]) => ({
  meta: { preprocessedProfileVersion: 48, interval: 1, ...meta },
  threads: threads.map((fields) => ({
    name: "mill",
    pid: "7",
    tid: "7",
    stringArray: ["main", "work"],
    funcTable: { name: [0, 1], fileName: [null, null] },
    frameTable: { func: [0, 1], category: [0, 0] },
    stackTable: { frame: [0, 1], prefix: [null, 0] },
    samples: { stack: [0, 1, 1], timeDeltas: [0, 1, 1] },
    ...fields,
  })),
});

const gecko = (meta: object, location: string, rest: object = {}) => ({
  meta: { version: 27, ...meta },
  libs: [],
  threads: [
    {
      stringTable: [location],
      frameTable: { schema: { location: 0 }, data: [[0]] },
      stackTable: { schema: { prefix: 0, frame: 1 }, data: [[null, 0]] },
      samples: { schema: { stack: 0, time: 1, threadCPUDelta: 2 }, data: [[0, 1, 5]] },
    },
  ],
  ...rest,
});

describe("Gecko", () => {
  test("a child process has the interval and the units of its parent", () => {
    const meta = { interval: 2, sampleUnits: { time: "ms", threadCPUDelta: "µs" } };
    const profile = gecko(meta, "parent", { processes: [gecko({}, "child")] });
    expect(fold(profile, "--metric", "time").out).toBe("child 2000000\nparent 2000000\n");
    expect(fold(profile, "--metric", "cpu-time").out).toBe("child 5000\nparent 5000\n");
  });

  test("a script has one name in all processes", () => {
    const profile = gecko({}, "resource://a.js[3]", {
      processes: [gecko({}, "resource://a.js[8]")],
    });
    expect(fold(profile).out).toBe("resource://a.js 2\n");
  });

  test("a buffer that wrapped is reported", () => {
    const from = (time: number) =>
      gecko({ profilingStartTime: 40, contentEarliestTime: time }, "f");
    expect(fold(from(41.5)).err).toBe("");
    expect(fold(from(9000)).err).toContain("the start of the recording was overwritten");
  });

  test("a child that was not gathered is reported", () => {
    const logging = (text: string) =>
      gecko({}, "f", { profileGatheringLog: { 7: { events: [[1.5, text, 8]] } } });
    expect(fold(logging("Got profile from pid, with size:")).err).toBe("");
    expect(fold(logging("No progress made recently, giving up; pending pids:")).err).toContain(
      "could not gather the profile of a child process",
    );
  });
});

test("samply's threads for CPUs do not count the samples again", () => {
  const ofCpus = (name: string, tid: string) => ({ processName: "CPU", pid: "0", name, tid });
  const profile = processed({}, ofCpus("CPU", "0"), ofCpus("CPU 0", "0.1"), {});
  expect(fold(profile).out).toBe("main 1\nmain;work 2\n");
  expect(fold(profile, "--metric", "samples-by-cpu", "--by", "name").out).toBe(
    "CPU 0;main 1\nCPU 0;main;work 2\n",
  );
});

describe("Vernier", () => {
  const profile = processed(
    { product: "Ruby/Vernier", categories: [{ name: "Kernel" }] },
    { jsAllocations: { stack: [1, 1], time: [0, 1], weight: [1, 1] } },
  );

  test("has no frames in the kernel", () => {
    expect(fold(profile, "--annotate").out).toBe("main 1\nmain;work 2\n");
  });

  test("counts objects, and knows neither their sizes nor its interval", () => {
    expect(fold(profile, "--metric", "sampled-objects").out).toBe("main;work 2\n");
    expect(fold(profile, "--metric", "js-allocated").status).not.toBe(0);
    expect(fold(profile, "--metric", "time").status).not.toBe(0);
  });
});

describe("the rest of a thread is read after", () => {
  test.each([
    ["sample", { samples: { stack: [9, 1, 1], timeDeltas: [0, 1, 1] } }, "main;work 2\n"],
    [
      "function",
      { funcTable: { name: [9, 1], fileName: [null, null] } },
      "[unknown] 1\n[unknown];work 2\n",
    ],
    ["frame", { frameTable: { func: [0, 9] } }, "main 1\nmain;[unknown] 2\n"],
    ["stack", { stackTable: { frame: [0, 1], prefix: [null, 9] } }, "[unknown] 2\nmain 1\n"],
  ])("a damaged %s", (_, fields, expected) => {
    const { out, err } = fold(processed({}, fields));
    expect(out).toBe(expected);
    expect(err).toMatch(/damaged: there is no \w+ 9/);
  });

  test("a damaged marker", () => {
    const markers = {
      name: [0, 1, 1],
      phase: [1, 1, 1],
      startTime: [0, 2, 4],
      endTime: [1, null, 6],
    };
    const { out, err } = fold(processed({}, { markers }), "--metric", "marker-time");
    expect(out).toBe("main 1000000\nwork 2000000\n");
    expect(err).toContain("damaged");
  });
});
