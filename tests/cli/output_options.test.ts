// An option either changes an output, or the user is told that it does not.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { OUTPUTS } from "../support/formats.ts";
import { dataOf, SERVER, writePage } from "../support/page.ts";
import { flamekit, scratch } from "../support/run.ts";

const INPUT = `${SERVER}server 7/7 111.0: 10000000 cpu-clock:\n\tffffffff81000010 sys_read ([kernel.kallsyms])\n\t1 main (/bin/server)\n\n`;
const FORMATS = OUTPUTS.filter((name) => name !== "folded-diff");

const OPTIONS: Record<string, string[]> = {
  "--by": ["thread"],
  "--reverse": [],
  "--title": ["Mine"],
  "--subtitle": ["Ours"],
  "--icicle": [],
  "--sort": ["time"],
  "--flamechart": [],
  "--theme": ["dark"],
  "--colors": ["io"],
  "--color-rule": ["name:lex=blue"],
  "--color-rules": ["rules"],
  "--width": ["500"],
  "--font-size": ["20"],
  "--min-width": ["20%"],
  "--nodes": ["2"],
  "--min-share": ["20%"],
  "--annotate": [],
  "--page-events": ["10"],
};

test("the options above are all that there are for drawing", () => {
  const drawing = /^Drawing:?\n((?: .*\n)+)/m.exec(flamekit(["--help-all"]).out)?.[1] ?? "";
  expect(drawing).toContain("--title");
  expect(drawing.match(/(?<=^ {2})--[\w-]+/gm)?.filter((flag) => !(flag in OPTIONS))).toEqual([]);
});

test.each(FORMATS)("%s takes each option, or says that it does not", (format) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "rules"), "name:lex=blue\n");
  const write = (...args: string[]) => {
    const { status, err } = flamekit(["--to", format, "-o", "out", ...args], { input: INPUT, cwd });
    expect(status, err).toBe(0);
    const files =
      format === "ctf" ? readdirSync(join(cwd, "out")).map((name) => join("out", name)) : ["out"];
    return { err, bytes: Buffer.concat(files.map((name) => readFileSync(join(cwd, name)))) };
  };
  const plain = write();
  for (const [flag, values] of Object.entries(OPTIONS)) {
    const { err, bytes } = write(flag, ...values, "--strict");
    expect.soft(err.includes(flag), `${flag}: ${err}`).toBe(bytes.equals(plain.bytes));
  }
});

test("the note names the outputs that the option is for, and is not saved", () => {
  const { err, bytes } = flamekit(["--to", "flame", "--icicle", "--nodes", "3"], {
    input: "a 1\n",
  });
  expect(err).toBe(
    "flamekit: note: an option does not apply: flame ignores --icicle (for svg), --nodes (for dot)\n",
  );
  expect(flamekit(["--to", "folded"], { input: bytes }).err).toBe("");
  expect(flamekit(["--to", "html", "--icicle"], { input: bytes }).err).toContain(
    "html ignores --icicle (for svg)",
  );
});

test("tables say so too", () => {
  const page = writePage(SERVER);
  expect(flamekit(["top", page, "--reverse"]).err).toContain(
    "top without --tree ignores --reverse",
  );
  expect(flamekit(["top", page, "--reverse", "--tree"]).err).toBe("");
  expect(flamekit(["info", page, "--by", "thread"]).err).toContain("info ignores --by");
  expect(flamekit(["diff", page, page, "--icicle"]).err).toContain("a table ignores --icicle");
});

describe("DOT", () => {
  function calls(...args: string[]) {
    const dot = flamekit(["--to", "dot", "--thread", "worker", ...args], { input: SERVER }).out;
    const labels = new Map(
      [...dot.matchAll(/(n\d+) \[label="(.*?)" tooltip/g)].map(([, id, label = ""]) => [
        id,
        label.replace(/\\n(self|total) 1 s.*/, ":$1"),
      ]),
    );
    return [...dot.matchAll(/(n\d+) -> (n\d+)/g)]
      .map(([, from, to]) => `${labels.get(from)} → ${labels.get(to)}`)
      .sort();
  }

  test("has threads only if they are asked for", () => {
    expect(calls()).toEqual(["run:total → compress:self"]);
    expect(calls("--by", "thread")).toEqual([
      "run:total → compress:self",
      "worker (8):total → run:total",
    ]);
  });

  test("turns its arrows, and leaves self costs where they are", () => {
    expect(calls("--reverse")).toEqual(["compress:self → run:total"]);
  });
});

test("speedscope has the title", () => {
  expect(
    JSON.parse(flamekit(["--to", "speedscope", "--title", "Mine"], { input: SERVER }).out),
  ).toMatchObject({ name: "Mine" });
});

test("a page opens in the order that was asked for", async () => {
  expect((await dataOf(writePage(SERVER, "--sort", "name"))).extras.start).toContain("sort=name");
  expect((await dataOf(writePage(SERVER))).extras.start).toBe("");
});
