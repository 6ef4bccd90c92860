// The viewer's timeline.
import { describe, expect, test } from "vitest";
import { SERVER, SPANS, writePage } from "../support/page";
import { useViewer, type Viewer } from "./viewer";

const open = useViewer();
const TIMELINE = "Timeline";
/** The rows of `SPANS`, under the axis and the heading of its process. */
const [REQUEST, QUERY, READY, HEAP] = [2, 3, 5, 6];
/** The share of the width that the headings take: those of `SPANS`, and short ones. */
const [HEADINGS, SHORT_HEADINGS] = [0.226, 0.135];

const openSpans = (fragment = "", input = SPANS) =>
  open(writePage(input), `#view=timeline${fragment}`);
/** A share of the window, as a share of the stage. */
const at = (share: number, headings = HEADINGS) => headings + share * (1 - headings);
const inSight = (viewer: Viewer) => viewer.text(viewer.page.getByLabel("In sight"));
const announced = (viewer: Viewer) =>
  expect.poll(() => viewer.page.locator("main [aria-live=polite]").textContent());
const drawn = async (viewer: Viewer) => (await viewer.labels(TIMELINE)).map(({ text }) => text);
const group = (viewer: Viewer, name: string) => viewer.page.getByRole("group", { name });

describe("tracks", () => {
  test("have spans, their arguments, instants and counters", async () => {
    const viewer = await openSpans();
    expect(await drawn(viewer)).toEqual(
      expect.arrayContaining(["shop", "front", "back", "request", "flush"]),
    );
    await viewer.click(TIMELINE, at(0.2), QUERY);
    await viewer.details().toContain("THIS SPAN Start 100 µs Duration 200 µs Track front 2 rows 3");
    await viewer.click(TIMELINE, at(0.05), REQUEST);
    await viewer.details().toContain("Duration 400 µs Self 200 µs");
    await viewer.hover(TIMELINE, at(0.7), HEAP);
    await viewer.tooltip().toBe("heap: used 20");
    await viewer.hover(TIMELINE, 0.05, REQUEST);
    await viewer.tooltip().toBe("front 2 Busy 800 µs 80%");
    await viewer.click(TIMELINE, at(0.8), READY);
    await viewer.details().toContain("THIS EVENT Time 800 µs");
  });

  test("choose a function without the zoom of the last one's callees", async () => {
    const viewer = await openSpans("&function=flush&callees=__0_0.1");
    await viewer.click(TIMELINE, at(0.05), REQUEST);
    await viewer.details().toMatch(/^request /);
    expect(await viewer.page.evaluate(() => location.hash)).not.toContain("callees");
  });

  test("show samples as a flame chart", async () => {
    const viewer = await open(writePage(SERVER), "#view=timeline&window=..100ms");
    await viewer.hover(TIMELINE, at(0.3, SHORT_HEADINGS), 3);
    await viewer.tooltip().toMatch(/^parse .* For 60 ms$/);
  });

  test("name the frames of a thread that keeps losing its CPU", async () => {
    const sample = (_: unknown, index: number) =>
      `cc 7/7 ${(1 + index / 250).toFixed(6)}: 1000000 cpu-clock:\n\t1 parse (/bin/cc)\n\n`;
    const viewer = await openSpans("", Array.from({ length: 100 }, sample).join(""));
    expect((await drawn(viewer)).filter((text) => text === "parse")).toHaveLength(1);
  });

  test("fold to their innermost spans, which Back undoes and a reload keeps", async () => {
    const viewer = await openSpans();
    const rowHolds = async (name: RegExp) => {
      await viewer.hover(TIMELINE, at(0.1), 0);
      await viewer.hover(TIMELINE, at(0.2), REQUEST);
      await viewer.tooltip().toMatch(name);
    };
    await viewer.click(TIMELINE, 0.05, REQUEST);
    await rowHolds(/^query/);
    await viewer.page.reload();
    await rowHolds(/^query/);
    await viewer.page.goBack();
    await rowHolds(/^request/);
  });

  test("stay on top when they are pinned, are saved as they are in sight, and keep their place", async () => {
    const crowd = Array.from({ length: 60 }, (_, index) => ({
      ph: "X",
      pid: 1,
      tid: index + 1,
      name: `job${index + 1}`,
      ts: 0,
      dur: 1000 - index,
    }));
    const viewer = await openSpans("", JSON.stringify(crowd));
    await viewer.click(TIMELINE, at(0.5), 4);
    await viewer.press("p", ...Array<string>(70).fill("PageDown"));
    await announced(viewer).toBe("Thread 60");
    await viewer.hover(TIMELINE, at(0.5), 1);
    await viewer.tooltip().toMatch(/^job3 /);
    await viewer.hover(TIMELINE, 0.05, 2);
    await viewer.tooltip().toMatch(/^Process 1 /);
    await viewer.hover(TIMELINE, at(0.5), 3);
    await viewer.tooltip().toMatch(/^job[2-5]\d /);
    const inSightBefore = await drawn(viewer);
    expect(inSightBefore).toEqual(expect.arrayContaining(["job3", "Process 1", "Thread 60"]));
    expect(inSightBefore).not.toContain("job1");
    await viewer.page.getByRole("tab", { name: "Functions" }).click();
    await viewer.page.getByRole("tab", { name: TIMELINE }).click();
    await expect.poll(() => drawn(viewer)).toEqual(inSightBefore);
  });

  test("are coloured by name or category, and waits are grey", async () => {
    const spans = [
      ["read", "io"],
      ["write", "io"],
      ["sum", "cpu"],
      ["sleep", "eio.suspend"],
    ].map(([name, cat], index) => ({ ph: "X", name, cat, ts: index * 100, dur: 100 }));
    const viewer = await openSpans(
      "",
      JSON.stringify(spans.map((span) => ({ pid: 1, tid: 2, ...span }))),
    );
    const colors = () =>
      Promise.all(
        [0.2, 0.45, 0.7, 0.95].map((share) =>
          viewer.colorAt(TIMELINE, at(share, SHORT_HEADINGS), 2),
        ),
      );
    const distinct = async () => new Set((await colors()).map(String)).size;
    await expect.poll(distinct).toBe(4);
    const wait = (await colors())[3]!;
    expect(Math.max(...wait) - Math.min(...wait)).toBeLessThan(12);
    await viewer.page.getByLabel("Colour").selectOption("category");
    await expect.poll(distinct).toBe(3);
    await viewer.text(".legend").toBe("io cpu waiting");
  });
});

