// Drives the viewer as a person does, and reads its figures as text.
import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { type PageOptions, useBrowser } from "../support/browser";

const ROW = 20;

export class Viewer {
  constructor(readonly page: Page) {}

  /** Waits for the page to show it. Cells and lines are joined by spaces. */
  text(where: Locator | string) {
    const locator = typeof where === "string" ? this.page.locator(where) : where;
    return expect.poll(
      async () => (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " ").trim(),
      { timeout: 10_000 },
    );
  }

  summary = () => this.text(".summary");
  tooltip = () => this.text("[role=tooltip]");
  details = () => this.text("aside");
  tabs = () => this.text("[role=tab]");
  rows = (table: string) =>
    this.text(this.page.getByRole("table", { name: table }).locator("tbody tr"));
  found = () => this.text("[role=search] output");
  crumbs = () => this.text(".breadcrumb button");
  /** The name of what has the keyboard's focus. */
  focused = () =>
    expect.poll(() =>
      this.page.evaluate(() => {
        const { ariaLabel, textContent, localName } = document.activeElement!;
        return localName === "body" ? "nothing" : (ariaLabel ?? textContent);
      }),
    );
  stage = (label: string) => this.page.getByRole("application", { name: label });
  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async search(text: string) {
    await this.page.getByRole("searchbox").fill(text);
  }

  /** A share of the way across a stage, in a row from its top; a negative row counts from its bottom. */
  async point(label: string, across: number, row: number): Promise<[number, number]> {
    const { left, top, width, height } = await this.stage(label).evaluate((stage) => {
      const { left, top } = stage.getBoundingClientRect();
      return { left, top, width: stage.clientWidth, height: stage.clientHeight };
    });
    return [left + across * width, top + (row < 0 ? height : 0) + (row + 0.5) * ROW];
  }

  async hover(label: string, across: number, row: number) {
    await this.page.mouse.move(...(await this.point(label, across, row)));
  }

  async click(
    label: string,
    across: number,
    row: number,
    options: { button?: "right"; clickCount?: number } = {},
  ) {
    await this.page.mouse.click(...(await this.point(label, across, row)), options);
  }

  async drag(label: string, from: number, to: number, row = 1) {
    await this.hover(label, from, row);
    await this.page.mouse.down();
    await this.hover(label, (from + to) / 2, row);
    await this.hover(label, to, row);
    await this.page.mouse.up();
  }

  /** The colour that is drawn there, as red, green and blue. */
  async colorAt(label: string, across: number, row: number) {
    return this.stage(label).evaluate(
      (stage, [x, y]) => {
        const canvas = stage.parentElement!.querySelector("canvas")!;
        const { left, top } = canvas.getBoundingClientRect();
        const copy = new OffscreenCanvas(1, 1).getContext("2d")!;
        copy.drawImage(
          canvas,
          Math.round((left - x) * devicePixelRatio),
          Math.round((top - y) * devicePixelRatio),
        );
        return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
      },
      await this.point(label, across, row),
    );
  }

  async save(as: "SVG" | "PNG" | "CSV" | "folded stacks") {
    await this.button(/^Export/).click();
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button(`Save as ${as}`).click(),
    ]);
    return readFileSync(await download.path());
  }

  /** The texts that the main picture draws, with the centre of each on the screen. */
  async labels(label: string) {
    const svg = (await this.save("SVG")).toString();
    const { x = 0, y = 0 } = (await this.stage(label).boundingBox()) ?? {};
    // The heading lies above the picture, at negative heights.
    return [...svg.matchAll(/<text x="([^"]*)" y="([^"-]*)"[^>]*>([^<]*)</g)].map(
      ([, left, top, text]) => ({ text, x: x + Number(left), y: y + Number(top) }),
    );
  }
}

/** Gives the calling test file a way to open pages from file://. */
export function useViewer() {
  const open = useBrowser();
  return async (path: string, fragment = "", options: PageOptions = {}) => {
    const page = await open(path, fragment, { viewport: { width: 1280, height: 800 }, ...options });
    page.setDefaultTimeout(15_000);
    await page.locator("main, [role=alert]").waitFor();
    return new Viewer(page);
  };
}
