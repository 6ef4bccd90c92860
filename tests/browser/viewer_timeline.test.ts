// The viewer's timeline.
import { describe, expect, test } from "vitest";
import { SERVER, SPANS, writePage } from "../support/page";
import { useViewer, type Viewer } from "./viewer";

const open = useViewer();

describe("the timeline", () => {
  const TIMELINE = "Timeline";
  const inSight = (viewer: Viewer) => viewer.text(viewer.page.getByLabel("In sight"));

  test("has threads side by side, with spans, their arguments, instants and counters", async () => {
    const viewer = await open(writePage(SPANS), "#view=timeline");
    expect((await viewer.labels(TIMELINE)).map(({ text }) => text)).toEqual(
      expect.arrayContaining(["front (2)", "back (3)", "shop (1)", "request", "flush"]),
    );
    await viewer.click(TIMELINE, 0.2, 3);
    await viewer.details().toContain("THIS SPAN Start 100 µs Duration 200 µs rows 3");
    await viewer.hover(TIMELINE, 0.8, 5);
    await viewer.tooltip().toBe("ready Time 800 µs");
    await viewer.hover(TIMELINE, 0.7, 8);
    await viewer.tooltip().toBe("heap: used 20");
    await viewer.button("Collapse").click();
    await viewer.hover(TIMELINE, 0.5, 5);
    await viewer.tooltip().toMatch(/^flush Start 400 µs/);
  });

  test("zooms down to nanoseconds, and pans", async () => {
    const viewer = await open(writePage(SPANS), "#view=timeline");
    await viewer.hover(TIMELINE, 0.5, 2);
    await viewer.press("w");
    await inSight(viewer).toBe("714 µs in sight");
    await viewer.press("d", "d", "m");
    await viewer.text(".chip").toMatch(/^time 0.29 ms – 1.00 ms/);
    await viewer.page.mouse.wheel(0, -50);
    await inSight(viewer).toBe("505 µs in sight");
    await viewer.press(...Array<string>(40).fill("w"));
    await inSight(viewer).toBe("10 ns in sight");
    await viewer.button("Show all").click();
    await inSight(viewer).toBe("1 ms in sight");
  });

  test("follows the minimap", async () => {
    const viewer = await open(writePage(SPANS), "#view=timeline&window=..100us");
    await viewer.click("Minimap", 0.85, 0);
    await viewer.hover(TIMELINE, 0.5, 2);
    await viewer.tooltip().toBe("request Start 600 µs Duration 400 µs path /pay");
  });

  test("goes from match to match, however short", async () => {
    const viewer = await open(writePage(SPANS), "#view=timeline&search=query");
    await viewer.press("n", "n");
    await viewer.details().toContain("Start 700 µs Duration 40 ns");
    await inSight(viewer).toBe("160 ns in sight");
    await viewer.press("Shift+N");
    await viewer.details().toContain("Start 100 µs");
  });

  test("selects a range, which cuts spans", async () => {
    const viewer = await open(writePage(SPANS), "#view=timeline");
    await viewer.drag(TIMELINE, 0.25, 0.5);
    await viewer.summary().toBe("250 µs · 25% of 1 ms");
    await viewer.details().toBe("MOST SELF COST 40.0% request 40.0% flush 20.0% query");
  });

  test("shows samples as a flame chart", async () => {
    const viewer = await open(writePage(SERVER), "#view=timeline&window=..100ms");
    await viewer.hover(TIMELINE, 0.3, 3);
    await viewer.tooltip().toMatch(/^parse .* For 60 ms$/);
  });
});
