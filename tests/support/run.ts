// Runs the built binary as a user would. FLAMEKIT names another binary to test.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, onTestFinished } from "vitest";

export const root = resolve(import.meta.dirname, "../..");
export const binary = resolve(process.env.FLAMEKIT ?? join(root, "build/bin/flamekit"));

export function fixture(path: string) {
  return join(root, "tests/fixtures", path);
}

function folderUntil(hook: (remove: () => void) => void) {
  const folder = mkdtempSync(join(tmpdir(), "flamekit-test-"));
  hook(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An empty folder that is removed when the test ends. */
export const scratch = () => folderUntil(onTestFinished);

/** One for a whole file of tests. */
export const sharedScratch = () => folderUntil(afterAll);

/** A build with sanitizers is slow, and reserves terabytes of addresses. */
export const isSanitized = process.env.FLAMEKIT_SANITIZED !== undefined;

export interface RunOptions {
  input?: string | Buffer;
  cwd?: string;
  env?: Record<string, string>;
  timeout?: number;
}

export function run(program: string, args: string[], options: RunOptions = {}) {
  const done = spawnSync(program, args, {
    input: options.input ?? "",
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    maxBuffer: 1 << 28,
    // A test's own time limit cannot end a call that blocks.
    timeout: options.timeout ?? 120_000,
    killSignal: "SIGKILL",
  });
  // A program may rightly fail before it has read all its input.
  if (done.error && !done.error.message.includes("EPIPE")) throw done.error;
  return {
    status: done.status,
    bytes: done.stdout,
    out: done.stdout.toString(),
    err: done.stderr.toString(),
  };
}

export function flamekit(args: string[], options: RunOptions = {}) {
  return run(binary, args, options);
}

/** Runs the binary through a link named after one of FlameGraph's scripts. */
export function script(name: string, args: string[], options: RunOptions = {}) {
  const link = join(scratch(), name);
  symlinkSync(binary, link);
  return run(link, args, options);
}
