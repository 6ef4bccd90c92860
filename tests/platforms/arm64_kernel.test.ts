// What arm64_init.sh recorded on an arm64 kernel, of programs that sign their return addresses.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { expectPath, totalOf } from "../support/programs.ts";

const result = (name: string) =>
  readFileSync(join(process.env.FLAMEKIT_PLATFORM ?? "", name), "utf8");

function folded(name: string) {
  expect(result(`${name}.log`)).not.toContain("failed with status");
  return result(`${name}.folded`);
}

test("the processor authenticates pointers", () => {
  expect(result("cpuinfo")).toMatch(/^Features.* paca /m);
});

test.for(["perf-dwarf", "events-dwarf", "ptrace"])(
  "%s has whole stacks through threads, forks, libraries and signals",
  (name) => {
    const stacks = folded(name);
    expectPath(stacks, ";inner;", /^paths;_start;.*;main;outer;inner;spin/);
    expectPath(stacks, ";inlining;", ";main;inlining;inlined_outer;inlined_inner;spin");
    expectPath(stacks, ";worker;", /^worker;[^;]+;[^;]+;worker;spin/);
    expectPath(stacks, ";in_child;", ";main;forking;in_child;spin");
    expectPath(stacks, ";plugin_entry;", ";main;plugin;plugin_entry;spin");
    expectPath(stacks, ";on_signal;", /;main;signalled;.*;on_signal;spin/);
  },
);

test.for(["perf-fp", "events-fp"])("%s follows frame pointers", (name) => {
  const stacks = folded(name);
  expectPath(stacks, ";inner;", ";main;outer;inner;spin");
  expectPath(stacks, ";in_child;", ";main;forking;in_child;spin");
  expectPath(stacks, ";plugin_entry;", ";main;plugin;plugin_entry;spin");
});

test("stacks are whole in the vDSO", () => {
  expectPath(folded("events-vdso"), "__kernel_", /;main;clock_reader;.*__kernel_clock_gettime/);
});

test.for(["events-waits", "ptrace-waits"])("%s has a sleep of 0.4 s", (name) => {
  const asleep = totalOf(folded(name), /;main;nap;usleep;/);
  expect(asleep).toBeGreaterThan(0.3e9);
  expect(asleep).toBeLessThan(0.6e9);
});

test("a program without frame pointers or libc has its one path", () => {
  expectPath(folded("signed_returns"), ";leaf ", ";_start;outer;inner;spin;leaf ");
});

describe("--heap", () => {
  test("has every byte", () => {
    const allocated = folded("heap-churn");
    expect(totalOf(allocated, /;(churn|lose_buffers|build_index) /)).toBe(701_326_592);
    expect(totalOf(allocated, /;_start;.*;main;lose_buffers /)).toBe(67_108_864);
  });

  test("samples by default", () => {
    expect(Math.abs(totalOf(folded("heap-sampled")) / 701_326_592 - 1)).toBeLessThan(0.1);
  });

  test("sees each function and each operator once", () => {
    expect(totalOf(folded("heap-family"), ";call_family ")).toBe(11_111_111);
    expect(totalOf(folded("heap-operators"), ";call_operators ")).toBe(7_111_104);
  });

  test("follows deep stacks, signal handlers and fibers", () => {
    const live = folded("heap-stacks");
    expect(totalOf(live, `;strange_stacks${";descend".repeat(1001)};keep `)).toBe(200);
    expect(totalOf(live, /;main;strange_stacks;.*;in_handler;keep /)).toBe(400);
    expect(totalOf(live, ";in_fiber;keep ")).toBe(600);
  });
});
