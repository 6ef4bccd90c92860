// The timeline's tree of headings: processes, their threads, and what belongs to each thread.
import { formatQuantity } from "../../../shared/units";
import type { Analysis } from "../../analysis/analyzer";
import { addTo, byText } from "../../analysis/sorted";
import type { Range } from "../../analysis/vocabulary";
import { baseName, type Counter, RowKind, type Track } from "../../data/profile";
import type { TimelineState } from "../../state/timeline_state";
import type { Lane } from "./lane";

/** A heading. With neither a lane nor a counter of its own, it is a group. */
export interface Entry {
  /** The same under any filter, so that a URL can hold it. */
  key: string;
  title: string;
  /** Said faintly after the title, as an id is. */
  aside: string;
  /** The whole name, where the title is only a part. */
  fullName?: string;
  lane?: Lane;
  counter?: Counter & { bounds: Range };
  startsFolded: boolean;
  parent?: Entry;
  children: Entry[];
  /** Its own and its children's that tell how busy a CPU is: no instants, and no asynchronous work. */
  workLanes: Lane[];
  busyTime: number;
}

/** A thread is idle if it works for less than this share of what the busiest does. */
const IDLE_SHARE = 0.01;
/** Of more processes than this, the minor ones start as one row each. */
const FEW_PROCESSES = 8;
const MINOR_SHARE = 0.25;
/** As a share of the profile's duration. */
const SHORT_LIFE = 0.7;
/** With more than these, a process's idle threads or asynchronous lanes share one folded row. */
const FEW_THREADS = 12;
const FEW_ASYNC_LANES = 4;
/** Chromium reads these with every event. They only ever rise, and tell nothing as a chart. */
const CLOCK_COUNTERS = /^thread_(time|instruction_count)$/;

const SOURCE_FILE = /[^\s/\\]+\.(c|cc|cpp|cxx|m|mm|rs|go|ml|java|jar|py|rb|pl|[cm]?js|ts|sh)(?!\S)/;

/** Of a command line: the program, and its first source file or the role that Chromium gave it. */
export function shortProcessName(name: string): string {
  const isCommand = /^(\.{0,2}\/|[A-Z]:\\)|\s(--?\w|\/\S)/.test(name) || SOURCE_FILE.test(name);
  // The paths of macOS and Windows often have spaces.
  const path = /^(\S.*\.app\/.*?|[A-Z]:\\.*?)(?= -|$)|^\S*/.exec(name)![0];
  const rest = name.slice(path.length);
  const subject = /\s--type=(\S+)/.exec(rest)?.[1] ?? SOURCE_FILE.exec(rest)?.[0] ?? "";
  return isCommand ? `${baseName(path)} ${subject}`.trim() : name;
}

function entryOf(fields: Pick<Entry, "key" | "title"> & Partial<Entry>): Entry {
  const { children = [], lane } = fields;
  const own = lane && lane.table.kind !== RowKind.Instants ? [lane] : [];
  const workLanes = fields.workLanes ?? [...own, ...children.flatMap((child) => child.workLanes)];
  const busyTime = workLanes.reduce((sum, one) => sum + one.busyTime, 0);
  const entry = { aside: "", startsFolded: false, ...fields, children, workLanes, busyTime };
  for (const child of children) child.parent = entry;
  return entry;
}

/** A lane without a name goes by the outermost span that takes most of its time. */
function nameOfAsyncLane({ tree, names }: Analysis, lane: Lane): string {
  const times = new Map<number, number>();
  lane.forEachBox((item) => {
    if (lane.nesting.levelOf(item) > 0) return;
    const name = tree.name[lane.nesting.nodeOf(item)]!;
    times.set(name, (times.get(name) ?? 0) + (lane.table.length[item] ?? 1));
  });
  const [longest] = [...times].reduce((a, b) => (b[1] > a[1] ? b : a));
  return names.short(longest, 60) + (times.size > 1 ? ` +${times.size - 1}` : "");
}

function counterEntry(counter: Counter, index: number): Entry {
  const bounds: [number, number] = [0, 0];
  for (const value of counter.values) {
    bounds[0] = Math.min(bounds[0], value);
    bounds[1] = Math.max(bounds[1], value);
  }
  return entryOf({
    key: `c${index}`,
    title: counter.name,
    counter: { ...counter, bounds },
  });
}

