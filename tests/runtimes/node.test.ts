// flamekit record, on the Node that runs the tests.
import { copyFileSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectPath, source } from "../support/programs.ts";
import { ready, record, samplers } from "../support/recording.ts";
import { run, scratch } from "../support/run.ts";
import { expectLive } from "../support/terminal.ts";

const node = process.execPath;
const mapOf = (pid: string) => `/tmp/perf-${pid}.map`;
const logsIn = (folder: string) =>
  readdirSync(folder, { recursive: true }).filter((name) => String(name).includes("isolate-"));

test.for(samplers)("a function is one frame, and no file is left, with $sampler", ({ flags }) => {
  const cwd = scratch();
  mkdirSync(join(cwd, "some é/other"), { recursive: true });
  copyFileSync(source("tiers.mjs"), join(cwd, "some é/tiers.mjs"));
  const script = 'cd "some é" && "$0" --no-turbo-inlining tiers.mjs other';
  const done = record(cwd, [...flags, "--", "sh", "-c", script, node], {
    NODE_OPTIONS: "--title=mine",
  });
  expect(done.out).toMatch(/^\d+ mine\n$/);
  expect(existsSync(mapOf(done.out.split(" ")[0] ?? ""))).toBe(false);
  expect(logsIn(cwd)).toEqual([]);

  const { convert } = done;
  const folded = convert("--to", "folded");
  expectPath(folded, "total size", /;work;(Builtin[^;]*;)*get total size[; ]/);
  expectPath(folded, ";inWorker;", ";(anonymous);inWorker;work");
  expect(folded).not.toMatch(/;(JS|LazyCompile|Script|Eval):/);
  expect(convert("--to", "folded", "--names", "raw")).toMatch(/;JS:\*'?get total size file:/);
  const { shared } = JSON.parse(convert("--to", "speedscope"));
  expect(shared.frames).toContainEqual({
    name: "get total size",
    file: join(realpathSync(cwd), "some é/tiers.mjs"),
    line: 5,
  });
});

test("processes that are too short for a sample leave no file", () => {
  const cwd = scratch();
  const script = 'for f in a b/c; do mkdir -p $f; (cd $f; "$0" -p process.pid); done';
  const pids = record(cwd, ["-F", "1", "--", "sh", "-c", script, node]).out.trim().split("\n");
  expect(pids.map((pid) => existsSync(mapOf(pid)))).toEqual([false, false]);
  expect(logsIn(cwd)).toEqual([]);
});

test.for([
  { flags: ["--perf-basic-prof"], options: "", keepsMap: true },
  { flags: [], options: "--perf-basic-prof", keepsMap: true },
  { flags: ["--prof"], options: "", keepsMap: false },
])("files that the user asked for stay: $flags $options", ({ flags, options, keepsMap }) => {
  const cwd = scratch();
  const done = record(cwd, ["--", node, ...flags, "-p", "process.pid"], { NODE_OPTIONS: options });
  const map = mapOf(done.out.trim());
  onTestFinished(() => rmSync(map, { force: true }));
  expect(existsSync(map)).toBe(keepsMap);
  expect(logsIn(cwd)).toHaveLength(1);
});

test("attaching prints a command that restarts the process with the flags", async () => {
  const folder = join(realpathSync(scratch()), "it's here");
  mkdirSync(folder);
  const program =
    "console.log(JSON.stringify([process.pid, process.cwd(), process.argv.slice(1), " +
    "process.env.NODE_OPTIONS])); process.stdin.resume()";
  const words = ["a b", "", "$HOME", "it's"];
  const env = { NODE_OPTIONS: "--no-warnings" };
  const server = await ready(node, ["-e", program, ...words], { cwd: folder, env });

  const { err } = record(scratch(), ["-p", server, "-d", "0.1"]);
  const command = /restart it with: (.*)/.exec(err)?.[1] ?? `echo ${JSON.stringify(err)}`;
  const [pid, ...seen] = JSON.parse(run("sh", ["-c", command]).out);
  rmSync(mapOf(pid));
  const options = "--perf-basic-prof --interpreted-frames-native-stack --no-warnings";
  expect(seen).toEqual([folder, words, options]);
});

test("functions have their names on the live screen", () =>
  expectLive(["--", node, "-e", "(function toil() { for (let n = 0; ; n++); })()"], /% +toil /));
