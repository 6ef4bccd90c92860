// Reads the content of a .flame file.
import { lazy } from "../../shared/memo";
import { Section, Table } from "./columns";
import type { Extras } from "./page";
import {
  type Counter,
  type FlowEnds,
  type Flows,
  type Frames,
  type Metric,
  type Profile,
  ROOTS,
  RowKind,
  type RowTable,
  type Stacks,
  type Track,
} from "./profile";
import { spanTreeOf } from "./span_tree";

type Sections = (name: string) => Section[];

function splitSections(bytes: Uint8Array): Sections {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const letters = (at: number): string => String.fromCharCode(...bytes.subarray(at, at + 4));
  if (letters(1) !== "FLAM" || view.getUint32(8, true) !== 1)
    throw new Error("it holds no profile");
  const sections = new Map<string, Section[]>();
  for (let at = 12; letters(at) !== "DONE";) {
    const end = at + 8 + view.getUint32(at + 4, true);
    const list = sections.get(letters(at)) ?? [];
    sections.set(letters(at), list);
    list.push(new Section(bytes.subarray(at + 8, end)));
    at = end;
  }
  return (name) => sections.get(name) ?? [];
}

function readMetrics(table: Table): Metric[] {
  const [names, units] = [table.texts(), table.texts()];
  table.texts(); // the events, which the page does not show
  const [counts, baselines, periods] = [table.ids(), table.ids(), table.weights()];
  const link = (stored: number): number | undefined => (stored === 0 ? undefined : stored - 1);
  return names.map((name, row) => ({
    name,
    unit: units[row]!,
    count: link(counts[row]!),
    baseline: link(baselines[row]!),
    period: periods[row]!,
  }));
}

function readFrames(sections: Sections, strings: string[]): Frames {
  const paths = new Table(sections("MODS"), 1).ids();
  const functions = new Table(sections("FUNC"));
  const [name, module, file, firstLine] = [
    functions.ids(),
    functions.ids(),
    functions.ids(),
    functions.ids(),
  ];
  const symbols = functions.texts();
  const frames = new Table(sections("FRMS"));
  const [functionOf, line, , kind, inlined] = [
    frames.ids(),
    frames.ids(),
    frames.numbers(),
    frames.ids(),
    frames.ids(),
  ];
  // Name 0 stands for everything, so a frame without a name gets an empty one of its own.
  const blank = strings.push("") - 1;
  const ofFrames = (field: Int32Array): Int32Array => functionOf.map((id) => field[id]!);
  return {
    name: ofFrames(name.map((id) => id || blank)),
    symbol: Array.from(functionOf, (id) => symbols[id]!),
    module: ofFrames(module.map((id) => paths[id]!)),
    file: ofFrames(file),
    firstLine: ofFrames(firstLine),
    line,
    kind,
    inlined,
  };
}

function readStacks(table: Table): Stacks {
  const parent = table.ids();
  for (let stack = 1; stack < parent.length; stack++) parent[stack] = stack - parent[stack]!;
  return { parent, frame: table.ids(), areDistinct: true };
}

function readTracks(
  table: Table,
  strings: readonly string[],
  processNames: readonly number[],
): Track[] {
  const [names, processes, kinds, known] = [table.ids(), table.ids(), table.ids(), table.ids()];
  const [pids, tids] = [table.numbers(), table.numbers()];
  return Array.from(names, (name, row) => ({
    name: strings[name]!,
    process: strings[processes[row]!]!,
    processName: strings[processNames[row]!]!,
    pid: known[row]! & 1 ? pids[row] : undefined,
    tid: known[row]! & 2 ? tids[row] : undefined,
    isAsync: kinds[row] === 1,
  }));
}

