import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NoiseModel } from "../../web/src/viewer/analysis/noise";
import { root } from "../support/run";

const vectors = readFileSync(join(root, "tests/vectors/pairs.tsv"), "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split("\t"));

test.each(vectors)(
  "%s against %s, %s, in steps of %s, has the p of C++",
  (before, after, stopping, step, p) => {
    const costs = `${before} ${after}`
      .split(" ")
      .map((weight) => ({ weight: +weight, samples: 0 }));
    const runs = costs.map((_, run) => ({
      isAfter: run >= costs.length / 2,
      factor: 1,
      wholeWeight: 1000,
      wholeSamples: +step && 1000 / +step,
    }));
    expect(
      new NoiseModel(runs, true, false, {
        isWatched: stopping === "any time",
        partOfMissRate: stopping === "any time" ? 0.4 : 1,
        hasExactWholes: true,
      }).test(costs).p,
    ).toBeCloseTo(+p, 5);
  },
);
