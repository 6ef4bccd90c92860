// Why threads wait, and for whom: `record --off-cpu` and `top --waits`.
import { chmodSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import * as machine from "../support/machine.ts";
import { source, tool, totalOf } from "../support/programs.ts";
import { ready, record } from "../support/recording.ts";
import { binary, flamekit, run, scratch, sharedScratch } from "../support/run.ts";

const MS = 1e6;
const programs = sharedScratch();
const program = join(programs, "waits");

interface Wait {
  total: number;
  count: number | null;
  longest: number | null;
  reason: string | null;
  waiter: string;
  waker: string | null;
}

function rowsOf<Row>(cwd: string, ...args: string[]) {
  const { out, err, status } = flamekit(["top", "--json", ...args], { cwd });
  expect(status, err).toBe(0);
  return (JSON.parse(out) as { rows: Row[] }).rows;
}

const waitsIn = (cwd: string, ...args: string[]) =>
  rowsOf<Wait>(cwd, "out.flame", "--waits", ...args);

function recordWaits(flags: readonly string[], scene: string) {
  const cwd = scratch();
  return { cwd, ...record(cwd, ["--off-cpu", ...flags, "--", program, scene]) };
}

beforeAll(() => {
  if (machine.lacksLinux()) return;
  tool(programs, "gcc", "-O2", "-g", "-pthread", source("waits.c"), "-o", program);
});

describe.for([
  { sampler: "perf events", flags: [], lacks: machine.lacksKernelSamples },
  { sampler: "ptrace", flags: ["--using", "ptrace"], lacks: machine.lacksLinuxCode },
])("with $sampler", ({ flags, lacks }) => {
  test.skipIf(lacks())("a wait has its reason, and falls on the function that waited", () => {
    const { cwd, fold } = recordWaits(flags, "reasons");
    const longest = (waiter: string) => waitsIn(cwd).find((wait) => wait.waiter === waiter)?.reason;
    expect(["read_pipe", "read_socket", "join_thread", "nap"].map(longest)).toEqual([
      "network or pipe",
      "network or pipe",
      "child",
      "sleep",
    ]);
    const children = fold("--label", "wait=child");
    expect(totalOf(children, /;await_child;.*;\[wait: child\] /)).toBeGreaterThan(150 * MS);
    expect(fold("--metric", "off-cpu")).not.toMatch(/schedule|do_syscall/);
    expect(totalOf(fold("--no-idle"))).toBeLessThan(totalOf(fold()) / 10);
    const hottest = rowsOf<{ function: string }>(cwd, "out.flame", "-n", "2");
    expect(hottest.map((row) => row.function)).toEqual(["feed", "await_child"]);
  });

  test.skipIf(lacks())("a thread's states add up, and agree with the kernel's account", () => {
    const { out, fold } = recordWaits(flags, "crowd");
    const accounts = out.trim().split("\n");
    expect(accounts).toHaveLength(3);
    for (const [name, life, running, runnable] of accounts.map((line) => line.split(" "))) {
      const total = (...options: string[]) => totalOf(fold("--thread", `^${name}$`, ...options));
      const partOfLife = (found: number, wanted = "") => Math.abs(found - +wanted) / +life!;
      // The sampler that stops threads has to wait for that crowded CPU too.
      const slack = flags.length > 0 ? 3 : 1;
      expect(partOfLife(total(), life), name).toBeLessThan(0.02 * slack);
      expect(partOfLife(total() - total("--metric", "off-cpu"), running)).toBeLessThan(
        0.02 * slack,
      );
      expect(partOfLife(total("--label", "wait=runnable"), runnable)).toBeLessThan(0.05 * slack);
    }
  });

  test.skipIf(lacks())("a thread that sleeps through an attach is there", async () => {
    const cwd = scratch();
    const { fold } = record(cwd, [
      "--off-cpu",
      ...flags,
      "-p",
      await ready(program, ["hang"]),
      "-d",
      "2500ms",
    ]);
    const waits = waitsIn(cwd, "--sort", "name").filter(({ total }) => total > 2000 * MS);
    expect(waits).toMatchObject([
      { waiter: "beside_decoy" },
      { waiter: "read_pipe", reason: "network or pipe", count: 1 },
      { waiter: "stuck_on_lock", reason: "lock", count: 1 },
    ]);
    expect(fold()).toContain(";start_thread;beside_decoy;");
    expect(waitsIn(cwd, "--time", "500ms..1s", "--focus", "stuck")[0]!.total / MS).toBeCloseTo(
      500,
      -2.1,
    );
  });
});

describe.skipIf(machine.lacksTracepoints())("with the kernel's tracepoints", () => {
  function expectTied(cwd: string) {
    const [first] = waitsIn(cwd, "--label", "wait=lock");
    expect(first).toMatchObject({ reason: "lock", waiter: "want_lock", waker: "hold_lock" });
    expect(first!.count).toBeGreaterThan(15);
    expect(first!.count).toBeLessThanOrEqual(20);
    expect(first!.longest).toBeGreaterThanOrEqual(first!.total / first!.count!);
  }

  test("a lock's waiter is tied to its holder", () => {
    const { cwd, err, fold, convert } = recordWaits([], "locks");
    expectTied(cwd);
    convert("-o", "out.pb.gz");
    expect(rowsOf<Wait>(cwd, "out.pb.gz", "--waits", "--label", "wait=lock")[0]?.waker).toBe(
      "hold_lock",
    );
    expect(err).toMatch(/ lock +want_lock +hold_lock$/m);
    expect(fold("--metric", "off-wake")).toMatch(
      /;want_lock;.*futex.*;\[wait: lock\];.*futex_wake.*;hold_lock;locks;main;.*;waits \d+$/m,
    );
    expect(totalOf(fold("--metric", "off-wake"))).toBe(totalOf(fold("--metric", "off-cpu")));
    expect(convert("--to", "chrome-trace").match(/"ph":"f"/g)?.length).toBeGreaterThan(15);
    expect(convert("--to", "svg")).toContain("[wait: lock]");
    expect(flamekit(["top", "out.flame", "--waits"], { cwd }).out).toMatch(
      /^out\.flame: [\d.]+ m?s of waiting\b/,
    );
  });

  test("that holds inside a pid namespace", () => {
    const cwd = scratch();
    const command = [binary, "record", "--off-cpu", "-o", "out.flame", program, "locks"];
    tool(cwd, "unshare", "--mount-proc", "--pid", "--fork", ...command);
    expectTied(cwd);
  });

  test("and for perf's own recording", () => {
    const cwd = scratch();
    const events = ["-e", "cpu-clock,sched:sched_switch,sched:sched_waking", "--switch-events"];
    const perf = ["perf", "record", ...events, "-N", "--call-graph", "dwarf", "-m", "8M"];
    tool(cwd, "unshare", "--mount", ...perf, program, "locks"); // perf mounts tracefs
    tool(cwd, binary, "perf.data", "-o", "out.flame");
    expectTied(cwd);
  });
});

test.skipIf(machine.lacksRoot() ?? machine.lacksUsualParanoia() ?? machine.lacksPerfEvents())(
  "a user who is not root gets wall time with stacks, and is told what it lacks",
  () => {
    const cwd = scratch();
    for (const path of [cwd, programs]) chmodSync(path, 0o755);
    copyFileSync(binary, join(cwd, "flamekit"));
    const nobody = ["--reuid=65534", "--regid=65534", "--clear-groups", "./flamekit"];
    const args = ["record", "--off-cpu", "--to", "folded", program, "locks"];
    const { out, err } = run("setpriv", [...nobody, ...args], { cwd });
    expect(totalOf(out, /;want_lock;.*;\[wait: lock\] /)).toBeGreaterThan(200 * MS);
    expect(err).toMatch(/waits were sampled with ptrace, so they have no wakers.*sudo/);
    expect(err).not.toContain("only user code");
  },
);

describe("top --waits", () => {
  const stacks = [
    "main;serve;std::mutex::lock;[wait: lock];__unlock_[w];rebuild_[w];main_[w];app_[w] 30",
    "main;serve;pthread_mutex_lock;[wait: lock];rebuild_[w];other_[w];app_[w] 20",
    "main;serve;[wait: disk];[interrupt]_[w] 7",
    "main;compute 1000",
    "main;idle;__nanosleep;[wait: sleep] 90",
  ].join("\n");

  test("has a row for each reason, waiter and waker", () => {
    const args = ["top", "--waits", "--csv"];
    expect(flamekit(args, { input: stacks }).out.replace(/,0\.\d+,/g, ",")).toBe(
      [
        "total,total_share,count,longest,reason,waiter,waker",
        "90,,,sleep,idle,",
        "50,,,lock,serve,rebuild",
        "7,,,disk,serve,[interrupt]\n",
      ].join("\n"),
    );
  });

  test("fits both long names into a terminal", () => {
    const name = (letter: string) => `${letter.repeat(70)}::${letter.repeat(9)}`;
    const input = `${name("a")};[wait: lock];${name("b")}_[w];app_[w] 5\n`;
    const { out } = flamekit(["top", "--waits", "--metric", "count"], { input });
    expect(out).toMatch(/lock +a{9} +b{9}$/m);
  });

  test("says how to record waits", () => {
    const done = flamekit(["top", "--waits"], { input: "main 1" });
    expect([done.status, done.err]).toEqual([1, expect.stringContaining("record --off-cpu")]);
  });
});
