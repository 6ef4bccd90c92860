import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { INPUTS, OUTPUTS } from "../support/formats.ts";
import { binary, flamekit, run, scratch } from "../support/run";

const PERF = `web 100/100 [000] 1.000001: 10 cycles:u:
\t10 _ZN3app4PoolIiE4growEm+0x4 (/app)
\t20 main (/app)

pool 100/101 [001] 1.5: 30 cycles:u:
\tffffffff81000010 sys_read ([kernel.kallsyms])

pool 100/101 [001] 3.000001: 7 cache-misses:u:
\t20 main (/app)

`;

function folderWith(files: Record<string, string | Buffer>) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return cwd;
}

const shell = (line: string, cwd?: string) =>
  run("bash", ["-o", "pipefail", "-c", line, binary], { cwd });

describe("selecting", () => {
  test.each([
    [[], "pool;sys_read 30\nweb;main;app::Pool<int>::grow 10\n"],
    [["--by", "none", "--annotate"], "main;app::Pool<int>::grow 10\nsys_read_[k] 30\n"],
    [
      ["--by", "thread", "--names", "short"],
      "pool (101);sys_read 30\nweb (100);main;Pool::grow 10\n",
    ],
    [
      ["--by", "process", "--names", "full"],
      "web (100);main;app::Pool<int>::grow(unsigned long) 10\nweb (100);sys_read 30\n",
    ],
    [
      ["--metric", "samples", "--names", "raw"],
      "pool;sys_read 1\nweb;main;_ZN3app4PoolIiE4growEm+0x4 1\n",
    ],
    [["--metric", "cache-misses", "--reverse"], "main;pool 7\n"],
  ])("%j", (args, expected) => {
    expect(flamekit(["convert", "--to", "folded", ...args], { input: PERF }).out).toBe(expected);
  });

  test("the other metrics are named once, unless quiet", () => {
    expect(flamekit(["--to", "folded"], { input: PERF }).err).toMatch(
      /^flamekit: note: .*also has cache-misses:u; --metric picks another\n$/,
    );
    expect(flamekit(["--to", "folded", "-q"], { input: PERF }).err).toBe("");
  });

  test("a differential profile keeps both columns, or gives either", () => {
    const convert = (...args: string[]) => flamekit(args, { input: "b 2 0\na 1 5\n" }).out;
    expect(convert("--to", "folded-diff")).toBe("a 1 5\nb 2 0\n");
    expect(convert("--to", "folded", "--metric", "before")).toBe("a 1\nb 2\n");
    expect(convert("--to", "folded", "--from", "folded")).toBe("a 1 5\n");
  });

  test("--unit turns times into nanoseconds", () => {
    expect(flamekit(["--to", "folded", "--unit", "ms"], { input: "a 1.5\n" }).out).toBe(
      "a 1500000\n",
    );
  });
});

describe("inputs", () => {
  test("are merged, and known by content whatever their names", () => {
    const cwd = folderWith({ "a b.svg": "m;x 1\n", "é.txt": gzipSync("m;x 2\nm;y 4\n") });
    expect(flamekit(["a b.svg", "--to", "folded", "-", "é.txt"], { cwd, input: "z 8\n" }).out).toBe(
      "m;x 3\nm;y 4\nz 8\n",
    );
  });

  test("with different metrics are not added up", () => {
    const done = flamekit(["p", "f"], { cwd: folderWith({ p: PERF, f: "a 1\n" }) });
    expect(done).toMatchObject({ status: 1, out: "" });
    expect(done.err).toContain(
      "cannot merge inputs that measure different things: f has count, p has cycles:u",
    );
  });

  test("a long pipe gives the same bytes on any number of threads", () => {
    const lines = Array.from(
      { length: 60_000 },
      (_, i) => `main;f${String((i * 7919) % 997)};g${String(i % 13)};leaf ${String(i)}\n`,
    );
    const [one, many] = ["1", "7"].map(
      (jobs) => flamekit(["-j", jobs], { input: lines.join("") }).out,
    );
    expect(one).toContain("all (1,799,970,000, 100%)");
    expect(many).toBe(one);
  });
});

describe("outputs", () => {
  test.each([
    ["out.folded", "cat"],
    ["out.FOLDED.gz", "gzip -dc"],
    ["out.folded.zst", "zstd -dc"],
  ])("%s", (name, reader) => {
    expect(shell(`echo 'a;b 3' | "$0" -o ${name} && ${reader} ${name}`, scratch()).out).toBe(
      "a;b 3\n",
    );
  });

  test("at a terminal, a file is named after the input", () => {
    const cwd = folderWith({ "run.folded.gz": gzipSync("a 1\n") });
    const command =
      process.platform === "linux"
        ? `script -qec "'$0' run.folded.gz" /dev/null`
        : `script -q /dev/null "$0" run.folded.gz`;
    expect(shell(command, cwd).out.trim()).toBe("run.html");
    expect(flamekit(["run.html", "--to", "folded"], { cwd }).out).toBe("a 1\n");
  });

  test("replacing a file keeps its mode and the link to it", () => {
    const cwd = folderWith({ "real.folded": "old" });
    chmodSync(join(cwd, "real.folded"), 0o640);
    symlinkSync("real.folded", join(cwd, "link.folded"));
    flamekit(["-o", "link.folded"], { cwd, input: "a 1\n" });
    expect(readFileSync(join(cwd, "real.folded"), "utf8")).toBe("a 1\n");
    expect(statSync(join(cwd, "real.folded")).mode & 0o777).toBe(0o640);
    expect(lstatSync(join(cwd, "link.folded")).isSymbolicLink()).toBe(true);
  });

  test("a closed pipe ends the run silently", () => {
    expect(shell(`seq -f 'main;f%g 1' 200000 | "$0" --to folded | head -n 1`)).toMatchObject({
      status: 0,
      out: "main;f1 1\n",
      err: "",
    });
  });
});

