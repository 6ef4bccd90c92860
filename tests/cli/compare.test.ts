// flamekit compare, on real programs. tests/unit/pairs_test.cpp measures its statistics.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { lacksLinuxCode, lacksPerfEvents } from "../support/machine.ts";
import { source, tool } from "../support/programs.ts";
import {
  binary,
  fixture,
  flamekit,
  isSanitized,
  run,
  scratch,
  sharedScratch,
} from "../support/run.ts";

const built = sharedScratch();
beforeAll(() => void tool(built, "cc", "-O2", "-g", source("stages.c"), "-o", "stages"));

function folder() {
  const cwd = scratch();
  copyFileSync(join(built, "stages"), join(cwd, "stages"));
  return cwd;
}

function compare(...args: string[]) {
  const cwd = folder();
  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  return { ...flamekit(["compare", ...args], { cwd }), cwd, read };
}

type Figures = Record<string, number>;

function findings(...args: string[]) {
  const { out, err } = compare(...args, "--json");
  expect(out, err).not.toBe("");
  return JSON.parse(out) as Figures & { rows: Figures[] };
}

const ONCE = ["--runs", "1", "--warmup", "0"];
const isAlive = (pid: string) =>
  /^State:\s+[^Z]/m.test(run("cat", [`/proc/${pid.trim()}/status`]).out);

