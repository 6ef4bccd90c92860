// `go tool pprof` reads what flamekit writes, and sees in it what flamekit and the original show.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { FIRST_FIXTURES } from "../support/formats.ts";
import { richProfile } from "../support/pprof.ts";
import { tool } from "../support/programs.ts";
import { fixture, flamekit, root, run, scratch } from "../support/run.ts";

function go(...args: string[]) {
  const program = join(process.env.FLAMEKIT_INTEROP ?? "", "go/bin/go");
  const done = run(program, args, {
    env: { CGO_ENABLED: "0", GOTOOLCHAIN: "local", GOPROXY: "off" },
  });
  expect(done.status, done.err).toBe(0);
  return done.out;
}

// Go builds the tool when it is first asked for, and would check it again on each use.
let pprofPath = "";
beforeAll(() => void (pprofPath = go("tool", "-n", "pprof").trim()), 600_000);

const pprof = (...args: string[]) => tool(root, pprofPath, "-symbolize=none", ...args);

function convert(path: string) {
  const written = join(scratch(), "out.pb.gz");
  expect(flamekit([path, "-o", written]).status).toBe(0);
  return written;
}

/** By the name of each metric, from the columns of `-raw`. */
function totalsOf(path: string) {
  const [, heading = "", body = ""] =
    /^Samples:\n(.*)\n([^]*?)^Locations$/m.exec(pprof("-raw", path)) ?? [];
  const rows = [...body.matchAll(/^((?: +-?\d+)+):/gm)].map((row) =>
    (row[1] ?? "").trim().split(/ +/),
  );
  const total = (column: number) => rows.reduce((sum, row) => sum + Number(row[column]), 0);
  return { heading, total };
}

test.for(FIRST_FIXTURES)("%s has the same total in every metric", (path) => {
  const { metrics } = JSON.parse(flamekit(["info", "--json", fixture(path)]).out) as {
    metrics: { name: string; total: number }[];
  };
  const written = join(scratch(), "out.pb.gz");
  const isRounded = flamekit([fixture(path), "-o", written]).err.includes("fraction");
  const { heading, total } = totalsOf(written);
  metrics.forEach((metric, column) => {
    expect(heading).toContain(`${metric.name}/`);
    if (isRounded) expect(Math.abs(total(column) - metric.total)).toBeLessThan(5);
    else expect(total(column)).toBe(metric.total);
  });
});

test("comments, labels, lines and mappings arrive", () => {
  const original = join(scratch(), "rich.pb");
  writeFileSync(original, richProfile);
  const written = convert(original);
  for (const report of [["-top", "-lines"], ["-top", "-sample_index=freed"], ["-comments"]]) {
    expect(pprof(...report, written)).toBe(pprof(...report, original));
  }
  const raw = pprof("-raw", written);
  for (const part of [
    "route:[/pay]",
    "size:[100 bytes]",
    "retries:[0",
    "/lib/libz.so.1 c0de",
    "Period: 4096",
  ]) {
    expect(raw).toContain(part);
  }
});

test(
  "a Go program's profile gives the same reports, and cancels out against the original",
  { timeout: 600_000 },
  () => {
    const [program, original] = [join(scratch(), "busy"), join(scratch(), "cpu.pb.gz")];
    go("build", "-o", program, join(import.meta.dirname, "busy.go"));
    expect(run(program, [original]).status).toBe(0);
    const written = convert(original);
    for (const report of [
      ["-top", "-lines"],
      ["-tree"],
      ["-tags"],
      ["-list=main.burn"],
      ["-disasm=main.burn"],
    ]) {
      expect(pprof(...report, program, written)).toBe(pprof(...report, program, original));
    }
    expect(pprof("-top", written)).toContain("main.mix (inline)");
    expect(pprof("-top", `-diff_base=${original}`, written)).toContain(
      "Showing nodes accounting for 0, 0%",
    );
  },
);

test(
  "pprof names the bare addresses of a converted gperftools profile",
  { timeout: 600_000 },
  () => {
    const [program, original] = [join(scratch(), "busy"), join(scratch(), "cpu.prof")];
    go("build", "-o", program, join(import.meta.dirname, "busy.go"));
    const address = BigInt(`0x${/(\w+) T main\.burn$/m.exec(run("nm", [program]).out)?.[1]}`);
    const words = BigUint64Array.of(0n, 3n, 0n, 10_000n, 0n, 7n, 1n, address, 0n, 1n, 0n);
    const end = (0x40_0000 + readFileSync(program).length).toString(16);
    writeFileSync(
      original,
      Buffer.concat([
        Buffer.from(words.buffer),
        Buffer.from(`400000-${end} r-xp 0 0:0 1 ${program}\n`),
      ]),
    );
    expect(pprof("-symbolize=local", "-top", convert(original))).toMatch(/70ms .* main\.burn/);
  },
);

const corpus = join(root, "../shared/corpus/pprof");
const realProfiles = existsSync(corpus)
  ? readdirSync(corpus).filter((name) => !name.includes(".folded"))
  : [];

test.for([fixture("folded/comments.folded"), ...realProfiles.map((name) => join(corpus, name))])(
  "top has the figures of pprof -top for %s",
  (original) => {
    const path = original.startsWith(corpus) ? original : convert(original);
    const ours = JSON.parse(flamekit(["top", "--json", "--names", "full", path]).out) as {
      unit: string;
      rows: { function: string; self: number; total: number }[];
    };
    const unit = { ns: "ns", bytes: "B" }[ours.unit] ?? "minimum";
    const table = pprof("-top", "-nodefraction=0", "-nodecount=0", `-unit=${unit}`, path);
    const theirs = [
      ...table.matchAll(/^ *(-?\d+)[a-zA-Z]* +\S+% +\S+% +(-?\d+)[a-zA-Z]* +\S+% {2}/gm),
    ];
    // The two spell unnamed code differently, so the figures alone are compared.
    const figures = (rows: string[]) => rows.filter((row) => row !== "0 0").sort();
    expect(
      figures(
        ours.rows
          .filter((row) => row.function !== "[no stack]")
          .map((row) => `${row.self} ${row.total}`),
      ),
    ).toEqual(figures(theirs.map(([, self, total]) => `${self} ${total}`)));
  },
);
