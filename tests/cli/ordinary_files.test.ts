// Files and surroundings as people have them. Encodings and line ends are in fixtures_test.cpp.
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture, flamekit, scratch } from "../support/run.ts";

test.each([
  "my profile (1).txt",
  "mesures d'été/données.txt",
  "профиль/性能.txt",
  "100% #1 &{}.txt",
])("the path %s is read and written", (path) => {
  const cwd = scratch();
  mkdirSync(join(cwd, path, ".."), { recursive: true });
  copyFileSync(fixture("perf-script/comm-spaces.txt"), join(cwd, path));
  for (const extension of ["flame", "ctf", "html"]) {
    expect(flamekit([path, "-o", `${path}.${extension}`], { cwd }).status).toBe(0);
    expect(flamekit(["top", `${path}.${extension}`, "--csv"], { cwd }).out).toMatch(/^.*\n.*,\d+,/);
  }
  flamekit([`${path}.flame`, "-o", `${path}.folded`], { cwd });
  expect(readFileSync(join(cwd, `${path}.folded`), "utf8")).toBe(
    readFileSync(fixture("perf-script/comm-spaces.expected"), "utf8"),
  );
});

test.each(["--to svg", "--to speedscope", "--to folded", "top --csv", "info"])(
  "%s is the same in every locale",
  (args) => {
    const inputs = [
      "folded/fractional.folded",
      "instruments-deep-copy/decimal-comma.txt",
      "folded/multibyte.folded",
    ];
    const results = (locale: string) =>
      inputs.map((name) =>
        flamekit([...args.split(" "), fixture(name)], {
          env: { LC_ALL: locale, LANGUAGE: locale },
        }),
      );
    const expected = results("C");
    expect(expected.map(({ status }) => status)).toEqual([0, 0, 0]);
    for (const locale of ["C.UTF-8", "de_DE.UTF-8", "tr_TR.UTF-8", "no-such-locale"])
      expect(results(locale), locale).toEqual(expected);
  },
);

const text = (name: string) => readFileSync(fixture(name), "utf8");
const fold = (input: string) => flamekit(["--to", "folded"], { input });
const pretty = (name: string) => JSON.stringify(JSON.parse(text(`${name}.json`)), null, 2);

test.each(["firefox/gecko", "chrome-trace/devtools", "speedscope/evented"])(
  "text above %s.json is passed over, with a note",
  (name) => {
    for (const [above, below] of [
      ["```json", "```"],
      ["// exported today", ""],
      ["$ cat profile.json", ""],
    ]) {
      const done = fold(`${above}\n${pretty(name)}\n${below}\n`);
      expect(done.out).toBe(text(`${name}.expected`));
      expect(done.err).toContain("passed over text above the profile");
    }
  },
);

test("deeply indented text is not taken for DTrace's", () => {
  const input = JSON.stringify({ a: [[[[[["word", 7]]]]]] }, null, 2);
  expect(fold(input)).toMatchObject({
    status: 1,
    err: expect.stringContaining("not a profile in a known format") as string,
  });
});

test("whole numbers in JSON may have a point", () => {
  expect(fold(pretty("firefox/gecko").replaceAll(/(: \d+)(,?\n)/g, "$1.0$2")).out).toBe(
    text("firefox/gecko.expected"),
  );
});

test("a cell may hold a line break, and a quote that never closes is reported", () => {
  const header = "Function Stack,CPU Time:Self\n";
  expect(fold(`${header}"main\nloop",2\n work,1\n`)).toMatchObject({
    out: "main loop 2000000000\nmain loop;work 1000000000\n",
    err: "",
  });
  expect(fold(`${header}main,2\n"work,1\n`).err).toContain("warning");
});

test("a call tree without its column of names is refused", () => {
  expect(fold("Weight\tSelf Weight\n1.50 s  100.0%\t0 s\n").status).toBe(1);
});

test("gdb's colours are not part of its names", () => {
  const input =
    "#0  \u001b[34m0x00401136\u001b[m in \u001b[33mwork\u001b[m (\u001b[36mn\u001b[m=1) at \u001b[32ma.c\u001b[m:3\n#1  \u001b[33mmain\u001b[m () at \u001b[32ma.c\u001b[m:9\n";
  expect(fold(input)).toMatchObject({ out: "main;work 1\n", err: "" });
});

test("a folded name that starts like a comment keeps its weight", () => {
  const written = fold('[{"ph":"X","name":"# step one","ts":0,"dur":1}]').out;
  expect(fold(written).out).toBe("#\u00a0step one 1000\n");
});

test("folded stacks of one bare address each are not taken for perf's", () => {
  expect(fold("00007f3a2b4c5d6e 12\n").out).toBe("00007f3a2b4c5d6e 12\n");
});
