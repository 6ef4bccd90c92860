// Opens pictures and pages in the browser that the Vitest project names.
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, expect, inject, onTestFinished } from "vitest";
import { isMereNote, mendPage } from "./firefox_quirks";
import { launchChromium, launchFirefox } from "./launch";

declare module "vitest" {
  interface ProvidedContext {
    browser?: "firefox";
  }
}

/** What both browsers can be told. Firefox ignores some other options without a word. */
export type PageOptions = Pick<
  BrowserContextOptions,
  "colorScheme" | "deviceScaleFactor" | "permissions" | "viewport"
>;

/** Gives the calling test file a browser. A page that logs an error or asks the network fails its test. */
export function useBrowser({ allowsLogs = false } = {}) {
  const isFirefox = inject("browser") === "firefox";
  let browser: Browser;
  beforeAll(async () => {
    browser = await (isFirefox ? launchFirefox() : launchChromium());
  });
  afterAll(() => browser.close());

  return async (path: string, fragment = "", options: PageOptions = {}) => {
    const page = await browser.newPage({ viewport: { width: 1032, height: 600 }, ...options });
    if (isFirefox) await page.addInitScript(mendPage);
    const faults: string[] = [];
    page.on("pageerror", (error) => isMereNote(error) || faults.push(error.message));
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
