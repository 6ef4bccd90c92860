// Times the viewer in Chromium: node main.mjs FLAMEKIT UNTIMED TIMED..., from the project's root.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { launchChromium } from "../../tests/support/launch";

const [flamekit = "", untimed = "", ...timed] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "flamekit-bench-"));
const pagePath = join(folder, "profile.html");

/** In, sideways, further in, and out again. */
const KEYS = [..."wwwwwddddddddaaaawwwwwwwwddddaaaaaaaasssssssssssss"];

const megabytes = (path: string): string => `${(statSync(path).size / 1e6).toFixed(1)} MB`;
const painted = (page: Page): Promise<unknown> =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

async function withPage<T>(browser: Browser, use: (page: Page) => Promise<T>): Promise<T> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(300_000);
  return use(page).finally(() => page.close());
}

async function secondsOf(work: () => Promise<unknown>): Promise<string> {
  const start = performance.now();
  await work();
  return `${((performance.now() - start) / 1000).toFixed(2)} s`;
}

async function writeAndShow(page: Page, input: string): Promise<void> {
  execFileSync(flamekit, ["-q", input, "-o", pagePath]);
  await page.goto(pathToFileURL(pagePath).href);
  await page.waitForFunction(() => document.querySelector("main canvas"));
  await painted(page);
}

async function loadInSpeedscope(page: Page, input: string): Promise<string> {
  await page.goto(pathToFileURL("node_modules/speedscope/dist/release/index.html").href);
  return secondsOf(async () => {
    await page.locator("input[type=file]").setInputFiles(input);
    await page.getByText("Left Heavy").waitFor();
    await painted(page);
  });
}

/** The script time of each step, in order of size. Rendering is a microtask, so it is included. */
async function stepTimes(page: Page, view: string): Promise<number[]> {
  await page.getByRole("tab", { name: view }).click();
  await painted(page);
  const times = [];
  for (const key of KEYS) {
    times.push(
      await page.evaluate(async (letter) => {
        const start = performance.now();
        dispatchEvent(
          new KeyboardEvent("keydown", { key: letter, code: `Key${letter.toUpperCase()}` }),
        );
        for (let turn = 0; turn < 10; turn++) await Promise.resolve();
        return performance.now() - start;
      }, key),
    );
    await painted(page);
  }
  return times.sort((a, b) => a - b);
}

async function printRow(page: Page, input: string, views: string[]): Promise<void> {
  const cells = [
    `${basename(input)}, ${megabytes(input)}`,
    await secondsOf(() => writeAndShow(page, input)),
    megabytes(pagePath),
  ];
  for (const view of views) {
    const times = await stepTimes(page, view);
    cells.push(
      [0.5, 0.95, 1]
        .map((rank) => times[Math.ceil(rank * times.length) - 1]!.toFixed(1))
        .join(", ") + " ms",
    );
  }
  console.log(`| ${cells.join(" | ")} |`);
}

const browser = await launchChromium();
try {
  console.log(
    "\n| Input | Command to first picture | Page | Flame graph step: median, 95%, worst | Timeline step |\n|---|--:|--:|--:|--:|",
  );
  await withPage(browser, (page) => printRow(page, untimed, ["Flame graph"]));
  for (const input of timed)
    await withPage(browser, (page) => printRow(page, input, ["Flame graph", "Timeline"]));
  console.log(
    `\nspeedscope loads ${basename(untimed)} in ${await withPage(browser, (page) => loadInSpeedscope(page, untimed))}.`,
  );
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
