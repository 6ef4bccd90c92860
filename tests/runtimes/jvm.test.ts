// Records tests/programs/Mill.java on several releases of HotSpot.
import { readdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { expectPath, source, tool, totalOf } from "../support/programs.ts";
import { installed, lineOf, ready, record, rootedShare } from "../support/recording.ts";
import { flamekit, run, scratch, sharedScratch } from "../support/run.ts";
import { expectLive } from "../support/terminal.ts";

const classes = sharedScratch();
const conda = (release: number) => installed(`jdk${release}/bin/java`);
const mill = (java: string, ...options: string[]) => [
  java,
  ...options,
  `-Djava.library.path=${classes}`,
  "-cp",
  classes,
  "Mill",
];

beforeAll(() => {
  const javac = (release: number, ...args: string[]) =>
    tool(classes, installed(`jdk${release}/bin/javac`), "-encoding", "UTF-8", "-d", ".", ...args);
  javac(8, source("Mill.java"));
  javac(21, "-cp", ".", source("Carried.java"));
  const headers = join(realpathSync(conda(21)), "../../include");
  const paths = [`-I${headers}`, `-I${headers}/linux`];
  tool(classes, "gcc", "-O2", "-shared", "-fPIC", ...paths, source("mill.c"), "-o", "libmill.so");
});

function expectShares(folded: string) {
  const [heavy, light] = ["heavy", "light"].map((name) =>
    totalOf(folded, `;Mill.shares;Mill.${name};Mill.spin`),
  ) as [number, number];
  expect((heavy + light) / totalOf(folded, ";Mill.shares")).toBeGreaterThan(0.9);
  expect(heavy / (heavy + light)).toBeCloseTo(0.75, 0.6);
}

describe.for(["java", ...[8, 21, 25].map(conda)])("%s", (java) => {
  test("has its methods among the native frames, with files and lines", () => {
    const cwd = scratch();
    const kinds = ["shares", "deep", "calls", "threads", "native"];
    const { fold, out, err } = record(cwd, ["--", ...mill(java), ...kinds]);
    expect([out, readdirSync(cwd)]).toEqual(["done\n", ["out.flame"]]);
    expect(err).not.toMatch(/Picked up|restart/);

    const folded = fold("--by", "none");
    expect(rootedShare(folded, /\[truncated]/)).toBeLessThan(0.05);
    expectShares(folded);
    expectPath(folded, ";Mill.fib", /;Mill\.main;Mill\.repeat;.*;Mill\.fib/);
    expectPath(folded, "descend;Mill.spin", /;Mill\.repeat;.*main\$\d;(Mill\.descend;){3001}M/);
    expectPath(folded, ";Mill.größe𝒳;", /;java\.lang\.Thread\.run;.*;Mill\.größe𝒳;Mill\.spin/);
    expectPath(folded, ";spin_in_c", ";Mill.throughC;Java_Mill_throughC;spin_in_c");
    expectPath(folded, "calledBack;", /;Mill\.main;.*;Java_Mill_throughC;.*;Mill\.calledBack;/);

    const at = (mark: string) => `\\(Mill\\.java:${lineOf("Mill.java", `mark: ${mark}`)}\\)`;
    const lines = new RegExp(`;Mill\\.heavy ${at("heavy")};Mill\\.spin ${at("spin")}`);
    expectPath(fold("--granularity", "line"), ";Mill.heavy ", lines);
  });

  test("can be attached to, and shows where its threads sleep", async () => {
    const [, ...args] = mill(java);
    const pid = await ready(java, [...args, "serve"]);
    const { fold, err } = record(scratch(), ["-p", pid, "-d", "0.5", "--off-cpu"]);
    expectPath(fold(), ";Mill.spin", /Thread\.run;.*;Mill\.shares;/);
    expectPath(fold("--metric", "off-cpu"), "readBytes", /;Mill\.main;Mill\.serve;.*readBytes/);

    const restart = /restart the JVM with: (.*) serve$/m.exec(err)?.[1];
    expect(run("sh", ["-c", restart ?? ""]).out, err).toBe("done\n");
  });
});

test.for(["-Xint", "-XX:TieredStopAtLevel=1", "-Xcomp"])("%s gives the same stacks", (option) => {
  const only = option === "-Xcomp" ? ["-XX:CompileOnly=Mill::*"] : [];
  const command = ["sh", "-c", '"$@"; true', "sh", ...mill(conda(25), option, ...only), "shares"];
  expectShares(record(scratch(), ["--using", "ptrace", "--", ...command]).fold());
});

test.for([21, 25])("a virtual thread of JDK %i stands on its carrier", (release) => {
  const folded = record(scratch(), ["--", conda(release), "-cp", classes, "Carried"]).fold();
  expectPath(folded, "resumed;Mill.spin", /ForkJoinWorkerThread\.run;.*;Carried\.resumed;Mill\.sp/);
});

test("the user's options and the program's status stay", () => {
  const env = { JAVA_TOOL_OPTIONS: "-Xss4m" };
  const done = flamekit(["record", "-q", "--", ...mill("java"), "exit"], { cwd: scratch(), env });
  expect([done.status, done.err]).toEqual([7, "Picked up JAVA_TOOL_OPTIONS: -Xss4m\n"]);
});

test("another JVM gets native frames and a note", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "other.c"), "void JNI_CreateJavaVM(void) {}");
  tool(cwd, "gcc", "-shared", "other.c", "-o", "libjvm.so");
  const { err } = record(cwd, ["--", "env", "LD_PRELOAD=./libjvm.so", "sleep", "0.2"]);
  expect(err).toMatch(/reads only HotSpot.*libjvm\.so/);
});

test("methods have their names on the live screen", () =>
  expectLive(["--", ...mill(conda(25)), "serve"], / Mill\.spin /));
