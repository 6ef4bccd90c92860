// flamekit view --terminal, by keys and captured screens.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksLinuxCode } from "../support/machine.ts";
import { binary, fixture, flamekit, isSanitized, run } from "../support/run.ts";
import { terminal } from "../support/terminal.ts";

const STACKS = `main;parse;lex 4000
main;parse 1000
main;emit;write 2500
main;emit;flush;needle 1
main;tidy;lex 499
`;

const sample = (thread: string, time: number, event: string, ...frames: string[]) =>
  `${thread} ${time}.000000: 1000000 ${event}:\n` +
  frames.map((frame) => `\t1 ${frame} (/bin/app)\n`).join("") +
  "\n";

const SAMPLES = [
  ...[1, 2, 3].map((time) => sample("boss 7/7", time, "cpu-clock", "plan", "main")),
  sample("helper 7/8", 4, "cpu-clock", "dig", "start"),
  sample("helper 7/8", 5, "page-faults", "touch", "start"),
].join("");

async function viewing(profile = STACKS, { before = "", after = "", ...size } = {}) {
  const tty = terminal(size);
  writeFileSync(join(tty.cwd, "in"), profile);
  await tty.start(`${before} flamekit view --terminal in ${after}`, "q quit");
  return tty;
}

const runPrinted = (cwd: string, command: string) =>
  run("bash", ["-c", command.replace("flamekit", binary)], { cwd });

describe("the flame graph", () => {
  test("gives each frame its share of 80 columns, the widest first", async () => {
    const lines = (await viewing()).screen().split("\n");
    expect(lines.slice(2, 6)).toEqual([
      "▏all",
      "▏main",
      "▏parse".padEnd(50) + "▏emit".padEnd(25) + "▏tidy",
      "▏lex".padEnd(50) + "▏write".padEnd(25) + "▏lex",
    ]);
  });

  test.for([
    { keys: ["Down", "Down", "Right", "Enter"], name: "the arrows" },
    { keys: ["j", "j", "l", "l", "h", "j", "k", "Enter"], name: "hjkl" },
    { keys: ["w", "d"], name: "the page's keys" },
  ])("zooms with $name, and its command gives the same", async ({ keys }) => {
    const tty = await viewing();
    tty.press(...keys);
    await tty.sees(/^▏emit\n▏write\n/m, "emit  2,501 (31.3%)");
    const command = await tty.leave();
    expect(command).toBe("flamekit in --zoom 'main;emit' --sort weight --icicle -o flame.svg");
    expect(runPrinted(tty.cwd, command).status).toBe(0);
    expect(readFileSync(join(tty.cwd, "flame.svg"), "utf8")).toContain("<title>all (2,501");
  });

  test("starts at --zoom, and zooms out", async () => {
    const tty = await viewing(STACKS, { after: "--zoom 'main;tidy'" });
    await tty.sees(/^▏tidy\n▏lex\n/m);
    tty.press("BSpace");
    await tty.sees(/▏parse +▏emit/);
  });

  test("follows the mouse", async () => {
    const tty = await viewing();
    tty.click(55, 4);
    await tty.sees("emit  2,501");
    tty.click(55, 4);
    await tty.sees(/^▏emit\n▏write\n/m);
    tty.click(5, 5, 2);
    await tty.sees("Hide its frames");
    tty.press("i");
    await tty.sees("[ignore write ×]");
    tty.click(14, 1);
    await tty.sees("Total");
    tty.click(3, 2);
    await tty.sees(/2,500 +31.[23]% +write/);
  });

  test("finds a frame that is far too narrow to draw", async () => {
    const tty = await viewing();
    tty.type("/NEED");
    await tty.sees(/^▏needle\n/m, "1 of 1, in all 0.01%");
    tty.press("C-u", "M-r");
    tty.type("^l.x(");
    await tty.sees("not a whole pattern");
    tty.press("BSpace", "Enter");
    await tty.sees("lex  4,000", "1 of 2, in all 56.2%");
    tty.press("n");
    await tty.sees("lex  499", "2 of 2");
  });

  test("is reversed", async () => {
    const tty = await viewing();
    tty.press("r");
    await tty.sees(/^▏lex +▏write +▏parse\n▏parse +▏tidy▏emit +▏main\n/m);
  });
});

