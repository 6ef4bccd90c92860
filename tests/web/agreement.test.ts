// The page works out its figures by itself. On random profiles, under random selections, they must be
// those of the command line.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { activityOf, stackActivity, STACKINGS } from "../../web/src/viewer/analysis/activity";
import { NO_FRAME } from "../../web/src/viewer/analysis/call_tree";
import { flameGraph, sandwichOf } from "../../web/src/viewer/analysis/flame_tree";
import { foldedLines } from "../../web/src/viewer/analysis/folded";
import { lifetimeBars, liveBytes, liveOverTime } from "../../web/src/viewer/analysis/memory";
import { exactly } from "../../web/src/viewer/analysis/patterns";
import { changeRow, functionRow, lineRows, treeRows } from "../../web/src/viewer/analysis/tables";
import { pickTracks, threadChoices } from "../../web/src/viewer/analysis/threads";
import { FILTERS } from "../../web/src/viewer/analysis/vocabulary";
import { commandFor, type Shown } from "../../web/src/viewer/state/command";
import { pathOf } from "../../web/src/viewer/state/places";
import { spellRange } from "../../web/src/viewer/state/ranges";
import { SWITCHES, TYPED_FILTERS } from "../../web/src/viewer/state/typed_filters";
import { optionName } from "../../web/src/viewer/state/view_state";
import { dataOf, writePage } from "../support/page";
import { fixture, flamekit, root, scratch } from "../support/run";
import {
  comparable,
  graphInDot,
  graphInPage,
  output,
  reportRows,
  runCopied,
  show,
  spelled,
} from "./asking";
import {
  Dice,
  filterMakers,
  type Kind,
  KINDS,
  type Option,
  randomFilters,
  randomProfile,
  randomRange,
} from "./random_profile";

/** For a longer search: FLAMEKIT_SEEDS=500. */
const SEEDS = Array.from(
  { length: Number(process.env.FLAMEKIT_SEEDS ?? 20) },
  (_, seed) => seed + 1,
);
const SELECTIONS = 6;

/** One selection of one profile. */
interface Case extends Shown {
  dice: Dice;
  /** The page's file, and the profile that it was made from. */
  path: string;
  input: string;
  options: Option[];
}

const argsOf = ({ input, options }: Case, ...without: string[]) => [
  input,
  ...spelled(options.filter(([name]) => !without.includes(name))),
];
const totalOf = (args: string[]) =>
  (JSON.parse(output(["top", ...args, "--json"])) as { total: number }).total;
const sum = (values: Iterable<number>) => [...values].reduce((a, b) => a + b, 0);

function checkStacks(one: Case) {
  const { analysis, state, dice, page, options, path } = one;
  const folded = (zoom: number[]) =>
    foldedLines(analysis, analysis.costs, state.reverse, zoom).join("");
  expect(folded([])).toBe(output([...argsOf(one), "--to", "folded"]));

  const graph = flameGraph({ ...analysis, order: "weight" }, state.reverse);
  const tree = reportRows(["top", ...argsOf(one), "--tree", "--min-share", "0"]);
  expect(comparable(treeRows(analysis, graph, 0))).toEqual(comparable(tree));

  // The copied command goes by names, and so needs a path on which no two siblings have one.
  let zoom = graph;
  for (let depth = dice.below(4); depth > 0 && zoom.children.length > 0; depth--) {
    const next = dice.pick(zoom.children);
    if (zoom.children.filter(({ name }) => name === next.name).length === 1) zoom = next;
  }
  if (page.profile.spellsKinds) zoom = graph;
  const command = commandFor(show(page, [...options, ["zoom", pathOf(zoom)]]), "profile.html");
  expect(runCopied(command.replace("-o flame.svg", "--to folded"), path)).toBe(
    folded(zoom.path.map(({ key }) => key)),
  );
}

