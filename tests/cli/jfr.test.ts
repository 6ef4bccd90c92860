// Records a real JVM, and compares flamekit's stacks with the JDK's own reading of the file.
import { join } from "node:path";
import { expect, test } from "vitest";
import { flamekit, root, run, scratch } from "../support/run";

interface Values {
  stackTrace: { frames: { method: { name: string; type: { name: string } } }[] } | null;
  weight?: number;
  duration?: string;
}

/** By stack, without the hidden classes whose names the two spell differently. */
function sum(rows: [frames: string[], weight: number][]) {
  const weights = new Map<string, number>();
  for (const [frames, weight] of rows) {
    const stack = frames.filter((frame) => !/\$\$Lambda|LambdaForm\$/.test(frame)).join(";");
    weights.set(stack, (weights.get(stack) ?? 0) + weight);
  }
  return weights;
}

function jdkStacks(file: string, event: string, weigh: (values: Values) => number) {
  const printed = run("jfr", [
    "print",
    "--json",
    "--stack-depth",
    "2048",
    "--events",
    event,
    file,
  ]).out;
  const { events } = (JSON.parse(printed) as { recording: { events: { values: Values }[] } })
    .recording;
  const names = (values: Values) =>
    (values.stackTrace?.frames ?? []).map(
      ({ method }) => `${method.type.name.replaceAll("/", ".")}.${method.name}`,
    );
  return sum(events.map(({ values }) => [names(values).reverse(), weigh(values)]));
}

function folded(file: string, metric: string, ...args: string[]) {
  return flamekit([file, "--to", "folded", "--metric", metric, ...args]).out;
}

function ourStacks(file: string, metric: string, endsInClass: boolean) {
  const lines = [...folded(file, metric).matchAll(/^(.*) (\d+)$/gm)];
  return sum(
    lines.map(([, stack = "", weight]) => [
      stack.split(";").slice(0, endsInClass ? -1 : undefined),
      Number(weight),
    ]),
  );
}

test("CPU, allocation and lock stacks are those of jfr print", { timeout: 120_000 }, () => {
  const folder = scratch();
  const file = join(folder, "run.jfr");
  expect(
    run("javac", ["-encoding", "UTF-8", "-d", folder, join(root, "tests/programs/Workload.java")]),
  ).toMatchObject({ status: 0 });
  expect(run("java", ["-cp", folder, "Workload", file])).toMatchObject({ status: 0 });

  expect(folded(file, "samples")).toContain("Workload.main;Workload.compute");
  expect(ourStacks(file, "samples", false)).toEqual(
    jdkStacks(file, "jdk.ExecutionSample", () => 1),
  );

  expect(folded(file, "alloc")).toContain("Workload.main;Workload.allocate;long[] ");
  expect(ourStacks(file, "alloc", true)).toEqual(
    jdkStacks(file, "jdk.ObjectAllocationSample", ({ weight = 0 }) => weight),
  );

  expect(folded(file, "lock", "--by", "name")).toMatch(
    /^clerk é;java.lang.Thread.run;.*;Workload\$Ledger \d+$/m,
  );
  const waits = ourStacks(file, "lock", true);
  const jdkWaits = jdkStacks(
    file,
    "jdk.JavaMonitorEnter",
    ({ duration = "" }) => Number(duration.slice("PT".length, -1)) * 1e9,
  );
  expect(new Set(waits.keys())).toEqual(new Set(jdkWaits.keys()));
  // The JDK turns ticks into nanoseconds through a double.
  for (const [stack, time] of jdkWaits) expect(waits.get(stack)).toBeCloseTo(time, -1);
});
