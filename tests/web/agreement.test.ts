// The page works out its figures by itself. They must be those of the command line.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { formatQuantity } from "../../web/src/shared/units";
import { type Analysis, Analyzer } from "../../web/src/viewer/analysis/analyzer";
import { callGraphOf } from "../../web/src/viewer/analysis/call_graph";
import { foldedLines } from "../../web/src/viewer/analysis/folded";
import { commandFor } from "../../web/src/viewer/state/command";
import { questionOf, readState } from "../../web/src/viewer/state/view_state";
import { dataOf, HEAP, SERVER, SPANS, writePage } from "../support/page";
import { binary, fixture, flamekit, root, run, scratch } from "../support/run";

const INPUTS: Record<string, string | Buffer | undefined> = {
  server: SERVER,
  spans: SPANS,
  heap: HEAP,
  folded: "main;work 1\nmain;poll 2\nworker;run 4\n12;run 8\n4120;run 16\n",
};
const inputOf = (name: string) => INPUTS[name] ?? readFileSync(fixture(name));

async function analyze(path: string, options: string) {
  const page = await dataOf(path);
  const query = new URLSearchParams(
    [...options.matchAll(/--(\S+)(?: (?!--)(\S+))?/g)].map(([, key = "", value = "1"]) => [
      key,
      value,
    ]),
  );
  const state = readState(query.toString(), { ...readState(""), by: page.profile.defaultRoot });
  return { state, analysis: new Analyzer(page).analyze(questionOf(state)) };
}

/** The page's numbers are doubles. Stacks that it tells apart may be spelled alike. */
function weightsOf(folded: string) {
  const weights = new Map<string, number>();
  for (const [, stack = "", weight] of folded.matchAll(/([^\n]*) (\S+)\n/g))
    weights.set(stack, (weights.get(stack) ?? 0) + Number(weight));
  return new Map([...weights].map(([stack, weight]) => [stack, weight.toPrecision(10)]));
}

const vectors = readFileSync(join(root, "tests/vectors/selections.tsv"), "utf8")
  .split("\n")
  .slice(1, -1)
  .map((line) => line.split("\t"));

test.each(vectors)("%s %s has the same stacks and functions", async (name, options) => {
  const input = inputOf(name);
  const args = options.split(" ").filter(Boolean);
  const { analysis } = await analyze(writePage(input), options);
  const folded = flamekit([...args, "--to", "folded"], { input }).out;
  expect(folded).not.toBe("");
  expect(weightsOf([...foldedLines(analysis, false)].join(""))).toEqual(weightsOf(folded));

  const { rows } = JSON.parse(flamekit(["top", ...args, "--json"], { input }).out) as {
    rows: { function: string; self: number; total: number }[];
  };
  const { self, total } = analysis.functions();
  const listed = analysis
    .listedFunctions()
    .map((id) => [analysis.names.text(id), self[id], total[id]]);
  expect(listed.sort()).toEqual(rows.map((row) => [row.function, row.self, row.total]).sort());
});

const fixtures = readdirSync(fixture(""))
  .filter((format) => format !== "folded-diff" && !format.startsWith("."))
  .flatMap((format) => readdirSync(fixture(format)).map((name) => `${format}/${name}`))
  .filter((path) => !/\.(expected|notes)$/.test(path));

test("every fixture has the same stacks", async () => {
  const page = join(scratch(), "page.html");
  for (const path of fixtures) {
    expect(flamekit([fixture(path), "-o", page]).status, path).toBe(0);
    const { analysis } = await analyze(page, "");
    const folded = flamekit([fixture(path), "--to", "folded"]).out;
    expect
      .soft(weightsOf([...foldedLines(analysis, false)].join("")), path)
      .toEqual(weightsOf(folded));
  }
});

/** Runs a copied command as a person would: in a shell, beside the page. */
function runCopied(command: string, page: string) {
  const done = run("bash", ["-c", command], {
    cwd: dirname(page),
    env: { PATH: `${dirname(binary)}:${process.env.PATH}` },
  });
  expect(done.status, `${command}\n${done.err}`).toBe(0);
  return done.out;
}

test.each(vectors)("%s %s is copied as a command that gives it again", async (name, options) => {
  const page = writePage(inputOf(name));
  const { state, analysis } = await analyze(page, options);
  const command = commandFor(state, "profile.html").replace("-o flame.svg", "--to folded");
  expect(weightsOf(runCopied(command, page))).toEqual(
    weightsOf([...foldedLines(analysis, false)].join("")),
  );
});

