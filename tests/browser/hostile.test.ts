// A hostile profile in a real browser. An error, a request or a dialog fails the test.
import { join } from "node:path";
import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { HOSTILE, profileOf } from "../support/hostile.ts";
import { flamekit, scratch } from "../support/run.ts";

const open = useBrowser();

async function opened(name: string) {
  const path = join(scratch(), name);
  flamekit(["-o", path, "--by", "thread", "--title", HOSTILE], { input: profileOf(HOSTILE) });
  return open(path);
}

test("the SVG shows its names as text", async () => {
  const page = await opened("out.svg");
  await page.locator("text:visible", { hasText: "HYPERLINK" }).last().hover({ force: true });
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.title()).not.toBe("obeyed");
});

test("each view of the page shows its names as text", async () => {
  const page = await opened("out.html");
  await page.getByRole("tab").first().waitFor();
  const tabs = await page.getByRole("tab").all();
  expect(tabs.length).toBeGreaterThan(3);
  for (const tab of tabs) {
    await tab.click();
    expect(await page.locator("img").count()).toBe(0);
  }
  expect(await page.title()).toContain("<script>");
});
