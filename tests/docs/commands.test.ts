// Runs every shell block of the docs, in a folder that has the files which it names. Programs that
// cannot run here are stand-ins, and what they would write is a fixture.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pages } from "../support/docs.ts";
import { lacksPerfEvents } from "../support/machine.ts";
import { buildPaths, source, tool } from "../support/programs.ts";
import { binary, fixture, flamekit, root, run, scratch } from "../support/run.ts";
import { quoted, terminal } from "../support/terminal.ts";

const FILES: Record<string, string> = {
  "perf.data": "perf-data/file.data",
  "perf.txt": "perf-script/recorded-default.txt",
  ...Object.fromEntries(
    ["a1", "a2", "a3", "b1", "b2", "b3"].map((name) => [name, "perf-script/period-weights.txt"]),
  ),
  "android.pftrace": "perfetto/perf.pftrace",
  "trace.pftrace": "perfetto/chromium.pftrace",
  "app.json.gz": "firefox/samply.json",
  "app.nettrace": "nettrace/runtime.nettrace",
  "calls.xt": "xdebug/tabs.xt",
  "app.prof": "ghc-prof/shares.prof",
  "callgrind.out": "callgrind/xdebug.out",
  "cachegrind.out.1": "callgrind/xdebug.out",
  "cpu.pb.gz": "pprof/inlined-and-labelled.pb",
  "fleet/a.pb.gz": "pprof/inlined-and-labelled.pb",
  "fleet/b.pb.gz": "pprof/inlined-and-labelled.pb",
  "dhat.json": "dhat/valgrind.json",
  "eio.fxt": "fxt/eio.fxt",
  "gc.fxt": "fxt/olly.fxt",
  "olly.fxt": "fxt/olly.fxt",
  "trace.fxt": "fxt/eio.fxt",
  "trace.fxt.gz": "fxt/magic-trace.fxt",
  "heap.0001.heap": "heap-text/gperftools.heap",
  "heap.zst": "heaptrack/inlined.txt",
  "massif.out": "massif/peak.out",
  "job.austin": "austin/wall.txt",
  "job.pstats": "pstats/cprofile.pstats",
  "job.pyisession": "pyinstrument/session.json",
  "job.json": "speedscope/py-spy.json",
  "profiles.jsonl": "otlp/services.json",
  "pmc.graph": "pmcstat/two-events.txt",
  "recording.jfr": "jfr/jdk17.jfr",
  "run.jfr": "jfr/jdk17.jfr",
  "sample.txt": "sample/threads.txt",
  "server.log": "java-exceptions/causes.txt",
  "spindump.txt": "spindump/hang.txt",
  "stacks.folded": "folded/multibyte.folded",
  "trace.ctf": "memtrace/two-domains.ctf",
  "trace.json": "chrome-trace/devtools.json",
  "trace.txt": "xperf/numbered.txt",
  "traces.txt": "ljp/traces.txt",
};

const prints = (name: string) => `cat '${fixture(name)}'`;
const SILENT = [
  "brew",
  "asprof",
  "austin",
  "chromium",
  "dotnet",
  "dotnet-trace",
  "eio-trace",
  "ghc",
  "go",
  "heaptrack",
  "java",
  "kcachegrind",
  "kldload",
  "magic-trace",
  "olly",
  "php",
  "pmcstat",
  "pyinstrument",
  "python",
  "sample",
  "samply",
  "sleep",
  "spark-submit",
  "valgrind",
];
const STAND_INS: Record<string, string> = {
  ...Object.fromEntries(SILENT.map((name) => [name, ":"])),
  curl: `case "$*" in
    *--include*) echo 'HTTP/1.1 200 OK' ;;
    *goroutine*) ${prints("goroutine/panic.txt")} ;;
    *) ${prints("pprof/inlined-and-labelled.pb")} ;;
  esac`,
  jstack: prints("jstack/deadlock.txt"),
  lttng: `[ "$1" != destroy ] || cp -r '${fixture("ctf/lttng-calls")}' trace`,
  make: "./program",
  pbpaste: prints("instruments-deep-copy/version-16.txt"),
  "py-spy": `[ "$1" != dump ] || ${prints("py-spy-dump/everything.txt")}`,
  sudo: `case $1 in apt) test -f "$3" ;; perf) ${prints("perf-script/scheduler-waits.txt")} ;; profile | offcputime) ${prints("bcc/profile.txt")} ;; *) ${prints("dtrace/keys-last.txt")} >out.txt ;; esac`,
  vtune: prints("vtune/top-down.csv"),
  wallClockProfiler: prints("wcp/report.txt"),
  xcrun: `case "$*" in
    *record*) mkdir out.trace ;;
    *--toc*) echo '<trace-toc><run number="1"><table schema="time-profile"/></run></trace-toc>' ;;
    *) ${prints("xctrace/time-profile.xml")} ;;
  esac`,
};

// Recordings that a page makes in one block, and reads in later ones.
const RECORDINGS = { "heap.flame": "--heap", "cache.flame": "--off-cpu" };
const recordingsReadBy = (commands: string) =>
  Object.entries(RECORDINGS).filter(
    ([name]) => commands.includes(name) && !commands.includes(`-o ${name}`),
  );

// The long commands are what runs this test, or are too long for it; they only have to exist.
const DEV = `case $1 in
  run | build) exec '${root}/dev' "$@" ;;
  install) exec '${root}/dev' install "$PWD/prefix" ;;
  *) '${root}/dev' help | grep -q "^  $1 " ;;
esac`;

