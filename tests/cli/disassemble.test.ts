// flamekit top --disassemble, on real programs.
import { copyFileSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksPerfEvents } from "../support/machine.ts";
import { source, tool } from "../support/programs.ts";
import { flamekit, type RunOptions, scratch, sharedScratch } from "../support/run.ts";
import { terminal } from "../support/terminal.ts";

interface Row {
  address: string;
  instruction: string;
  samples: number;
  self: number;
  total: number;
  line: number;
  inlined: string;
  jump: string | null;
}

function recordLoops(cwd: string, ...flags: string[]) {
  tool(cwd, "gcc", "-O2", "-g", ...flags, source("loops.c"), "-o", "loops");
  const perf = [
    "perf",
    "record",
    "-N",
    "-e",
    "cpu-clock:u",
    "-F",
    "4000",
    "--call-graph=dwarf,1024",
  ];
  tool(cwd, "env", `HOME=${cwd}`, ...perf, "./loops");
}

const top = (cwd: string, args: string[], env: RunOptions["env"] = {}) =>
  flamekit(["top", ...args], { cwd, env: { HOME: cwd, ...env } });

function rowsOf(cwd: string, pattern: string, ...args: string[]) {
  const { out, err, status } = top(cwd, ["--disassemble", pattern, "--json", ...args]);
  expect(status, err).toBe(0);
  return (JSON.parse(out) as { rows: Row[] }).rows;
}

const sum = (rows: Row[]) => rows.reduce((all, { self }) => all + self, 0);

function expectAgreementWithPerf(cwd: string, name: string) {
  const listing = tool(cwd, "perf", "annotate", "--stdio", "-n", "-s", name);
  const counts = [...listing.matchAll(/^ +(\d+) +: +([0-9a-f]+):/gm)];
  const rows = rowsOf(cwd, `^${name}$`, "perf.data");
  expect(sum(rows)).toBeGreaterThan(0);
  expect(rows.map(({ address, samples }) => [address, samples])).toEqual(
    counts.map(([, count, address]) => [`0x${address}`, Number(count)]),
  );
}

