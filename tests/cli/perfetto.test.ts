// Perfetto's protobuf traces: what the fixtures' folded stacks do not show.
import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import {
  annotation,
  at,
  begin,
  childTrack,
  chromiumPackets,
  clears,
  clock,
  end,
  eventNames,
  followsLoss,
  instant,
  legacy,
  needsState,
  on,
  onClock,
  packet,
  perfPackets,
  perfSample,
  reading,
  snapshot,
  threadTrack,
  trace,
} from "../support/perfetto.ts";
import { type Field, varint } from "../support/protobuf.ts";
import { flamekit } from "../support/run.ts";

const fold = (input: Buffer | string, ...args: string[]) =>
  flamekit(["--to", "folded", ...args], { input });
const main = packet(1, clears, threadTrack(1, 10, 11, "main"));
const span = (name: string, from: number, to: number, uuid = 1) => [
  packet(1, at(from), begin(name, on(uuid))),
  packet(1, at(to), end(on(uuid))),
];

function eventsOf(input: Buffer, phase: string) {
  const json = flamekit(["--to", "chrome-trace"], { input }).out;
  return (JSON.parse(json) as { traceEvents: Record<string, unknown>[] }).traceEvents.filter(
    ({ ph }) => ph === phase,
  );
}

describe("track events", () => {
  const chromium = trace(...chromiumPackets());

  test("are a thread's only on its own track", () => {
    expect(fold(chromium, "--by", "thread").out).toBe(
      "Main (11);RunTask 5000\nMain (11);RunTask;Layout 4000\nWorker (12);Parse 20000\n",
    );
    expect(fold(chromium, "--metric", "async-time", "--by", "process").out).toBe(
      "Renderer (10);Fetch 36000\n",
    );
  });

  test("come to the trace's clock through the last snapshot before them", () => {
    expect(
      eventsOf(chromium, "B")
        .map(({ ts }) => ts)
        .sort(),
    ).toEqual([1012, 1015, 1055]);
    const drifting = trace(
      main,
      packet(1, snapshot(clock(6, 1000), clock(3, 0))),
      packet(1, snapshot(clock(6, 9000), clock(3, 5000))),
      packet(1, at(4000), onClock(3), begin("f", on(1))),
      packet(1, at(6000), onClock(3), end(on(1))),
    );
    expect([...eventsOf(drifting, "B"), ...eventsOf(drifting, "E")]).toMatchObject([
      { ts: 5 },
      { ts: 10 },
    ]);
  });

  test("may come before their track is described, or on a track that never is", () => {
    const input = trace(
      ...span("late", 0, 5),
      ...span("orphan", 0, 3, 2),
      main,
      packet(1, childTrack(3, 3, "loop")),
      ...span("round", 0, 2, 3),
    );
    expect(fold(input, "--by", "name").out).toBe("main;late 5\n");
    expect(fold(input, "--metric", "async-time").out).toBe("orphan 3\nround 2\n");
  });

  test("are skipped from a loss until the state is cleared", () => {
    const mark = (time: number, ...fields: Field[]) =>
      packet(1, at(time), instant(1, on(1)), ...fields);
    const done = fold(
      trace(
        main,
        mark(1, needsState, eventNames("a")),
        mark(2, needsState, followsLoss),
        mark(3, clears, eventNames("b")),
      ),
    );
    expect(done.out).toBe("a 1\nb 1\n");
    expect(done.err).toContain("packets were lost");
    expect(done.err).toContain("skipped a packet whose names or clock were lost");
  });

  test("keep their arguments", () => {
    const nested: Field = [
      8,
      [
        [1, 1],
        [2, "old"],
        [
          3,
          [
            [1, 2],
            [4, [[5, 1]]],
            [4, [[8, "x"]]],
          ],
        ],
      ],
    ];
    const event = begin(
      "f",
      on(1),
      [22, "a"],
      [22, "b"],
      annotation("n", [4, -2]),
      annotation("r", [5, { real: 0.5 }]),
      annotation("json", [9, '{"k":[1]}']),
      annotation("nested", nested),
      annotation("dict", [
        11,
        [
          [10, "list"],
          [12, [[2, 1]]],
          [12, [[6, "s"]]],
        ],
      ]),
      [
        33,
        [
          [2, "f.cc"],
          [3, "run"],
          [4, 7],
        ],
      ],
    );
    const args = {
      n: -2,
      r: 0.5,
      json: { k: [1] },
      nested: { old: [1, "x"] },
      dict: { list: [true, "s"] },
      source: "run (f.cc:7)",
    };
    expect(
      eventsOf(trace(main, packet(1, at(0), event), packet(1, at(9), end(on(1)))), "B"),
    ).toMatchObject([{ cat: "a,b", args }]);
  });

  test("survive arguments of any depth", () => {
    let value: Field = [4, 1];
    for (let depth = 0; depth < 500; depth++) value = [12, [value]];
    const input = trace(
      main,
      packet(1, at(0), begin("f", on(1), annotation("deep", value))),
      packet(1, at(9), end(on(1))),
    );
    expect(JSON.stringify(eventsOf(input, "B"))).toContain('[["…"]]');
  });

  test("carry counters, scaled and summed", () => {
    const input = trace(
      main,
      packet(
        1,
        childTrack(2, 1, "cpu", [
          8,
          [
            [4, 1000],
            [5, 1],
          ],
        ]),
      ),
      packet(1, childTrack(3, 1, "load", [8, []])),
      packet(1, at(1000), reading(on(2), [30, 2])),
      packet(1, at(2000), instant("tick", on(1), [31, varint(2)], [12, varint(3)])),
      packet(1, at(3000), reading(on(3), [44, { real: 0.25 }])),
    );
    const readings = eventsOf(input, "C").map(({ name, ts, args }) => [
      name,
      ts,
      Object.values(args as object),
    ]);
    expect(readings).toEqual([
      ["cpu", 1, [2000]],
      ["cpu", 2, [5000]],
      ["load", 3, [0.25]],
    ]);
  });

  test("may have JSON's phases, and count time from a thread's descriptor", () => {
    const after = (microseconds: number): Field => [1, microseconds];
    const input = trace(
      packet(1, clears, [
        44,
        [
          [1, 10],
          [2, 11],
          [6, 100],
        ],
      ]),
      ...[
        legacy("M", "thread_name", [], after(0), annotation("name", [6, "old"])),
        legacy("B", "outer", [], after(1)),
        legacy("X", "inner", [[3, 2]], after(1)),
        legacy(
          "X",
          "elsewhere",
          [
            [3, 4],
            [19, 12],
          ],
          after(0),
        ),
        legacy("b", "load", [[6, 7]], after(0)),
        legacy("C", "heap", [], after(1), annotation("used", [4, 8])),
        legacy("E", "outer", [], after(3)),
        legacy("e", "load", [[6, 7]], [16, 112]),
      ].map((event) => packet(1, event)),
    );
    expect(fold(input, "--by", "thread").out).toBe(
      "old (11);outer 3000\nold (11);outer;inner 2000\nthread 12;elsewhere 4000\n",
    );
    expect(fold(input, "--metric", "async-time").out).toBe("load 10000\n");
    expect(eventsOf(input, "C")).toMatchObject([{ name: "heap", ts: 103, args: { used: 8 } }]);
  });
});

