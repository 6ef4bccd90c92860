// DTrace, bpftrace, bcc and SystemTap: what their fixtures' folded stacks cannot show.
import { spawn, spawnSync } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacksBpf } from "../support/machine.ts";
import { fixture, flamekit, script } from "../support/run.ts";

const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join("");
const fold = (path: string, ...args: string[]) =>
  flamekit([fixture(path), "--to", "folded", ...args]);
const sum = (numbers: Iterable<RegExpMatchArray>) =>
  [...numbers].reduce((all, match) => all + Number(match[1]), 0);

describe("keys", () => {
  test("DTrace's first number is the process", () => {
    expect(fold("dtrace/keys-first.txt", "--by", "process").out).toContain(
      "mill (813);mill`main;libc.so.1`write 4\n",
    );
  });

  test("offwaketime's number is the thread", () => {
    expect(fold("bcc/offwaketime.txt", "--by", "thread").out).toContain(
      "mill (812);schedule;--;swapper/0 60000\n",
    );
  });
});

describe("kinds of frame", () => {
  test.for([
    ["dtrace/both-stacks.txt", "zfs`zfs_write_[k]", "libc.so.1`write"],
    ["bpftrace/stack-modes.txt", "vfs_read_[k]", "Mill::turn"],
    ["bcc/offwaketime.txt", "pipe_read_[k]", "read"],
    ["bcc/offwaketime.txt", "feeder_[w]", "--"],
    ["systemtap/backtraces.txt", "fget_light_[k]", "Mill::turn"],
  ] as const)("%s has %s", ([path, marked, plain]) => {
    const frames = fold(path, "--annotate").out.split(/;| \d+\n/);
    expect(frames).toEqual(expect.arrayContaining([marked, plain]));
  });
});

describe("metrics", () => {
  test.for(["recorded-text.txt", "recorded-json.json"])("each stack map of %s is one", (name) => {
    expect(fold(`bpftrace/${name}`, "--metric", "@p", "--by", "process").out).toMatch(
      /^spin \(\d+\);main;leaf \d\n$/,
    );
    expect(fold(`bpftrace/${name}`, "--metric", "@h").status).not.toBe(0);
  });

  test("--unit names what was summed", () => {
    const done = fold("bcc/no-banner.txt", "--unit", "us");
    expect(done).toMatchObject({ out: "mill;main;grind 7000\n", err: "" });
  });
});

test("a JSON map that is cut off keeps its whole entries", () => {
  const input = String.raw`{"type": "map", "data": {"@": {"\n    kept+1\n": 2, "\n    cut+1\n": 3`;
  const done = flamekit(["--to", "folded"], { input });
  expect(done.out).toBe("kept 2\n");
  expect(done.err).toContain("ends in the middle");
});

describe("drop-in links", () => {
  const collapse = (name: string, path: string) => script(name, [fixture(path)]).out;

  test("stackcollapse.pl keeps the script's names", () => {
    const frames = [
      "LMill;.turn->Lgrain/Sack;.lift",
      "a`ns::f(int)+0x1",
      "a`g(int)+0x2",
      "a`0x10",
      "3",
    ];
    const input = lines(...frames.map((frame) => " ".repeat(14) + frame));
    expect(script("stackcollapse.pl", [], { input }).out).toBe(
      "a`0x10;a`g(int);a`ns::f;Mill:.turn;grain/Sack:.lift_[i] 3\n",
    );
  });

  test("stackcollapse.pl takes bcc's output, and keeps its microseconds", () => {
    expect(collapse("stackcollapse.pl", "bcc/offcputime-old.txt")).toBe(
      lines("mill;sys_poll;schedule 2500", "rcuos/0;kthread;schedule 13"),
    );
    expect(collapse("stackcollapse.pl", "bcc/no-banner.txt")).toBe(
      "-                mill (812);main;grind 7\n",
    );
  });

  test("stackcollapse.pl leaves a frame of bcc's that names its module as it is", () => {
    expect(collapse("stackcollapse.pl", "bcc/addresses.txt")).toBe(
      "-                app (4100);0x0000000000401220 main+0x20 [app];" +
        "0xffffffff8100105b do_syscall_64+0x5b [kernel] 3\n",
    );
  });

  test("stackcollapse-bpftrace.pl keeps offsets and keys", () => {
    const input = lines("@[", "    read+18", "    main+24", ", mill, 812]: 6", "@[]: 2");
    expect(script("stackcollapse-bpftrace.pl", [], { input }).out).toBe(
      lines("[no stack] 2", "mill, 812;main+24;read+18 6"),
    );
  });

  test("stackcollapse-bpftrace.pl says that it folds one map of several", () => {
    expect(
      script("stackcollapse-bpftrace.pl", [fixture("bpftrace/recorded-text.txt")]).err,
    ).toContain("only @ was");
  });

  test("stackcollapse-stap.pl leaves symbols as they are", () => {
    expect(collapse("stackcollapse-stap.pl", "systemtap/backtraces.txt")).toBe(
      lines(
        "0x7f3b20;0x7f3a10 [/lib/libc.so.6];_ZN4Mill4turnEi 4",
        "0xffffffffa06ab877 [snd] 2",
        "[no stack] 248",
        "sysenter_dispatch;fget_light 1",
      ),
    );
  });
});

describe.skipIf(lacksBpf())("the real bpftrace", () => {
  test.for(["text", "json"])("every sample of its %s output is read", (format) => {
    const busy = spawn("dd", ["if=/dev/zero", "of=/dev/null"], { stdio: "ignore" });
    onTestFinished(() => void busy.kill());
    const program = `
      profile:hz:499 /pid == ${busy.pid}/ { @[comm, ustack, kstack] = count(); @all = count(); }
      interval:s:1 { exit(); }`;
    const traced = spawnSync("bpftrace", ["-f", format, "-e", program], {
      encoding: "utf8",
      timeout: 50_000,
    });
    expect(traced.status, traced.stderr).toBe(0);
    const samples = sum(traced.stdout.matchAll(/@all"?: (\d+)/g));
    expect(samples).toBeGreaterThan(0);

    const done = flamekit(["--to", "folded", "--annotate"], { input: traced.stdout });
    expect(sum(done.out.matchAll(/ (\d+)$/gm))).toBe(samples);
    expect(done.out).toMatch(/^dd;.*_\[k\] \d+$/m);
  });
});

test("stacks without a banner are known with the spaces that a terminal's copy leaves", () => {
  const input = "    grind  \n    main  \n    -                mill (812)  \n        7  \n  \n";
  expect(flamekit(["--to", "folded"], { input }).out).toBe("mill;main;grind 7\n");
});
