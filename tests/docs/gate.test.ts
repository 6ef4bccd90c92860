// The manual's recipe that gates a branch against its base, in a real repository.
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { lacksLinuxCode } from "../support/machine.ts";
import { source, tool } from "../support/programs.ts";
import { binary, root, run, scratch } from "../support/run.ts";

const manual = readFileSync(join(root, "docs/compare.md"), "utf8");
const recipe = /^```sh\n(git worktree.*?)^```/ms.exec(manual)![1];

test.skipIf(lacksLinuxCode()).each([
  ["fails a branch that is slower", 60, 3, /^\*\*.*% more CPU time .*, in parse\*\*\n\nFailed/],
  ["passes one that is faster", 10, 0, /^\*\*.*% less CPU time .*, in parse\*\*\n\nPassed/],
])("the recipe %s", (_, milliseconds, status, report) => {
  const cwd = join(scratch(), "project");
  mkdirSync(cwd);
  const git = (...args: string[]) =>
    tool(cwd, "git", "-c", "user.name=test", "-c", "user.email=test@localhost", ...args);
  const commit = (parse: number) => {
    writeFileSync(
      join(cwd, "bench.c"),
      `#define main stages\n#include "stages.c"\n#undef main\nint main(void) { return stages(3, (char*[]){"", "${parse}", "20"}); }\n`,
    );
    git("add", ".");
    git("commit", "-m", "Change the parser");
  };
  git("init");
  copyFileSync(source("stages.c"), join(cwd, "stages.c"));
  commit(30);
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  commit(milliseconds);

  const env = { PATH: `${dirname(binary)}:${process.env.PATH}`, MAKEFLAGS: "" };
  const done = run("sh", ["-ec", recipe], { cwd, env });
  expect(done.status, done.err).toBe(status);
  expect(existsSync(join(cwd, "../base/bench"))).toBe(true);
  expect(readFileSync(join(cwd, "compare.md"), "utf8")).toMatch(report);
});