/** A track's first lane bears its name, and its other lanes and its counters hang under that. */
function entriesOfTrack(analysis: Analysis, id: number, lanes: Lane[], counters: Entry[]): Entry[] {
  const { name, tid, isAsync } = analysis.profile.tracks[id]!;
  const isIdleTask = tid === 0 && name.startsWith("swapper");
  const rank = ({ table }: Lane): number => [1, 0, 2][table.kind]!;
  const [first, ...others] = lanes.sort((a, b) => rank(a) - rank(b));
  if (!first && tid === undefined) return counters;
  const children = others.map((lane, index) =>
    entryOf({
      key: `t${id}-${index + 1}`,
      title: ["samples", "spans", "instants"][lane.table.kind]!,
      aside: lane.table === first!.table ? "in parallel" : "",
      lane,
      // A thread's samples and its spans are the same work.
      workLanes: lane.table === first!.table ? undefined : [],
    }),
  );
  const unnamed = (): string =>
    isAsync && first
      ? nameOfAsyncLane(analysis, first)
      : tid !== undefined
        ? `Thread ${tid}`
        : ["Samples", "Spans", "Instants"][first!.table.kind]!;
  return [
    entryOf({
      key: `t${id}`,
      title: name || unnamed(),
      aside: isAsync ? "async" : name === "" ? "" : String(tid ?? ""),
      lane: first,
      children: [...children, ...counters],
      workLanes: isAsync || isIdleTask ? [] : undefined,
    }),
  ];
}

function lanesUnder(entry: Entry): Lane[] {
  return [...(entry.lane ? [entry.lane] : []), ...entry.children.flatMap(lanesUnder)];
}

function sorted(entries: readonly Entry[], order: TimelineState["trackOrder"]): Entry[] {
  const startOf = (entry: Entry): number =>
    (entry.workLanes.length > 0 ? entry.workLanes : lanesUnder(entry)).reduce(
      (first, { range }) => Math.min(first, range[0]),
      Number.MAX_VALUE,
    );
  // Padding puts worker 2 before worker 10.
  const nameOf = ({ title, aside }: Entry): string =>
    `${title} ${aside}`.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  return entries
    .map((entry) => ({
      entry,
      rank: order === "name" ? 0 : order === "start" ? startOf(entry) : -entry.busyTime,
      name: nameOf(entry),
    }))
    .sort((a, b) => a.rank - b.rank || byText(a.name, b.name))
    .map(({ entry }) => entry);
}

interface Process {
  key: string;
  tracks: Track[];
  threads: Entry[];
  async: Entry[];
  counters: Entry[];
  clocks: Entry[];
}

function gatherProcesses(analysis: Analysis, lanes: readonly Lane[]): Process[] {
  const { profile, filter } = analysis;
  const [lanesOf, countersOf] = [new Map<number, Lane[]>(), new Map<number, Entry[]>()];
  for (const lane of lanes) addTo(lanesOf, lane.stretches.track, lane);
  const clocksOf = new Map<number, Entry[]>();
  profile.counters.forEach((counter, index) => {
    if (!filter.keepsTrack[counter.track] || counter.times.length === 0) return;
    const [entry, isClock] = [counterEntry(counter, index), CLOCK_COUNTERS.test(counter.name)];
    if (isClock) entry.title += ` ${profile.tracks[counter.track]!.tid ?? ""}`;
    addTo(isClock ? clocksOf : countersOf, counter.track, entry);
  });
  const processes = new Map<number | string, Process>();
  profile.tracks.forEach((track, id) => {
    const owner = track.pid ?? track.process;
    if (!processes.has(owner))
      processes.set(owner, {
        key: `p${id}`,
        tracks: [],
        threads: [],
        async: [],
        counters: [],
        clocks: [],
      });
    const process = processes.get(owner)!;
    process.tracks.push(track);
    process.clocks.push(...(clocksOf.get(id) ?? []));
    if (!lanesOf.has(id) && !countersOf.has(id)) return;
    for (const entry of entriesOfTrack(
      analysis,
      id,
      lanesOf.get(id) ?? [],
      countersOf.get(id) ?? [],
    ))
      process[entry.counter ? "counters" : track.isAsync ? "async" : "threads"].push(entry);
  });
  return [...processes.values()].filter(
    ({ threads, async, counters, clocks }) => [threads, async, counters, clocks].flat().length > 0,
  );
}

