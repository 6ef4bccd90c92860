// The formats as flamekit lists them, so that tests take up a new one by themselves.
import { readdirSync } from "node:fs";
import { fixture, flamekit } from "./run.ts";

const [reads = [], writes = []] = flamekit(["formats"])
  .out.split("\n\n")
  .map((text) => [...text.matchAll(/^ {2}(\S+)/gm)].map(([, name = ""]) => name));
if (!reads.includes("folded") || !writes.includes("svg"))
  throw new Error("`flamekit formats` is not laid out as the tests expect");

export const INPUTS = reads;
export const OUTPUTS = writes;

/** Those that take a single profile, and that need no folder. */
export const STREAMED_OUTPUTS = OUTPUTS.filter((name) => !["folded-diff", "ctf"].includes(name));

/** Those of them that flamekit also reads. */
export const READ_BACK_OUTPUTS = STREAMED_OUTPUTS.filter((name) =>
  INPUTS.includes(name.replace(/-json$/, "")),
);

/** One fixture of each format, by its path among the fixtures. */
export const FIRST_FIXTURES = readdirSync(fixture(""), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name }) =>
    readdirSync(fixture(name))
      .filter((file) => !/\.(expected|notes)$/.test(file))
      .sort()
      .slice(0, 1)
      .map((file) => `${name}/${file}`),
  );
