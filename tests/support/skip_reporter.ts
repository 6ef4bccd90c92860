// In CI, fails the run if it skipped a test that allowed_skips.ts does not list.
import type { Reporter, TestModule, Vitest } from "vitest/node";
import { ALLOWED_SKIPS } from "./allowed_skips.ts";

export class SkipReporter implements Reporter {
  private chosenNames: RegExp | undefined;

  onInit({ config }: Vitest) {
    this.chosenNames = config.testNamePattern;
  }

  onTestRunEnd(modules: readonly TestModule[]) {
    for (const module of modules) {
      for (const test of module.children.allTests("skipped")) {
        // Vitest also calls a test skipped if the run was for others.
        if (this.chosenNames?.test(test.fullName.replaceAll(" > ", " ")) === false) continue;
        this.judge(`${module.relativeModuleId} > ${test.fullName}`);
      }
    }
  }

  private judge(name: string) {
    const reasons = ALLOWED_SKIPS.filter(({ tests }) => tests.test(name)).map(({ reason }) =>
      reason(),
    );
    const reason = reasons.find(Boolean);
    if (reason) return console.log(`skipped: ${name}: ${reason}`);
    console.error(
      `FAIL: ${name} was skipped, and tests/support/allowed_skips.ts gives no reason for it`,
    );
    process.exitCode = 1;
  }
}
