// The viewer's views of stacks: the flame graph, the tables, the call graph, the source and the diff.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SERVER, writePage } from "../support/page";
import { lacksLinuxCode, lacksPerfEvents } from "../support/machine";
import { source, tool } from "../support/programs";
import { flamekit, scratch } from "../support/run";
import { useViewer } from "./viewer";

const open = useViewer();
const FLAMES = "Flame graph";

describe("the flame graph", () => {
  test("is left-heavy, by name, upright or reversed", async () => {
    const viewer = await open(writePage(SERVER));
    await viewer.summary().toBe("10 s · 1,000 samples");
    await viewer.hover(FLAMES, 0.1, 3);
    await viewer.tooltip().toBe("render /bin/server Total 5.5 s 55% Self 0 ns 0% Samples 550");

    await viewer.button("By name").click();
    await viewer.hover(FLAMES, 0.1, 3);
    await viewer.tooltip().toMatch(/^parse .* Total 3.5 s 35%/);

    await viewer.button("Flame").click();
    await viewer.hover(FLAMES, 0.1, -5);
    await viewer.tooltip().toMatch(/^lex .* Self 3.5 s 35%/);

    await viewer.page.getByLabel("Reversed").check();
    await viewer.hover(FLAMES, 0.05, -3);
    await viewer.tooltip().toMatch(/^run .* Total 1 s 10% Self 0 ns/);
    await viewer.hover(FLAMES, 0.05, -2);
    await viewer.tooltip().toMatch(/^compress .* Self 1 s 10%/);
  });

  test("zooms, with a breadcrumb back", async () => {
    const viewer = await open(writePage(SERVER));
    await viewer.click(FLAMES, 0.1, 3, { clickCount: 2 });
    await viewer.text(".breadcrumb button").toBe("all server main render");
    await viewer.hover(FLAMES, 0.95, 4);
    await viewer.tooltip().toMatch(/^walk .* Total 1 s 10%/);
    await viewer.page.locator(".breadcrumb").getByText("main").click();
    await viewer.hover(FLAMES, 0.96, 4);
    await viewer.tooltip().toMatch(/^lex /);
  });

  test("has the roots and the metric that are asked for", async () => {
    const viewer = await open(writePage(SERVER));
    await viewer.page.getByLabel("Roots").selectOption("thread");
    await viewer.page.getByLabel("Metric").selectOption("samples");
    await viewer.hover(FLAMES, 0.95, 1);
    await viewer.tooltip().toMatch(/^worker \(8\) Total 100 samples 10%/);
  });

  test("is walked with the keys alone", async () => {
    const viewer = await open(writePage(SERVER));
    await viewer.stage(FLAMES).focus();
    await viewer.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight");
    await viewer.text("[aria-live]").toMatch(/^parse .* Total 3.5 s/);
    await viewer.details().toMatch(/^parse .* CALLERS 35.0% main CALLEES 35.0% lex$/);
    await viewer.press("Enter");
    await viewer.text(".breadcrumb button").toBe("all server main parse");
    await viewer.press("Backspace");
    await viewer.text(".breadcrumb button").toBe("all server main");
  });
});

describe("the functions", () => {
  test("are a sortable table that a screen reader can follow", async () => {
    const viewer = await open(writePage(SERVER), "#view=functions");
    await viewer
      .rows("Functions")
      .toMatch(/^4.5 s 45.0% 4.5 s 45.0% paint server 3.5 s 35.0% 3.5 s 35.0% lex server 1 s/);
    await viewer.button("Total").click();
    await viewer.rows("Functions").toMatch(/^0 9 s 90.0% main server 0 5.5 s 55.0% render/);
    await viewer.text("th[scope=col][aria-sort=descending]").toBe("Total");
    await viewer.button("Function").click();
    await viewer
      .text(
        viewer.page
          .getByRole("table", { name: "Functions" })
          .getByRole("rowheader")
          .getByRole("button"),
      )
      .toBe("compress lex main paint parse render run walk");
  });

  test("show the chosen one between its callers and callees", async () => {
    const viewer = await open(writePage(SERVER), "#view=functions");
    await viewer.page.locator("main").getByRole("button", { name: "render" }).click();
    await viewer.hover("Callers", 0.5, -2);
    await viewer.tooltip().toMatch(/^main .* Total 5.5 s/);
    await viewer.hover("Callees", 0.9, 1);
    await viewer.tooltip().toMatch(/^walk .* Total 1 s/);
    await viewer.press("ArrowDown");
    await viewer.details().toMatch(/^parse /);
  });

  test("show all the callees of one that is chosen from the heaviest path", async () => {
    // The callees of an earlier choice were zoomed to their left half.
    const viewer = await open(writePage(SERVER), "#view=functions&callees=__0_0.5");
    const path = viewer.page.getByRole("table", { name: "Heaviest path" });
    await path.getByRole("button", { name: "render" }).click();
    await viewer.hover("Callees", 0.9, 1);
    await viewer.tooltip().toMatch(/^walk .* Total 1 s/);
  });

  test("count each caller and callee of one that recurs", async () => {
    const viewer = await open(
      writePage("main;f;g;f;f;h 6\nmain;f 4\n"),
      "#view=functions&function=f",
    );
    await viewer.rows("Callers").toBe("100.0% main 60.0% g");
    await viewer.rows("Callees").toBe("60.0% g 60.0% h");
    await viewer.hover("Callees", 0.6, 1);
    await viewer.tooltip().toMatch(/^h Total 6 60%/);
  });

  test("are a call tree whose rows open and close", async () => {
    const viewer = await open(writePage(SERVER), "#view=functions&by=none");
    await viewer.button("Call tree").click();
    await viewer.text("main .function").toBe("main render paint walk parse run");
    await viewer.page.locator("main").getByRole("button", { name: "parse" }).focus();
    await viewer.press("ArrowRight");
    await viewer.rows("Call tree").toContain("3.5 s 35.0% 0 parse 3.5 s 35.0% 3.5 s 35.0% lex");
    await viewer.button("Level 1").first().click();
    await viewer.text("main .function").toBe("main run");
  });
});

