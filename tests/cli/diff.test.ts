// flamekit diff. tests/unit/diff_test.cpp measures how well it tells change from noise.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SERVER } from "../support/page.ts";
import { flamekit, scratch } from "../support/run.ts";
import { frameOf } from "../support/svg.ts";

type Profile = string | Buffer;

function diff(before: Profile | Profile[], after: Profile | Profile[], ...args: string[]) {
  const cwd = scratch();
  const save = (side: string, runs: Profile | Profile[]) =>
    [runs].flat().map((profile, run) => {
      writeFileSync(join(cwd, `${side}${run}`), profile);
      return `${side}${run}`;
    });
  const [olds, news] = [save("old", before), save("new", after)];
  const inputs = Array.isArray(before)
    ? ["--before", ...olds, "--after", ...news]
    : [...olds, ...news];
  return flamekit(["diff", ...inputs, ...args], { cwd });
}

function changes(...args: Parameters<typeof diff>) {
  const { out, err } = diff(...args, "--json");
  expect(out, err).not.toBe("");
  const { rows } = JSON.parse(out) as { rows: ({ function: string } & Record<string, unknown>)[] };
  return Object.fromEntries(rows.map((row) => [row.function, row]));
}

const counts = ["--unit", "samples"];

test("removed code is shown, with its share", () => {
  const sides = ["m;gone 500\nm;kept 100\n", "m;kept 100\n"] as const;
  expect(diff(...sides).out).toMatch(/500 +0 +-500 +-100\.0% +-83\.3% +-500 +gone +gone/);
  expect(frameOf(diff(...sides, "--to", "svg").out, "gone").title).toBe("gone: 500 → 0 (gone)");
  expect(diff(...sides, "--to", "folded").out).toBe("m;gone 500 0\nm;kept 100 100\n");
});

test("a caller's total changes with its callees, unless shares are compared", () => {
  const sides = ["p;a 100\np;b 100\n", "p;a 300\np;b 300\n"] as const;
  expect(changes(...sides).p).toMatchObject({ total_ratio: 2, self_change: 0, verdict: "more" });
  expect(changes(...sides, "--normalize").p).toMatchObject({ total_change: 0, verdict: "same" });
});

test("functions match across builds, but closures that both builds have stay apart", () => {
  const rows = changes(
    "run::h0123456789abcdef 5\nmain.f.func1 1\nmain.f.func2 2\n",
    "run::hfedcba9876543210 7\nmain.f.func1 1\nmain.f.func2 3\n",
  );
  expect(Object.entries(rows).map(([name, row]) => [name, row.total_change])).toEqual([
    ["run", 2],
    ["main.f.func2", 1],
    ["main.f.func1", 0],
  ]);
});

test("code without names matches, whichever process's map it was in", () => {
  const run = (pid: number) =>
    `node ${pid} 1.0: 9 cycles:\n\t1 [unknown] (/tmp/perf-${pid}.map)\n\n`;
  expect(Object.values(changes(run(4100), run(977)))).toMatchObject([
    { function: "[perf-….map]", verdict: "same" },
  ]);
});

describe("a run without samples", () => {
  const run = "app 1 1.0: 1000000 cpu-clock:\n\t1 f (/bin/app)\n\n";
  const empty = "# ========\n# captured on    : unknown\n# ========\n";

  test.each([
    ["new0", run, empty],
    ["old0", empty, run],
    ["new1", [run, run], [run, empty]],
    ["new0", "f 5\n", "f 0\n"],
  ])("is an error, and passes no gate: %s", (name, before, after) => {
    for (const args of [["--fail-above", "5%"], ["--normalize"], ["--to", "svg"]]) {
      const done = diff(before, after, ...args);
      expect(done).toMatchObject({ status: 1, out: "" });
      expect(done.err).toContain(`${name}: the run has no samples`);
    }
  });

  test("is not one whose leak is gone", () => {
    const heap = (live: number) => `events: allocated live\nfn=f\n1 8 ${live}\n`;
    expect(changes(heap(8), heap(0), "--metric", "live").f).toMatchObject({ verdict: "gone" });
  });
});

