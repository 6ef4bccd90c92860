import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { convert, fold, type Kind, KINDS, leafWeights, TRACE } from "../support/kinds";
import { SERVER } from "../support/page";
import { flamekit } from "../support/run";
import { selfWeights, speedscopeRelease, useSpeedscope } from "./speedscope";

const speedscope = useSpeedscope();
const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8")) as object;
const validate = new Ajv().compile(readJson(join(speedscopeRelease, "file-format-schema.json")));

function write(input: Omit<Kind, "kind">) {
  const written = convert(input, ".speedscope.json");
  expect(validate(readJson(written.path)), JSON.stringify(validate.errors)).toBe(true);
  return written;
}

test.each(KINDS)(
  "speedscope shows flamekit's weights for $kind, and they read back",
  async (input) => {
    const { path, folded } = write(input);
    expect(folded).not.toBe("");
    expect(selfWeights(await speedscope(path))).toEqual(leafWeights(folded));
    expect(fold(path)).toBe(folded);
  },
);

test("threads and times survive", async () => {
  const { path, err } = write({ text: TRACE });
  const { profiles } = await speedscope(path);
  expect(profiles.map(({ name, total }) => [name, total])).toEqual([
    ["(pid 1), worker (tid 2)", 11000],
    ["(pid 1), (tid 3)", 7000],
  ]);
  expect(err).toMatch(/leaves out: labels, counters, .*async-time/);
  const { out } = flamekit(["info", path]);
  expect(out).toContain("from 1700000000.000000001 s to 1700000000.000021 s");
  expect(out).toMatch(/worker +pid 1, tid 2/);
});

test("only what stays negative is lost, and the file says that its order is made up", async () => {
  const { path, err } = write({ text: "a 5\nb -1\na -2\nc 4\n" });
  const shown = await speedscope(path);
  expect(selfWeights(shown)).toEqual({ a: 3, c: 4 });
  expect(shown.name).toBe("input (synthetic timeline)");
  expect(err).toContain("leaves out: negative weights");
});

test("speedscope finds flamekit's leaves in the perf script text that it writes", async () => {
  const { path, folded } = convert({ text: SERVER }, ".perf");
  const leaves = Object.keys(selfWeights(await speedscope(path)));
  expect(leaves.sort()).toEqual(Object.keys(leafWeights(folded)).sort());
  expect(leaves).toContain("compress");
});

test("a profile without samples opens", async () => {
  const { path } = write({ fixture: "perf-script/no-samples.txt" });
  expect((await speedscope(path)).profiles.map(({ total }) => total)).toEqual([0]);
});
