// pprof and gperftools: what their fixtures' folded stacks cannot show.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import {
  decodeProfile,
  encodeProfile,
  type Message,
  namedLocations,
  packed,
  richProfile,
} from "../support/pprof.ts";
import { fixture, flamekit, scratch } from "../support/run.ts";

const fold = (input: Buffer, ...args: string[]) => flamekit(["--to", "folded", ...args], { input });
const toPprof = (input: Buffer | string, ...args: string[]) =>
  flamekit(["--to", "pprof", ...args], { input });

function metrics(input: Buffer) {
  const info = JSON.parse(flamekit(["info", "--json"], { input }).out) as { metrics: object[] };
  return info.metrics.map((metric) => Object.values(metric).join(" "));
}

/** `main` calls `work`, unless `fields` say otherwise. */
const small = (fields: Message = {}) =>
  encodeProfile({
    1: { 1: "samples", 2: "count" },
    2: { 1: packed(2, 1), 2: 5 },
    ...namedLocations("main", "work"),
    ...fields,
  });

describe("reading", () => {
  test("drops a label without a value, as pprof does", () => {
    const input = small({ 2: { 1: packed(2, 1), 2: 5, 3: { 1: "tenant" } } });
    expect(fold(input, "--root-label", "tenant").out).not.toContain("tenant=0");
  });

  test("counts alone weigh the file's period", () => {
    const input = small({ 11: { 1: "cpu", 2: "microseconds" }, 12: 50 });
    expect(metrics(input)).toEqual(["samples samples 5 true", "cpu ns 250000 false"]);
  });

  test("the default metric is the named one, or else the last", () => {
    const fields = {
      1: [
        { 1: "made", 2: "bytes" },
        { 1: "held", 2: "bytes" },
      ],
      2: { 1: 1, 2: [9, 4] },
    };
    expect(fold(small(fields)).out).toBe("main 4\n");
    expect(fold(small({ ...fields, 14: "made" })).out).toBe("main 9\n");
    expect(fold(small({ ...fields, 14: "absent" })).out).toBe("main 4\n");
  });

  test("units become base units, and repeated names stay apart", () => {
    const types = [
      { 1: "wall", 2: "milliseconds" },
      { 1: "wall", 2: "kilobytes" },
      { 2: "widgets" },
    ];
    expect(metrics(small({ 1: types, 2: { 1: 1, 2: [2, 3, -(2n ** 63n)] } })).slice(0, 2)).toEqual([
      "wall ns 2000000 false",
      "wall#2 bytes 3072 false",
    ]);
    expect(fold(small({ 1: types, 2: { 1: 1, 2: [2, 3, -(2n ** 63n)] } })).out).toBe(
      "main -9223372036854775808\n",
    );
  });

  test("ids of any size and order", () => {
    const ids = [2n ** 64n - 1n, 127n, 128n, 16_383n, 16_384n, 1n, 2n];
    const profile = small({
      2: { 1: packed(...ids), 2: 1 },
      4: ids.map((id) => ({ 1: id, 4: { 1: id } })),
      5: ids.map((id, i) => ({ 1: id, 2: `f${i}` })),
    });
    expect(fold(profile).out).toBe("f6;f5;f4;f3;f2;f1;f0 1\n");
  });

  test("inlining, threads and bare addresses", () => {
    expect(fold(richProfile, "--annotate", "--by", "thread").out).toBe(
      "main;[libz.so.1] 20\nmain;serve;grow_[i] 300\nworker (8);main;serve;grow_[i] 50\n",
    );
    expect(fold(richProfile, "--names", "raw").out).toContain("main;0x7f0000002abc 20\n");
  });

  test("comments and frames to hide are notes", () => {
    const { status, err } = fold(small({ 7: "work", 13: "canary" }), "--strict");
    expect(status).toBe(0);
    expect(err).toContain("the profile says: canary");
    expect(err).toContain("kept the frames");
  });
});