describe("the tables", () => {
  const figures = (text: string) =>
    [...text.matchAll(/^ *([\d,]+) +(\S+%) +([\d,]+) +(\S+%) +(\w+)/gm)].map((row) => row.slice(1));

  test.for([
    { keys: [], command: "flamekit top in" },
    { keys: ["o"], command: "flamekit top in --sort total" },
    { keys: ["f"], command: "flamekit top in --focus '^lex$'" },
    { keys: ["i"], command: "flamekit top in --ignore '^lex$'" },
    { keys: ["H"], command: "flamekit top in --hide '^lex$'" },
    { keys: ["j", "j", "<"], command: "flamekit top in --show-from '^parse$'" },
    { keys: ["j", "j", ">"], command: "flamekit top in --prune-from '^parse$'" },
    { keys: ["f", "H", "u", "c"], command: "flamekit top in --focus '^lex$' --collapse-recursion" },
  ])("have the figures of $command", async ({ keys, command }) => {
    const tty = await viewing();
    const wanted = figures(runPrinted(tty.cwd, command).out);
    expect(wanted.length).toBeGreaterThan(0);
    tty.press("2", ...keys);
    await expect.poll(() => figures(tty.screen())).toEqual(wanted);
    expect(await tty.leave()).toBe(command);
  });

  test("walk from caller to callee, and back", async () => {
    const tty = await viewing();
    tty.press("3");
    await tty.sees(/499 +6.2% +caller +tidy\n +4,000 +50.0% +caller +parse\n +4,499 .* self +lex/);
    tty.press("k", "Enter");
    await tty.sees(/caller +main\n +1,000 .* self +parse\n +4,000 .* callee +lex/);
    tty.press("BSpace");
    await tty.sees(/self +lex/);
    expect(await tty.leave()).toBe("flamekit top in --calls '^lex$'");
  });

  test("show a function's lines with their text", async () => {
    const tty = terminal();
    writeFileSync(join(tty.cwd, "job.py"), "def run():\n    rest()\n    toil()\n");
    writeFileSync(join(tty.cwd, "in"), "run (job.py:2) 1\nrun (job.py:3) 9\n");
    await tty.start("flamekit view --terminal < in", "q quit");
    tty.press("4");
    await tty.sees(/1 +def run\(\):/, /9 +90.0% +3 +toil\(\)/);
    tty.press("5");
    await tty.sees("The profile has no addresses");
    expect(await tty.leave()).toBe("flamekit top");
  });
});

describe("the selection", () => {
  test("takes a thread and a metric from their menus", async () => {
    const tty = await viewing(SAMPLES);
    tty.press("t");
    await tty.sees(/boss \(7\) +3 ms \(75%\)/);
    tty.press("j", "j", "Enter");
    expect(await tty.sees("▏dig", "keeps 25%")).not.toContain("plan");
    tty.press("m", "G", "Enter", "2");
    await tty.sees("touch");
    expect(await tty.leave()).toBe("flamekit top in --metric page-faults --thread 7/8");
  });

  test.for([
    { roots: [], filter: "--thread '^boss$'" },
    { roots: ["b"], filter: "--process 7" },
    { roots: ["b", "b"], filter: "--thread 7/7" },
  ])("keeps a root's threads with $filter", async ({ roots, filter }) => {
    const tty = await viewing(SAMPLES);
    tty.press(...roots, "j", "f", "2");
    expect(await tty.leave()).toBe(`flamekit top in ${filter}`);
  });

  test("takes any filter, and says why it refuses one", async () => {
    const tty = await viewing(SAMPLES, { after: "--ignore plan" });
    tty.press("F", "Enter");
    await tty.sees("▏plan");
    const typeTime = (range: string) => {
      tty.press("F", "j", "j", "j", "j", "j", "Enter");
      tty.enter(range);
    };
    typeTime("soon");
    await tty.sees("--time takes a range");
    typeTime("1s..3s");
    await tty.sees("[time 1s..3s ×]", "2 ms of cpu-clock");
  });
});

