// A real terminal for a test: a shell in a tmux server of its own, driven by keys.
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { binary, run, scratch } from "./run.ts";

export const quoted = (words: string[]) =>
  words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

const POLLING = { interval: 20, timeout: 30_000 };

export function terminal({ cwd = scratch(), columns = 80, rows = 24 } = {}) {
  const folder = scratch();
  const tmux = (...args: string[]) => {
    const done = run(
      "tmux",
      ["-u", "-S", join(folder, "socket"), "-f", join(folder, "conf"), ...args],
      {
        cwd,
        env: { NO_COLOR: "" },
      },
    );
    expect(done.status, done.err).toBe(0);
    return done.out;
  };
  writeFileSync(
    join(folder, "conf"),
    "set -g status off\nset -g default-terminal xterm-256color\nset -g history-limit 30000\n",
  );
  // Without line editing, the shell leaves the terminal's modes as a program has left them.
  const shell = ["env", `PATH=${dirname(binary)}:${process.env.PATH}`, "PS1=$ ", "HISTFILE="];
  const size = ["-x", `${columns}`, "-y", `${rows}`];
  tmux("new-session", "-d", ...size, ...shell, "bash", "--norc", "--noediting");
  onTestFinished(() => void run("tmux", ["-S", join(folder, "socket"), "kill-server"]));

  const screen = (...flags: string[]) => tmux("capture-pane", "-p", ...flags);
  const history = () => screen("-J", "-S", "-");
  const fact = (name: string) => tmux("display-message", "-p", `#{${name}}`).trim();
  const type = (text: string) => tmux("send-keys", "-l", "--", text);
  const press = (...keys: string[]) => void tmux("send-keys", "--", ...keys);

  /** Waits for the screen to have all of these, and gives it. */
  async function sees(...wanted: (string | RegExp)[]) {
    let shown = "";
    const missing = () => {
      shown = screen();
      return wanted.some((each) =>
        typeof each === "string" ? !shown.includes(each) : !each.test(shown),
      )
        ? `${wanted.join(" and ")} in:\n${shown}`
        : "";
    };
    await expect.poll(missing, POLLING).toBe("");
    return shown;
  }

  function enter(line: string) {
    type(line);
    press("Enter");
  }

  return {
    cwd,
    tmux,
    screen,
    history,
    fact,
    type,
    press,
    sees,
    enter,

    /** The command's exit status is printed after it, as `status 0`. */
    async start(command: string, ...wanted: (string | RegExp)[]) {
      enter(`${command}; echo status $?`);
      return sees(...wanted);
    },

    /** Leaves the screen, and gives the command that it printed. */
    async leave() {
      press("q");
      await sees(/status 0\n/);
      return /^(?:.*last view: )?(flamekit [^\n]*)\nstatus 0/m.exec(history())?.[1] ?? "";
    },

    /** As xterm reports it. Columns and rows count from 0, and buttons from 0 for the left one. */
    click: (column: number, row: number, button = 0) =>
      type(["M", "m"].map((end) => `\x1b[<${button};${column + 1};${row + 1}${end}`).join("")),

    /** That of the program which the shell runs. */
    pid: () => Number(run("pgrep", ["-P", fact("pane_pid")]).out),

    /** All that a program can leave changed. */
    modes: () =>
      ["alternate_on", "cursor_flag", "mouse_any_flag", "keypad_cursor_flag"].map(fact).join() +
      run("sh", ["-c", `stty -g < ${fact("pane_tty")}`]).out,
  };
}

/** Records a program until the live screen's table of functions shows all of these. */
export async function expectLive(args: string[], ...wanted: (string | RegExp)[]) {
  const tty = terminal({ columns: 120, rows: 60 });
  await tty.start(`flamekit record --live -o out.flame ${quoted(args)}`, "6 Output");
  tty.press("2", "W");
  await tty.sees(...wanted);
  await tty.leave();
}
