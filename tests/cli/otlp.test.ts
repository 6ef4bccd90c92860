// OpenTelemetry profiles in each of their encodings, releases and framings.
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { richProfile } from "../support/pprof.ts";
import { encode, parts, varint, type Field } from "../support/protobuf.ts";
import { fixture, flamekit, run, scratch } from "../support/run.ts";

const json = readFileSync(fixture("otlp/services.json"), "utf8");
const line = `${JSON.stringify(JSON.parse(json))}\n`;
const protobuf = readFileSync(fixture("otlp/protobuf.otlp"));
const once = readFileSync(fixture("otlp/services.expected"), "utf8");
const twice = readFileSync(fixture("otlp/collector-zstd.expected"), "utf8");

type Input = string | Buffer;
const convert = (input: Input, format: string, ...args: string[]) =>
  flamekit(["--to", format, ...args], { input });
const fold = (input: Input, ...args: string[]) => convert(input, "folded", ...args).out;
const metricsOf = (input: Input) =>
  (JSON.parse(flamekit(["info", "--json"], { input }).out) as { metrics: object[] }).metrics;
const ask = (input: Input, sql: string) =>
  flamekit(["query", "--csv", "--sql", sql], { input }).out.trim().split(/\r?\n/).slice(1);

describe.for([
  { name: "JSON", input: json },
  { name: "protobuf", input: protobuf },
  { name: "our own JSON", input: convert(protobuf, "otlp-json").bytes },
  { name: "our own protobuf", input: convert(json, "otlp").bytes },
])("$name", ({ input }) => {
  test("has its metrics, of which a count's period gives one", () => {
    expect(metricsOf(input)).toMatchObject(
      [
        { name: "samples", unit: "samples", total: 7 },
        { name: "cpu", unit: "ns", total: 70e6 },
        { name: "alloc_space", unit: "bytes", total: 4096 },
      ].map((metric) => expect.objectContaining(metric) as object),
    );
    expect(fold(input, "--metric", "alloc_space")).toBe("[no stack] 4096\n");
  });

  test("has threads, times, labels and links", () => {
    const paying = "main;shop::pay;hash 2\n";
    expect(fold(input, "--thread", "worker", "--by", "thread")).toMatch(
      /^worker \(8\);main.* 2\n$/,
    );
    expect(fold(input, "--label", "service.name=mail")).toBe("Mailer.send 4\n");
    expect(fold(input, "--label", "size=100")).toBe(paying);
    expect(fold(input, "--label", "trace_id=0102030405060708090a0b0c0d0e0f10")).toBe(paying);
    expect(fold(input, "--label", "span_id=a1a2a3a4a5a6a7a8")).toBe(paying);
    expect(fold(input, "--process", "server", "--time", "15ms..25ms")).toBe("main;sys_read 1\n");
  });

  test("has frames' kinds, symbols, lines and mappings", () => {
    expect(fold(input, "--annotate")).toBe(
      "Mailer.send_[j] 4\nmain;shop::pay;hash_[i] 2\nmain;sys_read_[k] 1\n",
    );
    expect(fold(input, "--names", "raw")).toContain("main;_ZN4shop3payEi;hash 2");
    expect(ask(input, "select name, module, file, line from frame order by name")).toEqual([
      "Mailer.send,jvm,,8",
      "hash,/srv/server,server.cc,21",
      "main,/srv/server,server.cc,3",
      "shop::pay,/srv/server,server.cc,12",
      "sys_read,,,",
    ]);
    const written = convert(input, "otlp-json").out;
    for (const value of ["c0dec0de", "jvm", "kernel", "native"])
      expect(written).toContain(`{"stringValue":"${value}"}`);
  });
});

