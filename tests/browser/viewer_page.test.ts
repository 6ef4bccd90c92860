// What holds in every view of the viewer, and odd profiles.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { HEAP, SERVER, SPANS, writePage } from "../support/page";
import { flamekit } from "../support/run";
import { useViewer, type Viewer } from "./viewer";

const open = useViewer();
const FLAMES = "Flame graph";

async function visitEveryView(viewer: Viewer) {
  for (const tab of await viewer.page.getByRole("tab").all()) {
    await tab.click();
    await viewer.page.getByRole("main", { name: await tab.innerText() }).waitFor();
  }
}

test.each([
  ["a;b 1\n", "Flame graph Functions Call graph"],
  [SPANS, "Flame graph Timeline Heat map Functions Call graph"],
  [SERVER, "Flame graph Timeline Heat map Functions Call graph Source"],
  [HEAP, "Flame graph Heat map Functions Call graph Source Memory"],
])("a view that the data cannot feed is absent (%#)", async (input, tabs) => {
  await (await open(writePage(input))).tabs().toBe(tabs);
});

test("search gives the matched share, and goes from match to match", async () => {
  const viewer = await open(writePage(SERVER), "#regex=1");
  await viewer.press("/");
  await viewer.page.keyboard.type("WALK|lex");
  await viewer.text("[role=search] output").toBe("45%");
  await viewer.press("Enter");
  await viewer.text(".breadcrumb button").toBe("all server main parse lex");
  await viewer.button("Next match").click();
  await viewer.text(".breadcrumb button").toBe("all server main render walk");
  await viewer.button("Previous match").click();
  await viewer.details().toMatch(/^lex /);
  await viewer.page.getByRole("searchbox").fill("(");
  await viewer.text("[role=search] output").toBe("No match");
});

test("filters come from a menu or a key, and go as chips", async () => {
  const viewer = await open(writePage(SERVER), "#by=none");
  const stacks = async () => (await viewer.save("folded stacks")).toString();
  await viewer.click(FLAMES, 0.1, 2, { button: "right" });
  await viewer.page.getByRole("menuitem", { name: "Focus" }).click();
  await viewer.summary().toBe("5.5 s · 550 samples · 55% of 10 s");
  await viewer.click(FLAMES, 0.1, 3);
  await viewer.press("i");
  expect(await stacks()).toBe("main;render;walk;walk 1000000000\n");
  await viewer.click(FLAMES, 0.1, 1);
  await viewer.press("h", "c");
  expect(await stacks()).toBe("render;walk 1000000000\n");
  await viewer.text(".chip").toBe("focus render × ignore paint × hide main × Collapse recursion ×");
  await viewer.button("focus render").click();
  await viewer.summary().toContain("550 samples");
  await viewer.button(/^Threads/).click();
  await viewer.page.getByLabel("worker (8)").check();
  await viewer.summary().toContain("100 samples");
});

test("the state survives reload, back and forward", async () => {
  const viewer = await open(writePage(SERVER));
  await viewer.click(FLAMES, 0.1, 3, { clickCount: 2 });
  await viewer.press("f", "4");
  await viewer.page.reload();
  await viewer.rows("Functions").toMatch(/^4.5 s 81.8%/);
  await viewer.page.goBack();
  await viewer.page.goBack();
  await viewer.text(".breadcrumb button").toBe("all server main render");
  await viewer.summary().toContain("1,000 samples");
  await viewer.page.goForward();
  await viewer.summary().toContain("550 samples");
});

test("the view is copied as a command, and saved as a picture", async () => {
  const viewer = await open(writePage(SERVER), "#focus=lex&time=1s..2s", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  expect((await viewer.labels(FLAMES)).map(({ text }) => text)).toEqual([
    "all",
    "server",
    "main",
    "parse",
    "lex",
  ]);
  const png = await viewer.save("PNG");
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(20)]).toEqual(["PNG", 5 * 20 * 2]);
  await viewer.button(/^Export/).click();
  await viewer.button("Copy as command").click();
  await viewer.text("dialog").toContain("Copied.");
  expect(await viewer.page.evaluate(() => navigator.clipboard.readText())).toBe(
    "flamekit profile.html --time 1s..2s --focus lex --by name --sort weight --icicle -o flame.svg",
  );
});

test("the quality panel says what info says", async () => {
  const input = "a;b 1\nno weight here\nc 2\n";
  const viewer = await open(writePage(input));
  await viewer.button("Quality 1").click();
  const [what = "", cure = ""] =
    /(skipped [^:]*):.*"; (.*)\n/.exec(flamekit(["--to", "folded"], { input }).err)?.slice(1) ?? [];
  expect(cure).not.toBe("");
  await viewer.text("dialog").toMatch(new RegExp(`${what}.*at line 2.*What to do: ${cure}`, "i"));
});

