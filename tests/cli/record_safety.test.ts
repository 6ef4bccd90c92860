// A recording is never lost: not to a typo, a failed output, a signal or a kill.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { lacksLinuxCode } from "../support/machine.ts";
import { buildPaths, expectPath, framesIn, totalOf } from "../support/programs.ts";
import { binary, fixture, flamekit, scratch } from "../support/run.ts";

const PATH = ";main;outer;inner;spin";
const NS_PER_CALL = 0.15e9;
const PATIENCE = { timeout: 60_000, interval: 20 };

/** The command that spends 0.15 s of CPU so many times. */
const paths = (calls: number) => ["--", "./paths", ...Array<string>(calls).fill("outer")];
const ENDLESS = paths(2000);

function built() {
  const cwd = scratch();
  buildPaths(cwd);
  return cwd;
}

const results = (cwd: string) =>
  readdirSync(cwd)
    .filter((name) => name !== "paths")
    .sort();

function read(cwd: string, file: string, ...options: string[]) {
  const done = flamekit([file, "--to", "folded", ...options], { cwd });
  expect(done.status, done.err).toBe(0);
  return done.out;
}

/** Each sample's time, in microseconds. */
function timesIn(cwd: string, file: string) {
  const text = flamekit([file, "--to", "perf-script"], { cwd }).out;
  return [...text.matchAll(/^\S.* (\d+\.\d+): /gm)].map(([, time]) => Number(time) * 1e6);
}

function expectCalls(folded: string, calls: number) {
  expect(totalOf(folded) / (calls * NS_PER_CALL)).toBeGreaterThan(0.85);
  expect(totalOf(folded) / (calls * NS_PER_CALL)).toBeLessThan(1.3);
  expectPath(folded, ";spin", PATH);
}

function start(cwd: string, args: string[], env: Record<string, string> = {}) {
  // A recorder that is killed leaves its folder for .NET behind.
  const variables = { ...process.env, DOTNET_PerfMapJitDumpPath: scratch(), ...env };
  const recorder = spawn(binary, ["record", ...args], { cwd, env: variables });
  onTestFinished(() => void recorder.kill("SIGKILL"));
  let err = "";
  recorder.stderr.on("data", (text: Buffer) => (err += text.toString()));
  const closed = once(recorder, "close");
  return {
    recorder,
    ended: async () => ({ status: (await closed)[0] as number | null, err }),
  };
}

const appears = (cwd: string, name: string) =>
  vi.waitFor(() => expect(readFileSync(join(cwd, name)).length).toBeGreaterThan(0), PATIENCE);

const clock = ["-e", "cpu-clock"];
const onLinux = describe.skipIf(lacksLinuxCode());

onLinux("before the start", () => {
  test.for([
    [["--metric", "cpu-clok"], "no metric 'cpu-clok'; pass --metric with one of: cpu-clock"],
    [["--metric", "wall"], "no metric 'wall'"],
    [["--lived", "1s.."], "need allocations"],
    [["--keep", "3"], "--every"],
    [["--every", "1s", "--to", "folded"], "pass -o"],
    [["--every", "1s", "--using", "sample"], "--every cannot be had with sample"],
  ] as const)("%j is refused", ([options, message]) => {
    const cwd = scratch();
    const event = options.includes("sample" as never) ? [] : clock;
    const done = flamekit(["record", ...event, ...options, "--", "echo", "ran"], { cwd });
    expect([done.status, done.out, results(cwd)]).toEqual([2, "", []]);
    expect(done.err).toContain(message);
  });

  test.for(["samples", "wall", "off-cpu", "cpu-clock"])("--metric %s is taken", (metric) => {
    const options = ["--off-cpu", "--metric", metric, "--to", "folded"];
    const done = flamekit(["record", ...options, ...paths(1), "nap"], { cwd: built() });
    expect(totalOf(done.out), done.err).toBeGreaterThan(0);
  });
});