describe("several messages", () => {
  const sized = (message: Input) => {
    const size = Buffer.alloc(4);
    size.writeUInt32BE(Buffer.byteLength(message));
    return Buffer.concat([size, Buffer.from(message)]);
  };
  const zstd = (input: Input) => run("zstd", ["-c"], { input }).bytes;
  const doubled = (bytes: Buffer) => Buffer.concat([bytes, bytes]);
  const dictionaryFirst = encode(
    [2, 1].flatMap((number) => parts(protobuf, number).map((part): Field => [number, part])),
  );

  test.for<[string, Input]>([
    ["lines of JSON", line + line],
    ["indented JSON", json + json],
    ["protobuf", doubled(protobuf)],
    ["protobuf with the dictionary first", doubled(dictionaryFirst)],
    ["protobuf after sizes", doubled(sized(dictionaryFirst))],
    ["compressed JSON after sizes", doubled(sized(zstd(line)))],
    ["sizes, all compressed", zstd(doubled(sized(protobuf)))],
  ])("as %s each keep their own dictionary", ([, input]) => {
    expect(convert(input, "folded", "--strict")).toMatchObject({ status: 0, out: twice });
  });

  test("may lie between other signals, which alone are no profile", () => {
    const spans = '{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":"a"}]}]}]}\n';
    const { out, err } = convert(spans + line + spans + line, "folded");
    expect(out).toBe(twice);
    expect(err).toContain("passed over traces, metrics or logs");
    const span: Field[] = [
      [1, Buffer.alloc(16, 8)],
      [2, Buffer.alloc(8, 1)],
      [5, "GET /"],
    ];
    for (const input of [spans, encode([[1, [[2, [[2, span]]]]]])])
      expect(convert(input, "folded").err).not.toMatch(/dictionary|OpenTelemetry/);
  });

  test("are read past a damaged one", () => {
    const { out, err } = convert(`${line}{"resourceProfiles":[{]\n${line}`, "folded");
    expect(out).toBe(twice);
    expect(err).toMatch(/byte \d+: the input is damaged/);
  });

  test("keep the weight of one that is cut off before its dictionary", () => {
    const cut = protobuf.subarray(0, protobuf.indexOf(parts(protobuf, 2)[0] ?? "") - 20);
    for (const input of [
      Buffer.concat([protobuf, cut]),
      Buffer.concat([sized(protobuf), sized(protobuf).subarray(0, cut.length + 4)]),
    ]) {
      const { out, err } = convert(input, "folded");
      expect(out).toBe(once);
      expect(err).toContain("the input ends in the middle of a record");
      expect(metricsOf(input)).toContainEqual(
        expect.objectContaining({ name: "value#1", total: 7 }),
      );
    }
  });
});

