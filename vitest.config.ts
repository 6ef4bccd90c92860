import { defineConfig } from "vitest/config";
import { SkipReporter } from "./tests/support/skip_reporter.ts";

const interopTests = "tests/interop/**/*.test.ts";

export default defineConfig({
  test: {
    ...(process.env.FLAMEKIT_INTEROP
      ? { include: [interopTests] }
      : { include: ["tests/**/*.test.ts"], exclude: [interopTests] }),
    reporters: ["default", ...(process.env.CI ? [new SkipReporter()] : [])],
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
