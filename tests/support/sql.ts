// Asks flamekit in SQL, and finds the manual's recipes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { flamekit, root } from "./run.ts";

export type Value = string | number | null;

/** The rows of the last statement. An input is a path, or else content to pipe in. */
export function ask(input: string | string[] | Buffer, sql: string, ...args: string[]) {
  const paths = Buffer.isBuffer(input) ? [] : [input].flat();
  const done = flamekit(["query", ...paths, "--json", "--sql", sql, ...args], {
    input: Buffer.isBuffer(input) ? input : "",
  });
  if (done.status !== 0) throw new Error(done.err);
  const last = done.out.trimEnd().split("\n").at(-1) ?? "";
  return (JSON.parse(last) as { rows: Record<string, Value>[] }).rows;
}

export const valuesOf = (rows: Record<string, Value>[]) => rows.map((row) => Object.values(row));

export const manual = readFileSync(join(root, "docs/query.md"), "utf8");

/** By their questions. */
export const RECIPES = new Map(
  [...manual.matchAll(/^### (.*?)\n.*?^```sql\n(.*?)^```/gms)].map(
    ([, question = "", sql = ""]) => [question, sql],
  ),
);

export function recipe(question: string) {
  const sql = RECIPES.get(question);
  if (sql === undefined) throw new Error(`The manual has no recipe "${question}"`);
  return sql;
}

/** A server's two threads, with times in microseconds. Its one slow request reads from the disk. */
export function serverTrace() {
  const span = (tid: number, name: string, ts: number, dur: number, args = {}) => {
    return { ph: "X", pid: 1, tid, cat: "app", name, ts, dur, args };
  };
  const flow = (ph: string, tid: number, ts: number) => {
    return { ph, pid: 1, tid, cat: "app", name: "job", id: 7, ts, bp: "e" };
  };
  const events = [
    { ph: "M", pid: 1, name: "process_name", args: { name: "server" } },
    { ph: "M", pid: 1, tid: 1, name: "thread_name", args: { name: "main" } },
    { ph: "M", pid: 1, tid: 2, name: "thread_name", args: { name: "worker" } },
    ...[0, 20, 40, 60].flatMap((ts) => [
      span(1, "request", ts, 10, { url: "/quick", status: 200 }),
      span(1, "parse", ts + 1, 4),
    ]),
    span(1, "request", 100, 100, { url: "/slow", status: 500, cached: false, share: 0.5 }),
    span(1, "parse", 110, 20),
    span(1, "query", 130, 60),
    span(1, "read", 140, 45),
    flow("s", 1, 135),
    span(2, "Source", 150, 30, { detail: "a.h" }),
    flow("f", 2, 151),
    span(2, "Source", 155, 10, { detail: "b.h" }),
    span(2, "Source", 200, 5, { detail: "b.h" }),
    ...[3, 9.5, 4].map((used, i) => ({ ph: "C", pid: 1, name: "heap", ts: i, args: { used } })),
  ];
  return Buffer.from(JSON.stringify({ traceEvents: events }));
}