/** Tracks that belong to no process stand alone, and so does a process with only its main thread. */
function entriesOfProcess(
  { key, tracks }: Process,
  children: Entry[],
  startsFolded: boolean,
): Entry[] {
  const { pid } = tracks[0]!;
  const fullName =
    tracks.find(({ process }) => process !== "")?.process ??
    tracks.find(({ tid, isAsync }) => pid !== undefined && tid === pid && !isAsync)?.name ??
    "";
  if (pid === undefined && fullName === "") return children;
  const title = shortProcessName(fullName) || `Process ${pid}`;
  const aside = fullName === "" ? "" : String(pid ?? "");
  // Linux cuts a thread's name short.
  const main = children.find((child) => child.aside === aside && title.startsWith(child.title));
  const others = children.filter((child) => child !== main);
  // Any other track of that thread is the program that it ran before.
  const isPrelude = (other: Entry): boolean =>
    aside !== "" && other.aside === aside && other.busyTime < main!.busyTime * MINOR_SHARE;
  if (main && others.every(isPrelude)) {
    const workLanes = children.flatMap((child) => child.workLanes);
    const under = [...main.children, ...others];
    return [entryOf({ ...main, title, fullName, startsFolded, workLanes, children: under })];
  }
  return [entryOf({ key, title, aside, fullName, children, startsFolded })];
}

/** A thread that starts another program has two tracks. */
function hasOneThread({ tracks }: Process): boolean {
  return new Set(tracks.flatMap(({ tid }) => tid ?? [])).size <= 1;
}

/** True if most of the work is done by small processes that come and go, as in a build. */
function areShortLived(processes: readonly Process[], duration: number): boolean {
  let lead = 0;
  for (const { threads } of processes) {
    for (const { lane, busyTime } of threads) {
      const isBrief =
        threads.length <= 2 && lane && lane.range[1] - lane.range[0] < duration * SHORT_LIFE;
      lead += isBrief ? busyTime : -busyTime;
    }
  }
  return lead > 0;
}

export function arrangeTracks(
  analysis: Analysis,
  lanes: readonly Lane[],
  asked: TimelineState["trackOrder"],
): { roots: Entry[]; order: TimelineState["trackOrder"]; isBuild: boolean } {
  const { names } = analysis;
  const processes = gatherProcesses(analysis, lanes);
  const areMany = processes.length > FEW_PROCESSES;
  const threads = processes.flatMap((process) => process.threads);
  const isBuild = areMany && areShortLived(processes, analysis.profile.duration);
  // A few threads are all in sight in any order, and by start their arrows lead downward.
  const isSmall = processes.length === 1 && threads.length <= FEW_THREADS;
  const order =
    asked !== "auto" ? asked : isBuild || isSmall || names.extras.standings ? "start" : "busy";
  const busiest = threads.reduce((most, { busyTime }) => Math.max(most, busyTime), 0);
  const isIdle = ({ lane, busyTime }: Entry): boolean =>
    lane !== undefined && busyTime < busiest * IDLE_SHARE;
  const isMinor = ({ busyTime }: Entry): boolean => busyTime < busiest * MINOR_SHARE;
  // The outermost frames of a few samples say less than one row of their innermost.
  const isSeldomSampled = (thread: Entry): boolean =>
    threads.length > FEW_THREADS && thread.lane?.table.kind === RowKind.Samples && isMinor(thread);
  // Where waits have reasons, that row is the thread's state.
  const showsStates = threads.length > 1 && Boolean(names.extras.standings);
  for (const thread of threads)
    thread.startsFolded = showsStates || isIdle(thread) || isSeldomSampled(thread);

  const shelve = (key: string, noun: string, children: Entry[], most: number): Entry[] =>
    children.length <= most
      ? children
      : [
          entryOf({
            key,
            title: formatQuantity(children.length, noun),
            children,
            startsFolded: true,
          }),
        ];
  const roots = processes.flatMap((process) => {
    const all = sorted(process.threads, order);
    const [idle, working] = [all.filter(isIdle), all.filter((thread) => !isIdle(thread))];
    const isAllIdle = idle.length > 0 && working.length === 0;
    const children = [
      ...working,
      ...(isAllIdle
        ? idle
        : shelve(
            `${process.key}i`,
            "idle threads",
            idle,
            threads.length > FEW_THREADS && !showsStates ? 2 : Infinity,
          )),
      ...shelve(`${process.key}a`, "async lanes", sorted(process.async, order), FEW_ASYNC_LANES),
      ...process.counters,
      ...shelve(`${process.key}c`, "thread clocks", process.clocks, 0),
    ];
    const hasMore = process.async.length + process.counters.length > 0;

    return entriesOfProcess(
      process,
      children,
      showsStates
        ? hasOneThread(process)
        : (isAllIdle && !hasMore) ||
            (areMany && all.every(isMinor)) ||
            (isBuild && hasOneThread(process)),
    );
  });
  // What belongs to no process keeps the order that it was given there.
  return { roots: processes.length > 1 ? sorted(roots, order) : roots, order, isBuild };
}
