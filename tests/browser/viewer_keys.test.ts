// The viewer without a mouse.
import { expect, test } from "vitest";
import { HEAP, SERVER, writePage } from "../support/page";
import { useViewer } from "./viewer";

const open = useViewer();

test("a function is found, focused on and let go, and the focus is never lost", async () => {
  const viewer = await open(writePage(SERVER));
  await viewer.press("/", "l", "e", "x");
  await viewer.details().toMatch(/^lex /);
  await viewer.press("Escape");
  await viewer.focused().toBe("Flame graph");
  await viewer.press("f");
  await viewer.summary().toContain("350 samples");
  await viewer.page.locator(".chip").focus();
  await viewer.press("Enter");
  await viewer.summary().toContain("1,000 samples");
  await viewer.focused().toBe("Flame graph");
});

test("g leads to the side panel, whose lists are walked and followed, and on to the strip", async () => {
  const viewer = await open(writePage(SERVER), "#by=none");
  await viewer.details().toMatch(/^HEAVIEST PATH/);
  await viewer.press("1", "g");
  await viewer.focused().toBe("main");
  await viewer.press("ArrowDown", "Enter");
  await viewer.details().toMatch(/^render /);
  await viewer.focused().toBe("main");
  await viewer.press("g");
  await viewer.focused().toBe("Activity over time");
  await viewer.press("ArrowRight");
  await viewer.summary().toContain("100 samples");
});

test("a long table is one stop for Tab", async () => {
  const stacks = Array.from({ length: 500 }, (_, index) => `f${index} ${1000 - index}\n`);
  const viewer = await open(writePage(stacks.join("")));
  await viewer.press("2");
  await viewer.focused().toBe("f0");
  await viewer.press("PageDown", "ArrowDown");
  await viewer.details().toMatch(/^f21 /);
  await viewer.press("Tab");
  await viewer.focused().toBe("Show more of the 500 functions");
  await viewer.press("Tab");
  await viewer.focused().toBe("Callers");
});

test("menus open by a key, and give the focus back", async () => {
  const viewer = await open(writePage(SERVER));
  await viewer.press("1", "Shift+F", "l", "e", "x", "Enter", "ArrowDown", "Space");
  await viewer.text(".chip").toBe("focus lex × No idle stacks ×");
  await viewer.press("Escape");
  await viewer.focused().toBe("Flame graph");
  await viewer.press("e", "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  await viewer.text("dialog h2").toContain("This view as a command");
  await viewer.press("Escape");
  await viewer.focused().toBe("Flame graph");
  await viewer.press("?");
  await viewer.text("dialog").toContain("Collapse recursion");
});

test("the call graph is walked along its calls", async () => {
  const viewer = await open(writePage(SERVER), "#function=main");
  await viewer.press("5", "ArrowDown", "ArrowDown");
  await viewer.details().toMatch(/^paint /);
  await viewer.press("ArrowUp");
  await viewer.text("[aria-live]").toMatch(/^render /);
});

test("two ranges of the heat map are compared", async () => {
  const viewer = await open(writePage(SERVER));
  await viewer.press("3", "ArrowRight", "Enter", ...Array<string>(12).fill("ArrowRight"), "Enter");
  await viewer.text("[role=tab][aria-selected=true]").toBe("Diff");
  await viewer.rows("Changes").toMatch(/less lex/);
  await viewer.focused().toBe("Flame graph");
});

test.each(["time=5s..", "time=..1ns", "time=1ms..1001us&born=9s..&lived=..1ns", "base=..&time=.."])(
  "no chip shows NaN, from %s on",
  async (range) => {
    const viewer = await open(writePage(HEAP), `#view=memory&${range}`);
    for (const chart of ["Activity over time", "Live bytes", "Lifetimes"]) {
      await viewer.stage(chart).focus();
      for (const key of ["ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft"]) {
        await viewer.press(key);
        expect(await viewer.page.locator("#app").innerText()).not.toMatch(/NaN|Infinity|undefined/);
      }
    }
    await viewer.text(".chip").toMatch(/^(compared with .*)?time \d/);
  },
);
