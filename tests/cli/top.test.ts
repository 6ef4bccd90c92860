// flamekit top, and the call graph.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { binary, fixture, flamekit, run, scratch } from "../support/run.ts";

const STACKS = "main;parse;lex 30\nmain;parse;parse 10\nmain;draw;lex 15\nmain;draw 45\n";
const top = (input: string, ...args: string[]) => flamekit(["top", ...args], { input });
const json = (input: string, ...args: string[]) =>
  JSON.parse(top(input, "--json", ...args).out) as {
    kept_share: number;
    rows: Record<string, unknown>[];
  };

test("functions have self and total cost, with recursion counted once", () => {
  expect(top(STACKS, "--unit", "ms").out).toBe(`100 ms

 Self      %   Total       %  Function
45 ms  45.0%   60 ms   60.0%  draw
45 ms  45.0%   45 ms   45.0%  lex
10 ms  10.0%   40 ms   40.0%  parse
    0      0  100 ms  100.0%  main
`);
  expect(json(STACKS, "--sort", "total", "-n", "2").rows.map((row) => row.function)).toEqual([
    "main",
    "draw",
  ]);
  expect(json(STACKS, "--focus", "parse").kept_share).toBe(0.4);
});

test.each([
  ["goroutine/panic.txt", "goroutine", "3 goroutines"],
  ["callgrind/valgrind.out", "Ir", "3,084 instructions (Ir)"],
  ["heaptrack/inlined.txt", "temporary-objects", "1 temporary-object"],
])("the headline of %s says what is counted", (file, metric, total) => {
  const { out } = flamekit(["top", fixture(file), "--metric", metric]);
  expect(/: (.*?)(?: · |\n)/.exec(out)?.[1]).toBe(total);
});

test("an empty table points to the metrics that have weight", () => {
  expect(top("heap profile: 0: 0 [2: 64] @ heapprofile\n0: 0 [2: 64] @ 0x1\n").out).toBe(
    "0 B of live\n\n--metric picks one that is not zero: allocated, allocated-objects\n",
  );
});

test("a table of modules calls them so, except for scripts", () => {
  const input = "app 1 1.0: 3 cycles:\n\t1 lex (/lib/a.so)\n\t2 main (/app)\n\n";
  const args = ["--granularity", "module", "-n", "1"];
  expect(top(input, ...args).out).toBe(`3 cycles · 1 sample

Self       %  Total       %  Module
   3  100.0%      3  100.0%  a.so

1 of 2 modules; -n 0 shows all
`);
  expect(json(input, ...args).rows).toMatchObject([{ function: "a.so", module: "a.so" }]);
});

test("in a pipe, no row is wider than a window, and scripts get whole names", () => {
  const huge = `app::Pool<${"Part, ".repeat(80)}Last>::grow`;
  const sample = (name: string, period: number) =>
    `app 1 1.0: ${period} cycles:\n\t1 ${name} (/${"m".repeat(200)})\n\t2 main (/app)\n\n`;
  const input = sample(huge, 2) + sample("n".repeat(500), 1);
  for (const args of [[], ["--tree"], ["--calls", "grow"]]) {
    const { out } = top(input, ...args);
    expect(Math.max(...out.split("\n").map((line) => line.length))).toBeLessThanOrEqual(132);
    expect(out).toContain("app::Pool<…>::grow");
    expect(out).toContain("Long names are shortened");
  }
  expect(top(input, "--calls", "grow").out).toContain("app::Pool<…>::grow: self 2 cycles");
  expect(json(input).rows[0]!.function).toBe(huge);
});

test("a tree's deepest branches keep their names", () => {
  const path = (depth: number) => Array.from({ length: depth }, (_, i) => `f${i}`).join(";");
  const input = Array.from({ length: 90 }, (_, i) => `${path(i + 1)};leaf${i} 1\n`).join("");
  expect(top(input, "--tree", "--min-share", "0").out).toMatch(/….* leaf89\n/);
});

test("the tree shows paths, heaviest first", () => {
  const names = top(STACKS, "--tree")
    .out.split("\n")
    .slice(3, -1)
    .map((line) => line.replace(/.*% {2}/, ""));
  expect(names).toEqual(["main", "├ draw", "│ lex", "└ parse", "  ├ lex", "  └ parse"]);
  expect(top(STACKS, "--tree", "--min-share", "20%").out).toContain("Paths under 20% are left out");
});

test("a function's callers and callees", () => {
  const calls = json(STACKS, "--calls", "^draw$").rows.map((row) => [
    row.relation,
    row.function,
    row.total,
  ]);
  expect(calls).toEqual([
    ["caller", "main", 60],
    ["self", "draw", 45],
    ["callee", "lex", 15],
  ]);
  expect(top(STACKS, "--calls", "drow").err).toContain(`the nearest: "draw"`);
});

