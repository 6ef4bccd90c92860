// Reading CTF: recordings of LTTng and perf, and small traces for what those do not show.
import { cpSync, mkdirSync, readFileSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { concat, f64, u32, u64, u8, zeroTerminated } from "../support/fields.ts";
import { lacksLinuxCode } from "../support/machine.ts";
import { buildPaths, tool } from "../support/programs.ts";
import { fixture, flamekit, run, scratch } from "../support/run.ts";

const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join("");
const fold = (...args: string[]) => flamekit(["--to", "folded", ...args]);
const calls = fixture("ctf/lttng-calls");

const PAYLOADS = {
  "lttng_ust_cyg_profile:func_entry": "u64 addr;",
  "lttng_ust_cyg_profile:func_exit": "u64 addr;",
  "lttng_ust_cyg_profile_fast:func_exit": "",
  "lttng_ust_statedump:bin_info": "u64 baddr; u64 memsz; string path; u8 is_pic;",
  cycles: "u64 perf_ip; u64 perf_period; u8 size; u64 perf_callchain[size];",
  note: `string text; enum : u8 { off, on } state; variant <state> { string off; u32 on; } either;
    floating_point { exp_dig = 11; mant_dig = 53; align = 8; } ratio; struct { u8 pair[2]; } inner;`,
};

function metadata(thread: string) {
  const events = Object.entries(PAYLOADS).map(
    ([name, fields], id) =>
      `event { name = "${name}"; id = ${id}; fields := struct { ${fields} }; };`,
  );
  return lines(
    "/* CTF 1.8 */",
    ...[8, 32, 64].map((bits) => `typealias integer { size = ${bits}; align = 8; } := u${bits};`),
    'trace { major = 1; minor = 8; byte_order = le; uuid = "00000000-0000-4000-8000-000000000001";',
    "  packet.header := struct { u32 magic; }; };",
    "clock { name = c; freq = 1000000000; };",
    "typealias integer { size = 64; align = 8; map = clock.c.value; } := time;",
    "stream { packet.context := struct { u64 content_size; u64 packet_size; u8 events_discarded;",
    "    time timestamp_begin; time timestamp_end; };",
    "  event.header := struct { u8 id; time timestamp; };",
    `  event.context := struct { u32 ${thread}; }; };`,
    ...events,
  );
}

const event = (name: keyof typeof PAYLOADS, time: number, ...fields: Buffer[]) =>
  concat(u8(Object.keys(PAYLOADS).indexOf(name)), u64(time), u32(5), ...fields);
const enter = (time: number, address: number) =>
  event("lttng_ust_cyg_profile:func_entry", time, u64(address));
const leave = (time: number, address: number) =>
  event("lttng_ust_cyg_profile:func_exit", time, u64(address));
const load = (time: number, start: number, path: string, isPic = 1) =>
  event(
    "lttng_ust_statedump:bin_info",
    time,
    u64(start),
    u64(0x100),
    zeroTerminated(path),
    u8(isPic),
  );

function packet(events: Buffer[], discarded = 0) {
  const bits = u64((37 + concat(...events).length) * 8);
  const times = [events[0], events.at(-1)].map((each) => each!.subarray(1, 9));
  return concat(u32(0xc1fc1fc1), bits, bits, u8(discarded), ...times, ...events);
}

function trace(streams: Buffer[], { folder = scratch(), thread = "vtid" } = {}) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "metadata"), metadata(thread));
  streams.forEach((bytes, i) => writeFileSync(join(folder, `stream${i}`), bytes));
  return folder;
}

