// xctrace, sample and pmcstat: what the fixtures' folded stacks do not show.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fixture, flamekit, run, scratch, script } from "../support/run.ts";

const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join("");
const fold = (path: string, ...args: string[]) =>
  flamekit([fixture(path), "--to", "folded", ...args]).out;
const xpath = (schema: string, number = 1) =>
  `/trace-toc/run[@number="${number}"]/data/table[@schema="${schema}"]`;

/** A table of contents with these schemas in each run. */
function contents(...runs: string[][]) {
  const tables = (schemas: string[]) =>
    schemas.map((schema) => `<table schema="${schema}"/>`).join("");
  const body = runs.map(
    (schemas, i) => `<run number="${i + 1}"><data>${tables(schemas)}</data></run>`,
  );
  return `<?xml version="1.0"?>\n<trace-toc>${body.join("")}</trace-toc>\n`;
}

describe("xctrace XML", () => {
  test("keeps threads and processes, and counts samples", () => {
    expect(fold("xctrace/time-profile.xml", "--by", "thread", "--metric", "samples")).toBe(
      lines(
        "Main Thread (257);main;Sieve<int>::sift 2",
        "loader #2 (258) 1",
        "loader #2 (258);-[Café pour:];[mill];0x10e403d74 1",
      ),
    );
    expect(fold("xctrace/time-profile.xml", "--by", "process")).toContain("mill (410);main;");
  });

  test.each([
    [contents(["kdebug", "cpu-profile"]), "table of contents", xpath("cpu-profile")],
    [contents(["kdebug"]), "no table of CPU samples", "Time Profiler"],
    [
      '<trace-query-result><schema name="kdebug"/><row/></trace-query-result>',
      "kdebug",
      xpath("time-profile"),
    ],
    ["<trace-query-result/>", "matched none", xpath("time-profile")],
    ["<trace-query-result>\n<row></frame>", ":2: the XML is damaged", "export the table again"],
  ])("explains what is wrong with %s", (input, cause, cure) => {
    const { status, err } = flamekit(["--to", "folded"], { input });
    expect(status).toBe(1);
    expect(err).toContain(cause);
    expect(err).toContain(cure);
  });
});

describe("a .trace bundle", () => {
  const table = readFileSync(fixture("xctrace/tagged-backtrace.xml"), "utf8");

  interface Reply {
    args: string[];
    out: string;
    status?: number;
  }

  /** Folds a bundle with only a stand-in on PATH, which answers these exact arguments and no others. */
  function foldBundle(bundle: string, program: string, replies: Reply[]) {
    const cwd = scratch();
    mkdirSync(join(cwd, bundle));
    if (!bundle.includes(".trace")) writeFileSync(join(cwd, bundle, "form.template"), "");
    const standIn = `#!${process.execPath}
      const args = JSON.stringify(process.argv.slice(2));
      const reply = ${JSON.stringify(replies)}.find((each) => JSON.stringify(each.args) === args);
      process.stdout.write(reply?.out ?? "");
      process.exitCode = reply ? reply.status : 64;`;
    writeFileSync(join(cwd, program), standIn, { mode: 0o755 });
    return flamekit(["--to", "folded", "--", bundle], { cwd, env: { PATH: cwd } });
  }

  test.each([
    ["my $(run) 'a'.trace", "my $(run) 'a'.trace", "xctrace", []],
    ["-x.trace/", "./-x.trace/", "xctrace", []],
    ["renamed", "renamed", "xcrun", ["xctrace"]],
  ])("exports %s as %s through %s", (bundle, input, program, prefix) => {
    const command = [...prefix, "export", "--input", input];
    const done = foldBundle(bundle, program, [
      {
        args: [...command, "--toc"],
        out: contents(["counters-profile", "kdebug", "time-profile"]),
      },
      { args: [...command, "--xpath", xpath("time-profile")], out: table },
    ]);
    expect(done).toMatchObject({
      status: 0,
      out: lines("main;grind 2000000", "main;sift 1000000"),
    });
  });

  const command = ["export", "--input", "a.trace"];

  test("adds up its runs, whose ids overlap", () => {
    const done = foldBundle("a.trace", "xctrace", [
      {
        args: [...command, "--toc"],
        out: contents(["time-profile"], ["kdebug"], ["time-profile"]),
      },
      { args: [...command, "--xpath", xpath("time-profile", 1)], out: table },
      {
        args: [...command, "--xpath", xpath("time-profile", 3)],
        out: table.replace("grind", "pour"),
      },
    ]);
    expect(done.out).toBe(lines("main;grind 2000000", "main;pour 2000000", "main;sift 2000000"));
  });

  test("reports an export that fails after writing rows", () => {
    const done = foldBundle("a.trace", "xctrace", [
      { args: [...command, "--toc"], out: contents(["cpu-profile"]) },
      { args: [...command, "--xpath", xpath("cpu-profile")], out: table, status: 10 },
    ]);
    expect(done).toMatchObject({ status: 1, out: "" });
    expect(done.err).toContain("failed with status 10");
  });

  test("reports a recording without samples", () => {
    const done = foldBundle("a.trace", "xctrace", [
      { args: [...command, "--toc"], out: contents(["kdebug"]) },
    ]);
    expect(done.status).toBe(1);
    expect(done.err).toContain("no table of CPU samples");
  });

  test("without xctrace, gives a command that a shell reads back exactly", () => {
    const bundle = "it's $HOME.trace";
    const { status, err } = foldBundle(bundle, "unrelated", []);
    const words = /xcrun xctrace (.*) > profile\.xml/.exec(err)?.[1] ?? "";
    expect(status).toBe(1);
    expect(run("sh", ["-c", `printf '%s\\n' ${words}`]).out).toBe(
      lines("export", "--input", bundle, "--xpath", xpath("time-profile")),
    );
  });
});

