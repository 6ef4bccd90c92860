// OpenTelemetry's own package decodes what flamekit writes and pushes, and encodes what it reads.
// Its script also holds each message to the rules in the comments of profiles.proto.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { FIRST_FIXTURES } from "../support/formats.ts";
import { startFlamekit } from "../support/receiver.ts";
import { started } from "../support/recording.ts";
import { fixture, flamekit, root, run, scratch } from "../support/run.ts";

const PYTHON = join(process.env.FLAMEKIT_INTEROP ?? "", "otlp/bin/python");
const SCRIPT = join(import.meta.dirname, "otlp.py");
const SERVICES = fixture("otlp/services.json");

interface Description {
  totals: Record<string, number>;
  stacks: Record<string, Record<string, number>>;
  message: { resourceProfiles: object[]; dictionary: Record<string, object[]> };
}

function official(args: string[], input = "") {
  const done = run(PYTHON, [SCRIPT, ...args], { input });
  expect(done.status, done.err).toBe(0);
  return done;
}

const describeFiles = (paths: string[]) =>
  official(["describe", ...paths])
    .out.trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Description);

async function officialReceiver(...answers: string[]) {
  const lines = createInterface(started(PYTHON, [SCRIPT, "serve", ...answers]).stdout);
  const reader = lines[Symbol.asyncIterator]();
  const nextLine = async () => String((await reader.next()).value);
  const url = `http://127.0.0.1:${await nextLine()}`;
  return { url, nextRequest: async () => JSON.parse(await nextLine()) as Description };
}

const realProfiles = ["corpus", "wanted/corpus"]
  .map((corpus) => join(root, "../shared", corpus, "otlp"))
  .filter((folder) => existsSync(folder))
  .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));

test("a profile of each format is the same message in both encodings, with its totals", () => {
  const folder = scratch();
  const inputs = [...FIRST_FIXTURES.map(fixture), ...realProfiles];
  const [binary = [], json] = [".otlp", ".otlp.json"].map((extension) =>
    describeFiles(
      inputs.map((input, i) => {
        const path = join(folder, i + extension);
        expect(flamekit([input, "-o", path]).status, input).toBe(0);
        return path;
      }),
    ),
  );
  expect(json).toEqual(binary);
  for (const [i, input] of inputs.entries()) {
    const { metrics } = JSON.parse(flamekit(["info", "--json", input]).out) as {
      metrics: { name: string; total: number }[];
    };
    expect(metrics.length).toBeGreaterThan(0);
    for (const { name, total } of metrics)
      expect(
        Math.abs(Number(binary[i]?.totals[name]) - total),
        `${input}: ${name}`,
      ).toBeLessThanOrEqual(Number.isInteger(total) ? 0 : 0.5);
  }
});

test("stacks, resources, links and mappings arrive", () => {
  const path = join(scratch(), "out.otlp");
  flamekit([SERVICES, "-o", path]);
  const [{ stacks, message } = expect.unreachable()] = describeFiles([path]);
  expect(stacks.cpu).toEqual({
    "main;shop::pay;hash": 20e6,
    "main;sys_read": 10e6,
    "Mailer.send": 40e6,
  });
  expect(message.resourceProfiles[0]).toMatchObject({
    resource: {
      attributes: [
        { key: "process.executable.name", value: { stringValue: "server" } },
        { key: "process.pid", value: { intValue: "7" } },
        { key: "service.name", value: { stringValue: "shop" } },
      ],
    },
  });
  expect(message.dictionary.linkTable?.[1]).toMatchObject({
    spanId: Buffer.from("a1a2a3a4a5a6a7a8", "hex").toString("base64"),
  });
  expect(message.dictionary.mappingTable?.[1]).toMatchObject({ memoryLimit: "4096" });
});

test("what it encodes reads the same as the JSON, and ours is its encoding byte for byte", () => {
  const ours = (input: string | Buffer, format: string) =>
    flamekit(["--to", format, "--strict"], { input });
  const text = readFileSync(SERVICES, "utf8");
  const written = ours(text, "otlp").bytes;
  expect(written.length).toBeGreaterThan(0);
  expect(ours(official(["encode"], text).bytes, "otlp").bytes).toEqual(written);
  expect(official(["encode"], ours(text, "otlp-json").out).bytes).toEqual(written);
});

test.for(["http/protobuf", "http/json"])("a receiver decodes a push in %s", async (protocol) => {
  const { url, nextRequest } = await officialReceiver("503", "partial");
  const { status, err } = await startFlamekit([SERVICES, "--push", "env"], {
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
  }).done;
  expect(status, err).toBe(0);
  expect(err).toContain('rejected 1 of the request\'s profiles: "over the quota"');
  const first = await nextRequest();
  expect(first.totals).toEqual({ samples: 7, cpu: 70e6, alloc_space: 4096 });
  expect(await nextRequest()).toEqual(first);
});

test("a receiver decodes a recording's intervals", async () => {
  const { url, nextRequest } = await officialReceiver();
  const recording = startFlamekit(
    [
      "record",
      "-d",
      "60",
      "--every",
      "200ms",
      "--push",
      url,
      "--",
      "sh",
      "-c",
      "while :; do :; done",
    ],
    { OTEL_SERVICE_NAME: "spinner" },
  );
  const intervals = [await nextRequest(), await nextRequest()];
  recording.pressCtrlC();
  expect((await recording.done).err).toMatch(/note: pushed \d+ intervals to/);
  for (const { message } of intervals) expect(JSON.stringify(message)).toContain('"spinner"');
  expect(intervals.some(({ totals }) => Number(totals.samples) > 0)).toBe(true);
});
