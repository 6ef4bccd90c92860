// What the timeline shows, without a browser.
import { describe, expect, test } from "vitest";
import { compileQuery } from "../../web/src/shared/query";
import { Analyzer } from "../../web/src/viewer/analysis/analyzer";
import { RowKind } from "../../web/src/viewer/data/profile";
import { Bands } from "../../web/src/viewer/layout/timeline/bands";
import { placeBridges } from "../../web/src/viewer/layout/timeline/bridges";
import { Durations } from "../../web/src/viewer/layout/timeline/durations";
import { Found, searchTest } from "../../web/src/viewer/layout/timeline/finding";
import type { Box, Lane } from "../../web/src/viewer/layout/timeline/lane";
import { Timeline } from "../../web/src/viewer/layout/timeline/timeline";
import { shortProcessName } from "../../web/src/viewer/layout/timeline/tracks";
import { readState } from "../../web/src/viewer/state/view_state";
import { dataOf, SERVER, SPANS, writePage } from "../support/page";
import { flamekit } from "../support/run";

const MS = 1e6;

async function load(input: string, query = "", ...args: string[]) {
  const page = await dataOf(writePage(input, ...args));
  const state = readState(query, { ...readState(""), by: page.profile.defaultRoot });
  const analysis = new Analyzer(page).analyze(state);
  const rootNames = analysis.names.roots[state.by];
  const timeline = new Timeline(analysis, page, { rootNames, order: state.trackOrder });
  const nameOf = ({ node }: Box) => analysis.names.text(analysis.tree.name[node]!);
  const boxesOf = (lane: Lane) => {
    const boxes: Box[] = [];
    lane.forEachBox((item, stretch) => boxes.push(lane.boxOf(item, stretch)));
    return boxes;
  };
  const bands = new Bands(timeline, state, timeline.openLevels).all;
  const headings = bands.map(
    ({ entry, indent }) => " ".repeat(indent) + `${entry.title} ${entry.aside}`.trim(),
  );
  return { timeline, analysis, nameOf, boxesOf, bands, headings };
}

/** `perf script` text. Without a period, samples only count. */
const perf = (samples: (readonly [thread: string, ms: number, stack: string])[], period = "") =>
  samples
    .sort((a, b) => a[1] - b[1])
    .map(([thread, ms, stack]) => {
      const frames = stack.split(";").map((name) => `\t1 ${name} (/bin/app)\n`);
      return `${thread} ${(100 + ms / 1000).toFixed(6)}: ${period} cpu-clock:\n${frames.reverse().join("")}\n`;
    })
    .join("");
/** Of the first lane: each one's level and edges. */
function bridgesOf({ lanes }: Timeline, end: number, width: number) {
  const bridges: string[] = [];
  placeBridges(lanes[0]!, [0, end], width, 2, (_, level, edges) =>
    bridges.push(`${level}: ${edges.join(" ")}`),
  );
  return bridges.sort();
}
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

