// The viewer's views of time: the activity strip, the heat map and memory.
import { describe, expect, test } from "vitest";
import { HEAP, SERVER, SPANS, writePage } from "../support/page";
import { useViewer } from "./viewer";

const open = useViewer();

describe("the activity strip", () => {
  const STRIP = "Activity over time";

  test("selects a range by a drag or by keys", async () => {
    const viewer = await open(writePage(SERVER));
    await viewer.drag(STRIP, 0.1, 0.3);
    await viewer.summary().toBe("2 s · 200 samples · 20% of 10 s");
    await viewer.rows("Your hottest code").toMatch(/^60.0% lex/);
    await viewer.press("ArrowUp");
    await viewer.summary().toContain("400 samples");
    await viewer.click(STRIP, 0.9, 1);
    await viewer.summary().toContain("1,000 samples");
  });

  test("is stacked by thread, by category or by function", async () => {
    const viewer = await open(writePage(SPANS));
    await viewer.text(".series .key").toBe("front back");
    expect(await viewer.colorAt(STRIP, 0.5, -1)).not.toEqual(await viewer.colorAt(STRIP, 0.2, -1));
    await viewer.page.getByLabel("Stack by").selectOption("function");
    await viewer.text(".series .key").toBe("request query flush");
    await viewer.hover(STRIP, 0.2, 2);
    await viewer.tooltip().toMatch(/ 2.5 µs query 2.5 µs$/);
  });

  test("does not draw the rounding of times", async () => {
    const viewer = await open(writePage(SERVER, "--page-events", "600"), "#strip=category");
    await viewer.summary().toContain("times are rounded to 100 ms");
    const colors = [];
    for (let step = 0; step < 12; step++)
      colors.push(await viewer.colorAt(STRIP, 0.3 + step / 300, 1.5));
    expect(new Set(colors.map(String)).size).toBe(1);
    expect(colors[0]).not.toEqual([255, 255, 255]);
  });

  test("lights up where the chosen function ran", async () => {
    const viewer = await open(writePage(SPANS), "#function=flush");
    const blueness = async (across: number) =>
      viewer.colorAt(STRIP, across, -1).then(([red = 0, , blue = 0]) => blue - red);
    expect(await blueness(0.5)).toBeGreaterThan(80);
    expect(await blueness(0.2)).toBeLessThan(20);
  });
});

test("the heat map selects a range, and compares two", async () => {
  const viewer = await open(writePage(SERVER), "#view=heat");
  const { x, y, width, height } = (await viewer.stage("Heat map").boundingBox())!;
  const goTo = (second: number, cell: number) =>
    viewer.page.mouse.move(
      x + 64 + ((width - 160) * (second + 0.5)) / 10,
      y + 8 + ((height - 32) * (49.5 - cell)) / 50,
    );
  const select = async (first: number, last: number) => {
    await goTo(first, 0);
    await viewer.page.mouse.down();
    await goTo(last, 49);
    await viewer.page.mouse.up();
  };
  await goTo(2, 25);
  await viewer.tooltip().toBe("2.5000 s – 2.5200 s 20 ms");
  await select(0, 3);
  await viewer.summary().toContain("400 samples");
  await viewer.hover("Flame graph", 0.1, 3);
  await viewer.tooltip().toMatch(/^parse .* Total 2.4 s 60%/);

  await viewer.button("Compare with another range").click();
  await select(5, 8);
  await viewer.text("[role=tab][aria-selected=true]").toBe("Diff");
  await viewer.rows("Changes").toMatch(/2.4 s 400 ms -2 s -83.3% 60% → 10% -2 s less lex/);

  await viewer.button("Back to the heat map").click();
  expect((await viewer.labels("Heat map")).map(({ text }) => text)).toContain("≥ 20 ms");
  await viewer.button("Back to the whole profile").click();
  await viewer.summary().toBe("10 s · 1,000 samples");
});

test("ranges of unequal length are compared by their rates", async () => {
  const viewer = await open(writePage(SERVER), "#view=diff&base=..1s&time=1s..4s");
  await viewer.text(viewer.page.getByLabel("Change", { exact: true })).toBe("3 s → 3 s (same)");
  await viewer
    .text("main .bar")
    .toContain("The range before lasts 1 s, so its costs are scaled to 3 s");
  await viewer.details().toBe("No function has changed beyond noise.");
});

test("memory is selected by birth, death and lifetime", async () => {
  const viewer = await open(writePage(HEAP), "#view=memory");
  const live = () => viewer.text(viewer.page.getByLabel("Live", { exact: true }));
  const own = () => viewer.rows("Your hottest code");
  const clear = () => viewer.page.locator(".chip").click();
  await live().toBe("9.6 kB at the peak · 2.4 kB at the end");
  await viewer.hover("Live bytes", 0.8, 3);
  await viewer.tooltip().toMatch(/ 1.6 kB$/);

  await viewer.drag("Live bytes", 0.1, 0.3);
  await own().toBe("100.0% buffer");
  await live().toBe("8 kB at the peak · 0 B at the end");
  await clear();
  await viewer.button("Drag deaths").click();
  await viewer.drag("Live bytes", 0.5, 0.7);
  await viewer.summary().toMatch(/^8 kB/);
  await clear();
  await viewer.hover("Lifetimes", 0.9, 3);
  await viewer.tooltip().toBe("Lived 300 µs to 1 ms 8 kB");
  await viewer.click("Lifetimes", 0.9, 3);
  await viewer.text(".chip").toBe("lived 300us..1ms ×");
  await viewer.summary().toMatch(/^8 kB/);
  await viewer.press("ArrowRight");
  await viewer.summary().toMatch(/^1.6 kB/);
  await clear();

  await viewer.page.getByLabel("Never freed").check();
  await viewer.summary().toMatch(/^2.4 kB/);
  await clear();

  // As in `top --metric peak`, the peak is the heap's, and the range goes by birth.
  await viewer.drag("Activity over time", 0.1, 0.9);
  await live().toBe("8 kB at the peak · 0 B at the end");
  await viewer.hover("Live bytes", 0.8, 3);
  await viewer.tooltip().toMatch(/ 0 B$/);
  await clear();
  await viewer.button("Live at the peak").click();
  await own().toBe("83.3% buffer 16.7% cache");
  await viewer.button("Live at the end").click();
  await own().toBe("66.7% cache 33.3% log");
});