describe("failures give one line, the right status, and leave the earlier output", () => {
  const gzipped = gzipSync("a;b 1\n");
  const files = {
    "out.svg": "earlier",
    good: "a 1\n",
    empty: "",
    prose: "Dear reader,\u001b[31m\nnothing here.\n",
    binary: Buffer.from(Array.from({ length: 999 }, (_, i) => (i * 37) % 256)),
    "stub.gz": gzipped.subarray(0, 11),
    torn: "a;b 1\na;c 2\na;",
  };

  test.each([
    ["missing", 1, "missing: cannot open: No such file or directory; check the path"],
    ["empty", 1, "empty: the input is empty"],
    ["prose", 1, 'prose: not a profile in a known format: it starts with "Dear reader,␛[31m"'],
    ["binary", 1, "binary: not a profile in a known format: it is binary data"],
    ["stub.gz", 1, "stub.gz, byte 11: the gzip data is cut off"],
    ["good missing", 1, "missing: cannot open"],
    ["prose --from folded", 1, "nothing could be read as folded: prose:1: skipped a line"],
    ["torn --strict", 1, "torn:3: the input ends in the middle of a record"],
    ["good -o nowhere/out.svg", 1, "nowhere/out.svg: cannot create"],
    ["good -o out.bmp", 2, "out.bmp: cannot tell the format"],
    ["out.svg", 2, "out.svg: the output would replace an input"],
    ["good --metric cycles", 2, "no metric 'cycles'; pass --metric with one of: count"],
    ["good --from nothing", 2, "unknown input format 'nothing'"],
    ["good --frobnicate", 2, "unknown option '--frobnicate'"],
    ["good --by colour", 2, "use one of: none, name, process, thread"],
    ["good --width 3", 2, "--width takes a number from 200"],
    ["good --color-rule name:(=red", 2, "bad pattern '▸('"],
  ])("%s", (args, status, message) => {
    const cwd = folderWith(files);
    const done = flamekit(["-o", "out.svg", ...args.split(" ")], { cwd });
    expect(done).toMatchObject({ status, out: "" });
    expect(done.err).toMatch(/^flamekit: error: .*\n$/);
    expect(done.err).toContain(message);
    expect(readFileSync(join(cwd, "out.svg"), "utf8")).toBe("earlier");
    expect(readdirSync(cwd).sort()).toEqual(Object.keys(files).sort());
  });

  test("a disk that fills up", () => {
    const cwd = folderWith(files);
    const done = shell(`ulimit -f 4; "$0" good -o out.svg`, cwd);
    expect(done).toMatchObject({
      status: 1,
      err: "flamekit: error: out.svg: cannot write: File too large; free some space, or write elsewhere\n",
    });
    expect(readFileSync(join(cwd, "out.svg"), "utf8")).toBe("earlier");
    expect(readdirSync(cwd).sort()).toEqual(Object.keys(files).sort());
  });

  test("but a cut-off profile yields what was whole, with a warning", () => {
    const done = flamekit(["torn", "--to", "folded"], { cwd: folderWith(files) });
    expect(done).toMatchObject({ status: 0, out: "a;b 1\na;c 2\n" });
    expect(done.err).toMatch(
      /^flamekit: warning: torn:3: the input ends in the middle of a record.*\n$/,
    );
  });
});

describe("info", () => {
  const input = `${PERF}stray text\n`;

  test("for people", () => {
    expect(flamekit(["info"], { input: gzipSync(input) }).out).toBe(`Input   standard input
Format  perf-script (gzip)
Time    2 s, from 1.000001 s to 3.000001 s

Metrics
  cycles:u        40 cycles               (default)
  samples         2 samples  of cycles:u
  cache-misses:u   7 events

Threads (2)
  pool  pid 100, tid 101  30 cycles  75%
  web   pid 100, tid 100  10 cycles  25%

Skipped
  standard input:11: skipped a line that is not part of a sample: "stray text"; keep perf's messages and the program's output out of the file: perf script > FILE
`);
  });

  test("for scripts", () => {
    expect(JSON.parse(flamekit(["info", "--json"], { input }).out)).toMatchObject({
      inputs: [{ name: "standard input", format: "perf-script" }],
      metrics: [
        { name: "cycles:u", unit: "cycles", total: 40, default: true },
        { name: "samples", total: 2 },
        { name: "cache-misses:u", unit: "events", total: 7 },
        { name: "cache-misses:u/samples", total: 1 },
      ],
      threads: [{ name: "pool", pid: 100, tid: 101, total: 30 }, { name: "web" }],
      time_range: { first_ns: 1_000_001_000, last_ns: 3_000_001_000 },
      diagnostics: [{ code: "perf-unknown-line", severity: "skipped", count: 1, line: 11 }],
    });
  });
});

test("every format that is listed can be named", () => {
  for (const name of INPUTS) expect(flamekit(["--from", name]).err).toContain("the input is empty");
  for (const name of OUTPUTS) {
    expect(
      flamekit(["--to", name, "-o", "out"], { input: "a 1 2\n", cwd: scratch() }).status,
      name,
    ).toBe(0);
  }
});
