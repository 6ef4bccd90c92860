// Writes memtrace files. Times are microseconds, and a sample stands for 16 bytes.
import { concat, f64, u16, u32, u64, u8, zeroTerminated } from "./fields.ts";

export interface Event {
  code: number;
  time: number;
  body: Buffer;
}

export interface Packet {
  events: Event[];
  domain?: number;
  pid?: number;
  firstObject?: number;
  check?: { slot: number; successor: number; location: number };
}

/** A name is new, or a place in the list of recent ones. */
export interface Place {
  file: string | number;
  name: string | number;
  line?: number;
}

const PID = 77;
const NEW_NAME = 31;
const varint = (value: number) =>
  value >= 0 && value < 253 ? u8(value) : concat(u8(255), u64(value));

export function location(code: number, ...places: Place[]): Event {
  const index = (name: string | number) => (typeof name === "string" ? NEW_NAME : name);
  const encoded = places.flatMap(({ file, name, line }) => [
    u32(line ?? 1),
    u16((index(file) << 6) | (index(name) << 11)),
    ...[file, name].filter((text) => typeof text === "string").map(zeroTerminated),
  ]);
  return { code: 1, time: 0, body: concat(u64(code), u8(places.length), ...encoded) };
}

/** Stores a location in the slot of the same number. */
export const miss = (code: number) => concat(u16((code << 2) | 3), u64(code));

export function hit(slot: number, predicted = 0) {
  return predicted < 2 ? u16((slot << 2) | predicted) : concat(u16((slot << 2) | 2), u8(predicted));
}

/** One word and its header, with one sample. */
export function small(time: number, kept: number, ...backtrace: Buffer[]): Event {
  return { code: 101, time, body: concat(varint(kept), u8(backtrace.length), ...backtrace) };
}

/** In the major heap, and so large that it is sure to be sampled. */
export function large(time: number, samples: number, kept: number, ...backtrace: Buffer[]): Event {
  const size = concat(varint(1000), varint(samples), u8(1));
  return { code: 2, time, body: concat(size, varint(kept), u16(backtrace.length), ...backtrace) };
}

export const promote = (time: number, back: number): Event => ({
  code: 3,
  time,
  body: varint(back),
});
export const collect = (time: number, back: number): Event => ({
  code: 4,
  time,
  body: varint(back),
});

function encode(
  version: number,
  { events, domain = 0, pid = PID, firstObject = 0, check }: Packet,
) {
  const times = events.map(({ time }) => time);
  const allocations = events.filter(({ code }) => code === 2 || code > 100).length;
  const rest = concat(
    concat(u64(times[0] ?? 0), u64(times.at(-1) ?? 0), u32(0), u16(version), u64(pid)),
    version >= 3 ? u16(domain) : concat(),
    concat(u16(check?.slot ?? 0xffff), u16(check?.successor ?? 0), u64(check?.location ?? 0)),
    concat(u64(firstObject), u64(firstObject + allocations)),
    ...events.flatMap(({ code, time, body }) => [u32(code * 2 ** 25 + (time % 2 ** 25)), body]),
  );
  return concat(u32(0xc1fc1fc1), u32((8 + rest.length) * 8), rest);
}

export function memtrace(packets: Packet[], { version = 3, rate = 0.5 } = {}) {
  const names = ["/opt/mill.exe", "host", ""].map(zeroTerminated);
  const context = version >= 2 ? zeroTerminated("context") : concat();
  const info = { code: 0, time: 0, body: concat(f64(rate), u8(64), ...names, u64(PID), context) };
  return concat(...[{ events: [info] }, ...packets].map((packet) => encode(version, packet)));
}
