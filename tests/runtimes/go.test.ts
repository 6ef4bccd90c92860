// Go programs without symbols or DWARF, recorded for real.
import { beforeAll, describe, expect, test } from "vitest";
import { expectPath, source, tool, totalOf } from "../support/programs.ts";
import { record, rootedShare, samplers, started } from "../support/recording.ts";
import { flamekit, sharedScratch } from "../support/run.ts";
import { expectLive } from "../support/terminal.ts";

const cwd = sharedScratch();
const roots = /runtime\.(goexit|mcall|morestack|mstart|rt0_go)/;
const phase = (path: string) => `runtime.goexit;runtime.main;main.main;main.repeat;${path}`;
const inlined = "main.inlining;main.middle;main.inner;main.spin";

function build(name: string, ...args: string[]) {
  tool(cwd, "go", "build", "-o", name, ...args, source("goroutines.go"));
}

beforeAll(() => {
  build("stripped", "-ldflags=-s -w");
}, 120_000);

describe.each(samplers)("with $sampler", ({ flags }) => {
  test("a stripped program has its names, inlined calls, lines and whole stacks", () => {
    const { fold } = record(cwd, [...flags, "--", "./stripped"]);
    const folded = fold("--by", "none");
    expect(rootedShare(folded, roots)).toBeGreaterThan(0.95);
    expectPath(folded, "main.inner", phase(inlined));
    expectPath(folded, "main.sum[", /main\.generic;main\.sum\[[^;]+\];main\.spin/);
    expectPath(folded, "messen", phase("main.method;main.(*größe).messen;main.spin"));
    expectPath(folded, "main.wide", phase("main.wideFrames;main.wide;main.wide;main.wide"));
    expectPath(folded, "time.now", phase("main.clock;time.Now;"));
    expectPath(folded, "main.worker;", /^runtime\.goexit;main\.workers\.\w+;main\.worker;/);
    expectPath(folded, "gcBgMarkWorker.func2", /^runtime\.goexit;.*systemstack;.*Worker\.func2/);

    const lines = fold("--granularity", "line");
    expect(lines).toMatch(/main\.middle\b[^;]*goroutines\.go:38\)?;main\.inner\b[^;]*\.go:37/);
  });

  test("-p attaches to it", () => {
    const { pid } = started("./stripped", ["forever"], { cwd });
    const folded = record(cwd, [...flags, "-p", String(pid), "-d", "0.5"]).fold("--by", "none");
    expectPath(folded, "main.spin", `runtime.goexit;runtime.main;main.main;${inlined}`);
  });
});

test("stripping changes no stack", () => {
  build("whole");
  const hottest = (program: string) => {
    const stacks = record(cwd, ["--", program]).fold("--by", "none").split("\n");
    const spinning = stacks.filter((line) => /^runtime\.goexit;.*;main\.spin \d+$/.test(line));
    return spinning.map((line) => line.slice(0, line.lastIndexOf(" ")));
  };
  const stripped = hottest("./stripped");
  expect(stripped).toHaveLength(5);
  expect(hottest("./whole")).toEqual(stripped);
});

test("a position-independent program with cgo is followed into C, back, and onto a new stack", () => {
  // The system's linker merges Go's table into another section.
  build("foreign", "-buildmode=pie", "-ldflags=-s -w", source("goroutines_cgo.go"));
  const folded = record(cwd, ["--using", "ptrace", "--", "./foreign"]).fold("--by", "none");
  const call = phase("main.foreign;main._Cfunc_enter_c;runtime.cgocall;");
  expectPath(folded, "main.inner", phase(inlined));
  expectPath(folded, "runtime.asmcgocall", `${call}runtime.asmcgocall;`);
  expectPath(folded, "main.calledBack", call);
  expect(totalOf(folded, /main\.descend;runtime\.morestack;.*copystack/)).toBeGreaterThan(0);
}, 120_000);

test("a stripped program has its names on the live screen, and its instructions", async () => {
  await expectLive(["--", `${cwd}/stripped`, "forever"], / main\.spin /);
  record(cwd, ["--", "./stripped"]);
  const { out, err } = flamekit(["top", "out.flame", "--disassemble", "^main.spin$"], { cwd });
  expect(out, err).toMatch(/main\.spin in stripped: self [^]*goroutines\.go:\d+ {2}\S[^]*→/);
});
