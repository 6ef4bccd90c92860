// flamekit record --using. bpftrace is the real one; the others are stand-ins that replay fixtures.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksBpf, lacksNamespaces } from "../support/machine.ts";
import { buildPaths, expectPath, source, tool, totalOf } from "../support/programs.ts";
import { binary, fixture, flamekit, run, scratch } from "../support/run.ts";

/** `act` is JavaScript. It has `args`, `fs`, and `whenDone(callback)` for a profiler's end. */
function recordWith(
  program: string,
  act: string,
  args: string[],
  others: Record<string, string> = {},
) {
  const [cwd, temporary] = [scratch(), scratch()];
  const standIn = `#!${process.execPath}
    const fs = require("node:fs");
    const args = process.argv.slice(2);
    const after = (flag) => args[args.indexOf(flag) + 1];
    fs.appendFileSync("calls", JSON.stringify(args) + "\\n");
    function whenDone(pid, finish) {
      const end = () => (finish(), process.exit());
      process.on("SIGINT", end);
      setInterval(() => { try { process.kill(pid, 0); } catch { end(); } }, 5);
    }
    ${act}`;
  writeFileSync(join(cwd, program), standIn, { mode: 0o755 });
  for (const [name, script] of Object.entries(others)) {
    writeFileSync(join(cwd, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  const env = { PATH: cwd, TMPDIR: temporary };
  const done = flamekit(["record", "--using", program, "-o", "out.folded", ...args], { cwd, env });
  expect(readdirSync(temporary)).toEqual([]);
  const read = (name: string) =>
    readdirSync(cwd).includes(name) ? readFileSync(join(cwd, name), "utf8") : "";
  const calls = read("calls").split("\n").filter(Boolean);
  return {
    ...done,
    folded: read("out.folded"),
    calls: calls.map((line) => JSON.parse(line) as string[]),
  };
}

const expected = (name: string) => readFileSync(fixture(`${name}.expected`), "utf8");
const replayed = (name: string) => `fs.readFileSync(${JSON.stringify(fixture(name))})`;
const command = ["--", "/bin/sh", "-c", "echo $$; exit 5"];
const self = String(process.pid);

describe("xctrace", () => {
  const act = `
    if (args.includes("--toc")) console.log('<trace-toc><run number="1"><table schema="time-profile"/></run></trace-toc>');
    else if (args[0] === "export") fs.writeSync(1, ${replayed("xctrace/time-profile.xml")});
    else if (args.includes("--time-limit")) fs.mkdirSync(after("--output"));
    else {
      whenDone(after("--attach"), () => fs.mkdirSync(after("--output")));
      console.log("Ctrl-C to stop the recording");
    }`;
  const start = [
    "record",
    "--template",
    "Time Profiler",
    "--output",
    expect.stringMatching(/run\.trace$/) as string,
    "--no-prompt",
    "--notify-tracing-started",
    expect.stringMatching(/^flamekit\./) as string,
  ];

  test("attaches to a command, which keeps its streams and status", () => {
    const done = recordWith("xctrace", act, command);
    expect([done.status, done.folded]).toEqual([5, expected("xctrace/time-profile")]);
    expect(done.calls[0]).toEqual([...start, "--attach", done.out.trim()]);
  });

  test("lets the command run at its notification, and not at its first words", () => {
    const late = `${act}
      if (args[0] === "record") setTimeout(() => fs.writeFileSync(after("--notify-tracing-started"), ""), 300);`;
    const notifyutil = '[ "$1" = -1 ] || exit 1; until [ -e "$2" ]; do /bin/sleep 0.01; done';
    const done = recordWith(
      "xctrace",
      late,
      ["--", "/bin/sh", "-c", "/bin/sleep 0.1; echo flamekit.*"],
      { notifyutil },
    );
    expect(done.calls[0]).toContain(done.out.trim());
    expect(done.err).not.toContain("profiler");
  });

  test("has the issues of its run passed on, and not its routine", () => {
    const issues = `${act}
      if (args[0] === "record") console.log("Starting recording with the Time Profiler template.\\nRun issues were detected (trace is still ready to be viewed):\\n* [Warning] Data stream: 31 events were dropped");`;
    const { status, err } = recordWith("xctrace", issues, ["-p", self, "-d", "1"]);
    expect(status).toBe(0);
    expect(err).toMatch(/warning: .*samples may be missing: .*31 events were dropped/);
    expect(err).not.toContain("Starting recording");
  });

  test("times a running process, or the whole machine, by itself", () => {
    const timed = [...start, "--time-limit", "1500ms"];
    expect(recordWith("xctrace", act, ["-p", self, "-d", "1.5"]).calls[0]).toEqual([
      ...timed,
      "--attach",
      self,
    ]);
    expect(recordWith("xctrace", act, ["-a", "-d", "1.5"]).calls[0]).toEqual([
      ...timed,
      "--all-processes",
    ]);
  });

  test("is interrupted once a command has had its time", () => {
    const done = recordWith("xctrace", act, ["-d", "0.1", "--", "/bin/sleep", "60"]);
    expect([done.status, done.folded]).toEqual([0, expected("xctrace/time-profile")]);
  });
});

test("sample gets whole seconds and milliseconds", () => {
  const act = `fs.writeFileSync(after("-file"), ${replayed("sample/threads.txt")});`;
  const done = recordWith("sample", act, ["-p", self, "-d", "2.5", "-F", "100"]);
  expect(done.folded).toBe(expected("sample/threads"));
  expect(done.calls).toEqual([
    [self, "3", "10", "-mayDie", "-file", expect.stringMatching(/sample\.txt$/)],
  ]);
});

test("what sample says besides its routine is passed on", () => {
  const act = `fs.writeFileSync(after("-file"), ${replayed("sample/threads.txt")});
    console.error("Sampling completed, processing symbols...\\nsample: something new");`;
  const { err } = recordWith("sample", act, ["-p", self, "-d", "1"]);
  expect(err).toMatch(/note: the profiler said: sample: something new\n/);
});

describe("dtrace", () => {
  const result = `fs.writeSync(1, ${replayed("dtrace/both-stacks.txt")});`;

  test("has its drops passed on, however many errors come first", () => {
    const act = `${result}
      for (let i = 0; i < 50; ++i) console.error("dtrace: error on enabled probe ID 2: invalid address (0x" + i + ")");
      console.error("dtrace: 1234 aggregation drops on CPU 3");`;
    const done = recordWith("dtrace", act, ["-p", self, "-d", "1"]);
    expect([done.status, done.folded]).toEqual([0, expected("dtrace/both-stacks")]);
    expect(done.err).toMatch(
      /warning: .*\(and 49 more like it\) \| dtrace: 1234 aggregation drops/,
    );
    expect(recordWith("dtrace", act, ["-p", self, "-d", "1", "--strict"]).status).toBe(1);
  });

  test("does not end before its process unnoticed", () => {
    const done = recordWith("dtrace", result, ["-p", self]);
    expect(done.err).toContain("the rest of the run is missing: dtrace ended with status 0");
  });

  test("gets the command's pid, and none of its words", () => {
    const act = `whenDone(after("-p"), () => fs.writeSync(1, ${replayed("dtrace/both-stacks.txt")})); console.log();`;
    const done = recordWith("dtrace", act, ["-F", "97", ...command]);
    expect([done.status, done.folded]).toEqual([5, expected("dtrace/both-stacks")]);
    const program =
      'BEGIN { printf("\\n"); } profile-97 /pid == $target/ { @[stack(), ustack()] = count(); }';
    const options = ["-q", "-x", "stackframes=100", "-x", "ustackframes=256"];
    expect(done.calls).toEqual([[...options, "-n", program, "-p", done.out.trim()]]);
  });

  test("has its failure passed on, with a cure", () => {
    const act = 'console.error("dtrace: DTrace requires additional privileges"); process.exit(1);';
    const done = recordWith("dtrace", act, ["-p", self]);
    expect([done.status, done.folded]).toEqual([1, ""]);
    expect(done.err).toMatch(/dtrace failed with status 1: .*additional privileges; run as root/);
  });
});

describe("a stand-in for bpftrace", () => {
  // Takes 5 samples, and prints `printed` of them long after the command has ended.
  const behind = (printed: number) => `
    if (args[0] === "--version") { console.log("bpftrace v0.25.0"); process.exit(); }
    process.on("SIGINT", () => process.exit());
    const start = Date.now();
    const tick = (taken) => console.log("tick", (Date.now() - start) * 1e6, taken, "0x0");
    tick(0);
    setTimeout(() => {
      for (let i = 0; i < ${printed}; ++i) console.log("@samples[, \\n\\t11 spin+4 (/mill)\\n, mill, 7, 7]: 1");
      setInterval(() => tick(5), 20);
    }, 800);`;

  test("is not interrupted until it has printed all that it took", () => {
    const done = recordWith("bpftrace", behind(5), command);
    expect(totalOf(done.folded, ";spin")).toBe(5);
    expect(done.err).not.toContain("warning");
  });

  test("has the samples counted that it never prints", () => {
    const done = recordWith("bpftrace", behind(4), command);
    expect(done.err).toContain("could not keep up, and lost samples: 1 of 5;");
  });

  test("has the losses passed on that newer releases print as messages", () => {
    const done = recordWith("bpftrace", `${behind(5)} console.error("Lost 42 events");`, command);
    expect(done.err).toMatch(/warning: .*Lost 42 events/);
  });

  test.skipIf(lacksNamespaces()).for([
    ["0.17.0", /v0.17.0 knows processes by other ids .* pid namespace; pass --using perf/],
    ["0.24.1", /v0.24.1 knows processes by other ids/],
    ["0.24.2", /bpftrace failed with status 9/],
  ] as const)("of release %s is judged inside a pid namespace", ([version, message]) => {
    const cwd = scratch();
    const script = `#!/bin/sh\n[ "$1" = --version ] || exit 9\necho bpftrace v${version}\n`;
    writeFileSync(join(cwd, "bpftrace"), script, { mode: 0o755 });
    const contained = ["--pid", "--fork", "--mount-proc", binary, "record", "--using", "bpftrace"];
    const env = { PATH: `${cwd}:${process.env.PATH}` };
    const done = run("unshare", [...contained, "--", "true"], { cwd, env });
    expect(done.status).toBe(1);
    expect(done.err).toMatch(message);
  });
});

test.skipIf(lacksBpf())("the real bpftrace keeps and names the end of a run", () => {
  const cwd = scratch();
  buildPaths(cwd, "-fno-omit-frame-pointer");
  tool(
    cwd,
    "gcc",
    "-O2",
    "-fno-omit-frame-pointer",
    "-shared",
    "-fPIC",
    source("plugin.c"),
    "-o",
    "plugin.so",
  );
  const args = ["record", "--using", "bpftrace", "--to", "folded", "--"];
  const { out, err } = flamekit([...args, "./paths", "outer", "plugin", "inlining"], { cwd });
  // Each runs for 150 ms, and the library is loaded after bpftrace has looked at the process.
  for (const path of [";main;outer;", ";main;plugin;plugin_entry;", ";main;inlining;"]) {
    expect(totalOf(out, path), `${path}\n${out}`).toBeGreaterThan(110);
  }
  expect(err).not.toContain("warning");
});

test("a profiler that is missing is named before the command runs", () => {
  const done = flamekit(["record", "--using", "xctrace", ...command], {
    cwd: scratch(),
    env: { PATH: scratch() },
  });
  expect([done.status, done.out]).toEqual([1, ""]);
  expect(done.err).toContain("xctrace is not on PATH; install Xcode");
});

test.skipIf(lacksBpf())("the real bpftrace samples a command's user and kernel stacks", () => {
  const cwd = scratch();
  buildPaths(cwd, "-fno-omit-frame-pointer");
  const args = ["record", "--using", "bpftrace", "--to", "folded", "--annotate", "--"];
  const done = flamekit([...args, "./paths", "outer", "outer", "outer", "nap"], { cwd });
  expect(done.status, done.err).toBe(0);
  expectPath(done.out, ";spin", ";main;outer;inner;spin");
  const copying = flamekit([
    ...args.slice(0, -1),
    "-d",
    "0.3",
    "--",
    "dd",
    "if=/dev/zero",
    "of=/dev/null",
  ]);
  expect(copying.out).toMatch(/^dd;.*_\[k\] \d+$/m);
});