describe.skipIf(lacksLinuxCode())("the answer", () => {
  test("is one sentence, with the function, the intervals, wall time and memory", () => {
    const { status, out, err } = compare("--fail-above", "5%", "./stages 20 40", "./stages 50 40");
    expect([status, err]).toEqual([3, expect.stringContaining("grew by more than 5%")]);
    expect(out).toMatch(/^[\d.]+% more CPU time \([\d.]+% to [\d.]+%\), in parse\nFailed: /);
    expect(out).toMatch(/95% interval.*\n.*% to \+[\d.]+% .* parse\n/);
    expect(out).toMatch(/^Wall time .*\nPeak memory .* MB/m);
    expect(out).not.toMatch(/render|main|_start/);
    expect(out).toMatch(/ pairs in turns, [\d.]+ s\n$/);
  });

  test.each(["perf", "ptrace"])(
    "has exact figures for scripts, together and with %s",
    (sampler) => {
      const using = sampler === "ptrace" ? ["--using", sampler] : [];
      const found = findings(
        "--together",
        "--fail-above",
        "0",
        ...using,
        "./stages 60 20",
        "./stages 20 20",
      );
      expect(found).toMatchObject({
        verdict: "changed",
        gate: "passed",
        ending: "clear",
        metric: "cpu-time",
        noise_basis: "pairs",
        together: true,
        cores: 1,
      });
      expect(found.ratio).toBeCloseTo(-0.49, 1);
      expect(found.ratio_low).toBeLessThan(found.ratio);
      expect(found.ratio_high).toBeGreaterThan(found.ratio);
      expect(found.before).toBeCloseTo(found.cpu_before, -3);
      expect(found.rows[0]).toMatchObject({ function: "parse", verdict: "less", is_cause: true });
      expect(found.rows[0].total_change_high).toBeLessThan(0);
    },
  );

  test("is the same within a stated bound, and passes a strict gate", () => {
    const sides = ["./stages 10 10", "./stages 10 10"];
    const { status, out } = compare(
      "--same-within",
      "30%",
      "--fail-above",
      "40%",
      "--strict",
      ...sides,
    );
    expect(out).toMatch(/^The same CPU time, within 30% \(.*\).*\nPassed: /);
    expect(status).toBe(0);
  });

  test("may be undecided, which fails only a strict gate", () => {
    const sides = ["--fail-above", "1%", "./stages 1 1", "./stages 50 1"];
    const lenient = compare("--max-time", "1ms", ...sides);
    expect(lenient.out).toMatch(
      /^Undecided after 1 pair\nUndecided whether.*time was up.*--together/s,
    );
    expect([lenient.status, lenient.err]).toEqual([0, expect.stringContaining("undecided")]);
    const strict = compare(...ONCE, "--strict", "--together", ...sides);
    expect(strict.status).toBe(3);
    expect(strict.out).not.toContain("--together");
  });

  test("follows the filters, also into code that is new", () => {
    const found = findings("--runs", "4", "--focus", "^parse$", "./stages 0 40", "./stages 40 0");
    expect(found).toMatchObject({ verdict: "changed", pairs: 4, ending: "runs" });
    expect(found.after - found.before).toBeGreaterThan(30e6);
    expect(compare(...ONCE, "--focus", "typo", "./stages 9 0", "./stages 9 0").status).toBe(1);
  });

  test("waits for a function that the first runs lack", () => {
    const late = "echo >>runs; ./stages $(($(wc -l <runs) / 3 * 20)) 0";
    const found = findings("--warmup", "0", "--runs", "2", "--focus", "^parse$", late, late);
    expect(found.pairs).toBe(2);
  });

  // Each CPU counts its own period, so a run must outlast two periods to be sure of a sample.
  test.skipIf(lacksPerfEvents())("is no surer of an event than its samples allow", () => {
    const found = findings(
      "-e",
      "cpu-clock",
      "-F",
      "20",
      "--runs",
      "3",
      "./stages 125 0",
      "./stages 125 0",
    );
    expect(found).toMatchObject({ metric: "cpu-clock", verdict: "undecided" });
  });

  test("has each program's own memory, and the time of all its processes", () => {
    const orphan =
      "(./stages 60 0 & echo $! >pid); while kill -0 $(cat pid) && ! grep -q zombie /proc/$(cat pid)/status; do sleep 0.05; done";
    const found = findings(...ONCE, orphan, "./stages 0 0 200");
    expect(found.cpu_before).toBeGreaterThan(60e6);
    expect(found.peak_memory_before).toBeLessThan(isSanitized ? 150e6 : 10e6);
    expect(found.peak_memory_after / 1e8).toBeCloseTo(2, 1);
  });

  test("matches the unnamed code of two stripped programs", () => {
    const cwd = scratch();
    for (const name of ["old", "new"]) tool(cwd, "strip", "-o", name, join(built, "stages"));
    const { out } = flamekit(["compare", ...ONCE, "--to", "folded", "./old 20 0", "./new 20 0"], {
      cwd,
    });
    expect(out).toMatch(/;\[program\] [1-9]\d* [1-9]\d*$/m);
    expect(out).not.toMatch(/\[(old|new)\]/);
  });

  test("can be about waiting", () => {
    const found = findings("--metric", "wall", "--runs", "3", "sleep '0.01'", 'sleep "0.6"');
    expect(found).toMatchObject({ metric: "wall-time", verdict: "changed" });
    expect(found.after).toBeGreaterThan(0.6e9);
    expect(found.cpu_after).toBeLessThan(0.2e9);
    expect(JSON.stringify(found.rows)).not.toMatch(/wait4|\[dash\]/);
  });

  test("is printed beside a file, and stays text in it", () => {
    const sides = [...ONCE, "./stages 9 9 # <b>@all</b>", "./stages 9 9"];
    const markdown = compare(...sides, "-o", "out.md");
    expect(markdown.out).toMatch(/^Undecided after 1 pair\n/);
    expect(markdown.read("out.md")).toMatch(
      /^\*\*Undecided after 1 pair\*\*\n\n\| Each run .*\\<b\\>\\@all/s,
    );
    const both = compare(...sides, "--json", "-o", "out.html");
    expect(JSON.parse(both.out)).toMatchObject({ verdict: "undecided" });
    expect(both.read("out.html")).toMatch(/^<!doctype html>/i);
    const picture = compare(...sides, "--to", "svg");
    expect(picture.out).toMatch(/&lt;b&gt;.*Undecided after 1 pair/s);
    expect(picture.err).toContain("Peak memory");
    expect(compare(...sides, "--to", "folded").out).toMatch(/^_start;.*;parse;spin \d+ \d+$/m);
  });
});

