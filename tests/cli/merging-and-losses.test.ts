import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { STREAMED_OUTPUTS } from "../support/formats";
import { fixture, flamekit, scratch } from "../support/run";

const FILES = {
  "cpu.perf": "app 1/1 1.0: 1000 cpu-clock:\n\t10 work (/app)\n\t20 main (/app)\n\n",
  "cycles.perf": "app 1/1 1.0: 7 cycles:\n\t20 main (/app)\n\n",
  "trace.json": JSON.stringify([
    { ph: "X", name: "main", ts: 0, dur: 5, pid: 2, tid: 2, args: { id: 1 } },
    { ph: "X", name: "work", ts: 1, dur: 2, pid: 2, tid: 2 },
  ]),
  "plain.folded": "main;work 3\n",
  "later.folded": "main;rest 2\n",
  "thirds.folded": ["a;x", "b;x", "a;y", "b;y", "a;z", "b;z"].map((s) => `${s} 0.34\n`).join(""),
  "signed.folded": "main;a 1.5\nmain;b -2\n",
  "bytes.callgrind": "events: lock_(bytes)\nfn=main\n1 8\n",
  "run.jfr": readFileSync(fixture("jfr/jdk17.jfr")),
};

/** Runs command lines in one folder that holds the files above. */
function session() {
  const cwd = scratch();
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(cwd, name), content);
  return (line: string) => flamekit(line.split(" "), { cwd });
}

describe("inputs of different formats", () => {
  test.each(["pb.gz", "flame", "callgrind", "perf"])(
    "add up: a profile and its copy as .%s",
    (extension) => {
      const run = session();
      expect(run(`cpu.perf --by none -o copy.${extension}`).status).toBe(0);
      expect(run(`cpu.perf copy.${extension} --by none --to folded`).out).toBe("main;work 2000\n");
    },
  );

  test("add up the time that code ran, whatever each calls it", () => {
    const done = session()("cpu.perf trace.json run.jfr --by none --to folded");
    expect(done.out).toContain("main 3000\nmain;work 3000\n");
    expect(done.out).toContain("Workload.main;Workload.compute 240000000\n");
    expect(done.err).toContain("measures of time were taken as one: cpu, cpu-clock, time");
  });

  test.each(STREAMED_OUTPUTS)("give the same bytes in any order, as %s", (format) => {
    const run = session();
    const one = run(`cpu.perf trace.json run.jfr --to ${format}`);
    expect(one.status, one.err).toBe(0);
    expect(run(`run.jfr trace.json cpu.perf --to ${format}`)).toEqual(one);
  });

  test("follow each other as given in a flame chart, if they have no times", () => {
    const chart = (inputs: string) => session()(`${inputs} --flamechart --to svg`).out;
    const isWorkFirst = (svg: string) => svg.indexOf("<title>work") < svg.indexOf("<title>rest");
    expect(isWorkFirst(chart("plain.folded later.folded"))).toBe(true);
    expect(isWorkFirst(chart("later.folded plain.folded"))).toBe(false);
  });

  test("add up in a metric that --metric names", () => {
    const { out } = session()("cycles.perf run.jfr --metric samples --by none --to folded");
    expect(out).toMatch(/^Workload.main;Workload.compute 12\n.* 1\nmain 1\n$/);
  });

  test("keep their own metrics beside the shared one", () => {
    const run = session();
    run("run.jfr cycles.perf -o both.flame");
    const { metrics } = JSON.parse(run("info --json both.flame").out) as {
      metrics: { name: string; total: number }[];
    };
    expect(Object.fromEntries(metrics.map(({ name, total }) => [name, total]))).toEqual({
      samples: 14,
      cpu: 260_000_000,
      alloc: 32_840_696,
      lock: 30_169_758,
      cycles: 7,
    });
  });

  test.each([
    [
      "cycles.perf trace.json",
      "cycles.perf has cycles, trace.json has time in ns; no metric is in all of them",
    ],
    [
      "run.jfr cpu.perf --metric alloc",
      "cpu.perf has no alloc, run.jfr has alloc in bytes; pass --metric cpu or cpu-clock or samples",
    ],
    [
      "run.jfr bytes.callgrind --metric lock",
      "bytes.callgrind has lock in bytes, run.jfr has lock in ns; no metric is in all of them",
    ],
  ])("name the conflict: %s", (inputs, message) => {
    expect(session()(`${inputs} --to folded`)).toMatchObject({
      status: 1,
      out: "",
      err: `flamekit: error: cannot merge inputs that measure different things: ${message}\n`,
    });
  });
});

test.each(["pprof", "perf-script", "callgrind", "chrome-trace", "fxt"])(
  "fractions are rounded so that the total stays, and each caller's: %s",
  (format) => {
    const { bytes } = session()(`thirds.folded --to ${format}`);
    const { out } = flamekit(["top", "--json"], { input: bytes });
    const { total, rows } = JSON.parse(out) as {
      total: number;
      rows: { function: string; total: number }[];
    };
    expect(total).toBe(2);
    expect(rows.filter((row) => /^[ab]$/.test(row.function)).map((row) => row.total)).toEqual([
      1, 1,
    ]);
  },
);

describe("the losses line", () => {
  const losses = (line: string) =>
    [...session()(line).err.matchAll(/the output leaves out: (.*?);/g)].map(([, what]) => what);

  test.each([
    ["run.jfr --to perf-script", "lines, frame kinds, the metrics alloc, lock"],
    ["run.jfr --to callgrind", "times, threads, frame kinds"],
    ["run.jfr --to callgrind --by thread", "times, frame kinds"],
    ["cpu.perf --to callgrind", "times, addresses"],
    ["trace.json --to folded", "times, threads, labels"],
    ["trace.json --to perf-script", "labels"],
    ["signed.folded --to perf-script", "fractions, negative weights"],
    ["signed.folded --to pprof", "fractions"],
  ])("%s", (line, what) => {
    expect(losses(line)).toEqual([what]);
  });

  test.each([
    "run.jfr --to flame",
    "trace.json --to flame",
    "trace.json --to chrome-trace",
    "cpu.perf --to perf-script",
    "cpu.perf --to folded",
    "plain.folded --to pprof",
  ])("is absent: %s", (line) => {
    expect(session()(line)).toMatchObject({ status: 0, err: "" });
  });

  test("is a note, which --quiet hides and --strict allows", () => {
    const run = session();
    expect(run("run.jfr --to perf-script --quiet").err).toBe("");
    expect(run("run.jfr --to perf-script --strict").status).toBe(0);
  });

  test("is the same by way of a .flame file", () => {
    const run = session();
    run("run.jfr -o run.flame");
    expect(run("run.flame --to perf-script").err).toBe(
      run("run.jfr --to perf-script").err.replace("run.jfr", "run.flame"),
    );
  });
});
