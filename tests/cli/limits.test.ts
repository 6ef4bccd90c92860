// Each limit at its real size, under a memory cap and a time limit; and what needs no limit.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { READ_BACK_OUTPUTS } from "../support/formats.ts";
import { varint } from "../support/protobuf.ts";
import { binary, flamekit, isSanitized, run, scratch } from "../support/run.ts";

const canCap = process.platform === "linux" && !isSanitized;

/** Pipes what the shell command prints into flamekit, which gets 20 s of processor time. */
function capped(source: string, args: string, { mebibytes = 1024, cwd = scratch() } = {}) {
  const limited = `ulimit -v ${mebibytes * 1024}; ulimit -t 20; exec "$0" -j2 ${args}`;
  return run("bash", ["-c", `{ ${source}; } 2>/dev/null | (${limited})`, binary], { cwd });
}

const endless = (character: string) => `tr '\\0' '${character}' </dev/zero`;
const repeat = (text: string, times: number) => `yes '${text}' | head -n ${times} | tr -d '\\n'`;
const octal = (bytes: Buffer) => [...bytes].map((byte) => `\\${byte.toString(8)}`).join("");

describe.runIf(canCap)("past a limit comes a refusal with its flag", () => {
  const record =
    "a line or record is longer than 256M bytes; if the file is sound, raise the limit: --limit record=1G";
  const depth =
    "a stack is deeper than 1M frames; if the file is sound, raise the limit: --limit depth=4M";
  const unpacked =
    "to over 1,000 times its size; if the file is sound, raise the limit: --limit unpacked=1G";
  const heapNode = '{"callFrame":{"functionName":"f"},"selfSize":1,"children":[';

  test.each([
    ["a line", `echo 'a;b 1'; ${endless("a")}`, "--from folded", record],
    ["a stack's lines", "echo 'a 1 1.0: cycles:'; yes '\t1 f (/a)'", "--from perf-script", record],
    ["a JSON string", `printf '[{"ph":"X","name":"'; ${endless("a")}`, "", record],
    [
      "an XML tag",
      `printf '<?xml version="1.0"?><trace-query-result><a b="'; ${endless("a")}`,
      "",
      record,
    ],
    [
      "a declared length",
      `printf '\\22${octal(varint(2 ** 31))}'; ${endless("a")}`,
      "--from pprof",
      record,
    ],
    ["a name", `${endless("a")} | head -c 1048577; echo ' 1'`, "", "--limit name=4M"],
    ["a folded stack", `${repeat("a;", 2 ** 20)}; echo 'a 1'`, "", depth],
    [
      "nested spans",
      `echo '['; yes '{"ph":"B","name":"a","ts":1},' | head -n 1100000; echo '{"ph":"E","ts":2}]'`,
      "",
      depth,
    ],
    [
      "nested JSON",
      `printf '{"head":'; ${repeat(heapNode, 1_100_000)}`,
      "--from heapprofile",
      depth,
    ],
    ["zstd", `yes '${"a".repeat(999)} 1' | zstd -1`, "", unpacked],
    ["zstd in gzip", `yes '${"a".repeat(999)} 1' | head -c 1G | zstd -1 | gzip`, "", unpacked],
  ])("%s", (_, source, args, message) => {
    const done = capped(source, `--to folded ${args}`);
    expect(done.err).toMatch(/^flamekit: error: standard input.*\n$/);
    expect(done.err).toContain(message);
    expect(done).toMatchObject({ status: 1, out: "" });
  });
});

test.each([
  ["record", "abcdefgh;i 1\n", 12],
  ["name", "abcdefgh;i 1\n", 7],
  ["depth", "a;b;c;d 1\n", 3],
])("the flag that a refusal names raises the limit on a %s", (name, input, tooLow) => {
  const refused = flamekit(["--to", "folded", "--limit", `${name}=${tooLow}`], { input });
  expect(refused.status).toBe(1);
  const flag = /--limit .*/.exec(refused.err)?.[0].split(" ") ?? [];
  expect(flamekit(["--to", "folded", ...flag], { input })).toMatchObject({ status: 0, out: input });
});

