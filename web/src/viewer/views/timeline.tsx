// Processes, threads and fibers side by side over time.
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import { firstIndex } from "../analysis/sorted";
import type { Range } from "../analysis/vocabulary";
import { eventFacts } from "../components/event_details";
import { type Fact, Facts, Heading } from "../components/figures";
import { isCommandKey, useListener, useOffer } from "../components/hooks";
import { acrossWindow, useRangeDrag } from "../components/range_drag";
import { type Spot, Stage } from "../components/stage";
import type { Viewer } from "../components/viewer";
import { RowKind, type RowTable } from "../data/profile";
import { drawRange, drawTimeAxis } from "../drawing/charts";
import { ROW, type Surface } from "../drawing/surface";
import { drawTimeline } from "../drawing/timeline";
import { type Band, bandsIn, stackBands, type TrackContents, tracksOf } from "../layout/bands";
import type { LaneBox } from "../layout/lanes";
import { panned, valueAt, within, zoomed } from "../layout/window";
import { describeRange, rangeBetween } from "../state/ranges";
import { Minimap } from "./minimap";

/** Of several tracks, each starts with no more, so that they can be seen side by side. */
const FIRST_LEVELS = 14;
const LEAST_WINDOW = 10;

type Hit = LaneBox & { table: RowTable };

function hitIn(
  { analysis }: Viewer,
  band: Band | undefined,
  { x, y, width }: Spot,
  window: Range,
): Hit | undefined {
  const pixelTime = (window[1] - window[0]) / Math.floor(width);
  const time = window[0] + Math.floor(x) * pixelTime;
  if (band?.kind === "lane") {
    const box = band.lane.boxAt(time, pixelTime, Math.floor(y / ROW) - 1 - band.top);
    return box && { ...box, table: band.lane.table };
  }
  if (band?.kind !== "instants") return undefined;
  const { table, rows } = band;
  const row =
    rows[firstIndex(rows.length, (index) => table.time[rows[index]!]! >= time - 5 * pixelTime)];
  if (row === undefined || table.time[row]! > time + 5 * pixelTime) return undefined;
  return {
    table,
    row,
    node: analysis.tree.rowNodes[table.index]![row]!,
    range: [table.time[row]!, table.time[row]!],
  };
}

function describeHit(viewer: Viewer, { table, row, node, range }: Hit): VNode {
  const { tree } = viewer.analysis;
  const run: Fact[] = [
    ["Ran", describeRange(range)],
    ["For", formatQuantity(range[1] - range[0], "ns")],
  ];
  return (
    <>
      <Heading analysis={viewer.analysis} name={tree.name[node]!} frame={tree.frame[node]} />
      <Facts
        facts={
          table.kind === RowKind.Samples ? run : eventFacts(viewer, table.index, row).slice(0, 8)
        }
      />
    </>
  );
}