describe("a folder", () => {
  test.each(["lttng-calls", "perf-all"])("recorded as %s folds as expected", (name) => {
    const { out, status } = fold(fixture(`ctf/${name}`), "--strict");
    expect([status, out]).toEqual([0, readFileSync(fixture(`ctf/${name}.expected`), "utf8")]);
  });

  test("may be named by its metadata, but not by a stream or through a pipe", () => {
    const folder = fixture("ctf/perf-all");
    expect(flamekit(["metadata", "--to", "folded"], { cwd: folder }).out).toBe(fold(folder).out);
    const piped = flamekit(["--to", "folded"], { input: readFileSync(join(folder, "metadata")) });
    for (const { status, err } of [fold(join(folder, "perf_stream_0")), piped]) {
      expect(status).toBe(1);
      expect(err).toContain("a CTF trace is a folder");
    }
  });

  test("yields all the traces below it, and joins the parts of one", () => {
    const top = scratch();
    trace([packet([leave(9, 1)])], { folder: join(top, "a/later") });
    trace([packet([enter(2, 1)])], { folder: join(top, "b/c/earlier") });
    trace([packet([enter(3, 2)])], { folder: join(top, ".hidden") });
    expect(fold(top, "--strict").out).toBe("0x1 7\n");
  });

  test("without a trace is refused", () => {
    const { status, err } = fold(scratch());
    expect(status).toBe(1);
    expect(err).toContain("this folder holds no CTF trace");
  });

  test("merges with many others, on several threads", () => {
    const folder = trace([packet([enter(1, 1), leave(2, 1)])]);
    expect(fold(...Array<string>(40).fill(folder), "-j", "4").out).toBe("0x1 40\n");
  });

  test("needs libbabeltrace2, which nothing else does", () => {
    const env = { LD_LIBRARY_PATH: scratch() };
    writeFileSync(join(env.LD_LIBRARY_PATH, "libbabeltrace2.so.0"), "");
    const { status, err } = flamekit([calls, "--to", "folded"], { env });
    expect(status).toBe(1);
    expect(err).toMatch(
      /lttng-calls: reading CTF needs libbabeltrace2.*apt-get install babeltrace2/,
    );
    expect(flamekit(["--to", "folded"], { env, input: "a 1\n" }).out).toBe("a 1\n");
  });
});

describe("function calls", () => {
  test("keep the module, its build id and the address that nm prints", () => {
    const copy = join(scratch(), "copy.ctf");
    flamekit([calls, "-o", copy]);
    expect(run("babeltrace2", [copy]).out).toMatch(
      /address = 0x1199, .* module = "\/tmp\/demo\/calls", build_id = "7256c71daf0f8bd651e4f426792d6699f1b1b7a1"/,
    );
    expect(fold(calls, "--names", "raw").out).toContain("0x55c45363b290;0x55c45363b199 330594\n");
    expect(fold(calls, "--by", "thread").out).toContain("calls (21318);calls`0x1290 12749\n");
  });

  test("belong to the file that was loaded then, or is listed later", () => {
    const call = (time: number, address: number) => [
      enter(time, address),
      leave(time + 1, address),
    ];
    const early = [...call(0, 0x1010), load(2, 0x1000, "/fixed", 0), load(2, 0x2000, "/old.so")];
    const late = [
      ...call(3, 0x2010),
      load(5, 0x2000, "/new.so"),
      ...call(6, 0x2010),
      ...call(8, 0x2100),
    ];
    expect(fold(trace([packet([...early, ...late])])).out).toBe(
      lines("0x2100 1", "fixed`0x1010 1", "new.so`0x10 1", "old.so`0x10 1"),
    );
  });

  test("are matched across the streams of CPUs, with or without an address", () => {
    const fast = event("lttng_ust_cyg_profile_fast:func_exit", 5);
    const folder = trace([packet([enter(1, 1), fast]), packet([enter(2, 2), leave(11, 1)])]);
    expect(fold(folder, "--strict").out).toBe(lines("0x1 7", "0x1;0x2 3"));
  });

  test("warn of lost entries, lost events and missing thread ids", () => {
    const stream = concat(packet([enter(1, 1)]), packet([leave(2, 9), leave(4, 1)], 12));
    const { out, err } = fold(trace([stream], { thread: "other" }));
    expect(out).toBe("0x1 3\n");
    expect(err).toContain("the exit of a function that was not entered");
    expect(err).toContain("the tracer lost events while recording (12 in all)");
    expect(err).toContain("lttng add-context");
  });
});

