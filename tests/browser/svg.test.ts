import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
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

function classic(input: string, ...args: string[]) {
  return save(script("flamegraph.pl", ["--width", "1020", ...args], { input }).bytes);
}

/** `f0;f1;f2` */
const chain = (prefix: string, length: number) =>
  Array.from({ length }, (_, depth) => prefix + String(depth)).join(";");

/** The labels that are inside the window, and not under the header. */
function inSight(page: Page) {
  return page.$$eval("#frames text", (texts) =>
    texts
      .filter((text) => {
        const { left, top, height } = text.getBoundingClientRect();
        return (
          document.elementFromPoint(left + 2, top + height / 2) === text.previousElementSibling
        );
      })
      .map((text) => text.textContent),
  );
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

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function search(page: Page, text: string) {
  await page.keyboard.press("/");
  await page.keyboard.type(text);
}

const textOf = (page: Page, selector: string) => page.locator(selector).textContent();
const reached = (page: Page) => textOf(page, "#tooltip .name:visible");
const focused = (page: Page) =>
  page.evaluate(() => document.activeElement?.id || document.activeElement?.localName);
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
    const page = await open(draw(`${chain("f", 200)} 1\n`));
    const top = async (selector: string) => (await page.locator(selector).first().boundingBox())?.y;
    expect(await top('#frames > [data-i="0"] rect')).toBe(600 - 36 - 18);
    await expect.poll(() => top("#field")).toBe(8);
  });

  // In preorder, `all` is 0, f0 to f199 are 1 to 200, `wide` is 201, and g0 to g199 follow.
  const TALL = `${chain("f", 200)};wide 1000000\n${chain("g", 200)} 1\n`;

  test.each([
    ["a flame graph", () => draw(TALL)],
    ["an icicle graph", () => draw(TALL, "--icicle")],
    ["flamegraph.pl's", () => classic(TALL, "--minwidth", "0")],
  ])("a link shows its frame, however deep or narrow: %s", async (_, make) => {
    const path = make();
    const page = await open(path, "#zoom=101");
    expect(await inSight(page)).toEqual(expect.arrayContaining(["f99", "f100", "f110"]));
    await page.evaluate(() => (location.hash = "zoom=382"));
    await expect.poll(() => inSight(page)).toEqual(expect.arrayContaining(["g180", "g190"]));
    expect(await inSight(await open(path, "#zoom=302"))).toContain("g100");
  });
});

describe("search", () => {
  test.each([
    ["#q=lex", "3 matches · 40%"],
    ["#q=paint", "2 matches · 50%"],
    ["#q=absent", "No match"],
    ["#q=l.x", "No match"],
    ["#s=l.x", "3 matches · 40%"],
    ["?s=^(parse|lex)$", "4 matches · 50%"],
    ["#s=Lex&case=1", "1 match · 10%"],
    ["#q=Lex&case=1", "1 match · 10%"],
    ["#q=lex&zoom=2", "3 matches · 75% in this view"],
  ])("the link %s gives: %s", async (link, result) => {
    expect(await textOf(await open(draw(STACKS), link), "#matched")).toBe(result);
  });

  test("finds a name as it is shown", async () => {
    const names = [
      "operator[]",
      "Pattern$Slice",
      "[unknown]",
      "app::Pool<std::pair<int, long>, std::allocator<char>>::grow",
      "a_very_long_name_that_can_only_lose_its_letters",
    ];
    const page = await open(draw(names.map((name) => `${name} 120\n`).join("") + "x 400\n"));
    const labels = (await inSight(page)).filter((label) => !["all", "x"].includes(label));
    expect(labels.filter((label) => !names.includes(label))).toHaveLength(2);
    for (const label of labels) {
      await page.keyboard.press("Escape");
      await search(page, label);
      expect(await page.locator("#frames .match text").allTextContents()).toEqual([label]);
    }
  });

  test("a pattern is a choice, sees whole names, and says what is wrong with it", async () => {
    const page = await open(draw("app::grow 1\ngrow 3\n"));
    await search(page, "(^grow");
    expect(await textOf(page, "#matched")).toBe("No match");
    await page.keyboard.press("Alt+r");
    expect(await textOf(page, "#matched")).toMatch(/^Bad pattern: unterminated \w+$/i);
    await page.keyboard.type(")");
    expect(await textOf(page, "#matched")).toBe("1 match · 75%");
    await page.locator("#pattern").click();
    expect(await textOf(page, "#matched")).toBe("No match");
    expect(await focused(page)).toBe("search");
  });

  test("has a case switch, which the URL keeps with the text", async () => {
    const page = await open(draw(STACKS));
    await search(page, "Lex");
    await page.locator("#case").click();
    await page.reload();
    expect(await textOf(page, "#matched")).toBe("1 match · 10%");
    expect(await page.locator("#frames .match").allTextContents()).toEqual(["Lex"]);
  });

  test("brings each match into view, widest first, however deep or narrow", async () => {
    const page = await open(
      draw(`${chain("f", 100)};hit1 900000\nhit2 99000\nsmall;speck;hit3 10\nsmall;speck 90\n`),
    );
    await search(page, "hit");
    expect(await inSight(page)).toContain("hit1");
    for (const [key, place] of [
      ["Enter", 1],
      ["Enter", 2],
      ["Enter", 3],
      ["Enter", 1],
      ["Shift+Enter", 3],
    ] as const) {
      await page.keyboard.press(key);
      expect(await textOf(page, "#matched")).toContain(`${String(place)} of 3`);
      expect(await reached(page)).toBe(`hit${String(place)}`);
      expect(await inSight(page)).toContain(`hit${String(place)}`);
    }
  });

  test("gives both sides of a difference", async () => {
    const page = await open(draw("m;old_parse 500 0\nm;new_parse 0 200\nm;kept 100 100\n"));
    await search(page, "parse");
    expect(await textOf(page, "#matched")).toBe("2 matches · 500 → 200 (-60%)");
  });

  test("admits that frames left out of the file may match", async () => {
    const page = await open(draw("a;lex 90\nb;lex 1\nb 9\n", "--min-width", "5%"), "#s=lex");
    expect(await textOf(page, "#matched")).toBe("1 match · ≥ 90%");
  });
});

