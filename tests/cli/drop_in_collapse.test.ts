// The links that stand in for FlameGraph's scripts and print folded stacks.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run, scratch, script } from "../support/run.ts";

const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join("");

/** One sample as `perf script` prints it. Frames are leaf first. */
function sample(frames: string[], { task = "app  4100/4108", period = 10, event = "cycles" } = {}) {
  return lines(
    `${task}  12.000001: ${period} ${event}:`,
    ...frames.map((frame) => `\t    ${frame}`),
    "",
  );
}

function file(content: string) {
  const path = join(scratch(), "input");
  writeFileSync(path, content);
  return path;
}

describe("stackcollapse-perf.pl", () => {
  const collapse = (input: string, ...args: string[]) =>
    script("stackcollapse-perf.pl", args, { input });
  const main = "4010 main+0x10 (/bin/app)";
  const mixed = sample(
    [
      "ffffffff81000010 schedule+0x10 ([kernel.kallsyms])",
      "7f10 hot (/tmp/perf-4100.map)",
      "7f20 [unknown] (/lib/libz.so)",
      "4010 main+0x10 (/opt/bitcoind)",
    ],
    { task: "Web Content  4100/4108" },
  );

  test.each([
    [[], "Web_Content;main;[libz.so];hot;schedule"],
    [["--pid"], "Web_Content-4100;main;[libz.so];hot;schedule"],
    [["--tid"], "Web_Content-4100/4108;main;[libz.so];hot;schedule"],
    [["--kernel"], "Web_Content;main;[libz.so];hot;schedule_[k]"],
    [["--jit"], "Web_Content;main;[libz.so];hot_[j];schedule"],
    [["--all"], "Web_Content;main;[libz.so];hot_[j];schedule_[k]"],
    [["--bitcoin"], "Web_Content;main_[b];[libz.so];hot;schedule"],
    [["--addrs"], "Web_Content;main;[libz.so <7f20>];hot;schedule"],
    [["-k", "--PI"], "Web_Content-4100;main;[libz.so];hot;schedule_[k]"],
  ])("options %j", (args, stack) => {
    expect(collapse(mixed, ...args)).toMatchObject({ status: 0, out: `${stack} 10\n`, err: "" });
  });

  test.each(["--a", "--nonsense"])("refuses %s", (option) => {
    expect(collapse(mixed, option)).toMatchObject({ status: 2, out: "" });
  });

  test("an absent pid is a question mark", () => {
    expect(collapse(sample([main], { task: "app  4108" }), "--tid").out).toBe(
      "app-?/4108;main 10\n",
    );
  });

  test.each([
    ["ns::run(int, char) const+0x1f", "ns::run"],
    ["ns::(anonymous namespace)::run(int)", "ns::(anonymous namespace)::run"],
    ["(anonymous namespace)::run(int)", "(anonymous namespace)::run"],
    ["net/http.(*Server).Serve", "net/http.(*Server).Serve"],
    [`RegExp:["';]`, "RegExp:[:]"],
    ["outer->inner", "outer;inner_[i]"],
    ["Handle::operator->", "Handle::operator->"],
    ["_ZN2ns3runEv", "_ZN2ns3runEv"],
  ])("names %s", (symbol, name) => {
    expect(collapse(sample([`4020 ${symbol} (/bin/app)`])).out).toBe(`app;${name} 10\n`);
  });

  test("only Java's threads lose the L of a class", () => {
    const frames = ["7f10 Lorg/Job;.run(I)V (/tmp/perf-1.map)"];
    const input = sample(frames) + sample(frames, { task: "java  4200" });
    expect(collapse(input).out).toBe(lines("app;Lorg/Job:.run 10", "java;org/Job:.run 10"));
  });

  test("--srcline adds the line, or else the module", () => {
    const input = sample([
      "ffffffff81000010 schedule ([kernel.kallsyms])\n  [kernel.kallsyms][ffffffff81000010]",
      "7f20 read (/lib/libc.so)\n  libc.so[7f20]",
      `${main}\n  app.c:7`,
    ]);
    expect(collapse(input, "--srcline").out).toBe("app;main:app.c:7;read:libc.so;schedule 10\n");
    expect(collapse(input).out).toBe("app;main;read;schedule 10\n");
  });

  describe("with two events", () => {
    const instructions = sample([main], { event: "instructions", period: 7 });
    const input = sample([main]) + instructions + sample([main]);

    test("sums the first, and names the other", () => {
      expect(collapse(input)).toMatchObject({
        out: "app;main 20\n",
        err: expect.stringContaining("instructions"),
      });
    });

    test("--event-filter picks one", () => {
      expect(collapse(input, "--event-filter=instructions")).toMatchObject({
        out: "app;main 7\n",
        err: "",
      });
    });

    test("an absent event is a warning", () => {
      const done = collapse(input, "--event", "faults");
      expect(done).toMatchObject({
        status: 0,
        out: "",
        err: expect.stringContaining("cycles, instructions"),
      });
    });

    test("the first file's event holds for all", () => {
      const paths = [file(""), file(sample([main])), file(instructions + sample([main]))];
      expect(collapse("", ...paths)).toMatchObject({ status: 0, out: "app;main 20\n" });
    });
  });

  test("a hybrid CPU's cores count together unless the filter names one", () => {
    const input =
      sample([main], { event: "cpu_core/cycles/" }) + sample([main], { event: "cpu_atom/cycles/" });
    expect(collapse(input).out).toBe("app;main 20\n");
    expect(collapse(input, "--event-filter=cpu_atom/cycles/").out).toBe("app;main 10\n");
  });

  test.each([
    ["no final blank line", sample([main]).slice(0, -1), "app;main"],
    ["CRLF", sample([main]).replaceAll("\n", "\r\n"), "app;main"],
    [
      "a number in the thread's name",
      sample([main], { task: "Pool 2 io  4108" }),
      "Pool_2_io;main",
    ],
    ["a deleted module", sample(["7f20 [unknown] (/lib/libz.so (deleted))"]), "app;[libz.so]"],
    [
      "no call chains",
      `             app  4108 12.000001:         10 cycles:              ${main}\n`,
      "app;main",
    ],
  ])("keeps a sample with %s", (_, input, stack) => {
    expect(collapse(input).out).toBe(`${stack} 10\n`);
  });

  // The test's program has to be ELF, for binutils.
  describe.runIf(process.platform === "linux")("--inline", () => {
    const source = lines(
      "volatile int sink;",
      'static inline __attribute__((always_inline)) void inner(void) { __asm__ volatile("spot: nop"); }',
      "int main(void) { sink = 1; inner(); return 0; }",
    );

    /** Compiles a program, and finds an instruction of its inlined call. */
    function compile(name = "app") {
      const folder = scratch();
      const path = join(folder, name);
      writeFileSync(join(folder, "app.c"), source);
      expect(run("cc", ["-g", "-O1", "app.c", "-o", path], { cwd: folder }).status).toBe(0);
      const symbols = run("nm", [path]).out;
      const addressOf = (symbol: string) =>
        parseInt(symbols.match(`(\\w+) . ${symbol}\n`)![1]!, 16);
      const spot = addressOf("spot");
      const offset = (spot - addressOf("main")).toString(16);
      const frame = (base = 0) => `${(base + spot).toString(16)} main+0x${offset} (${path})`;
      return { folder, frame, address: spot.toString(16) };
    }

    test("expands an address, with --context its lines too", () => {
      const input = sample([compile().frame()]);
      expect(collapse(input, "--inline")).toMatchObject({ out: "app;main;inner 10\n", err: "" });
      expect(collapse(input, "--inline", "--context").out).toBe(
        "app;main:app.c:3;inner:app.c:2 10\n",
      );
    });

    test("finds relocated code by its symbol", () => {
      expect(collapse(sample([compile().frame(0x5555_0000_0000)]), "--inline").out).toBe(
        "app;main;inner 10\n",
      );
    });

    test("does not repeat what perf expanded", () => {
      const { frame, address } = compile();
      expect(collapse(sample([`${address} inner (inlined)`, frame()]), "--inline").out).toBe(
        "app;main;inner 10\n",
      );
    });

    test("takes a module's path as text", () => {
      const { folder, frame } = compile("my app;touch marker");
      const done = script("stackcollapse-perf.pl", ["--inline"], {
        input: sample([frame()]),
        cwd: folder,
      });
      expect(done.out).toBe("app;main;inner 10\n");
      expect(existsSync(join(folder, "marker"))).toBe(false);
    });

    test("opens only regular files", () => {
      const pipe = join(scratch(), "pipe");
      run("mkfifo", [pipe]);
      const done = collapse(sample([`4010 main+0x10 (${pipe})`]), "--inline");
      expect(done).toMatchObject({
        out: "app;main 10\n",
        err: expect.stringContaining("not a regular file"),
      });
    });

    test("says when addr2line is missing", () => {
      const done = script("stackcollapse-perf.pl", ["--inline"], {
        input: sample([main]),
        env: { PATH: scratch() },
      });
      expect(done).toMatchObject({
        status: 0,
        out: "app;main 10\n",
        err: expect.stringContaining("binutils"),
      });
    });
  });
});