describe("headings", () => {
  test.each([
    ["/usr/lib/chromium/chromium --type=renderer --lang=en-US", "chromium renderer"],
    ["cc1plus -quiet -D_GNU_SOURCE src/parse.cpp -o /tmp/cc1.s", "cc1plus parse.cpp"],
    ["g++ a.o b.o -o app", "g++"],
    ["python3 tools/train.py", "python3 train.py"],
    ["/Applications/Code.app/Contents/MacOS/Code Helper --type=gpu", "Code Helper gpu"],
    ["C:\\Program Files\\App\\app.exe --silent", "app.exe"],
    ["GPU Process", "GPU Process"],
    ["kworker/0:1", "kworker/0:1"],
    ["Service: network.mojom.NetworkService", "Service: network.mojom.NetworkService"],
  ])("the process %s is called %s", (name, short) => {
    expect(shortProcessName(name)).toBe(short);
  });

  const CROWD = JSON.stringify([
    { ph: "M", pid: 1, name: "process_name", args: { name: "/bin/shop --port 80" } },
    { ph: "M", pid: 2, name: "process_name", args: { name: "cron" } },
    { ph: "X", pid: 1, tid: 5, name: "early", ts: 0, dur: 500 },
    { ph: "X", pid: 1, tid: 40, name: "long", ts: 100, dur: 9000 },
    { ph: "C", pid: 1, tid: 40, name: "thread_time", ts: 0, args: { thread_time: 1 } },
    ...times(12, (index) => ({ ph: "X", pid: 1, tid: 100 + index, name: "nap", ts: 50, dur: 1 })),
    { ph: "b", pid: 1, cat: "net", id: 1, name: "fetch", ts: 0 },
    { ph: "e", pid: 1, cat: "net", id: 1, name: "fetch", ts: 70 },
    { ph: "X", pid: 2, tid: 5, name: "tick", ts: 10, dur: 1 },
  ]);

  test("threads lie under their process, and what is idle starts folded", async () => {
    expect((await load(CROWD)).headings).toEqual([
      "shop 1",
      " Thread 40",
      " Thread 5",
      " 12 idle threads",
      " fetch async",
      " 1 thread clock",
      "cron 2",
    ]);
  });

  test.each([
    ["come and go", (index: number) => index * 100, "cc 1", 1],
    ["all run throughout", () => 0, "cc 10", 2],
  ])("ten processes that %s", async (_, startOf, first, rowsOfFirst) => {
    const events = times(10, (index) =>
      [
        { ph: "M", name: "thread_name", args: { name: "cc" } },
        { ph: "X", name: "main", ts: startOf(index), dur: 100 + index },
        { ph: "X", name: "parse", ts: startOf(index), dur: 50 },
      ].map((event) => ({ ...event, pid: index + 1, tid: index + 1 })),
    );
    const { headings, bands } = await load(JSON.stringify(events.flat()));
    expect([headings.length, headings[0], bands[0]!.height]).toEqual([10, first, rowsOfFirst]);
  });

  test("a job of a build is one row, even if it was sampled before it started its program", async () => {
    const samples = times(10, (job) => [
      [`make ${job + 1}/${job + 1}`, job * 100, "main;execve"] as const,
      ...times(20, (ms) => [`cc ${job + 1}/${job + 1}`, job * 100 + ms + 1, "main;parse"] as const),
    ]);
    const { bands } = await load(perf(samples.flat(), "1000000"));
    expect(bands.map(({ height }) => height)).toEqual(times(10, () => 1));
  });

  test("a few threads of one process come by start", async () => {
    const spans = [10, 20].map((dur, ts) => ({
      ph: "X",
      pid: 1,
      tid: ts + 2,
      name: "gc",
      ts,
      dur,
    }));
    const { headings } = await load(JSON.stringify(spans));
    expect(headings).toEqual(["Process 1", " Thread 2", " Thread 3"]);
  });

  test.each([
    ["track-order=start", ["shop 1", " Thread 5", " Thread 40"]],
    ["track-order=name", ["cron 2", "shop 1", " Thread 5", " Thread 40"]],
    ["all-tracks=folded&track-order=name", ["cron 2", " Thread 5", "shop 1"]],
    ["pins=nothing&folds=nothing.7", ["shop 1", " Thread 40"]],
  ])("%s", async (query, first) => {
    expect((await load(CROWD, query)).headings.slice(0, first.length)).toEqual(first);
  });
});

