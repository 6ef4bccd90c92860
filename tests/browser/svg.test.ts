import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { useBrowser } from "../support/browser";
import { flamekit, root, scratch, script } from "../support/run";

const open = useBrowser();

// The window leaves 1,000 pixels for frames, so each unit of weight is one pixel.
const STACKS = `main;parse;Lex 100
main;parse;lex 200
main;parse 100
main;render;paint;paint 500
main;render;lex 100
`;

function save(svg: Buffer | string) {
  const path = join(scratch(), "flame.svg");
  writeFileSync(path, svg);
  return path;
}

function draw(input: string, ...args: string[]) {
  const done = flamekit(args, { input });
  expect(done.status).toBe(0);
  return save(done.bytes);
}

/** The labelled frames on the screen, each with its width, gap included. */
function shown(page: Page) {
  return page.$$eval("#frames > *", (frames) =>
    frames
      .filter((frame) => frame.textContent !== "")
      .map(
        (frame) =>
          `${frame.textContent} ${String(Math.round(Number(frame.querySelector("rect")?.getAttribute("width")) + 0.7))}`,
      )
      .sort(),
  );
}

async function pointAt(page: Page, label: string) {
  const box = await page
    .locator("#frames text")
    .getByText(label, { exact: true })
    .first()
    .boundingBox();
  if (!box) throw new Error(`No frame shows ${label}.`);
  await page.mouse.move(box.x + 2, box.y + box.height / 2);
}

async function click(page: Page, label: string) {
  await pointAt(page, label);
  await page.mouse.down();
  await page.mouse.up();
}

async function search(page: Page, pattern: string) {
  await page.keyboard.press("/");
  await page.keyboard.type(pattern);
}

const textOf = (page: Page, selector: string) => page.locator(selector).textContent();
const cellsOf = (page: Page) => page.locator("#tooltip td").allTextContents();

const WHOLE = [
  "Lex 100",
  "all 1000",
  "lex 100",
  "lex 200",
  "main 1000",
  "paint 500",
  "paint 500",
  "parse 400",
  "render 600",
];
const PARSE = ["Lex 250", "all 1000", "lex 500", "main 1000", "parse 1000"];

describe("width", () => {
  test("follows the window", async () => {
    const page = await open(draw(STACKS));
    expect(await shown(page)).toEqual(WHOLE);
    await page.setViewportSize({ width: 2032, height: 600 });
    await expect.poll(() => shown(page)).toContain("parse 800");
  });

  test("stays as --width says", async () => {
    expect(await shown(await open(draw(STACKS, "--width", "532")))).toContain("parse 200");
  });

  test.each([
    ["a real profile", () => save(flamekit([join(root, "examples/search.perf.gz")]).bytes)],
    [
      "wide characters",
      () =>
        draw(
          [7, 30, 90]
            .map(
              (n) =>
                `描画処理を開始して結果を保存する関数${String(n)};WWWWWWÄÖÜЖЩ😀😀😀😀WWWWW ${String(n)}\n`,
            )
            .join("") + "rest 873\n",
        ),
    ],
  ])("holds each label in its frame, with and without its script: %s", async (_, make) => {
    const path = make();
    const still = readFileSync(path, "utf8").replace(/<script.*<\/script>/s, "");
    for (const picture of [path, save(still)]) {
      const page = await open(picture);
      const overhangs = await page.$$eval("#frames text", (texts) =>
        texts.map(
          (text) =>
            text.getBoundingClientRect().right -
            (text.previousElementSibling?.getBoundingClientRect().right ?? 0),
        ),
      );
      expect(overhangs.length).toBeGreaterThan(3);
      expect(Math.max(...overhangs)).toBeLessThanOrEqual(0);
    }
  });
});

describe("zoom", () => {
  test("a click fills the width, and the button resets it", async () => {
    const page = await open(draw(STACKS));
    expect(await page.locator("#unzoom").isVisible()).toBe(false);
    await click(page, "parse");
    expect(await shown(page)).toEqual(PARSE);
    await page.locator("#unzoom").click();
    expect(await shown(page)).toEqual(WHOLE);
  });

  test("survives a reload, and follows back, forward and Escape", async () => {
    const page = await open(draw(STACKS));
    await click(page, "parse");
    await page.reload();
    expect(await shown(page)).toEqual(PARSE);
    await page.goBack();
    await expect.poll(() => shown(page)).toEqual(WHOLE);
    await page.goForward();
    await expect.poll(() => shown(page)).toEqual(PARSE);
    await page.keyboard.press("Escape");
    expect(await shown(page)).toEqual(WHOLE);
  });

  test("reveals frames that the still picture is too small for, and restores long names", async () => {
    const page = await open(
      draw("big 970000\nsmall;app::io::Pool<int>::grow 29800\nsmall;speck;dust 200\n", "--icicle"),
    );
    expect(await shown(page)).not.toContain("app::io::Pool<int>::grow 30");
    await page.mouse.click(1000, 62 + 1.5 * 18);
    expect(await shown(page)).toContain("app::io::Pool<int>::grow 993");
    await page.mouse.click(1012, 62 + 3.5 * 18);
    expect(await shown(page)).toContain("dust 1000");
  });

  test("a tall graph opens at its root, with the search box in view", async () => {
    const page = await open(
      draw(`${Array.from({ length: 200 }, (_, i) => `f${String(i)}`).join(";")} 1\n`),
    );
    const top = async (selector: string) => (await page.locator(selector).first().boundingBox())?.y;
    expect(await top('#frames > [data-i="0"]')).toBe(600 - 36 - 18);
    await expect.poll(() => top("#search")).toBe(8);
  });
});

