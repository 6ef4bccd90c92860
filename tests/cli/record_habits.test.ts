// What users of perf type, and what a recording says at its end.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacksLinuxCode } from "../support/machine.ts";
import { buildPaths, expectPath, totalOf } from "../support/programs.ts";
import { binary, flamekit, run, scratch } from "../support/run.ts";

function built(...flags: string[]) {
  const cwd = scratch();
  buildPaths(cwd, ...flags);
  return cwd;
}

describe.skipIf(lacksLinuxCode())("record", () => {
  test.for([
    ["0.3", 300],
    ["300ms", 300],
    ["0.005m", 300],
    ["0h0m0.2s200ms", 400],
  ] as const)("-d %s stops after %d ms", ([duration, milliseconds]) => {
    const start = Date.now();
    const done = flamekit(["record", "-d", duration, "--", "sleep", "60"], { cwd: scratch() });
    expect(done.status, done.err).toBe(0);
    expect(Date.now() - start).toBeGreaterThanOrEqual(milliseconds);
    expect(Date.now() - start).toBeLessThan(20_000);
  });

  test("-d 1m is not one second", () => {
    const command = ["sh", "-c", "sleep 1.3; echo whole"];
    expect(flamekit(["record", "-d", "1m", "--", ...command], { cwd: scratch() }).out).toBe(
      "whole\n",
    );
  });

  test.for([
    [["-g"]],
    [["-gF", "997"]],
    [["--call-graph", "dwarf"]],
    [["--call-graph=dwarf,65535"]],
    [["--call-graph", "lbr"]],
  ])("%j gives callers without frame pointers", ([flags]) => {
    const cwd = built("-fomit-frame-pointer");
    const done = flamekit(["record", ...flags, "--to", "folded", "./paths", "outer"], { cwd });
    expectPath(done.out, ";spin", ";main;outer;inner;spin");
  });

  test("--call-graph fp follows frame pointers, and only those", () => {
    const record = (flag: string) =>
      flamekit(["record", "--call-graph", "fp", "--to", "folded", "./paths", "outer"], {
        cwd: built(flag),
      }).out;
    expectPath(record("-fno-omit-frame-pointer"), ";spin", ";main;outer;inner;spin");
    expect(totalOf(record("-fomit-frame-pointer"), ";main;outer;inner;spin")).toBe(0);
  });

  test("-p takes a list, and sleep as its duration", async () => {
    const cwd = built();
    const servers = [0, 1].map(() => spawn("./paths", ["serve"], { cwd }));
    onTestFinished(() => servers.forEach((server) => server.stdin.end()));
    await Promise.all(servers.map((server) => once(server.stdout, "data")));
    const pids = servers.map((server) => String(server.pid));
    const options = ["-p", pids.join(","), "--by", "process", "--to", "folded"];
    const done = flamekit(["record", ...options, "--", "sleep", "0.5"], { cwd });
    for (const pid of pids) expect(done.out, done.err).toContain(pid);
  });

  test("ends with the hottest functions, and a command that a shell can run", () => {
    const cwd = built();
    const name = "-it's $(here).flame";
    const done = flamekit(["record", `--output=${name}`, "--", "./paths", "outer"], { cwd });
    expect(done.out).toBe("");
    // The column of modules gives way if a sample falls in a kernel function with a long name.
    expect(done.err).toMatch(/Function.*\n.*% +spin\s/);
    expect(done.err.split("\n").length).toBeLessThan(14);
    const command = /to open it: (.*)\n$/.exec(done.err)?.[1] ?? "";
    const env = { PATH: `${dirname(binary)}:/bin`, DISPLAY: "", WAYLAND_DISPLAY: "" };
    expect(run("sh", ["-c", command], { cwd, env }).status).toBe(0);
    expect(readdirSync(cwd).sort()).toEqual([name, "-it's $(here).html", "paths"]);
  });

  test("says nothing under --quiet", () => {
    expect(flamekit(["record", "-q", "--", "./paths", "outer"], { cwd: built() }).err).toBe("");
  });

  test("says once how it sampled, and info says it again", () => {
    const cwd = built();
    const options = ["-F", "1000000", "-o", "out.flame"];
    const done = flamekit(["record", ...options, "--", "./paths"], { cwd });
    const note = /note: (sampled [^;\n]*)/.exec(done.err)?.[1] ?? "no note";
    expect(flamekit(["out.flame", "-o", "copy.flame"], { cwd }).err).not.toContain("note: sampled");
    expect(flamekit(["top", "copy.flame"], { cwd }).err).not.toContain("note: sampled");
    expect(flamekit(["info", "copy.flame"], { cwd }).out).toContain(note);
  });
});

test.for([
  [["-d", "5x"], "--duration takes a time such as"],
  [["-d", "0"], "--duration takes a time such as"],
  [["-d", "-5"], "--duration takes a time such as"],
  [["-d", "1h30"], "--duration takes a time such as"],
  [["--call-graph", "graph"], "--call-graph takes fp, dwarf"],
  [["-t", "12"], "--thread"],
  [["-c1000"], "pass -F"],
  [["--switch-output=1m"], "--every"],
] as const)("record %j is answered", ([flags, answer]) => {
  const done = flamekit(["record", ...flags, "--", "true"], { cwd: scratch() });
  expect([done.status, done.err]).toEqual([2, expect.stringContaining(answer)]);
});

test("report points to top and view, unless it is a file", () => {
  const cwd = scratch();
  const done = flamekit(["report", "--stdio", "-i", "perf.data"], { cwd });
  expect([done.status, done.err]).toEqual([
    2,
    expect.stringMatching(/flamekit top.*flamekit view/),
  ]);
  writeFileSync(join(cwd, "report"), "a;b 1\n");
  expect(flamekit(["report", "-o", "out.folded"], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, "out.folded"), "utf8")).toBe("a;b 1\n");
});
