// Long recordings give files that their viewers can open, and large JSON is read in little memory.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decodeFrames, type PictureData } from "../../web/src/svg/data.ts";
import { RESTLESS_SAMPLES, restlessRecording } from "../support/restless.ts";
import { binary, flamekit, isSanitized, run, scratch } from "../support/run.ts";
import { framesOf, isWellFormed } from "../support/svg.ts";

const fold = (input: string, ...args: string[]) =>
  flamekit(["--to", "folded", "--by", "none", ...args], { input }).out;

describe("samples stay samples", () => {
  const input = restlessRecording();

  test.each(["speedscope", "chrome-trace"])("in %s, with their weights and times", (format) => {
    const { out, status } = flamekit(["--to", format], { input });
    expect(status).toBe(0);
    expect(out.length).toBeLessThan(input.length / 5);
    expect(fold(out)).toBe(fold(input));
    expect(fold(out, "--time", "0.5s..1.5s")).toBe(fold(input, "--time", "0.5s..1.5s"));
    expect(fold(out, "--time", "0.5s..1.5s")).not.toBe("");
    expect(fold(out, "--thread", "8")).toBe(fold(input, "--thread", "8"));
  });

  test("a Chrome trace says so, and counts no rest as a sample", () => {
    const { out, err } = flamekit(["--to", "chrome-trace"], { input });
    expect(err).toContain("the samples are written as a CPU profile");
    expect(flamekit(["top"], { input: out }).out).toContain(
      `${RESTLESS_SAMPLES.toLocaleString("en")} samples`,
    );
  });

  test("but a part of them still becomes spans there", () => {
    const { out, err } = flamekit(["--to", "chrome-trace", "--thread", "8"], { input });
    expect(out).toContain('"ph":"B"');
    expect(out + err).not.toMatch(/ProfileChunk|CPU profile/);
  });
});

describe("an SVG stays small", () => {
  test("for a flame chart whose few stacks take turns for long", () => {
    const spans = Array.from(
      { length: 60_000 },
      (_, i) => `{"ph":"X","name":"f${i % 3}","ts":${i},"dur":1}`,
    );
    const input = `[{"ph":"X","name":"main","ts":0,"dur":60000},${spans.join()}]`;
    const { out } = flamekit(["--flamechart", "--to", "svg"], { input });
    expect(out.length).toBeLessThan(100_000);
    expect(framesOf(out).map(({ title }) => title)).toContain("main (60 ms, 100%)");
  });

  test("for many frames, whose data means what that of a few does", () => {
    const chain = (root: number) =>
      Array.from({ length: 30 }, (_, i) => `f${(root + i) % 40}`).join(";");
    const stacks = (roots: number) =>
      Array.from({ length: roots }, (_, i) => `root${1000 + i};${chain(i)} ${1 + (i % 9)}\n`).join(
        "",
      );
    const draw = (roots: number) => flamekit(["--to", "svg"], { input: stacks(roots) }).out;
    const dataOf = (svg: string) => /id="data">(.*?)<\/script>/.exec(svg)?.[1] ?? "";
    const framesIn = (svg: string) =>
      decodeFrames(JSON.parse(dataOf(svg)) as PictureData)
        .slice(1, 1000)
        .map(({ depth, start, width, color, self, label }) => [
          depth,
          start,
          width,
          color,
          self,
          label,
        ]);
    const large = draw(500);
    expect(dataOf(large).length).toBeLessThan(10 * 500 * 31);
    expect(framesIn(large)).toEqual(framesIn(draw(50)));
    expect(fold(large)).toBe(fold(stacks(500)));
  });

  test("for long names, which it still has in full", () => {
    const name = (i: number) => `std::vector<${"std::pair<int, int>, ".repeat(30)}int>::step${i}`;
    const chain = Array.from({ length: 10 }, (_, i) => name(i)).join(";");
    const input = Array.from({ length: 100 }, (_, i) => `root${i};${chain} 5\n`).join("");
    const { out } = flamekit(["--to", "svg"], { input });
    expect(out.length).toBeLessThan(300_000);
    expect(isWellFormed(out)).toBe(true);
    expect(framesOf(out).map(({ title }) => title)).toContain(
      "std::vector&lt;…&gt;::step3 (5, 1%)",
    );
    expect(fold(out)).toBe(fold(input));
  });
});

describe.runIf(process.platform === "linux" && !isSanitized)(
  "JSON is read in less than its size",
  () => {
    const count = 1_000_000;
    const list = (element: string) => `[${`${element},`.repeat(count - 1)}${element}]`;
    const wide = (element: string) => list(element.padStart(100));
    const node = '{"callFrame":{"functionName":"f"},"selfSize":1,"children":[]}';
    const documents: Record<string, () => string> = {
      speedscope: () =>
        `{"$schema":"https://www.speedscope.app/file-format-schema.json","profiles":[{"type":"sampled",` +
        `"samples":${wide("[0]")},"weights":${list("1")},"unit":"none"}],"shared":{"frames":[{"name":"f"}]}}`,
      firefox: () =>
        `{"meta":{"interval":0},"libs":[],"threads":[{"name":"t","samples":{"data":${wide("[0,1]")},` +
        `"schema":{"stack":0,"time":1}},"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0]]},` +
        `"frameTable":{"schema":{"location":0},"data":[[0]]},"stringTable":["f"]}]}`,
      heapprofile: () =>
        `{"head":{"callFrame":{"functionName":"(root)"},"selfSize":0,"children":${wide(node)}}}`,
    };

    test.each(Object.entries(documents))("%s, from a file or a pipe", (_, make) => {
      const cwd = scratch();
      writeFileSync(join(cwd, "large.json"), make());
      const command = '"$0" --to folded --by none -j1';
      const script = `ulimit -d 65536; ${command} large.json >a; cat large.json | ${command} >b`;
      expect(run("bash", ["-ec", script, binary], { cwd }).status).toBe(0);
      for (const file of ["a", "b"])
        expect(readFileSync(join(cwd, file), "utf8")).toBe(`f ${count}\n`);
    });
  },
);
