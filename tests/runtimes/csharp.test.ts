// Records tests/programs/Shop.cs on Mono and on .NET.
import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { expectPath, source, tool, totalOf } from "../support/programs.ts";
import { installed, ready, record, samplers } from "../support/recording.ts";
import { run, scratch, sharedScratch } from "../support/run.ts";
import { expectLive } from "../support/terminal.ts";

const built = sharedScratch();
const dotnet = installed("dotnet/lib/dotnet/dotnet");
const assemblies = { mono: join(built, "Shop.exe"), dotnet: join(built, "out/shop.dll") };

beforeAll(() => {
  copyFileSync(source("Shop.cs"), join(built, "Shop.cs"));
  tool(built, "mcs", "-optimize", "-codepage:utf8", "Shop.cs");
  writeFileSync(
    join(built, "shop.csproj"),
    `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
       <OutputType>Exe</OutputType>
       <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
       <InvariantGlobalization>true</InvariantGlobalization>
       <NuGetAudit>false</NuGetAudit>
       <UseAppHost>false</UseAppHost>
     </PropertyGroup></Project>`,
  );
  const offline = ["--source", ".", "--disable-build-servers"];
  const env = { DOTNET_CLI_TELEMETRY_OPTOUT: "1", DOTNET_CLI_HOME: built, TMPDIR: built };
  const done = run(dotnet, ["build", "-c", "Release", "-o", "out", ...offline], {
    cwd: built,
    env,
  });
  expect(done.status, done.out).toBe(0);
}, 120_000);

const filesInTmpOf = (pid: string) =>
  readdirSync("/tmp").filter((name) => new RegExp(`-${pid}[-.]`).test(name));

describe.for([
  { name: "Mono", command: ["mono", assemblies.mono] },
  { name: ".NET", command: [dotnet, assemblies.dotnet] },
])("$name", ({ command }) => {
  test.for(samplers)("has whole stacks and leaves no file, with $sampler", ({ flags }) => {
    const cwd = scratch();
    const parts = "tiers small interfaces deep large handler c async generator thread".split(" ");
    const script = ["sh", "-c", 'echo $$; exec "$@"', "sh", ...command, ...parts];
    const { fold, out } = record(cwd, [...flags, "--", ...script]);
    expect(out).toMatch(/^\d+\ndone\n$/);
    expect([...readdirSync(cwd), ...filesInTmpOf(out.split("\n")[0] ?? "")]).toEqual(["out.flame"]);

    const folded = fold();
    const inMain = (...names: string[]) => ["Main", ...names].map((m) => `;Shop.${m}`).join("");
    const order = totalOf(folded, inMain("Tiers", "ReadOrder", "Spin"));
    const other = totalOf(folded, inMain("Tiers", "Größe", "Spin"));
    expect((order + other) / totalOf(folded, ";Shop.Tiers")).toBeGreaterThan(0.9);
    expect(order / (order + other)).toBeCloseTo(0.75, 0.6);
    expectPath(folded, ";Shop.Middle", inMain("Small", "Middle"));
    expectPath(folded, ".Price", inMain("Interfaces", "Total"));
    expectPath(folded, "Descend;Shop.Spin", inMain(...Array<string>(101).fill("Descend"), "Spin"));
    expectPath(folded, "Fill;Shop.Spin", inMain("LargeFrame", "Fill", "Spin"));
    expectPath(folded, "Handler;Shop.Spin", inMain("Handler"));
    expectPath(folded, "Compare;Shop.Spin", /;Shop\.Main;Shop\.ThroughC;.*qsort.*;Shop\.Compare;/);
    expectPath(folded, "Worker;Shop.Spin", /Thread.*;Shop\.Worker;Shop\.Spin/);
    expect(totalOf(folded, /;Shop\.Main;[^;]*Generate[^;]*;Shop\.Spin/)).toBeGreaterThan(0);
    expect(totalOf(folded, /Later[^;]*;Shop\.Spin/)).toBeGreaterThan(0);
  });

  test("has names although the recording ends it", () => {
    const folded = record(scratch(), ["-d", "1", "--", ...command, "forever"]).fold();
    expectPath(folded, ";Shop.Spin", ";Shop.Main;Shop.Forever;Shop.Spin");
  });
});

test(".NET can be attached to, and is left as it was", async () => {
  const env = { TMPDIR: scratch() }; // for its socket, which a kill leaves behind
  const pid = await ready(dotnet, [assemblies.dotnet, "forever"], { env });
  for (let round = 0; round < 2; ++round) {
    const folded = record(scratch(), ["-p", pid, "-d", "0.5"]).fold();
    expectPath(folded, ";Shop.Spin", ";Shop.Main;Shop.Forever;Shop.Spin");
    expect(filesInTmpOf(pid)).toEqual([]);
  }
});

test("attaching to Mono prints a command that restarts it with names", async () => {
  const cwd = scratch();
  const pid = await ready("mono", [assemblies.mono, "forever"], { cwd });
  const { err } = record(cwd, ["-p", pid, "-d", "0.1"]);
  const restart = /restart it with: (.*)/.exec(err)?.[1];
  expect(restart, err).toBeDefined();
  const again = await ready("sh", ["-c", `exec env ${restart}`]);
  const folded = record(scratch(), ["-p", again, "-d", "0.3"]).fold();
  rmSync(`/tmp/perf-${again}.map`);
  expectPath(folded, ";Shop.Spin", ";Shop.Main;Shop.Forever;Shop.Spin");
});

test.for([
  { command: ["mono", assemblies.mono], env: { MONO_ENV_OPTIONS: "--jitmap" } },
  { command: [dotnet, assemblies.dotnet], env: { DOTNET_PerfMapEnabled: "3" } },
])("a map that the user asked for stays: $env", ({ command, env }) => {
  const { out } = record(
    scratch(),
    ["--", "sh", "-c", 'echo $$; exec "$@"', "sh", ...command],
    env,
  );
  const files = filesInTmpOf(out.split("\n")[0] ?? "");
  for (const file of files) rmSync(join("/tmp", file));
  expect(files).toContainEqual(expect.stringMatching(/^perf-\d+\.map$/));
});

test("both have their names on the live screen", async () => {
  await expectLive(["--", dotnet, assemblies.dotnet, "forever"], / Shop\.Spin /);
  await expectLive(["--", "mono", assemblies.mono, "forever"], / Shop\.Spin /);
});
