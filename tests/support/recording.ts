// Records real programs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { source, totalOf } from "./programs.ts";
import { flamekit, type RunOptions } from "./run.ts";

/** The default, which is perf events where there are any, and the other. */
export const samplers = [
  { sampler: "the default sampler", flags: [] },
  { sampler: "ptrace", flags: ["--using", "ptrace"] },
];

/** A file of a runtime that `./dev runtimes` has installed. */
export const installed = (path: string) => join(process.env.FLAMEKIT_RUNTIMES ?? "", path);

/** Leaves `out.flame` in the folder. */
export function record(cwd: string, args: string[], env: RunOptions["env"] = {}) {
  const done = flamekit(["record", "-o", "out.flame", ...args], { cwd, env });
  expect(done.status, done.err).toBe(0);
  const convert = (...options: string[]) => flamekit(["out.flame", ...options], { cwd }).out;
  const fold = (...options: string[]) => convert("--to", "folded", ...options);
  return { ...done, convert, fold };
}

/**
 * Checks that a runtime's own frames have replaced these native ones. Perf events sample a new
 * process until it is recognised, which takes longer on a busy machine, so its start has a limit of
 * its own.
 */
export function expectReplaced(fold: (...options: string[]) => string, native: RegExp) {
  const later = fold("--time", "0.4s..");
  expect(totalOf(later, native) / totalOf(later)).toBeLessThan(0.02);
  expect(totalOf(fold("--time", "..0.4s"), native)).toBeLessThan(0.1e9);
}

/** Starts a program for the length of the test. */
export function started(program: string, args: string[], { cwd, env }: RunOptions = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => {
    child.stdin.end(); // for its own children
    child.kill("SIGKILL");
  });
  return child;
}

/** The same, and gives its pid once it has printed something. */
export async function ready(program: string, args: string[], options: RunOptions = {}) {
  const child = started(program, args, options);
  await once(child.stdout, "data");
  return String(child.pid);
}

/** The number of the first line with this text in a file of tests/programs. */
export const lineOf = (name: string, text: string) =>
  readFileSync(source(name), "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text)) + 1;

/** The share of the sampled stacks that start with one of these frames. */
export function rootedShare(folded: string, roots: RegExp) {
  const sampled = totalOf(folded) - totalOf(folded, "[not sampled]");
  return totalOf(folded, new RegExp(`^(${roots.source})[; ]`)) / sampled;
}