function checkFunctions(one: Case) {
  const { analysis } = one;
  const listed = analysis.listedFunctions();
  // Of a function that is in several modules, each names whichever it met first.
  const bare = (rows: ReturnType<typeof reportRows>) =>
    comparable(rows.map((row) => ({ ...row, module: "" })));
  expect(bare(listed.map((name) => functionRow(analysis, name)))).toEqual(
    bare(reportRows(["top", ...argsOf(one)])),
  );
  if (listed.length === 0) return;

  const functions = listed.filter((name) => name !== analysis.names.noStack);
  const calls = functions.flatMap((name) => {
    const of = analysis.names.text(name);
    const halves = sandwichOf({ ...analysis, ...analysis.calls(), order: "weight" }, name);
    const others = (["caller", "callee"] as const).flatMap((relation, half) =>
      halves[half].children
        .filter(({ frame }) => frame !== NO_FRAME)
        .map((other) => ({
          of,
          total: other.weight,
          relation,
          function: analysis.names.text(other.name),
        })),
    );
    expect(halves.map(({ weight }) => weight)).toEqual(
      Array(2).fill(analysis.functions().total[name]),
    );
    return [{ of, total: halves[1].self, relation: "self", function: of }, ...others];
  });
  const reported = reportRows(["top", ...argsOf(one), "--calls", "."])
    .filter(
      (row) =>
        (row.of !== "[no stack]" && row.total !== 0) ||
        (row.relation === "self" && row.of !== "[no stack]"),
    )
    .map((row) => ({ ...row, total_share: undefined }));
  expect(comparable(calls)).toEqual(comparable(reported));

  if (functions.length === 0) return;
  const name = one.dice.pick(functions);
  const lines = reportRows(["top", ...argsOf(one), "--source", exactly(analysis.names.text(name))]);
  expect(comparable(lineRows(analysis, name))).toEqual(
    comparable(lines.filter(({ total }) => total !== 0 && total !== null)),
  );
}

function checkCallGraph(one: Case) {
  const most = one.dice.pick([3, 6, 48]);
  const dot = output([...argsOf(one, "by", "reverse"), "--to", "dot", "--nodes", String(most)]);
  expect(graphInPage(one.analysis, most)).toEqual(graphInDot(dot));
}

function checkThreads(one: Case) {
  const { page, analysis, dice } = one;
  const processes = threadChoices(page, analysis);
  if (processes.length === 0) return;
  const threads = processes.flatMap((process) => process.threads);
  const picked = dice.oneIn(3)
    ? dice.pick(processes).threads
    : [...new Set(dice.several(3, () => dice.pick(threads)))];
  const { thread, process } = pickTracks(
    page,
    picked.flatMap(({ tracks }) => tracks),
  );
  const filters = [
    ...thread.flatMap((id) => ["--thread", id]),
    ...process.flatMap((id) => ["--process", id]),
  ];
  expect(sum(picked.map(({ weight }) => weight))).toBe(
    totalOf([...argsOf(one, "thread", "process"), ...filters]),
  );
}

/** The strip's and the heat map's bins are ranges like any other. */
function checkBins(one: Case) {
  const { analysis, page, dice } = one;
  if (page.profile.duration === 0) return;
  const [bins, bin] = [{ count: 11, length: 1000 }, dice.below(11)];
  const inBin = [...argsOf(one, "time"), "--time", spellRange([bin * 1000, bin * 1000 + 1000])];
  const { total, rows } = JSON.parse(output(["top", ...inBin, "--json"])) as {
    total: number;
    rows: { function: string; total: number }[];
  };
  const series = stackActivity(analysis, dice.pick(STACKINGS), bins);
  expect(sum(series.map(({ weights }) => weights[bin]))).toBe(total);
  const row = rows.find((one) => one.function !== "[no stack]");
  if (row)
    expect(activityOf(analysis, analysis.names.find(row.function)!, bins)[bin]).toBe(row.total);
}