test.each([
  ["--view timeline", "cat chart.svg", "<svg"],
  ["--view source --function lex", "", "2.5 s"],
  ["--view functions --function render", "", "4.5 s"],
  ["--view functions --tree --reverse", "", "compress"],
  ["--view diff --base ..5s --time 5s..", "cat diff.svg", "paint"],
])("the command for %s runs", async (options, after, wanted) => {
  const page = writePage(SERVER);
  const { state } = await analyze(page, options);
  expect(runCopied(`${commandFor(state, "profile.html")} && ${after || "true"}`, page)).toContain(
    wanted,
  );
});

/** Each box and each arrow, in words. DOT has rounded figures only, so the page's are rounded alike. */
function graphInDot(dot: string) {
  const unescaped = (text: string) => text.replaceAll("&amp;", "&").replace(/\\(.)/g, "$1");
  const boxes = [...dot.matchAll(/^ {2}(n\d+) \[label="(.*)" tooltip="(.*)" fontsize/gm)];
  const names = new Map(boxes.map(([, id, , name = ""]) => [id, unescaped(name)]));
  const figure = (label: string, word: string) =>
    new RegExp(`\\\\n${word} (.*?) \\(`).exec(label)?.[1];
  return {
    functions: boxes
      .map(
        ([, id, label = ""]) =>
          `${names.get(id)}: ${figure(label, "self") ?? "none"} of ${figure(label, "total") ?? figure(label, "self")}`,
      )
      .sort(),
    calls: [...dot.matchAll(/^ {2}(n\d+) -> (n\d+) \[label=" (.*?)".*?( style=dotted)?\]$/gm)]
      .map(
        ([, from, to, weight, dotted]) =>
          `${names.get(from)} ${dotted ? "⇢" : "→"} ${names.get(to)}: ${weight}`,
      )
      .sort(),
  };
}

function graphInPage(analysis: Analysis, mostFunctions: number) {
  const { functions, calls } = callGraphOf(analysis, mostFunctions);
  const { self, total } = analysis.functions();
  const [name, amount] = [
    (id: number) => analysis.names.text(id),
    (weight = 0) => formatQuantity(weight, analysis.metric.unit),
  ];
  return {
    functions: functions
      .map(
        (id) =>
          `${name(id)}: ${self[id] === 0 ? "none" : amount(self[id])} of ${amount(total[id])}`,
      )
      .sort(),
    calls: calls
      .map(
        ({ caller, callee, weight, isIndirect }) =>
          `${name(caller)} ${isIndirect ? "⇢" : "→"} ${name(callee)}: ${amount(weight)}`,
      )
      .sort(),
  };
}

test.each(vectors)("%s %s has the call graph of the copied command", async (name, options) => {
  const page = writePage(inputOf(name));
  const { state, analysis } = await analyze(page, `${options} --view graph`);
  const dot = runCopied(`${commandFor(state, "profile.html")} && cat graph.dot`, page);
  expect(graphInDot(dot).functions).not.toEqual([]);
  expect(graphInPage(analysis, 48)).toEqual(graphInDot(dot));
});

test.each([3, 5, 12, 24])("a call graph of %i functions leaves out the same ones", async (most) => {
  const input = readFileSync(join(root, "examples/search.perf.gz"));
  const { analysis } = await analyze(writePage(input), "");
  const graph = graphInDot(flamekit(["--to", "dot", "--nodes", String(most)], { input }).out);
  expect(graph.functions).toHaveLength(most);
  expect(graphInPage(analysis, most)).toEqual(graph);
});

test("a name is one word of the command, whatever it holds", async () => {
  const name = '-a\'$(touch x)`b` "c" *';
  const page = writePage(`${name} 2\nother 1\n`);
  const state = {
    ...(await analyze(page, "")).state,
    view: "functions" as const,
    function: name,
    ignore: ["-z"],
  };
  expect(runCopied(commandFor(state, "profile.html"), page)).toContain(name);
  expect(readdirSync(dirname(page))).not.toContain("x");
});

test.each([
  ["..5s", "5s.."],
  ["..1s", "1s..2s"],
  ["4.7s..5s", "5s..5.3s"],
  ["..2s", "4s..9s"],
])("%s against %s has the verdicts of diff", async (base, time) => {
  const page = writePage(SERVER);
  const { analysis } = await analyze(page, `--base ${base} --time ${time}`);
  const sides = [base, time].map((range, index) => {
    writeFileSync(`${page}.${index}`, flamekit([page, "--time", range, "--to", "flame"]).bytes);
    return `${page}.${index}`;
  });
  const { rows } = JSON.parse(flamekit(["diff", ...sides, "--json"]).out) as {
    rows: { function: string; verdict: string }[];
  };
  const verdicts = analysis
    .difference?.()
    .functions.map(({ name, verdict }) => [analysis.names.text(name), verdict]);
  expect(verdicts?.sort()).toEqual(rows.map((row) => [row.function, row.verdict]).sort());
});
