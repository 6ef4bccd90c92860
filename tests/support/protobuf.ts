// Just enough protobuf to write small traces and to talk to Perfetto's trace processor.
export type Value = number | bigint | string | Buffer | Field[] | { real: number };
export type Field = [number, Value];

export function varint(value: number | bigint) {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(rest)]);
}

function encodeField([number, value]: Field): Buffer[] {
  if (typeof value === "number" || typeof value === "bigint")
    return [varint(number * 8), varint(value)];
  if (typeof value === "object" && "real" in value) {
    return [varint(number * 8 + 1), Buffer.from(Float64Array.of(value.real).buffer)];
  }
  const bytes = Array.isArray(value) ? encode(value) : Buffer.from(value);
  return [varint(number * 8 + 2), varint(bytes.length), bytes];
}

export function encode(fields: Field[]): Buffer {
  return Buffer.concat(fields.flatMap(encodeField));
}

/** The values of the fields of that number that have a length. The message may hold nothing else but varints. */
export function parts(message: Buffer, number: number) {
  let at = 0;
  const take = () => {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = message.readUInt8(at++);
      value += (byte & 0x7f) * scale;
    }
    return value;
  };
  const found: Buffer[] = [];
  while (at < message.length) {
    const key = take();
    const size = take();
    if (key % 8 !== 2) continue;
    if (key >> 3 === number) found.push(message.subarray(at, at + size));
    at += size;
  }
  return found;
}
