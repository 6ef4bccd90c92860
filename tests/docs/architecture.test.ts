// Includes run one way, as the table in docs/architecture.md says.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn } from "../support/docs.ts";
import { root } from "../support/run.ts";

const [page] = filesIn("docs", /^architecture\.md$/);
const rows = [...(page?.text ?? "").matchAll(/^\| `src\/(\w+)\/.*\| ([^|]+) \|$/gm)];
const layers = rows.map(([, name = ""]) => name);
const mayUse = new Map(
  rows.map(([, name = "", uses = ""]) => [name, uses === "nothing" ? [] : uses.split(", ")]),
);
const embeddings = [...(page?.text ?? "").matchAll(/`(\w+)` embeds `(\w+)`/g)].map(
  ([, outer, inner]) => `${outer} ${inner}`,
);

const sources = filesIn("src", /\.(cpp|h)$/);
const includes = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/^#include "(.*)"/gm)].map(([, header = ""]) => ({
    path,
    header,
    from: path.split("/").slice(1),
    to: header.split("/"),
  })),
);
const describe = (found: typeof includes) =>
  found.map(({ path, header }) => `${path} includes ${header}`);

test("the table lists every folder, and a folder uses only those above it", () => {
  expect([...layers].sort()).toEqual(
    [...new Set(sources.map(({ path }) => path.split("/")[1]))].sort(),
  );
  for (const [row, name] of layers.entries()) {
    expect(
      layers.slice(row).filter((later) => mayUse.get(name)?.includes(later)),
      name,
    ).toEqual([]);
  }
});

test("no include runs against it", () => {
  const isAllowed = (from = "", to = "") =>
    from === to ||
    to === "base" ||
    mayUse.get(from)?.includes(to) ||
    (from === "api" && to === "flamekit");
  expect(describe(includes.filter(({ from, to }) => !isAllowed(from[0], to[0])))).toEqual([]);
});

test("the table lists no folder that is not used", () => {
  const isUsed = (name: string, other: string) =>
    includes.some(({ from, to }) => from[0] === name && to[0] === other);
  for (const [name, others] of mayUse)
    expect(
      others.filter((other) => !isUsed(name, other)),
      name,
    ).toEqual([]);
});

test("the formats' groups and shared folders are all described", () => {
  const described = [...(page?.text ?? "").matchAll(/^\| `(\w+)\/` \|/gm)].map(([, name]) => name);
  const folders = sources
    .map(({ path }) => /^src\/formats\/(?:shared\/)?(\w+)\//.exec(path)?.[1])
    .filter(Boolean);
  expect(folders.length).toBeGreaterThan(0);
  expect([...new Set(folders)].filter((name) => !described.includes(name))).toEqual([]);
});

test("a format uses another only where it embeds it", () => {
  const formatOf = ([top, group, name, file]: string[]) =>
    top === "formats" && group !== "shared" && file ? name : undefined;
  const crossings = includes
    .filter(
      ({ from, to }) => from[0] === "formats" && formatOf(to) && formatOf(to) !== formatOf(from),
    )
    .map(({ from, to }) => `${formatOf(from)} ${formatOf(to)}`);
  expect([...new Set(crossings)].sort()).toEqual(embeddings.sort());
});

test("no reader uses the analysis", () => {
  const isOfWriter = (path: string) => /writer\.|folded\/lines\./.test(path);
  expect(
    describe(
      includes.filter(
        ({ path, from, to }) => from[0] === "formats" && to[0] === "analysis" && !isOfWriter(path),
      ),
    ),
  ).toEqual([]);
});

test("every source file that the guides name exists", () => {
  const guides = (page?.text ?? "") + readFileSync(join(root, "CONTRIBUTING.md"), "utf8");
  const named = [...guides.matchAll(/`([\w/]+\.(?:cpp|h|tsx?))`/g)].map(([, path = ""]) => path);
  expect(named.length).toBeGreaterThan(20);
  const exists = (name: string) =>
    name.includes("leafs") ||
    [root, join(root, "web/src/viewer")].some((folder) => existsSync(join(folder, name))) ||
    sources.some(({ path }) => `/${path}`.endsWith(`/${name}`));
  expect(named.filter((name) => !exists(name))).toEqual([]);
});

test("only code in linux/ folders needs Linux", () => {
  const isForLinux = (path: string[]) => /(^|\/)(linux|record\/runtimes)\//.test(path.join("/"));
  expect(describe(includes.filter(({ from, to }) => isForLinux(to) && !isForLinux(from)))).toEqual(
    [],
  );
  const needsLinux =
    /#include <(linux\/|elfutils\/|gelf\.h|sys\/(prctl|syscall|epoll)\.h)|__linux__/;
  expect(
    sources
      .filter(({ path, text }) => !path.includes("/linux/") && needsLinux.test(text))
      .map(({ path }) => path),
  ).toEqual([]);
});

test("only the CTF decoder's folder needs babeltrace's headers", () => {
  expect(
    describe(
      includes.filter(({ from, to }) => to.includes("decoder") && !from.includes("decoder")),
    ),
  ).toEqual([]);
  expect(
    sources.filter(({ text }) => text.includes("#include <babeltrace2/")).map(({ path }) => path),
  ).toEqual(["src/formats/traces/ctf/decoder/babeltrace.h"]);
});

test("the public header shows only the standard library", () => {
  const headers = filesIn("include", /\.h$/).flatMap(
    ({ text }) => text.match(/^#include .*/gm) ?? [],
  );
  expect(headers.length).toBeGreaterThan(0);
  expect(headers.filter((line) => !/^#include (<\w+>|"flamekit\/\w+\.h")$/.test(line))).toEqual([]);
});