onLinux("the whole recording is saved", () => {
  const savedIn = (err: string) => /the whole recording is in (.*); to open/.exec(err)?.[1] ?? err;

  test.for(["out.svg", "out.flame"])("when --focus keeps nothing for %s", (output) => {
    const cwd = built();
    writeFileSync(join(cwd, "out.whole.flame"), "earlier");
    const options = [...clock, "--focus", "spinn", "--hide", "inner", "-o", output];
    const done = flamekit(["record", ...options, ...paths(2)], { cwd });
    expect(savedIn(done.err)).toBe("out.whole-2.flame");
    expectCalls(read(cwd, "out.whole-2.flame"), 2);
    expect(results(cwd)).toEqual([output, "out.whole-2.flame", "out.whole.flame"]);
    expect(readFileSync(join(cwd, "out.whole.flame"), "utf8")).toBe("earlier");
  });

  test("when --strict fails, and that is said even under --quiet", () => {
    const cwd = built();
    const options = [...clock, "-q", "--strict", "--thread", "nobody", "-o", "out.svg"];
    const done = flamekit(["record", ...options, ...paths(2)], { cwd });
    expect([done.status, results(cwd)]).toEqual([1, ["out.whole.flame"]]);
    expectCalls(read(cwd, savedIn(done.err)), 2);
  });

  test("when the disk is full", () => {
    const cwd = built();
    const done = flamekit(["record", ...clock, "-o", "/dev/full", ...paths(2)], { cwd });
    expect([done.status, results(cwd)]).toEqual([1, ["paths.whole.flame"]]);
    expect(done.err).toContain("No space left");
    expectCalls(read(cwd, savedIn(done.err)), 2);
  });

  test("when the command removes the folder, and the current one too", () => {
    const [home, temporary] = [built(), scratch()];
    const cwd = join(home, "gone");
    mkdirSync(join(cwd, "runs"), { recursive: true });
    const command = ["--", "sh", "-c", "cd ..; rm -r gone; exec ./paths outer outer"];
    const done = flamekit(["record", ...clock, "-o", "runs/out.html", ...command], {
      cwd,
      env: { TMPDIR: temporary },
    });
    expect([done.status, results(temporary)]).toEqual([1, ["out.whole.flame"]]);
    expectCalls(read(home, savedIn(done.err)), 2);
  });

  test("when another profiler turns out to lack the metric", async () => {
    const cwd = scratch();
    const standIn = `#!/bin/sh
      while [ "$1" != -file ]; do shift; done
      /bin/cp '${fixture("sample/threads.txt")}' "$2"
      kill -USR2 $PPID; /bin/sleep 0.1`;
    writeFileSync(join(cwd, "sample"), standIn, { mode: 0o755 });
    const options = ["--using", "sample", "-p", String(process.pid), "-d", "1"];
    const done = await start(cwd, [...options, "--metric", "x", "-o", "out.svg"], {
      PATH: cwd,
    }).ended();
    expect(done.status, done.err).toBe(2);
    expect(read(cwd, savedIn(done.err))).toBe(read(cwd, fixture("sample/threads.txt")));
  });
});

