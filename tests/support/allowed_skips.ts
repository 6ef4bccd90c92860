// The tests that CI may skip. An entry counts only while its probe gives a reason.
import * as machine from "./machine.ts";

/** `tests` is matched against `FILE > SUITE > TEST`. */
export interface AllowedSkip {
  tests: RegExp;
  reason: () => string | undefined;
}

const isSanitized = process.env.FLAMEKIT_SANITIZED !== undefined;

export const ALLOWED_SKIPS: AllowedSkip[] = [
  {
    tests:
      /limits.test.ts > (past a limit|with little memory)|sizes.test.ts > JSON is read in less/,
    reason: () =>
      isSanitized ? "sanitizers reserve more addresses than a memory cap allows" : undefined,
  },
  {
    tests: /\/record.test.ts|perf_data.test.ts > (perf.data|.* once the symbols are found)/,
    reason: machine.lacksPerfEvents,
  },
  {
    tests:
      /replaced_workflows.test.ts > on Linux|faults.test.ts .* when the (time to record|recorder)|docs\/commands.test.ts/,
    reason: machine.lacksPerfEvents,
  },
  { tests: /record.test.ts > time off the CPU/, reason: machine.lacksKernelSamples },
  { tests: /record.test.ts > a user who is not root/, reason: machine.lacksRoot },
  { tests: /record.test.ts .* gets user code, and is told so/, reason: machine.lacksUsualParanoia },
  { tests: /record.test.ts .* a contained process/, reason: machine.lacksNamespaces },
  { tests: /record_samplers.test.ts .* their ids wrap around/, reason: machine.lacksNamespaces },
  { tests: /record_samplers.test.ts .* short time slices/, reason: machine.lacksTimeSlices },
  { tests: /record_drivers.test.ts .* inside a pid namespace/, reason: machine.lacksNamespaces },
  {
    tests: /record_samplers.test.ts > with (perf events|ptrace refused)/,
    reason: machine.lacksPerfEvents,
  },
  {
    tests: /compare.test.ts|gate.test.ts|tutorial.test.ts|> compare writes/,
    reason: machine.lacksLinuxCode,
  },
  {
    tests: /changed_binaries.test.ts|disassemble.test.ts|beside its source|is no surer of an event/,
    reason: machine.lacksPerfEvents,
  },
  {
    tests: /record_(heap|live|waits).test.ts|viewer_waits.test.ts/,
    reason: machine.lacksLinuxCode,
  },
  { tests: /record_heap.test.ts .* drops root/, reason: machine.lacksRoot },
  { tests: /record_waits.test.ts > with 'perf events'/, reason: machine.lacksKernelSamples },
  { tests: /the kernel's tracepoints|arrows from wakers/, reason: machine.lacksTracepoints },
  {
    tests: /record_waits.test.ts > a user who is not root/,
    reason: () => machine.lacksRoot() ?? machine.lacksUsualParanoia() ?? machine.lacksPerfEvents(),
  },
  { tests: /terminal.test.ts .* after Linux's/, reason: machine.lacksLinuxCode },
  { tests: /the real bpftrace/, reason: machine.lacksBpf },
];
