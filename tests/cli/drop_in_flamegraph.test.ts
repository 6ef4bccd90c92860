import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type RunOptions, scratch, script } from "../support/run";
import { frameOf, framesOf, isWellFormed } from "../support/svg";

const STACKS = "main;work 600\nmain;read_[k] 300\nmain 100\n";

function draw(args: string[], options: RunOptions = {}) {
  const done = script("flamegraph.pl", args, { input: STACKS, ...options });
  expect(done.status, done.err).toBe(0);
  expect(isWellFormed(done.bytes)).toBe(true);
  return done.out;
}

test("the classic geometry, captions and colours", () => {
  const svg = draw([]);
  expect(svg).toContain('width="1200" height="118"');
  expect(svg).toContain(">Flame Graph</text>");
  expect(framesOf(svg)).toEqual([
    {
      title: "all (1,000 samples, 100%)",
      x: 10,
      y: 69,
      width: 1180,
      fill: "rgb(213,39,9)",
      text: "",
    },
    {
      title: "main (1,000 samples, 100.00%)",
      x: 10,
      y: 53,
      width: 1180,
      fill: "rgb(243,179,42)",
      text: "main",
    },
    {
      title: "read (300 samples, 30.00%)",
      x: 128,
      y: 37,
      width: 354,
      fill: "rgb(208,16,3)",
      text: "read",
    },
    {
      title: "work (600 samples, 60.00%)",
      x: 482,
      y: 37,
      width: 708,
      fill: "rgb(250,207,49)",
      text: "work",
    },
  ]);
});

test.each([
  [["--title", "T<", "--subtitle=S"], /">T&lt;<\/text>\n<text id="subtitle".*>S</],
  [["-width", "600", "--HEIGHT", "20"], /width="580" height="19"/],
  [["--fonttype", "Courier", "--fontsize", "10"], /font-family:Courier;font-size:10px/],
  [["--fontwidth", "9"], />r\.\.</],
  [["--count", "bytes", "--factor", "2.5"], /work \(1,500 bytes, 60.00%\)/],
  [["--total", "2000"], /all \(2,000 samples, 100%\)[^]*work \(600 samples, 30.00%\)/],
  [["--nametype", "Frame:"], /"statusPrefix":"Frame:"/],
  [["--notes", "a -- <b>"], /NOTES: a -- &lt;b&gt;/],
  [["--color", "mem"], /stop-color="#e0ffe0"[^]*fill="rgb\(0,/],
  [["--bgcolors", "#102030"], /stop-color="#102030" offset="95%"/],
  [["--inverted"], /Icicle Graph[^]*all \([^]*? y="36"/],
  [["--flamechart"], /Flame Chart[^]*work \([^]*? x="10"/],
  [["--reverse"], /work \(600 samples, 60.00%\)<\/title><rect x="482" y="53"/],
])("%j", (args, expected) => {
  expect(draw(args)).toMatch(expected);
});

test("--minwidth takes pixels or a share", () => {
  for (const width of ["400", "35%"])
    expect(framesOf(draw(["--minwidth", width])).map(({ text }) => text)).toEqual([
      "",
      "main",
      "work",
    ]);
});

test("--hash keys colours by name, and --random does not", () => {
  expect(frameOf(draw(["--hash"]), "main").fill).toBe("rgb(247,83,46)");
  const fills = () => framesOf(draw(["--random"])).map(({ fill }) => fill);
  expect(fills()).not.toEqual(fills());
});

test("two columns colour each frame by its own change, and --negate swaps the hues", () => {
  const input = "m;up 10 30\nm;down 30 20\n";
  expect(frameOf(draw([], { input }), "up")).toMatchObject({
    title: "up (30 samples, 60.00%; +40.00%)",
    fill: "rgb(255,0,0)",
  });
  expect(frameOf(draw([], { input }), "down").fill).toBe("rgb(105,105,255)");
  expect(frameOf(draw(["--negate"], { input }), "up")).toMatchObject({
    title: "up (30 samples, 60.00%; -40.00%)",
    fill: "rgb(0,0,255)",
  });
});

test("--cp reuses and extends palette.map", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "palette.map"), "operator->->rgb(4,5,6)\nwork->rgb(1,2,3)\n");
  const svg = draw(["--cp"], { cwd });
  expect(frameOf(svg, "work").fill).toBe("rgb(1,2,3)");
  const saved = readFileSync(join(cwd, "palette.map"), "utf8");
  expect(saved).toContain(`read_[k]->${frameOf(svg, "read").fill}\n`);
  expect(saved).toContain("operator->->rgb(4,5,6)\n");
});

test("--nameattr adds links, titles and attributes", () => {
  const file = join(scratch(), "attributes");
  writeFileSync(
    file,
    "work\thref=doc.html?a=1&b=2\ttitle=Hard work\nmain\tclass=entry\tg_extra=opacity='0.5'\n",
  );
  const svg = draw(["--nameattr", file]);
  expect(svg).toContain('xlink:href="doc.html?a=1&amp;b=2" target="_top"><title>Hard work</title>');
  expect(svg).toContain('class="entry" opacity="0.5"><title>main');
});

test("--nameattr takes its values as XML, as the script does", () => {
  const file = join(scratch(), "attributes");
  writeFileSync(file, "work\ttitle=it&#39;s &lt;1 &amp;lt;\n");
  expect(draw(["--nameattr", file])).toContain("<title>it's &lt;1 &amp;lt;</title>");
});

test("--encoding keeps every character", () => {
  const svg = draw(["--encoding", "ISO-8859-1"], { input: "größe 1\n" });
  expect(svg).toMatch(/^<\?xml version="1.0" encoding="ISO-8859-1"/);
  expect(svg).toContain(">gr&#246;&#223;e<");
});

test("a frame is drawn once although another name sorts into its lines", () => {
  expect(framesOf(draw([], { input: "a 1\na.x 1\na;b 1\n" })).map(({ text }) => text)).toEqual([
    "",
    "a.x",
    "a",
    "b",
  ]);
});

test.each(["", "no weights here\n", "a 0\n"])(
  "no data in %j gives the error picture and status 2",
  (input) => {
    const done = script("flamegraph.pl", [], { input });
    expect(done.status).toBe(2);
    expect(done.out).toContain("ERROR: No valid input");
    expect(isWellFormed(done.bytes)).toBe(true);
  },
);

test.each([
  [["--colors", "plaid"], "unknown palette 'plaid'"],
  [["--font", "x"], "--font is ambiguous"],
  [["--minwidth", "wide"], "'wide' is not a width"],
])("%j is refused", (args, message) => {
  expect(script("flamegraph.pl", args, { input: STACKS })).toMatchObject({
    status: 2,
    out: "",
    err: expect.stringContaining(message) as string,
  });
});
