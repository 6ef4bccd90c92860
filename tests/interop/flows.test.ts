// Perfetto's trace processor finds the same arrows as flamekit, in what that reads and writes.
import { expect, test } from "vitest";
import { type FlowEnd, readFlows } from "../support/flows.ts";
import * as fxt from "../support/fxt.ts";
import * as perfetto from "../support/perfetto.ts";
import { type Field } from "../support/protobuf.ts";
import { flamekit } from "../support/run.ts";
import { openInTraceProcessor } from "../support/trace_processor.ts";

interface Task {
  name: string;
  tid: number;
  /** In microseconds. */
  start: number;
  end: number;
  /** Of its chain of tasks. */
  id: number;
  role: "start" | "step" | "finish";
}

const CHAINS = 40;
const ROLES = ["start", "step", "finish"] as const;

/** Chains of three that overlap in time and change threads. Every task has a name of its own. */
const tasks = Array.from({ length: CHAINS }, (_, chain) =>
  ROLES.map((role, i): Task => {
    const start = 10 * (3 * chain + 7 * i);
    return {
      name: `${role} ${chain}`,
      tid: 1 + ((chain * (i + 1) + i) % 4),
      start,
      end: start + 10,
      id: chain + 1,
      role,
    };
  }),
)
  .flat()
  .sort((a, b) => a.start - b.start);

const inChrome = (spell: (task: Task) => object[]) =>
  Buffer.from(JSON.stringify(tasks.flatMap(spell).map((event) => ({ pid: 1, ...event }))));

const withFlowEvents = inChrome(({ name, tid, start, end, id, role }) => {
  const flow = { name: "job", cat: "jobs", id, tid };
  const begin = { ph: "B", name, tid, ts: start };
  const finish = { ph: "E", name, tid, ts: end };
  if (role === "start") return [begin, { ph: "s", ts: end, ...flow }, finish];
  if (role === "step") return [begin, { ph: "t", ts: start + 5, ...flow }, finish];
  return id % 2 === 0
    ? [begin, { ph: "f", bp: "e", ts: start, ...flow }, finish]
    : [{ ph: "f", ts: start, ...flow }, begin, finish];
});

const withBindIds = inChrome(({ name, tid, start, end, id, role }) => [
  {
    ...{ ph: "X", name, tid, ts: start, dur: end - start },
    ...{ bind_id: `0x${id}`, flow_in: role !== "start", flow_out: role !== "finish" },
  },
]);

const inProtobuf = perfetto.trace(
  ...[1, 2, 3, 4].map((tid) => perfetto.packet(1, perfetto.threadTrack(tid, 1, tid, `${tid}`))),
  ...tasks.flatMap(({ name, tid, start, end, id, role }) => {
    const { at, on, packet } = perfetto;
    // A double has the wire type of a fixed64, and this one has the id's bits.
    const flow: Field = [role === "finish" ? 48 : 47, { real: id * Number.MIN_VALUE }];
    return [
      packet(1, at(start * 1000), perfetto.begin(name, on(tid), flow)),
      packet(1, at(end * 1000), perfetto.end(on(tid))),
    ];
  }),
);

const inFuchsia = fxt.trace(
  ...tasks.flatMap(({ name, tid, start, end, id, role }) => {
    const thread: [number, number] = [1, tid];
    const type = ({ start: "flow-begin", step: "flow-step", finish: "flow-end" } as const)[role];
    return [
      fxt.event("begin", start * 1000, name, { thread }),
      fxt.event(type, end * 1000, "job", { thread, last: id }),
      fxt.event("end", end * 1000, name, { thread }),
    ];
  }),
);

async function arrowsInPerfetto(trace: Buffer) {
  const query = await openInTraceProcessor(trace);
  expect(query("select name from stats where name like 'flow%' and value > 0")).toEqual([]);
  return query(`
    with ends as (
      select slice.id, tid || ' ' || slice.name as text
      from slice join thread_track on track_id = thread_track.id join thread using (utid))
    select source.text || ' -> ' || target.text
    from flow join ends source on slice_out = source.id join ends target on slice_in = target.id`).sort();
}

test.each([
  ["Chrome's flow events", withFlowEvents],
  ["Chrome's bind ids", withBindIds],
  ["protobuf", inProtobuf],
  ["Fuchsia's format", inFuchsia],
])("joins the same spans in %s, and in what flamekit makes of it", async (_, input) => {
  const spell = ({ thread, stack }: FlowEnd) => `${thread} ${stack.join(";")}`;
  const ours = readFlows(input)
    .map(({ source, target }) => `${spell(source)} -> ${spell(target)}`)
    .sort();
  expect(ours).toHaveLength(2 * CHAINS);
  expect(await arrowsInPerfetto(input)).toEqual(ours);
  for (const format of ["chrome-trace", "fxt"]) {
    const written = flamekit(["--to", format], { input }).bytes;
    expect(await arrowsInPerfetto(written), format).toEqual(ours);
  }
});
