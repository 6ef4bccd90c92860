// flamekit record, on real programs that the tests start.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  lacksKernelSamples,
  lacksNamespaces,
  lacksPerfEvents,
  lacksRoot,
  lacksUsualParanoia,
} from "../support/machine.ts";
import { buildPaths, expectPath, source, tool, totalOf } from "../support/programs.ts";
import { started } from "../support/recording.ts";
import { binary, flamekit, run, scratch } from "../support/run.ts";

function record(cwd: string, args: string[], env: Record<string, string> = {}) {
  const done = flamekit(["record", "-e", "cpu-clock", "-o", "out.folded", ...args], { cwd, env });
  expect(done.status, done.err).toBe(0);
  const messages = done.err.match(/^flamekit: .*\n/gm) ?? [];
  const problems = messages.filter((line) => !/only user code|note: wrote /.test(line)).join("");
  return { folded: readFileSync(join(cwd, "out.folded"), "utf8"), problems };
}

function built(...flags: string[]) {
  const cwd = scratch();
  buildPaths(cwd, ...flags);
  return cwd;
}

async function serve(cwd: string, program = "./paths") {
  const server = spawn(program, ["serve"], { cwd });
  onTestFinished(() => void server.stdin.end());
  await once(server.stdout, "data");
  return server;
}

describe.skipIf(lacksPerfEvents())("a command's stacks", () => {
  test("are whole without frame pointers, through threads, forks, libraries and signals", () => {
    const cwd = built("-fomit-frame-pointer");
    tool(cwd, "gcc", "-O2", "-shared", "-fPIC", source("plugin.c"), "-o", "plugin.so");
    const paths = ["outer", "inlining", "threads", "forking", "plugin", "signalled"];
    const { folded, problems } = record(cwd, ["--annotate", "--", "./paths", ...paths]);
    expectPath(folded, ";inner;", /^paths;_start;.*;main;outer;inner;spin/);
    expectPath(folded, ";inlining;", ";main;inlining;inlined_outer_[i];inlined_inner_[i];spin");
    expectPath(folded, ";worker;", /^worker;[^;]+;[^;]+;worker;spin/);
    expectPath(folded, ";in_child;", ";main;forking;in_child;spin");
    expectPath(folded, ";plugin_entry;", ";main;plugin;plugin_entry;spin");
    expectPath(folded, ";on_signal;", /;main;signalled;.*;on_signal;spin/);
    expect(problems).toBe("");
  });

  test("are whole in the vDSO and in PLT stubs", () => {
    const { folded } = record(built("-fno-pie", "-no-pie", "-Wl,-z,lazy"), [
      "--",
      "./paths",
      "clock_reader",
      "stub_caller",
    ]);
    expectPath(folded, "vdso", /;main;clock_reader;.*vdso/);
    expectPath(folded, "getppid@plt", ";main;stub_caller;getppid@plt");
  });

  test.for([
    ["DWARF 4", "-gdwarf-4"],
    ["compressed DWARF", "-gz"],
    ["split DWARF", "-gsplit-dwarf"],
    ["only .debug_frame", "-fno-asynchronous-unwind-tables"],
    ["fixed addresses", "-no-pie"],
  ])("are whole with %s", ([, flag]) => {
    const { folded } = record(built(flag), ["--", "./paths", "inlining"]);
    expectPath(folded, ";spin", ";main;inlining;inlined_outer;inlined_inner;spin");
  });

  test("can follow frame pointers", () => {
    const { folded, problems } = record(built("-fno-omit-frame-pointer"), [
      "--stacks",
      "fp",
      "--",
      "./paths",
      "outer",
    ]);
    expectPath(folded, ";spin", ";main;outer;inner;spin");
    expect(problems).toBe("");
  });

  test("have C++ names, also where the compiler gave no mangled one", () => {
    const cwd = scratch();
    tool(cwd, "g++", "-O2", "-g", "-pthread", source("shapes.cpp"), "-o", "shapes");
    const { folded } = record(cwd, ["--", "./shapes"]);
    const lambda = "shapes::draw::{lambda}::operator()";
    expectPath(
      folded,
      "shapes::spin",
      `;${lambda};shapes::(anonymous namespace)::measure;shapes::spin`,
    );
    expectPath(folded, "shapes::spin", /;shapes::draw;[^;]*shapes::Square<int>::each_side</);
  });

  test("have files and lines, which travel in the result", () => {
    const cwd = built();
    expect(flamekit(["record", "-o", "out.flame", "--", "./paths", "outer"], { cwd }).status).toBe(
      0,
    );
    rmSync(join(cwd, "paths"));
    const hotLine = readFileSync(source("paths.c"), "utf8")
      .split("\n")
      .findIndex((line) => line.includes("hot line"));
    const text = flamekit(["out.flame", "--to", "callgrind"], { cwd }).out;
    expect(text).toContain(source("paths.c"));
    expect(text).toMatch(new RegExp(`^${hotLine + 1} \\d+`, "m"));
  });

  test.for(["--perf-basic-prof", "--perf-prof"])(
    "run through JavaScript, named by node %s",
    (flag) => {
      const cwd = scratch();
      const node = [
        process.execPath,
        flag,
        "--interpreted-frames-native-stack",
        "--no-turbo-inlining",
      ];
      const { folded } = record(cwd, [
        "--annotate",
        "--by",
        "process",
        "--",
        ...node,
        source("busy.cjs"),
      ]);
      rmSync(`/tmp/perf-${/\((\d+)\)/.exec(folded)?.[1]}.map`, { force: true });
      expectPath(folded, "crunch", /;node::Start;.*drive[^;]*_\[j\];.*crunch[^;]*_\[j\]/);
    },
  );
});

