// Loads a file in the real speedscope, from file:// as its own command line does.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Page } from "playwright-core";
import { useBrowser } from "../support/browser";
import { root, scratch } from "../support/run";

export const speedscopeRelease = join(root, "node_modules/speedscope/dist/release");

/** One of a file's profiles, which usually is a thread. Frames of one name count as one function. */
export interface ShownProfile {
  name: string;
  unit: string;
  /** Without idle time, as the Left Heavy and Sandwich views count it. */
  total: number;
  functions: Record<string, { self: number; total: number }>;
}

export interface Shown {
  name: string;
  profiles: ShownProfile[];
  /** The visible rows of the Sandwich view of the first profile shown: total, self and name. */
  table: string[][];
}

interface Exported {
  name: string;
  shared: { frames: { name: string }[] };
  profiles: {
    name: string;
    unit: string;
    events: { type: "O" | "C"; frame: number; at: number }[];
  }[];
}

function addUp(
  { name, unit, events }: Exported["profiles"][number],
  names: string[],
): ShownProfile {
  const functions = new Map<string, { self: number; total: number }>();
  const open: { self: number; total: number }[] = [];
  let now = 0;
  let total = 0;
  for (const { type, frame, at } of events) {
    const innermost = open.at(-1);
    if (innermost) {
      innermost.self += at - now;
      for (const figures of new Set(open)) figures.total += at - now;
      total += at - now;
    }
    now = at;
    const key = names[frame] ?? "";
    const figures = functions.get(key) ?? { self: 0, total: 0 };
    functions.set(key, figures);
    if (type === "O") open.push(figures);
    else open.pop();
  }
  return { name, unit, total, functions: Object.fromEntries(functions) };
}

// The views round their figures, so the exact ones come from speedscope's own export.
async function exportedProfiles(page: Page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Export").first().click(),
  ]);
  const { name, shared, profiles } = JSON.parse(
    readFileSync(await download.path(), "utf8"),
  ) as Exported;
  const names = shared.frames.map((frame) => frame.name);
  return { name, profiles: profiles.map((profile) => addUp(profile, names)) };
}

async function sandwichRows(page: Page) {
  const rows = page.locator("tr:has(td):visible");
  await rows.first().waitFor();
  return rows.evaluateAll((all) =>
    all.map((row) => [...row.children].map((cell) => cell.textContent.trim())),
  );
}

/** Gives the calling test file a speedscope. It picks its importer by the file's name, then by its content. */
export function useSpeedscope() {
  const open = useBrowser({ allowsLogs: true });
  return async (path: string): Promise<Shown> => {
    const loader = join(scratch(), "profile.js");
    const args = [basename(path), readFileSync(path, "base64")].map((text) => JSON.stringify(text));
    writeFileSync(loader, `speedscope.loadFileFromBase64(${args.join(", ")})`);
    const page = await open(
      join(speedscopeRelease, "index.html"),
      `#localProfilePath=${loader}&view=sandwich`,
    );

    const refusal = page.getByText("Something went wrong");
    await page.getByText("Symbol Name").or(refusal).waitFor();
    if (await refusal.isVisible()) throw new Error(`speedscope refuses ${path}.`);
    const loaded = await exportedProfiles(page);
    const isEmpty = loaded.profiles.every(({ total }) => total === 0);
    return { ...loaded, table: isEmpty ? [] : await sandwichRows(page) };
  };
}

/** Each function's self weight over all profiles, without the zeros. */
export function selfWeights({ profiles }: Shown) {
  const sums = new Map<string, number>();
  for (const [name, { self }] of profiles.flatMap(({ functions }) => Object.entries(functions))) {
    if (self !== 0) sums.set(name, (sums.get(name) ?? 0) + self);
  }
  return Object.fromEntries(sums);
}
