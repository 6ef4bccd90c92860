// Writing the page, reading it back, and flamekit view.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { fold } from "../support/kinds";
import { dataOf, SERVER, SPANS, writePage } from "../support/page";
import { flamekit, scratch } from "../support/run";

test("without data, the page is at most 250 kB", () => {
  expect(statSync(writePage("a 1\n")).size).toBeLessThan(250_000);
});

test("the page is the whole profile", () => {
  const asTrace = (input: string | Buffer) => flamekit(["--to", "chrome-trace"], { input }).out;
  expect(asTrace(readFileSync(writePage(SPANS)))).toBe(asTrace(SPANS));
});

test("a page that is cut off says so", () => {
  const page = readFileSync(writePage(SERVER), "utf8");
  const cutAt = (end: number) =>
    flamekit(["--to", "folded", "--strict"], { input: page.slice(0, end) });
  expect(cutAt(5000)).toMatchObject({ status: 1, err: expect.stringContaining("may be cut off") });
  expect(cutAt(page.indexOf('<script id="extras"') - 60)).toMatchObject({
    status: 1,
    err: expect.stringMatching(/cut off|ends/),
  });
});

test.each([
  ["samples", SERVER, "100"],
  ["spans", SPANS, "3"],
])("past --page-events, %s keep their totals and the page says so", async (_, input, most) => {
  const page = writePage(input, "--page-events", most);
  expect(fold(page)).toBe(flamekit(["--by", "none", "--to", "folded"], { input }).out);
  expect((await dataOf(page)).extras.remarks.join()).toMatch(/times are rounded to \d+ .s/);
});

test("source text is in the page only with --embed-source", async () => {
  const root = scratch();
  writeFileSync(join(root, "lex.c"), "secret");
  const sourcesOf = async (...args: string[]) =>
    Object.values((await dataOf(writePage(SERVER, "--source-root", root, ...args))).extras.sources);
  expect(await sourcesOf()).toEqual([]);
  expect(await sourcesOf("--embed-source")).toEqual(["secret"]);
});

describe("view", () => {
  function view(display: string) {
    const cwd = scratch();
    const opener = join(cwd, "bin", process.platform === "darwin" ? "open" : "xdg-open");
    mkdirSync(dirname(opener));
    writeFileSync(opener, '#!/bin/sh\necho "$@" > opening && mv opening opened\n', { mode: 0o755 });
    writeFileSync(join(cwd, "my run.folded"), "a 1\n");
    const env = {
      PATH: `${dirname(opener)}:${process.env.PATH}`,
      DISPLAY: display,
      WAYLAND_DISPLAY: "",
      SSH_CONNECTION: display ? "" : "far",
    };
    return { cwd, ...flamekit(["view", "my run.folded"], { cwd, env }) };
  }

  test("opens the page", async () => {
    const { cwd } = view(":0");
    await expect
      .poll(() => readFileSync(join(cwd, "opened"), "utf8"))
      .toMatch(/^\/.*\/my run\.html\n$/);
  });

  test("with no display, prints the path", () => {
    const { cwd, out } = view("");
    expect(out).toBe("my run.html\n");
    expect(fold(join(cwd, "my run.html"))).toBe("a 1\n");
    expect(existsSync(join(cwd, "opened"))).toBe(false);
  });
});

test("the user's own code is told from libraries and runtimes", async () => {
  const own = ["main", "sort_rows", "shop::Cart::add", "io.netty.Pool.get", "app`parse"];
  const foreign = [
    "[unknown]",
    "std::sort",
    "malloc",
    "java.util.HashMap.get",
    "app`runtime.gcDrain",
    "uv_run",
  ];
  const { profile, extras } = await dataOf(writePage(`${[...own, ...foreign].join(";")} 1\n`));
  const names = Array.from(profile.frames.name, (name) => profile.strings[name]);
  expect(names.filter((_, frame) => extras.isOwn[frame] === "1")).toEqual(own);
});