describe.skipIf(lacksLinuxCode())("the runs", () => {
  const logs = (word: string) => `printf ${word} >>log`;

  test("take balanced turns, each after its preparation", () => {
    const prepare = ["--prepare", logs("a"), "--prepare", logs("b")];
    const { read } = compare("--runs", "4", "--warmup", "2", ...prepare, logs("A"), logs("B"));
    expect(read("log")).toMatch(/^(aAbB|bBaA){2}(aAbBbBaA|bBaAaAbB){2}$/);
  });

  test("overlap with --together, on the same cores", () => {
    const meets = (own: string, other: string) =>
      `grep Cpus_allowed_list /proc/self/status >${own}; until [ -s ${other} ]; do sleep 0.01; done; nproc >count`;
    const sides = [...ONCE, "--together", meets("a", "b"), meets("b", "a")];
    const { read } = compare(...sides);
    expect(read("a")).toMatch(/:\s+\d+\n$/);
    expect(read("b")).toBe(read("a"));
    expect(Number(compare(...sides, "--cores", "1000").read("count"))).toBe(availableParallelism());
  });

  test("share their core with a recorder that has to stop them", () => {
    // The recorder moves only once the command has started.
    const notes = "grep -h Cpus_allowed_list /proc/$PPID/status /proc/$$/status >cores";
    const waits = `until ${notes}; [ $(uniq cores | wc -l) = 1 ]; do sleep 0.01; done`;
    const options = [...ONCE, "--together", "--using", "ptrace", "--max-time", "30"];
    const { status, read } = compare(...options, waits, "true");
    expect(status).toBe(0);
    expect(read("cores")).toMatch(/^(.+:\s+\d+\n)\1$/);
  });

  test("get the shell that is asked for, or none", () => {
    expect(compare(...ONCE, "--shell", "bash -e", "[[ a ]]", "false; true").err).toContain(
      "'false; true' failed",
    );
    const { cwd } = compare(...ONCE, "-N", `touch 'a b' "c\\"\\d" $e\\ f`, "true");
    for (const name of ["a b", 'c"\\d', "$e f"])
      expect(existsSync(join(cwd, name)), name).toBe(true);
    expect(compare(...ONCE, "cd .", "A=1 true").status).toBe(0);
  });

  test("read nothing, and print only if asked to", () => {
    const args = ["compare", ...ONCE, "--json", "! read line", "echo $((6 * 7))nd"];
    const quiet = flamekit(args, { input: "line\n" });
    expect(quiet.status, quiet.err).toBe(0);
    expect(quiet.out + quiet.err).not.toContain("42nd");
    const loud = flamekit([...args, "--show-output"]);
    expect([loud.out.includes("42nd"), loud.err.includes("42nd")]).toEqual([false, true]);
  });

  test("that leave processes behind get a warning", () => {
    const { err, read } = compare(...ONCE, "sleep 60 & echo $! >pid", "true");
    process.kill(Number(read("pid")));
    expect(err).toContain("left processes running");
  });

  test("can be recorded by another profiler", () => {
    const cwd = folder();
    const standIn = `#!/bin/sh
      pid=$1; while [ "$1" != -file ]; do shift; done
      echo "Sampling process $pid"
      while kill -0 $pid 2>/dev/null; do sleep 0.01; done
      cp '${fixture("sample/threads.txt")}' "$2"`;
    writeFileSync(join(cwd, "sample"), standIn, { mode: 0o755 });
    const { out, err } = flamekit(
      ["compare", "--using", "sample", ...ONCE, "--json", "./stages 300 0", "./stages 100 0"],
      { cwd, env: { PATH: `${cwd}:${process.env.PATH}` } },
    );
    expect(out, err).not.toBe("");
    expect((JSON.parse(out) as Figures).ratio).toBeCloseTo(-0.66, 1);
  });
});

