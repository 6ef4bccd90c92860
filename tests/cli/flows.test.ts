// Flows: how each format's events become arrows, and what becomes of those on the way out.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { spellFlows } from "../support/flows.ts";
import * as fxt from "../support/fxt.ts";
import * as perfetto from "../support/perfetto.ts";
import { type Field } from "../support/protobuf.ts";
import { flamekit, scratch } from "../support/run.ts";

const convert = (input: Buffer | string, to: string, ...args: string[]) =>
  flamekit(["--to", to, ...args], { input });

/** Times are in nanoseconds, so that they read like the results. */
const event = (ph: string, tid: number, time: number, name: string, more = {}) => ({
  ph,
  pid: 1,
  tid,
  ts: time / 1000,
  name,
  ...more,
});
const span = (tid: number, start: number, end: number, name: string, more = {}) =>
  event("X", tid, start, name, { dur: (end - start) / 1000, ...more });
const flow = (ph: string, tid: number, time: number, more = {}) =>
  event(ph, tid, time, "job", { id: 1, bp: "e", ...more });
const json = (...events: object[]) => JSON.stringify(events);

const spans = [
  span(1, 0, 100, "main"),
  span(1, 10, 20, "post", { args: { queue: "fast" } }),
  span(2, 30, 40, "route", { args: { queue: "fast" } }),
  span(3, 50, 60, "run"),
];
const chain = [flow("s", 1, 15), flow("t", 2, 35), flow("f", 3, 55)];
const arrows = ["job: 1 main;post 15 -> 2 route 35", "job: 2 route 35 -> 3 run 55"];

