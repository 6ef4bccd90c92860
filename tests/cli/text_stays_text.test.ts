// Names and paths in a profile are anyone's words. Nothing obeys them, and nothing waits on them.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { HOSTILE, profileOf } from "../support/hostile.ts";
import { binary, flamekit, run, scratch } from "../support/run.ts";
import { isWellFormed } from "../support/svg.ts";

const input = profileOf(HOSTILE);
// eslint-disable-next-line no-control-regex -- they are what must not be there
const CONTROLS = /[\u0000-\u0009\u000b-\u001f\u007f-\u009f\u202e]/;

describe("a profile in which every text is hostile", () => {
  test.each([
    "top",
    "top --tree",
    "top --calls HYPER",
    "top --source HYPER",
    "top --by thread",
    "top --markdown",
    "top --csv",
    "top --json",
    "info",
    "info --json",
    "query --sql SELECT*FROM(frame)JOIN(label)JOIN(metric)",
    "query --markdown --sql SELECT*FROM(frame)JOIN(label)JOIN(metric)",
    "query --csv --sql SELECT*FROM(frame)JOIN(label)JOIN(metric)",
    "query --json --sql SELECT*FROM(frame)JOIN(label)JOIN(metric)",
    "query --sql SELECT(median(name))FROM(metric)",
    "diff in in",
    "diff in in --markdown",
    "--to dot",
    "--to svg",
    "top --focus HYPERLINC",
    "top --metric none",
    "top --thread none",
    "top --label none=x",
  ])("puts no control character in the output or the messages of %s", (args) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "in"), input);
    const done = flamekit(args.split(" "), { input, cwd });
    expect(done.out + done.err).toContain("HYPERLINK");
    expect(done.out + done.err).not.toMatch(CONTROLS);
  });

  test.runIf(process.platform === "linux").each(["folded", "perf-script", "callgrind"])(
    "nor in %s at a terminal",
    (format) => {
      const cwd = scratch();
      writeFileSync(join(cwd, "in"), input);
      const shown = run("script", ["-qec", `${binary} in -q --to ${format}`, "/dev/null"], {
        cwd,
      }).out;
      expect(shown).toContain("HYPERLINK");
      expect(shown.replaceAll(/\r\n|\t/g, "\n")).not.toMatch(CONTROLS);
    },
  );

  test.runIf(process.platform === "linux").each(["flame", "pprof", "fxt"])(
    "and %s is not written to one",
    (format) => {
      const cwd = scratch();
      writeFileSync(join(cwd, "in"), input);
      const done = run("script", ["-qec", `NO_COLOR=1 ${binary} in --to ${format}`, "/dev/null"], {
        cwd,
      });
      expect(done).toMatchObject({ status: 2, out: expect.stringContaining("pass -o") as string });
    },
  );

  test("gives an SVG with only its own script", () => {
    const count = (svg: string) =>
      run("xmllint", ["--xpath", "count(//*[local-name()='script'])", "-"], { input: svg }).out;
    const svg = flamekit([], { input }).out;
    expect(isWellFormed(svg)).toBe(true);
    expect(count(svg)).toBe(count(flamekit([], { input: profileOf("plain") }).out));
  });

  test("gives Graphviz only its own nodes", () => {
    const nodes = (profile: Buffer) =>
      run("dot", ["-Tplain"], {
        input: flamekit(["--to", "dot"], { input: profile }).out,
      }).out.match(/^(node|edge) /gm);
    expect(nodes(input)).toEqual(nodes(profileOf("plain")));
    expect(nodes(input)).toContain("edge ");
  });

  test("gives a spreadsheet no formula", () => {
    const csv = flamekit(["top", "--csv"], { input }).out;
    const cells = run(
      "python3",
      ["-c", "import csv, sys; [print(cell) for row in csv.reader(sys.stdin) for cell in row]"],
      { input: csv },
    ).out;
    expect(cells).toContain("'=HYPERLINK");
    expect(cells).not.toMatch(/^[=+@]/m);
  });

  test("has its markup only inside Markdown's code spans", () => {
    const prose = flamekit(["top", "--markdown"], { input }).out.replaceAll(
      /\\.|(`+).*?\1(?!`)/g,
      "",
    );
    expect(prose).not.toMatch(/[<[#`]/);
  });

  test.each(["folded", "perf-script", "callgrind"])("adds no line to %s", (format) => {
    const lines = (profile: Buffer) =>
      flamekit(["--to", format], { input: profile }).out.split("\n").length;
    expect(lines(input)).toBe(lines(profileOf("plain")));
  });

  test("reaches a demangler through its input, and no shell", () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "swift-demangle"), '#!/bin/sh\necho "$@" >&2\nexec /bin/cat\n', {
      mode: 0o755,
    });
    const done = flamekit(["--to", "folded", "-q"], {
      input: profileOf("$s4main1fyyF"),
      cwd,
      env: { PATH: cwd },
    });
    expect(done.err).toBe("--simplified\n");
    flamekit(["--to", "folded"], {
      input: profileOf(`$s4main${HOSTILE}`),
      cwd,
      env: { PATH: cwd },
    });
    expect(readdirSync(cwd)).toEqual(["swift-demangle"]);
  });
});

describe("a path inside a profile", () => {
  const commands = ["--to folded", "--to html --embed-source", "top --source main --embed-source"];

  test.each([
    "pipe",
    "App.dll.so",
    "/dev/zero",
    "/dev/tty",
    "/proc/self/pagemap",
    "/proc/kcore",
    ".",
  ])("is not waited on: %s", (path) => {
    const cwd = scratch();
    execFileSync("mkfifo", ["pipe", "App.dll.so"], { cwd });
    const profile = profileOf("App_Cart_Add_int", path.startsWith("/") ? path : join(cwd, path));
    for (const args of commands)
      expect(flamekit(args.split(" "), { input: profile }).status, args).toBe(0);
  });

  test("puts its file in the output only with --embed-source", () => {
    const path = join(scratch(), "secret.dll.so");
    writeFileSync(path, "swordfish\n");
    const shows = (args: string) => {
      const { out, err } = flamekit(args.split(" "), { input: profileOf("work", path) });
      const packed = out.match(/H4sI[\w+/=\s]{40,}/g) ?? [];
      return [out, err, ...packed.map((text) => gunzipSync(Buffer.from(text, "base64")).toString())]
        .join()
        .includes("swordfish");
    };
    const without = [
      "--to html",
      "--to svg",
      "--to flame",
      "--to callgrind",
      "--to firefox",
      "top --source main",
    ];
    expect(without.filter(shows)).toEqual([]);
    expect(commands.filter(shows)).toEqual(commands.slice(1));
  });
});
