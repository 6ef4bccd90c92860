import { defineConfig } from "vitest/config";

const interopTests = "tests/interop/**/*.test.ts";

export default defineConfig({
  test: {
    ...(process.env.FLAMEKIT_INTEROP
      ? { include: [interopTests] }
      : { include: ["tests/**/*.test.ts"], exclude: [interopTests] }),
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