test("Back undoes each step, and a typed word is one step", async () => {
  const page = await open(draw("earlier 1\n"));
  await page.goto(pathToFileURL(draw(STACKS)).href);
  await search(page, "lex");
  await press(page, "Alt+r", "Enter", "Enter", "ArrowDown", "Enter", "Escape", "Escape");
  for (const [text, result] of [
    ["", ""],
    ["lex", "3 matches · 100% in this view"],
    ["lex", "3 matches · 40%"],
    ["lex", "3 matches · 40%"],
    ["", ""],
  ]) {
    await page.goBack();
    await expect.poll(() => textOf(page, "#matched")).toBe(result);
    expect(await page.$eval("#search", (box: HTMLInputElement) => box.value)).toBe(text);
  }
  expect(new URL(page.url()).hash).toBe("");
  await page.goBack();
  await expect.poll(() => shown(page)).toContain("earlier 1000");
});

describe("the keys", () => {
  test.each([
    ["a flame graph", [], "ArrowUp", "ArrowDown"],
    ["an icicle graph", ["--icicle"], "ArrowDown", "ArrowUp"],
  ])("walk and zoom %s", async (_, args, toCallee, toCaller) => {
    const page = await open(draw(STACKS, ...args));
    await press(page, toCallee, toCallee);
    expect(await reached(page)).toBe("render");
    await press(page, "ArrowRight", "ArrowLeft", "Enter");
    expect(await shown(page)).toEqual(PARSE);
    await press(page, toCaller, toCallee, toCallee, "ArrowLeft");
    expect(await reached(page)).toBe("Lex");
    await press(page, "Enter", "Backspace");
    expect(await shown(page)).toEqual(PARSE);
    await press(page, "Backspace");
    expect(await shown(page)).toEqual(WHOLE);
    expect(await reached(page)).toBe("Lex");
  });

  test("reach a frame that is too narrow to draw", async () => {
    const page = await open(draw("a 1000000\na;speck 1\n"));
    await press(page, "ArrowUp", "ArrowUp");
    expect(await shown(page)).toContain("speck 1000");
  });

  test("step through matches outside the box, and clear the search before the zoom", async () => {
    const page = await open(draw(STACKS), "#q=lex&zoom=2");
    await press(page, "n", "n", "n", "Shift+N");
    expect(await textOf(page, "#matched")).toBe("2 of 3 · 40%");
    await press(page, "ArrowDown", "Enter", "Escape");
    expect([await textOf(page, "#matched"), await shown(page)]).toEqual(["", PARSE]);
    await press(page, "Escape");
    expect(await shown(page)).toEqual(WHOLE);
  });

  test("keep the focus when the button that had it goes", async () => {
    const page = await open(draw(STACKS), "#zoom=2");
    await press(page, "/", "Shift+Tab");
    expect(await focused(page)).toBe("unzoom");
    await press(page, "Enter");
    expect([await focused(page), await shown(page)]).toEqual(["svg", WHOLE]);
  });

  test("are listed, in a narrow window too", async () => {
    const page = await open(draw("a 1\n"), "", { viewport: { width: 400, height: 600 } });
    await press(page, "?");
    const lastKey = (await page.locator("#keys th").last().boundingBox())!;
    expect(
      await page.evaluate(
        ({ x, y }) => document.elementFromPoint(x + 1, y + 1)?.localName,
        lastKey,
      ),
    ).toBe("th");
    await press(page, "Escape");
    expect(await page.locator("#keys").isVisible()).toBe(false);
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

test("flamegraph.pl's picture zooms, searches by pattern and case, and shows its line of details", async () => {
  const page = await open(classic(STACKS));
  await search(page, "^L.x");
  expect(await textOf(page, "#matched")).toBe("1 match · 10%");
  await click(page, "parse");
  await pointAt(page, "lex");
  expect(await textOf(page, "#details")).toBe("Function: lex (200 samples, 20.00%)");
  expect(await page.locator("#frames .match rect").getAttribute("width")).toBe("250");
});

test("the script works in a picture that declares another encoding", async () => {
  const page = await open(classic("größe 1\nb 3\n", "--encoding", "US-ASCII"), "#q=größe…");
  expect(await textOf(page, "#matched")).toBe("1 match · 25%");
});