function readCounters(table: Table, readings: Table, strings: readonly string[]): Counter[] {
  const [tracks, names, series, units] = [table.ids(), table.ids(), table.ids(), table.ids()];
  const counters = Array.from(tracks, (track, row): Counter => {
    const name = [...new Set([strings[names[row]!], strings[series[row]!]])]
      .filter(Boolean)
      .join(": ");
    return {
      track,
      name,
      unit: units[row] === 0 ? "count" : strings[units[row]!]!,
      times: [],
      values: [],
    };
  });
  const [owners, times, values] = [readings.ids(), readings.numbers(), readings.weights()];
  for (const row of [...owners.keys()].sort((a, b) => times[a]! - times[b]!)) {
    counters[owners[row]!]!.times.push(times[row]!);
    counters[owners[row]!]!.values.push(values[row]!);
  }
  return counters;
}

function readRowTables(sections: readonly Section[], stacks: Stacks): RowTable[] {
  const groups = new Map<string, { kind: RowKind; metrics: number[]; parts: Section[] }>();
  for (const section of sections) {
    const kind = section.number();
    const metrics = Array.from({ length: section.number() }, () => section.number());
    const key = [kind, ...metrics].join();
    if (!groups.has(key)) groups.set(key, { kind, metrics, parts: [] });
    groups.get(key)!.parts.push(section);
  }
  return [...groups.values()].map(({ kind, metrics, parts }, index) => {
    const table = new Table(parts);
    const [stack, track, tags, time] = [table.ids(), table.ids(), table.ids(), table.numbers()];
    const length =
      kind === RowKind.Spans || kind === RowKind.Allocations ? table.numbers() : new Float64Array();
    return {
      index,
      kind,
      stack,
      track,
      tags,
      time,
      length,
      weights: new Map(metrics.map((metric) => [metric, table.weights()])),
      spanTree: lazy(() => spanTreeOf({ stack, track, time, length }, stacks)),
    };
  });
}

function readFlows(table: Table): Flows {
  const readEnds = (): FlowEnds => ({
    track: table.ids(),
    stack: table.ids(),
    time: table.numbers(),
  });
  return { name: table.ids(), source: readEnds(), target: readEnds() };
}

/** Buckets are a power of ten wide. The times show which, even in a page that was made from a page. */
function grainOf(tables: readonly RowTable[], duration: number): number {
  let grain = 10 ** Math.floor(Math.log10(Math.max(duration, 1)));
  for (const { time } of tables) {
    const first = time.find((one) => one >= 0) ?? 0;
    for (const one of time) while (one >= 0 && (one - first) % grain !== 0) grain /= 10;
  }
  return grain;
}

export function readFlameFile(
  bytes: Uint8Array,
  { processes, notes }: Pick<Extras, "processes" | "notes">,
): Profile {
  const sections = splitSections(bytes);
  const head = sections("HEAD")[0];
  if (!head) throw new Error("its profile has no head");
  const [defaultMetric = 0, , root = 0, suffixes, , length = 0] = Array.from({ length: 6 }, () =>
    head.number(),
  );
  const strings = new Table(sections("STRS"), 1).texts();
  const tags = new Table(sections("TAGS"), 1);
  const stacks = readStacks(new Table(sections("STKS"), 1));
  const tables = readRowTables(sections("ROWS"), stacks);
  return {
    metrics: readMetrics(new Table(sections("METR"))),
    defaultMetric,
    defaultRoot: ROOTS[root] ?? "none",
    spellsKinds: suffixes === 1,
    duration: Math.max(length, 0),
    grain: notes.some(({ code }) => code === "bucketed") ? grainOf(tables, length) : 0,
    strings,
    frames: readFrames(sections, strings),
    stacks,
    tracks: readTracks(new Table(sections("TRKS"), 1), strings, processes),
    tagSets: { rest: tags.ids(), name: tags.ids(), value: tags.ids(), unit: tags.ids() },
    counters: readCounters(new Table(sections("CNTR")), new Table(sections("READ")), strings),
    tables,
    flows: readFlows(new Table(sections("flow"))),
  };
}