test("perf's call chains lose their markers, and keep their kernel frames", () => {
  const sample = (...chain: number[]) =>
    event("cycles", 1, u64(0x30), u64(7), u8(chain.length), ...chain.map(u64));
  const folder = trace([packet([sample(-128, 0xa0, -512, 0x20, 0x10), sample()])]);
  expect(fold(folder, "--annotate", "--metric", "cycles").out).toBe(
    lines("0x10;0x20;0xa0_[k] 7", "0x30 7"),
  );
});

test("any other event is an instant, with its fields as arguments", () => {
  const folder = trace([
    packet([event("note", 1000, zeroTerminated('a "b"'), u8(1), u32(9), f64(0.25), u8(3), u8(4))]),
  ]);
  expect(fold(folder).out).toBe("note 1\n");
  const { traceEvents } = JSON.parse(flamekit([folder, "--to", "chrome-trace"]).out) as {
    traceEvents: unknown[];
  };
  const args = { text: 'a "b"', state: "on", either: 9, ratio: 0.25, inner: { pair: [3, 4] } };
  expect(traceEvents).toContainEqual(expect.objectContaining({ name: "note", tid: 5, args }));
});

describe("a damaged trace", () => {
  const good = packet([enter(1, 1), leave(2, 1)]);
  const later = packet([enter(3, 2), leave(5, 2)]);
  const other = packet([enter(6, 3), leave(9, 3)]);

  test.each([
    ["is cut off", later.subarray(0, -4)],
    [
      "has a size that makes the library abort",
      concat(later.subarray(0, 4), u64(-16), later.subarray(12)),
    ],
  ])("yields all but the packet that %s, and stays as it is", (_, bad) => {
    const folder = trace([concat(good, bad), other]);
    const env = { TMPDIR: scratch() };
    const { status, out, err } = flamekit([folder, "--to", "folded"], { env });
    expect([status, out]).toEqual([0, lines("0x1 1", "0x3 3")]);
    expect(err).toContain(`stream0, byte ${good.length}`);
    expect(readFileSync(join(folder, "stream0"))).toEqual(concat(good, bad));
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  test.each([
    ["an event of no known kind", packet([concat(u8(99), u64(3), u32(5))])],
    ["a false size", concat(later.subarray(0, 4), u64(-16), later.subarray(12))],
  ])("yields the packets that follow one with %s", (_, bad) => {
    const { out, err } = fold(trace([concat(good, bad, other)]));
    expect(out).toBe(lines("0x1 1", "0x3 3"));
    expect(err).toContain(`stream0, byte ${good.length}`);
  });

  test("yields the other streams past an event of no known kind", () => {
    const { out, err } = fold(
      trace([concat(good, packet([concat(u8(99), u64(3), u32(5))])), other]),
    );
    expect(out).toBe(lines("0x1 1", "0x3 3"));
    expect(err).toContain("the input is damaged: stream0: ");
  });

  test(
    "is refused if its metadata is cut off, on which the library loops",
    { timeout: 60_000 },
    () => {
      const copy = scratch();
      cpSync(calls, copy, { recursive: true });
      truncateSync(join(copy, "ust/uid/0/64-bit/metadata"), 1000);
      const { status, err } = fold(copy);
      expect(status).toBe(1);
      expect(err).toContain("a trace whose metadata libbabeltrace2 cannot read");
    },
  );
});

test.skipIf(lacksLinuxCode())("LTTng's calls are named by their binary, if that is at hand", () => {
  const cwd = scratch();
  buildPaths(cwd, "-no-pie");
  const address = (name: string) =>
    parseInt(new RegExp(`^(\\w+) . ${name}$`, "m").exec(tool(cwd, "nm", "paths"))?.[1] ?? "", 16);
  const [main, outer] = [address("main"), address("outer")];
  const program = event(
    "lttng_ust_statedump:bin_info",
    1,
    u64(0x400000),
    u64(0x10000),
    zeroTerminated("/paths"),
    u8(0),
  );
  const folder = trace([
    packet([program, enter(10, main), enter(20, outer), leave(50, outer), leave(60, main)]),
  ]);
  expect(fold(folder, "--symfs", cwd).out).toBe(lines("main 20", "main;outer 30"));
  expect(fold(folder).out).toContain(`paths\`0x${main.toString(16)} 20`);
});
