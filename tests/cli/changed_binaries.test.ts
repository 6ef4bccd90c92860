// Binaries that are overwritten, truncated or replaced after they ran. `alpha` is what ran first,
// as `program` or `plugin.so`, and `omega` is what takes its place.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacksPerfEvents } from "../support/machine.ts";
import { buildPaths, source, tool, totalOf } from "../support/programs.ts";
import { flamekit, scratch } from "../support/run.ts";

function twins(buildId: string, ...flags: string[]) {
  const cwd = scratch();
  for (const name of ["alpha", "omega"]) {
    const options = ["-O1", "-g", `-DNAME=${name}`, `-Wl,--build-id=${buildId}`, ...flags];
    tool(cwd, "gcc", ...options, source("twin.c"), "-o", name);
  }
  copyFileSync(join(cwd, "alpha"), join(cwd, "program"));
  return cwd;
}

/** Makes the file too large to be copied whole. */
function pad(cwd: string, file: string, megabytes: number) {
  writeFileSync(join(cwd, "padding"), "");
  truncateSync(join(cwd, "padding"), megabytes << 20);
  tool(cwd, "objcopy", "--add-section", ".padding=padding", file);
}

function record(cwd: string, script: string, output = "out.folded") {
  const args = ["record", "-e", "cpu-clock", "-o", output, "--", "sh", "-c", script];
  const { status, err } = flamekit(args, { cwd });
  expect(status, err).toBe(0);
  return { out: readFileSync(join(cwd, output), "utf8"), err };
}

function perfRecord(cwd: string, script: string, ...flags: string[]) {
  // With BPF events, perf takes a second longer to end.
  const perf = ["perf", "record", "--no-bpf-event", "-e", "cpu-clock", "-F", "999", ...flags];
  tool(cwd, "env", `HOME=${cwd}`, ...perf, "sh", "-c", script);
}

const fold = (cwd: string, file = "perf.data", ...args: string[]) =>
  flamekit([file, "--to", "folded", ...args], { cwd, env: { HOME: cwd } });

/** How many runs have the name. Each takes 300 ms. */
const runsOf = (folded: string, name: string) => Math.round(totalOf(folded, `;${name}`) / 300e6);

const CHANGES = {
  overwritten: "cp omega program",
  "overwritten with its old date": "touch -r program omega; cp -p omega program",
  emptied: ": > program",
  truncated: "truncate -s 5000 program",
  replaced: "mv omega program",
  rebuilt: "rm program; cp omega program",
};
const everyChange = Object.entries(CHANGES).flatMap(([how, change]) =>
  ["sha1", "none"].map((buildId) => ({ how, change, buildId })),
);
const changed = /warning: .*binaries have changed since the recording: .*program/;

describe.skipIf(lacksPerfEvents())("record", () => {
  test.for(everyChange)(
    "names a program that is then $how, with build id $buildId",
    ({ change, buildId }) => {
      const { out, err } = record(twins(buildId), `./program; ${change}`);
      expect(runsOf(out, "main;plugin_entry;alpha;inlined"), out + err).toBe(1);
      expect(out).not.toContain("omega");
    },
  );

  test.for(["sha1", "none"])(
    "tells two programs at one path apart, with build id %s",
    (buildId) => {
      const script =
        "./program; cp omega program; ./program; ./program; cp alpha program; ./program";
      const { out } = record(twins(buildId), script);
      expect([runsOf(out, "alpha"), runsOf(out, "omega")]).toEqual([2, 2]);
    },
  );

  test.for(["sha1", "none"])(
    "tells two libraries at one path apart, with build id %s",
    (buildId) => {
      const cwd = twins(buildId, "-shared", "-fPIC");
      buildPaths(cwd);
      const runs = ["alpha", "omega"].map((name) => `cp ${name} plugin.so; ./paths plugin`);
      const { out } = record(cwd, `${runs.join("; ")}; : > plugin.so`);
      expect([runsOf(out, "alpha"), runsOf(out, "omega")]).toEqual([1, 1]);
    },
  );

  test.for(["sha1", "none"])(
    "gives no names if the change comes before it can look, with build id %s",
    (buildId) => {
      const unseen = "kill -STOP $PPID; ./program; cp omega program; kill -CONT $PPID";
      const { out, err } = record(twins(buildId), unseen);
      expect(out).not.toMatch(/alpha|omega/);
      expect(err).toMatch(changed);
    },
  );

  test("keeps the symbols of a large program that is emptied, and says what is missing", () => {
    const cwd = twins("sha1");
    pad(cwd, "program", 70);
    const { out, err } = record(cwd, "./program; : > program");
    expect(runsOf(out, "main;plugin_entry;alpha")).toBe(1);
    expect(err).toMatch(/inlined frames and lines may be missing: .*program/);
  });

  test("keeps everything of a large program that is only deleted", () => {
    const cwd = twins("none");
    pad(cwd, "program", 70);
    const { out, err } = record(cwd, "./program; rm program");
    expect(runsOf(out, "alpha;inlined")).toBe(1);
    expect(err).not.toContain("changed");
  });

  test("keeps a debug file that is overwritten", () => {
    const cwd = twins("sha1");
    tool(cwd, "objcopy", "--only-keep-debug", "program", "program.debug");
    tool(cwd, "objcopy", "--strip-all", "--add-gnu-debuglink=program.debug", "program");
    expect(runsOf(record(cwd, "./program; cp omega program.debug").out, "alpha;inlined")).toBe(1);
  });

  test("names a program whose split DWARF is overwritten, and says what is missing", () => {
    const { out, err } = record(
      twins("sha1", "-gsplit-dwarf"),
      "./program; cp omega*.dwo alpha*.dwo",
    );
    expect(runsOf(out, "main;plugin_entry;alpha")).toBe(1);
    expect(err).toMatch(/inlined frames and lines may be missing: .*program/);
  });

  test("attaches to a deleted program and to its successor at once", async () => {
    const cwd = twins("none");
    const pids: string[] = [];
    for (const name of ["alpha", "omega"]) {
      renameSync(join(cwd, name), join(cwd, "program"));
      const running = spawn("./program", ["forever"], { cwd });
      onTestFinished(() => void running.kill());
      await once(running, "spawn");
      pids.push("-p", String(running.pid));
    }
    const { out } = flamekit(["record", ...pids, "-d", "0.5", "--to", "folded"], { cwd });
    expect(out).toContain(";alpha;");
    expect(out).toContain(";omega;");
  });

  test("leaves no addresses in its result that the new program would name later", () => {
    const cwd = twins("none");
    record(cwd, "kill -STOP $PPID; ./program; cp omega program; kill -CONT $PPID", "out.pb.gz");
    const { out } = fold(cwd, "out.pb.gz");
    expect(out).toContain("[program]");
    expect(out).not.toContain("omega");
  });
});