describe("samples", () => {
  test("do not weigh what was counted while packets were lost", () => {
    const counted = (stack: number, count: number) => perfSample(11, stack, [1, 0], [6, count]);
    const packets = perfPackets(
      [
        [4, 10],
        [2, 100],
      ],
      [counted(2, 1_000_000), counted(1, 1_000_100)],
    );
    const input = trace(
      ...packets.map((fields, i) => (i === 1 ? [...fields, followsLoss] : fields)),
    );
    expect(fold(input).out).toBe("main;ui::draw 100\n");
  });

  const cpuClock: Field[] = [
    [4, 1],
    [2, 100],
  ];

  test("outweigh spans as the default, and keep their threads", () => {
    const input = trace(
      main,
      ...span("f", 0, 5),
      ...perfPackets(cpuClock, [perfSample(11, 1), perfSample(10, 2), perfSample(10, 0)]),
    );
    expect(fold(input, "--by", "name").out).toBe(
      "app 10000000\napp;main;[libui.so] 10000000\nrender;main;ui::draw 10000000\n",
    );
    expect(fold(input, "--metric", "time").out).toBe("f 5\n");
  });

  test("weigh what their CPU counted, if the period varies", () => {
    const counted = (stack: number, cpu: number, count: number, ...fields: Field[]) =>
      perfSample(11, stack, [1, cpu], [6, count], ...fields);
    const samples = [
      counted(1, 0, 100),
      counted(2, 1, 70),
      counted(0, 0, 500, [18, 3]),
      counted(1, 0, 530),
      [[17, 4] as Field],
    ];
    const done = fold(
      trace(
        ...perfPackets(
          [
            [4, 10],
            [2, 100],
          ],
          samples,
        ),
      ),
      "--metric",
      "cycles",
    );
    expect(done.out).toBe("main;[libui.so] 70\nmain;ui::draw 130\n");
    expect(done.err).toContain("lost samples while recording (5 in all)");
  });

  test("take names and inlined calls from symbols at the end", () => {
    const address: Field = [
      3,
      [
        [1, 0x30],
        [2, [[1, "blend"]]],
        [2, [[1, "paint"]]],
      ],
    ];
    const symbols = packet(0, [
      61,
      [[1, "/lib/libui.so"], [2, Buffer.from([0xab, 0x01])], address],
    ]);
    expect(
      fold(trace(...perfPackets(cpuClock, [perfSample(11, 2)]), symbols), "--metric", "samples")
        .out,
    ).toBe("main;paint;blend 1\n");
  });

  test("may come from Chromium's own profiler", () => {
    const stream = packet(2, [
      54,
      [
        [1, Buffer.from([1, 1, 2])],
        [2, Buffer.from([5, 5, 5])],
      ],
    ]);
    const input = trace(
      ...perfPackets([], []),
      packet(2, [
        44,
        [
          [1, 10],
          [2, 11],
          [6, 100],
        ],
      ]),
      stream,
    );
    expect(fold(input, "--by", "name").out).toBe(
      "render;main;[libui.so] 1\nrender;main;ui::draw 2\n",
    );
  });
});