describe("Chrome's JSON", () => {
  test("makes an arrow of each step of a chain, in whatever order it comes", () => {
    expect(spellFlows(json(...spans, ...chain))).toEqual(arrows);
    expect(spellFlows(json(...[...spans, ...chain].reverse()))).toEqual(arrows);
  });

  test("joins a finish to a start of the same time that comes later in the file", () => {
    expect(spellFlows(json(...spans, flow("f", 2, 35), flow("s", 1, 35)))).toEqual([
      "job: 1 main 35 -> 2 route 35",
    ]);
  });

  test("takes a finish without a binding point to the next span", () => {
    const finish = flow("f", 1, 5, { bp: undefined });
    expect(spellFlows(json(...spans, flow("s", 2, 2), finish))).toEqual([
      "job: 2 - 2 -> 1 main;post 10",
    ]);
  });

  test.each([
    ["id", { id: 2 }],
    ["name", { name: "other" }],
    ["category", { cat: "other" }],
    ["scope", { scope: "other" }],
  ])("keeps apart events that differ in their %s, and counts them", (_, difference) => {
    const input = json(...spans, flow("s", 1, 15), flow("f", 3, 55, difference));
    expect(spellFlows(input)).toEqual([]);
    const done = convert(input, "chrome-trace", "--strict");
    expect(done.err).toMatch(/a flow has only one end.*2 in all/);
    expect(done.status).toBe(0);
  });

  test("joins a local id only within its process", () => {
    const across = (id2: object) =>
      spellFlows(
        json(
          ...spans,
          flow("s", 1, 15, { id: undefined, id2 }),
          flow("f", 9, 55, { id: undefined, id2, pid: 2 }),
        ),
      );
    expect(across({ local: "0x1" })).toEqual([]);
    expect(across({ global: "0x1" })).toEqual(["job: 1 main;post 15 -> 9 - 55"]);
  });

  test("lets an id be used again, also by two processes at once", () => {
    const again = [flow("s", 1, 15), flow("f", 2, 35), flow("s", 2, 35), flow("f", 3, 55)];
    expect(spellFlows(json(...spans, ...again))).toEqual(arrows);
    const other = [flow("s", 8, 20, { pid: 2 }), flow("f", 9, 70, { pid: 2 })];
    expect(spellFlows(json(...spans, flow("s", 1, 15), flow("f", 3, 55), ...other))).toEqual([
      "job: 1 main;post 15 -> 3 run 55",
      "job: 8 - 20 -> 9 - 70",
    ]);
  });

  test("keeps the rest of a chain that began before the recording", () => {
    expect(spellFlows(json(...spans, ...chain.slice(1)))).toEqual(arrows.slice(1));
  });

  test("goes by the order of the file where events share a time", () => {
    const edges = [
      event("B", 1, 0, "f"),
      event("B", 1, 0, "f"),
      event("E", 1, 10, "f"),
      event("B", 1, 10, "g"),
      event("i", 1, 10, "mark"),
      event("E", 1, 20, "g"),
      event("E", 1, 20, "f"),
    ];
    const holderBefore = (index: number, time: number) => {
      const events = [...edges.slice(0, index), flow("s", 1, time), ...edges.slice(index)];
      return spellFlows(json(...events, flow("f", 2, 30)))[0]?.split(" ")[2];
    };
    expect([holderBefore(1, 0), holderBefore(2, 0)]).toEqual(["f", "f;f"]);
    expect([2, 3, 4, 5].map((index) => holderBefore(index, 10))).toEqual([
      "f;f",
      "f",
      "f;g",
      "mark",
    ]);
  });

  test("otherwise prefers a span that starts to an instant, and that to a span that ends", () => {
    const touching = [span(1, 10, 20, "starts"), event("i", 1, 10, "mark"), span(1, 0, 10, "ends")];
    const holders = [0, 1, 2].map((first) => {
      const input = json(flow("s", 1, 10), flow("f", 2, 30), ...touching.slice(first));
      return spellFlows(input)[0]?.split(" ")[2];
    });
    expect(holders).toEqual(["starts", "mark", "ends"]);
  });

  test("reads bind_id on spans, instants and asynchronous spans, with several targets", () => {
    const input = json(
      span(1, 0, 10, "post", { bind_id: "0x7", flow_out: true }),
      span(1, 0, 5, "inner"),
      event("i", 2, 20, "route", { bind_id: "0x7", flow_in: true, flow_out: true }),
      span(3, 30, 40, "run", { bind_id: "0x7", flow_in: true, flow_out: false }),
      event("b", 3, 50, "load", { id: 1, bind_id: "0x7", flow_in: true }),
      event("e", 3, 60, "load", { id: 1 }),
    );
    const expected = [
      "post: 1 post 0 -> 2 route 20",
      "route: 2 route 20 -> 3 run 30",
      "route: 2 route 20 -> load load 50",
    ];
    expect(spellFlows(input)).toEqual(expected);
    expect(spellFlows(convert(input, "fxt").bytes)).toEqual(expected);
    const written = convert(input, "chrome-trace");
    expect(spellFlows(written.bytes)).toEqual(expected.slice(0, 2));
    expect(written.err).toContain("left out a flow of an asynchronous span");
  });

  test("says so if an event has no id", () => {
    expect(convert(json(...spans, flow("s", 1, 15, { id: undefined })), "folded").err).toContain(
      "a flow event without an id",
    );
  });
});