describe.skipIf(lacksPerfEvents())("perf.data", () => {
  test.for(everyChange)(
    "gets no names from a program that is then $how, with build id $buildId",
    ({ change, buildId }) => {
      const cwd = twins(buildId);
      perfRecord(cwd, "./program", "-N");
      expect(runsOf(fold(cwd).out, "alpha")).toBe(1);
      tool(cwd, "sh", "-c", `sleep 0.02; ${change}`);
      const { status, out, err } = fold(cwd);
      expect([status, runsOf(out, "[program]")]).toEqual([0, 1]);
      expect(err).toMatch(changed);
    },
  );

  test("from a pipe is held against the date of the file that it went to", () => {
    const cwd = twins("sha1");
    tool(
      cwd,
      "sh",
      "-c",
      "perf record -e cpu-clock -o - ./program > perf.data; sleep 0.02; cp omega program",
    );
    const { out, err } = fold(cwd);
    expect(out).not.toContain("omega");
    expect(err).toMatch(changed);
  });

  // perf's clock can be dated only to within the time that perf took to start. This is the shell's
  // sum for a number of seconds that is surely more.
  const pastTheDoubt = () => `$(($(date +%s) + 1 - ${Math.floor(Date.now() / 1000)}))`;

  // perf lists, and caches, the build that is at the path when it stops.
  test.for(["sha1", "none"])(
    "names only the last of two programs at one path, with build id %s",
    (buildId) => {
      const cwd = twins(buildId);
      perfRecord(cwd, `./program; cp omega program; sleep ${pastTheDoubt()}; ./program; ./program`);
      const { out, err } = fold(cwd);
      expect([runsOf(out, "[program]"), runsOf(out, "omega")]).toEqual([1, 2]);
      expect(err).toMatch(changed);
    },
  );

  test("names all of a long run that starts as soon as its program is written", () => {
    const cwd = twins("sha1");
    perfRecord(cwd, `cp omega program; timeout ${pastTheDoubt()}.5 ./program forever || true`);
    const { out, err } = fold(cwd);
    expect(out).toContain(";omega");
    expect(err).not.toMatch(changed);
  });

  test("gets no names from a program whose run is too short to be dated after its writing", () => {
    const cwd = twins("sha1");
    // perf takes over an empty file, so this is a perf that was slow to start.
    tool(cwd, "sh", "-c", ": > perf.data; sleep 2");
    perfRecord(cwd, "cp omega program; timeout 0.3 ./program forever || true");
    const { out, err } = fold(cwd);
    expect(out).not.toContain("omega");
    expect(err).toMatch(changed);
    expect(fold(cwd, "perf.data", "--symfs", "/").out).toContain(";omega");
  });
});

test.skipIf(lacksPerfEvents())(
  "bare addresses get no names from a newer program of the same size",
  () => {
    const profiler = ["x86_64", "aarch64"]
      .map((cpu) => `/usr/lib/${cpu}-linux-gnu/libprofiler.so.0`)
      .find(existsSync);
    const cwd = twins("sha1");
    tool(cwd, "env", `LD_PRELOAD=${profiler}`, "CPUPROFILE=cpu.prof", "./program");
    expect(fold(cwd, "cpu.prof").out).toContain(";alpha");
    tool(cwd, "sh", "-c", "sleep 0.02; cp omega program");
    const { out, err } = fold(cwd, "cpu.prof");
    expect(out).not.toContain("omega");
    expect(err).toMatch(changed);
    tool(cwd, "sh", "-c", "mkdir old; cp alpha old/program");
    expect(fold(cwd, "cpu.prof", "--symfs", "old").out).toContain(";alpha");
  },
);
