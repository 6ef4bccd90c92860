// Spells records of the Fuchsia Trace Format. A string is inline; a number is a table's index.
type Text = string | number;
type Thread = [pid: number, tid: number] | number;
type Word = number | bigint;
export type Arguments = Record<
  string,
  string | number | bigint | boolean | null | { pointer: number } | { koid: number }
>;

export const words = (...values: Word[]) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
const bits = (value: Word, first: number) => BigInt(value) << BigInt(first);
const ref = (text: Text) =>
  (typeof text === "number" ? text : text && 0x8000 | Buffer.byteLength(text)) || 0;

function stream(text: Text) {
  const bytes = Buffer.from(typeof text === "string" ? text : "");
  return Buffer.concat([bytes], Math.ceil(bytes.length / 8) * 8);
}

/** An argument has the same shape. */
export function record(type: number, fields: bigint, ...body: Buffer[]) {
  const bytes = Buffer.concat(body);
  return Buffer.concat([words(BigInt(type) | bits(1 + bytes.length / 8, 4) | fields), bytes]);
}

function spell(args: Arguments) {
  return Object.entries(args).map(([name, value]) => {
    const argument = (type: number, small: number, ...body: Buffer[]) =>
      record(type, bits(ref(name), 16) | bits(small >>> 0, 32), stream(name), ...body);
    if (value === null) return argument(0, 0);
    if (typeof value === "boolean") return argument(9, Number(value));
    if (typeof value === "string") return argument(6, ref(value), stream(value));
    if (typeof value === "bigint") return argument(value < 0 ? 3 : 4, 0, words(value));
    if (typeof value === "object")
      return "koid" in value
        ? argument(8, 0, words(value.koid))
        : argument(7, 0, words(value.pointer));
    return Number.isInteger(value)
      ? argument(1, value)
      : argument(5, 0, Buffer.from(Float64Array.of(value).buffer));
  });
}

const eventTypes = [
  "instant",
  "counter",
  "begin",
  "end",
  "complete",
  "async-begin",
  "async-instant",
  "async-end",
  "flow-begin",
  "flow-step",
  "flow-end",
] as const;

export interface EventOptions {
  thread?: Thread;
  category?: Text;
  args?: Arguments;
  last?: Word; // an end time, or an id
}

export function event(
  type: (typeof eventTypes)[number],
  time: Word,
  name: Text = "",
  options: EventOptions = {},
) {
  const { thread = [10, 11], category = "", args = {}, last } = options;
  const isIndexed = typeof thread === "number";
  const header =
    bits(eventTypes.indexOf(type), 16) |
    bits(spell(args).length, 20) |
    bits(isIndexed ? thread : 0, 24) |
    bits(ref(category), 32) |
    bits(ref(name), 48);
  const start = words(time, ...(isIndexed ? [] : thread));
  return record(
    4,
    header,
    start,
    stream(category),
    stream(name),
    ...spell(args),
    last === undefined ? words() : words(last),
  );
}

const kernelObject = (type: number, id: number, name: string, args: Arguments) =>
  record(
    7,
    bits(type, 16) | bits(ref(name), 24) | bits(spell(args).length, 40),
    words(id),
    stream(name),
    ...spell(args),
  );

export const trace = (...records: Buffer[]) =>
  Buffer.concat([words(0x0016547846040010n), ...records]);
export const section = (provider: number) => record(0, bits(2, 16) | bits(provider, 20));
export const provider = (name: string) =>
  record(0, bits(1, 16) | bits(name.length, 52), stream(name));
export const tickRate = (perSecond: Word) => record(1, 0n, words(perSecond));
export const defineString = (index: number, text: string) =>
  record(2, bits(index, 16) | bits(Buffer.byteLength(text), 32), stream(text));
export const defineThread = (index: number, pid: number, tid: number) =>
  record(3, bits(index, 16), words(pid, tid));
export const nameProcess = (pid: number, name: string) => kernelObject(1, pid, name, {});
export const nameThread = (pid: number | null, tid: number, name: string) =>
  kernelObject(2, tid, name, pid === null ? {} : { process: { koid: pid } });
export const label = (thread: number, pointer: number, name: string) =>
  record(6, bits(thread, 16) | bits(ref(name), 24), words(pointer), stream(name));
export const wakeUp = (time: number, cpu: number, id: number) =>
  record(8, bits(cpu, 20) | bits(2, 60), words(time, id));
export const log = (time: number, thread: number, message: string) =>
  record(9, bits(Buffer.byteLength(message), 16) | bits(thread, 32), words(time), stream(message));