describe("a difference", () => {
  /** The escape sequences before a frame's name. */
  const styleOf = (screen: string, name: string) =>
    new RegExp(`48;5;(\\d+)m[^m]*▏[^▏]*?${name}`).exec(screen)?.[1];

  async function comparing(before = "") {
    const tty = terminal();
    writeFileSync(join(tty.cwd, "a"), "main;grows 100\nmain;stays 400\nmain;goes 400\n");
    writeFileSync(join(tty.cwd, "b"), "main;grows 500\nmain;stays 400\n");
    await tty.start(`${before} flamekit diff a b --terminal`, "900 → 900");
    return tty;
  }

  test("is red where it grew, and blue where it shrank", async () => {
    const tty = await comparing();
    const tint = (name: string) => {
      const index = Number(styleOf(tty.screen("-e"), name));
      return index >= 232 ? 0 : Math.sign(Math.floor((index - 16) / 36) - ((index - 16) % 6));
    };
    expect(["grows", "stays", "goes"].map(tint)).toEqual([1, 0, -1]);
    expect(tint("all"), "the cursor must not pass for a change").toBe(0);
    tty.press("2");
    await tty.sees(/100 +500 +\+400 +\+400.0% +grows/, /400 +0 +-400 +-100.0% +goes/);
    tty.press("4");
    await tty.sees("A difference has only whole functions", /total \d+ → \d+/);
    expect(await tty.leave()).toBe("flamekit diff a b");
  });

  test("has signs without colour", async () => {
    await (await comparing("NO_COLOR=1")).sees(/\+grows─+-goes─+│stays/);
  });
});

