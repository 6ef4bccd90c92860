// An OCaml 5 program, recorded for real.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { expectPath, source } from "../support/programs.ts";
import { installed, record, rootedShare, samplers, started } from "../support/recording.ts";
import { run, sharedScratch } from "../support/run.ts";
import { expectLive } from "../support/terminal.ts";

const cwd = sharedScratch();
const home = installed("ocaml");

/** Each of these frames, in this order, from the root of a thread. */
const through = (...frames: string[]) =>
  new RegExp(`^(_start|\\w*clone3?);(.*;)?${frames.join(";(.*;)?")}[; ]`);
const phase = (...frames: string[]) => through("Fibers.entry", "Fibers.repeat", ...frames);
const resumed = [
  "Fibers.resume",
  "caml_runstack;Fibers.outer_fiber",
  "caml_runstack;Fibers.inner_fiber;Fibers.spin",
];

beforeAll(() => {
  const files = ["fibers_stubs.c", "fibers.ml"];
  for (const file of files) copyFileSync(source(file), join(cwd, file));
  const libraries = ["-I", "+unix", "-I", "+threads", "unix.cmxa", "threads.cmxa"];
  const env = { OCAMLLIB: join(home, "lib/ocaml"), PATH: `${home}/bin:${process.env.PATH ?? ""}` };
  const built = run("ocamlopt", ["-g", ...libraries, ...files, "-o", "fibers"], { cwd, env });
  expect(built.status, built.err).toBe(0);
});

describe.each(samplers)("with $sampler", ({ flags }) => {
  test("stacks cross C calls, the collector, callbacks and fibers", () => {
    const { fold } = record(cwd, [...flags, "--", "./fibers"]);
    const folded = fold("--by", "none");
    expect(rootedShare(folded, /_start|\w*clone3?/)).toBeGreaterThan(0.9);
    expectPath(folded, "spin_in_c", through("Fibers.repeat;Fibers.noalloc;spin_in_c"));
    expectPath(folded, "caml_format_int", through("Fibers.c_call", "caml_c_call;caml_format_int"));
    expectPath(folded, "called_back", phase("caml_c_call;call_back", "Fibers.called_back"));
    expectPath(folded, "Fibers.collecting;caml_call_gc", phase("Fibers.collecting;caml_call_gc"));
    expectPath(folded, "Fibers.inner_fiber", phase("Fibers.effects", ...resumed));
    expectPath(folded, "descend;Fibers.spin", /^_start;.*Fibers\.deep;(Fibers\.descend;){3000}F/);
    expectPath(folded, "caml_try_realloc_stack", phase("caml_call_realloc_stack"));
    expectPath(folded, "caml_stash_backtrace", phase("Fibers.raising", "caml_stash_backtrace"));
    expectPath(folded, "Fibers.in_domain", through("domain_thread_func", "Fibers.in_domain"));
    expectPath(folded, "Fibers.in_thread", through("caml_thread_start", "Fibers.in_thread"));

    const lines = fold("--granularity", "line");
    expect(lines).toMatch(/Fibers\.spin\b[^;]*fibers\.ml:17/);
  });

  test("-p attaches to it", () => {
    const { pid } = started("./fibers", ["forever"], { cwd });
    const folded = record(cwd, [...flags, "-p", String(pid), "-d", "0.5"]).fold("--by", "none");
    expectPath(folded, "Fibers.spin", through("Fibers.entry;Fibers.effects", ...resumed));
  });
});

test("functions have their names on the live screen", () =>
  expectLive(["--", `${cwd}/fibers`, "forever"], / Fibers\.spin /));