test("? lists the keys, and Tab reaches every control", async () => {
  const viewer = await open(writePage(SERVER));
  await viewer.press("?");
  await viewer.text("dialog").toContain("Collapse recursion");
  await viewer.press("Escape");
  const reached = [];
  for (let step = 0; step < 17; step++) {
    await viewer.press("Tab");
    reached.push(
      await viewer.page.evaluate(
        () => document.activeElement?.ariaLabel ?? document.activeElement?.textContent,
      ),
    );
  }
  expect(reached).toEqual(
    expect.arrayContaining([
      "Threads",
      "Search",
      "Export",
      "Activity over time",
      "Roots",
      "By name",
      FLAMES,
    ]),
  );
});

test("the page is dark on request, sharp on a dense screen, and fits a narrow window", async () => {
  const viewer = await open(writePage(SERVER), "", {
    colorScheme: "dark",
    deviceScaleFactor: 2,
    viewport: { width: 420, height: 800 },
  });
  expect(await viewer.colorAt(FLAMES, 0.99, 5)).toEqual([0x17, 0x18, 0x1c]);
  expect(
    await viewer.page
      .locator("main canvas")
      .evaluate((canvas: HTMLCanvasElement) => canvas.width / canvas.clientWidth),
  ).toBe(2);
  await viewer.page.emulateMedia({ colorScheme: "light" });
  await expect.poll(() => viewer.colorAt(FLAMES, 0.99, 5)).toEqual([255, 255, 255]);
  for (const key of "123456") {
    await viewer.press(key);
    expect(await viewer.page.evaluate(() => document.documentElement.scrollWidth)).toBe(420);
  }
});

describe("odd profiles", () => {
  test("markup in names stays text", async () => {
    const name = `</script><img src=//a.invalid onerror="console.error(1)"><!--`;
    const events = [
      { ph: "M", name: "thread_name", args: { name } },
      { ph: "X", name, ts: 0, dur: 5, args: { [name]: name } },
    ];
    const viewer = await open(
      writePage(
        JSON.stringify(events.map((event) => ({ pid: 1, tid: 1, ...event }))),
        "--title",
        name,
      ),
    );
    await viewer.click(FLAMES, 0.5, 1);
    await viewer.text("aside .name").toBe(name);
    expect((await viewer.save("SVG")).toString()).not.toContain("<img");
    await visitEveryView(viewer);
    expect(await viewer.page.title()).toBe(name);
    expect(await viewer.page.locator("img").count()).toBe(0);
  });

  test("an empty one says so", async () => {
    const viewer = await open(writePage("[]", "--from", "chrome-trace"));
    expect((await viewer.labels(FLAMES)).map(({ text }) => text)).toEqual(["No samples"]);
    await viewer.tabs().toBe(FLAMES);
  });

  test("one sample shows in every view", async () => {
    const viewer = await open(writePage(SERVER.slice(0, SERVER.indexOf("\n\n") + 2)));
    await viewer.details().toBe("MOST SELF COST 100.0% lex");
    await visitEveryView(viewer);
    await viewer.summary().toBe("10 ms · 1 sample");
  });

  test("a stack of 10,000 frames shows to its end", async () => {
    const viewer = await open(
      writePage(`${Array.from({ length: 10_000 }, (_, depth) => `f${depth}`).join(";")} 3\n`),
    );
    await viewer.stage(FLAMES).evaluate((stage) => stage.scrollTo(0, stage.scrollHeight));
    await expect
      .poll(() => viewer.stage(FLAMES).evaluate((stage) => stage.scrollTop))
      .toBeGreaterThan(190_000);
    await viewer.click(FLAMES, 0.5, -1);
    await viewer.details().toMatch(/^f9999 Total 3 100% Self 3 100%/);
    await visitEveryView(viewer);
  });

  test.each([
    ["cut off", (html: string, data: number) => html.slice(0, data + 200)],
    [
      "changed",
      (html: string, data: number) => `${html.slice(0, data + 200)}AAAA${html.slice(data + 204)}`,
    ],
  ])("a page that is %s says that it is damaged", async (_, damage) => {
    const path = writePage(SERVER);
    const html = readFileSync(path, "utf8");
    writeFileSync(path, damage(html, html.indexOf('<script id="profile"')));
    await (await open(path)).text("[role=alert]").toContain("This page is damaged");
  });
});