describe.skipIf(lacksLinuxCode()).for(["perf", "ptrace"])("using %s", (sampler) => {
  const using = ["--using", sampler, ...clock];

  test("Ctrl-C may be pressed again and again", async () => {
    const cwd = built();
    const { recorder, ended } = start(cwd, [...using, "-o", "out.svg", ...ENDLESS]);
    await appears(cwd, "out.unfinished.flame");
    const signals = ["SIGINT", "SIGTERM", "SIGUSR2", "SIGHUP"] as const;
    let count = 0;
    const pressing = setInterval(() => recorder.kill(signals[count++ % signals.length]), 1);
    const done = await ended();
    clearInterval(pressing);
    expect([done.status, results(cwd)], done.err).toEqual([0, ["out.svg"]]);
    expect(readFileSync(join(cwd, "out.svg"), "utf8")).toContain("spin");
  });

  test("SIGKILL leaves a file with names, and with all but the last seconds", async () => {
    const cwd = built();
    const { recorder, ended } = start(cwd, [...using, "-o", "out.flame", ...ENDLESS]);
    await appears(cwd, "out.flame");
    const first = readFileSync(join(cwd, "out.flame"));
    await vi.waitFor(
      () => expect(readFileSync(join(cwd, "out.flame")).length).toBeGreaterThan(first.length),
      PATIENCE,
    );
    recorder.kill("SIGKILL");
    const killedAt = Number(process.hrtime.bigint() / 1000n);
    await ended();
    expect(results(cwd)).toEqual(["out.flame"]);
    expectPath(read(cwd, "out.flame", "--strict"), ";spin", PATH);
    const times = timesIn(cwd, "out.flame");
    expect(killedAt - Math.max(...times)).toBeLessThan(5e6);
    expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan(3e6);

    // Wherever the last write is torn, the parts before it stay.
    const whole = readFileSync(join(cwd, "out.flame"));
    writeFileSync(join(cwd, "first.flame"), first);
    const least = totalOf(read(cwd, "first.flame"), PATH);
    for (const share of [0.001, 0.1, 0.5, 0.99]) {
      const size = first.length + Math.ceil((whole.length - first.length) * share);
      writeFileSync(join(cwd, "torn.flame"), whole.subarray(0, size));
      expect(totalOf(read(cwd, "torn.flame"), PATH)).toBeGreaterThanOrEqual(least);
    }
  });

  test("SIGUSR2 writes a snapshot, and the recording goes on", async () => {
    const cwd = built();
    const { recorder, ended } = start(cwd, [...using, "-o", "out.flame", ...ENDLESS]);
    await appears(cwd, "out.flame");
    const snapshots = ["out-snapshot-0001.flame", "out-snapshot-0002.flame"];
    for (const name of snapshots) {
      recorder.kill("SIGUSR2");
      await appears(cwd, name);
    }
    recorder.kill("SIGINT");
    expect([(await ended()).status, results(cwd)]).toEqual([0, [...snapshots, "out.flame"]]);
    const all = timesIn(cwd, "out.flame");
    expect(new Set(all).size).toBe(all.length);
    const early = timesIn(cwd, "out-snapshot-0001.flame");
    expect(early.length).toBeLessThan(all.length);
    expect(all.slice(0, early.length)).toEqual(early);
    expectPath(read(cwd, "out-snapshot-0001.flame"), ";spin", PATH);
  });

  test("--every shares the samples out, each to one file", () => {
    const cwd = built();
    const done = flamekit(["record", ...using, "--every", "200ms", "-o", "o.flame", ...paths(8)], {
      cwd,
    });
    expect(done.status, done.err).toBe(0);
    const files = results(cwd);
    expect(files.slice(0, 2)).toEqual(["o-0001.flame", "o-0002.flame"]);
    const times = files.flatMap((name) => timesIn(cwd, name));
    expect(new Set(times).size).toBe(times.length);
    expectCalls(files.map((name) => read(cwd, name)).join(""), 8);
    // An interval without samples has no table.
    expect(done.err.includes(" · last interval only\n")).toBe(/ Function\b/.test(done.err));
    expect(done.err).not.toContain("not finished");
  });

  test("--every gives each file its part of a long sleep", () => {
    const cwd = scratch();
    const options = ["--off-cpu", "--metric", "off-cpu", "--every", "700ms", "-o", "o.folded"];
    flamekit(["record", ...using, ...options, "--", "sleep", "2"], { cwd });
    const sleeps = results(cwd).map((name) => totalOf(readFileSync(join(cwd, name), "utf8")) / 1e9);
    expect(sleeps[0]).toBeGreaterThan(0.3);
    expect(sleeps.reduce((sum, each) => sum + each)).toBeGreaterThan(1.7);
    expect(sleeps.reduce((sum, each) => sum + each)).toBeLessThan(2.6);
  });
});

