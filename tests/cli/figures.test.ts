// Figures beside the weights: self costs, counts of threads, shares without names.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { flamekit, scratch } from "../support/run.ts";

const json = (args: string[], input: string) =>
  JSON.parse(flamekit([...args, "--json"], { input }).out);

test("a reversed tree has self costs at its foot, where the code that ran is", () => {
  const input = "main;a;work 6\nmain;b;work 3\nmain 1\n";
  const { rows } = json(["top", "--tree", "--reverse"], input);
  expect(rows).toMatchObject([
    { function: "work", self: 9, total: 9 },
    { function: "a", self: 0, total: 6 },
    { function: "main", self: 0, total: 6 },
    { function: "b", self: 0, total: 3 },
    { function: "main", self: 0, total: 3 },
    { function: "main", self: 1, total: 1 },
  ]);
  expect(flamekit(["--reverse"], { input }).out).toContain('"self":[0,1,9,0,0,0,0]');
});

test("a renamed thread is one thread", () => {
  const sample = (task: string, period: number) =>
    `${task} 1.0: ${period} cycles:\n\t1 f (/app)\n\n`;
  const input = sample("sh 7/7", 1) + sample("cc 7/7", 4) + sample("cc 8/8", 3);
  expect(json(["info"], input).threads).toEqual([
    { name: "cc", pid: 7, tid: 7, other_names: ["sh"], total: 5 },
    { name: "cc", pid: 8, tid: 8, total: 3 },
  ]);
  expect(flamekit(["info"], { input }).out).toMatch(
    /Threads \(2\)\n {2}cc .* 62\.5% +also named sh\n/,
  );
});

test("the share without names is of self cost", () => {
  const sample = (leaf: string, period: number) =>
    `app 1 1.0: ${period} cycles:\n\t1 ${leaf}\n\t2 [unknown] (/bin/app)\n\t3 main (/bin/app)\n\n`;
  const note = (input: string) => flamekit(["--to", "folded"], { input }).err;
  expect(note(sample("work (/lib/a.so)", 976) + sample("[unknown] (/lib/b.so)", 24))).toContain(
    "no symbols: 2.4% of 1,000 cycles (in b.so), and callers (in app); install",
  );
  expect(note(sample("work (/lib/a.so)", 1))).toContain(
    "no symbols: only callers (in app); install",
  );
});

test("with several inputs, a share is of them all, and the note names those concerned", () => {
  const folder = scratch();
  const input = (name: string, unnamed: number, module: string) => {
    const sample = (leaf: string, period: number) =>
      `app 1 1.0: ${period} cycles:\n\t1 ${leaf}\n\n`;
    const lacking = unnamed > 0 ? sample(`[unknown] (/lib/${module})`, unnamed) : "";
    writeFileSync(join(folder, name), sample("work (/app)", 1000 - unnamed) + lacking);
    return name;
  };
  const [sound, slight, bad] = [
    input("sound", 0, ""),
    input("slight", 15, "a.so"),
    input("bad", 600, "b.so"),
  ];
  const note = (...inputs: string[]) => flamekit(["top", ...inputs], { cwd: folder }).err;
  expect(note(sound, bad)).toMatch(/bad: .* no symbols: 30% of 2,000 cycles \(in b\.so\); /);
  expect(note(sound, slight, bad)).toContain(
    "no symbols: 20.5% of 3,000 cycles (b.so 20%, a.so 0.5%), from bad 20%, slight 0.5%; ",
  );
  expect(note(sound, slight)).toBe("");
});

test("info has the trouble that affects most of the profile first", () => {
  const input =
    "app 1 1.0: 1 cycles:\n\t1 [unknown] (/lib/a.so)\n\n" +
    "app 1 2.0: 9 cycles:\n\t1 [unknown] ([kernel.kallsyms])\n\n";
  expect(flamekit(["info"], { input }).out).toMatch(
    /Notes\n.*hides its symbols: 90% of 10 cycles.*\n.*no symbols: 10% of 10 cycles/,
  );
});

test.each(["pprof", "perf-script", "callgrind"])("a script's place survives %s", (format) => {
  const input = "run(http://host/app.js:17:3) 1\n";
  const { bytes } = flamekit(["--to", format], { input });
  expect(flamekit(["--to", "folded", "--by", "none"], { input: bytes }).out).toBe(input);
});

test("names come back from pprof as they went in, however often", () => {
  const labels = "View::Layout();read@@GLIBC_2.2.5;Stdlib.iter_234;_Z1fi;?? 1\n";
  const symbols = "app 1 1.0: 1 cycles:\n\t1 camlAsm__const_32_907 (/app)\n\t2 _Z1fi (/app)\n\n";
  for (const [input, names] of [
    [labels, labels],
    [symbols, "f;Asm.const_32 1\n"],
  ]) {
    const once = flamekit(["--to", "pprof"], { input }).bytes;
    const twice = flamekit(["--to", "pprof"], { input: once }).bytes;
    expect(flamekit(["--to", "folded"], { input: twice }).out).toBe(names);
  }
});

test("V8's names are not taken for Java's or C++'s", () => {
  const names = ["Stub:BinaryOpStub(ADD:String*Generic->String)", "JS:^(anonymous)"];
  const frames = names.map((name) => `\t1 ${name} (/tmp/perf-1.map)\n`).toReversed();
  const input = `node 1 1.0: 1 cycles:\n${frames.join("")}\n`;
  expect(flamekit(["--to", "folded"], { input }).out).toBe(
    "node;Stub:BinaryOpStub;JS:^(anonymous) 1\n",
  );
});