describe.skipIf(lacksPerfEvents())("a stripped program", () => {
  function stripped(...flags: string[]) {
    const cwd = built(...flags);
    tool(cwd, "objcopy", "--only-keep-debug", "paths", "paths.debug");
    tool(cwd, "strip", "paths");
    return cwd;
  }
  const inlined = ";main;inlining;inlined_outer;inlined_inner;spin";

  test.for(["sha1", "none"])("is named by its debug link, with build id %s", (kind) => {
    const cwd = stripped(`-Wl,--build-id=${kind}`);
    tool(cwd, "objcopy", "--add-gnu-debuglink=paths.debug", "paths");
    expectPath(record(cwd, ["--", "./paths", "inlining"]).folded, ";spin", inlined);
  });

  test("is named from a build-id folder", () => {
    const cwd = stripped("-Wl,--build-id=0xabcdef12");
    mkdirSync(join(cwd, "root/usr/lib/debug/.build-id/ab"), { recursive: true });
    copyFileSync(
      join(cwd, "paths.debug"),
      join(cwd, "root/usr/lib/debug/.build-id/ab/cdef12.debug"),
    );
    expectPath(
      record(cwd, ["--symfs", "root", "--", "./paths", "inlining"]).folded,
      ";spin",
      inlined,
    );
  });

  test("is named by its MiniDebugInfo", () => {
    const cwd = stripped();
    tool(cwd, "strip", "--strip-debug", "paths.debug");
    tool(cwd, "xz", "paths.debug");
    tool(cwd, "objcopy", "--add-section", ".gnu_debugdata=paths.debug.xz", "paths");
    expectPath(record(cwd, ["--", "./paths", "outer"]).folded, ";spin", ";main;outer;inner;spin");
  });

  test("is named by debuginfod only when that is asked for", () => {
    const cwd = stripped("-Wl,--build-id=0xabcdef12");
    const client = `#!/bin/sh\necho "$@" >> asked\n[ "$*" = "debuginfo abcdef12" ] && echo "$PWD/paths.debug"\n`;
    writeFileSync(join(cwd, "debuginfod-find"), client, { mode: 0o755 });
    const env = { PATH: `${cwd}:${process.env.PATH}` };
    expect(record(cwd, ["--", "./paths", "inlining"], env).folded).not.toContain(";spin");
    expect(existsSync(join(cwd, "asked"))).toBe(false);
    expectPath(
      record(cwd, ["--debuginfod", "--", "./paths", "inlining"], env).folded,
      ";spin",
      inlined,
    );
  });

  test("is explained", () => {
    const { problems } = record(stripped(), ["--", "./paths", "outer"]);
    expect(problems).toMatch(
      /have no symbols: (9\d|100)(\.\d+)?% of [\d.,]+ (m?s of [\w-]+|cycles) \(in paths\); install/,
    );
  });
});

describe.skipIf(lacksPerfEvents())("broken stacks are explained", () => {
  test("without frame pointers", () => {
    const { problems } = record(built("-fomit-frame-pointer"), [
      "--stacks",
      "fp",
      "--",
      "./paths",
      "outer",
    ]);
    expect(problems).toMatch(/without frame pointers: \d\d.*paths.*-fno-omit-frame-pointer/);
  });

  test("in a JIT without a map", () => {
    const { problems } = record(scratch(), [
      "--",
      "env",
      "-u",
      "NODE_OPTIONS",
      process.execPath,
      source("busy.cjs"),
    ]);
    expect(problems).toMatch(/JIT left no map.*--perf-basic-prof/);
  });
});