export function TimelineView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, emphasis, change, page } = viewer;
  const { profile, tree, filter, metricId, names } = analysis;
  const tracks = useMemo(() => tracksOf(analysis, names.roots[state.by]), [tree, filter, metricId]);
  const [opened, setOpened] = useState<ReadonlyMap<number, boolean>>(new Map());
  const [revealed, setRevealed] = useState<{ y: number }>();
  const levelsOf = ({ track, levels }: TrackContents): number => {
    const isOpen = opened.get(track);
    return isOpen === undefined ? (tracks.length > 1 ? FIRST_LEVELS : levels) : isOpen ? levels : 1;
  };
  const bands = useMemo(() => stackBands(tracks, levelsOf), [tracks, opened]);
  // The last sample lasts past the profile's last time.
  const whole: Range = useMemo(
    () => [
      0,
      bands.reduce(
        (end, band) => Math.max(end, band.kind === "lane" ? band.lane.ends.at(-1)! : 0),
        profile.duration,
      ),
    ],
    [tracks],
  );
  const window = within(state.window ?? whole, whole);
  const look = (at: Range): void => change({ window: within(at, whole) }, "window");
  const lookAt = ([start, end]: Range): void => look(zoomed([start, end], 0.5, 0.5, LEAST_WINDOW));
  const [dragged, onRangeDrag] = useRangeDrag(acrossWindow(window), (time) => change({ time }));
  const event = state.event.split(".").map((part) => parseInt(part));

  const bandAt = ({ y }: Spot): Band | undefined =>
    bandsIn(bands, Math.floor(y / ROW) - 1, Math.floor(y / ROW))[0];
  const hitAt = (spot: Spot): Hit | undefined => hitIn(viewer, bandAt(spot), spot, window);
  const choose = (hit: Hit | undefined): void =>
    viewer.choose(hit ? tree.name[hit.node]! : 0, hit && `${hit.table.index}.${hit.row}`);
  const describe = (spot: Spot): ComponentChildren => {
    const [band, hit] = [bandAt(spot), hitAt(spot)];
    if (band?.kind !== "counter") return hit && describeHit(viewer, hit);
    const { name, times, values, unit } = band.counter;
    const value =
      values[firstIndex(times.length, (index) => times[index]! > valueAt(window, spot.across)) - 1];
    return value !== undefined && <Facts facts={[[name, formatQuantity(value, unit)]]} />;
  };
  const onClick = (spot: Spot): void => {
    const band = bandAt(spot);
    if (band?.kind === "heading")
      setOpened(new Map(opened).set(band.track.track, band.shownLevels < band.track.levels));
    else choose(hitAt(spot));
  };

  /** From the chosen event, or else from the edge of the window. */
  const stepTo = (direction: 1 | -1, isWanted: (name: number) => boolean): void => {
    const from =
      profile.tables[event[0]!]?.time[event[1]!] ?? (direction > 0 ? window[0] - 1 : window[1]);
    const nearestFrom = (time: number) =>
      bands
        .flatMap((band) => (band.kind === "lane" ? [band] : []))
        .flatMap((band) =>
          [band.lane.find(time, direction, isWanted)].flatMap((box) => (box ? { band, box } : [])),
        )
        .sort((a, b) => (a.box.range[0] - b.box.range[0]) * direction)[0];
    const found = nearestFrom(from) ?? nearestFrom(-direction * Infinity);
    if (!found) return;
    const { band, box } = found;
    if (box.level >= band.height) setOpened(new Map(opened).set(band.track.track, true));
    setRevealed({ y: (band.top + box.level + 1) * ROW });
    choose({ ...box, table: band.lane.table });
    lookAt(zoomed(box.range, 0.5, 0.5, LEAST_WINDOW));
  };
  useOffer(viewer, "stepToMatch", (direction) =>
    stepTo(direction, (name) => emphasis.matches?.[name] !== 0),
  );
  useListener(globalThis, "keydown", (key: KeyboardEvent) => {
    if (key.key === "m" && isCommandKey(key))
      change({ time: rangeBetween(...window, (window[1] - window[0]) / 1000) });
  });

  const draw = (surface: Surface, scrolled: number): number => {
    drawTimeline(surface, ROW - scrolled, {
      analysis,
      extras: page.extras,
      bands,
      window,
      emphasis,
      event,
    });
    const range = dragged ?? state.time;
    if (range) drawRange(surface, range, window, ROW);
    drawTimeAxis(surface, window);
    return ((bands.at(-1)?.top ?? 0) + (bands.at(-1)?.height ?? 0) + 2) * ROW;
  };
  const openAll = (isOpen: boolean): void =>
    setOpened(new Map(tracks.map(({ track }) => [track, isOpen])));
  return (
    <section class="pane">
      <div class="bar">
        <span class="hint grow">
          W A S D or Ctrl-wheel to move · drag to select · double-click to zoom
        </span>
        <output aria-label="In sight" class="faint">
          {formatQuantity(Math.round(window[1] - window[0]), "ns")} in sight
        </output>
        <button onClick={() => change({ window: undefined })}>Show all</button>
        <button onClick={() => openAll(true)}>Expand</button>
        <button onClick={() => openAll(false)}>Collapse</button>
      </div>
      <Minimap viewer={viewer} tracks={tracks} whole={whole} window={window} onLook={look} />
      <Stage
        viewer={viewer}
        label="Timeline"
        isMain
        draw={draw}
        reveal={revealed}
        describe={describe}
        onClick={onClick}
        onDoubleClick={(spot) => hitAt(spot) && lookAt(hitAt(spot)!.range)}
        onMenu={(spot, click) => viewer.openMenu(tree.name[hitAt(spot)?.node ?? 0]!, click)}
        onDrag={(drag) =>
          drag.isShifted && !dragged
            ? look(panned(window, -drag.moved.x / drag.to.width))
            : onRangeDrag(drag)
        }
        onZoom={(factor, { across }) => look(zoomed(window, factor, across, LEAST_WINDOW))}
        onPan={(across) => look(panned(window, across))}
      />
    </section>
  );
}
