// Includes run one way, as the table in docs/architecture.md says.
import { expect, test } from "vitest";
import { filesIn } from "../support/docs.ts";

const [page] = filesIn("docs", /^architecture\.md$/);
const rows = [...(page?.text ?? "").matchAll(/^\| `src\/(\w+)\/.*\| ([^|]+) \|$/gm)];
const layers = rows.map(([, name = ""]) => name);
const mayUse = new Map(rows.map(([, name = "", uses = ""], row) => [name, uses === "all the above" ? layers.slice(0, row) : uses.split(", ")]));
const embeddings = [...(page?.text ?? "").matchAll(/`(\w+)` embeds `(\w+)`/g)].map(([, outer, inner]) => `${outer} ${inner}`);

const sources = filesIn("src", /\.(cpp|h)$/);
const includes = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/^#include "(.*)"/gm)].map(([, header = ""]) => ({ path, header, from: path.split("/").slice(1), to: header.split("/") })),
);
const describe = (found: typeof includes) => found.map(({ path, header }) => `${path} includes ${header}`);

test("the table lists every folder, and a folder uses only those above it", () => {
  expect([...layers].sort()).toEqual([...new Set(sources.map(({ path }) => path.split("/")[1]))].sort());
  for (const [row, name] of layers.entries()) {
    expect(layers.slice(row).filter((later) => mayUse.get(name)?.includes(later)), name).toEqual([]);
  }
});

test("no include runs against it", () => {
  const isAllowed = (from = "", to = "") => from === to || mayUse.get(from)?.includes(to) || (from === "api" && to === "flamekit");
  expect(describe(includes.filter(({ from, to }) => !isAllowed(from[0], to[0])))).toEqual([]);
});

test("a format uses another only where it embeds it", () => {
  const isFormat = (parts: string[]) => parts[0] === "formats" && parts.length > 2;
  const crossings = includes.filter(({ from, to }) => isFormat(from) && isFormat(to) && from[1] !== to[1] && to[1] !== "common");
  expect([...new Set(crossings.map(({ from, to }) => `${from[1]} ${to[1]}`))].sort()).toEqual(embeddings.sort());
});

test("only code in linux/ folders needs Linux", () => {
  expect(describe(includes.filter(({ from, to }) => to.includes("linux") && !from.includes("linux")))).toEqual([]);
  const needsLinux = /#include <(linux\/|elfutils\/|gelf\.h|sys\/(prctl|syscall|epoll)\.h)|__linux__/;
  expect(sources.filter(({ path, text }) => !path.includes("/linux/") && needsLinux.test(text)).map(({ path }) => path)).toEqual([]);
});

test("the public header shows only the standard library", () => {
  const headers = filesIn("include", /\.h$/).flatMap(({ text }) => text.match(/^#include .*/gm) ?? []);
  expect(headers.length).toBeGreaterThan(0);
  expect(headers.filter((line) => !/^#include <\w+>$/.test(line))).toEqual([]);
});