describe.skipIf(lacksPerfEvents())("time off the CPU", () => {
  test.skipIf(lacksKernelSamples())(
    "goes to the stack that waits, and adds up with time on it",
    () => {
      const cwd = built();
      expect(
        flamekit(["record", "--off-cpu", "-o", "out.flame", "--", "./paths", "nap", "outer"], {
          cwd,
        }).status,
      ).toBe(0);
      const fold = (...args: string[]) =>
        flamekit(["out.flame", "--to", "folded", ...args], { cwd }).out;
      const [wall, offCpu] = [fold(), fold("--metric", "off-cpu")];
      expect(totalOf(offCpu, ";main;nap;")).toBeGreaterThan(395e6);
      expect(totalOf(wall) - totalOf(offCpu)).toBeGreaterThan(140e6);
      expectPath(wall, ";spin", ";main;outer;inner;spin");
    },
  );
});

test.skipIf(lacksPerfEvents())("a JIT's code is named although its dump is flushed late", () => {
  const { folded } = record(scratch(), [
    "--stacks",
    "fp",
    "--",
    process.execPath,
    "--perf-prof",
    source("busy.cjs"),
  ]);
  expect(totalOf(folded, /\[perf-\d+\.map\] /) / totalOf(folded)).toBeLessThan(0.05);
});

test.skipIf(lacksPerfEvents())("samples that are lost at the very end are counted", async () => {
  const cwd = built();
  // The recorder is stopped while the program works, and no record follows while that sleeps.
  const script = `echo $$; read go; exec ./paths ${"outer ".repeat(8)} ${"nap ".repeat(100)}`;
  const args = [
    "record",
    "-e",
    "cpu-clock",
    "-d",
    "1",
    "-o",
    "out.folded",
    "--",
    "sh",
    "-c",
    script,
  ];
  const recorder = spawn(binary, args, { cwd });
  onTestFinished(() => void recorder.kill("SIGKILL"));
  let messages = "";
  recorder.stderr.on("data", (chunk: Buffer) => (messages += chunk.toString()));
  const pid = Number(String(await once(recorder.stdout, "data")));
  recorder.kill("SIGSTOP");
  recorder.stdin.write("\n");
  const isAsleep = () => {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
    return fields[2] === "S" && Number(fields[13]) + Number(fields[14]) > 100; // ticks on the CPU
  };
  await vi.waitUntil(isAsleep, { timeout: 30_000 });
  recorder.kill("SIGCONT");
  await once(recorder, "close");
  const lost = Number(/lost while recording: ([\d,]+)/.exec(messages)?.[1]?.replace(",", ""));
  const kept = totalOf(readFileSync(join(cwd, "out.folded"), "utf8")) / 1e6;
  expect(lost + kept, messages).toBeGreaterThan(1000);
});

describe.skipIf(lacksPerfEvents())("attaching", () => {
  test("to a process whose main thread has left", async () => {
    const cwd = built();
    const process = spawn("./paths", ["leave"], { cwd });
    await vi.waitFor(() =>
      expect(readFileSync(`/proc/${process.pid}/stat`, "utf8")).toContain(") Z "),
    );
    expectPath(record(cwd, ["-p", String(process.pid)]).folded, ";spin", ";stayer;spin");
  });

  test("finds the threads and children that already exist, and leaves them running", async () => {
    const cwd = built();
    const server = await serve(cwd);
    const { folded } = record(cwd, ["-p", String(server.pid), "-d", "0.5"]);
    expectPath(folded, ";worker;", /^worker;.*;worker;spin/);
    expectPath(folded, ";in_child;", ";main;serve;in_child;spin");
    expect(server.exitCode).toBeNull();
  });

  test("goes by name, and reads a program that has been deleted", async () => {
    const cwd = built();
    const name = `a-name-longer-than-the-kernel-keeps-${process.pid}`;
    copyFileSync(join(cwd, "paths"), join(cwd, name));
    await serve(cwd, `./${name}`);
    rmSync(join(cwd, name));
    expectPath(record(cwd, ["-p", name, "-d", "0.5"]).folded, ";worker;", ";worker;spin");
  });

  test("ends with the process", async () => {
    const cwd = built();
    const napper = spawn("./paths", ["nap", "nap", "outer"], { cwd });
    await once(napper, "spawn");
    expectPath(record(cwd, ["-p", String(napper.pid)]).folded, ";spin", ";main;outer;inner;spin");
  });

  test.skipIf(lacksNamespaces())("finds a contained process's files through its own root", () => {
    const cwd = scratch();
    mkdirSync(join(cwd, "root"));
    buildPaths(join(cwd, "root"), "-static", "-Wl,--build-id=none");
    const contained = ["unshare", "--mount", "--pid", "--fork", "--root=root", "/paths"];
    expectPath(
      record(cwd, ["--", ...contained, "nap", "outer"]).folded,
      ";spin",
      ";main;outer;inner;spin",
    );
  });
});

