import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { convert, fold, KINDS, TRACE } from "../support/kinds";
import { flamekit } from "../support/run";

interface Written {
  meta: { interval: number; product: string; symbolicated: boolean };
  libs: { path: string; breakpadId: string; codeId: string | null }[];
  shared: { frameTable: { address: number[] } };
  threads: { tid: string; samples: { weightType: string; weight: number[]; time: number[] } }[];
}

function write(input: Parameters<typeof convert>[0]) {
  const written = convert(input, ".firefox.json");
  return { ...written, json: JSON.parse(readFileSync(written.path, "utf8")) as Written };
}

test.each([...KINDS, { kind: "negative weights", text: "a;b -3\na 1\n" }])(
  "$kind read back",
  (input) => {
    const { path, folded } = write(input);
    expect(folded).not.toBe("");
    expect(fold(path)).toBe(folded);
  },
);

test("untimed stacks are laid out heaviest first, and say so", () => {
  const { json, err } = write({ text: "a 2\nb;c 1\nb;d 4\n" });
  expect(json.threads[0]?.samples).toMatchObject({ weight: [4, 1, 2, 0], time: [0, 4, 5, 7] });
  expect(json.meta.product).toBe("input (synthetic timeline)");
  expect(err).toContain("the timeline is synthetic");
});

test("samples of one period stay samples", () => {
  const { json } = write({ fixture: "firefox/samply.json", args: ["--metric", "time"] });
  expect(json.meta.interval).toBe(0.5);
  expect(json.threads[0]?.samples).toMatchObject({
    weightType: "samples",
    weight: [1, 3, 1],
    time: [10, 10.5, 12],
  });
});

test("libraries keep what a symbol server needs, but the viewer is not sent to one", () => {
  const { json } = write({ fixture: "firefox/samply.json" });
  expect(json.libs).toMatchObject([
    {
      path: "/srv/app",
      breakpadId: "33221100554477668899AABBCCDDEEFF0",
      codeId: "00112233445566778899aabbccddeeff00112233",
    },
  ]);
  expect(json.shared.frameTable.address).toEqual([0x1150, 0x1200, -1]);
  expect(json.meta.symbolicated).toBe(true);
});

test("a trace loses nothing, and its times read back to the nanosecond", () => {
  const { path, err } = write({ text: TRACE });
  expect(err).toBe("");
  expect(flamekit(["info", path]).out).toContain(
    "from 1700000000.000000001 s to 1700000000.00003 s",
  );
  expect(fold(path, ["--metric", "events"])).toBe("ready 1\n");
});