function script(path: string, body: string) {
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

function prepare(commands: string) {
  const cwd = scratch();
  const bin = join(cwd, "stand-ins");
  mkdirSync(bin);
  for (const [name, body] of Object.entries(STAND_INS)) script(join(bin, name), body);
  for (const name of ["flamekit", "flamegraph.pl", "stackcollapse-perf.pl"])
    symlinkSync(binary, join(bin, name));
  script(join(cwd, "dev"), DEV);
  for (const [name, from] of Object.entries(FILES)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    copyFileSync(fixture(from), join(cwd, name));
  }
  symlinkSync(join(binary, "../.."), join(cwd, "build"));
  cpSync(join(root, "examples"), join(cwd, "examples"), { recursive: true });
  copyFileSync(join(root, "examples/search.cpp"), join(cwd, "search.cpp"));
  copyFileSync(source("busy.cjs"), join(cwd, "app.js"));
  writeFileSync(join(cwd, "app.c"), "int main(void) {}\n");
  for (const name of ["old.data", "new.data"]) writeFileSync(join(cwd, name), "main;parse 5\n");
  flamekit(["-o", "heap.pb.gz", "--unit", "alloc_objects"], { cwd, input: "main 1\n" });
  const recordings = recordingsReadBy(commands);
  if (
    recordings.length > 0 ||
    /program|server|app|nginx|perf (script|report|data)|--disassemble/.test(commands)
  ) {
    buildPaths(cwd, "-fno-omit-frame-pointer", "-DDEFAULT_PATH=outer");
    for (const name of ["program", "server", "app.exe", "app"])
      copyFileSync(join(cwd, "paths"), join(cwd, name));
  }
  for (const [name, option] of recordings)
    tool(cwd, binary, "record", option, "-o", name, "--", "./program");
  if (commands.includes("flamekit compare")) {
    tool(cwd, "cc", "-O2", source("stages.c"), "-o", "stages");
    script(join(cwd, "old"), "exec ./stages 40 10");
    script(join(cwd, "new"), "exec ./stages 10 10");
  }
  // perf's own commands need a real recording, and so do instructions.
  if (/perf (script|report|data)|--disassemble/.test(commands))
    run("perf", ["record", "-g", "-e", "cpu-clock", "./program"], { cwd });
  return {
    cwd,
    env: { PATH: `${bin}:${process.env.PATH}`, HOME: cwd, DISPLAY: "", WAYLAND_DISPLAY: "" },
  };
}

const blocks = pages().flatMap(({ path, text }) =>
  [...text.matchAll(/^```sh\n(.*?)^```/gms)].map(([, commands = ""]) => ({
    path,
    commands,
    first: commands.split("\n")[0],
  })),
);

test("the docs have their commands in shell blocks", () => {
  expect(blocks.length).toBeGreaterThan(40);
  for (const { path, text } of pages())
    expect(text.replaceAll(/^```.*?^```/gms, ""), path).not.toMatch(/^ {4}(flamekit|\.\/dev) /m);
});

/** Leaves each screen as soon as it is there. */
async function runOnTerminal(block: string, cwd: string, path: string) {
  const tty = terminal({ cwd });
  writeFileSync(join(cwd, "block"), block);
  await tty.start(`${quoted(["env", `PATH=${path}`, `HOME=${cwd}`, "DISPLAY="])} bash -e block`);
  const status = () => {
    const screen = tty.screen();
    if (/q (quit|save)/.test(screen)) tty.press("q");
    return /status (\d+)/.exec(screen)?.[1];
  };
  await expect.poll(status, { timeout: 50_000 }).toBeDefined();
  expect(status(), tty.history()).toBe("0");
}

// gate.test.ts runs the block that needs a repository, and tutorial.test.ts those that build on
// each other.
const hasOwnTest = ({ path, commands }: (typeof blocks)[number]) =>
  commands.startsWith("git worktree") || path === "docs/tutorial.md";

test.for(blocks.filter((block) => !hasOwnTest(block)))(
  "$path: $first",
  async ({ commands }, { skip }) => {
    const records =
      /flamekit (record|compare)|perf |--disassemble/.test(commands) ||
      recordingsReadBy(commands).length > 0;
    if (records && lacksPerfEvents()) skip(lacksPerfEvents());
    const { cwd, env } = prepare(commands);
    // Never the machine's own nginx, and not for long.
    const server = `server-${process.pid}`;
    if (commands.includes("nginx")) {
      copyFileSync(join(cwd, "paths"), join(cwd, server));
      const running = spawn(`./${server}`, ["serve"], { cwd });
      onTestFinished(() => void running.stdin.end());
      await once(running.stdout, "data");
    }
    const block = commands.replace("-p nginx -d 30", `-p ${server} -d 0.2`);
    if (/--terminal|--live/.test(block)) return runOnTerminal(block, cwd, env.PATH);
    const done = run("bash", ["-eo", "pipefail", "-c", block], { cwd, env });
    expect(done.status, done.err).toBe(0);
    expect(done.err).not.toContain("flamekit: error");
  },
);

test("every link leads to a file", () => {
  for (const { path, text } of pages()) {
    const prose = text.replace(/`[^`\n]*`/g, "");
    for (const [, target = ""] of prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      expect(
        () => readFileSync(join(root, dirname(path), target)),
        `${path}: ${target}`,
      ).not.toThrow();
    }
  }
});
