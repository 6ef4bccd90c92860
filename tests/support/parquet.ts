// Reads the part of Parquet that flamekit writes, without its help, and checks the file's own sums.
import { expect } from "vitest";
import { run } from "./run.ts";

type Thrift = bigint | Buffer | Thrift[] | Struct;
type Value = bigint | boolean | string;
type Cell = Value | Value[] | null;

class Struct extends Map<number, Thrift> {
  number = (field: number) => Number(this.get(field));
  struct = (field: number) => this.get(field) as Struct;
  structs = (field: number) => this.get(field) as Struct[];
  bytes = (field: number) => this.get(field) as Buffer | undefined;
}

class Cursor {
  constructor(
    readonly buffer: Buffer,
    public at = 0,
  ) {}

  byte = () => this.buffer.readUInt8(this.at++);
  take = (count: number) => this.buffer.subarray(this.at, (this.at += count));
  sized = () => this.take(this.take(4).readUInt32LE());

  varint() {
    for (let value = 0n, shift = 0n; ; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  zigzag() {
    const value = this.varint();
    return (value >> 1n) ^ -(value & 1n);
  }

  /** A little-endian number. */
  packed(bytes: number) {
    let value = 0n;
    for (let i = 0; i < bytes; i++) value |= BigInt(this.byte()) << BigInt(8 * i);
    return value;
  }

  struct() {
    const fields = new Struct();
    for (let field = 0, head = this.byte(); head !== 0; head = this.byte())
      fields.set((field += head >> 4), this.thrift(head & 15));
    return fields;
  }

  private thrift(type: number): Thrift {
    if (type === 5 || type === 6) return this.zigzag();
    if (type === 8) return this.take(Number(this.varint()));
    if (type === 12) return this.struct();
    expect(type).toBe(9);
    const head = this.byte();
    const length = head >> 4 === 15 ? Number(this.varint()) : head >> 4;
    return Array.from({ length }, () => this.thrift(head & 15));
  }
}

/** Levels and dictionary indices. Packed ones must take whole bytes. */
function hybrid(from: Cursor, width: number, count: number) {
  const values: number[] = [];
  while (values.length < count) {
    const head = Number(from.varint());
    if (head % 2 === 0) {
      const value = Number(from.packed(Math.ceil(width / 8)));
      for (let i = 0; i < head / 2; i++) values.push(value);
    } else {
      expect(width % 8).toBe(0);
      for (let i = 0; i < (head >> 1) * 8; i++)
        values.push(from.take(width / 8).readUIntLE(0, width / 8));
    }
  }
  return values.slice(0, count);
}

function deltas(from: Cursor) {
  const [block = 0, miniblocks = 0, count = 0] = [0, 0, 0].map(() => Number(from.varint()));
  let last = from.zigzag();
  const values = [last];
  while (values.length < count) {
    const least = from.zigzag();
    for (const width of from.take(miniblocks)) {
      for (let i = 0; i < block / miniblocks; i++)
        values.push((last = BigInt.asIntN(64, last + least + from.packed(width / 8))));
    }
  }
  return values.slice(0, count);
}

const [BOOLEAN, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY] = [0, 6, 7];
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** A decimal is given as its digits, without the point. */
function valueOf(type: number, bytes: Buffer): Value {
  if (type === BOOLEAN) return bytes[0] === 1;
  if (type === BYTE_ARRAY) return utf8.decode(bytes);
  if (type === FIXED_LEN_BYTE_ARRAY)
    return BigInt.asIntN(128, BigInt(`0x${bytes.toString("hex")}`));
  return bytes.readBigInt64LE();
}

function pageValues(page: Cursor, encoding: number, count: number, dictionary: Value[]): Value[] {
  if (encoding === 5) return deltas(page);
  if (encoding === 8) return hybrid(page, page.byte(), count).map((at) => dictionary[at] ?? "?");
  const bits = page.take(Math.ceil(count / 8));
  return Array.from({ length: count }, (_, i) => (bits.readUInt8(i >> 3) >> (i % 8)) % 2 === 1);
}

function pagesOf(file: Buffer, chunk: Struct) {
  const start = chunk.number(chunk.has(11) ? 11 : 9);
  const from = new Cursor(file, start);
  const pages = [];
  while (from.at < start + chunk.number(7)) {
    const [at, header] = [from.at, from.struct()];
    pages.push({ at, header, headerSize: from.at - at, packed: from.take(header.number(3)) });
  }
  expect(from.at).toBe(start + chunk.number(7));
  expect(pages.find(({ header }) => header.has(5))?.at).toBe(chunk.number(9));
  const input = Buffer.concat(pages.map(({ packed }) => packed));
  const unpacked = new Cursor(run("zstd", ["-d"], { input }).bytes);
  expect(pages.reduce((sum, page) => sum + page.headerSize, unpacked.buffer.length)).toBe(
    chunk.number(6),
  );
  return pages.map(({ header }) => ({ header, page: new Cursor(unpacked.take(header.number(2))) }));
}

function readChunk(file: Buffer, chunk: Struct, repeats: boolean, mayBeEmpty: boolean) {
  const type = chunk.number(1);
  const cells: Cell[] = [];
  let dictionary: Value[] = [];
  for (const { header, page } of pagesOf(file, chunk)) {
    if (header.has(7)) {
      const size = type === FIXED_LEN_BYTE_ARRAY ? 16 : 8;
      dictionary = Array.from({ length: header.struct(7).number(1) }, () =>
        valueOf(type, type === BYTE_ARRAY ? page.sized() : page.take(size)),
      );
    } else {
      const slots = header.struct(5).number(1);
      const levels = () => hybrid(new Cursor(page.sized()), 1, slots);
      const continues = repeats ? levels() : [];
      const defined = mayBeEmpty ? levels() : Array<number>(slots).fill(1);
      const count = defined.filter(Boolean).length;
      const values = pageValues(page, header.struct(5).number(2), count, dictionary).reverse();
      defined.forEach((isDefined, slot) => {
        const value = isDefined ? (values.pop() ?? "?") : null;
        if (!repeats) return void cells.push(value);
        if (!continues[slot]) cells.push([]);
        if (value !== null) (cells.at(-1) as Value[]).push(value);
      });
    }
    expect(page.at).toBe(page.buffer.length);
  }
  return cells;
}

export interface Row {
  input: string | null;
  kind: string;
  time: bigint | null;
  dur: bigint | null;
  metric: string;
  unit: string;
  measure: string;
  is_default: boolean;
  /** Times 10^12. */
  weight: bigint;
  root: string | null;
  stack: string[];
  process: string | null;
  pid: bigint | null;
  thread: string | null;
  tid: bigint | null;
  keys: string[];
  values: string[];
}

export function readParquet(file: Buffer) {
  expect([file.subarray(0, 4), file.subarray(-4)].map(String)).toEqual(["PAR1", "PAR1"]);
  const footer = new Cursor(file, file.length - 8 - file.readUInt32LE(file.length - 8)).struct();
  const leaves = footer.structs(2).filter((element) => element.has(1));
  const groups = footer.structs(4).map((group) => {
    const rows = Array.from({ length: group.number(3) }, (): Record<string, Cell> => ({}));
    const bounds: Record<string, Value[]> = {};
    group.structs(1).forEach((column, i) => {
      const chunk = column.struct(3);
      const [field = "", inner, leaf] = (chunk.get(3) as Buffer[]).map(String);
      const name = inner === "key_value" ? `${leaf}s` : field;
      const repeats = inner !== undefined;
      const cells = readChunk(file, chunk, repeats, repeats || leaves[i]?.number(3) === 1);
      expect(cells.length).toBe(rows.length);
      rows.forEach((row, at) => (row[name] = cells[at] ?? null));
      const statistics = chunk.struct(12);
      const isEmpty = (cell: Cell) => cell === null || (Array.isArray(cell) && cell.length === 0);
      expect(statistics.number(3)).toBe(cells.filter(isEmpty).length);
      bounds[name] = [statistics.bytes(6), statistics.bytes(5)].flatMap((bytes) =>
        bytes ? [valueOf(chunk.number(1), bytes)] : [],
      );
    });
    return { rows: rows as unknown as Row[], bounds };
  });
  const rows = groups.flatMap((group) => group.rows);
  expect(rows.length).toBe(footer.number(3));
  return { rows, groups, schema: footer.structs(2) };
}
