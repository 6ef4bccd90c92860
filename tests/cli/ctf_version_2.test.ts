// CTF 2 is read where the installed babeltrace can, and refused with a cure where it cannot.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { concat, u32, u64, u8 } from "../support/fields.ts";
import { fixture, flamekit, run, scratch } from "../support/run.ts";

const isOldRelease = /^Babeltrace 2\.0\./.test(run("babeltrace2", ["--version"]).out);

const fixed = (type: string, length: number, ...roles: string[]) => ({
  type: `fixed-length-${type}`,
  length,
  "byte-order": "little-endian",
  ...(roles.length > 0 && { roles }),
});
const unsigned = (length: number, ...roles: string[]) =>
  fixed("unsigned-integer", length, ...roles);
const structure = (members: Record<string, object>) => ({
  type: "structure",
  "member-classes": Object.entries(members).map(([name, type]) => ({ name, "field-class": type })),
});
const eventClass = (id: number, name: string, members: Record<string, object>) => ({
  type: "event-record-class",
  id,
  name,
  "payload-field-class": structure(members),
});

const fragments = Buffer.from(
  [
    { type: "preamble", version: 2 },
    { type: "clock-class", id: "c", frequency: 1e9 },
    {
      type: "data-stream-class",
      "default-clock-class-id": "c",
      "packet-context-field-class": structure({
        begin: unsigned(64, "default-clock-timestamp"),
        end: unsigned(64, "packet-end-default-clock-timestamp"),
      }),
      "event-record-header-field-class": structure({
        id: unsigned(8, "event-record-class-id"),
        timestamp: unsigned(64, "default-clock-timestamp"),
      }),
      "event-record-common-context-field-class": structure({ vtid: unsigned(32) }),
    },
    eventClass(0, "lttng_ust_cyg_profile:func_entry", { addr: unsigned(64) }),
    eventClass(1, "lttng_ust_cyg_profile:func_exit", { addr: unsigned(64) }),
    eventClass(2, "note", {
      flag: fixed("boolean", 8),
      bytes: { type: "static-length-blob", length: 2 },
      maybe: {
        type: "optional",
        "selector-field-location": { path: ["flag"] },
        "field-class": unsigned(8),
      },
    }),
  ]
    .map((fragment) => `\x1e${JSON.stringify(fragment)}\n`)
    .join(""),
);

/** With the header of CTF 1.8, and some padding. */
function inPacket(text: Buffer) {
  const bits = (37 + text.length) * 8;
  const version = Buffer.from([0, 0, 0, 2, 0]);
  return concat(
    u32(0x75d11d57),
    Buffer.alloc(20),
    u32(bits),
    u32(bits + 32),
    version,
    text,
    u32(0),
  );
}

function trace(metadata: Buffer, folder = scratch()) {
  const event = (id: number, time: number, payload: Buffer) =>
    concat(u8(id), u64(time), u32(5), payload);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "metadata"), metadata);
  writeFileSync(
    join(folder, "stream"),
    concat(
      u64(0),
      u64(9),
      event(0, 1, u64(0x10)),
      event(2, 2, Buffer.from([1, 0xab, 0x01, 9])),
      event(1, 8, u64(0x10)),
    ),
  );
  return folder;
}

test.each([
  ["plain", fragments],
  ["in packets", concat(inPacket(fragments.subarray(0, 99)), inPacket(fragments.subarray(99)))],
])("a trace whose metadata is %s", (_, metadata) => {
  const folder = trace(metadata);
  const { status, out, err } = flamekit([folder, "--to", "folded"]);
  if (isOldRelease) {
    expect(status).toBe(1);
    expect(err).toMatch(/is in CTF 2.*libbabeltrace2 2\.1 or later.*--trace-format=ctf-1\.8/);
  } else {
    expect(out).toBe("0x10 7\n");
    expect(flamekit([folder, "--to", "chrome-trace"]).out).toContain(
      '"args":{"flag":true,"bytes":"ab01","maybe":9}',
    );
  }
});

test("a trace in CTF 1.8 is read beside it", () => {
  const folder = scratch();
  cpSync(fixture("ctf/lttng-calls"), join(folder, "old"), { recursive: true });
  trace(fragments, join(folder, "new"));
  const { out, err } = flamekit([folder, "--to", "folded"]);
  expect(out).toContain("calls`0x1290");
  expect([out.includes("0x10 7\n"), err.includes("skipped a trace in CTF 2")]).toEqual([
    !isOldRelease,
    isOldRelease,
  ]);
});