describe("two formats", () => {
  const perf = (samples: number) =>
    "app 1 1.0: 1000000 cpu-clock:\n\t1 f (/bin/app)\n\n".repeat(samples);

  test("are compared by the metric that they share", () => {
    const pprof = flamekit(["--to", "pprof"], { input: perf(300) }).bytes;
    expect(changes(perf(100), pprof).f).toMatchObject({
      total_change: 200e6,
      total_significant: true,
    });
    expect(changes("f 100\n", perf(110), ...counts).f).toMatchObject({
      total_change: 10,
      verdict: "noise",
    });
  });

  test("that share none are refused, unless shares are compared", () => {
    expect(diff("f 1\n", perf(1)).err).toContain(
      "new0 has cpu-clock in ns, old0 has count; no metric is in all of them. --unit says",
    );
    expect(changes("f 1\n", perf(1), "--normalize").f).toMatchObject({ total_change: 0 });
  });

  test("have periods for weights, and samples for counts", () => {
    expect(changes(perf(5), perf(8)).f).toMatchObject({ total_change: 3e6, verdict: "noise" });
  });
});

describe("noise", () => {
  const sides = ["m;a 1000\nm;b 1000\n", "m;a 1030\nm;b 1500\n"] as const;

  test("is told from change, and is grey", () => {
    expect(changes(...sides, ...counts)).toMatchObject({
      a: { verdict: "noise" },
      b: { verdict: "more" },
    });
    const { out } = diff(...sides, ...counts, "--to", "svg");
    const same = frameOf(diff("a 1\n", "a 1\n", "--to", "svg").out, "a").fill;
    expect(frameOf(out, "a").fill).toBe(same);
    expect(frameOf(out, "b").fill).not.toBe(same);
  });

  test("cannot be judged without counts", () => {
    for (const style of [[], ["--markdown"], ["--to", "svg"]])
      expect(diff(...sides, ...style).out).toContain("noise cannot be judged");
    expect(diff(...sides, "--csv").err).toContain("noise cannot be judged");
    expect(changes(...sides).b?.total_significant).toBe(null);
  });

  test("is the spread between runs, where there are several", () => {
    const runs = (...weights: number[]) => weights.map((weight) => `f ${weight}\n`);
    expect(changes(runs(1000, 2000, 1500), runs(2400, 1300, 2000), ...counts).f?.verdict).toBe(
      "noise",
    );
    expect(changes(runs(1490, 1510, 1500), runs(1890, 1910, 1900), ...counts).f?.verdict).toBe(
      "more",
    );
  });
});

describe("drift, with one run a side,", () => {
  const sides = ["m;a 4000\nm;b 4000\nm;c 1000\n", "m;a 4400\nm;b 4400\nm;c 3200\n"] as const;

  test("is named wherever it could explain a change, with the cure", () => {
    const { status, out, err } = diff(...sides, ...counts, "--fail-above", "5%");
    expect(out).toMatch(/^.*\(\+33\.3%\), which drift could explain\n/);
    expect(out).toMatch(/ more +c\n.* more\? +a\n/s);
    expect(out).toMatch(/1 of 4 functions changed beyond noise, and 3 may have.*flamekit compare/s);
    expect([status, err]).toEqual([
      3,
      expect.stringMatching(/drift could explain.*flamekit compare/),
    ]);
    expect(changes(...sides, ...counts)).toMatchObject({
      a: { verdict: "more", may_be_drift: true },
      c: { verdict: "more", may_be_drift: false },
    });
    for (const style of [["--csv"], ["--to", "svg"], ["--to", "html"]])
      expect(diff(...sides, ...style).err).toMatch(/drift could explain.*flamekit compare/);
    expect(diff(...sides, "--to", "svg").out).toContain("drift could explain");
  });

  test("leaves shares alone, so their change is given too", () => {
    expect(diff(...sides).out).toMatch(/\+400 +\+10\.0% +-7\.8% .* a\n/);
    expect(changes(...sides).a).toMatchObject({
      share_before: 0.444444,
      share_after: 0.366667,
      share_change: -0.077778,
    });
  });

  test("is not blamed for bytes, nor where runs show its size", () => {
    const { out, err } = diff(...sides, "--unit", "bytes", "--fail-above", "5%");
    expect(out + err).not.toContain("drift");
    expect(diff([sides[0], sides[0]], [sides[1], sides[1]]).out).not.toContain("drift");
  });
});