function checkMemory(one: Case) {
  const { profile, filter, time, metricId } = one.analysis;
  for (const metric of ["peak", "live"] as const)
    expect(liveBytes(profile, filter, metric, time)).toBe(
      totalOf([...argsOf(one, "metric"), "--metric", metric]),
    );
  // With a bin for each nanosecond, the chart passes through the same two figures.
  const live = liveOverTime(profile, filter, time, 10_000);
  expect(live[6000]).toBeGreaterThanOrEqual(liveBytes(profile, filter, "peak", time)!);
  expect(live[6000]).toBeLessThanOrEqual(
    Math.max(live[5999], liveBytes(profile, filter, "peak", time)!),
  );

  const bar = one.dice.pick(
    lifetimeBars(profile, filter.with({ lived: undefined }), metricId, time),
  );
  expect(bar.weight).toBe(totalOf([...argsOf(one, "lived"), "--lived", spellRange(bar.lived)]));
}

/** Names the selection in a failure. */
function explained(options: Option[], check: () => void) {
  try {
    check();
  } catch (error) {
    (error as Error).message = `with ${spelled(options).join(" ")}: ${(error as Error).message}`;
    throw error;
  }
}

const kindOf = (seed: number) => KINDS[seed % KINDS.length];

test.each(SEEDS)("every view of random profile %i has the command line's figures", async (seed) => {
  const [kind, dice] = [kindOf(seed), new Dice(-seed)];
  const path = writePage(randomProfile(kind, seed));
  const page = await dataOf(path);
  // Selections that keep nothing are checked too, but do not count.
  for (let kept = 0, selection = 0; kept < SELECTIONS; selection++) {
    expect(selection).toBeLessThan(10 * SELECTIONS);
    const options: Option[] = [
      ...(selection === 0 ? [] : randomFilters(kind, dice)),
      ["by", dice.pick(["none", "name", "process", "thread"])],
      ["metric", page.profile.metrics[dice.oneIn(2) ? 0 : dice.pick(page.extras.metrics)].name],
      ...(dice.oneIn(3) ? [["reverse"] as Option] : []),
    ];
    const one = { ...show(page, options), dice, path, input: join(path, "../input"), options };
    kept += Number(one.analysis.costs.weight.total[0] > 0);
    const checks = [checkStacks, checkFunctions, checkCallGraph, checkThreads, checkBins];
    for (const check of kind === "allocations" ? [...checks, checkMemory] : checks)
      explained(options, () => check(one));
  }
});

describe("a diff has the command line's verdicts", () => {
  function checkChanges({ analysis }: Shown, args: string[], options: Option[]) {
    const difference = analysis.difference!();
    const { status, out, err } = flamekit(["diff", ...args, "--json"]);
    if (status !== 0) {
      expect(err).toMatch(/kept nothing|no samples/);
      return expect(Math.min(difference.overall.before, difference.overall.after)).toBe(0);
    }
    const report = JSON.parse(out) as {
      rows: ReturnType<typeof reportRows>;
      significant: boolean | null;
    };
    explained(options, () => {
      const rows = difference.functions.map((change) => changeRow(analysis, difference, change));
      expect(comparable(rows)).toEqual(comparable(report.rows));
      expect(report.significant).toBe(difference.canJudge ? !difference.overall.isNoise : null);
    });
  }

  test.each(SEEDS)("between two ranges of random profile %i", async (seed) => {
    const [kind, dice] = [KINDS[seed % 3], new Dice(-seed)];
    const path = writePage(randomProfile(kind, seed));
    const page = await dataOf(path);
    for (let selection = 0; selection < 4; selection++) {
      const options: Option[] = [
        ...randomFilters(kind, dice).filter(([name]) => name !== "time"),
        ["base", randomRange(dice)],
        ["time", randomRange(dice)],
        ...(dice.oneIn(3) ? [["normalize"] as Option] : []),
      ];
      checkChanges(show(page, options), [path, ...spelled(options)], options);
    }
  });

  // A difference has one frame for each function, with no file, line, label or time.
  const ON_A_DIFFERENCE = ["no-idle", "prune-from", "collapse-recursion", "rename"];

  test.each(SEEDS)(
    "among the runs of random program %i, under the page's filters",
    async (seed) => {
      const [kind, dice] = [
        (["samples", "spans", "folded", "call tree"] as Kind[])[seed % 4],
        new Dice(-seed),
      ];
      const folder = scratch();
      const runsOf = (side: number) =>
        Array.from({ length: dice.pick([1, 1, 2, 4]) }, (_, run) => {
          const path = join(folder, `${side}-${run}.flame`);
          writeFileSync(path, randomProfile(kind, seed, side * 10 + run));
          return path;
        });
      const args = [
        "--before",
        ...runsOf(0),
        "--after",
        ...runsOf(1),
        "-q",
        ...(dice.oneIn(3) ? ["--normalize"] : []),
      ];
      output(["diff", ...args, "-o", join(folder, "diff.html")]);
      const page = await dataOf(join(folder, "diff.html"));
      for (let selection = 0; selection < 4; selection++) {
        const byName: Option = [
          dice.pick(["focus", "ignore", "hide", "show-from"]),
          dice.pick(["^main$", "^(alloc|walk)$", "^parse$"]),
        ];
        const thread: Option[] = kind !== "folded" && dice.oneIn(3) ? [["thread", "^w-"]] : [];
        const filters =
          selection === 0
            ? []
            : [byName, ...thread, ...randomFilters(kind, dice, ON_A_DIFFERENCE).slice(0, 1)];
        checkChanges(show(page, filters), [...args, ...spelled(filters)], filters);
      }
    },
  );
});