describe.skipIf(lacksLinuxCode())("a command that fails", () => {
  test.each([
    [
      ["true", "echo no input >&2; exit 7"],
      "'echo no input >&2; exit 7' failed with status 7: no input",
    ],
    [["true", "kill -SEGV $$"], "failed with status 139 (Segmentation fault)"],
    [["true", "./missing"], "./missing: cannot run"],
    [["--prepare", "false", "true", "true"], "--prepare 'false' failed with status 1"],
    [["true", "echo >>runs; [ $(wc -l <runs) -lt 3 ]"], "failed with status 1"],
    [
      ["--together", "--prepare", "rm -rf lock", "mkdir lock", "mkdir lock"],
      "leave out --together",
    ],
  ])("is an error, and no speed-up: %j", (args, message) => {
    const { status, out, err, cwd } = compare(...args, "-o", "out.html");
    expect({ status, out }).toEqual({ status: 1, out: "" });
    expect(err).toContain(message);
    expect(existsSync(join(cwd, "out.html"))).toBe(false);
  });

  test("ends the other one, and what that started", () => {
    const waits = "sleep 60 & echo $! >pid; wait";
    const { status, read } = compare(
      ...ONCE,
      "--together",
      waits,
      "until [ -s pid ]; do sleep 0.01; done; false",
    );
    expect([status, isAlive(read("pid"))]).toEqual([1, false]);
  });
});

describe.skipIf(lacksLinuxCode())("an experiment that is watched", () => {
  test.each([
    ["the terminal", -1, [], 0],
    ["kill, and passes no gate", 1, ["--fail-above", "1%"], 1],
  ])("reports what is known at a SIGINT from %s", async (_, sign, gate, status) => {
    const cwd = folder();
    const hangsAtThird =
      "echo >>runs; [ $(wc -l <runs) -lt 3 ] || { echo $$ >pid; exec sleep 60; }";
    const child = spawn(binary, ["compare", "--warmup", "0", ...gate, "true", hangsAtThird], {
      cwd,
      detached: true,
    });
    let out = "";
    child.stdout.on("data", (text: Buffer) => (out += text.toString()));
    const pid = () => readFileSync(join(cwd, "pid"), "utf8");
    await vi.waitFor(() => expect(pid()).toContain("\n"), { timeout: 60_000 });
    process.kill(sign * child.pid!, "SIGINT");
    expect(await once(child, "close")).toEqual([status, null]);
    expect(out).toMatch(/^Undecided after 2 pairs\n.*until interrupted/s);
    expect(isAlive(pid())).toBe(false);
  });

  test("shows its progress at a terminal", () => {
    const command = `${binary} compare --warmup 0 --runs 1 'sleep 0.8' true`;
    const { out } = run("script", ["-qec", command, "/dev/null"], { env: { TERM: "xterm" } });
    expect(out).toMatch(/Pair 1 of 1, [\d.]+ s; Ctrl-C stops.*Undecided/s);
  });
});

test.each([
  [["./old", "input", "./new"], "two commands, each in quotes"],
  [["true", " "], "a command is empty"],
  [["-N", "true", "echo 'a"], "a quote is not closed"],
  [["--together", "--metric", "wall", "true", "true"], "wall time cannot be judged"],
  [["--cores", "2", "true", "true"], "--cores is for --together"],
  [["--export-json=a", "true", "true"], "it is hyperfine's; pass -o"],
])("%j is a usage error", (args, message) => {
  expect(compare(...args)).toMatchObject({
    status: 2,
    err: expect.stringContaining(message) as string,
  });
});

test("an output that cannot be written is found before anything runs", () => {
  for (const output of ["missing/out.md", "missing/out.html"]) {
    const { status, cwd } = compare("touch ran", "touch ran", "-o", output);
    expect([status, existsSync(join(cwd, "ran"))]).toEqual([1, false]);
  }
});
