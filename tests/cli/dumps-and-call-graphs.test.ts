// Thread dumps, callgrind and xperf: what their fixtures' folded stacks do not show.
import { describe, expect, test } from "vitest";
import { fixture, flamekit, script } from "../support/run";

function fold(args: string[], input?: string) {
  return flamekit([...args, "--to", "folded"], { input });
}

function lines(text: string) {
  return text.trimEnd().split("\n");
}

function selfCosts(folded: string) {
  const costs = new Map<string, bigint>();
  for (const line of lines(folded)) {
    const [leaf = "", weight = ""] = line.slice(line.lastIndexOf(";") + 1).split(" ");
    costs.set(leaf, (costs.get(leaf) ?? 0n) + BigInt(weight));
  }
  return costs;
}

describe("thread dumps", () => {
  test.each([
    ["jstack/concatenated.txt", "pool-1-thread-12 (4112);"],
    ["jstack/concatenated.txt", "pool-1-thread-3 (4111);"],
    ["gdb/all-threads.txt", "io (1) (7551);"],
    ["eu-stack/concatenated.txt", "thread 11968;"],
  ])("%s has the thread %s", (path, root) => {
    expect(fold([fixture(path), "--by", "thread"]).out).toContain(root);
  });

  test("a thread that is cut off inside a frame is left out", () => {
    const done = fold(
      [],
      '"a" nid=0x1\n\tat A.f(A.java:1)\n\n"b" nid=0x2\n\tat B.g(B.java:1)\n\tat B.ma',
    );
    expect(done.out).toBe("a;A.f 1\n");
    expect(done.err).toContain("ends in the middle");
  });

  test.each(["jstack", "gdb", "eu-stack", "callgrind", "xperf"])(
    "other text is an error as %s",
    (format) => {
      const done = fold(["--from", format], "could not attach\n");
      expect(done.status).toBe(1);
      expect(done.err).toContain("found no");
    },
  );
});

describe("links", () => {
  test.each([
    [[], ["pool-1-thread;java.lang.Thread.run;com.acme.shop.Cart.total 2"]],
    [["--no-include-tname", "--shorten"], ["j.l.Thread.run;c.a.s.Cart.total 2"]],
    [["--noinclude-tname"], ["java.lang.Thread.run;com.acme.shop.Cart.total 2"]],
    [
      ["--include-tid", "--shorten-pkgs"],
      [
        "pool-1-thread-12;j.l.Thread.run;c.a.s.Cart.total 1",
        "pool-1-thread-3;j.l.Thread.run;c.a.s.Cart.total 1",
      ],
    ],
  ])("stackcollapse-jstack.pl %j keeps running threads", (options, expected) => {
    const done = script("stackcollapse-jstack.pl", [
      ...options,
      fixture("jstack/concatenated.txt"),
    ]);
    expect(lines(done.out)).toEqual(expected);
  });

  test("stackcollapse-gdb.pl keeps gdb's names whole", () => {
    expect(lines(script("stackcollapse-gdb.pl", [fixture("gdb/core-wrapped.txt")]).out)).toEqual([
      "??;??;std::function<void ()>::operator()() const;pthread_cond_wait@@GLIBC_2.3.2 1",
      "main;operator<;operator new(unsigned long);<signal handler called>;raise 1",
    ]);
  });

  test.each([
    [[], ""],
    [["--tid"], "TID=8;"],
    [["--pid", "--tid"], "PID=7;TID=8;"],
  ])("stackcollapse-elfutils.pl %j", (options, roots) => {
    const input = "PID 7 - process\nTID 8:\n#0  0x10 f(int) - /bin/a\n#1  0x20\n";
    expect(script("stackcollapse-elfutils.pl", options, { input }).out).toBe(
      `${roots}[unknown];f(int) - /bin/a 1\n`,
    );
  });
});

describe("callgrind", () => {
  test("each event is a metric, in whichever column a part has it", () => {
    const done = fold([fixture("callgrind/parts-and-cycle.out"), "--metric", "Dr"]);
    expect(lines(done.out)).toEqual(["main;even 4", "main;shared 6"]);
    expect(done.err).toContain("estimated");
  });

  test("self costs stay exact among diamonds and cycles with 2^60 paths", () => {
    const expected = new Map<string, bigint>();
    let input = "events: Ir\n";
    for (let level = 0; level < 60; level++) {
      for (const side of ["a", "b"]) {
        const self = 2n ** 55n + BigInt(level);
        expected.set(`${side}${level}`, self);
        input += `fn=${side}${level}\n1 ${self}\n`;
        for (const callee of [`a${level + 1}`, `b${level + 1}`, `a${level >> 1}`]) {
          input += `cfn=${callee}\ncalls=1 1\n1 ${1000 + level}\n`;
        }
      }
    }
    const { out } = fold([], input);
    expect(selfCosts(out)).toEqual(expected);
    expect(lines(out).length).toBeLessThan(201_000);
  });

  test("a chain of 100,000 calls is one stack", () => {
    const names = Array.from({ length: 100_000 }, (_, i) => `f${i}`);
    const calls = names.map((name) => `cfn=${name}\ncalls=1 1\n1 7\nfn=${name}\n`).join("");
    expect(fold([], `events: Ir\nfn=main\n${calls}1 7\n`).out).toBe(`main;${names.join(";")} 7\n`);
  });
});

test("xperf counts a sample whose stack comes too late to wait for", () => {
  const samples = Array.from({ length: 2 ** 18 + 1 }, (_, time) => {
    return `SampledProfile, ${time}, a.exe (1), 2, 0x10, 0, a.exe!main, a.exe!f, 1, Unbatched\n`;
  });
  const stacks = "Stack, 0, 2, a.exe!f, a.exe!late\nStack, 1, 2, a.exe!f, a.exe!main\n";
  expect(lines(fold([], samples.join("") + stacks).out)).toEqual([
    `a.exe (1);f ${2 ** 18}`,
    "a.exe (1);main;f 1",
  ]);
});