describe("any terminal", () => {
  test("is followed when it is resized", async () => {
    const tty = await viewing(STACKS, { before: "COLUMNS=80 LINES=24" });
    tty.tmux("resize-window", "-x", "160", "-y", "40");
    await tty.sees(/^▏parse {94}▏emit/m, /^(.*\n){39}.*q quit\n$/);
    tty.tmux("resize-window", "-x", "20", "-y", "5");
    await tty.sees("The window is too");
    tty.tmux("resize-window", "-x", "40", "-y", "10");
    await tty.sees(/^▏parse {19}▏emit/m);
    tty.press("F");
    await tty.sees("--focus");
    tty.tmux("resize-window", "-x", "100", "-y", "5");
    await tty.sees("too small");
    await tty.leave();
  });

  test.for([
    { before: "NO_COLOR=1", colors: /^$/ },
    { before: "TERM=xterm-16color", colors: /^(30|37|39|4\d|10\d)( (30|37|39|4\d|10\d))*$/ },
  ])("with $before gets no more colours than it has", async ({ before, colors }) => {
    const tty = await viewing(STACKS, { before });
    const codes = [...tty.screen("-e").matchAll(/\[([\d;]+)m/g)].flatMap(([, each]) =>
      each!.split(";").filter((code) => Number(code) >= 30),
    );
    expect(
      codes
        .join(" ")
        .replace(/(^| )[34]9/g, "")
        .trim(),
    ).toMatch(colors);
    await tty.sees(/│parse.*│emit.*│tidy/);
  });

  test("has wide characters in their columns, whatever the locale", async () => {
    const stacks = "解析する関数の名前 10\ne\u0301clair🙂 10\nlast 60\n";
    const tty = await viewing(stacks, { before: "LC_ALL=C" });
    await tty.sees("▏last".padEnd(60) + "▏e\u0301clair🙂 ▏解析する…");
  });

  test("is sent no escape sequence by a name", async () => {
    const tty = await viewing("\x1b]2:owned\x07\x1b[2J\u009b1m\u202e 1\n");
    const title = tty.fact("pane_title");
    tty.tmux("pipe-pane", "cat > sent");
    for (const keys of [["j"], ["2"], ["f"], ["3"], ["F"], ["Escape"]]) tty.press(...keys);
    await tty.sees("␛]2:owned␇␛[2J�1m�", "[focus");
    expect(await tty.leave()).toContain(String.raw`--focus $'^\033`);
    expect(tty.fact("pane_title")).toBe(title);
    expect(readFileSync(join(tty.cwd, "sent"), "utf8")).toSatisfy(
      (sent: string) =>
        sent.includes("owned") &&
        ["\x1b]", "\x07", "\u009b", "\u202e"].every((code) => !sent.includes(code)),
    );
  });

  test("is given a command that works for such a name", async () => {
    const tty = await viewing("main;it's\x1b[2J;leaf 1\nmain;other 1\n");
    tty.press("j", "j", "Enter");
    await tty.sees(/^▏leaf$/m);
    const command = await tty.leave();
    expect(command).toContain(String.raw`--zoom $'main;it\047s\033[2J'`);
    expect(runPrinted(tty.cwd, command).status).toBe(0);
  });

  test("that this machine does not know is taken for an xterm", async () => {
    await (await viewing(STACKS, { before: "TERM=a-new-one" })).sees("▏parse");
  });

  test("that cannot move its cursor is refused with a cure", async () => {
    const tty = terminal({ columns: 200 });
    await tty.start("TERM=dumb flamekit view --terminal in", "set TERM to", "status 1");
  });

  test("is needed", () => {
    const { status, err } = flamekit(["view", "--terminal"], { input: STACKS });
    expect([status, err]).toEqual([2, expect.stringContaining("needs a terminal")]);
  });

  test("takes no file, and no options of pictures", async () => {
    const { status, err } = flamekit(["view", "--terminal", "-o", "a.svg"], { input: STACKS });
    expect([status, err]).toEqual([2, expect.stringContaining("does not go with --output")]);
    const tty = await viewing(STACKS, { after: "--colors hot" });
    await tty.leave();
    expect(tty.history()).toContain("--terminal ignores --colors");
  });

  test("without a display is told of --terminal", async () => {
    const tty = terminal({ columns: 200 });
    writeFileSync(join(tty.cwd, "in"), STACKS);
    const remote = "DISPLAY= WAYLAND_DISPLAY= SSH_CONNECTION=1";
    await tty.start(
      `${remote} flamekit view in`,
      "to explore it here: flamekit view --terminal in",
    );
  });
});

describe("the terminal is restored", () => {
  // A shell resets the modes after a signal, so this one stays away until the test has looked.
  async function watched(profile: string | Buffer = STACKS) {
    const tty = terminal();
    writeFileSync(join(tty.cwd, "in"), profile);
    const modes = tty.modes();
    const inner = "echo $$ > pid; ulimit -c 0; exec flamekit view --terminal in";
    writeFileSync(join(tty.cwd, "inner"), inner);
    await tty.start("sh -c 'trap : INT QUIT; sh inner; echo ended $?; read _'", "q quit");
    expect(tty.modes()).not.toBe(modes);
    return { tty, modes, pid: Number(readFileSync(join(tty.cwd, "pid"), "utf8")) };
  }

  test.for([
    ["q", 0],
    ["C-c", 130],
    ["C-\\", 131],
  ] as const)("after %s", async ([key, status]) => {
    const { tty, modes } = await watched();
    tty.press(key);
    await tty.sees(`ended ${status}`);
    expect(tty.modes()).toBe(modes);
  });

  // A sanitizer takes that of a crash for itself.
  const signals = ["SIGTERM", "SIGHUP", "SIGABRT", "SIGUSR1", ...(isSanitized ? [] : ["SIGSEGV"])];
  test.for(signals)("after %s", async (signal) => {
    const { tty, modes, pid } = await watched();
    process.kill(pid, signal);
    await tty.sees(/ended 1[2-6]\d/);
    expect(tty.modes()).toBe(modes);
  });

  // Reading perf.data looks for binaries, which brings a handler of SIGBUS.
  test.skipIf(lacksLinuxCode()).for(["IO", "PWR", "RTMIN+3", ...(isSanitized ? [] : ["BUS"])])(
    "after Linux's SIG%s",
    async (signal) => {
      const { tty, modes, pid } = await watched(readFileSync(fixture("perf-data/file.data")));
      run("bash", ["-c", `kill -${signal} ${pid}`]);
      await tty.sees(/ended 1[2-6]\d/);
      expect(tty.modes()).toBe(modes);
    },
  );

  test("during Ctrl-Z and in the background, and taken again after fg", async () => {
    const tty = terminal();
    writeFileSync(join(tty.cwd, "in"), STACKS);
    const modes = tty.modes();
    tty.enter("flamekit view --terminal in");
    await tty.sees("q quit");
    tty.press("j", "j");
    await tty.sees("parse  5,000");
    const ours = tty.modes();
    tty.press("C-z");
    await tty.sees("Stopped");
    tty.enter("bg; echo away$((1 + 1))");
    await tty.sees("away2");
    expect(tty.modes()).toBe(modes);
    tty.enter("fg");
    await tty.sees("parse  5,000");
    tty.press("Right");
    await tty.sees("emit  2,501");
    expect(tty.modes()).toBe(ours);
  });
});
