// The filters' flags and messages. tests/unit/filters_test.cpp holds their meaning to a model.
import { describe, expect, test } from "vitest";
import { READ_BACK_OUTPUTS } from "../support/formats.ts";
import { TRACE } from "../support/kinds.ts";
import { richProfile } from "../support/pprof.ts";
import { flamekit } from "../support/run.ts";

const STACKS =
  "w-1;main;parse;lex 30\nw-1;main;parse;parse;read_[k] 10\nw-2;main;draw;fill_[i] 40\nio;epoll_wait 20\n";
const fold = (input: string | Buffer, ...args: string[]) =>
  flamekit(["--to", "folded", ...args], { input });
const rows = (input: string | Buffer, ...args: string[]) =>
  fold(input, ...args)
    .out.trim()
    .split("\n")
    .join(", ");

const sample = (thread: string, ids: string, time: string) =>
  `${thread} ${ids} ${time}: 1 cycles:\n\t1 f (/bin/app)\n\n`;
const PERF =
  sample("app", "7/7", "10.0") + sample("pool", "7/71", "11.5") + sample("db", "8/8", "13.0");

test.for([
  [["--focus", "parse", "--focus", "lex"], "w-1;main;parse;lex 30"],
  [["--ignore", "parse", "--no-idle"], "w-2;main;draw;fill_[i] 40"],
  [["--thread", "2$", "--no-inline"], "w-2;main;draw 40"],
  [["--show-from", "parse", "--no-kernel", "--collapse-recursion"], "parse 10, parse;lex 30"],
  [["--prune-from", "main", "--merge-pools", "--hide", "io"], "epoll_wait 20, w-*;main 80"],
  [["--show-from", "draw", "--rename", "^(d)raw=\\1ry"], "dry;fill_[i] 40"],
] as const)("%j", ([args, wanted]) => {
  expect(rows(STACKS, ...args)).toBe(wanted);
});

test("threads and processes go by name or by whole id, and times count from the start", () => {
  expect(rows(PERF, "--thread", "7")).toBe("app;f 1");
  expect(rows(PERF, "--process", "app")).toBe("app;f 1, pool;f 1");
  expect(rows(PERF, "--process", "8")).toBe("db;f 1");
  expect(rows(PERF, "--time", "1.5s..3s")).toBe("pool;f 1");
  expect(rows(PERF, "--time", "1501ms..")).toBe("db;f 1");
});

test("PID/TID picks one of two threads that have the same id", () => {
  const input = "a 1/5 1.0: 1 cycles:\n\t1 f (/a)\n\nb 2/5 2.0: 1 cycles:\n\t1 g (/b)\n\n";
  expect(rows(input, "--thread", "5")).toBe("a;f 1, b;g 1");
  expect(fold(input, "--thread", "2/5")).toMatchObject({
    out: "b;g 1\n",
    err: expect.not.stringContaining("matches") as string,
  });
});

test("--zoom keeps one path, and says if there is none", () => {
  expect(rows(STACKS, "--zoom", "w-1;main;parse;lex")).toBe("w-1;main;parse;lex 30");
  expect(rows(STACKS, "--reverse", "--zoom", "epoll_wait")).toBe("epoll_wait;io 20");
  expect(fold(STACKS, "--zoom", "main")).toMatchObject({
    status: 2,
    err: expect.stringContaining("no stack starts with 'main'") as string,
  });
});

test("--no-idle knows a suspended Eio fiber by its category", () => {
  const events = [
    { ph: "X", name: "work", ts: 0, dur: 3 },
    { ph: "X", name: "readv", cat: "eio.suspend", ts: 1, dur: 1 },
  ];
  expect(rows(JSON.stringify(events), "--no-idle")).toBe("work 2000");
});

test("a filter leaves a frame without a name as it is", () => {
  expect(rows("a;;b 1\n", "--focus", "b")).toBe("a;;b 1");
});

test("labels select, and make roots", () => {
  const roots = fold(richProfile, "--label", "route=pay", "--root-label", "route")
    .out.trim()
    .split("\n");
  expect(new Set(roots.map((row) => row.split(";")[0]))).toEqual(new Set(["route=/pay"]));
});

