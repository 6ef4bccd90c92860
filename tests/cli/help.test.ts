// The help, the manual and the completions, which all come from the commands' declarations.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { flamekit, root, run, scratch } from "../support/run.ts";

const COMMANDS = [
  "convert",
  "record",
  "view",
  "top",
  "diff",
  "query",
  "info",
  "formats",
  "generate",
];

function generated(what: string, name = what) {
  const path = join(scratch(), name);
  writeFileSync(path, flamekit(["generate", what]).out);
  return path;
}

test.each(COMMANDS)("%s --help fits a screen and starts with examples", (command) => {
  const lines = flamekit([command, "--help"]).out.trimEnd().split("\n");
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(lines[2]).toMatch(/^ {2}flamekit /);
});

test("--version is the project's and the formula's", () => {
  const version = /VERSION (\d+\.\d+\.\d+)/.exec(
    readFileSync(join(root, "CMakeLists.txt"), "utf8"),
  )?.[1];
  expect(flamekit(["--version"]).out).toBe(`flamekit ${version}\n`);
  expect(readFileSync(join(root, "packaging/flamekit.rb"), "utf8")).toContain(
    `version "${version}"`,
  );
});

test("the manual is sound roff, and has every option", () => {
  const path = generated("man");
  expect(run("mandoc", ["-Tlint", "-Wwarning", path]).out.replace(/.*missing date.*\n/, "")).toBe(
    "",
  );
  // eslint-disable-next-line no-control-regex -- bold is a letter, a backspace and the letter
  const manual = run("mandoc", ["-Tascii", "-Owidth=300", path]).out.replaceAll(/.\u0008/g, "");
  const options = COMMANDS.flatMap(
    (command) => flamekit([command, "--help-all"]).out.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm) ?? [],
  );
  expect(options.length).toBeGreaterThan(200);
  expect(options.filter((option) => !manual.includes(option))).toEqual([]);
});

describe.each([
  ["flamekit to", "top"],
  ["flamekit top --sor", "--sort"],
  ["flamekit top --sort to", "total"],
  ["flamekit --sort we", "weight"],
  ["flamekit diff --from jf", "jfr"],
  ["flamekit record --to speed", "speedscope"],
  ["flamekit my", "my.data"],
])("%s", (typed, completed) => {
  function folder() {
    const cwd = scratch();
    writeFileSync(join(cwd, "my.data"), "");
    return { cwd };
  }

  test("completes in bash", () => {
    const ask = `source "$0"; COMP_WORDS=(${typed}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      _flamekit flamekit "\${COMP_WORDS[COMP_CWORD]}" "\${COMP_WORDS[COMP_CWORD - 1]}"; echo "\${COMPREPLY[@]}"`;
    expect(run("bash", ["-c", ask, generated("bash")], folder()).out).toBe(`${completed}\n`);
  });

  test("completes in fish", () => {
    const done = run(
      "fish",
      [
        "--no-config",
        "-c",
        `function flamekit; end; source ${generated("fish")}; complete -C '${typed}'`,
      ],
      folder(),
    );
    expect(done.out.split(/\s/)[0], done.err).toBe(completed);
  });

  test.runIf(process.platform === "linux")("completes in zsh", () => {
    const setUp = `fpath=(${join(generated("zsh", "_flamekit"), "..")} $fpath); autoload compinit; compinit -u -D; flamekit() { echo "<$@[-1]>" }`;
    const cwd = folder().cwd;
    writeFileSync(join(cwd, ".zshrc"), setUp);
    const done = run("script", ["-qec", "zsh -d", "/dev/null"], {
      cwd,
      env: { ZDOTDIR: cwd, TERM: "xterm" },
      input: `${typed}\t\nexit\n`,
    });
    expect(done.out).toContain(`<${completed}>`);
  });
});
