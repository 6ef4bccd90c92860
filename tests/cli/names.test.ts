// Names that need more than the symbol: a flag, Mono's image, or Swift's demangler.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decodeProfile } from "../support/pprof";
import { flamekit, run, scratch } from "../support/run";

const sample = (symbol: string, module: string) =>
  `app 7 1.000000: 1 cpu-clock:\n\t1000 ${symbol}+0x4 (${module})\n\n`;
const fold = (input: string, args: string[] = [], env: Record<string, string> = {}) =>
  flamekit(["--to", "folded", "--by", "none", ...args], { input, env });

describe("Mono", () => {
  const stack = "mono_jit_exec;My_App_Cart__ctor_int;_int_malloc;_Z3mixi 3\n";

  test("folded names stay without the flag, and only Mono's change with it", () => {
    expect(fold(stack).out).toBe(stack);
    expect(fold(stack, ["--mono-names"]).out).toBe(
      "mono_jit_exec;My.App.Cart..ctor;_int_malloc;_Z3mixi 3\n",
    );
    expect(fold(stack, ["--mono-names", "--names", "raw"]).out).toBe(stack);
  });

  test("each style has its form", () => {
    const input = sample("My_App_Cart_Add_string_int", "/opt/shop/Shop.dll.so");
    expect(fold(input, ["--names", "full"]).out).toBe("My.App.Cart.Add(string_int) 1\n");
    expect(fold(input, ["--names", "short"]).out).toBe("Cart.Add 1\n");
  });

  test("the image's name wins over the guess", () => {
    const image = join(scratch(), "Shop.dll.so");
    writeFileSync(image, "\x7fELF\0\x02My.Cart:Add_Twice\0My_Cart_Add_Twice_int\0");
    expect(fold(sample("My_Cart_Add_Twice_int", image)).out).toBe("My.Cart.Add_Twice 1\n");
  });

  test("an image that is no regular file is not opened", () => {
    const folder = scratch();
    mkdirSync(join(folder, "Folder.dll.so"));
    run("mkfifo", [join(folder, "Pipe.dll.so")]);
    for (const image of ["Folder.dll.so", "Pipe.dll.so"]) {
      expect(fold(sample("My_Cart_Add_Twice_int", join(folder, image))).out).toBe(
        "My.Cart.Add.Twice 1\n",
      );
    }
  });

  test("a real image gives exact names", () => {
    const cwd = scratch();
    writeFileSync(
      join(cwd, "Shop.cs"),
      "namespace My { public class Big_Cart { public void Add_Twice(int n) {} } }",
    );
    run("mcs", ["-t:library", "Shop.cs"], { cwd });
    run("mono", ["--aot", "Shop.dll"], { cwd });
    expect(fold(sample("My_Big_Cart_Add_Twice_int", join(cwd, "Shop.dll.so"))).out).toBe(
      "My.Big_Cart.Add_Twice 1\n",
    );
  });
});

describe("Swift", () => {
  const input =
    sample("$s3App3runyyF", "/opt/app") +
    sample("_$s3App3runyyF", "/opt/app") +
    sample("main", "/opt/app");

  /** A folder for the PATH, with a stand-in that logs the arguments of each run. */
  function standIn(name: string, body = 'while read -r line; do echo "run()"; done') {
    const PATH = scratch();
    const log = join(PATH, "log");
    writeFileSync(log, "");
    writeFileSync(join(PATH, name), `#!/bin/sh\necho "$*" >> '${log}'\n${body}\n`, { mode: 0o755 });
    return { env: { PATH }, runs: () => readFileSync(log, "utf8") };
  }

  test("one run serves all inputs, and names that become alike merge", () => {
    const { env, runs } = standIn("swift-demangle");
    const file = join(scratch(), "perf.txt");
    writeFileSync(file, input);
    expect(fold("", [file, file], env)).toMatchObject({ out: "main 2\nrun() 4\n", err: "" });
    expect(runs()).toBe("--simplified\n");
  });

  test("xcrun finds the demangler on a Mac", () => {
    const { env, runs } = standIn("xcrun");
    expect(fold(input, ["--names", "full"], env).out).toBe("main 1\nrun() 2\n");
    expect(runs()).toBe("swift-demangle\n");
  });

  test("raw names and folded input run nothing", () => {
    const { env, runs } = standIn("swift-demangle");
    expect(fold(input, ["--names", "raw"], env).out).toContain("$s3App3runyyF");
    expect(fold("$s3App3runyyF 1\n", [], env)).toMatchObject({ out: "$s3App3runyyF 1\n", err: "" });
    expect(runs()).toBe("");
  });

  test("without a demangler the names stay, with one note", () => {
    const done = fold(input, ["--strict"], { PATH: scratch() });
    expect(done).toMatchObject({ status: 0, out: "$s3App3runyyF 1\n_$s3App3runyyF 1\nmain 1\n" });
    expect(done.err.match(/install Xcode/g)).toHaveLength(1);
  });

  test.each(["exit 1", "echo too few lines"])(
    "a demangler that does `%s` changes nothing",
    (body) => {
      const done = fold(input, [], standIn("swift-demangle", body).env);
      expect(done.out).toContain("$s3App3runyyF 1\n");
      expect(done.err).toContain("swift-demangle failed");
    },
  );
});