test("the call graph has costs on its boxes and arrows, and pans and zooms", async () => {
  const viewer = await open(writePage(SERVER), "#view=graph");
  const place = async (name: string) =>
    (await viewer.labels("Call graph")).find(({ text }) => text === name)!;
  const texts = (await viewer.labels("Call graph")).map(({ text }) => text);
  expect(texts).toEqual(
    expect.arrayContaining(["paint", "self 4.5 s (45%)", "render", "total 5.5 s (55%)", "5.5 s"]),
  );

  const [main, paint] = [await place("main"), await place("paint")];
  await viewer.page.mouse.click(paint.x, paint.y);
  await viewer.details().toMatch(/^paint .* Total 4.5 s/);
  await viewer.drag("Call graph", 0.01, 0.11);
  expect((await place("main")).x - main.x).toBeCloseTo(100, -1);
  await viewer.press("s", "s");
  expect((await place("paint")).y - (await place("main")).y).toBeCloseTo(
    (paint.y - main.y) / 1.96,
    -1,
  );
  await viewer.button("Fit").click();
  expect(await place("main")).toEqual(main);
});

test("the source has each line's cost, and its text if that was embedded", async () => {
  const bare = await open(writePage(SERVER), "#view=source");
  await bare.rows("/build/lex.c").toBe("1 s 10.0% 1 s 10.0% 12 2.5 s 25.0% 2.5 s 25.0% 13");
  await bare.text("main .hint").toContain("--embed-source");

  const root = scratch();
  writeFileSync(join(root, "lex.c"), `${"\n".repeat(11)}peek();\nif (a<b) take("</script>");\n`);
  const whole = await open(
    writePage(SERVER, "--embed-source", "--source-root", root),
    "#view=source",
  );
  await whole
    .text("main tr[aria-current=true]")
    .toBe('2.5 s 25.0% 2.5 s 25.0% 13 if (a<b) take("</script>");');
});

test.skipIf(lacksPerfEvents())("a function has its instructions beside its source", async () => {
  const cwd = scratch();
  tool(cwd, "cc", "-O2", "-g", source("loops.c"), "-o", "loops");
  flamekit(["record", "-e", "cpu-clock:u", "--embed-source", "-o", "a.html", "./loops"], { cwd });
  const words = (text: string) => text.replace(/\s+/g, " ").trim();
  const listed = (...args: string[]) => {
    const { out } = flamekit(["top", "a.html", "--disassemble", "^main$", ...args], { cwd });
    return out.split("\n\n")[1]!.split("\n").slice(2);
  };
  const viewer = await open(join(cwd, "a.html"), "#view=source&function=main");
  const rows = viewer.page.getByRole("table", { name: "main in loops" }).locator("tbody tr");
  await expect.poll(() => rows.count()).toBe(listed().length);
  // The command line cuts long lines.
  const shown = (await rows.allInnerTexts()).map(words);
  listed().forEach((line, row) => expect(shown[row]).toContain(words(line.replace(/…$/, ""))));

  await viewer.page.getByText("climb(100000 + round);").first().click();
  await viewer
    .text(rows.and(viewer.page.locator("[aria-current=true]")))
    .toMatch(/(call|bl) climb/);

  const early = await open(join(cwd, "a.html"), "#view=source&function=main&time=..40ms");
  const call = words(listed("--time", "..40ms").find((line) => /(call|bl) +climb/.test(line))!);
  await early.rows("main in loops").toContain(call.slice(0, call.search(/ [0-9a-f]{4,} /)));
});