describe("the window", () => {
  test("zooms down to nanoseconds, and pans", async () => {
    const viewer = await openSpans();
    await viewer.hover(TIMELINE, at(0.5), REQUEST);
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
    const viewer = await openSpans("&window=..100us");
    await viewer.click("Minimap", 0.85, 0);
    await viewer.hover(TIMELINE, at(0.5), REQUEST);
    await viewer.tooltip().toBe("request Start 600 µs Duration 400 µs path /pay");
  });

  test("stops zooming where times were rounded", async () => {
    const viewer = await open(
      writePage(SERVER, "--page-events", "500"),
      "#view=timeline&window=1s..1.001s",
    );
    await viewer.text(".legend").toContain("The heaviest stack of each 100 ms");
    await inSight(viewer).toBe("2 s in sight");
  });

  test("zooms to the selection", async () => {
    const viewer = await openSpans("&time=100us..350us");
    await viewer.button("Zoom to selection").click();
    await inSight(viewer).toBe("250 µs in sight");
    await viewer.page.goBack();
    await inSight(viewer).toBe("1 ms in sight");
    await viewer.press("z");
    await inSight(viewer).toBe("250 µs in sight");
  });

  test("unfolds all that is inside a span that it zooms to", async () => {
    const spans = Array.from({ length: 60 }, (_, index) => ({
      ph: "X",
      pid: 1,
      tid: 2 + (index % 2),
      name: `call${index >> 1}`,
      ts: index,
      dur: 1000 - 2 * index,
    }));
    const viewer = await openSpans("", JSON.stringify(spans));
    expect(await drawn(viewer)).not.toContain("call21");
    await viewer.click(TIMELINE, at(0.5), 2);
    await viewer.press("Enter");
    await expect.poll(() => drawn(viewer)).toContain("call21");
  });

  test("selects a range with a drag", async () => {
    const viewer = await openSpans();
    await viewer.drag(TIMELINE, at(0.25), at(0.5));
    // Each end falls on a whole pixel, which is 1.3 µs.
    await viewer.summary().toMatch(/^(24[7-9]|25[0-3]) µs · /);
  });
});