describe("search", () => {
  test.each([
    ["lex", "Matched 40%"],
    ["paint", "Matched 50%"],
    ["^(parse|lex)$", "Matched 50%"],
    ["absent", "No match"],
    ["(", "Not a valid pattern"],
  ])("%s gives: %s", async (pattern, result) => {
    const page = await open(draw(STACKS));
    await search(page, pattern);
    expect(await textOf(page, "#matched")).toBe(result);
  });

  test("has a case switch, which the URL keeps with the pattern", async () => {
    const page = await open(draw(STACKS));
    await search(page, "Lex");
    await page.locator("#case").click();
    await page.reload();
    expect(await textOf(page, "#matched")).toBe("Matched 10%");
    expect(await page.locator("#frames .match").allTextContents()).toEqual(["Lex"]);
  });

  test("measures within the zoomed frame", async () => {
    const page = await open(draw(STACKS), "#s=lex");
    await click(page, "parse");
    expect(await textOf(page, "#matched")).toBe("Matched 75% of this view");
  });

  test("admits that frames left out of the file may match", async () => {
    const page = await open(draw("a;lex 90\nb;lex 1\nb 9\n", "--min-width", "5%"), "#s=lex");
    expect(await textOf(page, "#matched")).toBe("Matched ≥ 90%");
  });
});

describe("hover", () => {
  test("shows time, share and samples", async () => {
    const sample = (leaf: string) =>
      `app 71 1.5: 620000000 cpu-clock:\n\t10 ${leaf} (/lib/libz.so)\n\t20 main (/app)\n\n`;
    const page = await open(
      draw(sample("inflate") + sample("inflate") + sample("crc") + sample("crc")),
    );
    await pointAt(page, "inflate");
    expect(await textOf(page, "#tooltip .origin")).toBe("/lib/libz.so");
    expect(await cellsOf(page)).toEqual([
      "1.24 s",
      "50%",
      "2 samples",
      "1.24 s",
      "50%",
      "2 samples",
    ]);
    await page.mouse.move(500, 30);
    expect(await page.locator("#tooltip").isVisible()).toBe(false);
  });

  test("shows bytes", async () => {
    const page = await open(draw("load;grow 38000000\nload 2000000\n", "--unit", "bytes"));
    await pointAt(page, "load");
    expect(await cellsOf(page)).toEqual(["40 MB", "100%", "2 MB", "5%"]);
  });

  test("shows both sides of a difference, removed code too", async () => {
    const page = await open(draw("m;gone 500 0\nm;kept 100 150\n"));
    await pointAt(page, "gone");
    expect(await cellsOf(page)).toEqual(["500 → 0", "gone", "500 → 0", "gone"]);
    await pointAt(page, "m");
    expect(await cellsOf(page)).toEqual(["600 → 150", "-75%", "0 → 0", "same"]);
  });

  test("markup in a name stays text", async () => {
    const name = `</script><img src=x onerror="console.log(1)">]]>&lt`;
    const page = await open(draw(`${name} 1\n`));
    await pointAt(page, name);
    expect(await textOf(page, "#tooltip .name")).toBe(name);
  });
});

test.each([
  ["auto", "light", "rgb(255, 255, 255)"],
  ["auto", "dark", "rgb(23, 24, 28)"],
  ["light", "dark", "rgb(255, 255, 255)"],
  ["dark", "light", "rgb(23, 24, 28)"],
] as const)("--theme %s in a %s browser", async (theme, colorScheme, expected) => {
  const page = await open(draw(STACKS, "--theme", theme), "", { colorScheme });
  expect(await page.$eval(".page", (element) => getComputedStyle(element).fill)).toBe(expected);
});

test("a profile without weight says so", async () => {
  expect(await textOf(await open(draw("a 0\n")), "#summary")).toBe("No samples");
});

test("flamegraph.pl's picture zooms, searches and shows its line of details", async () => {
  const page = await open(
    save(script("flamegraph.pl", ["--width", "1020"], { input: STACKS }).bytes),
    "?s=Lex",
  );
  expect(await textOf(page, "#matched")).toBe("Matched 10%");
  await click(page, "parse");
  await pointAt(page, "lex");
  expect(await textOf(page, "#details")).toBe("Function: lex (200 samples, 20.00%)");
  expect(await page.locator("#frames .match rect").getAttribute("width")).toBe("250");
});