describe("the gate", () => {
  const gate = (after: string, ...args: string[]) =>
    diff("m;a 9000\nm;b 1000\n", after, ...counts, "--fail-above", "5%", ...args);

  test("fails on a real regression, overall or within the focus", () => {
    const { status, err } = gate("m;a 10000\nm;b 1000\n");
    expect([status, err]).toEqual([3, expect.stringContaining("grew by more than 5%")]);
    expect(gate("m;a 9000\nm;b 1300\n").status).toBe(0);
    expect(gate("m;a 9000\nm;b 1300\n", "--focus", "b").status).toBe(3);
    expect(gate("m;a 9000\nm;new 300\n", "--focus", "new").status).toBe(3);
  });

  test("passes noise and gains", () => {
    expect(gate("m;a 9000\nm;b 1070\n", "--focus", "b").status).toBe(0);
    expect(gate("m;a 5000\n").status).toBe(0);
  });

  test("does not pass by accident", () => {
    expect(gate("m;a 90000\n", "--focus", "typo").status).toBe(1);
    expect(gate("m;a 90000\n", "--normalize").status).toBe(2);
  });
});

test("a name in brackets is one file, and no list", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "[a,b]"), "f 1\n");
  expect(flamekit(["diff", "[a,b]", "[a,b]", "--focus", "[ef]"], { cwd }).out).toContain(
    "[a,b] → [a,b]",
  );
});

test("wrong inputs are a usage error", () => {
  expect(flamekit(["diff", "one"]).status).toBe(2);
  expect(flamekit(["diff", "--before", "one", "two"]).status).toBe(2);
});

test("cost that moves between callers has colour, though its function is steady", () => {
  const { out } = diff(
    "parse;alloc 1000\nrender;alloc 3000\nparse;copy 1000\nrender;copy 3000\n",
    "parse;alloc 3000\nrender;alloc 1000\nparse;copy 1100\nrender;copy 2900\n",
    ...["--unit", "samples", "--to", "svg"],
  );
  const frames = [
    ...out.matchAll(/<title>(alloc|copy):[^<]*<\/title><rect [^>]*fill="#(..)..(..)"/g),
  ];
  const toneOf = (red: string, blue: string) =>
    red === blue ? "grey" : red > blue ? "red" : "blue";
  expect(frames.map(([, name, red, blue]) => `${name} ${toneOf(red, blue)}`).join(", ")).toBe(
    "alloc red, copy grey, alloc blue, copy grey",
  );
});

describe("two ranges of one profile", () => {
  const ranges = (...args: string[]) => flamekit(["diff", ...args], { input: SERVER });

  test("are compared by their rates", () => {
    const { out } = ranges("--base", "..1s", "--time", "5s..8s", "--json");
    const report = JSON.parse(out) as { rows: { function: string }[] };
    expect(report).toMatchObject({
      before: 3e9,
      after: 3e9,
      remarks: "scaled to equal lengths of time",
    });
    expect(report.rows.find((row) => row.function === "lex")).toMatchObject({
      total_before: 1.8e9,
      total_after: 0.3e9,
      verdict: "less",
    });
  });

  test("must both be given, and have samples", () => {
    expect(ranges("--base", "..1s")).toMatchObject({
      status: 2,
      err: expect.stringContaining("--time") as string,
    });
    expect(ranges("--base", "20s..", "--time", "..1s")).toMatchObject({
      status: 1,
      err: expect.stringContaining("no samples") as string,
    });
  });
});