describe("samples", () => {
  /** Where each lane ends in the trace that the command line writes, in ms. */
  function writtenEnds(input: string) {
    const { traceEvents } = JSON.parse(flamekit(["--to", "chrome-trace"], { input }).out) as {
      traceEvents: { ph: string; tid: number; ts: number }[];
    };
    const origin = Math.min(...traceEvents.filter(({ ph }) => ph === "B").map(({ ts }) => ts));
    const ends = new Map(
      traceEvents.filter(({ ph }) => ph === "E").map(({ tid, ts }) => [tid, ts - origin]),
    );
    return [...ends.values()].map((end) => Math.round(end / 1000)).sort((a, b) => a - b);
  }
  const drawnEnds = ({ lanes }: Timeline) =>
    lanes.map(({ range }) => Math.round(range[1] / MS)).sort((a, b) => a - b);

  test.each([
    ["periods", "1000000", 0.02],
    ["counts", "", 0.02],
    ["periods, evenly staggered", "1000000", 0.33],
  ])("the idle task of three CPUs takes three lanes, with %s", async (_, period, stagger) => {
    const input = perf(
      [
        ...times(
          300,
          (index) =>
            ["swapper 0/0", Math.floor(index / 3) + (index % 3) * stagger, "idle"] as const,
        ),
        ...times(100, (index) => ["app 7/7", index, "work"] as const),
      ],
      period,
    );
    const { timeline, headings } = await load(input);
    for (const ends of [drawnEnds(timeline), writtenEnds(input)]) {
      expect(ends).toHaveLength(4);
      for (const end of ends) expect(Math.abs(end - 100)).toBeLessThanOrEqual(1);
    }
    expect(headings).toEqual(["app 7", "swapper 0"]);
  });

  test("one of a thread that mostly sleeps is as wide as the interval", async () => {
    const input = perf([
      ...times(10, (index) => ["app 7/7", index * 10, "work"] as const),
      ...times(20, (index) => ["timer 7/8", index * index * 20 + index * 100, "tick"] as const),
    ]);
    const { timeline } = await load(input);
    expect(timeline.lanes.map(({ busyTime }) => busyTime / MS)).toEqual([100, 200]);
    expect(drawnEnds(timeline)).toEqual([100, 9130]);
    expect(writtenEnds(input)).toEqual([100, 9130]);
  });

  test.each([
    "",
    "granularity=module",
    "rename=poll|nanosleep=work",
    "prune-from=main",
    "hide=poll",
  ])("a wait is not busy time, unless it has called something, under '%s'", async (query) => {
    const stacks = ["main;poll", "main;poll;handle", "main;work", "main;nanosleep"];
    const { timeline } = await load(
      perf(stacks.map((stack, ms) => ["app 7/7", ms, stack] as const)),
      query,
    );
    expect(timeline.lanes.map(({ busyTime }) => busyTime / MS)).toEqual([2]);
  });

  test("those of one frame are joined across short gaps, and not across other samples", async () => {
    const samples = [
      [0, "main;f"],
      [5, "main;f"],
      [10, "main"],
      [15, "main;f"],
      [50, "main;f"],
    ] as const;
    const { timeline } = await load(
      perf(
        samples.map((sample) => ["app 7/7", ...sample] as const),
        "1000000",
      ),
    );
    expect(bridgesOf(timeline, 100 * MS, 100)).toEqual([
      "0: 0 1 5 6 10 11 15 16",
      "0: 50 51",
      "1: 0 1 5 6",
      "1: 15 16",
      "1: 50 51",
    ]);
  });

  test("a filter leaves gaps, and widens nothing", async () => {
    const { timeline } = await load(SERVER, "metric=samples&focus=walk");
    expect(timeline.lanes.map(({ busyTime }) => busyTime / MS)).toEqual([1000]);
  });

  test("rounded times give each bucket one stack, and say how busy it was", async () => {
    const stacks = ["main;rare", "main;usual", "main;usual", "main;usual"];
    const samples = times(
      4000,
      (index) => ["app 7", Math.floor(index / 4) * 10 + (index % 4), stacks[index % 4]!] as const,
    );
    const { timeline, analysis, boxesOf, nameOf } = await load(
      perf(samples, "1000000"),
      "",
      "--page-events",
      "2500",
    );
    const [lane] = timeline.lanes;
    expect(analysis.profile.grain).toBe(10 * MS);
    expect(boxesOf(lane!).map((box) => [nameOf(box), ...box.range])).toEqual([
      ["main", 0, 10_000 * MS],
      ["usual", 0, 10_000 * MS],
    ]);
    expect(lane!.busyTime / MS).toBeCloseTo(4000);
  });
});

test.each([
  ["", "sleep gc"],
  ["rename=sleep=nap", "nap gc"],
  ["granularity=module", "eio.suspend runtime"],
])("a suspension and all inside it are waits, under '%s'", async (query, wanted) => {
  const spans = [
    { name: "run", cat: "eio", ts: 0, dur: 100 },
    { name: "sleep", cat: "eio.suspend", ts: 10, dur: 50 },
    { name: "gc", cat: "runtime", ts: 20, dur: 5 },
    { name: "gc", cat: "runtime", ts: 70, dur: 5 },
  ].map((span) => ({ ph: "X", pid: 1, tid: 1, ...span }));
  const { timeline, boxesOf, nameOf } = await load(JSON.stringify(spans), query);
  const waits = boxesOf(timeline.lanes[0]!).filter(({ node }) =>
    timeline.waits.hasNode(node, false),
  );
  expect(waits.map(nameOf).join(" ")).toBe(wanted);
});

test("a long span keeps its length where times are rounded", async () => {
  const spans = [
    { name: "long", ts: 0, dur: 600_000 },
    ...times(4000, (index) => ({ name: "short", ts: 800_000 + index * 50, dur: 25 })),
  ].map((span) => ({ ph: "X", pid: 1, tid: 1, ...span }));
  const { timeline, boxesOf, nameOf } = await load(
    JSON.stringify(spans),
    "",
    "--page-events",
    "1000",
  );
  const [lane] = timeline.lanes;
  expect(boxesOf(lane!).map((box) => [nameOf(box), ...box.range])).toEqual([
    ["long", 0, 600 * MS],
    ["short", 800 * MS, 1000 * MS],
  ]);
  expect(lane!.busyTime / MS).toBeCloseTo(700);
});