describe("packets", () => {
  test("are recognised although long names make them look like text", () => {
    const name = "word".repeat(20_000);
    expect(fold(trace(main, ...span("short", 0, 1), ...span(name, 1, 3))).out).toBe(
      `short 1\n${name} 2\n`,
    );
  });

  const inner = trace(main, ...span("f", 0, 5));
  // One frame with one block, stored as it is.
  const zstd = Buffer.concat([
    Buffer.from([
      0x28,
      0xb5,
      0x2f,
      0xfd,
      0x20,
      inner.length,
      ((inner.length << 3) & 0xff) | 1,
      inner.length >> 5,
      0,
    ]),
    inner,
  ]);

  test.each([
    ["zlib", 50, deflateSync(inner)],
    ["zstd", 133, zstd],
  ])("may be compressed with %s", (_, field, bytes) => {
    expect(fold(trace([[field, bytes]])).out).toBe("f 5\n");
  });

  test("are recognised if the first is larger than what detection sees", () => {
    const padded = trace(main, ...span("f", 0, 5), packet(1, [36, Buffer.alloc(200_000)]));
    expect(fold(trace([[50, deflateSync(padded, { level: 0 })]])).out).toBe("f 5\n");
  });

  test("are not seen in text that starts like one", () => {
    expect(fold(`\n ${"P1".repeat(16)} 3\nmain 1\n`).out).toContain("main 1\n");
  });

  test("are named if they are not read", () => {
    expect(fold(trace(main, packet(1, at(0), instant("s", on(1), [56, 1])))).err).toContain(
      "callstacks of track events",
    );
    expect(fold(trace(packet(1, [1, []]), packet(1, [37, []]), packet(1, [33, []]))).err).toContain(
      "ftrace and atrace events, heap profiles (2 in all)",
    );
  });

  test.each([
    [
      "broken protobuf",
      trace([[11, Buffer.from([0x0a, 0x7f])]]),
      "not valid protobuf",
      "f 5\ng 1\n",
    ],
    ["broken compression", trace([[50, "not zlib"]]), "the zlib data is damaged", "f 5\ng 1\n"],
    ["an event without a time", trace(packet(1, begin("x", on(1)))), "has no time", "f 5\ng 1\n"],
    [
      "a time out of range",
      trace(packet(1, at(2n ** 63n), begin("x", on(1)))),
      "past 2^63 ns",
      "f 5\ng 1\n",
    ],
    ["a stray byte", Buffer.from([0xff]), "no packet starts here", "f 5\n"],
    [
      "a size past the end",
      Buffer.concat([Buffer.from("\n"), varint(1e6)]),
      "ends in the middle of a record",
      "f 5\n",
    ],
  ])("are read around %s", (_, damage, cause, expected) => {
    const done = fold(Buffer.concat([inner, damage, trace(...span("g", 6, 7))]));
    expect(done.out).toBe(expected);
    expect(done.err).toContain(`byte ${inner.length}: `);
    expect(done.err).toContain(cause);
  });
});