describe("Perfetto's protobuf", () => {
  const { at, begin, end, instant, legacy, on, packet, threadTrack, trace } = perfetto;
  const threads = [packet(1, threadTrack(1, 1, 1, "ui")), packet(1, threadTrack(2, 1, 2, "io"))];
  const packed = (...ids: bigint[]) => Buffer.from(BigUint64Array.from(ids).buffer);
  // A double has the same wire type as a fixed64, and the least one has the bits of 1.
  const fixedOne = { real: Number.MIN_VALUE };

  test.each<[string, Field, Field]>([
    ["flow_ids", [47, fixedOne], [48, fixedOne]],
    ["packed flow_ids", [47, packed(1n)], [48, packed(9n, 1n)]],
    ["flow_ids_old", [36, 1], [42, 1]],
  ])("reads %s, also on ends and on tracks that are described late", (_, goesOn, terminates) => {
    const input = trace(
      packet(1, at(0), begin("post", on(1), goesOn)),
      packet(1, at(0), begin("inner", on(1))),
      packet(1, at(5), end(on(1))),
      packet(1, at(10), end(on(1))),
      ...threads,
      packet(1, at(20), instant("route", on(2), goesOn)),
      packet(1, at(30), begin("run", on(2))),
      packet(1, at(40), end(on(2), terminates)),
      packet(1, at(40), begin("next", on(2), goesOn)),
      packet(1, at(50), end(on(2))),
    );
    expect(spellFlows(input)).toEqual([
      "post: ui post 0 -> io route 20",
      "route: io route 20 -> io run 40",
    ]);
  });

  test("reads legacy flow events and bind ids", () => {
    const withId = (...fields: Field[]): Field[] => [[6, 5], ...fields];
    const bound = (direction: number): Field[] => [
      [3, 1],
      [8, 5],
      [13, direction],
    ];
    const input = trace(
      ...threads,
      packet(1, at(0), legacy("X", "post", bound(2), on(1))),
      packet(1, at(500), legacy("s", "job", withId(), on(1))),
      packet(1, at(1500), legacy("f", "job", withId(), on(2))),
      packet(1, at(2000), legacy("X", "run", bound(1), on(2))),
      packet(1, at(2500), legacy("f", "job", withId([12, 1]), on(2))),
    );
    expect(spellFlows(input)).toEqual([
      "post: ui post 0 -> io run 2000",
      "job: ui post 500 -> io run 2000",
      "job: ui post 500 -> io run 2500",
    ]);
  });
});

describe("Fuchsia's format", () => {
  const on = (tid: number, more: fxt.EventOptions = {}): fxt.EventOptions => ({
    thread: [10, tid],
    ...more,
  });

  test("joins flow events by their id alone, until the end", () => {
    const input = fxt.trace(
      fxt.event("flow-begin", 5, "job", on(1, { last: 7, category: "a", args: { size: 3 } })),
      fxt.event("complete", 0, "post", on(1, { last: 10 })),
      fxt.event("begin", 20, "run", on(2)),
      fxt.event("flow-step", 25, "step", on(2, { last: 7 })),
      fxt.event("flow-end", 30, "done", on(2, { last: 7 })),
      fxt.event("end", 30, "run", on(2)),
      fxt.event("flow-end", 40, "done", on(2, { last: 7 })),
    );
    expect(spellFlows(input)).toEqual(["job: 1 post 5 -> 2 run 25", "step: 2 run 25 -> 2 run 30"]);
  });

  test("shows how control passes between eio's fibers", () => {
    const [ring, one, two] = [1, 6, 10];
    const eio = { category: "eio" };
    const waits = { category: "eio.suspend" };
    const input = fxt.trace(
      fxt.nameThread(10, ring, "ring0"),
      fxt.nameThread(10, one, "fiber1"),
      fxt.wakeUp(0, 0, 1),
      fxt.event("instant", 0, "create-fiber", on(ring, eio)),
      fxt.wakeUp(1, 0, 1),
      fxt.nameThread(10, two, "fiber2"),
      fxt.wakeUp(10, 0, 2),
      fxt.event("instant", 10, "create-fiber", on(one, eio)),
      fxt.wakeUp(11, 0, 2),
      fxt.event("begin", 20, "read", on(two, waits)),
      fxt.wakeUp(25, 0, 1),
      fxt.event("begin", 30, "join", on(one, waits)),
      fxt.event("begin", 35, "suspend-domain", on(ring, eio)),
      fxt.event("instant", 40, "domain-spawn", on(5, { ...eio, args: { parent: { pointer: 1 } } })),
      fxt.event("end", 70, "suspend-domain", on(ring, eio)),
      fxt.wakeUp(75, 0, 2),
      fxt.event("end", 75, "read", on(two, waits)),
      fxt.event("instant", 80, "exit-fiber", on(two, eio)),
      fxt.wakeUp(85, 0, 1),
      fxt.event("end", 85, "join", on(one, waits)),
    );
    expect(spellFlows(input)).toEqual([
      "create-fiber: ring0 create-fiber 0 -> fiber1 - 0",
      "create-fiber: fiber1 create-fiber 10 -> fiber2 - 10",
      "wake-up: fiber2 read 20 -> fiber1 - 25",
      "domain-spawn: fiber1 join 40 -> 5 domain-spawn 40",
      "wake-up: ring0 suspend-domain 70 -> fiber2 read 75",
      "wake-up: fiber2 exit-fiber 80 -> fiber1 join 85",
    ]);
    expect(spellFlows(convert(input, "fxt").bytes)).toEqual(spellFlows(input));
    expect(convert(input, "folded").err).not.toContain("scheduling records");
  });
});

