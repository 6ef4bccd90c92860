// The manual's recipes, as they stand there, on inputs whose answers can be worked out on paper.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture, flamekit, scratch } from "../support/run.ts";
import { ask, recipe, RECIPES, serverTrace, type Value, valuesOf } from "../support/sql.ts";

const server = serverTrace();
const us = 1000;

const ANSWERS: [question: string, input: string | Buffer, rows: Value[][]][] = [
  [
    "Which spans take the time?",
    server,
    [
      ["read", 1, 45 * us, 45 * us],
      ["request", 5, 140 * us, 44 * us],
      ["parse", 5, 36 * us, 36 * us],
      ["Source", 3, 45 * us, 35 * us],
      ["query", 1, 60 * us, 15 * us],
    ],
  ],
  [
    "Which are usually quick, but sometimes slow?",
    server,
    [
      ["request", 10 * us, 96_400, 100 * us],
      ["parse", 4 * us, 19_360, 20 * us],
    ],
  ],
  [
    "What do the spans of each name spend their time in?",
    server,
    [
      ["request", "query", 60 * us],
      ["query", "read", 45 * us],
      ["request", "parse", 36 * us],
      ["Source", "Source", 10 * us],
    ],
  ],
  [
    "How busy is each thread?",
    server,
    [
      [1, 1, 140 * us, 70],
      [1, 2, 35 * us, 63.6],
    ],
  ],
  [
    "Where does a thread stand idle the longest?",
    server,
    [
      [1, "request", 70 * us, 30 * us],
      [2, "Source", 180 * us, 20 * us],
      [1, "request", 10 * us, 10 * us],
      [1, "request", 30 * us, 10 * us],
      [1, "request", 50 * us, 10 * us],
    ],
  ],
  ["How long after its cause does an effect start?", server, [["query", "Source", 1, 20 * us]]],
  ["How high does each counter go?", server, [["heap used", 3, 9.5]]],
  [
    "Which headers slow a build down?",
    server,
    [
      ["a.h", 1, 30 * us],
      ["b.h", 2, 15 * us],
    ],
  ],
  [
    "Which lines are the hottest?",
    Buffer.from("main (a.py:1);f (a.py:7) 2\nmain (a.py:2);f (a.py:7) 3\nmain (a.py:2) 4\n"),
    [
      ["f", "a.py", 7, 5],
      ["main", "a.py", 2, 4],
    ],
  ],
  [
    "Who allocates what is never freed?",
    fixture("memtrace/two-domains.ctf"),
    [
      ["Mill.store", 640, 640],
      ["Stdlib.List.map", 32, 16],
      ["Mill.worker", 16, 16],
    ],
  ],
];

test.each(ANSWERS)("%s", (question, input, rows) => {
  const rounded = valuesOf(ask(input, recipe(question))).map((row) =>
    row.map((value) => (typeof value === "number" ? +value.toFixed(6) : value)),
  );
  expect(rounded).toEqual(rows);
});

const SLOW = "What ran during the slowest requests?";
test(SLOW, () => {
  expect(flamekit(["query", "--sql", recipe(SLOW), "--to", "folded"], { input: server }).out).toBe(
    "request 20000\nrequest;parse 20000\nrequest;query 15000\nrequest;query;read 45000\n",
  );
});

const FLEET = "In which profiles does allocating cost the most?";
test(FLEET, () => {
  const [a, b] = [join(scratch(), "a"), join(scratch(), "b")];
  writeFileSync(a, "main;malloc;brk 1\nmain 7\n");
  writeFileSync(b, "main;alloc_node 1\nmain 1\n");
  expect(valuesOf(ask([a, b], recipe(FLEET)))).toEqual([
    [b, 50],
    [a, 12.5],
  ]);
});

test("every recipe is tested", () => {
  const tested = [...ANSWERS.map(([question]) => question), SLOW, FLEET];
  expect([...RECIPES.keys()].sort()).toEqual(tested.sort());
});