test.each(["record", "record=0", "record=1X", "size=1G", "depth=99999999T"])(
  "--limit %s is bad usage",
  (value) => {
    expect(flamekit(["--limit", value])).toMatchObject({
      status: 2,
      err: expect.stringContaining("record=1G") as string,
    });
  },
);

describe.runIf(canCap)("with little memory", () => {
  test.each([
    ["endless distinct stacks", "seq -f 'main;f%.0f 1' 1e12"],
    [
      "an endless document",
      `printf '{"nodes":[{"id":1,"callFrame":{}}],"startTime":0,"timeDeltas":[],"samples":['; yes 1,`,
    ],
    ["a window of 2 GiB", "echo 'a 1' | zstd --long=31"],
  ])("%s: running out is a message", (_, source) => {
    const done = capped(source, "--to folded", { mebibytes: 256 });
    expect(done).toMatchObject({
      status: 1,
      out: "",
      err: expect.stringMatching(/^flamekit: error: out of memory; .*\n$/) as string,
    });
  });

  test("repeating the same stacks adds none", () => {
    const sample = `a 1 1.0: 1 cycles:\n${"\t1 a_rather_long_name (/usr/lib/a.so)\n".repeat(20)}`;
    const done = capped(`yes '${sample}' | head -n ${22 * 1_000_000}`, "--to folded", {
      mebibytes: 200,
    });
    expect(done.out).toBe(`a${";a_rather_long_name".repeat(20)} 1000000\n`);
  });

  test("a declared length is not believed", () => {
    const cwd = scratch();
    writeFileSync(
      join(cwd, "in"),
      Buffer.concat([
        gunzipSync(flamekit(["--to", "flame"], { input: "a 1\n" }).bytes).subarray(0, -8),
        Buffer.from("ROWS\xff\xff\xff\xff", "latin1"),
      ]),
    );
    const done = capped("cat in", "--to folded", { mebibytes: 100, cwd });
    expect(done).toMatchObject({
      status: 0,
      out: "a 1\n",
      err: expect.stringContaining("ends in the middle of a record") as string,
    });
  });
});

describe("nothing recurses on the input", () => {
  const nest = (open: string, close: string) => open.repeat(1_000_000) + close.repeat(1_000_000);

  test.each([
    [
      "arrays in a span's arguments",
      `[{"ph":"X","name":"a","ts":0,"dur":1,"args":{"b":${nest("[", "]")}}}]`,
    ],
    [
      "XML elements",
      `<?xml version="1.0"?><trace-query-result><node><schema name="time-profile"/>${nest("<a>", "</a>")}<row><weight>1000</weight><backtrace><frame name="a"/></backtrace></row></node></trace-query-result>`,
    ],
  ])("a million nested %s", (_, input) => {
    const flame = flamekit(["--to", "flame"], { input });
    expect(flamekit(["--to", "folded"], { input: flame.bytes }).out).toBe("a 1000\n");
  });

  const deep = `${Array.from({ length: 100_000 }, (_, i) => `f${i % 5000}`).join(";")} 7\n`;

  test.each(READ_BACK_OUTPUTS.filter((name) => name !== "callgrind"))(
    "a stack of 100,000 frames goes through %s",
    (format) => {
      const written = flamekit(["--to", format, "--unit", "ns"], { input: deep });
      expect(
        flamekit(["--to", "folded", "--by", "none"], { input: written.bytes }).out === deep,
      ).toBe(true);
    },
  );

  test.each([
    "--to svg",
    "--to svg --reverse",
    "--to svg --flamechart",
    "--to dot",
    "--to callgrind",
    "top",
    "info",
  ])("and through %s", (args) => {
    expect(flamekit(args.split(" "), { input: deep })).toMatchObject({
      status: 0,
      out: expect.stringContaining("7") as string,
    });
  });
});