describe("source lines", () => {
  function setUp() {
    const cwd = scratch();
    mkdirSync(join(cwd, "moved"));
    writeFileSync(join(cwd, "moved/a.c"), "int f() {\n  cheap();\n  costly();\n}\n");
    const sample = (line: number, weight: number) =>
      `app 1 1.0: ${weight} cycles:\n\t1 f (/bin/app)\n  /build/a.c:${line}\n\n`;
    writeFileSync(join(cwd, "perf.txt"), sample(2, 1) + sample(3, 9));
    return { cwd, args: ["top", "perf.txt", "--source", "f", "--source-root", "moved"] };
  }

  test("have their cost, and their text only if it is asked for", () => {
    const { cwd, args } = setUp();
    expect(flamekit(args, { cwd }).out).not.toContain("costly");
    expect(flamekit([...args, "--embed-source"], { cwd }).out).toMatch(
      /9 +90.0% +9 +90.0% +3 +costly\(\);/,
    );
  });

  test.skipIf(process.platform !== "linux")(
    "are coloured and fitted to a terminal, and have no text there either",
    () => {
      const { cwd, args } = setUp();
      const inTerminal = (command: string) =>
        run("script", ["-qec", `stty cols 60; "$F" ${command}`, "/dev/null"], {
          cwd,
          env: { F: binary, NO_COLOR: "", TERM: "xterm" },
        }).out;
      expect(inTerminal(args.join(" "))).toMatch(/^(?!.*costly).*--embed-source/s);
      writeFileSync(
        join(cwd, "long"),
        `${"a::".repeat(40)}Engine<${"int, ".repeat(30)}int>::run 5\n`,
      );
      const lines = inTerminal("top long").split("\r\n");
      expect(lines.join()).toContain("\x1b[1m");
      const row = lines
        .find((line) => line.includes("::run"))
        ?.replaceAll("\x1b", "")
        .replaceAll(/\[[\d;]*m/g, "");
      expect(row?.length).toBeLessThanOrEqual(60);
    },
  );
});

test("names stay text in every spelling", () => {
  const input = `=cmd|"x",<b>\x1b[31m*y* 1\n`;
  expect(top(input).out).toContain("␛[31m");
  expect(top(input, "--csv").out).toContain(`"'=cmd|""x"",<b>␛[31m*y*"`);
  expect(json(input).rows[0]?.function).toBe(input.slice(0, -3));
  const row = top(input, "--markdown")
    .out.split("\n")
    .find((line) => line.includes("cmd"));
  expect(row).toContain('`=cmd\\|"x",<b>␛[31m*y*`');
});

test("Markdown escapes a colon only where it could start something", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, ":x:y"), STACKS);
  expect(flamekit(["top", "./:x:y", "--markdown"], { cwd }).out).toMatch(/^\\:x\\:y: Total 100\n/);
});

test("a file's extension picks the spelling", () => {
  const cwd = scratch();
  flamekit(["top", "-o", "top.csv"], { input: STACKS, cwd });
  expect(readFileSync(join(cwd, "top.csv"), "utf8")).toContain(
    "self,self_share,total,total_share,function,module\n45,0.45,60,0.6,draw,\n",
  );
  expect(flamekit(["top", "-o", "top.svg"], { input: STACKS, cwd }).status).toBe(2);
});

describe("the call graph", () => {
  interface Graph {
    objects: { tooltip: string; fontsize: string }[];
    edges: { tail: number; head: number; label: string; style?: string }[];
  }
  function graph(input: string, ...args: string[]) {
    const done = run("dot", ["-Tjson"], {
      input: flamekit(["--to", "dot", ...args], { input }).out,
    });
    expect(done.err).toBe("");
    const { objects, edges } = JSON.parse(done.out) as Graph;
    const calls = edges.map(
      ({ tail, head, label, style }) =>
        `${objects[tail]?.tooltip} ${style ?? "solid"} ${objects[head]?.tooltip} ${label.trim()}`,
    );
    return {
      calls: calls.sort(),
      sizes: Object.fromEntries(objects.map((node) => [node.tooltip, Number(node.fontsize)])),
    };
  }

  test("has boxes by self cost and weighted edges", () => {
    const { calls, sizes } = graph(STACKS);
    expect(calls).toEqual([
      "draw solid lex 15",
      "main solid draw 60",
      "main solid parse 40",
      "parse solid lex 30",
    ]);
    expect(sizes).toEqual({ main: 10, parse: 17, draw: 24, lex: 24 });
  });

  test("has dotted calls where functions are left out", () => {
    const fan = Array.from({ length: 300 }, (_, i) => `main;via${i};leaf 1\n`).join("");
    expect(graph(fan).calls).toEqual(["main dotted leaf 300"]);
  });

  test("keeps names as text", () => {
    const { out } = flamekit(["--to", "dot"], { input: `main;a"] x [URL="y\\N<b>&lt 1\n` });
    expect(run("dot", ["-Tsvg"], { input: out }).out).toContain(
      ">a&quot;] x [URL=&quot;y\\N&lt;b&gt;&amp;lt</text>",
    );
  });
});
