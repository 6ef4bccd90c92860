// What `./dev package` made, and `cmake --install`, each tried outside the checkout.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tool } from "../support/programs.ts";
import { binary, flamekit, root, run, scratch } from "../support/run.ts";
import { frameOf } from "../support/svg.ts";

const build = join(binary, "../..");
const example = join(root, "examples/search.perf.gz");

function packageNamed(pattern: RegExp) {
  const folder = join(build, "packages");
  const name = existsSync(folder)
    ? readdirSync(folder).find((each) => pattern.test(each))
    : undefined;
  expect(name, "run ./dev package first").toBeDefined();
  return join(folder, name ?? "");
}

function unpacked(pattern: RegExp) {
  const folder = scratch();
  tool(folder, "tar", "--strip-components=1", "-xf", packageNamed(pattern));
  return folder;
}

/** Draws a profile, also through the drop-in links, and builds a program on the library. */
function expectToWork(prefix: string) {
  const cwd = scratch();
  copyFileSync(example, join(cwd, "search.perf.gz"));
  tool(cwd, join(prefix, "bin/flamekit"), "search.perf.gz", "-o", "flame.svg");
  expect(readFileSync(join(cwd, "flame.svg"), "utf8")).toBe(flamekit([example]).out);

  if (process.platform === "linux") {
    const hoard = ["dd", "if=/dev/zero", "of=/dev/null", "bs=3000000", "count=1"];
    expect(
      run(join(prefix, "bin/flamekit"), ["record", "--heap", "--", ...hoard], { cwd }).err,
    ).toMatch(/The heap held 3(\.\d+)? MB/);
  }

  const env = { PATH: `${prefix}/libexec/flamekit:${process.env.PATH}` };
  expect(
    run("sh", ["-c", "stackcollapse-perf.pl search.perf.gz | flamegraph.pl"], { cwd, env }).out,
  ).toContain("checksum");

  tool(
    cwd,
    "cmake",
    "-GNinja",
    `-DCMAKE_PREFIX_PATH=${prefix}`,
    "-S",
    join(prefix, "share/doc/flamekit/examples/library"),
    "-B",
    ".",
  );
  tool(cwd, "ninja");
  const [, hottest = "", folded] =
    /^(.*): [\d.]+%\n(.*)$/s.exec(tool(cwd, "./hottest", "search.perf.gz")) ?? [];
  expect(flamekit(["top", example, "--csv", "-n1"]).out).toContain(hottest);
  expect(frameOf(readFileSync(join(cwd, "hottest.svg"), "utf8"), hottest)).toBeDefined();
  expect(folded).toBe("home;mail 200\nhome;photos 3000\n");
}

test("cmake --install gives a binary, a library, a manual and completions", () => {
  const prefix = scratch();
  tool(prefix, "cmake", "--install", build, "--prefix", prefix);
  expectToWork(prefix);
  const wanted = [
    "man/man1/flamekit.1",
    "bash-completion/completions/flamekit",
    "zsh/site-functions/_flamekit",
    "fish/vendor_completions.d/flamekit.fish",
  ];
  expect(wanted.filter((path) => !existsSync(join(prefix, "share", path)))).toEqual([]);
});

describe.runIf(existsSync("/usr/bin/dpkg"))("on Debian", () => {
  test("the tarball needs only the C library", () => {
    const prefix = unpacked(/linux.*\.tar\.gz$/);
    expectToWork(prefix);
    const outside = tool(prefix, "ldd", "bin/flamekit")
      .split("\n")
      .filter((line) => line.includes("=>") && !line.includes(prefix));
    expect(outside.map((line) => line.trim().split(" ")[0]).sort()).toEqual([
      "libc.so.6",
      "libm.so.6",
    ]);
  });

  test("the .deb depends on the package of each library that it loads", () => {
    const folder = scratch();
    const deb = packageNamed(/\.deb$/);
    tool(folder, "dpkg-deb", "--extract", deb, ".");
    expectToWork(join(folder, "usr"));
    const depends = tool(folder, "dpkg-deb", "--field", deb, "Depends");
    const libraries =
      tool(folder, "objdump", "-p", "usr/bin/flamekit").match(/(?<=NEEDED +)\S+/g) ?? [];
    expect(libraries.length).toBeGreaterThan(5);
    for (const library of libraries)
      expect(depends).toContain(
        tool(folder, "dpkg-query", "--search", `*-linux-gnu/${library}`).split(":")[0],
      );
  });

  test("the source archive makes the browser's code without Node", () => {
    const folder = unpacked(/^flamekit-[\d.]+\.tar\.gz$/);
    const path = join(scratch(), "bin");
    mkdirSync(path);
    for (const name of readdirSync("/usr/bin"))
      if (!/^(node|np[mx])/.test(name)) symlinkSync(`/usr/bin/${name}`, join(path, name));
    const done = run(
      "/bin/sh",
      [
        "-c",
        "cmake --preset release -DCMAKE_IGNORE_PATH=/usr/bin && ninja -C build web/kViewerScript.cpp",
      ],
      { cwd: folder, env: { PATH: path } },
    );
    expect(done.status, done.out + done.err).toBe(0);
    expect(existsSync(join(folder, "node_modules"))).toBe(false);
    expect(
      readFileSync(join(folder, "build/web/kViewerScript.cpp")).equals(
        readFileSync(join(build, "web/kViewerScript.cpp")),
      ),
    ).toBe(true);
  });
});
