// The tarball for any Linux, in a root that has nothing else but glibc 2.28.
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectPath, source, tool, totalOf } from "../support/programs.ts";
import { record, samplers } from "../support/recording.ts";
import { flamekit, root, scratch } from "../support/run.ts";

const platform = process.env.FLAMEKIT_PLATFORM ?? "";
const unpacked = join(platform, "unpacked");
const libraries = readdirSync(join(unpacked, "lib/flamekit")).map((name) => `lib/flamekit/${name}`);
const binaries = ["bin/flamekit", "lib/libflamekit.so", ...libraries];

/** A folder with `program` in it, built for that glibc. */
function built(file: string) {
  const cwd = scratch();
  tool(cwd, process.env.CC ?? "", "-O2", "-g", "-w", "-pthread", file, "-ldl", "-o", "program");
  return cwd;
}

test("the root has glibc 2.28, and none of the machine's programs", () => {
  const cwd = scratch();
  expect(record(cwd, ["--", "/lib64/libc.so.6"]).out).toContain("release version 2.28");
  expect(flamekit(["record", "--", "/bin/sh", "-c", ":"], { cwd }).status).not.toBe(0);
});

test.for(binaries)("%s asks for no newer glibc, and has no path of the build", (file) => {
  const headers = tool(unpacked, "objdump", "-p", file);
  const wanted = [...headers.matchAll(/ GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor));
  expect(Math.max(...wanted)).toBeLessThanOrEqual(28);
  const folders = /R(?:UN)?PATH +(.*)/.exec(headers)?.[1]?.split(":") ?? [];
  expect(folders.filter((folder) => !folder.startsWith("$ORIGIN"))).toEqual([]);
  expect(readFileSync(join(unpacked, file)).includes(join(platform, ".."))).toBe(false);
});

test("draws the README's picture", () => {
  const cwd = scratch();
  copyFileSync(join(root, "examples/search.perf.gz"), join(cwd, "search.perf.gz"));
  expect(flamekit(["search.perf.gz"], { cwd }).out).toMatch(/<svg.*checksum/s);
});

test.for(samplers)("records with $sampler", ({ flags }) => {
  const { fold } = record(built(source("paths.c")), [...flags, "./program", "outer", "threads"]);
  expectPath(fold(), ";inner;", /;_start;.*;main;outer;inner;spin/);
  expectPath(fold(), ";worker;", /^worker;[^;]+;[^;]+;worker;spin/);
});

test("records every byte of the heap", () => {
  const cwd = built(join(root, "bench/subjects/churn.c"));
  const { fold } = record(cwd, ["--heap=exact", "./program"]);
  const own = /;(churn|lose_buffers|build_index) /;
  expect(totalOf(fold("--metric", "allocated"), own)).toBe(701_326_592);
  expect(totalOf(fold("--metric", "peak"), own)).toBe(201_326_592);
  expect(totalOf(fold("--metric", "live"), ";main;lose_buffers ")).toBe(67_108_864);
});

test("reads the CTF that it writes", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "stacks"), "main;grind 7\n");
  expect(flamekit(["stacks", "-o", "trace.ctf"], { cwd }).status).toBe(0);
  const { out, err } = flamekit(["trace.ctf", "--to", "folded", "--by", "none"], { cwd });
  expect(out, err).toBe("main;grind 7\n");
});

test("brings along what a zip and SQL need", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "stacks"), "main;grind 7\n");
  tool(cwd, "zip", "-q", "stacks.zip", "stacks");
  expect(flamekit(["stacks.zip", "--to", "folded"], { cwd }).out).toBe("main;grind 7\n");
  const { out, err } = flamekit(["query", "stacks", "--sql", "select 6 * 7"], { cwd });
  expect(out, err).toContain("42");
});
