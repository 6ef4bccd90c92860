// What is left when a run is killed, or its surroundings fail under it.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { STREAMED_OUTPUTS } from "../support/formats.ts";
import { lacksPerfEvents } from "../support/machine.ts";
import { binary, fixture, flamekit, run, scratch } from "../support/run.ts";

const CATCHABLE = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const onLinux = process.platform === "linux";
const soon = (check: () => void) => vi.waitFor(check, { timeout: 30_000, interval: 1 });
const manyStacks = Array.from({ length: 300_000 }, (_, i) => `main;f${i} 1\n`).join("");

function start(args: string[], cwd: string, env: Record<string, string> = {}) {
  const child = spawn(binary, args, { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

async function expectToDieOf(child: ChildProcess, signal: NodeJS.Signals) {
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
}

// A zombie has ended too, and only waits for someone to ask how.
const isAlive = (pid: number) =>
  /^[^Z]/.test(run("ps", ["-o", "stat=", "-p", String(pid)]).out.trim());

function bytesWritten(pid?: number) {
  return Number(/wchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, "utf8"))?.[1]);
}

describe.runIf(onLinux)("killed in the middle of writing", () => {
  test.for([...CATCHABLE, "SIGKILL"] as const)("a file by %s", async (signal) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "in"), manyStacks);
    writeFileSync(join(cwd, "out.json"), "earlier");
    const child = start(["in", "-o", "out.json"], cwd);
    await soon(() => expect(bytesWritten(child.pid)).toBeGreaterThan(100_000));
    await expectToDieOf(child, signal);
    expect(readFileSync(join(cwd, "out.json"), "utf8")).toBe("earlier");
    if (signal !== "SIGKILL") expect(readdirSync(cwd).sort()).toEqual(["in", "out.json"]);
  });

  test.for(CATCHABLE)("a folder by %s", async (signal) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "in"), manyStacks);
    flamekit(["-o", "out.ctf", "--unit", "ns"], { cwd, input: "earlier 1\n" });
    const child = start(["in", "-o", "out.ctf"], cwd);
    await soon(() => expect(bytesWritten(child.pid)).toBeGreaterThan(100_000));
    await expectToDieOf(child, signal);
    expect(readdirSync(cwd).sort()).toEqual(["in", "out.ctf"]);
    expect(flamekit(["out.ctf", "--to", "folded"], { cwd }).out).toBe("earlier 1\n");
  });
});

describe("no child is left running", () => {
  test.for(CATCHABLE)("when %s ends a download", async (signal) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "curl"), "#!/bin/sh\necho $$ >&2\nexec sleep 60\n", { mode: 0o755 });
    const child = start(["http://localhost/profile", "-o", "out.svg"], cwd, {
      PATH: `${cwd}:${process.env.PATH}`,
    });
    const curl = Number(String(await once(child.stderr, "data")));
    await expectToDieOf(child, signal);
    await soon(() => expect(isAlive(curl)).toBe(false));
    expect(readdirSync(cwd)).toEqual(["curl"]);
  });

  const family = ["--", "sh", "-c", "sleep 60 & echo $$ $!; wait"];
  const pidsOf = async (child: ReturnType<typeof start>) =>
    String(await once(child.stdout, "data"))
      .split(" ")
      .map(Number);

  test.skipIf(lacksPerfEvents())("when the time to record is over", async () => {
    const child = start(["record", "-d", "0.2", "-o", "out.folded", ...family], scratch());
    const pids = await pidsOf(child);
    expect(await once(child, "exit")).toEqual([0, null]);
    expect(pids.map(isAlive)).toEqual([false, false]);
  });

  test.skipIf(lacksPerfEvents())("when the recorder is killed outright", async () => {
    const child = start(
      ["record", "-o", "out.folded", "--", "sh", "-c", "echo $$; exec sleep 60"],
      scratch(),
    );
    const pids = await pidsOf(child);
    await expectToDieOf(child, "SIGKILL");
    await soon(() => expect(pids.map(isAlive)).toEqual([false]));
  });

  test.runIf(onLinux)(
    "nor a folder, when SIGQUIT ends a recording by another profiler",
    async () => {
      const [cwd, temporary] = [scratch(), scratch()];
      writeFileSync(join(cwd, "dtrace"), "#!/bin/sh\necho $$ >profiler\necho\nexec sleep 60\n", {
        mode: 0o755,
      });
      const child = start(["record", "--using", "dtrace", ...family], cwd, {
        PATH: `${cwd}:${process.env.PATH}`,
        TMPDIR: temporary,
      });
      const pids = await pidsOf(child);
      await soon(() => expect(statSync(join(cwd, "profiler")).size).toBeGreaterThan(0));
      pids.push(Number(readFileSync(join(cwd, "profiler"), "utf8")));
      await expectToDieOf(child, "SIGQUIT");
      await soon(() => expect(pids.map(isAlive)).toEqual([false, false, false]));
      expect(readdirSync(temporary)).toEqual([]);
    },
  );
});

