// Writing CTF: what babeltrace2 makes of it, and what happens to the folder.
import {
  cpSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { binary, fixture, flamekit, run, scratch } from "../support/run.ts";

const fold = (path: string, ...args: string[]) =>
  flamekit([path, "--to", "folded", "--by", "none", ...args]).out;
const sorted = (folded: string) => folded.split("\n").filter(Boolean).sort();

function written(args: string[], input = "") {
  const folder = join(scratch(), "out.ctf");
  const { status, err } = flamekit([...args, "-o", folder], { input });
  expect(status, err).toBe(0);
  return { folder, err };
}

function babeltrace(folder: string) {
  const { status, out, err } = run("babeltrace2", [folder, "--clock-seconds"]);
  expect([status, err]).toEqual([0, ""]);
  return out;
}

/** Folded stacks, from nothing but the begins and ends that babeltrace2 prints. */
function foldedByBabeltrace(folder: string) {
  const edges =
    /^\[(\d+)\.(\d{9})\] .*? flamekit:(begin|end): (\{.*?\}), \{ name = "((?:[^"\\]|\\.)*)"/gm;
  const threads = new Map<string, { names: string[]; since: bigint }>();
  const weights = new Map<string, bigint>();
  for (const [, seconds = "", fraction = "", edge, thread = "", name = ""] of babeltrace(
    folder,
  ).matchAll(edges)) {
    const time = BigInt(seconds + fraction);
    const { names, since } = threads.get(thread) ?? { names: [] as string[], since: time };
    const stack = names.join(";");
    if (stack && time > since) weights.set(stack, (weights.get(stack) ?? 0n) + time - since);
    if (edge === "begin") names.push(name);
    else expect(names.pop()).toBe(name);
    threads.set(thread, { names, since: time });
  }
  return [...weights].map(([stack, weight]) => `${stack} ${weight}`).sort();
}

describe("babeltrace2 and flamekit find the input's stacks and weights", () => {
  test.each([
    ["spans", "ctf/lttng-calls"],
    ["timed samples", "ctf/perf-all"],
    ["allocations", "memtrace/two-domains.ctf"],
  ])("for %s", (_, name) => {
    const { folder } = written([fixture(name)]);
    const expected = fold(fixture(name));
    expect(expected).not.toBe("");
    expect(foldedByBabeltrace(folder)).toEqual(sorted(expected));
    expect(fold(folder)).toBe(expected);
  });

  test("for untimed stacks that fill many packets, and keep their unit through two copies", () => {
    const input = Array.from({ length: 3000 }, (_, i) => `main;f${i % 7};g${i} ${i + 1}\n`).join(
      "",
    );
    const { folder, err } = written(["--unit", "bytes"], input);
    expect(err).toContain("the timeline is synthetic");
    expect(babeltrace(folder)).toContain('remark = "synthetic timeline"');
    expect(foldedByBabeltrace(folder)).toEqual(sorted(input));
    expect(flamekit(["info", written([folder]).folder]).out).toContain("4.5 MB");
  });

  test("for a profile without samples", () => {
    const { folder } = written([], '{"traceEvents": []}');
    expect(babeltrace(folder)).toBe("");
    expect(flamekit([folder, "--to", "folded"]).err).toContain("the profile has no samples");
  });
});

test("negative times, threads, arguments, instants, counters and asynchronous spans come back", () => {
  const where = { pid: 3, tid: 4 };
  const input = JSON.stringify([
    { ...where, ph: "M", name: "thread_name", args: { name: 'a "}; b' } },
    {
      ...where,
      ph: "X",
      name: "work",
      cat: "io",
      ts: -2.5,
      dur: 10,
      args: { n: 1, list: [true], text: "é" },
    },
    { ...where, ph: "i", name: "mark", ts: 1 },
    { ...where, ph: "C", name: "heap", ts: 2, args: { used: 0.1 } },
    { ...where, ph: "b", name: "fetch", cat: "net", id: 1, ts: 3 },
    { ...where, ph: "e", name: "fetch", cat: "net", id: 1, ts: 4 },
  ]);
  const { folder, err } = written([], input);
  expect(err).toBe("");
  expect(babeltrace(folder)).toContain('name = "heap", series = "used", unit = "", value = 0.1');
  expect(fold(folder, "--by", "thread")).toBe('a "}: b (4);work 10000\n');
  expect(fold(folder, "--metric", "async-time")).toBe("fetch 1000\n");
  const back = flamekit([folder, "--to", "chrome-trace"]).out;
  for (const part of ['"ts":-2.5', '{"n":1,"list":[true],"text":"é"}', '"mark"', '{"used":0.1}']) {
    expect(back).toContain(part);
  }
});