onLinux("a long recording", () => {
  test("--keep removes the oldest files of this run, and no others", () => {
    const cwd = built();
    writeFileSync(join(cwd, "cpu-0007.pb.gz"), "earlier");
    const options = ["--every", "100ms", "--keep", "2", "-o", "cpu.pb.gz"];
    const done = flamekit(["record", ...options, ...paths(10)], { cwd });
    const written = done.err.match(/(?<=wrote )cpu-\d+\.pb\.gz/g) ?? [];
    expect(written[0]).toBe("cpu-0008.pb.gz");
    expect(written.length).toBeGreaterThan(2);
    expect(results(cwd)).toEqual(["cpu-0007.pb.gz", ...written.slice(-2)]);
  });

  test("keeps a JIT's names through a kill, and spares an earlier run's file", async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "out.unfinished.flame"), "earlier");
    const script = `function churn() { for (let i = 0, x = 0; i < 1e7; ++i) x += i % 7; }
      for (const end = Date.now() + 60000; Date.now() < end; ) churn();`;
    const node = [process.execPath, "--no-turbo-inlining", "-e", script];
    const { recorder, ended } = start(cwd, ["-o", "out.svg", "--", ...node], { TMPDIR: scratch() });
    await appears(cwd, "out.unfinished-2.flame");
    await vi.waitFor(
      () => expect(read(cwd, "out.unfinished-2.flame")).toContain("churn"),
      PATIENCE,
    );
    const pid = readFileSync(`/proc/${recorder.pid}/task/${recorder.pid}/children`, "utf8").trim();
    onTestFinished(() => rmSync(`/tmp/perf-${pid}.map`, { force: true }));
    recorder.kill("SIGQUIT");
    expect((await ended()).err).toContain("what was recorded is in out.unfinished-2.flame");
    expect(readFileSync(join(cwd, "out.unfinished.flame"), "utf8")).toBe("earlier");
  });

  test("writes its unfinished file again if that is removed", async () => {
    const cwd = built();
    start(cwd, ["-o", "out.svg", ...ENDLESS]);
    await appears(cwd, "out.unfinished.flame");
    const early = timesIn(cwd, "out.unfinished.flame");
    rmSync(join(cwd, "out.unfinished.flame"));
    await appears(cwd, "out.unfinished.flame");
    expect(timesIn(cwd, "out.unfinished.flame").slice(0, early.length)).toEqual(early);
  });

  test.for([
    ["out.flame", []],
    ["out.flame", ["--by", "thread", "--reverse", "--hide", "inner", "--ignore", "worker"]],
    ["out.html", ["--page-events", "50"]],
  ] as const)("is streamed, with its times: %j %j", ([output, options]) => {
    const cwd = built();
    const command = [...paths(2), "threads"];
    const done = flamekit(["record", ...clock, ...options, "-o", output, ...command], { cwd });
    const folded = read(cwd, output);
    if (options.includes("--reverse" as never)) {
      expect(totalOf(folded, /^spin;outer;main;/) / totalOf(folded)).toBeGreaterThan(0.8);
      // The thread of that name may have a sample before or after its function.
      expect(framesIn(folded)).not.toContain("worker");
      expect(framesIn(folded)).not.toContain("inner");
    } else {
      expectPath(folded, ";inner", PATH);
      expect(totalOf(folded, "worker;spin") / NS_PER_CALL).toBeGreaterThan(0.8);
    }
    const samples = totalOf(read(cwd, output, "--metric", "samples"));
    const times = timesIn(cwd, output);
    expect(done.err.includes("times are rounded")).toBe(output === "out.html");
    if (output === "out.flame") expect(new Set(times).size).toBe(samples);
    expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan(0.2e6);
  });
});