test.runIf(onLinux)(
  "an input that shrinks is reported, even if it now ends with a whole line",
  async () => {
    const cwd = scratch();
    const line = "main;work 1\n";
    writeFileSync(join(cwd, "in"), line.repeat(10_000_000));
    const child = start(["in", "--to", "folded", "-j1"], cwd);
    const messages = once(child.stderr, "data");
    await soon(() => expect(readFileSync(`/proc/${child.pid}/io`, "utf8")).toMatch(/rchar: \d{7}/));
    truncateSync(join(cwd, "in"), 0);
    expect(String(await messages)).toContain("the file shrank while it was read");
  },
);

test.each([
  "in -o in",
  "./in -o link",
  "-o in",
  "- -o in",
  "top in --csv -o in",
  "diff in in --csv -o in",
  "view in -o in",
])("%s would replace its input", (args) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "in"), "a 1\n");
  const format = /top|diff/.test(args) ? "" : "--to folded";
  const done = run("sh", ["-c", `ln -s in link; "$0" ${args} ${format} <in`, binary], { cwd });
  expect(done).toMatchObject({
    status: 2,
    err: expect.stringContaining("would replace an input") as string,
  });
  expect(readFileSync(join(cwd, "in"), "utf8")).toBe("a 1\n");
});

describe("every output", () => {
  const commands = [
    ...STREAMED_OUTPUTS.map((format) => `--to ${format}`),
    "top",
    "top --json",
    "info",
  ];
  const input = fixture("perf-script/recorded-default.txt");

  test.runIf(onLinux).each(commands)("%s reports a full disk", (args) => {
    const done = run("sh", ["-c", `"$0" ${args} -q "$1" >/dev/full`, binary, input]);
    expect(done).toMatchObject({
      status: 1,
      err: "flamekit: error: standard output: cannot write: No space left on device; free some space, or write elsewhere\n",
    });
  });

  test.each(commands)("%s ends silently at a closed pipe", async (args) => {
    const child = start([...args.split(" "), "-q"], scratch());
    child.stdout.destroy();
    await once(child.stdout, "close");
    child.stdin.end(readFileSync(input));
    expect(await Promise.all([child.stderr.toArray(), once(child, "exit")])).toEqual([
      [],
      [0, null],
    ]);
  });
});

test.each([
  ["a folder", "in -o out.ctf"],
  ["a copy of piped perf.data", "perf.gz -o out.folded"],
])("a disk that fills under %s leaves nothing", (_, args) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "in"), "a 1\n");
  writeFileSync(join(cwd, "perf.gz"), execFileSync("gzip", ["-c", fixture("perf-data/file.data")]));
  const done = run("sh", ["-c", `ulimit -f 0; "$0" ${args}`, binary], {
    cwd,
    env: { TMPDIR: cwd },
  });
  expect(done).toMatchObject({
    status: 1,
    err: expect.stringContaining("free some space") as string,
  });
  expect(readdirSync(cwd).sort()).toEqual(["in", "perf.gz"]);
});

test("a pipe that was left non-blocking is waited for", () => {
  const unblock =
    "import os, sys; os.set_blocking(0, False); os.set_blocking(1, False); os.execv(sys.argv[1], sys.argv[1:])";
  const done = run(
    "sh",
    [
      "-c",
      `(sleep 0.2; cat) | python3 -c '${unblock}' "$0" --to folded | (sleep 0.5; wc -l)`,
      binary,
    ],
    { input: manyStacks },
  );
  expect(done).toMatchObject({ err: "", out: expect.stringContaining("300000") as string });
});
