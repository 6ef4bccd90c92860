import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { flamekit, root, run, scratch } from "../support/run";
import { frameOf, framesOf, isWellFormed } from "../support/svg";

function draw(input: string | Buffer, ...args: string[]) {
  const done = flamekit(args, { input });
  expect(done.status, done.err).toBe(0);
  expect(isWellFormed(done.bytes)).toBe(true);
  return done.out;
}

/** The names in each row, from the root's row on, left to right. */
function rows(svg: string) {
  const frames = framesOf(svg);
  const tops = [...new Set(frames.map(({ y }) => y))];
  return tops.map((top) =>
    frames
      .filter(({ y }) => y === top)
      .map(({ text }) => text)
      .join(" "),
  );
}

const PERF = `bitcoind 7 1.0: 5 cycles:
\tffffffff81000010 vfs_read ([kernel.kallsyms])
\t30 leveldb::Table::Get (/opt/bitcoin/bitcoind)
\t20 twist (inlined)
\t20 LoadBlock (/opt/bitcoin/bitcoind)
\t15 hot (/tmp/perf-7.map)
\t10 start (/lib/libc.so.6)

`;

describe("arrangement", () => {
  const STACKS = "m;b 1\nm;c;x 5\nm;a 2\nm;b 2\n";

  test.each([
    [[], ["all", "m", "a b c", "x"]],
    [
      ["--sort", "weight"],
      ["all", "m", "c b a", "x"],
    ],
    [["--flamechart"], ["all", "m", "b c a b", "x"]],
    [["--reverse"], ["all", "a b x", "m m c", "m"]],
    [
      ["--min-width", "25%"],
      ["all", "m", "b c", "x"],
    ],
  ])("%j", (args, expected) => {
    expect(rows(draw(STACKS, ...args))).toEqual(expected);
  });

  test("--icicle puts the root on top", () => {
    const rise = (svg: string) => frameOf(svg, "all").y - frameOf(svg, "m").y;
    expect([rise(draw(STACKS)), rise(draw(STACKS, "--icicle"))]).toEqual([18, -18]);
  });

  test("a flame chart gives each thread its own stretch, in time order", () => {
    const sample = (tid: number, time: number, name: string) =>
      `w ${String(tid)} ${String(time)}.0: 1 cycles:\n\t10 ${name} (/a)\n\n`;
    const svg = draw(
      sample(1001, 3, "late") + sample(1002, 2, "other") + sample(1001, 1, "early"),
      "--flamechart",
    );
    expect(rows(svg)).toEqual(["all", "w (1001) w (1002)", "early late other"]);
  });

  test("a difference shows removed code, and total change", () => {
    const svg = draw("p;a 100 300\np;b 100 300\ngone 200 0\n");
    expect(frameOf(svg, "p").title).toBe("p: 200 → 600 (+200%)");
    expect(frameOf(svg, "gone")).toMatchObject({ title: "gone: 200 → 0 (gone)", width: 291.3 });
  });

  test("negative weights net within a stack, and take up room by their size", () => {
    const svg = draw("a 600\na -800\nb 200\n");
    expect(frameOf(svg, "a")).toMatchObject({
      title: "a (-200, -50%)",
      width: frameOf(svg, "b").width,
    });
    expect(frameOf(svg, "a").fill).not.toBe(frameOf(svg, "b").fill);
  });
});

describe("labels", () => {
  test.each([
    [900, "app::store::Table&lt;std::pair&lt;int, long&gt;&gt;::insert_row"],
    [200, "app::store::Table&lt;…&gt;::insert_row"],
    [135, "Table&lt;…&gt;::insert_row"],
    [70, "insert_row"],
    [48, "insert…"],
  ])("in %i pixels: %s", (width, text) => {
    const svg = draw(
      `app::store::Table<std::pair<int, long>>::insert_row ${String(width)}\nz ${String(1168 - width)}\n`,
    );
    expect(framesOf(svg)[1]?.text).toBe(text);
  });

  test("any bytes give well-formed XML", () => {
    const everyByte = Buffer.from(
      Array.from({ length: 256 }, (_, i) => i).filter((byte) => byte !== 10),
    );
    const input = Buffer.concat([
      Buffer.from("a;]]>;<!--;\uFFFF;"),
      everyByte,
      Buffer.from([0xed, 0xa0, 0x80]),
      Buffer.from(" 5\n"),
    ]);
    const svg = draw(
      input,
      "--from",
      "folded",
      "--title",
      "<&\u0001>",
      "--subtitle",
      '"]]>',
      "--unit",
      "<u>",
    );
    expect(frameOf(svg, "&lt;!--").title).toBe("&lt;!-- (5 &lt;u&gt;, 100%)");
  });
});

describe("colours", () => {
  const fills = (...args: string[]) =>
    Object.fromEntries(framesOf(draw(PERF, ...args)).map(({ text, fill }) => [text, fill]));
  const channels = (fill = "") => [1, 3, 5].map((at) => parseInt(fill.slice(at, at + 2), 16));
  const strongest = (fill?: string) => "rgb"[channels(fill).indexOf(Math.max(...channels(fill)))];

  test("by default user code is warm, JIT code green and the kernel blue", () => {
    const { LoadBlock, hot, vfs_read, twist } = fills();
    expect([LoadBlock, hot, vfs_read].map(strongest)).toEqual(["r", "g", "b"]);
    expect(Math.min(...channels(twist))).toBeGreaterThan(Math.min(...channels(LoadBlock)) + 30);
  });

  test("a frame keeps its colour in another profile", () => {
    expect(frameOf(draw("x;y;ns::work 1\n"), "ns::work").fill).toBe(
      frameOf(draw("ns::work 9\nq 1\n"), "ns::work").fill,
    );
  });

  test("the bitcoin palette needs no patched script", () => {
    const colors = fills("--colors", "bitcoin");
    const [red, green] = channels(colors["leveldb::Table::Get"]);
    expect(red).toBe(green);
    expect(channels(colors.vfs_read)[1]).toBe(channels(colors.vfs_read)[2]);
    expect([colors.LoadBlock, colors.twist, colors.start].map(strongest)).toEqual(["g", "r", "r"]);
  });

  test("rules by flag and by file come before the palette, and get readable text", () => {
    const file = join(scratch(), "rules.txt");
    writeFileSync(file, "# ours\r\nmodule:libc = #000080\r\nkind:jit = #abc\r\n");
    const args = ["--colors", "red", "--color-rule", "name:^Load=#112233", "--color-rules", file];
    expect(fills(...args)).toMatchObject({
      LoadBlock: "#112233",
      start: "#000080",
      hot: "#aabbcc",
    });
    expect(draw(PERF, ...args)).toMatch(/class="light">start</);
  });
});

test("rsvg-convert draws the still picture", () => {
  const svg = flamekit([join(root, "examples/search.perf.gz")]).bytes;
  const png = run("rsvg-convert", [], { input: svg });
  expect(png.err).toBe("");
  expect(png.bytes.readUInt32BE(16)).toBe(1200);
  expect(png.bytes.length).toBeGreaterThan(50_000);
});