test("what a timeline or a string cannot hold is said or replaced", () => {
  expect(written([], "a 1.5\nb -2\n").err).toMatch(/leaves out: fraction.*negative/);
  const { folder } = written([], '[{"ph": "X", "name": "a\\u0000b", "ts": 0, "dur": 1}]');
  expect(foldedByBabeltrace(folder)).toEqual(["a\ufffdb 1000"]);
});

describe("the folder", () => {
  const write = (cwd: string, input: string, ...args: string[]) =>
    flamekit(["--to", "ctf", ...args], { cwd, input });
  const tree = (folder: string) => readdirSync(folder, { recursive: true }).map(String).sort();

  test("replaces an empty one or an earlier output, also through a link", () => {
    const cwd = scratch();
    mkdirSync(join(cwd, "out.ctf"));
    symlinkSync("out.ctf", join(cwd, "link"));
    expect(flamekit(["-o", "out.ctf/"], { cwd, input: "a 1\n" }).status).toBe(0);
    expect(write(cwd, "b 2\n", "-o", "link").status).toBe(0);
    expect(fold(join(cwd, "out.ctf"))).toBe("b 2\n");
    expect(readlinkSync(join(cwd, "link"))).toBe("out.ctf");
    expect(readdirSync(cwd).sort()).toEqual(["link", "out.ctf"]);
  });

  test("stays as it was, or away, if reading or writing fails", () => {
    const cwd = scratch();
    write(cwd, "a 1\n", "-o", "old");
    const input = Array.from({ length: 3000 }, (_, i) => `f${i} 1\n`).join("");
    for (const name of ["old", "new"]) {
      expect(write(cwd, "no profile", "-o", name).status).toBe(1);
      const limited = [
        "-c",
        'trap "" XFSZ; ulimit -f 16; exec "$@"',
        "sh",
        binary,
        "--to",
        "ctf",
        "-o",
        name,
      ];
      expect(run("sh", limited, { cwd, input }).err).toContain(`${name}: cannot write`);
    }
    expect(tree(cwd)).toEqual(["old", "old/events", "old/metadata"]);
    expect(fold(join(cwd, "old"))).toBe("a 1\n");
  });

  test.each([
    ["-o file", 1, "the output is a folder, and this is a file"],
    ["-o papers", 1, "holds files that flamekit did not write"],
    ["-o recorded", 1, "holds files that flamekit did not write"],
    ["-o annotated", 1, "holds files that flamekit did not write"],
    ["-o lookalike", 1, "holds files that flamekit did not write"],
    ["-o .", 1, "would replace the current folder"],
    ["-o missing/out", 1, "cannot create"],
    ["own -o own/", 2, "would overlap an input"],
    ["own/metadata -o own", 2, "would overlap an input"],
    ["recorded -o recorded/copy", 2, "would overlap an input"],
    ["-o out.ctf.gz", 2, "cannot be piped or compressed"],
    ["-o -", 2, "cannot be piped or compressed"],
  ])("is refused for %s", (args, expectedStatus, cause) => {
    const cwd = scratch();
    for (const name of ["own", "annotated"]) write(cwd, "a 1\n", "-o", name);
    for (const name of ["papers", "lookalike"]) mkdirSync(join(cwd, name));
    const files = [
      "file",
      "papers/thesis",
      "annotated/notes",
      "lookalike/metadata",
      "lookalike/events",
    ];
    for (const name of files) writeFileSync(join(cwd, name), "mine");
    cpSync(fixture("ctf/perf-all"), join(cwd, "recorded"), { recursive: true });
    const before = tree(cwd);

    const { status, err } = write(cwd, "b 2\n", ...args.split(" "));
    expect(status).toBe(expectedStatus);
    expect(err).toContain(cause);
    expect(tree(cwd)).toEqual(before);
    for (const name of files) expect(readFileSync(join(cwd, name), "utf8")).toBe("mine");
  });
});