test.skipIf(lacksLinuxCode())("compare writes a page that opens with its answer", async () => {
  const cwd = scratch();
  tool(cwd, "cc", "-O2", source("stages.c"), "-o", "stages");
  const { out } = flamekit(["compare", "./stages 20 30", "./stages 50 30", "-o", "a.html"], {
    cwd,
  });
  const viewer = await open(join(cwd, "a.html"));
  const answer = viewer.page.getByLabel("Answer");
  await viewer.text(answer.getByRole("heading")).toBe(out.split("\n")[0]);
  await viewer.text(answer).toMatch(/pairs in turns.*Wall time: .*Peak memory: /);
  await viewer.rows("Changes").toMatch(/^((?!more|less|noise|same).)* more parse /);
});

test("diff writes a page with removed code, changes and noise", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "before"), "m;gone 500\nm;kept 100\nm;grown 100\n");
  writeFileSync(join(cwd, "after"), "m;kept 104\nm;grown 300\n");
  expect(
    flamekit(["diff", "before", "after", "--unit", "samples", "-o", "diff.html"], { cwd }).status,
  ).toBe(0);
  const viewer = await open(join(cwd, "diff.html"));
  await viewer
    .text(viewer.page.getByLabel("Change", { exact: true }))
    .toMatch(/^700 samples → 404 samples \(-42.3%\), which drift could explain.*flamekit compare/);
  await viewer
    .rows("Changes")
    .toBe(
      "500 0 -500 gone 71.4% → 0% -500 gone gone 100 300 +200 +200% 14.3% → 74.3% +200 more grown 700 404 -296 -42.3% 100% → 100% 0 less? m 100 104 +4 +4% 14.3% → 25.7% +4 noise kept",
    );

  const [[goneRed = 0, , goneBlue = 0] = [], [grownRed = 0, , grownBlue = 0] = [], kept = []] =
    await Promise.all([0.4, 0.8, 0.98].map((across) => viewer.colorAt(FLAMES, across, 2)));
  expect(goneBlue - goneRed).toBeGreaterThan(60);
  expect(grownRed - grownBlue).toBeGreaterThan(60);
  expect(Math.max(...kept) - Math.min(...kept)).toBeLessThan(12);
  await viewer.click(FLAMES, 0.98, 2);
  await viewer
    .details()
    .toMatch(/^kept Before 100 samples After 104 samples Change \+4%, within noise/);

  await viewer.button("Before").first().click();
  await viewer.summary().toMatch(/^700 samples → 404 samples/);
  await viewer.hover(FLAMES, 0.5, 2);
  await viewer.tooltip().toMatch(/^gone Total 500 samples 71.4%/);
});

test("a diff shows cost that moved between callers, and lists no threads", async () => {
  const cwd = scratch();
  const samples = (counts: number[]) =>
    ["parse", "render"]
      .map((caller, index) =>
        `app 7 1.0: 1 cycles:\n\t1 alloc (/app)\n\t2 ${caller} (/app)\n\n`.repeat(counts[index]),
      )
      .join("");
  writeFileSync(join(cwd, "before"), samples([1000, 3000]));
  writeFileSync(join(cwd, "after"), samples([3000, 1000]));
  expect(flamekit(["diff", "before", "after", "-o", "diff.html"], { cwd }).status).toBe(0);
  const viewer = await open(join(cwd, "diff.html"), "", { viewport: { width: 400, height: 900 } });
  await viewer.rows("Changes").toBe("+2,000 0 more parse -2,000 0 less render 0 0 same alloc");
  const name = await viewer.page
    .locator("main")
    .getByRole("button", { name: "render" })
    .boundingBox();
  expect([name!.width > 30, name!.x + name!.width < 400]).toEqual([true, true]);
  expect((await viewer.page.getByRole("searchbox").boundingBox())!.width).toBeGreaterThan(100);
  const [red = 0, , blue = 0] = await viewer.colorAt(FLAMES, 0.4, 3);
  expect(red - blue).toBeGreaterThan(60);

  await viewer.click(FLAMES, 0.4, 2);
  await viewer.press("f");
  await viewer.rows("Changes").toBe("+2,000 +2,000 more alloc +2,000 0 more parse");
});

test("the details list the symbols that share the chosen name", async () => {
  const input = ["_ZN3foo3barEi", "_ZN3foo3barEd"]
    .map((symbol) => `app 7 1.0: 1 cycles:\n\t10 ${symbol}+0x4 (/app)\n\n`)
    .join("");
  const { page } = await open(writePage(input));
  await page.getByLabel("Details").getByRole("button", { name: "foo::bar" }).first().click();
  await expect
    .poll(() => page.getByLabel("Symbols").getByRole("listitem").allTextContents())
    .toEqual(["_ZN3foo3barEi", "_ZN3foo3barEd"]);
});