describe.skipIf(lacksPerfEvents())("instructions", () => {
  const cwd = sharedScratch();
  beforeAll(() => recordLoops(cwd));

  test.for(["main", "climb"])("of %s cost what perf annotate says", (name) =>
    expectAgreementWithPerf(cwd, name),
  );

  test("do so in a program at a fixed address, without a build id", () => {
    const own = scratch();
    recordLoops(own, "-no-pie", "-Wl,--build-id=none");
    expectAgreementWithPerf(own, "climb");
  });

  test("stand between their source lines, with inlining, arrows and callees", () => {
    const { out } = top(cwd, ["perf.data", "--disassemble", "^main$", "--min-share", "0"]);
    expect(out).toMatch(/loops.c:16 {2}stir\(100000\);\n.*↳ stir at loops.c:7 {2}for \(int turn/);
    expect(out).toMatch(/ ([0-9a-f]+) +│*┌─*→ [^]*└─+ +\S+ +(\S+, )?\1\n/);
    expect(out).toMatch(/ms +[0-9a-f]+ .*(call|bl) +climb\n/);
  });

  test("of an inlined function are its part of the function that has them", () => {
    const inMain = rowsOf(cwd, "^main$", "perf.data").filter(({ inlined }) => inlined === "stir");
    expect(sum(inMain)).toBeGreaterThan(0);
    expect(sum(rowsOf(cwd, "^stir$", "perf.data"))).toBe(sum(inMain));
    const { out } = top(cwd, ["perf.data", "--disassemble", "^stir$"]);
    expect(out).toMatch(/stir, inlined into main in loops: [^]*… \d+ instructions/);
  });

  test.for(["out.flame", "out.pb.gz", "out.html"])("are the same from %s", (file) => {
    expect(flamekit(["perf.data", "-o", file], { cwd }).status).toBe(0);
    expect(rowsOf(cwd, "climb", file)).toEqual(rowsOf(cwd, "climb", "perf.data"));
  });

  test("follow the filters", () => {
    const [early, late] = ["..30ms", "30ms.."].map((range) =>
      sum(rowsOf(cwd, "^main$", "perf.data", "--time", range)),
    );
    expect(early! + late!).toBe(sum(rowsOf(cwd, "^main$", "perf.data")));
  });

  test("are alike from LLVM's objdump, which is the second choice", () => {
    const bin = scratch();
    const llvm = tool(cwd, "sh", "-c", "command -v llvm-objdump").trim();
    writeFileSync(join(bin, "objdump"), "#!/bin/sh\necho 'unknown machine' >&2; exit 1\n", {
      mode: 0o755,
    });
    const args = ["perf.data", "--disassemble", "^main$", "--json"];
    expect(top(cwd, args, { PATH: bin }).err).toContain("unknown machine; for another processor's");
    writeFileSync(join(bin, "llvm-objdump"), `#!/bin/sh\nexec ${llvm} "$@"\n`, { mode: 0o755 });
    const facts = (rows: Row[]) => rows.map((row) => ({ ...row, instruction: "" }));
    expect(facts((JSON.parse(top(cwd, args, { PATH: bin }).out) as { rows: Row[] }).rows)).toEqual(
      facts(rowsOf(cwd, "^main$", "perf.data")),
    );
  });

  test("need objdump, and a page does without", () => {
    const env = { PATH: scratch() };
    const { status, err } = top(cwd, ["perf.data", "--disassemble", "climb"], env);
    expect([status, err]).toEqual([
      1,
      expect.stringContaining("objdump is not on PATH; install binutils"),
    ]);
    const page = flamekit(["perf.data", "--embed-source", "-o", "bare.html"], { cwd, env });
    expect([page.status, page.err]).toEqual([
      0,
      expect.stringContaining("instructions are missing"),
    ]);
  });

  test("come only from the build that ran", () => {
    const own = scratch();
    recordLoops(own);
    flamekit(["perf.data", "-o", "named.flame"], { cwd: own });
    const wanted = rowsOf(own, "climb", "perf.data");
    const complaint = (file: string) => top(own, [file, "--disassemble", "climb"]).err;
    mkdirSync(join(own, "old"));
    renameSync(join(own, "loops"), join(own, "old/loops"));
    expect(complaint("named.flame")).toMatch(
      /loops is not here \(build id \w+\); .* --symfs FOLDER/,
    );
    expect(complaint("perf.data")).toMatch(/their binaries are not here.* --symfs FOLDER/);

    tool(own, "gcc", "-O1", "-g", source("loops.c"), "-o", "loops");
    expect(complaint("named.flame")).toMatch(/loops is not the build that ran .*; record again/);
    expect(rowsOf(own, "climb", "named.flame", "--symfs", "old")).toEqual(wanted);

    rmSync(join(own, "loops"));
    copyFileSync(join(own, "old/loops"), join(own, "loops"));
    tool(own, "objcopy", "--only-keep-debug", "loops");
    expect(complaint("named.flame")).toContain("loops is not here");
  });

  test("tell of a source file that has changed since", () => {
    const footnotes = () => top(cwd, ["dated.data", "--disassemble", "climb"]).out;
    copyFileSync(join(cwd, "perf.data"), join(cwd, "dated.data"));
    expect(footnotes()).not.toContain("is newer");
    utimesSync(join(cwd, "dated.data"), 1, 1);
    expect(footnotes()).toContain("loops.c is newer than the profile");
  });

  test("are in the terminal, where a call leads to its callee", async () => {
    // Tall, so that the caption and a fold both show, whichever instruction is the hottest.
    const tty = terminal({ cwd, rows: 60 });
    await tty.start("flamekit view --terminal perf.data", "q quit");
    tty.type("/stir\r5");
    await tty.sees("stir, inlined into main", /… \d+ instructions/, "↳ stir at loops.c:7");
    tty.type("z/ climb\r\r");
    await tty.sees("climb in loops", "for (int step");
    expect(await tty.leave()).toBe("flamekit top perf.data --disassemble '^climb$'");
  });
});

test.for([
  ["main;parse 1\n", "has no addresses for it"],
  ["app 1/1 1.0: 1 cpu-clock:\n\t11c9 parse+0x1c (/bin/sh)\n\n", "read perf.data itself"],
  ["app 1/1 1.0: 1 cpu-clock:\n\tffffffff81000000 parse ([kernel.kallsyms])\n\n", "kernel's code"],
  ["main;prase 1\n", 'matches no function; the nearest: "prase"'],
])("a profile without instructions gets the reason: %j", ([input, reason]) => {
  const { status, err } = flamekit(["top", "--disassemble", "parse"], { input: input! });
  expect([status, err]).toEqual([1, expect.stringContaining(reason!)]);
});
