// flamekit record --live, in a real terminal.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksLinuxCode } from "../support/machine.ts";
import { buildPaths, expectPath, tool } from "../support/programs.ts";
import { started } from "../support/recording.ts";
import { flamekit, sharedScratch } from "../support/run.ts";
import { expectLive, terminal } from "../support/terminal.ts";

const programs = sharedScratch();
const paths = join(programs, "paths");

const saved = (cwd: string) => flamekit(["out.flame", "--to", "folded"], { cwd }).out;
const samplesOn = (screen: string) => Number(/([\d,]+) samples/.exec(screen)![1]!.replace(",", ""));

async function live(command: string, ...wanted: (string | RegExp)[]) {
  const tty = terminal({ columns: 100 });
  const modes = tty.modes();
  await tty.start(`flamekit record --live -o out.flame ${command}`, "6 Output", ...wanted);
  return { tty, modes };
}

describe.skipIf(lacksLinuxCode())("a live recording", () => {
  beforeAll(() => buildPaths(programs));

  test("grows, can be paused, and is saved on leaving", async () => {
    const { tty, modes } = await live(`-- ${paths} serve`, "last 5 s", "▏spin");
    tty.press("W", "Space");
    const frozen = samplesOn(await tty.sees("paused", "whole run"));
    const clock = /\d:\d\d/.exec(tty.screen())![0];
    await tty.sees(new RegExp(`paused (?!${clock})`));
    tty.press("W");
    await tty.sees("last 5 s");
    tty.press("W");
    expect(samplesOn(await tty.sees("whole run"))).toBe(frozen);
    tty.press("Space");
    await expect.poll(() => samplesOn(tty.screen())).toBeGreaterThan(frozen);
    tty.press("5");
    await tty.sees(/% .* [0-9a-f]{4,} .*│/, "// the hot line");
    expect(await tty.leave()).toBe("flamekit top out.flame --disassemble '^spin$'");
    expect(tty.history()).toContain("wrote out.flame");
    expect(tty.modes()).toBe(modes);
    expectPath(saved(tty.cwd), "worker", ";worker;spin");
  });

  test("drops from its last seconds what has ended", async () => {
    const script = `${paths} inlining; ${paths} serve`;
    const { tty } = await live(`-F 199 -- sh -c '${script}'`, "▏worker");
    tty.type("2o/inlined_\r");
    await tty.sees(/● 0:(0[6-9]|[1-9]\d).*last 5 s/, "inlined_: no match");
    tty.press("W");
    await tty.sees("whole run", /inlined_: (1 of 2|2 found)/);
    tty.press("W");
    expect(await tty.leave()).toMatch(/^flamekit top out.flame --time \d+ms..\d+ms --sort total$/);
  });

  test("attaches to a process, and leaves it running", async () => {
    const { pid } = started(paths, ["serve"]);
    const { tty } = await live(`--using ptrace -p ${pid}`, "▏spin");
    await tty.leave();
    expect(readFileSync(`/proc/${pid}/status`, "utf8")).toMatch(/State:\t[RS][^]*TracerPid:\t0/);
    expectPath(saved(tty.cwd), "worker", ";worker;spin");
  });

  test("keeps the command's output off the screen, and prints all of it afterwards", async () => {
    const tty = terminal({ columns: 100 });
    const script = String.raw`seq 20000; printf '\033[31mred\033[0m\n' >&2; echo direct > /dev/tty
      test -t 1 && echo terminal; read line; echo "got $line" > answer; exit 7`;
    writeFileSync(join(tty.cwd, "job"), script);
    await tty.start("flamekit record --live -o out.flame -- sh job", "6 Output");
    tty.press("6");
    await tty.sees(/ 20000\n red\n direct\n terminal\n/, /^ ● 0:/);
    tty.press("Enter");
    tty.enter("a word");
    await tty.sees("wrote out.flame", "status 7");
    expect(readFileSync(join(tty.cwd, "answer"), "utf8")).toBe("got a word\n");
    const numbers = Array.from({ length: 20000 }, (_, index) => index + 1).join("\n");
    expect(tty.history().replace(/ +$/gm, "")).toContain(`${numbers}\nred\ndirect\nterminal\n`);
  });

  test("leaves a redirected output where it was sent", async () => {
    const tty = terminal();
    await tty.start("flamekit record --live -o out.flame -- echo hello > said", "status 0");
    expect(readFileSync(join(tty.cwd, "said"), "utf8")).toBe("hello\n");
  });

  test("shows a heap's live objects, which are counted once in the file", async () => {
    const tty = terminal();
    const program = `#include <stdlib.h>\n#include <unistd.h>
      void* hoard(void) { return malloc(7000000); }
      int main(void) { hoard(); pause(); }`;
    writeFileSync(join(tty.cwd, "hoard.c"), program);
    tool(tty.cwd, "gcc", "-w", "hoard.c", "-o", "hoard");
    await tty.start("flamekit record --live --heap=exact -o out.flame ./hoard", "▏hoard", "7 MB");
    await tty.sees(/● 0:(0[2-9]|[1-9]\d)/, "whole run: 7 MB");
    await tty.leave();
    expect(saved(tty.cwd)).toMatch(/;main;hoard 7000000\n$/);
  });

  test("shows a wait that has not ended", () =>
    expectLive(["--off-cpu", "--", "sleep", "100"], /\d s +\S+% +.*sleep/));

  test("names Python's functions, and none of its interpreter's", async () => {
    const busy = "def toil():\n  while True: pass\ntoil()";
    await expectLive(
      ["--", "python3", "-c", busy],
      /% +toil /,
      /^(?![^]*\d\d\.\d% +_PyEval_EvalFrame)/,
    );
  });

  test.for(["SIGINT", "SIGTERM", "SIGKILL"])("is saved after %s", async (signal) => {
    const { tty, modes } = await live(`-- ${paths} serve`, "▏spin");
    process.kill(tty.pid(), signal);
    const summary = () => flamekit(["info", "out.flame"], { cwd: tty.cwd }).out;
    await expect.poll(summary).toMatch(/^(?![^]*was not finished)[^]*(cpu-clock|cycles)/);
    expectPath(saved(tty.cwd), "worker", ";worker;spin");
    if (signal === "SIGKILL") return;
    await tty.sees("wrote out.flame");
    expect(tty.modes()).toBe(modes);
  });

  test("loses no output to Ctrl-\\", async () => {
    const { tty, modes } = await live(`-- sh -c 'ulimit -c 0; echo kept$((1 + 1)); sleep 100'`);
    tty.press("6");
    await tty.sees("kept2");
    tty.press("C-\\");
    await tty.sees(/kept2[^]*status 131/);
    expect(tty.modes()).toBe(modes);
  });

  test("suspends the command too", async () => {
    const tty = terminal();
    tty.enter(`flamekit record --live -o out.flame -- sh -c 'echo $$ > pid; exec ${paths} serve'`);
    await tty.sees("▏spin");
    const status = () =>
      readFileSync(`/proc/${readFileSync(join(tty.cwd, "pid"), "utf8").trim()}/status`, "utf8");
    tty.press("C-z");
    await tty.sees("Stopped");
    await expect.poll(status).toMatch(/State:\t[Tt]/);
    await tty.start("fg", "▏spin");
    await expect.poll(status).toMatch(/State:\t[RS]/);
    await tty.leave();
  });

  test("that cannot start says why, without a screen", async () => {
    const tty = terminal({ columns: 200 });
    await tty.start("flamekit record --live -- ./no-such-program", "cannot run", "status 1");
    await tty.start("flamekit record --live --using dtrace -- true", "only at the end", "status 2");
    expect(existsSync(join(tty.cwd, "no-such-program.html"))).toBe(false);
  });
});