describe("releases", () => {
  const packed = (...numbers: number[]) => Buffer.concat(numbers.map(varint));
  const times = (...numbers: bigint[]) => Buffer.from(BigUint64Array.from(numbers).buffer);
  const strings = ["", "cpu", "nanoseconds", "main", "route", "profile.frame.type"];
  const dictionary: Field[] = [
    [2, []],
    [
      2,
      [
        [3, [[1, 1]]],
        [4, packed(1)],
      ],
    ],
    [3, []],
    [3, [[1, 3]]],
    [4, []],
    [
      4,
      [
        [1, Buffer.alloc(16, 1)],
        [2, Buffer.alloc(8, 2)],
      ],
    ],
    ...strings.map((text): Field => [5, text]),
    [6, []],
    [
      6,
      [
        [1, 5],
        [2, [[1, "native"]]],
      ],
    ],
    [
      6,
      [
        [1, 4],
        [2, [[1, "/pay"]]],
      ],
    ],
    [7, []],
    [7, [[1, packed(1)]]],
  ];
  const message = (sample: Field[], ...more: Field[]) => {
    const profile: Field[] = [
      [
        1,
        [
          [1, 1],
          [2, 2],
        ],
      ],
      [2, [[1, 1], ...sample]],
      ...more,
    ];
    return encode([
      [1, [[2, [[2, profile]]]]],
      [2, dictionary],
    ]);
  };
  const LINKED = ["--label", "route=/pay", "--label", "span_id=0202020202020202"];
  const ROUTED = LINKED.slice(0, 2);

  test.for<[string, Buffer, string[], number]>([
    [
      "1.10",
      message([
        [2, packed(2)],
        [3, 1],
        [4, packed(30)],
      ]),
      LINKED,
      30,
    ],
    [
      "1.9",
      message([
        [2, packed(30)],
        [3, packed(2)],
        [4, 1],
      ]),
      LINKED,
      30,
    ],
    [
      "1.10, not packed",
      message([
        [2, 2],
        [3, 1],
        [4, 30],
      ]),
      LINKED,
      30,
    ],
    [
      "1.9, not packed",
      message([
        [2, 30],
        [3, 2],
        [4, 1],
      ]),
      LINKED,
      30,
    ],
    [
      "1.10, without values",
      message([
        [2, packed(2)],
        [5, times(5n)],
      ]),
      ROUTED,
      1,
    ],
    ["1.9, with only a value", message([[2, packed(2)]]), [], 2],
    [
      "1.9, with values and times",
      message([
        [2, packed(30, 2)],
        [5, times(5n, 6n)],
      ]),
      [],
      32,
    ],
    [
      "1.9, with values like a frame's attributes",
      message([
        [2, packed(1, 2)],
        [5, times(5n, 6n)],
      ]),
      [],
      3,
    ],
    ["1.9, with a profile's attributes", message([[2, packed(30)]], [11, packed(2)]), ROUTED, 30],
    ["1.8, with a profile's attributes", message([[2, packed(30)]], [12, packed(2)]), ROUTED, 30],
    ["1.8, with a payload", message([[2, packed(30)]], [10, "jfr"], [11, "FLR\xff"]), [], 30],
  ])("%s is told by its samples", ([, input, filters, weight]) => {
    const done = convert(input, "folded", "--strict", ...filters);
    expect(done.out, done.err).toBe(`main ${weight}\n`);
  });

  test("1.8's JSON has other keys", () => {
    expect(fold(json.replaceAll('"samples":', '"sample":').replaceAll('"lines":', '"line":'))).toBe(
      once,
    );
  });

  test.for<Input>([
    message(
      [
        [2, 1],
        [3, packed(30)],
      ],
      [3, packed(1)],
    ),
    '{"resourceProfiles":[{"scopeProfiles":[{"profiles":[{"sampleType":[{"typeStrindex":1}]}]}]}]}',
  ])("1.7 is refused by name (%#)", (input) => {
    const { status, err } = convert(input, "folded");
    expect(status).toBe(1);
    expect(err).toContain("opentelemetry-proto 1.7 or earlier");
  });
});

