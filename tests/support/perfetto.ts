// Spells packets of Perfetto's protobuf format. The numbers are those of its .proto files.
import { encode, type Field } from "./protobuf.ts";

export const trace = (...packets: Field[][]) => encode(packets.map((fields) => [1, fields]));

export const clears: Field = [13, 1];
export const needsState: Field = [13, 2];
export const followsLoss: Field = [42, 1];
export const onClock = (clock: number): Field => [58, clock];
export const at = (time: number | bigint): Field => [8, time];
export const packet = (sequence: number, ...fields: Field[]): Field[] => [
  [10, sequence],
  ...fields,
];

export const track = (uuid: number, ...fields: Field[]): Field => [60, [[1, uuid], ...fields]];
export const processTrack = (uuid: number, pid: number, name: string) =>
  track(uuid, [
    3,
    [
      [1, pid],
      [6, name],
    ],
  ]);
export const threadTrack = (uuid: number, pid: number, tid: number, name: string) =>
  track(uuid, [
    4,
    [
      [1, pid],
      [2, tid],
      [5, name],
    ],
  ]);
export const childTrack = (uuid: number, parent: number, name: string, ...fields: Field[]) =>
  track(uuid, [5, parent], [2, name], ...fields);

/** A number is an interned name. */
const named = (name: string | number): Field =>
  typeof name === "string" ? [23, name] : [10, name];
export const on = (uuid: number): Field => [11, uuid];
export const begin = (name: string | number, ...fields: Field[]): Field => [
  11,
  [[9, 1], named(name), ...fields],
];
export const end = (...fields: Field[]): Field => [11, [[9, 2], ...fields]];
export const instant = (name: string | number, ...fields: Field[]): Field => [
  11,
  [[9, 3], named(name), ...fields],
];
export const reading = (...fields: Field[]): Field => [11, [[9, 4], ...fields]];
export const legacy = (phase: string, name: string, own: Field[], ...fields: Field[]): Field => [
  11,
  [named(name), [6, [[2, phase.charCodeAt(0)], ...own]], ...fields],
];
export const annotation = (name: string, ...value: Field[]): Field => [4, [[10, name], ...value]];

/** Entries of one interned table, with ids from 1. */
export const texts = (table: number, ...values: (string | Buffer)[]) =>
  values.map((value, i): Field => [
    table,
    [
      [1, i + 1],
      [2, value],
    ],
  ]);
export const interned = (...entries: Field[]): Field => [12, entries];
export const eventNames = (...names: string[]) => interned(...texts(2, ...names));

export const clock = (id: number, time: number, ...fields: Field[]): Field => [
  1,
  [[1, id], [2, time], ...fields],
];
export const snapshot = (...clocks: Field[]): Field => [6, clocks];

/** Chromium's way: interned names, a default track, and microseconds since the sequence's last packet. */
export function chromiumPackets() {
  const start = (sequence: number, uuid: number, monotonic: number) => [
    packet(
      sequence,
      clears,
      [59, [onClock(64), [11, [on(uuid)]]]],
      snapshot(clock(3, monotonic), clock(64, 7, [3, 1], [4, 1000])),
    ),
  ];
  return [
    packet(1, snapshot(clock(6, 1_000_000), clock(3, 0))),
    ...start(2, 21, 10_000),
    ...start(3, 22, 50_000),
    packet(2, at(0), processTrack(20, 10, "Renderer")),
    packet(2, at(0), threadTrack(21, 10, 11, "Main")),
    packet(3, at(0), threadTrack(22, 10, 12, "Worker")),
    packet(2, at(1), childTrack(23, 21, "Loading")),
    packet(2, at(1), needsState, eventNames("RunTask", "Layout"), begin(1)),
    packet(3, at(5), needsState, eventNames("Parse"), begin(1)),
    packet(2, at(3), needsState, begin(2, annotation("nodes", [4, 12]))),
    packet(2, at(0), needsState, begin("Fetch", on(23))),
    packet(2, at(4), needsState, end()),
    packet(3, at(20), needsState, end()),
    packet(2, at(2), needsState, end()),
    packet(2, at(30), needsState, end(on(23))),
  ];
}

/** traced_perf's way. Stack 1 is main;draw, and stack 2 is main and then a frame without a name. */
export function perfPackets(timebase: Field[], samples: Field[][]) {
  const frame = (id: number, address: number, ...name: Field[]): Field => [
    6,
    [[1, id], [3, 1], [4, address], ...name],
  ];
  const definitions = interned(
    ...texts(5, "main", "_ZN2ui4drawEv"),
    ...texts(16, Buffer.from([0xab, 0x01])),
    ...texts(17, "lib", "libui.so"),
    [
      19,
      [
        [1, 1],
        [2, 1],
        [4, 0x7000],
        [5, 0x9000],
        [7, 1],
        [7, 2],
      ],
    ],
    frame(1, 0x10, [2, 1]),
    frame(2, 0x20, [2, 2]),
    frame(3, 0x30),
    [
      7,
      [
        [1, 1],
        [2, 1],
        [2, 2],
      ],
    ],
    [
      7,
      [
        [1, 2],
        [2, 1],
        [2, 3],
      ],
    ],
  );
  return [
    packet(1, [
      2,
      [
        [
          1,
          [
            [1, 10],
            [3, "/bin/app"],
          ],
        ],
        [
          2,
          [
            [1, 11],
            [3, 10],
            [2, "render"],
          ],
        ],
      ],
    ]),
    packet(2, at(0), clears, [59, [[12, [[1, timebase]]]]], definitions),
    ...samples.map((sample, i) => packet(2, at(1000 * (i + 1)), needsState, [66, sample])),
  ];
}

export const perfSample = (tid: number, stack: number, ...fields: Field[]): Field[] => [
  [2, 10],
  [3, tid],
  [4, stack],
  ...fields,
];
