// Records compiled programs, whose stacks only the unwinder has to get right.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect } from "vitest";
import { totalOf } from "./programs.ts";
import { flamekit } from "./run.ts";

/** The default, which is perf events where there are any, and the other. */
export const samplers = [
  { sampler: "the default sampler", flags: [] },
  { sampler: "ptrace", flags: ["--using", "ptrace"] },
];

/** Leaves `recorded.flame` in the folder, and returns its folded stacks. */
export function recordStacks(cwd: string, ...args: string[]) {
  const done = flamekit(["record", "-o", "recorded.flame", ...args], { cwd });
  expect(done.status, done.err).toBe(0);
  return flamekit(["recorded.flame", "--to", "folded", "--by", "none"], { cwd }).out;
}

/** Given an argument, the test programs run until they are killed. */
export async function attachedStacks(cwd: string, program: string, ...flags: string[]) {
  const child = spawn(join(cwd, program), ["forever"], { stdio: "ignore" });
  try {
    await once(child, "spawn");
    return recordStacks(cwd, ...flags, "-p", String(child.pid), "-d", "0.5");
  } finally {
    child.kill("SIGKILL");
  }
}

/** The share of the sampled stacks that start with one of these frames. */
export function rootedShare(folded: string, roots: RegExp) {
  const sampled = totalOf(folded) - totalOf(folded, "[not sampled]");
  return totalOf(folded, new RegExp(`^(${roots.source})[; ]`)) / sampled;
}