describe("odd input", () => {
  test.for([
    [
      '"values": ["4"]',
      '"values": ["1", "3"], "timestampsUnixNano": ["5"]',
      "times do not fit",
      once,
    ],
    ['"values": ["4"]', '"values": [4e0], "newField": {"a": [1]}, "linkIndex": null', "", once],
    ['"stackIndex": 3', '"stackIndex": -3', "stack -3", once.replace("Mailer.send", "[no stack]")],
    [', "values": ["4"]', "", "neither values nor times", once.replace("Mailer.send 4\n", "")],
  ] as const)("with %s as '%s'", ([from, to, message, folded]) => {
    const { out, err } = convert(json.replace(from, to), "folded");
    expect(out).toBe(folded);
    expect(/warning: .*/.exec(err)?.[0] ?? "").toMatch(message === "" ? /^$/ : message);
  });

  test("whose labels grow far past its size meets a limit", () => {
    const strings: Field[] = [
      [5, ""],
      [5, "x".repeat(1000)],
    ];
    const attributes = Array.from({ length: 2000 }, (): Field => [6, [[1, 1]]]);
    const input = encode([[2, [...strings, ...attributes]]]);
    expect(convert(input, "folded").status).toBe(0);
    expect(convert(input, "folded", "--limit", "unpacked=1M").err).toContain("raise the limit");
  });

  test("with counts of two events has two metrics", () => {
    const input = json.replace(
      '"periodType": { "typeStrindex": 3',
      '"periodType": { "typeStrindex": 13',
    );
    expect(fold(input, "--metric", "cpu/samples")).toBe("Mailer.send 4\n");
  });

  test("with values of every kind keeps them, down to three levels", () => {
    const array = (...values: object[]) => ({ arrayValue: { values } });
    const scalars = [{ boolValue: false }, { intValue: "-1" }, { doubleValue: 0.5 }, {}];
    const value = array({ kvlistValue: { values: [{ key: "a", value: array(...scalars) }] } });
    const withValue = (text: string) => json.replace('{ "intValue": "100" }', text);
    const saved = convert(withValue(JSON.stringify(value)), "otlp", "--strict").bytes;
    expect(convert(saved, "otlp-json").out).toContain(JSON.stringify(value));

    const deep = '{"arrayValue":{"values":['.repeat(100_000) + "]}}".repeat(100_000);
    const { out, err } = convert(withValue(deep), "folded");
    expect(out).toBe(once);
    expect(err).toContain("left out the deepest part of an attribute's value");
  });
});

describe("writing", () => {
  const PERF = "app 7/8 100.25: 1000 cpu-clock:\n\t11c9 main (/bin/app)\n\n";

  test.for(["otlp", "otlp-json"])("%s keeps all that pprof has", (format) => {
    const saved = convert(richProfile, format).bytes;
    expect(metricsOf(saved)).toEqual(expect.arrayContaining(metricsOf(richProfile)));
    expect(fold(saved, "--by", "thread")).toBe(fold(richProfile, "--by", "thread"));
  });

  test("goes by the extension", () => {
    const cwd = scratch();
    for (const name of ["a.otlp", "a.otlp.json"]) flamekit(["-o", name], { input: json, cwd });
    expect(readFileSync(join(cwd, "a.otlp"))).toEqual(convert(json, "otlp").bytes);
    expect(readFileSync(join(cwd, "a.otlp.json"))).toEqual(convert(json, "otlp-json").bytes);
  });

  test("leaves a sample with two metrics one sample", () => {
    expect(convert(convert(PERF, "otlp").bytes, "perf-script").out).toBe(
      convert(PERF, "perf-script").out,
    );
  });

  test("leaves labels as they are, and makes text valid", () => {
    const saved = convert(Buffer.from("f(int)+0x1;caf\xe9 1\n", "latin1"), "otlp").bytes;
    expect(convert(saved, "folded").bytes).toEqual(Buffer.from("f(int)+0x1;caf\ufffd 1\n"));
  });

  test("dates a profile by its file, or says that it cannot", () => {
    const path = join(scratch(), "perf.txt");
    writeFileSync(path, PERF);
    utimesSync(path, 1.7e9, 1.7e9);
    const dated = flamekit([path, "--to", "otlp-json"]);
    expect(dated.out).toContain('["1700000000000000000"]}],"timeUnixNano":"1700000000000000000"');
    expect(dated.err).toContain("it ends when it was last written");
    const piped = convert(PERF, "otlp-json");
    expect(piped.out).toContain('["100250000000"]');
    expect(piped.err).toContain("1970");
  });

  test("takes the resource's attributes from the standard variables", () => {
    const write = (env: Record<string, string>) => flamekit(["--to", "otlp"], { input: json, env });
    expect(fold(write({ OTEL_SERVICE_NAME: "all" }).bytes, "--label", "service.name=all")).toBe(
      once,
    );
    expect(write({ OTEL_RESOURCE_ATTRIBUTES: "a=1,b" })).toMatchObject({ status: 2, out: "" });
  });
});
