// perf.data as the real perf writes it, and bare addresses from other real profilers.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksLinuxCode, lacksPerfEvents } from "../support/machine.ts";
import { buildPaths, expectPath, tool, totalOf } from "../support/programs.ts";
import { flamekit, root, run, scratch } from "../support/run.ts";

const wholePath = ";main;outer;inner;spin";

/** Leaves perf.data in a new folder, which is also perf's home. */
function recorded(flags: string[], paths = ["outer"]) {
  const cwd = scratch();
  buildPaths(cwd, "-fno-omit-frame-pointer");
  // With BPF events, perf takes a second longer to end.
  const perf = ["perf", "record", "--no-bpf-event", "-e", "cpu-clock", ...flags];
  tool(cwd, "env", `HOME=${cwd}`, ...perf, "./paths", ...paths);
  return cwd;
}

const fold = (cwd: string, ...args: string[]) =>
  flamekit(["perf.data", "--to", "folded", ...args], { cwd, env: { HOME: cwd } });

describe.skipIf(lacksPerfEvents())("perf.data", () => {
  test.for([
    ["-g"],
    ["-g", "-z"],
    ["--call-graph", "dwarf"],
    ["-g", "--buildid-mmap"],
    ["-g", "-e", "page-faults"],
  ])("from perf record %s %s has perf's total, and the known paths", (flags) => {
    const cwd = recorded(["-N", ...flags], ["outer", "threads", "forking"]);
    const { out } = fold(cwd);
    const periods = tool(cwd, "perf", "script", "-G", "-F", "period,event").matchAll(
      /(\d+) +cpu-clock/g,
    );
    expect(totalOf(out)).toBe([...periods].reduce((sum, match) => sum + Number(match[1]), 0));
    expectPath(out, ";inner;", wholePath);
    expectPath(out, ";worker;", /^worker;.*worker;spin/);
    expectPath(out, ";in_child;", ";main;forking;in_child;spin");
  });

  test("reads the same from a pipe, compressed, and on one thread", () => {
    const cwd = recorded(["-N", "--call-graph", "dwarf"]);
    const { out } = fold(cwd);
    const packed = run("zstd", ["-c", "perf.data"], { cwd }).bytes;
    expect(flamekit(["--to", "folded"], { input: packed }).out).toBe(out);
    expect(fold(cwd, "-j", "1").out).toBe(out);
  });

  test("is read as perf pipes it", () => {
    const cwd = recorded([]);
    const input = run("perf", ["record", "-N", "-g", "-o", "-", "./paths", "outer"], { cwd }).bytes;
    expectPath(flamekit(["--to", "folded"], { input }).out, ";spin", wholePath);
  });

  test("never gets names from a binary that has changed", () => {
    const cwd = recorded(["-N", "-g"]);
    mkdirSync(join(cwd, "old"));
    renameSync(join(cwd, "paths"), join(cwd, "old/paths"));
    expect(fold(cwd).err).toMatch(/binaries are not here: .*paths.*--symfs/);
    buildPaths(cwd, "-O1");
    const { out, err } = fold(cwd);
    expect(out).not.toMatch(/;(main|spin)\b/);
    expect(err).toMatch(/warning: .*binaries have changed since the recording: .*paths/);
    expect(fold(cwd, "--strict").status).toBe(1);
    expectPath(fold(cwd, "--symfs", "old").out, ";spin", wholePath);
  });

  test("gets names from perf's cache, or from a debug file alone", () => {
    const cwd = recorded(["-g"]);
    const id = /Build ID: (\w+)/.exec(tool(cwd, "readelf", "-n", "paths"))?.[1] ?? "";
    mkdirSync(join(cwd, "root/.build-id", id.slice(0, 2)), { recursive: true });
    tool(
      cwd,
      "objcopy",
      "--only-keep-debug",
      "paths",
      `root/.build-id/${id.slice(0, 2)}/${id.slice(2)}.debug`,
    );
    rmSync(join(cwd, "paths"));
    expectPath(fold(cwd).out, ";spin", wholePath);
    rmSync(join(cwd, ".debug"), { recursive: true });
    expectPath(fold(cwd, "--symfs", "root").out, ";spin", wholePath);
  });

  test("never adds up two events, although perf gives them one name", () => {
    const cwd = recorded(["-N", "-c", "1000000", "-e", "cpu-clock"]);
    const stats = tool(cwd, "perf", "report", "--stats");
    const counts = [...stats.matchAll(/cpu-clock\S* stats:\s+SAMPLE events: +(\d+)/g)];
    const metrics = flamekit(["info", "perf.data"], { cwd }).out.match(/cpu-clock\S*#2/) ?? [];
    expect(counts.map((match) => Number(match[1]))).toEqual([
      totalOf(fold(cwd, "--metric", "samples").out),
      totalOf(fold(cwd, "--metric", `${metrics[0]}/samples`).out),
    ]);
  });

  test("has wall time where it has switches", () => {
    const { out, err } = fold(
      recorded(["-N", "-g", "--switch-events"], ["nap"]),
      "--metric",
      "off-cpu",
    );
    expect(totalOf(out)).toBeGreaterThan(395e6);
    expect(err).toContain("time off the CPU has threads but no stacks");
  });

  test("says in info that it has no stacks", () => {
    expect(flamekit(["info", "perf.data"], { cwd: recorded(["-N"]) }).out).toContain(
      "has no call stacks",
    );
  });
});

describe.skipIf(lacksLinuxCode())("bare addresses", () => {
  const profiler = ["x86_64", "aarch64"]
    .map((cpu) => `/usr/lib/${cpu}-linux-gnu/libprofiler.so.0`)
    .find(existsSync);

  test("in a system's library are named only by the very file that was mapped", () => {
    const cwd = scratch();
    buildPaths(cwd);
    tool(cwd, "env", `LD_PRELOAD=${profiler}`, "CPUPROFILE=cpu.prof", "./paths", "outer", "outer");
    const recorded = readFileSync(join(cwd, "cpu.prof"), "latin1");
    const fold = (input: string) =>
      flamekit(["--to", "folded"], { cwd, input: Buffer.from(input, "latin1") }).out;
    expect(fold(recorded)).toMatch(/__libc_start_main.*;main;/);
    const fromElsewhere = recorded.replaceAll(/\d+( +\/\S*\/libc\.so)/g, "1$1");
    expect(fold(fromElsewhere)).toMatch(/\[libc\.so\.6\];main;/);
    expect(fold(fromElsewhere)).not.toContain("__libc_start_main");
  });

  test("from gperftools are named by the binary, and not by another", () => {
    const cwd = scratch();
    buildPaths(cwd);
    tool(
      cwd,
      "env",
      `LD_PRELOAD=${profiler}`,
      "CPUPROFILE=cpu.prof",
      "./paths",
      "inlining",
      "inlining",
    );
    const named = flamekit(["cpu.prof", "--to", "folded"], { cwd }).out;
    expectPath(named, ";spin", ";main;inlining;inlined_outer;inlined_inner;spin");

    copyFileSync(process.execPath, join(cwd, "paths"));
    const { out, err } = flamekit(["cpu.prof", "--to", "folded"], { cwd });
    expect(out).toMatch(/\[paths\] \d+$/m);
    expect(err).toContain("nothing shows that the binaries here are the ones that ran");
  });

  test.skipIf(lacksPerfEvents()).for(["out.pb.gz", "out.firefox.json"])(
    "in %s are named once the symbols are found",
    (file) => {
      const cwd = scratch();
      buildPaths(cwd);
      mkdirSync(join(cwd, "full"));
      copyFileSync(join(cwd, "paths"), join(cwd, "full/paths"));
      tool(cwd, "strip", "paths");
      expect(flamekit(["record", "-o", file, "--", "./paths", "outer"], { cwd }).status).toBe(0);
      expect(flamekit([file, "--to", "folded"], { cwd }).out).not.toMatch(/;spin\b/);
      if (file.endsWith(".json")) {
        // As samply saves it: an address for a name, and no mark of flamekit's.
        const json = readFileSync(join(cwd, file), "utf8");
        writeFileSync(
          join(cwd, file),
          json.replace('"[paths]"', '"0x1000"').replaceAll('"flamekit"', '"samply"'),
        );
      }
      expectPath(
        flamekit([file, "--to", "folded", "--symfs", "full"], { cwd }).out,
        ";spin",
        wholePath,
      );
    },
  );
});

// `./dev platforms arm64-kernel` recorded it, of tests/programs/signed_returns.c.
test.skipIf(lacksLinuxCode())("an arm64 recording with signed return addresses is unwound", () => {
  const cwd = join(root, "tests/recordings/arm64");
  const signedReturnToOuter = Buffer.from("8c02400000006300", "hex");
  expect(readFileSync(join(cwd, "signed_returns.data")).includes(signedReturnToOuter)).toBe(true);
  const { out } = flamekit(["signed_returns.data", "--symfs", ".", "--to", "folded"], { cwd });
  expect(out).toBe("signed_returns;_start;outer;inner;spin;leaf 680000000\n");
});
