// flamekit record, on each Ruby whose frames it reads.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { expectPath, source, tool } from "../support/programs.ts";
import { expectReplaced, installed, lineOf, ready, record } from "../support/recording.ts";
import { scratch } from "../support/run.ts";
import { expectLive } from "../support/terminal.ts";

const fromConda = (version: string) => installed(`ruby${version}/bin/ruby`);

// Debian's is stripped. conda-forge's 3.2 has no YJIT.
const rubies = [
  { name: "the system's Ruby", ruby: "/usr/bin/ruby", hasYjit: true },
  { name: "Ruby 3.2", ruby: fromConda("3.2"), hasYjit: false },
  { name: "Ruby 3.3", ruby: fromConda("3.3"), hasYjit: true },
  { name: "Ruby 3.4", ruby: fromConda("3.4"), hasYjit: true },
];

const scenes = source("scenes.rb");

/** Checks the frames around one, which is marked with stars. `…` stands for any others. */
function expectAround(folded: string, path: string) {
  const literal = path.replaceAll("*", "").replace(/[.()[\]]/g, "\\$&");
  expectPath(folded, `;${path.split("*")[1]};`, new RegExp(literal.replaceAll("…", ".*")));
}

const plainPaths = {
  classes:
    "^ruby;<main>;Array#each;block in <main>;Object#classes;Shop::Cart.open;Shop::Cart#total;" +
    "Enumerable#each_with_index;Array#each;block in Shop::Cart#total;Integer#upto;" +
    "block (2 levels) in Shop::Cart#total;*Shop::Pricing#price*;Object#spin",
  defined_method: ";*Object#defined_method*;Shop::Cart#größe;Object#spin",
  anonymous: ";*Object#anonymous*;nameless;Object#spin",
  recursion: `;*Object#recursion*;${"Object#descend;".repeat(301)}Object#spin`,
  rescuing: ";*Object#rescuing*;rescue in Object#rescuing;Object#spin",
  threads: ";block (2 levels) in Object#threads;*Object#in_thread*;Object#spin",
  enumerator: ";Object#enumerator;…;Enumerator#next;…;block in Object#enumerator;*Object#produce*;",
};

function expectPlainPaths(folded: string) {
  for (const path of Object.values(plainPaths)) expectAround(folded, path);
}

describe.for(rubies)("$name", ({ ruby, hasYjit }) => {
  test("has its methods named, in their places among native frames", () => {
    const others = ["twins", "calls_back", "compressing", "forking", "ractors"];
    const { fold } = record(scratch(), ["--", ruby, scenes, ...Object.keys(plainPaths), ...others]);
    const folded = fold();
    expectPlainPaths(folded);
    expectAround(folded, ";*Left#twin*;Object#spin");
    expectAround(folded, ";*Right#twin*;Object#spin");
    expectAround(
      folded,
      ";Fiddle::Function#call;…qsort…;block in Object#calls_back;*Object#compare*",
    );
    expectAround(folded, ";Object#compressing;*Zlib.deflate*;…deflate");
    expectAround(folded, ";Object#forking;Kernel#fork;…;*Object#in_child*;Object#spin");
    expectAround(folded, ";block in Object#ractors;*Object#in_ractor*;Object#spin");
    expectReplaced(fold, /;(rb_)?vm_exec|\[unreadable]/);

    const lines = fold("--granularity", "line");
    const at = (text: string) => `[^;]*scenes\\.rb:${lineOf("scenes.rb", text)}\\b[^;]*`;
    expectPath(lines, ";Object#count ", new RegExp(`${at("# spinning")};${at("# counting")}`));
  });

  test("keeps names right while code is freed and moved", () => {
    const folded = record(scratch(), ["--", ruby, scenes, "short_lived", "compacting"]).fold();
    for (let i = 0; i < 6; i++) expectAround(folded, `;*Object#made${i}*;Object#marked${i};`);
    expectAround(folded, ";Object#compacting;*Object#moved*;Object#spin");
  });

  test("is attached to, and its sleeping threads are read", async () => {
    const pid = await ready(ruby, [scenes, "serve"]);
    const { fold } = record(scratch(), ["-p", pid, "-d", "0.5", "--off-cpu"]);
    expectPath(fold(), ";Object#count", /block in Object#serve;Kernel#loop;.*;Object#spin;/);
    const waiting = fold("--metric", "off-cpu");
    expectAround(waiting, ";block in Object#serve;*Object#napping*;Kernel#sleep");
    expectAround(waiting, ";<main>;…;Object#serve;*Object#reading*;IO#read");
  });

  if (!hasYjit) return;
  test("has the same stacks under YJIT", () => {
    const yjit = ["--yjit", "--yjit-call-threshold=1", "--yjit-exec-mem-size=16"];
    const { fold, err } = record(scratch(), [
      "--",
      ruby,
      ...yjit,
      scenes,
      ...Object.keys(plainPaths),
    ]);
    // YJIT compiles a method on the stack of its first caller.
    expectPlainPaths(fold("--ignore", "mprotect|yjit"));
    expectReplaced(fold, /\[truncated];.*Object#|\[perf-\d+\.map]/);
    expect(err).not.toContain("JIT left no map");
  });
});

test("the ptrace sampler reads a Ruby that a script starts, in which threads share native ones", () => {
  const command = ["sh", "-c", '"$0" "$1" threads classes; true', fromConda("3.4"), scenes];
  const folded = record(scratch(), ["--using", "ptrace", "--", ...command], {
    RUBY_MN_THREADS: "1",
  }).fold();
  expectAround(folded, ";block (2 levels) in Object#threads;*Object#in_thread*;Object#spin");
  expectAround(folded, plainPaths.classes);
});

test("Ruby 3.4 is read without its symbols", () => {
  const cwd = scratch();
  // Ruby finds its standard library beside this file.
  mkdirSync(join(cwd, "lib"));
  symlinkSync(installed("ruby3.4/lib/ruby"), join(cwd, "lib/ruby"));
  tool(cwd, "strip", "-o", "lib/libruby.so.3.4", installed("ruby3.4/lib/libruby.so.3.4"));
  const preload = `LD_PRELOAD=${join(cwd, "lib/libruby.so.3.4")}`;
  const { fold } = record(scratch(), ["--", "env", preload, fromConda("3.4"), scenes, "classes"]);
  expectAround(fold(), plainPaths.classes);
});

test("an unknown version gets native frames and one note", () => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "future.c"),
    `#include <time.h>
     const char ruby_version[] = "9.1.0";
     const int ruby_patchlevel = 0;
     long rb_cUnboundMethod = 1;
     void ruby_init(void) { while (clock() < CLOCKS_PER_SEC / 10) continue; }
     int main(void) { ruby_init(); }`,
  );
  tool(cwd, "gcc", "future.c", "-o", "future");
  const { fold, err } = record(scratch(), ["--", "sh", "-c", '"$0"; "$0"', join(cwd, "future")]);
  expect(err.match(/Ruby that flamekit cannot read: 9\.1\.0;/g)).toHaveLength(1);
  expectPath(fold(), ";ruby_init", ";main;ruby_init");
});

test("methods have their names on the live screen", () =>
  expectLive(
    ["--", "/usr/bin/ruby", scenes, "serve"],
    / Object#spin /,
    /^(?![^]*\d\d\.\d% +vm_exec)/,
  ));