describe("on the way out", () => {
  const input = json(...spans, ...chain);
  const unbound = ["job: 1 - 15 -> 2 - 35", "job: 2 - 35 -> 3 - 55"];

  test.each([
    ["--thread 1 --thread 2", arrows.slice(0, 1)],
    ["--rename post=send", ["job: 1 main;send 15 -> 2 route 35", arrows[1]]],
    [
      "--by thread",
      [
        "job: 1 thread 1;main;post 15 -> 2 thread 2;route 35",
        "job: 2 thread 2;route 35 -> 3 thread 3;run 55",
      ],
    ],
    ["--hide main", unbound],
    ["--reverse", unbound],
    ["--ignore main", unbound.slice(1)],
    ["--show-from ^r", unbound.slice(1)],
    ["--label queue=fast", unbound.slice(0, 1)],
    ["--time 20ns..80ns", ["job: 2 - 15 -> 3 - 35"]],
  ])("%s keeps the flows whose ends it keeps", (options, expected) => {
    expect(spellFlows(input, ...options.split(" "))).toEqual(expected);
  });

  test("an end stays on its instant when spans become samples", () => {
    const marked = json(...spans, event("i", 3, 55, "mark"), ...chain);
    expect(spellFlows(marked, "--ignore", "main")).toEqual(["job: 2 - 35 -> 3 mark 55"]);
  });

  test.each(["flame", "html", "chrome-trace", "fxt"])("%s carries them", (format) => {
    const written = convert(input, format);
    expect(spellFlows(written.bytes)).toEqual(arrows);
    expect(written.err).not.toContain("flows");
  });

  test.each(["pprof", "firefox", "speedscope"])("%s says that it does not", (format) => {
    expect(convert(input, format).err).toMatch(/leaves out.*flows/);
  });

  test("merged traces keep their own, though their ids and threads are the same", () => {
    const folder = scratch();
    const files = [input, input.replaceAll("route", "relay")].map((text, i) => {
      writeFileSync(join(folder, `${i}.json`), text);
      return join(folder, `${i}.json`);
    });
    const expected = [...arrows, ...arrows.map((arrow) => arrow.replace("route", "relay"))];
    expect(spellFlows("", ...files)).toEqual(expected);
    // Spans that overlap go on lanes of their own, each with its flows.
    const leaves = (flows: string[]) =>
      flows.map((one) => one.replace(/\d+ (?=[a-z])/g, "")).sort();
    expect(leaves(spellFlows(convert("", "fxt", ...files).bytes))).toEqual(leaves(expected));
  });

  test("a page with rounded times has none, and says so", () => {
    const page = convert(input, "html", "--page-events", "2");
    expect(page.err).toContain("no labels or flows");
    expect(spellFlows(page.bytes)).toEqual([]);
  });

  test("info counts them", () => {
    const count = (...args: string[]) =>
      (JSON.parse(flamekit(["info", "--json", ...args], { input }).out) as { flows: number }).flows;
    expect([count(), count("--ignore", "main"), count("--thread", "1")]).toEqual([2, 1, 0]);
    expect(flamekit(["info"], { input }).out).toMatch(/^Flows +2$/m);
  });
});
