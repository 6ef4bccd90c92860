// Follows the tutorial from top to bottom, in one folder, and holds it to what it claims. The fault
// takes about four fifths of the time, so only shares are checked, and with a wide margin.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { lacksLinuxCode } from "../support/machine.ts";
import { totalOf } from "../support/programs.ts";
import { binary, flamekit, root, run, scratch } from "../support/run.ts";

const page = readFileSync(join(root, "docs/tutorial.md"), "utf8");

function edit(path: string, diff: string) {
  const side = (other: string) =>
    diff.replaceAll(new RegExp(`^[${other}].*\n`, "gm"), "").replaceAll(/^./gm, "");
  const text = readFileSync(path, "utf8");
  expect(text).toContain(side("+"));
  writeFileSync(path, text.replace(side("+"), side("-")));
}

/** Takes every step, and gives a way to look up what the block with some words printed. */
function follow(cwd: string) {
  const env = { PATH: `${dirname(binary)}:${process.env.PATH}` };
  const printed: { block: string; out: string }[] = [];
  for (const [, kind, block = ""] of page.matchAll(/^```(sh|diff)\n(.*?)^```/gms)) {
    if (kind === "diff") {
      edit(join(cwd, "smooth.c"), block);
      continue;
    }
    const done = run("bash", ["-eo", "pipefail", "-c", block], { cwd, env });
    expect(done.status, block + done.err).toBe(0);
    printed.push({ block, out: done.out });
  }
  return (words: string) => printed.find(({ block }) => block.includes(words))?.out;
}

test.skipIf(lacksLinuxCode())("the tutorial finds the fault, and proves its fix", () => {
  const cwd = scratch();
  cpSync(join(root, "examples"), join(cwd, "examples"), { recursive: true });
  const outputOf = follow(cwd);

  const folded = flamekit(["smooth.flame", "--to", "folded"], { cwd }).out;
  const inScanning = totalOf(folded, /;parse_log;\w*sscanf/);
  expect(inScanning).toBeGreaterThan(totalOf(folded, ";main;") / 2);
  expect(inScanning).toBeGreaterThan(2 * totalOf(folded, ";highest_median"));
  expect(readFileSync(join(cwd, "smooth.svg"), "utf8")).toContain("parse_log");
  expect(outputOf("--source")).toMatch(/% +21 +if \(sscanf\(/);
  expect(outputOf("--calls")).toMatch(/caller +parse_log$/m);

  expect(outputOf("flamekit record")).toMatch(/^40000 readings/);
  expect(outputOf("-o smooth-fixed")).toBe(outputOf("flamekit record"));
  expect(outputOf("flamekit compare")).toMatch(/^[\d.]+% less CPU time .*, in parse_log\n/);
});