describe("sample", () => {
  const report = fixture("sample/threads.txt");

  test("takes time from the interval", () => {
    expect(fold("sample/threads.txt", "--metric", "time")).toContain(
      ";load;__psynch_cvwait 18000000\n",
    );
  });

  test("knows the process", () => {
    expect(fold("sample/threads.txt", "--by", "process")).toContain("mill (410);load 1\n");
  });

  test("leaves out a row that is cut off", () => {
    const { out, err } = flamekit(["--to", "folded"], { input: "3 Thread_1\n  2 main\n    1 gri" });
    expect(out).toBe(lines("Thread_1 1", "Thread_1;main 2"));
    expect(err).toContain("ends in the middle of a record");
  });

  test("stackcollapse-sample.awk names frames as the script does, and drops only waiting stacks", () => {
    const main = "Thread_257.DispatchQueue_1:;mill`main";
    expect(script("stackcollapse-sample.awk", [report]).out).toBe(
      lines(
        `${main} 1`,
        `${main};libz.1\`??? 1`,
        `${main};libz.1\`???;<unknown binary>\`??? 1`,
        `${main};mill\`Sieve<int>::sift(Grain.const&, 3`,
        `${main};mill\`Sieve<int>::sift(Grain.const&,;Mill Helper (Renderer)\`+[Hopper.fill:] 3`,
        `${main};mill\`Thread_add 1`,
        "Thread_258:.loader;mill`load 1",
      ),
    );
  });

  test("stackcollapse-sample.awk takes MODULES=0", () => {
    const { out } = script("stackcollapse-sample.awk", ["MODULES=0"], {
      input: readFileSync(report),
    });
    expect(out).toContain("Thread_258:.loader;load 1\n");
    expect(out).not.toMatch(/`|cvwait/);
  });
});

describe("pmcstat", () => {
  test("has a metric for each event", () => {
    expect(fold("pmcstat/two-events.txt", "--metric", "instructions")).toBe("main;grind 5\n");
  });

  test("stackcollapse-pmc.pl adds up all events, and keeps stacks that end early", () => {
    expect(script("stackcollapse-pmc.pl", [fixture("pmcstat/two-events.txt")]).out).toBe(
      lines(
        "0x213a52 3",
        "fork_exit;zio_execute;lz4_compress 4",
        "lz4_compress 2",
        "main;grind 5",
        "sys_write;lz4_compress 3",
      ),
    );
  });
});
