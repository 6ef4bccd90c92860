// What a person sees in the viewer is what they search, undo and export.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SERVER, writePage } from "../support/page";
import { flamekit, scratch } from "../support/run";
import { useViewer } from "./viewer";

const open = useViewer();
const FLAMES = "Flame graph";

function writeDiff() {
  const cwd = scratch();
  writeFileSync(join(cwd, "before"), "m;old 5\nm;kept 5\n");
  writeFileSync(join(cwd, "after"), "m;fresh 15\nm;kept 5\n");
  expect(flamekit(["diff", "before", "after", "-o", "diff.html"], { cwd }).status).toBe(0);
  return join(cwd, "diff.html");
}

describe("search", () => {
  test("finds a name as it is shown", async () => {
    const long = "std::vector<std::pair<int, long>, std::allocator<int> >::push_back";
    const names = ["operator[]", "Pattern$Slice", "[unknown]", long, "unknowable"];
    const viewer = await open(writePage(names.map((name) => `main;${name} 1\n`).join("")));
    for (const typed of [
      "operator[]",
      "pattern$slice",
      "[unknown]",
      "vector<…>::push_back",
      "vector<...>::push_back",
      "unknowab…",
    ]) {
      await viewer.search(typed);
      await viewer.found().toBe("1 of 1 · 20%");
    }
  });

  test("takes a pattern on request, and says what is wrong with a bad one", async () => {
    const viewer = await open(writePage(SERVER));
    await viewer.press("/");
    await viewer.page.keyboard.type("WALK|lex");
    await viewer.found().toBe("No match");
    await viewer.button("Pattern").click();
    await viewer.found().toBe("1 of 2 · 45%");
    await viewer.details().toMatch(/^lex /);
    await viewer.button("Next match").click();
    await viewer.found().toBe("2 of 2 · 45%");
    await viewer.details().toMatch(/^walk /);
    await viewer.search("(");
    await viewer.found().toMatch(/unterminated/i);
  });

  test.each(["", "#reverse=1"])("brings a narrow, deep match into view (%s)", async (fragment) => {
    const chain = Array.from({ length: 200 }, (_, depth) =>
      depth === 100 ? "needle" : `f${depth}`,
    );
    const viewer = await open(writePage(`main;wide 100000\nmain;${chain.join(";")} 1\n`), fragment);
    await viewer.search("needle");
    await viewer.found().toBe("1 of 1 · <0.01%");
    const scrolled = () => viewer.stage(FLAMES).evaluate((stage) => stage.scrollTop);
    await expect.poll(scrolled).toBeGreaterThan(1000);
    await viewer.hover(FLAMES, 0.5, (fragment ? 100 : 102) - (await scrolled()) / 20);
    await viewer.tooltip().toMatch(/^needle /);
  });

  test("leaves no trace of the matches that it passed while the text was typed", async () => {
    const viewer = await open(writePage("main;wide 100000\nmain;rare;ab 1\n"));
    await viewer.press("/", "a", "b");
    await viewer.crumbs().toBe("all main rare");
    await viewer.press("c");
    await viewer.found().toBe("No match");
    await viewer.crumbs().toBe("");
    await viewer.details().toMatch(/^HEAVIEST PATH/);
  });

  test("opens the call tree at a match, and goes down a table", async () => {
    const viewer = await open(writePage(SERVER), "#view=functions&tree=1");
    await viewer.search("compress");
    await viewer.text("main tr[aria-current=true] .function").toBe("compress");
    await viewer.button("List").click();
    await viewer.search("pa");
    await viewer.found().toMatch(/^1 of 2/);
    await viewer.press("Enter");
    await viewer.text("main tr[aria-current=true] .function").toBe("parse");
  });

  test("covers both sides of a diff", async () => {
    const viewer = await open(writeDiff(), "#side=after");
    await viewer.search("old");
    await viewer.found().toBe("1 of 1 · 50% → 0%");
    await viewer.text("[aria-label=Side] [aria-pressed=true]").toBe("Change");
  });
});

