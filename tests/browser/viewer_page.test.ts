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

test("any filter can be typed, and a bad one says why", async () => {
  const viewer = await open(writePage(SPANS), "#by=none");
  const add = async (kind: string, text: string) => {
    await viewer.page.getByLabel("Kind of filter").selectOption({ label: kind });
    await viewer.page.getByLabel("Filter", { exact: true }).fill(text);
    await viewer.press("Enter");
  };
  await viewer.button(/^Filter/).click();
  await add("label", "path");
  await viewer.text(".filter-form output").toBe("Type KEY=PATTERN");
  await add("focus", "(?<=a)b");
  await viewer
    .text(".filter-form output")
    .toContain("(?<= is not common to the page and the command line");
  await add("time", "3s..1s");
  await viewer.text(".filter-form output").toContain("Type a range");
  await add("label", "path=.");
  await add("root-label", "path");
  await add("rename", "^req(.*)=\\1");
  await viewer.text(".chip").toBe("label path=. × rename ^req(.*)=\\1 × root-label path ×");
  await viewer.press("Escape");
  expect((await viewer.save("folded stacks")).toString()).toMatch(
    /^path=\/cart;uest \d+\n(.*\n)*path=\/pay;uest/,
  );
});

test("the thread picker tells equal ids apart, and weighs the range", async () => {
  const events = [1, 2].flatMap((pid) => [
    { ph: "M", pid, name: "process_name", args: { name: `app${pid}` } },
    { ph: "X", pid, tid: 5, name: `work${pid}`, ts: 0, dur: 100 * pid },
    { ph: "X", pid, tid: 5 + pid, name: "side", ts: 0, dur: 60 },
  ]);
  const viewer = await open(writePage(JSON.stringify(events)), "#time=50us..");
  await viewer.press("t");
  await viewer
    .text(".menu label")
    .toBe(
      "app2 (2) 160 µs thread 5 150 µs thread 7 10 µs app1 (1) 60 µs thread 5 50 µs thread 6 10 µs",
    );
  await viewer.press("ArrowDown", "Space");
  await viewer.summary().toMatch(/^150 µs/);
  await viewer.text(".chip").toContain("thread 2/5");
  await viewer.press("ArrowDown", "Space");
  await viewer.text(".chip").toContain("process app2 (2)");
});

test("the side panel says where to look", async () => {
  const stacks = [
    "main;parse;malloc 30",
    "main;parse 20",
    "main;draw 40",
    "main;poll 100",
    "no weight",
  ];
  const viewer = await open(writePage(`${stacks.join("\n")}\n`));
  await viewer.rows("Heaviest path").toBe("47.4% main 26.3% parse 15.8% malloc");
  await viewer.rows("Your hottest code").toBe("26.3% parse 21.1% draw");
  await viewer.details().toMatch(/52.6% is waiting.* BEFORE YOU TRUST THIS .*skipped/i);
  await viewer.button("Leave it out everywhere").click();
  await viewer.rows("Your hottest code").toBe("55.6% parse 44.4% draw");
  await viewer.page.locator(".problem").click();
  await viewer.text("dialog").toContain("What to do");
});

test("the heaviest path counts a function that recurs where it is first called", async () => {
  const viewer = await open(
    writePage("main;fib 10\nmain;fib;fib 20\nmain;fib;fib;fib 50\nmain;io 20\n"),
  );
  await viewer.rows("Heaviest path").toBe("100.0% main 80.0% fib");
});

test("the side panel warns of a heavy span that never ends", async () => {
  const events = [
    { ph: "B", name: "stuck", ts: 0 },
    { ph: "X", name: "work", ts: 75, dur: 25 },
  ];
  const viewer = await open(writePage(JSON.stringify(events)));
  await viewer.text(".problem").toContain("75.0% is in spans that never end");
});

test("the quality panel says what info says", async () => {
  const input = "a;b 1\nno weight here\nc 2\n";
  const viewer = await open(writePage(input));
  await viewer.button("Quality 1").click();
  const [what = "", cure = ""] =
    /(skipped [^:]*):.*"; (.*)\n/.exec(flamekit(["--to", "folded"], { input }).err)?.slice(1) ?? [];
  expect(cure).not.toBe("");
  await viewer.text("dialog").toMatch(new RegExp(`input:2: ${what}.*What to do: ${cure}`, "i"));
});

test("the page is dark on request, sharp on a dense screen, and fits a narrow window", async () => {
  const viewer = await open(writePage(SERVER), "", {
    colorScheme: "dark",
    deviceScaleFactor: 2,
    viewport: { width: 400, height: 800 },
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
    expect(await viewer.page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);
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
    await viewer.details().toMatch(/100.0% lex YOUR HOTTEST CODE 100.0% lex$/);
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
