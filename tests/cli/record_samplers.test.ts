// What both of Linux's samplers promise, and that ptrace leaves a program as it would be without.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test, vi } from "vitest";
import {
  lacksLinuxCode,
  lacksNamespaces,
  lacksPerfEvents,
  lacksTimeSlices,
} from "../support/machine.ts";
import { buildPaths, expectPath, source, tool, totalOf } from "../support/programs.ts";
import { ready, started } from "../support/recording.ts";
import { binary, flamekit, isSanitized, run, scratch, sharedScratch } from "../support/run.ts";

const DEEP_PATH = `;main;deep;${"descend;".repeat(41)}spin`;

const cwd = sharedScratch();

beforeAll(() => {
  if (lacksLinuxCode()) return;
  buildPaths(cwd, "-fomit-frame-pointer");
  tool(cwd, "gcc", "-O2", "-shared", "-fPIC", source("plugin.c"), "-o", "plugin.so");
  tool(cwd, "gcc", "-O2", "-pthread", source("touchy.c"), "-o", "touchy");
  tool(cwd, "gcc", source("refuse.c"), "-o", "refuse");
});

function refusing(calls: string, ...args: string[]) {
  // LeakSanitizer stops the threads with ptrace.
  const env: Record<string, string> = calls.includes("ptrace")
    ? { LSAN_OPTIONS: "detect_leaks=0" }
    : {};
  return run("./refuse", [calls, binary, "record", ...args], { cwd, env });
}

function record(refused: string, ...args: string[]) {
  const output = join(scratch(), "out.flame");
  const done = refusing(refused, "-o", output, ...args);
  expect(done.status, done.err).toBe(0);
  const fold = (...options: string[]) => flamekit([output, "--to", "folded", ...options]).out;
  return { ...done, folded: fold(), fold };
}

const withoutPerf = (...args: string[]) => record("perf_event_open", ...args);

function statusOf(pid: number, field: string) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return new RegExp(`^${field}:\\s*(\\w+)`, "m").exec(status)?.[1];
}

/** `out` has the seconds that the kernel has counted. */
function expectShortLives({ folded, out }: { folded: string; out: string }, least = 0.25) {
  expect(totalOf(folded) / (Number(out) * 1e9), folded).toBeCloseTo(1, 0.3);
  // A recorder that sanitizers slow down finds more of them gone.
  expect(totalOf(folded, ";brief_job") / totalOf(folded), folded).toBeGreaterThan(
    isSanitized ? 0.05 : least,
  );
}

function recordUnder(program: string, options: string[], mode: string) {
  const output = join(scratch(), "out.folded");
  const command = [binary, "record", "--using", "ptrace", "-o", output, "--", "./touchy", mode];
  const done = run(program, [...options, ...command], { cwd });
  expect(done.status, done.err).toBe(0);
  return { ...done, folded: readFileSync(output, "utf8") };
}