describe("losses", () => {
  const inBuffer = (field: number): Field => [1, [[field, 7]]];

  test.each<[Field, string]>([
    [inBuffer(18), "later events are missing: chunks_discarded is 7"],
    [inBuffer(3), "oldest events are missing: chunks_overwritten is 7"],
    [inBuffer(19), "trace_writer_packet_loss is 7"],
    [inBuffer(6), "patches_failed is 7"],
    [inBuffer(9), "abi_violations is 7"],
    [[8, 7], "traced_chunks_discarded is 7"],
    [[9, 7], "traced_patches_discarded is 7"],
    [[10, 7], "invalid_packets is 7"],
    [[14, 7], "traced_flushes_failed is 7"],
    [[15, 2], "traced_final_flush_failed"],
  ])("in the statistics %j are reported", (counter, words) => {
    const statistics = packet(1, [35, [[1, [[2, 99]]], counter]]);
    const { out, err } = fold(trace(main, ...span("a", 0, 5), statistics, statistics));
    expect(out).toBe("a 5\n");
    expect(err).toContain(words);
    expect(err).not.toContain("in all");
  });

  test("are not seen in the statistics of a whole recording", () => {
    const statistics = packet(1, [35, [inBuffer(2), [1, [[18, 0]]], [15, 1]]]);
    expect(fold(trace(main, ...span("a", 0, 5), statistics), "--strict").status).toBe(0);
  });

  test("of a profiler that stopped early are reported", () => {
    expect(fold(trace(main, packet(1, at(1), [66, [[19, [[1, 1]]]]]))).err).toContain(
      "stopped early",
    );
  });

  test("of a span's length are reported", () => {
    const back = packet(1, at(9000), legacy("X", "back", [[3, BigInt.asUintN(64, -5n)]], on(1)));
    expect(fold(trace(main, back)).err).toContain("a span ends before it starts");
  });
});

describe("Chrome's JSON inside packets", () => {
  const piece = (text: string, type = 0) =>
    packet(2, [
      5,
      [
        [
          5,
          [
            [1, type],
            [2, text],
          ],
        ],
      ],
    ]);
  const events =
    '{"ph":"X","name":"inner","pid":10,"tid":11,"ts":2,"dur":3},' +
    '{"ph":"X","name":"other","pid":10,"tid":12,"ts":1,"dur":1}';
  const around = [
    packet(1, snapshot(clock(6, 1_000_000), clock(3, 0))),
    main,
    ...span("outer", 1_000_000, 1_010_000),
  ];

  test.each([events, `[${events}]`, `{"traceEvents":[${events}]}`])(
    "shares their threads and clock, wherever %s is split",
    (json) => {
      const pieces = json.match(/.{1,25}/g) ?? [];
      const { status, out } = fold(
        trace(...around, ...pieces.map((text) => piece(text))),
        "--strict",
      );
      expect([status, out]).toEqual([0, "other 1000\nouter 7000\nouter;inner 3000\n"]);
    },
  );

  test("is blamed for its faults, and is told from the kernel's text", () => {
    const { err } = fold(trace(...around, piece(events.slice(0, -3)), piece("# tracer", 1)));
    expect(err).toContain(`byte ${trace(...around).length}: the input ends`);
    expect(err).toContain("ftrace and atrace events");
  });
});

test("summaries are no work", () => {
  const counts = [annotation("count", [4, 1]), annotation("avg ms", [4, 0])];
  const input = trace(
    main,
    packet(1, threadTrack(2, 10, 12, "")),
    ...span("Total price", 0, 5),
    packet(1, at(0), begin("Total Frontend", on(2), ...counts)),
    packet(1, at(7), end(on(2))),
  );
  expect(fold(input).out).toBe("Total price 5\n");
  expect(fold(input, "--metric", "summary-time").out).toBe("Total Frontend 7\n");
});

test.each<[Field[], Field[], string]>([
  [
    [
      [
        5,
        [
          [1, 4],
          [2, 0x11],
        ],
      ],
    ],
    [
      [
        5,
        [
          [1, 4],
          [2, 0x12],
        ],
      ],
    ],
    "4/config=0x12/",
  ],
  [
    [
      [4, 10],
      [12, 1],
    ],
    [
      [4, 10],
      [12, 2],
    ],
    "cycles:k",
  ],
])("the samples of %j and %j are two metrics", (first, second, name) => {
  const input = trace(
    ...perfPackets([...first, [1, 100]], [perfSample(11, 1)]),
    ...perfPackets([...second, [1, 7]], [perfSample(11, 1)]),
  );
  expect(fold(input).out).toBe("main;ui::draw 100\n");
  expect(fold(input, "--metric", name).out).toBe("main;ui::draw 7\n");
});
