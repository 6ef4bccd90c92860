// The command that the page copies gives what the page shows.
import { readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { flameGraph } from "../../web/src/viewer/analysis/flame_tree";
import { commandFor } from "../../web/src/viewer/state/command";
import { pathOf } from "../../web/src/viewer/state/places";
import { dataOf, SERVER, writePage } from "../support/page";
import { scratch } from "../support/run";
import { output, runCopied, show } from "./asking";
import type { Option } from "./random_profile";

async function copied(path: string, query: string) {
  const options = [...new URLSearchParams(query)] as Option[];
  return commandFor(show(await dataOf(path), options), "profile.html");
}

const asFolded = (command: string) => command.replace(/-o \w+\.svg$/, "--to folded");

test.each([
  ["view=timeline&window=..30ms", /--time \.\.30ms .*--flamechart/, "cat chart.svg", "30 ms"],
  ["view=source", /--source '\^lex\$'/, "", "2.5 s"],
  ["view=functions&function=render", /--calls/, "", "4.5 s"],
  ["view=functions&order=total", /--sort total/, "", /Module\n.*main/],
  ["view=functions&tree=1&from-leaves=1", /--tree --by name --reverse/, "", "compress"],
  ["view=graph&nodes=96", /--nodes 96 --title input/, "cat graph.dot", "input"],
  [
    "view=diff&base=..2s&time=5s..7s",
    /diff profile.html --base ..2s --time 5s..7s/,
    "cat diff.svg",
    "paint",
  ],
  ["view=diff&base=..1s&time=5s..7s&normalize=1", /--normalize/, "cat diff.svg", "equal totals"],
])("the command for %s runs", async (query, spelling, after, wanted) => {
  const page = writePage(SERVER);
  const command = await copied(page, query);
  expect(command).toMatch(spelling);
  expect(runCopied(`${command} && ${after || "true"}`, page)).toMatch(wanted);
});

test("a picture's command has its zoom, its order and the page's title", async () => {
  const path = writePage(SERVER, "--title", "The shop");
  const { analysis } = show(await dataOf(path), []);
  const render = flameGraph({ ...analysis, order: "weight" }, false).children[0].children[0]
    .children[0];
  const command = await copied(path, `zoom=${pathOf(render)}&sort=name&upright=1`);
  expect(command).toBe(
    "flamekit profile.html --by name --zoom 'server;main;render' --sort name --title 'The shop' -o flame.svg",
  );
  const svg = runCopied(`${command} && cat flame.svg`, path);
  expect(svg).toMatch(/The shop.*zoomed.*paint/s);
  expect(svg).not.toMatch(/\bparse[ <"]/);
});

test("a diff's command has its side", async () => {
  const folder = scratch();
  const [before, after, page] = ["before", "after", "profile.html"].map((name) =>
    join(folder, name),
  );
  writeFileSync(before, "m;old 5\n");
  writeFileSync(after, "m;new 7\n");
  output(["diff", before, after, "-o", page]);
  expect(runCopied(asFolded(await copied(page, "side=before")), page)).toBe("m;old 5\n");
  expect(runCopied(asFolded(await copied(page, "side=after")), page)).toBe("m;new 7\n");
  expect(runCopied(`${await copied(page, "")} && cat diff.svg`, page)).toMatch(
    /new.*old|old.*new/s,
  );

  const timed = writePage(SERVER);
  const ranges = "view=diff&base=..10ms&time=90ms..100ms&by=none";
  expect(runCopied(asFolded(await copied(timed, `${ranges}&side=before`)), timed)).toBe(
    "main;parse;lex 10000000\n",
  );
  expect(runCopied(asFolded(await copied(timed, `${ranges}&side=after`)), timed)).toBe(
    "run;compress 10000000\n",
  );
});

test("a name is one word of the command, whatever it holds", async () => {
  const name = '-a\'$(touch x)`b` "c" *';
  const page = writePage(`${name} 2\nother 1\n`);
  const query = new URLSearchParams({ view: "functions", function: name, ignore: "-z" });
  expect(runCopied(await copied(page, query.toString()), page)).toContain(name);
  expect(readdirSync(dirname(page))).not.toContain("x");
});
