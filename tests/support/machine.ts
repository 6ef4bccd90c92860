// What this machine lacks. Each probe gives the reason, or nothing if the machine has it.
//
// No probe runs flamekit: a fault in it would then skip the very tests that should find it.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { release, tmpdir } from "node:os";
import { join } from "node:path";

type Probe = () => string | undefined;

function once(probe: Probe): Probe {
  let answer: [string | undefined] | undefined;
  return () => (answer ??= [probe()])[0];
}

/** A program that cannot be started is a fault of the set-up, and no reason to skip. */
function attempt(program: string, ...args: string[]) {
  const done = spawnSync(program, args, { encoding: "utf8", timeout: 50_000 });
  if (done.error) throw done.error;
  return done;
}

export const lacksLinux: Probe = () =>
  process.platform === "linux" ? undefined : "this is not Linux";

/** `FLAMEKIT_PORTABLE` says that the binary was built as for other systems. */
export const lacksLinuxCode: Probe = () =>
  lacksLinux() ??
  (process.env.FLAMEKIT_PORTABLE === undefined
    ? undefined
    : "this build leaves out what needs Linux");

function refusalOfEvent(...args: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "flamekit-probe-"));
  try {
    const program = join(folder, "open_event");
    const built = attempt(
      "gcc",
      join(import.meta.dirname, "../programs/open_event.c"),
      "-o",
      program,
    );
    if (built.status !== 0) throw new Error(built.stderr);
    const { status, stderr } = attempt(program, ...args);
    return status === 0 ? undefined : `the kernel refuses: ${stderr.trim()}`;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const lacksPerfEvents = once(() => lacksLinuxCode() ?? refusalOfEvent());
export const lacksKernelSamples = once(() => lacksLinuxCode() ?? refusalOfEvent("kernel"));

export const lacksTimeSlices: Probe = () => {
  const [major = 0, minor = 0] = release().split(".").map(Number);
  const account = "/proc/self/sched";
  const isShown = existsSync(account) && readFileSync(account, "utf8").includes("se.slice");
  return isShown && major * 100 + minor >= 612
    ? undefined
    : "the kernel does not let a thread choose its time slices, or does not show them";
};

export const lacksRoot: Probe = () =>
  process.getuid?.() === 0 ? undefined : "this user is not root";

export const lacksNamespaces = once(
  () =>
    lacksLinux() ??
    (attempt("unshare", "--mount-proc", "--pid", "--fork", "true").status === 0
      ? undefined
      : "this user may not make namespaces"),
);

/** In a mount namespace of its own, so that nothing stays mounted. */
export const lacksTracepoints = once(() => {
  const lack = lacksKernelSamples() ?? lacksNamespaces();
  if (lack) return lack;
  const script = "mount -t tracefs none /mnt && cat /mnt/events/sched/sched_waking/id";
  return parseInt(release()) >= 6 && attempt("unshare", "--mount", "sh", "-c", script).status === 0
    ? undefined
    : "the kernel is older than 6.0, or its scheduler's tracepoints are out of reach";
});

/** At 2, a user who is not root may sample their own code, and not the kernel's. */
export const lacksUsualParanoia: Probe = () => {
  if (lacksLinux()) return lacksLinux();
  const level = readFileSync("/proc/sys/kernel/perf_event_paranoid", "utf8").trim();
  return level === "2" ? undefined : `perf_event_paranoid is ${level}, not 2`;
};

export const lacksBpf = once(() => {
  if (lacksLinux()) return lacksLinux();
  const busy = spawn("dd", ["if=/dev/zero", "of=/dev/null"], { stdio: "ignore" });
  try {
    const { status, stdout, stderr } = attempt(
      "bpftrace",
      "-e",
      `profile:hz:499 /pid == ${busy.pid}/ { @seen = count(); } interval:ms:300 { exit(); }`,
    );
    if (status !== 0) return `bpftrace is refused: ${stderr.trim()}`;
    return /@seen: [1-9]/.test(stdout)
      ? undefined
      : "bpftrace knows processes by other ids, as in a container";
  } finally {
    busy.kill();
  }
});