describe("a search", () => {
  test("goes from match to match, however short", async () => {
    const viewer = await openSpans("&search=query");
    await viewer.press("n", "n");
    await viewer.details().toContain("Start 700 µs Duration 40 ns");
    await inSight(viewer).toBe("160 ns in sight");
    await viewer.press("Shift+N");
    await viewer.details().toContain("Start 100 µs");
    await inSight(viewer).toBe("800 µs in sight");
  });

  test("starts from what is in sight as it is typed, and Back undoes it", async () => {
    const viewer = await openSpans("&window=500us..");
    await viewer.page.getByRole("searchbox").pressSequentially("request");
    await viewer.text(".search output").toMatch(/^2 of 2/);
    await viewer.details().toContain("path /pay");
    await viewer.page.goBack();
    await viewer.details().not.toContain("THIS SPAN");
  });

  test.each([
    ["/pay", "path /pay"],
    ["ready", "Time 800 µs"],
  ])("for %s unfolds what hides its match", async (text, fact) => {
    const viewer = await openSpans(`&search=${text}`);
    await viewer.click(TIMELINE, 0.05, 1);
    expect(await drawn(viewer)).not.toContain("front");
    await viewer.press("n");
    await viewer.details().toContain(fact);
    expect(await drawn(viewer)).toContain("front");
  });
});

describe("the details", () => {
  /** Ten spans, each 1 ms after the last, of 10 to 100 µs. */
  const JOBS = JSON.stringify(
    [3, 10, 1, 7, 5, 2, 9, 4, 8, 6].map((size, index) => ({
      ph: "X",
      pid: 1,
      tid: 1 + (index % 2),
      name: "job",
      ts: index * 1000,
      dur: size * 10,
      args: { url: "x".repeat(300) },
    })),
  );

  test("lead to the slowest and to each percentile", async () => {
    const viewer = await openSpans("&function=job", JOBS);
    await viewer
      .details()
      .toContain("10 SPANS OF THIS NAME Least 10 µs Median 50 µs 90% 90 µs 99% 100 µs");
    await group(viewer, "Slowest").getByRole("button").first().click();
    await viewer.details().toContain("Start 1 ms Duration 100 µs");
    await viewer.button(/^Median/).click();
    await viewer.details().toContain("Start 4 ms Duration 50 µs");
    await viewer.button(/^1 of 10 µs/).click();
    await viewer.details().toContain("Start 2 ms Duration 10 µs");
    expect(
      await viewer.page.locator("aside").evaluate((aside) => aside.scrollWidth - aside.clientWidth),
    ).toBe(0);
    await viewer.page.goBack();
    await viewer.details().toContain("Start 4 ms Duration 50 µs");
  });

  test.each([
    ["time=2ms..5ms", "3 SPANS OF THIS NAME Least 10 µs Median 50 µs 90% 70 µs"],
    ["thread=1", "5 SPANS OF THIS NAME Least 10 µs Median 50 µs 90% 90 µs"],
  ])("follow %s", async (selection, figures) => {
    const viewer = await openSpans("&function=job", JOBS);
    await viewer.button(/^99%/).click();
    await viewer.details().toContain("THIS SPAN Start 1 ms");
    await viewer.page.evaluate((more) => (location.hash += `&${more}`), selection);
    await viewer.details().toContain(figures);
    await viewer.details().not.toContain("THIS SPAN");
  });
});

