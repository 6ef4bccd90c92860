// flamekit record --using. bpftrace is the real one; the others are stand-ins that replay fixtures.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksBpf } from "../support/machine.ts";
import { buildPaths, expectPath } from "../support/programs.ts";
import { fixture, flamekit, scratch } from "../support/run.ts";

/** `act` is JavaScript. It has `args`, `fs`, and `whenDone(callback)` for a profiler's end. */
function recordWith(program: string, act: string, args: string[]) {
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
  ];

  test("attaches to a command, which keeps its streams and status", () => {
    const done = recordWith("xctrace", act, command);
    expect([done.status, done.folded]).toEqual([5, expected("xctrace/time-profile")]);
    expect(done.calls[0]).toEqual([...start, "--attach", done.out.trim()]);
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

describe("dtrace", () => {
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