describe.skipIf(lacksLinuxCode())("without perf events", () => {
  test("stacks are whole through threads, forks, execs, libraries and signals", () => {
    const script = "./paths outer threads forking; exec ./paths plugin signalled deep";
    const { fold, err } = withoutPerf("--", "sh", "-c", script);
    const folded = fold("--by", "name");
    expectPath(folded, ";inner;", /^paths;_start;.*;main;outer;inner;spin/);
    expectPath(folded, ";worker;", /^worker;[^;]+;[^;]+;worker;spin/);
    expectPath(folded, ";in_child;", ";main;forking;in_child;spin");
    expectPath(folded, ";plugin_entry;", ";main;plugin;plugin_entry;spin");
    expectPath(folded, ";on_signal;", /;main;signalled;.*;on_signal;spin/);
    expectPath(folded, ";descend;", DEEP_PATH);
    expect(totalOf(folded, ";spin") / (6 * 150e6)).toBeCloseTo(1, 0.6);
    expect(err.match(/kernel's frames are missing.*--cap-add PERFMON/g)).toHaveLength(1);
  });

  test("short processes have their weight on the recorder's own CPU", () => {
    const cpu = statusOf(process.pid, "Cpus_allowed_list") ?? "";
    expectShortLives(recordUnder("taskset", ["-c", cpu], "short_processes"), 0.32);
  });

  test.skipIf(lacksNamespaces())("short processes are found when their ids wrap around", () => {
    const script = 'for i in $(seq 20); do /bin/true; done; "$@"';
    const contained = ["--mount-proc", "--pid", "--fork", "sh", "-c", script, "sh"];
    expectShortLives(recordUnder("unshare", contained, "low_ids"));
  });

  test.skipIf(lacksTimeSlices())("only the sampler has short time slices, to tick on time", () => {
    const script = "./paths outer; grep -h se.slice /proc/$PPID/sched /proc/$$/sched";
    const usual = tool(cwd, "grep", "se.slice", "/proc/self/sched").match(/\d+/g) ?? [];
    expect(withoutPerf("--", "sh", "-c", script).out.match(/\d+/g)).toEqual(["100000", ...usual]);
  });

  test("a process whose parent has left is still followed", () => {
    const { folded } = withoutPerf("--", "sh", "-c", "(./paths outer &) | cat");
    expectPath(folded, ";spin", ";main;outer;inner;spin");
  });

  test("a process that runs is sampled with its threads and children", async () => {
    const pid = await ready("./paths", ["serve"], { cwd });
    const { folded } = withoutPerf("-p", pid, "-d", "0.5");
    expectPath(folded, ";worker;", /^worker;.*;worker;spin/);
    expectPath(folded, ";in_child;", ";main;serve;in_child;spin");
  });

  test.for(["-fomit-frame-pointer", "-fno-omit-frame-pointer"])(
    "a thread that sleeps has its stack, with %s",
    (flag) => {
      const folder = scratch();
      buildPaths(folder, flag);
      const { folded, fold } = withoutPerf("--off-cpu", "--", `${folder}/paths`, "nap", "outer");
      const waiting = fold("--metric", "off-cpu");
      expect(totalOf(waiting, /^paths;_start;.*;main;nap;usleep/)).toBeGreaterThan(350e6);
      expect(totalOf(folded) - totalOf(waiting)).toBeGreaterThan(130e6);
    },
  );

  test.for(["waits", "sleeps", "writes", "reads", "signals", "execs"])(
    "a program that %s notices nothing",
    (mode) => {
      const { out } = withoutPerf("-F", "5000", "--", "./touchy", mode);
      expect(Number(out)).toBeGreaterThan(0);
    },
  );

  test("job control stops and continues the program", async () => {
    const script = "echo $$; exec ./paths outer outer outer outer";
    const args = ["record", "--using", "ptrace", "-o", join(scratch(), "out.folded")];
    const recorder = started(binary, [...args, "--", "sh", "-c", script], { cwd });
    const pid = Number(String(await once(recorder.stdout, "data")));
    for (let round = 0; round < 20; ++round) {
      process.kill(pid, "SIGSTOP");
      await vi.waitUntil(() => statusOf(pid, "State") === "T", { interval: 2, timeout: 10_000 });
      await sleep(10);
      expect(statusOf(pid, "State")).toMatch(/t/i);
      process.kill(pid, "SIGCONT");
      await sleep(3);
    }
    expect(await once(recorder, "exit")).toEqual([0, null]);
  });

  test("a process runs on when flamekit is killed while it holds it", async () => {
    const pid = started("./paths", Array<string>(400).fill("outer"), { cwd }).pid!;
    const args = ["record", "--using", "ptrace", "-F", "20000", "-o", join(scratch(), "o.folded")];
    const recorder = started(binary, [...args, "-p", String(pid)], { cwd });
    const isCaughtHolding = async () => {
      recorder.kill("SIGSTOP");
      await sleep(5);
      return statusOf(pid, "State") === "t" || !recorder.kill("SIGCONT");
    };
    await vi.waitUntil(isCaughtHolding, { interval: 2, timeout: 30_000 });
    recorder.kill("SIGKILL");
    await once(recorder, "exit");
    expect([statusOf(pid, "State"), statusOf(pid, "TracerPid")]).toEqual(["R", "0"]);
  });

  test.for([
    ["perf_event_open,ptrace", [], 1, /refuses to sample.*--cap-add PERFMON/],
    ["perf_event_open", ["-e", "page-faults"], 1, /refuses to sample page-faults/],
    ["ptrace", ["--using", "ptrace"], 1, /refuses ptrace.*--cap-add SYS_PTRACE/],
    ["", ["--using", "ptrace", "-e", "page-faults"], 2, /only the CPU time/],
  ] as const)("with %s refused, %j gets the cause", ([refused, options, status, message]) => {
    const done = refusing(refused, "--to", "folded", ...options, "--", "echo", "ran");
    expect([done.status, done.out]).toEqual([status, ""]);
    expect(done.err).toMatch(message);
  });
});

describe.each([
  ["with perf events", "", lacksPerfEvents()],
  ["with ptrace", "perf_event_open", lacksLinuxCode()],
])("%s", (_, refused, lack) => {
  test.skipIf(lack)("frames that are larger than the copy have their callers", () => {
    const { folded } = record(refused, "--", "./touchy", "large_frames");
    const [three, one] = ["three_parts", "one_part"].map((caller) =>
      totalOf(folded, new RegExp(`^touchy;_start;.*;${caller};large_frame;work`)),
    ) as [number, number];
    expect((three + one) / totalOf(folded), folded).toBeGreaterThan(0.85);
    expect(three / (three + one)).toBeCloseTo(0.75, 0.5);
  });

  test.skipIf(lack)("a recursion that is deeper than the copy is whole", () => {
    const { folded } = record(refused, "--", "./paths", ...Array<string>(6).fill("deep"));
    expectPath(folded, ";spin", DEEP_PATH);
  });

  test.skipIf(lack).for(["short_threads", "short_processes"])(
    "%s are sampled, and the total is the kernel's",
    (mode) => {
      expectShortLives(record(refused, "-e", "cpu-clock", "--", "./touchy", mode));
    },
  );

  test.skipIf(lack)("processes of one name are told apart by their command lines", () => {
    const { folded, fold } = record(refused, "--", "sh", "-c", "./paths outer; ./paths inlining");
    expectPath(folded, ";inner;", /^paths outer \(\d+\);/);
    expectPath(folded, ";inlining;", /^paths inlining \(\d+\);/);
    expectPath(fold("--by", "name"), ";spin", /^paths;/);
  });
});

describe.skipIf(lacksPerfEvents())("with ptrace refused", () => {
  test("stacks that are cut gather under one root", () => {
    const { folded, err } = record("ptrace", "--", "./touchy", "large_frames");
    expectPath(folded, ";work", /^touchy;\[truncated\];large_frame;work/);
    expect(err).toMatch(/could not be held still.*--cap-add SYS_PTRACE/);
  });

  test("a deep stack gets a note, and is whole with a larger copy or with frame pointers", () => {
    const deep = ["--", "./paths", "deep"];
    expect(record("ptrace", ...deep).err).toMatch(/too little of them.*--stack-bytes/);
    expectPath(record("ptrace", "--stack-bytes", "65528", ...deep).folded, ";spin", DEEP_PATH);
    const folder = scratch();
    buildPaths(folder, "-fno-omit-frame-pointer");
    expectPath(record("ptrace", "--", `${folder}/paths`, "deep").folded, ";spin", DEEP_PATH);
  });

  test("the time of short threads is shown as not sampled", () => {
    const { folded, out, err } = record(
      "ptrace",
      "-e",
      "cpu-clock",
      "--",
      "./touchy",
      "short_threads",
    );
    expect(totalOf(folded, /^touchy;\[not sampled\] /) / (Number(out) * 1e9)).toBeGreaterThan(0.7);
    expect(err).toMatch(/\[not sampled\]: \d\d/);
  });
});