describe("faults", () => {
  const good = { 1: 1, 2: 5 };

  test.for<[string, Message, string, string]>([
    [
      "a missing location",
      { 2: [good, { 1: [9, 1], 2: 2 }] },
      "main 5\nmain;[unknown] 2\n",
      "location 9",
    ],
    ["a missing function", { 5: { 1: 1, 2: "main" } }, "main;[unknown] 5\n", "function 2"],
    [
      "a missing string",
      {
        5: [
          { 1: 1, 2: "main" },
          { 1: 2, 2: 99 },
        ],
      },
      "main;[unknown] 5\n",
      "string 99",
    ],
    [
      "too many values",
      { 2: [good, good, { 1: 2, 2: [1, 1] }] },
      "main 10\n",
      "byte 18: a sample's values",
    ],
    [
      "a malformed sample",
      { 2: [good, good, Buffer.from([10, 99]), good] },
      "main 15\n",
      "byte 18: the input is damaged",
    ],
    [
      "a wrong wire type",
      { 2: [good, good, { 3: 1 }, good] },
      "main 15\n",
      "byte 18: the input is damaged",
    ],
  ])("%s", ([, fields, folded, warning]) => {
    const { out, err } = fold(small(fields));
    expect(out).toBe(folded);
    expect(err).toContain(warning);
    expect(fold(small(fields), "--strict").status).toBe(1);
  });

  test.for<[string, Buffer, string]>([
    ["a length past the end", packed(0x12, 2 ** 31), "the input ends in the middle"],
    ["garbage", Buffer.from([7, 7, 7]), "the input is damaged"],
  ])("%s is placed, and costs nothing before it", ([, tail, warning]) => {
    const { out, err } = fold(Buffer.concat([small(), tail]));
    expect(out).toBe("main;work 5\n");
    expect(err).toContain(`byte ${small().length}: ${warning}`);
  });

  test("joined files are refused", () => {
    const { status, err } = fold(Buffer.concat([small(), small()]));
    expect(status).toBe(1);
    expect(err).toContain("pass them as separate inputs");
  });

  test("a written file that is cut off still names its whole samples", () => {
    const whole = gunzipSync(toPprof("a;b 1\na;c 2\n").bytes);
    expect(fold(whole.subarray(0, -1)).out).toBe("a;b 1\n");
  });
});

describe("writing", () => {
  test.for(["out.pb.gz", "out.pprof"])("%s is gzipped once", (name) => {
    const path = join(scratch(), name);
    expect(flamekit(["-o", path], { input: "a;b 3\n" }).err).toBe("");
    expect(decodeProfile(readFileSync(path)).strings).toContain("b");
  });

  test("keeps the header, the labels and the lines", () => {
    const { profile, strings, text } = decodeProfile(toPprof(richProfile).bytes);
    expect(profile.messages(1).map((type) => text(type, 1))).toEqual(["objects", "held", "freed"]);
    expect(text(profile, 14)).toBe("held");
    expect([profile.messages(11).map((type) => text(type, 1)), profile.number(12)]).toEqual([
      ["space"],
      4096,
    ]);
    expect([profile.numbers(9), profile.number(10)]).toEqual([
      [1_700_000_000_000_000_000n],
      30_000_000_000,
    ]);
    expect(profile.numbers(13).map((index) => strings[Number(index)])).toEqual([
      "canary",
      "build 7",
    ]);

    const labels = profile.messages(2).flatMap((sample) => sample.messages(3));
    expect(
      labels.map(
        (label) => `${text(label, 1)}=${text(label, 2) || label.number(3)}${text(label, 4)}`,
      ),
    ).toEqual(["route=/pay", "size=100bytes", "thread=worker", "tid=8", "retries=0times"]);
    const lines = profile
      .messages(4)
      .map((location) => location.messages(4).map((line) => line.number(2)));
    expect(lines).toEqual([[41, 25], [12], []]);
  });

  test.for<[string, Buffer, string]>([
    ["pprof", richProfile, "/lib/libz.so.1 c0de 2abc"],
    ["gperftools", readFileSync(fixture("pprof-legacy/64-bit.prof")), "/lib/libz.so.1  2abc"],
  ])("a bare address of %s keeps its file, build id and offset", ([, input, expected]) => {
    const saved = flamekit(["--to", "flame"], { input }).bytes;
    const { profile, text } = decodeProfile(toPprof(saved).bytes);
    const places = profile.messages(4).flatMap((location) => {
      const mapping = profile.messages(3).find((each) => each.number(1) === location.number(2));
      if (!mapping || mapping.number(7) !== 0 || location.messages(4).length > 0) return [];
      const offset = location.number(3) - mapping.number(2) + mapping.number(4);
      return `${text(mapping, 5)} ${text(mapping, 6)} ${offset.toString(16)}`;
    });
    expect(places).toContain(expected);
  });

  test("a second conversion changes nothing", () => {
    const once = toPprof(richProfile).bytes;
    expect(metrics(once)).toEqual(metrics(richProfile));
    expect(gunzipSync(toPprof(once).bytes)).toEqual(gunzipSync(once));
  });

  test("says what it loses", () => {
    const { bytes, err } = toPprof("a;b_[k] 1.75\nc -2\n");
    expect(fold(bytes).out).toBe("a;b 2\nc -2\n");
    expect(err).toContain("leaves out: frame kinds, fractions;");
  });

  test("a profile without samples stays one", () => {
    expect(metrics(toPprof(small({ 2: [] })).bytes)).toEqual(["samples samples 0 true"]);
  });
});