test("the keys walk, fold, pin and zoom, and say where they are", async () => {
  const viewer = await openSpans();
  await viewer.stage(TIMELINE).focus();
  const steps = [
    ["ArrowDown", /^shop 1, unfolded$/],
    ["ArrowDown", /^front 2, unfolded$/],
    ["ArrowDown", /^request.*\/cart.*on front 2$/],
    ["ArrowRight", /^request.*\/pay/],
    ["ArrowDown", /^query.*40 ns/],
    [",", /^query.*200 µs/],
    ["ArrowUp", /^request.*\/cart/],
    ["Enter", /^request/],
    ["PageDown", /^back 3, unfolded$/],
    ["Space", /^back 3, folded$/],
    ["p", /^back 3, folded, pinned$/],
  ] as const;
  for (const [key, words] of steps) {
    await viewer.press(key);
    await announced(viewer).toMatch(words);
  }
  await inSight(viewer).toBe("500 µs in sight");
  await viewer.press("Backspace");
  await inSight(viewer).toBe("1 ms in sight");
  expect(await viewer.stage(TIMELINE).evaluate((stage) => stage === document.activeElement)).toBe(
    true,
  );
});

describe("flows", () => {
  /** `post` on one thread leads to `run` on another, and that to `reply` on the first. */
  const chain = (id: number, from: number) =>
    [
      { ph: "X", tid: 1, name: "post", ts: from, dur: 200 },
      { ph: "X", tid: 2, name: "run", ts: from + 400, dur: 200 },
      { ph: "X", tid: 1, name: "reply", ts: from + 800, dur: 200 },
      { ph: "s", tid: 1, name: "task", cat: "c", id, ts: from + 100 },
      { ph: "t", tid: 2, name: "task", cat: "c", id, ts: from + 400 },
      { ph: "f", tid: 1, name: "task", cat: "c", id, ts: from + 800, bp: "e" },
    ].map((event) => ({ pid: 1, ...event }));
  const chains = (count: number) =>
    JSON.stringify(Array.from({ length: count }, (_, id) => chain(id, id * 1000)).flat());
  const arrowheads = async (viewer: Viewer) =>
    (await viewer.save("SVG")).toString().match(/l-[58]-[\d.]+v\dz/g)?.length ?? 0;

  test("are followed by the keys, the details and a click", async () => {
    const viewer = await openSpans("", chains(1));
    await viewer.click(TIMELINE, at(0.05, SHORT_HEADINGS), 2);
    await viewer.details().toContain("LEADS TO ] run 300 µs later");
    await viewer.press("]", "]");
    await announced(viewer).toMatch(/^reply/);
    await group(viewer, "Follows from").getByRole("button").click();
    await announced(viewer).toMatch(/^run/);
    await viewer.click(TIMELINE, at(0.25, SHORT_HEADINGS), 2.5);
    await announced(viewer).toMatch(/^post/);
  });

  test("are all drawn only where they are few", async () => {
    const viewer = await openSpans("", chains(500));
    expect(await arrowheads(viewer)).toBe(0);
    await viewer.page.evaluate(() => (location.hash += "&window=..3ms"));
    await inSight(viewer).toBe("3 ms in sight");
    expect(await arrowheads(viewer)).toBe(6);
    await viewer.page.getByLabel("Flows").uncheck();
    await viewer.click(TIMELINE, at(0.5, SHORT_HEADINGS), 3);
    await announced(viewer).toMatch(/^run/);
    expect(await arrowheads(viewer)).toBe(2);
  });
});
