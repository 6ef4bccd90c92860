// Builds pprof files field by field, and takes written ones apart, without flamekit's help.
import { gunzipSync } from "node:zlib";

type Whole = number | bigint;

/** A string stands for its index in the string table, and an array for a repeated field. */
export interface Message {
  [tag: number]: Value | Value[];
}
type Value = Whole | string | Buffer | Message;

function varint(value: Whole) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) + 128);
  return Buffer.from([...bytes, Number(rest)]);
}

export const packed = (...values: Whole[]) => Buffer.concat(values.map(varint));

/** The fields go in the order of their tags, and the strings last. */
export function encodeProfile(profile: Message) {
  const strings = [""];
  function field(tag: number, value: Value): Buffer {
    if (typeof value === "string") {
      if (!strings.includes(value)) strings.push(value);
      return field(tag, strings.indexOf(value));
    }
    if (typeof value !== "object") return packed(tag * 8, value);
    const body = Buffer.isBuffer(value) ? value : encode(value);
    return Buffer.concat([packed(tag * 8 + 2, body.length), body]);
  }
  function encode(message: Message) {
    const entries = Object.entries(message) as [string, Value | Value[]][];
    return Buffer.concat(
      entries.flatMap(([tag, values]) => [values].flat().map((each) => field(Number(tag), each))),
    );
  }
  return Buffer.concat([encode(profile), encode({ 6: strings.map((text) => Buffer.from(text)) })]);
}

/** Function N has the Nth name, and location N is in it. */
export function namedLocations(...names: string[]): Message {
  return {
    4: names.map((_, i) => ({ 1: i + 1, 4: { 1: i + 1 } })),
    5: names.map((name, i) => ({ 1: i + 1, 2: name })),
  };
}

/** A profile with all that the writer has to keep. */
export const richProfile = encodeProfile({
  1: [
    { 1: "objects", 2: "count" },
    { 1: "held", 2: "bytes" },
    { 1: "freed", 2: "bytes" },
  ],
  2: [
    {
      1: packed(2, 1),
      2: packed(3, 300, -30),
      3: [
        { 1: "route", 2: "/pay" },
        { 1: "size", 3: 100, 4: "bytes" },
      ],
    },
    {
      1: packed(2, 1),
      2: packed(1, 50, 0),
      3: [
        { 1: "thread", 2: "worker" },
        { 1: "tid", 3: 8 },
      ],
    },
    { 1: packed(3, 1), 2: packed(2, 20, 7), 3: { 1: "retries", 3: 0, 4: "times" } },
  ],
  3: [
    { 1: 1, 2: 0x40_0000, 3: 0x50_0000, 5: "/srv/shop", 6: "5b0b" },
    { 1: 2, 2: 0x7f00_0000_2000, 3: 0x7f00_0000_9000, 4: 0x2000, 5: "/lib/libz.so.1", 6: "c0de" },
  ],
  4: [
    { 1: 1, 2: 1, 3: 0x40_1000, 4: { 1: 1, 2: 12 } },
    {
      1: 2,
      2: 1,
      3: 0x40_2000,
      4: [
        { 1: 3, 2: 41 },
        { 1: 2, 2: 25 },
      ],
    },
    { 1: 3, 2: 2, 3: 0x7f00_0000_2abc },
  ],
  5: [
    { 1: 1, 2: "main", 4: "main.c", 5: 10 },
    { 1: 2, 2: "serve", 4: "serve.c", 5: 20 },
    { 1: 3, 2: "grow", 4: "list.h", 5: 40 },
  ],
  9: 1_700_000_000_000_000_000n,
  10: 30_000_000_000,
  11: { 1: "space", 2: "bytes" },
  12: 4096,
  13: ["canary", "build 7"],
  14: "held",
});

/** A message whose fields are all varints or bytes. */
export class Decoded {
  private readonly fields: [tag: number, value: bigint | Buffer][] = [];

  constructor(bytes: Buffer) {
    let at = 0;
    const take = () => {
      let value = 0n;
      for (let shift = 0n; ; shift += 7n) {
        const byte = bytes.readUInt8(at++);
        value |= BigInt(byte & 127) << shift;
        if (byte < 128) return value;
      }
    };
    while (at < bytes.length) {
      const key = Number(take());
      const value = take();
      this.fields.push([
        key >> 3,
        key % 8 === 0 ? value : bytes.subarray(at, (at += Number(value))),
      ]);
    }
  }

  numbers = (tag: number) => this.values(tag).filter((value) => typeof value === "bigint");
  number = (tag: number) => Number(this.numbers(tag)[0] ?? 0);
  buffers = (tag: number) => this.values(tag).filter((value) => typeof value !== "bigint");
  messages = (tag: number) => this.buffers(tag).map((bytes) => new Decoded(bytes));

  private values(tag: number) {
    return this.fields.filter((field) => field[0] === tag).map((field) => field[1]);
  }
}

export function decodeProfile(gzipped: Buffer) {
  const profile = new Decoded(gunzipSync(gzipped));
  const strings = profile.buffers(6).map(String);
  return {
    profile,
    strings,
    text: (message: Decoded, tag: number) => strings[message.number(tag)],
  };
}
