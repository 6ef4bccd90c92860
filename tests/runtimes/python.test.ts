// Records tests/programs/scenes.py with each version of CPython.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { expectPath, source, tool, totalOf } from "../support/programs.ts";
import { expectReplaced, installed, lineOf, ready, record } from "../support/recording.ts";
import { scratch } from "../support/run.ts";

const scenes = source("scenes.py");
const conda = (version: string) => installed(`python${version}/bin/python3`);

// conda's builds have symbols and DWARF. The system's is stripped.
const system = "/usr/bin/python3";
const pythons = [system, ...["3.10", "3.12", "3.13", "3.14"].map(conda)];

describe.for(pythons)("%s", (python) => {
  test("has its functions among the native ones, with files and lines", () => {
    const cwd = scratch();
    tool(cwd, "gcc", "-O2", "-shared", "-fPIC", source("calls_back.c"), "-o", "calls_back.so");
    const names = `methods constructing callback generators coroutines recursion threads foreign
      forks größe reuse far_lines collecting replaced`.split(/\s+/);
    const { fold, err } = record(cwd, ["--", python, scenes, ...names]);
    expect(err).not.toContain("native frames");
    const folded = fold();

    // 3.10 keeps no qualified names.
    const within = (scope: string) => (python === conda("3.10") ? "" : `${scope}.`);
    expectPath(folded, ";methods;", /^[^;]+;_start;(__libc_[^;]+;|\[libc[^;]+;|main;)+<module>;/);
    for (const path of [
      `${within("Order")}__init__`,
      `${within("Order")}total`,
      `${within("Order")}__add__;${within("Order.__add__.<locals>")}nested`,
    ]) {
      const throughC = "(_?Py[^;]*;|binary_op1;)*";
      expect(folded).toMatch(new RegExp(`;<module>;methods;${throughC}${path};spin`));
    }
    expectPath(folded, ";constructing;", `;constructing;${within("Cheap")}__init__;spin`);
    expectPath(folded, ";generators;", ";generators;outer_generator;inner_generator;spin");
    expectPath(folded, ";leaf_coroutine;", /;coroutines;run;.*_run_once;.*;task;leaf_coroutine;/);
    expectPath(folded, ";descend;spin", `;<module>;recursion;${"descend;".repeat(1000)}spin`);
    expectPath(folded, ";descend_through_c;spin", /;<module>;recursion;descend_through_c;/);
    const deepest = /.*descend_through_c;spin.*/.exec(folded)?.[0];
    expect(deepest?.match(/descend_through_c/g)).toHaveLength(100);
    expectPath(folded, ";größe;", ";größe;计算;<module>;𠀀;spin");
    expectPath(folded, ";in_child;", /;<module>;forks;.*_launch;.*run;in_child;spin/);
    expectPath(folded, ";after_exec;", ";<module>;after_exec;spin");

    const threadStart = `;${within("Thread")}_bootstrap_inner;${within("Thread")}run`;
    expectPath(folded, ";with_the_lock;", `${threadStart};with_the_lock;spin`);
    expectPath(folded, "deflate", new RegExp(`${threadStart};without_the_lock;.*deflate`));
    expectPath(folded, ";work_alone", /^[^<]*;foreign_thread;work_alone/);
    expectPath(folded, ";called_back;", /^[^<]*;foreign_thread;.*;called_back;spin/);

    // Each takes the address of the one before.
    const made = [..."abcd"].map((letter) => totalOf(folded, `;reuse;made_${letter};spin`));
    expect(Math.min(...made) / totalOf(folded, ";reuse;")).toBeGreaterThan(0.08);

    expectReplaced(fold, /EvalFrame|Vectorcall|pymain_/);
    if (python !== system) {
      expectPath(folded, ";key;", /;callback;builtin_sorted[^;]*;.*list_sort[^;]*;key;spin/);
      expect(totalOf(folded, /;collecting;gc_collect/) / totalOf(folded, ";collecting")) //
        .toBeGreaterThan(0.5);
    }

    const lines = fold("--granularity", "line");
    const hot = totalOf(
      lines,
      new RegExp(`;spin [^;]*scenes.py:${lineOf("scenes.py", "hot line")}\\b`),
    );
    expect(hot / totalOf(lines, ";spin ")).toBeGreaterThan(0.5);
    expectPath(lines, ";key ", `scenes.py:${lineOf("scenes.py", "key=key")})`);
    expectPath(lines, ";𠀀 ", "😀.py:1)");
    expectPath(lines, "<genexpr> (far.py:2);spin", /;far \(far.py:2\);/);
    expect(totalOf(lines, ";far (far.py:403);spin") / totalOf(lines, ";far ")).toBeGreaterThan(0.2);
  });

  test("has its wall time counted once, though ptrace takes it over from perf events", () => {
    const start = performance.now();
    const nap = ["-c", "import time; time.sleep(1.5)"];
    const { fold } = record(scratch(), ["--off-cpu", "--", python, ...nap]);
    const elapsed = (performance.now() - start) * 1e6;
    expect(totalOf(fold())).toBeGreaterThan(1.4e9);
    expect(totalOf(fold())).toBeLessThan(elapsed);
  });

  test("can be attached to, and shows where its threads sleep", async () => {
    const cwd = scratch();
    const pid = await ready(python, [scenes, "serve"], { cwd });
    const { fold } = record(cwd, ["-p", pid, "-d", "0.4", "--off-cpu"]);
    expectPath(fold(), ";spin", /start_thread;[^;]*_bootstrap;.*run;[^;]*<lambda>;spin/);
    expectPath(fold("--metric", "off-cpu"), ";serve;", /;<module>;serve;.*read/);
  });
});

test.for([
  ["before 3.10", "int Py_Other;"],
  ["after 3.14", "const unsigned long Py_Version = 0x036300f0;"],
  ["that is a beta", "const unsigned long Py_Version = 0x030c00b1;"],
  [
    "that lacks the offsets which it should publish",
    "const unsigned long Py_Version = 0x030d01f0;",
  ],
])("a Python %s gets native frames and one note", ([, mark]) => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "python.c"),
    `#include <time.h>
    ${mark}
    char _PyRuntime[4096];
    void Py_GetVersion(void) {}
    void _PyEval_EvalFrameDefault(void) { while (clock() < CLOCKS_PER_SEC / 20) continue; }
    int main(void) { _PyEval_EvalFrameDefault(); }`,
  );
  tool(cwd, "gcc", "python.c", "-o", "python");
  const { fold, err } = record(cwd, ["--", "sh", "-c", "./python; ./python"]);
  expect(err.match(/only its native frames/g)).toHaveLength(1);
  expectPath(fold(), "clock", ";main;_PyEval_EvalFrameDefault;");
});