describe.skipIf(lacksPerfEvents())("the command", () => {
  test("keeps its streams, its arguments and its status", () => {
    const cwd = scratch();
    const command = ["sh", "-c", 'cat; echo "$1" >&2; exit 7', "sh", "-o $(x)"];
    const done = flamekit(["record", "-q", "--", ...command], { cwd, input: "through\n" });
    expect([done.status, done.out, done.err]).toEqual([7, "through\n", "-o $(x)\n"]);
    expect(readdirSync(cwd)).toEqual(["sh.html"]);
  });

  test("passes on a crash, and the result is still written", () => {
    const cwd = built();
    const done = flamekit(
      ["record", "--to", "folded", "--", "sh", "-c", "./paths outer; kill -SEGV $$"],
      { cwd },
    );
    expect(done.status).toBe(139);
    expectPath(done.out, ";spin", ";main;outer;inner;spin");
  });

  test("is an error if it cannot run, and leaves no file", () => {
    const cwd = scratch();
    const done = flamekit(["record", "--", "./missing"], { cwd });
    expect([done.status, readdirSync(cwd)]).toEqual([1, []]);
    expect(done.err).toContain("./missing: cannot run: No such file");
  });

  test.for(["SIGINT", "SIGTERM"] as const)(
    "is ended by %s, which still writes the result",
    async (signal) => {
      const cwd = built();
      const script = "./paths outer; echo $$; exec sleep 60";
      const recorder = spawn(binary, ["record", "-o", "out.folded", "--", "sh", "-c", script], {
        cwd,
      });
      const sleeper = Number(String(await once(recorder.stdout, "data")));
      recorder.kill(signal);
      expect(await once(recorder, "exit")).toEqual([0, null]);
      expectPath(readFileSync(join(cwd, "out.folded"), "utf8"), ";spin", ";main;outer;inner;spin");
      expect(existsSync(`/proc/${sleeper}`)).toBe(false);
    },
  );
});

describe.skipIf(lacksPerfEvents())("on a terminal", () => {
  const shown = (options: string) =>
    run("script", ["-qec", `${binary} record ${options}`, "/dev/null"], {
      cwd: scratch(),
      env: { TERM: "xterm" },
    }).out;
  const busy = () => started("sh", ["-c", "while :; do :; done"]).pid!;

  test("a running process has a live line, which is erased before the output", () => {
    const out = shown(`-d 0.8 -p ${busy()} --to folded`);
    expect(out).toMatch(/Recording: 0\.\d s, \d+ samples, 0 lost/);
    expect(out).toContain("Ctrl-C stops\r\x1b[Ksh");
  });

  test("the note on each interval has a line of its own", () => {
    const out = shown(`-d 1.6 -p ${busy()} --every 400ms -o o.flame`);
    expect(out).toContain("wrote o-0002.flame");
    expect(out).not.toMatch(/Ctrl-C stops[^\r]/);
  });

  test("a command's lines are left alone", () => {
    expect(shown("-- sh -c 'printf one; sleep 0.8; echo two'")).toMatch(/^onetwo\r\n/);
  });
});

describe.skipIf(lacksPerfEvents() ?? lacksRoot())("a user who is not root", () => {
  function recordAsNobody(cwd: string, ...args: string[]) {
    chmodSync(cwd, 0o755);
    copyFileSync(binary, join(cwd, "flamekit"));
    const nobody = ["--reuid=65534", "--regid=65534", "--clear-groups"];
    return run("setpriv", [...nobody, "./flamekit", "record", "--to", "folded", ...args], { cwd });
  }

  test.skipIf(lacksUsualParanoia())("gets user code, and is told so", () => {
    const done = recordAsNobody(built(), "--", "./paths", "outer");
    expectPath(done.out, ";spin", ";main;outer;inner;spin");
    expect(done.err).toMatch(/only user code.*sudo sysctl kernel.perf_event_paranoid=1/);
  });

  test("is refused another user's process, and is told the cure", async () => {
    const cwd = built();
    const done = recordAsNobody(cwd, "-p", String((await serve(cwd)).pid), "-d", "0.1");
    expect(done.status).toBe(1);
    expect(done.err).toMatch(/belongs to another user; run flamekit with sudo/);
  });
});

test.for([
  [[], 2, "nothing to record"],
  [["-p", "1", "--", "true"], 2, "-p goes with neither"],
  [["-p", "no-such-program-runs"], 1, "no process is named"],
  [["-F", "0", "--", "true"], 2, "--frequency takes a number"],
] as const)("record %j is refused", ([args, status, message]) => {
  const done = flamekit(["record", ...args], { cwd: scratch() });
  expect(done.status).toBe(status);
  expect(done.err).toContain(message);
});
