import { defineConfig } from "vitest/config";
import { SkipReporter } from "./tests/support/skip_reporter.ts";

// These need programs from conda-forge, and each has a ./dev command that installs them.
const testsIn = (suite: string) => `tests/${suite}/**/*.test.ts`;
const suite = process.env.FLAMEKIT_SUITE;

// How much of a short thread is sampled depends on what else runs, so this file runs last and alone.
const SAMPLERS = "tests/cli/record_samplers.test.ts";
const apart = [testsIn("interop"), testsIn("runtimes"), testsIn("platforms"), SAMPLERS];

// The main project uses Chromium. One browser is enough for the tests that drive speedscope.
const FIREFOX = {
  name: "firefox",
  include: [testsIn("browser")],
  exclude: ["tests/browser/{speedscope,chrome_trace}.test.ts"],
  provide: { browser: "firefox" as const },
};

const projects = suite
  ? [{ name: suite, include: [testsIn(suite)] }]
  : [
      { name: "main", include: ["tests/**/*.test.ts"], exclude: apart },
      FIREFOX,
      { name: "alone", include: [SAMPLERS], sequence: { groupOrder: 1 } },
    ];

export default defineConfig({
  test: {
    projects: projects.map((project) => ({
      test: {
        ...project,
        isolate: false, // a process for each file would take longer than most files do
        testTimeout: 60_000,
        hookTimeout: 60_000,
        expect: { poll: { timeout: 10_000 } },
      },
    })),
    reporters: ["default", ...(process.env.CI ? [new SkipReporter()] : [])],
    maxWorkers: "100%",
  },
});
