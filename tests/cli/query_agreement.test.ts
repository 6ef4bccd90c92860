// SQL's answers, held against those of the other outputs and of SQLite's own tables.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { flamekit, run, scratch } from "../support/run.ts";
import { Dice, KINDS, randomFilters, randomProfile } from "../web/random_profile.ts";

const SEEDS = [1, 2, 3];
const cases = KINDS.flatMap((kind) => SEEDS.map((seed) => ({ kind, seed })));

test.each(cases)("sample is the folded stacks under any filters: $kind $seed", ({ kind, seed }) => {
  const input = randomProfile(kind, seed);
  const dice = new Dice(seed);
  for (let round = 0; round < (kind === "spans" ? 12 : 2); round++) {
    const filters = randomFilters(kind, dice).map((option) => `--${option.join("=")}`);
    const args = ["--to", "folded", "--by", "thread", ...filters];
    const sql = "SELECT stack, track, weight FROM sample";
    const selected = flamekit(["query", "--sql", sql, ...args], { input });
    expect(selected.status, selected.err).toBe(0);
    expect(selected.out, filters.join(" ")).toBe(flamekit(args, { input }).out);
  }
});

const COLUMNS = {
  span: "id parent track name category time dur self_dur depth stack labels".split(" "),
  sample: "time track stack metric weight kind labels".split(" "),
  stack: "id parent frame depth".split(" "),
  frame: "id name line kind".split(" "),
  label: "labels key value".split(" "),
};

/** Joins and groups that use the indexes in every way, with values of the wrong types too. */
function randomStatement(dice: Dice) {
  const pick = <T>(choices: readonly T[]) => dice.pick(choices) as T;
  const tables = Object.entries(COLUMNS);
  const [[left, ofLeft], [right, ofRight]] = [pick(tables), pick(tables)];
  const constant = () => pick(["1", "2", "2.0", "2.5", "'2'", "'lex'", "'MAIN'", "NULL", "-1"]);
  const other = () => (dice.oneIn(3) ? constant() : `a.${pick(ofLeft)}`);
  const condition = () =>
    pick([
      () => `b.${pick(ofRight)} = ${other()}`,
      () => `b.${pick(ofRight)} ${pick(["<", "<=", ">", ">=", "IS"])} ${other()}`,
      () => `b.${pick(ofRight)} BETWEEN ${other()} AND ${other()}`,
      () => `b.${pick(ofRight)} IN (${other()}, ${other()})`,
      () => `b.${pick(ofRight)} = ${other()} COLLATE NOCASE`,
    ])();
  const where = dice.several(2, condition).join(" AND ");
  const groups = [...new Set(dice.several(2, () => pick(ofRight)))].join();
  const alone = dice.oneIn(2) ? "1" : where.replaceAll(/\ba\.\w+/g, constant);
  return pick([
    `SELECT count(*) n FROM ${left} a ${pick(["", "LEFT", "CROSS"])} JOIN ${right} b ON ${where}`,
    `SELECT sum((SELECT count(*) FROM (SELECT 1 FROM ${right} b WHERE ${where} GROUP BY ${groups}))) n FROM ${left} a`,
    `SELECT count(*) n FROM (SELECT DISTINCT ${groups} FROM ${right} b WHERE ${alone})`,
    `SELECT ifnull(sum(n * n), 0) n FROM (SELECT count(*) n FROM ${right} b WHERE ${alone} GROUP BY ${groups})`,
    `SELECT ifnull(sum(n), 0) n FROM (SELECT count(*) n FROM ${right} b WHERE ${alone} GROUP BY ${groups}
       ORDER BY ${groups.replaceAll(/\w+/g, (name) => `${name} ${pick(["ASC", "DESC"])}`)} LIMIT 2)`,
  ]);
}

test.each(SEEDS)("the indexes change no answer: %d", (seed) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "in"), randomProfile("spans", seed));
  expect(flamekit(["in", "-o", "copy.sqlite"], { cwd }).status).toBe(0);
  const dice = new Dice(seed);
  const statements = Array.from({ length: 300 }, () => randomStatement(dice));
  const input = statements.join(";\n") + ";\n";

  const ours = flamekit(["query", "in", "--csv", "-q"], { cwd, input });
  expect(ours.err).toBe("");
  const answers = ours.out.split("\n\n").map((table) => table.split("\n")[1] ?? "");
  const expected = run("sqlite3", ["-list", "copy.sqlite"], { cwd, input }).out.split("\n");
  expect(new Set(answers).size).toBeGreaterThan(20);
  expect(statements.filter((_, i) => answers[i] !== expected[i])).toEqual([]);
});