test("granularity names frames by line, file or module", () => {
  const input =
    "app 1 1.0: 1 cycles:\n\t1 g (/lib/z.so)\n  src/z.c:9\n\t2 f (/bin/app)\n  a.c:4\n\t3 main (/bin/app)\n  a.c:7\n\n";
  const at = (level: string) => rows(input, "--by", "none", "--granularity", level);
  expect(at("line")).toBe("main (a.c:7);f (a.c:4);g (z.c:9) 1");
  expect(at("file")).toBe("a.c;src/z.c 1");
  expect(at("module")).toBe("app;z.so 1");
});

test.for([
  "epoll_wait",
  "__psynch_cvwait",
  "ntdll.dll!NtWaitForSingleObject",
  "jdk.internal.misc.Unsafe.park",
  "java.net.SocketInputStream.socketRead0",
  "sun.nio.ch.ServerSocketChannelImpl.accept0",
])("--no-idle knows %s", (leaf) => {
  expect(rows(`a;${leaf} 1\na;my_poll_all 2\n`, "--no-idle")).toBe("a;my_poll_all 2");
});

describe("what was kept", () => {
  test.for(["svg", "dot"])("stands in %s", (format) => {
    expect(flamekit(["--to", format, "--focus", "parse"], { input: STACKS }).out).toContain(
      "filters kept 40% of 100",
    );
  });

  test.for(READ_BACK_OUTPUTS.filter((name) => name !== "html"))(
    "is said for %s, which holds only that",
    (format) => {
      const { bytes, err } = flamekit(["--to", format, "--focus", "parse"], { input: STACKS });
      expect(err).toContain("the filters kept: 40% of 100");
      expect(fold(bytes).out).toMatch(/^(?![^]*draw)[^]*lex/);
    },
  );

  test("is remembered by a .flame file", () => {
    const { bytes } = flamekit(["--to", "flame", "--focus", "parse"], { input: STACKS });
    expect(flamekit(["top", "--focus", "lex"], { input: bytes }).out).toContain(
      "75% of 40 that earlier filters had kept",
    );
  });

  test("may be nothing, and then the nearest names help", () => {
    const { out, err, status } = fold(STACKS, "--focus", "prase");
    expect([out, status]).toEqual(["", 0]);
    expect(err).toContain(
      `warning: standard input: the filters kept nothing: --focus 'prase' matches no function; the nearest: "parse"`,
    );
    expect(fold(STACKS, "--focus", "prase", "--strict").status).toBe(1);
    expect(fold(PERF, "--thread", "pol").err).toContain(`the nearest: "pool"`);
    expect(fold(STACKS, "--focus", "lex", "--focus", "draw").err).toContain(
      "no sample passes all of them",
    );
    expect(fold(STACKS, "--hide", "drwa").err).toMatch(/note: .*--hide 'drwa' matches no function/);
  });
});

test("a whole thread's spans stay spans", () => {
  const { out } = flamekit(["--to", "chrome-trace", "--thread", "worker"], { input: TRACE });
  expect(out).toContain('"worker"');
  expect(fold(out).out).toBe(fold(TRACE, "--thread", "worker").out);
});

test.for([
  [["--focus", "vec(a|b"], "bad pattern 'vec▸(a|b': missing )"],
  [["--hide", "a[b"], "bad pattern 'a▸[b': missing ]"],
  [["--ignore", "operator++"], "bad pattern 'operator▸++'"],
  [["--rename", "a=\\2"], "bad replacement"],
  [["--label", "route"], "KEY=PATTERN"],
  [["--time", "3s..1s"], "takes a range"],
  [["--time", "..1s"], "needs samples with times"],
  [["--lived", "..1s"], "need allocations with lifetimes"],
] as const)("%j is a usage error", ([args, message]) => {
  const { err, status } = fold(STACKS, ...args);
  expect(err).toContain(message);
  expect(status).toBe(2);
});
