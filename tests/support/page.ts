// Profiles with round figures, and their pages.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { readPage } from "../../web/src/viewer/data/page";
import { collect, large, location, memtrace, miss } from "./memtrace";
import { flamekit, scratch } from "./run";

/**
 * `perf script` text of 1,000 samples of 10 ms. In the first five seconds, and in the last five:
 *
 *   server  main;parse;lex          3 s    0.5 s   on lines 12 and 13, the first in one sample of ten
 *   server  main;render;paint       1 s    3.5 s
 *   server  main;render;walk;walk   0.5 s  0.5 s
 *   worker  run;compress            0.5 s  0.5 s
 */
export const SERVER = Array.from({ length: 1000 }, (_, index) => {
  const [turn, lexTurns] = [index % 10, index < 500 ? 6 : 1];
  const stack =
    turn < lexTurns
      ? "main parse lex"
      : turn < 8
        ? "main render paint"
        : turn === 8
          ? "main render walk walk"
          : "run compress";
  const place = (name: string) =>
    name === "lex" ? `  /build/lex.c:${turn === 0 ? 12 : 13}\n` : "";
  const frames = stack
    .split(" ")
    .reverse()
    .map((name) => `\t1 ${name} (/bin/server)\n${place(name)}`);
  return `${turn === 9 ? "worker 7/8" : "server 7/7"} ${(100 + index / 100).toFixed(6)}: 10000000 cpu-clock:\n${frames.join("")}\n`;
}).join("");

/** One millisecond. `request` runs from 0 to 400 µs and from 600 µs on, with a `query` in each. */
export const SPANS = JSON.stringify(
  [
    { ph: "M", name: "process_name", args: { name: "shop" } },
    { ph: "M", tid: 2, name: "thread_name", args: { name: "front" } },
    { ph: "M", tid: 3, name: "thread_name", args: { name: "back" } },
    { ph: "X", tid: 2, name: "request", ts: 0, dur: 400, args: { path: "/cart" } },
    { ph: "X", tid: 2, name: "query", ts: 100, dur: 200, args: { rows: 3 } },
    { ph: "X", tid: 2, name: "request", ts: 600, dur: 400, args: { path: "/pay" } },
    { ph: "X", tid: 2, name: "query", ts: 700, dur: 0.04, args: { rows: 0 } },
    { ph: "X", tid: 3, name: "flush", ts: 400, dur: 200 },
    { ph: "i", tid: 3, name: "ready", ts: 800 },
    { ph: "C", name: "heap", ts: 0, args: { used: 50 } },
    { ph: "C", name: "heap", ts: 500, args: { used: 20 } },
  ].map((event) => ({ pid: 1, ...event })),
);

/** `cache` takes 1.6 kB at 0 for good, `buffer` 8 kB from 200 to 600 µs, and `log` 800 B at 1 ms. */
export const HEAP = memtrace([
  {
    events: [
      ...["cache", "buffer", "log"].map((name, index) =>
        location(index + 1, { file: index === 0 ? "x.ml" : 0, name }),
      ),
      large(0, 100, 0, miss(1)),
      large(200, 500, 0, miss(2)),
      collect(600, 0),
      large(1000, 50, 0, miss(3)),
    ],
  },
]);

/** Returns the path of `profile.html`, in a folder of its own. */
export function writePage(input: string | Buffer, ...args: string[]) {
  const cwd = scratch();
  writeFileSync(join(cwd, "input"), input);
  const { status, err } = flamekit(["input", ...args, "-o", "profile.html"], { cwd });
  expect(status, err).toBe(0);
  return join(cwd, "profile.html");
}

/** What the page's own code reads from it. */
export function dataOf(path: string) {
  const html = readFileSync(path, "utf8");
  return readPage((id) => new RegExp(`<script id="${id}"[^>]*>([^<]*)<`).exec(html)?.[1] ?? "");
}