describe("Back", () => {
  test("undoes a search, a choice and a turn of the wheel, one at a time", async () => {
    const viewer = await open(writePage(SERVER));
    await viewer.click(FLAMES, 0.1, 4);
    await viewer.details().toMatch(/^paint /);
    for (let turn = 0; turn < 4; turn++) await viewer.page.mouse.wheel(0, -50);
    await viewer.crumbs().toBe("all server main render paint");
    await viewer.search("walk");
    await viewer.details().toMatch(/^walk /);

    await viewer.page.goBack();
    await viewer.details().toMatch(/^paint /);
    expect(await viewer.page.getByRole("searchbox").inputValue()).toBe("");
    await viewer.crumbs().toBe("all server main render paint");
    // On a busy machine, a pause may have split the wheel's turns.
    await expect
      .poll(async () => {
        if ((await viewer.page.locator(".breadcrumb").count()) > 0) await viewer.page.goBack();
        return viewer.page.locator(".breadcrumb").count();
      })
      .toBe(0);
    await viewer.details().toMatch(/^paint /);
    await viewer.page.goBack();
    await viewer.details().toMatch(/^HEAVIEST PATH/);
  });

  test("and reload keep the zoom, the filters and the sort", async () => {
    const viewer = await open(writePage(SERVER));
    await viewer.click(FLAMES, 0.1, 3, { clickCount: 2 });
    await viewer.press("f", "4");
    await viewer.button("Total").click();
    await viewer.page.reload();
    await viewer.rows("Functions").toMatch(/^0 5.5 s 100.0% main/);
    for (let step = 0; step < 3; step++) await viewer.page.goBack();
    await viewer.crumbs().toBe("all server main render");
    await viewer.summary().toContain("1,000 samples");
    await viewer.page.goForward();
    await viewer.summary().toContain("550 samples");
  });
});

test("each view keeps its place while another is on show", async () => {
  const chain = Array.from({ length: 150 }, (_, depth) => `f${depth}`).join(";");
  const viewer = await open(writePage(`${chain} 3\n`));
  const scrollers = [viewer.stage(FLAMES), viewer.page.locator(".table-holder")];
  for (const [view, scroller] of scrollers.entries()) {
    await viewer.press(`${view + 1}`);
    await scroller.evaluate((element, top) => {
      element.scrollTo(0, top);
      return new Promise((done) => element.addEventListener("scroll", done));
    }, 700 + view);
  }
  for (const [view, scroller] of scrollers.entries()) {
    await viewer.press(`${view + 1}`);
    await expect.poll(() => scroller.evaluate(({ scrollTop }) => scrollTop)).toBe(700 + view);
  }
});

describe("an export", () => {
  const textsIn = (svg: Buffer) =>
    [...svg.toString().matchAll(/>([^<]+)<\/text>/g)].map(([, text]) => text);

  test("has the zoom and a title, and so has the command", async () => {
    const viewer = await open(writePage(SERVER, "--title", "Shop"), "#ignore=walk&time=1s..2s", {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await viewer.click(FLAMES, 0.1, 3, { clickCount: 2 });
    await viewer.crumbs().toBe("all server main parse");
    expect(textsIn(await viewer.save("SVG"))).toEqual([
      ..."all server main parse lex".split(" "),
      "Shop · Flame graph",
      "900 ms of cpu-clock · 90 samples · 9% of 10 s",
      "time 1.00 s – 2.00 s · ignore walk · zoomed to parse",
    ]);
    const png = await viewer.save("PNG");
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(20)]).toEqual([
      "PNG",
      (5 * 20 + 68) * 2,
    ]);
    expect((await viewer.save("folded stacks")).toString()).toBe(
      "server;main;parse;lex 600000000\n",
    );
    await viewer.button(/^Export/).click();
    await viewer.button("Copy as command").click();
    await viewer.text("dialog").toContain("Copied.");
    expect(await viewer.page.evaluate(() => navigator.clipboard.readText())).toBe(
      "flamekit profile.html --time 1s..2s --ignore walk --by name --zoom 'server;main;parse' --sort weight --icicle --title Shop -o flame.svg",
    );
  });

  test("of the functions is their table, as it is sorted", async () => {
    const viewer = await open(writePage(SERVER), "#view=functions&order=total&function=lex");
    expect((await viewer.save("CSV")).toString()).toBe(
      flamekit(["top", "--sort", "total", "--csv"], { input: SERVER }).out,
    );
    expect(textsIn(await viewer.save("SVG")).join(" ")).toMatch(
      /^Self Total Function 0 9 s 90.0% main server /,
    );
  });

  test("of a table has no cell that a spreadsheet would run", async () => {
    const viewer = await open(writePage('=cmd("a") 1\n'), "#view=functions");
    expect((await viewer.save("CSV")).toString()).toContain(`,"'=cmd(""a"")",`);
  });

  test("of a diff has its side", async () => {
    const viewer = await open(writeDiff());
    expect((await viewer.save("folded stacks")).toString()).toBe(
      "m;fresh 0 15\nm;kept 5 5\nm;old 5 0\n",
    );
    await viewer.page.getByLabel("Side").getByText("Before").click();
    expect((await viewer.save("folded stacks")).toString()).toBe("m;kept 5\nm;old 5\n");
    expect(textsIn(await viewer.save("SVG")).join(" ")).toMatch(/old .*Only before/);
  });
});
