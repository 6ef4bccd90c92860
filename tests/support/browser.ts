// Opens pictures and pages in Chromium.
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium";

/** Gives the calling test file a browser. A page that logs an error or asks the network fails its test. */
export function useBrowser({ allowsLogs = false } = {}) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  return async (path: string, fragment = "", options: BrowserContextOptions = {}) => {
    const page = await browser.newPage({ viewport: { width: 1032, height: 600 }, ...options });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (!allowsLogs || message.type() === "error") faults.push(message.text());
    });
    page.on(
      "request",
      (request) => request.url().startsWith("file:") || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(pathToFileURL(path).href + fragment);
    return page;
  };
}
