import { defineConfig } from "vitest/config";
import { SkipReporter } from "./tests/support/skip_reporter.ts";

// These need programs from conda-forge, and each has a ./dev command that installs them.
const testsIn = (suite: string) => `tests/${suite}/**/*.test.ts`;
const suite = process.env.FLAMEKIT_SUITE;

export default defineConfig({
  test: {
    ...(suite
      ? { include: [testsIn(suite)] }
      : { include: ["tests/**/*.test.ts"], exclude: ["interop", "runtimes"].map(testsIn) }),
    reporters: ["default", ...(process.env.CI ? [new SkipReporter()] : [])],
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