test("the page offers, and these tests try, every filter that the command line has", () => {
  const help = output(["top", "--help-all"]);
  const filters = [
    .../^Selecting:\n(.*?)^Naming:/ms.exec(help)![1].matchAll(/^ +--([\w-]+)/gm),
  ].map(([, name]) => name);
  expect(filters).toHaveLength(20);
  filters.sort();
  expect(FILTERS.map(optionName).sort()).toEqual(filters);
  expect(Object.keys({ ...SWITCHES, ...TYPED_FILTERS, granularity: 0 }).sort()).toEqual(
    [...FILTERS].sort(),
  );
  expect(Object.keys(filterMakers("allocations", new Dice(1))).sort()).toEqual(filters);
});

const fixtures = readdirSync(fixture(""))
  .filter((format) => format !== "folded-diff" && !format.startsWith("."))
  .flatMap((format) => readdirSync(fixture(format)).map((name) => `${format}/${name}`))
  .filter((path) => !/\.(expected|notes)$/.test(path));

test("every fixture has the same stacks", async () => {
  // The page's numbers are doubles.
  const rounded = (folded: string) =>
    folded
      .replace(/ (\S+)$/gm, (_, weight) => ` ${Number(weight).toPrecision(10)}`)
      .split("\n")
      .sort();
  const page = join(scratch(), "page.html");
  for (const path of fixtures) {
    output([fixture(path), "-o", page]);
    const { analysis } = show(await dataOf(page), []);
    expect
      .soft(rounded(foldedLines(analysis, analysis.costs).join("")), path)
      .toEqual(rounded(output([fixture(path), "--to", "folded"])));
  }
});

test.each([3, 5, 12, 24])(
  "a real call graph of %i functions leaves out the same ones",
  async (most) => {
    const input = readFileSync(join(root, "examples/search.perf.gz"));
    const { analysis } = show(await dataOf(writePage(input)), []);
    const graph = graphInDot(flamekit(["--to", "dot", "--nodes", String(most)], { input }).out);
    expect(graph.functions).toHaveLength(most);
    expect(graphInPage(analysis, most)).toEqual(graph);
  },
);

test("frames that look alike have one colour, even if no stack has one of them", async () => {
  const { analysis, page } = show(await dataOf(writePage(randomProfile("spans", 1))), []);
  const colors = page.extras.frameColors;
  expect(colors).not.toContain(0);
  expect(Array.from(analysis.names.firstAlike, (first) => colors[first])).toEqual(colors);
});
