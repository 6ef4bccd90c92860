// Builds the programs in tests/programs, and reads what was recorded of them.
import { join } from "node:path";
import { expect } from "vitest";
import { root, run } from "./run.ts";

export const source = (name: string) => join(root, "tests/programs", name);

export function tool(cwd: string, program: string, ...args: string[]) {
  const done = run(program, args, { cwd });
  expect(done.status, `${program}: ${done.err}`).toBe(0);
  return done.out;
}

/** Leaves `paths` in the folder. */
export function buildPaths(cwd: string, ...flags: string[]) {
  tool(cwd, "gcc", "-O2", "-g", "-pthread", ...flags, source("paths.c"), "-o", "paths");
}

export function totalOf(folded: string, path: string | RegExp = "") {
  const matches = (line: string) =>
    typeof path === "string" ? line.includes(path) : path.test(line);
  const weights = folded.split("\n").filter((line) => line !== "" && matches(line));
  return weights.reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(" "))), 0);
}

/** The whole names of the frames, for a word that is also part of a thread's name. */
export const framesIn = (folded: string) => [...new Set(folded.split(/;| \S+\n/))];

/** Checks that nearly all of the stacks which have `frame` reach it by `path`. */
export function expectPath(folded: string, frame: string, path: string | RegExp) {
  const all = totalOf(folded, frame);
  const examples = folded
    .split("\n")
    .filter((line) => line.includes(frame))
    .slice(0, 5)
    .join("\n");
  expect(all, `no stack has ${frame}`).toBeGreaterThan(0);
  expect(totalOf(folded, path) / all, `${String(path)} in:\n${examples}`).toBeGreaterThan(0.9);
}
