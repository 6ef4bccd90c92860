// The rule that CI skips nothing without a listed reason.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn } from "../support/docs.ts";
import { root, run, scratch } from "../support/run.ts";

function runSkipping(file: string, suite: string, env: Record<string, string>, ...args: string[]) {
  const cwd = scratch();
  symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
  const reporter = JSON.stringify(join(root, "tests/support/skip_reporter.ts"));
  writeFileSync(
    join(cwd, "vitest.config.mts"),
    `import { SkipReporter } from ${reporter};
    export default { cacheDir: "cache", test: { globals: true, reporters: [new SkipReporter()] } };`,
  );
  writeFileSync(
    join(cwd, file),
    `test("runs", () => {}); describe.skip("${suite}", () => test("hides", () => {}));`,
  );
  return run(process.execPath, [join(root, "node_modules/vitest/vitest.mjs"), "run", ...args], {
    cwd,
    env,
  });
}

test("a skip that is not listed fails the run", () => {
  const { status, err } = runSkipping("new.test.ts", "a suite", {});
  expect(status).toBe(1);
  expect(err).toContain("new.test.ts > a suite > hides was skipped");
});

test("a listed skip passes only while its reason holds", () => {
  const listed = runSkipping("limits.test.ts", "with little memory", { FLAMEKIT_SANITIZED: "1" });
  expect([listed.status, listed.out]).toEqual([0, expect.stringContaining("sanitizers reserve")]);
  expect(runSkipping("limits.test.ts", "with little memory", {}).status).toBe(1);
});

test("a test that was not asked for is no skip", () => {
  expect(runSkipping("new.test.ts", "a suite", {}, "-t", "runs").status).toBe(0);
});

test("the probes of the machine cannot reach flamekit", () => {
  const [probes] = filesIn("tests/support", /^machine\.ts$/);
  expect(
    probes?.text.match(/(?<=from ")[^"]+/g)?.filter((path) => !path.startsWith("node:")),
  ).toEqual([]);
});