describe("merging", () => {
  function save(profiles: Buffer[]) {
    const folder = scratch();
    return profiles.map((bytes, i) => {
      writeFileSync(join(folder, `${i}.pb`), bytes);
      return join(folder, `${i}.pb`);
    });
  }

  test("1,000 files give the same bytes on any number of threads", () => {
    const paths = save(
      Array.from({ length: 1000 }, (_, i) =>
        small({
          2: { 1: [2, 1], 2: i, 3: { 1: "shard", 3: i % 7 } },
          ...namedLocations(`caller${i % 31}`, `leaf${(i * i) % 97}`),
        }),
      ),
    );
    const merge = (jobs: number) => flamekit([...paths, "--to", "pprof", "-j", String(jobs)]).bytes;
    const serial = merge(1);
    expect(metrics(serial)).toEqual(["samples samples 499500 true"]);
    for (const jobs of [2, 7]) expect(merge(jobs)).toEqual(serial);
  });

  test("runs at different load addresses share their locations", () => {
    const loadedAt = (start: number) =>
      small({
        2: { 1: 1, 2: 5 },
        3: { 1: 1, 2: start, 3: start + 0x1000, 5: "/srv/shop" },
        4: { 1: 1, 2: 1, 3: start + 0x20 },
      });
    const paths = save([loadedAt(0x5500_0000_0000), loadedAt(0x5600_0000_0000)]);
    const merged = flamekit([...paths, "--to", "pprof"]).bytes;
    expect(decodeProfile(merged).profile.messages(4)).toHaveLength(1);
    expect(fold(merged).out).toBe("[shop] 10\n");
  });
});

describe("gperftools", () => {
  const whole = readFileSync(fixture("pprof-legacy/64-bit.prof"));

  test("callers point into their calls, and a doubled leaf counts once", () => {
    expect(fold(whole, "--names", "raw", "--metric", "samples").out).toBe(
      "0x40100f;0x402000 7\n0x40100f;0x7f0000002abc 2\n0x999 1\n",
    );
  });

  test("raw names are not blamed on binaries that were never opened", () => {
    const notes = (...args: string[]) => flamekit(["top", "-", ...args], { input: whole }).err;
    expect(notes()).toContain("frames have no names");
    expect(notes("--names", "raw")).not.toContain("frames have no names");
  });

  test("a cut keeps the whole records", () => {
    const { out, err } = fold(whole.subarray(0, 100), "--metric", "samples");
    expect(out).toBe("0x40100f;0x402000 3\n");
    expect(err).toContain("byte 88: the input ends in the middle");
  });
});
