// Each chain of tools that flamekit replaces, from the profiler's output to the result.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacksPerfEvents } from "../support/machine.ts";
import { buildPaths, tool } from "../support/programs.ts";
import { binary, fixture, flamekit, run, scratch } from "../support/run.ts";
import { frameOf, framesOf } from "../support/svg.ts";

/** Runs the line in a shell, where it must succeed without a warning. Gives the picture that it drew. */
function shell(cwd: string, line: string) {
  const done = run("bash", ["-o", "pipefail", "-c", line], {
    cwd,
    env: {
      PATH: `${cwd}:${join(binary, "..")}:${process.env.PATH}`,
      DISPLAY: "",
      WAYLAND_DISPLAY: "",
    },
  });
  expect(done.status, done.err).toBe(0);
  expect(done.err).not.toContain("flamekit: warning");
  return {
    out: done.out,
    svg: line.includes("out.svg") ? readFileSync(join(cwd, "out.svg"), "utf8") : "",
  };
}

const namesIn = (svg: string) =>
  framesOf(svg).map(({ title }) =>
    title
      .replace(/( \(|: ).*/s, "")
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">"),
  );

function folderWith(name: string, from: string) {
  const cwd = scratch();
  copyFileSync(fixture(from), join(cwd, name));
  return cwd;
}

describe.skipIf(lacksPerfEvents())("on Linux", () => {
  function recorded(perfFlags: string, ...paths: string[]) {
    const cwd = scratch();
    buildPaths(cwd, ...(perfFlags === "-g" ? ["-fno-omit-frame-pointer"] : []));
    tool(
      cwd,
      "perf",
      "record",
      "-N",
      "-e",
      "cpu-clock",
      ...perfFlags.split(" "),
      "./paths",
      ...paths,
    );
    return cwd;
  }

  test("perf script, stackcollapse-perf.pl and flamegraph.pl", () => {
    const { svg } = shell(recorded("--call-graph dwarf", "outer"), "flamekit perf.data -o out.svg");
    expect(namesIn(svg)).toEqual(expect.arrayContaining(["main", "outer", "inner", "spin"]));
  });

  test("recording a daemon with perf and three scripts", async () => {
    const cwd = scratch();
    buildPaths(cwd);
    const daemon = spawn("./paths", ["serve"], { cwd });
    onTestFinished(() => void daemon.stdin.end());
    await once(daemon.stdout, "data");
    expect(
      namesIn(shell(cwd, `flamekit record -p ${daemon.pid} -d 0.5 -F 101 >out.svg`).svg),
    ).toContain("spin");
  });

  test("grep for a thread, and a patched palette", () => {
    const cwd = recorded("--call-graph dwarf", "threads", "outer");
    const { svg } = shell(cwd, "flamekit perf.data --thread worker --colors bitcoin -o out.svg");
    expect(namesIn(svg)).toContain("spin");
    expect(namesIn(svg)).not.toContain("outer");
    expect(frameOf(svg, "spin")).not.toEqual(
      frameOf(shell(cwd, "flamekit perf.data --thread worker -o out.svg").svg, "spin"),
    );
  });

  test("perf report and awk", () => {
    const { svg } = shell(
      recorded("-g", "outer"),
      "perf report --stdio --no-children -n -g folded,0,caller,count -s comm | flamekit -o out.svg",
    );
    expect(namesIn(svg)).toEqual(expect.arrayContaining(["paths", "main", "spin"]));
  });

  test("finding a slowdown with record, view and diff", () => {
    const cwd = scratch();
    buildPaths(cwd);
    shell(
      cwd,
      "flamekit record -o old.flame -- ./paths outer; flamekit record -o new.flame -- ./paths outer inlining",
    );
    expect(shell(cwd, "flamekit view new.flame").out).toBe("new.html\n");
    const gate = flamekit(["diff", "old.flame", "new.html", "--fail-above", "20%"], { cwd });
    expect(gate).toMatchObject({ status: 3, out: expect.stringContaining("inlining") as string });
  });
});

describe("from macOS", () => {
  test("Instruments' CSV", () => {
    const { svg } = shell(
      folderWith("export.csv", "instruments-csv/export.csv"),
      "flamekit export.csv -o out.svg",
    );
    expect(namesIn(svg)).toContain("mill::Start");
  });

  test("a Deep Copy on the clipboard, with Mono's names", () => {
    const cwd = scratch();
    const rows = [
      "Weight\tSelf Weight\t\tSymbol Name",
      "2.00 s  100.0%\t0 s\t \tmono_runtime_invoke",
      "2.00 s  100.0%\t2.00 s\t \t System_Text_StringBuilder_Append_string",
    ];
    writeFileSync(join(cwd, "pbpaste"), `#!/bin/sh\necho '${rows.join("\n")}'\n`, { mode: 0o755 });
    expect(namesIn(shell(cwd, "pbpaste | flamekit -o out.svg").svg)).toContain(
      "System.Text.StringBuilder.Append",
    );
  });

  test("a .trace bundle", () => {
    const cwd = scratch();
    mkdirSync(join(cwd, "out.trace"));
    const contents = '<trace-toc><run number="1"><table schema="time-profile"/></run></trace-toc>';
    writeFileSync(
      join(cwd, "xctrace"),
      `#!/bin/sh\ncase "$*" in *--toc*) echo '${contents}' ;; *) cat '${fixture("xctrace/time-profile.xml")}' ;; esac\n`,
      { mode: 0o755 },
    );
    expect(namesIn(shell(cwd, "flamekit out.trace -o out.svg").svg)).toContain("Sieve<int>::sift");
  });

  test("sample", () => {
    expect(
      namesIn(
        shell(folderWith("sample.txt", "sample/threads.txt"), "flamekit sample.txt -o out.svg").svg,
      ).join(),
    ).toContain("main");
  });
});

const totalOf = (input: string, cwd?: string) =>
  (JSON.parse(flamekit(["top", input, "--json"], { cwd }).out) as { total: number }).total;

test.each([
  "speedscope/evented.json",
  "perf-script/recorded-default.txt",
  "pprof/inlined-and-labelled.pb",
  "perfetto/chromium.pftrace",
  "memtrace/two-domains.ctf",
])("one viewer for %s", (name) => {
  const cwd = folderWith("anything", name);
  expect(shell(cwd, "flamekit view anything").out).toBe("anything.html\n");
  expect(totalOf("anything.html", cwd)).toBe(totalOf(fixture(name)));
});

test("one converter among Fuchsia, Chrome, CTF, pprof and folded stacks", () => {
  const cwd = folderWith("olly.fxt", "fxt/olly.fxt");
  shell(
    cwd,
    "flamekit olly.fxt -o gc.json && flamekit gc.json -o gc.ctf && flamekit gc.ctf -o gc.pb.gz",
  );
  expect(shell(cwd, "flamekit gc.pb.gz --to folded").out).toBe(
    readFileSync(fixture("fxt/olly.expected"), "utf8"),
  );
});