describe("boxes", () => {
  test.each([
    ["", "request@0 query@1 request@0 query@1"],
    ["by=thread", "request@0 query@1 request@0 query@1"],
    ["hide=request", "query@0 query@0"],
    ["hide=query&by=process", "request@0 request@0"],
    ["show-from=query", "query@0 query@0"],
    ["prune-from=request", "request@0 request@0"],
    ["root-label=path", "request@0 query@1 request@0 query@1"],
    ["rename=query=ask", "request@0 ask@1 request@0 ask@1"],
    ["focus=query", "request@0 query@1 request@0 query@1"],
  ])("spans under %s", async (query, wanted) => {
    const { timeline, boxesOf, nameOf } = await load(SPANS, query);
    const front = timeline.lanes.find((lane) => timeline.entryOf(lane).title === "front")!;
    expect(
      boxesOf(front)
        .map((box) => `${nameOf(box)}@${box.level}`)
        .join(" "),
    ).toBe(wanted);
  });

  test.each([
    ["", 200],
    ["focus=query", 200],
    ["hide=query", 400],
  ])("a span's self time under '%s'", async (query, wanted) => {
    const { timeline, boxesOf } = await load(SPANS, query);
    const lane = timeline.lanes[0]!;
    expect(lane.selfTime(boxesOf(lane)[0]!)).toBe(wanted * 1000);
  });

  test("a span that a filter cuts in two is still one", async () => {
    const { timeline } = await load(SPANS, "label=path=/cart");
    expect(bridgesOf(timeline, MS, 1000)).toEqual(["0: 0 100 300 400"]);
  });

  const SAME_TIMES = perf(times(9, (index) => ["app 7/7", index >> 1, `main;f${index}`] as const));

  test.each([SPANS, SERVER, SAME_TIMES])(
    "each is found by its id, its neighbours and its pixels (%#)",
    async (input) => {
      const { timeline, boxesOf } = await load(input);
      for (const lane of timeline.lanes) {
        const boxes = boxesOf(lane);
        for (const box of boxes) {
          const peers = boxes.filter(({ level }) => level === box.level);
          expect(timeline.boxOfId(box.id)?.range).toEqual(box.range);
          expect(lane.beside(box, 1)?.id).toBe(peers[peers.indexOf(box) + 1]?.id);
          expect(lane.beside(box, -1)?.id).toBe(peers[peers.indexOf(box) - 1]?.id);
        }
        const pixelTime = timeline.whole[1] / 333;
        lane.place(timeline.whole, 333, 2, (item, level, left, right) => {
          for (let x = left; x < right; x++)
            expect(lane.boxAt(x * pixelTime, pixelTime, level)?.item).toBe(item);
        });
      }
    },
  );

  test("busy shares add up to the busy time", async () => {
    const { timeline } = await load(SPANS);
    const shares = new Float64Array(4);
    for (const lane of timeline.lanes
      .filter(({ table }) => table.kind === RowKind.Spans)
      .slice(0, 1))
      lane.addBusyShares(timeline.whole, shares);
    expect([...shares]).toEqual([1, 0.6, 0.6, 1]);
  });

  test.each([
    [SPANS, "re", undefined, "request request ready"],
    [SPANS, "/pay", undefined, "request"],
    [SPANS, "rows", undefined, "query query"],
    [SPANS, "u", [0.35 * MS, 0.5 * MS], "request flush"],
    [SERVER, "walk", [0, 100 * MS], "walk walk"],
  ] as const)("a search finds names and arguments (%#)", async (input, text, range, wanted) => {
    const { timeline, analysis, nameOf } = await load(input);
    const query = compileQuery(text, false);
    const found = new Found(
      timeline.lanes,
      range,
      searchTest(timeline, query, analysis.names.matching(query)),
    );
    const boxes = times(found.count, (index) => found.at(index)!);
    expect(boxes.map(nameOf).join(" ")).toBe(wanted);
    expect(boxes.map((box) => found.indexOf(box))).toEqual([...boxes.keys()]);
  });
});

test("percentiles are spans that ran, and the histogram holds each span once", () => {
  const lengths = Float64Array.from([1000, 0, ...times(98, (index) => 99 - index)]);
  const durations = new Durations(lengths);
  expect([0, 50, 90, 99, 100].map((percent) => lengths[durations.atPercentile(percent)])).toEqual([
    0, 50, 90, 99, 1000,
  ]);
  expect(durations.histogram(4).map(({ members }) => members.length)).toEqual([5, 26, 68, 1]);
});