test("overloads merge with all that they call, under any root", () => {
  const stack = (...symbols: string[]) =>
    `app 7 1.0: 1 cycles:\n${symbols
      .reverse()
      .map((symbol) => `\t10 ${symbol} (/app)\n`)
      .join("")}\n`;
  const input =
    stack("main", "_Z1fd", "g", "_Z1fi") +
    stack("main", "_Z1fi", "g", "_Z1fd") +
    stack("main", "_Z1fi", "h") +
    stack("_Z1fi");
  expect(fold(input).out).toBe("f 1\nmain;f;g;f 2\nmain;f;h 1\n");
  expect(fold(input, ["--by", "name"]).out).toBe("app;f 1\napp;main;f;g;f 2\napp;main;f;h 1\n");
  const titles = flamekit(["--by", "none"], { input }).out.match(/(?<=<title>)\w \(\d/g);
  expect(titles).toEqual(["f (1", "f (3", "g (2", "f (2", "h (1"]);
});

describe("a saved profile keeps its symbols", () => {
  const overloads = sample("_ZN3foo3barEi", "/app") + sample("_ZN3foo3barEd", "/app");
  const saved = (input: string, format: string, ...args: string[]) =>
    flamekit(["--to", format, "--by", "none", ...args], { input }).bytes;
  const refold = (input: Buffer, ...args: string[]) =>
    flamekit(["--to", "folded", "--by", "none", ...args], { input }).out;

  test.each([
    ["flame", "+0x4"],
    ["html", "+0x4"],
    ["pprof", ""],
  ])("in %s", (format, offset) => {
    const file = saved(overloads, format);
    expect(refold(file)).toBe("foo::bar 2\n");
    expect(refold(file, "--names", "raw")).toBe(
      `_ZN3foo3barEd${offset} 1\n_ZN3foo3barEi${offset} 1\n`,
    );
    expect(refold(file, "--names", "full")).toBe("foo::bar(double) 1\nfoo::bar(int) 1\n");
  });

  test("and the names that it was saved with, until a style is asked for", () => {
    const file = saved(overloads, "flame", "--names", "full");
    expect(refold(file)).toBe("foo::bar(double) 1\nfoo::bar(int) 1\n");
    expect(refold(file, "--names", "tidy")).toBe("foo::bar 2\n");
  });

  test("but not those of a function that was renamed", () => {
    expect(refold(saved(overloads, "flame", "--rename", "bar=baz"), "--names", "raw")).toBe(
      "foo::baz 2\n",
    );
  });

  test("as pprof's system names, where they are not the names", () => {
    const { profile, text } = decodeProfile(saved(overloads + sample("main", "/app"), "pprof"));
    expect(profile.messages(5).map((entry) => [text(entry, 2), text(entry, 3)])).toEqual([
      ["foo::bar", "_ZN3foo3barEi"],
      ["foo::bar", "_ZN3foo3barEd"],
      ["main", ""],
    ]);
  });

  test("and a format without symbols gets one frame for both overloads", () => {
    const { shared } = JSON.parse(saved(overloads, "speedscope").toString()) as {
      shared: { frames: unknown[] };
    };
    expect(shared.frames).toEqual([{ name: "foo::bar" }]);
  });
});