describe("stackcollapse-recursive.pl", () => {
  test("merges direct recursion only", () => {
    const input = lines("a;b;b;b;c 1", "a;b;c 2.5", "a;b;a 4", "a;a_[k];a_[k] 8");
    expect(script("stackcollapse-recursive.pl", [], { input }).out).toBe(
      lines("a;a_[k] 8", "a;b;a 4", "a;b;c 3.5"),
    );
  });

  test("adds up its files", () => {
    expect(script("stackcollapse-recursive.pl", [file("a;b 1\n"), file("a;a;b 2\n")]).out).toBe(
      "a;b 3\n",
    );
  });
});

describe.each(["stackcollapse-perf.pl", "stackcollapse-recursive.pl"])("%s", (name) => {
  test("empty input is a warning", () => {
    expect(script(name, [])).toMatchObject({
      status: 0,
      out: "",
      err: expect.stringContaining("empty"),
    });
  });

  test("a missing file is an error", () => {
    expect(script(name, [join(scratch(), "absent")])).toMatchObject({ status: 1, out: "" });
  });
});

describe("difffolded.pl", () => {
  const diff = (...args: string[]) =>
    script("difffolded.pl", [
      ...args,
      file(lines("a;0x1f 1", "a;0x2e 1", "a;gone_[k] 2")),
      file(lines("a;0x1f 3", "a;new 3")),
    ]);

  test.each([
    [[], ["a;0x1f 1 3", "a;0x2e 1 0", "a;gone_[k] 2 0", "a;new 0 3"]],
    [["-n"], ["a;0x1f 1 3", "a;0x2e 1 0", "a;gone_[k] 3 0", "a;new 0 3"]],
    [["-s"], ["a;0x... 2 3", "a;gone_[k] 2 0", "a;new 0 3"]],
    [["-ns"], ["a;0x... 3 3", "a;gone_[k] 3 0", "a;new 0 3"]],
  ])("options %j", (args, rows) => {
    expect(diff(...args)).toMatchObject({ status: 0, out: lines(...rows), err: "" });
  });

  test("either file may be empty", () => {
    expect(script("difffolded.pl", ["-n", file(""), file("a 2\n")]).out).toBe("a 0 2\n");
    expect(script("difffolded.pl", [file("a 2\n"), file("")]).out).toBe("a 2 0\n");
  });

  test("shows its help", () => {
    expect(script("difffolded.pl", ["-nh"])).toMatchObject({
      status: 0,
      out: expect.stringContaining("Usage"),
    });
  });

  test("needs two files", () => {
    expect(script("difffolded.pl", [file("a 1\n")]).status).toBe(2);
  });
});
