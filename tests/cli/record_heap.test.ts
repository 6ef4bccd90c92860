// `record --heap`, on programs whose allocations are known to the byte.
import { once } from "node:events";
import { chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { lacksLinuxCode, lacksRoot } from "../support/machine.ts";
import { source, tool, totalOf } from "../support/programs.ts";
import { started } from "../support/recording.ts";
import { binary, flamekit, root, run, scratch, sharedScratch } from "../support/run.ts";

const programs = sharedScratch();
const allocations = join(programs, "allocations");
const churn = join(programs, "churn");

function folder(cwd: string, file = "out.flame") {
  return (metric: string, ...options: string[]) =>
    flamekit([file, "--to", "folded", "--metric", metric, ...options], { cwd }).out;
}

function record(mode: string, ...command: string[]) {
  const cwd = scratch();
  const done = flamekit(["record", `--heap=${mode}`, "-o", "out.flame", "--", ...command], { cwd });
  return { ...done, cwd, fold: folder(cwd) };
}

function exactly(...command: string[]) {
  const done = record("exact", ...command);
  expect(done.status, done.err).toBe(0);
  return done;
}

function expectNear(found: number, wanted: number, share: number) {
  expect(Math.abs(found / wanted - 1), `${found} for ${wanted}`).toBeLessThan(share);
}

describe.skipIf(lacksLinuxCode())("--heap", () => {
  beforeAll(() => {
    const flags = ["-O2", "-g", "-pthread", "-fomit-frame-pointer", "-w"];
    tool(programs, "g++", "-std=c++20", ...flags, source("allocations.cpp"), "-o", allocations);
    tool(programs, "gcc", ...flags, join(root, "bench/subjects/churn.c"), "-o", churn);
  });

  test("says so if a program has overwritten what was recorded of it", () => {
    const { err } = exactly("sh", "-c", '"$0" scribble && "$0" keep 5000', allocations);
    expect(err).toContain("a program has overwritten some of what was recorded of it");
  });

  test("=exact has every byte, and closes with the peak and the leak", () => {
    const { fold, err, cwd } = exactly(churn);
    expect(tool(cwd, "gzip", "-dcS", ".flame", "out.flame")).not.toContain("libflamekit-heap");
    const own = /;(churn|lose_buffers|build_index) /;
    expect(totalOf(fold("allocated"), own)).toBe(701_326_592);
    expect(totalOf(fold("allocated-objects"), own)).toBe(5_016_385);
    expect(totalOf(fold("peak"), own)).toBe(201_326_592);
    expect(totalOf(fold("live"), ";main;lose_buffers ")).toBe(67_108_864);
    expect(totalOf(fold("allocated", "--freed", "never"), own)).toBe(67_108_864);
    expect(err).toMatch(/^At the peak +134 MB +66.7% +build_index +main$/m);
    expect(err).toMatch(/^Never freed +67.1 MB +100.0% +lose_buffers +main$/m);
  });

  test("samples by default, and says how exact that is", () => {
    const cwd = scratch();
    const { err } = flamekit(["record", "--heap", "-o", "out.flame", churn], { cwd });
    expectNear(totalOf(folder(cwd)("allocated")), 701_326_592, 0.1);
    expectNear(totalOf(folder(cwd)("peak")), 201_326_592, 0.1);
    expect(err).toMatch(/^Never freed .* lose_buffers/m);
    expect(err).toMatch(/allocated ±[12]\.\d%, peak ±[2-4]\.\d%, live ±\d+\.\d% at 95% confidence/);
  });

  test("favours no size", () => {
    const { fold } = record("sampled", allocations, "sizes");
    expectNear(totalOf(fold("allocated"), ";small_objects "), 48e6, 0.15);
    expectNear(totalOf(fold("allocated"), ";large_objects "), 48e6, 0.2);
    expectNear(totalOf(fold("allocated-objects"), ";small_objects "), 2e6, 0.15);
    expect(totalOf(fold("live"), /_objects /)).toBe(0);
  });

  describe.for(["", "libjemalloc.so.2", "libtcmalloc_minimal.so.4"])("over '%s'", (allocator) => {
    const over = (scene: string, mode = "exact") => {
      const cwd = scratch();
      // The shell adds the allocator for the program alone, as flamekit may have sanitizers.
      const script = `LD_PRELOAD="$LD_PRELOAD ${allocator}" exec ${allocations} ${scene}`;
      const args = ["record", `--heap=${mode}`, "-o", "out.flame", "--", "sh", "-c", script];
      const { status, err } = flamekit(args, { cwd });
      expect(status, err).toBe(0);
      expect(err).not.toContain("cannot be preloaded");
      return folder(cwd);
    };

    test("sees the malloc family, and a realloc that fails", () => {
      const fold = over("family");
      expect(totalOf(fold("allocated"), ";call_family ")).toBe(11_111_111);
      expect(totalOf(fold("live"), ";call_family ")).toBe(0);
      expect(totalOf(fold("allocated"), ";grow ")).toBe(201_000);
      expect(totalOf(fold("live"), ";grow ")).toBe(200_000);
      expect(totalOf(over("family", "sampled")("mapped"), /call_family|grow/)).toBe(0);
    });

    test("sees each operator once, and lets bad_alloc through", () => {
      const fold = over("operators");
      expect(totalOf(fold("allocated"), ";call_operators ")).toBe(7_111_104);
      expect(totalOf(fold("live"), ";call_operators ")).toBe(6_400_000);
      expect(totalOf(fold("live"), /;run_out\b.*;keep /)).toBe(777);
    });
  });

  test("sees the operators of a library in a program without C++", () => {
    const cwd = scratch();
    writeFileSync(
      join(cwd, "late.cpp"),
      `#include <new>
       extern "C" void* late() {
         try { return new char[-1UL / 4]; } catch (const std::bad_alloc&) { return new char[4321]; }
       }`,
    );
    writeFileSync(
      join(cwd, "host.c"),
      `#include <dlfcn.h>
       int main(int, char** a) { return !((void* (*)())dlsym(dlopen(a[1], RTLD_NOW), "late"))(); }`,
    );
    tool(cwd, "g++", "-shared", "-fPIC", "late.cpp", "-o", "late.so");
    tool(cwd, "gcc", "host.c", "-o", "host");
    const { fold } = exactly(join(cwd, "host"), join(cwd, "late.so"));
    expect(totalOf(fold("live"), ";main;late ")).toBe(4321);
  });

  test.for(["exact", "sampled"])("=%s follows objects from thread to thread", (mode) => {
    const { fold } = record(mode, allocations, "threads");
    const bytes = totalOf(fold("allocated"), ";swap_objects ");
    expectNear(bytes, 4 * 100_000 * 640, mode === "exact" ? 1e-12 : 0.1);
    expect(totalOf(fold("live"), ";swap_objects ")).toBe(0);
  });

  test("follows forks and execs, and adds up only what was live at once", () => {
    const { fold } = exactly(allocations, "children");
    expect(totalOf(fold("live"), ";in_child;keep ")).toBe(4 * 3_000_000);
    expect(totalOf(fold("live"), ";children ")).toBe(5_000_000);
    expect(totalOf(fold("peak"), ";in_child;keep ")).toBe(3_000_000);
  });

  test.for(["return", "_exit", "_Exit", "exec"])(
    "knows how long a process lived that ended by %s while flamekit was not looking",
    (way) => {
      const unseen = 'kill -STOP $PPID; "$0" parent "$1"; "$0" keep 6000000; kill -CONT $PPID';
      const peak = exactly("sh", "-c", unseen, allocations, way).fold("peak");
      expect(totalOf(peak, ";keep ")).toBe(5_000_000 + 3_000_000);
    },
  );

  test.for([
    ["crash", 137],
    ["close", 7],
  ] as const)("keeps all of the scene '%s'", ([scene, status]) => {
    const done = record("exact", allocations, scene);
    expect(done.status).toBe(status);
    expect(totalOf(done.fold("live"), ";in_child;keep ")).toBe(3_000_000);
  });

  test("has metrics of their own for anonymous mappings", () => {
    const { fold } = record("sampled", allocations, "map");
    const inMiB = (metric: string) => totalOf(fold(metric), ";map_pages") / 2 ** 20;
    expect(["mapped", "mapped-peak", "mapped-live"].map(inMiB)).toEqual([25, 19, 3]);
    expect(totalOf(fold("allocated"), "map_pages")).toBe(0);
  });

  test("has whole stacks when they are deep, in a signal handler or on a fiber", () => {
    const live = exactly(allocations, "stacks").fold("live");
    expect(totalOf(live, `;strange_stacks${";descend".repeat(1001)};keep `)).toBe(200);
    expect(totalOf(live, /;main;strange_stacks;.*;in_handler;keep /)).toBe(400);
    expect(totalOf(live, ";in_fiber;keep ")).toBe(600);
  });

  test("tells a library from the one that was at its address before", () => {
    const cwd = scratch();
    const paths = ["-O2", "-O0"].map((flag) => {
      tool(cwd, "gcc", flag, "-shared", "-fPIC", source("plugin.c"), "-o", `plugin${flag}.so`);
      return join(cwd, `plugin${flag}.so`);
    });
    const { fold } = exactly(allocations, "plugins", ...paths);
    const hurried = exactly(allocations, "hurried-plugins", ...paths);
    for (const path of paths) {
      expect(totalOf(hurried.fold("live", "--focus", path), ";plugin_entry;")).toBe(3_000_000);
      const live = fold("live", "--focus", path);
      expect(totalOf(live, ";plugins;plugin_entry;in_child;keep ")).toBe(30_000_000);
    }
  });

  test("leaves the program's heap as it would be", () => {
    expect(exactly(allocations, "heap").out).toBe(tool(programs, allocations, "heap"));
  });

  describe("of a server", () => {
    async function serving(...options: string[]) {
      const cwd = scratch();
      const args = ["record", "--heap=exact", "-o", "out.flame", ...options, allocations, "serve"];
      const recorder = started(binary, args, { cwd });
      await once(recorder.stdout, "data");
      return { cwd, recorder };
    }

    test("takes what is freed after Ctrl-C for no leak", async () => {
      const { cwd, recorder } = await serving();
      recorder.kill("SIGINT");
      await once(recorder, "close");
      expect(totalOf(folder(cwd)("peak"), ";serve;keep ")).toBe(4_000_000);
      expect(totalOf(folder(cwd)("live"), ";serve;keep ")).toBe(0);
    });

    test("shows what is in use in each interval, and allocated in only one", async () => {
      const { cwd, recorder } = await serving("--every", "300ms");
      const files = () => readdirSync(cwd).filter((name) => /^out-.*\.flame$/.test(name));
      await vi.waitUntil(() => files().length >= 4, { timeout: 30_000 });
      recorder.kill("SIGINT");
      await once(recorder, "close");
      const kept = (metric: string) =>
        files().map((file) => totalOf(folder(cwd, file)(metric), ";serve;keep "));
      expect(kept("allocated").filter((bytes) => bytes > 0)).toEqual([4_000_000]);
      expect(kept("live").slice(-3)).toEqual([4_000_000, 4_000_000, 0]);
    });

    test("does not hold it up once flamekit is killed", async () => {
      const cwd = scratch();
      const script = `${allocations} serve & echo $! >pid; read never`;
      const recorder = started(binary, ["record", "--heap=exact", "--", "sh", "-c", script], {
        cwd,
      });
      await once(recorder.stdout, "data");
      await vi.waitUntil(() => run("cat", ["pid"], { cwd }).out.endsWith("\n"), 30_000);
      recorder.kill("SIGKILL");
      await once(recorder, "exit");
      process.kill(Number(tool(cwd, "cat", "pid")), "SIGTERM");
      await once(recorder.stdout, "close"); // it has got through more objects than the ring holds
    });
  });

  describe("says what it cannot record", () => {
    function build(...flags: string[]) {
      const cwd = scratch();
      writeFileSync(join(cwd, "nap.c"), "int usleep(int); int main() { return usleep(600000); }");
      tool(cwd, "gcc", "nap.c", ...flags, "-o", "nap");
      return join(cwd, "nap");
    }

    test.for(["-static", "-static-pie"])("a program linked with %s", (flag) => {
      const done = record("sampled", build(flag));
      expect(done.status).toBe(1);
      expect(done.err).toMatch(/cannot record .*nap: it is linked statically/);
      expect(readdirSync(done.cwd)).toEqual([]);
    });

    test("a setuid program, also as a script's interpreter", () => {
      const program = build();
      chmodSync(program, 0o4755);
      writeFileSync(`${program}.sh`, `#!${program}\n`, { mode: 0o755 });
      for (const command of [program, `${program}.sh`])
        expect(record("sampled", command).err).toMatch(/cannot record .*nap: it is setuid/);
    });

    test("children that are static, or have lost their environment", () => {
      const { err } = record("sampled", "sh", "-c", `${build("-static")}; true`);
      expect(err).toMatch(
        /warning: a process's heap is not recorded: nap: it is linked statically/,
      );
      expect(record("sampled", "env", "-i", build()).err).toContain("started without LD_PRELOAD");
    });

    test("a process with too low a limit, or one that outlives the command", () => {
      const limited = `ulimit -f 100; exec ${allocations} child`;
      expect(record("exact", "sh", "-c", limited).err).toMatch(/is not recorded: .*raise ulimit/);
      const compared = flamekit(["compare", "--heap", `${allocations} child`, limited]);
      expect([compared.status, compared.err]).toEqual([
        1,
        expect.stringContaining("cannot be judged"),
      ]);
      const { err } = record("exact", "sh", "-c", "sleep 2 >/dev/null 2>&1 & sleep 0.5");
      expect(err).toMatch(/a process outlives the command.*: sleep/);
    });

    test("an allocator that is built in", () => {
      const cwd = scratch();
      const allocator = "char b[99999], *p = b; void* malloc(long n) { return (p += n) - n; }";
      writeFileSync(join(cwd, "own.c"), `${allocator} void free(void*) {}`);
      const program = build("-w", join(cwd, "own.c"));
      const script = `${program}; true`;
      expect(record("exact", "sh", "-c", script).err).toMatch(/has an allocator built in.*: nap/);
    });

    test.for([
      [["--heap", "-p", "1"], "has to start the program"],
      [["--heap", "--off-cpu", "true"], "--off-cpu is for recording time"],
      [["--heap", "exact", "--", "true"], "write --heap=exact"],
      [["--heap=all", "true"], "use one of: sampled, exact"],
    ] as const)("%j", ([args, message]) => {
      const done = flamekit(["record", ...args], { cwd: scratch() });
      expect([done.status, done.err]).toEqual([2, expect.stringContaining(message)]);
    });
  });

  test("finds its library in a folder with a space, and says if it is missing", () => {
    const cwd = scratch();
    const copy = join(cwd, "my tools/bin/flamekit");
    mkdirSync(join(copy, ".."), { recursive: true });
    copyFileSync(binary, copy);
    const args = ["record", "--heap=exact", "-o", "out.flame", allocations, "child"];
    expect(run(copy, args, { cwd }).err).toMatch(/--heap needs .*libflamekit-heap.so/);
    cpSync(join(binary, "../../lib/flamekit"), join(cwd, "my tools/lib/flamekit"), {
      recursive: true,
    });
    expect(run(copy, args, { cwd }).status).toBe(0);
    expect(totalOf(folder(cwd)("live"), ";in_child;keep ")).toBe(3_000_000);
  });

  test.skipIf(lacksRoot())("follows a program that drops root", () => {
    chmodSync(programs, 0o755);
    const cwd = scratch();
    writeFileSync(
      join(cwd, "drop.c"),
      `#include <stdlib.h>
       #include <sys/wait.h>
       #include <unistd.h>
       void* worker() { return malloc(1234); }
       int main() { return chroot(".") || setuid(65534) || (fork() ? wait(0) < 0 : !worker()); }`,
    );
    tool(cwd, "gcc", "-w", "drop.c", "-o", "drop");
    expect(totalOf(exactly(join(cwd, "drop")).fold("live"), ";main;worker ")).toBe(1234);
  });

  test("gates the peak in compare", () => {
    const compare = (bytes: number) =>
      flamekit(
        [
          "compare",
          "--heap",
          "--fail-above",
          "5%",
          ...[1e7, bytes].map((each) => `${allocations} keep ${each}`),
        ],
        { cwd: scratch() },
      );
    const [grown, same] = [compare(1.2e7), compare(1e7)];
    expect(grown.out).toMatch(/^19\.\d+% more peak heap .* in keep$/m);
    expect(same.out).toContain("The same peak heap");
    expect([grown.status, same.status]).toEqual([3, 0]);
  });
});
