// Draws the bands of the timeline that are in sight, and the arrows over them.
import { clamp } from "../../../shared/clamp";
import { formatQuantity } from "../../../shared/units";
import { firstIndex } from "../../analysis/sorted";
import type { Range } from "../../analysis/vocabulary";
import { RowKind } from "../../data/profile";
import type { Arrow } from "../../layout/timeline/arrows";
import { type Band, Fold, type Placed } from "../../layout/timeline/bands";
import { placeBridges } from "../../layout/timeline/bridges";
import type { BoxTest } from "../../layout/timeline/finding";
import { type Box, INNERMOST, type Lane } from "../../layout/timeline/lane";
import type { Sight } from "../../layout/timeline/sight";
import type { Entry } from "../../layout/timeline/tracks";
import { drawBoxes, type Emphasis } from "../boxes";
import { drawRange, stepsPath } from "../charts";
import { drawNotice, hexOf, ROW, roundedBox, type Surface } from "../surface";
import type { TimelineColors } from "./colors";
import { drawHeading } from "./headings";

export interface TimelineScene {
  sight: Sight;
  colors: TimelineColors;
  emphasis: Emphasis;
  matches: BoxTest | undefined;
  chosen: Box | undefined;
  /** The track that the keys act on. */
  current: Entry | undefined;
  /** The selected range of time. */
  range: Range | undefined;
  /** Those of the chosen box, and the others. */
  arrows: readonly [strong: readonly Arrow[], faint: readonly Arrow[]];
}

/** Pixels across each step of a group's summary. */
const SUMMARY_STEP = 3;
/** Instants nearer to one another than this many pixels share a mark. */
export const INSTANT_WIDTH = 4;

/** No name has this index. */
const NO_LABEL = -1;

/** Cut off just out of sight. */
function pixelsOf(sight: Sight, [start, end]: Range): Range {
  const cut = (time: number): number => clamp(sight.xOf(time), 0, sight.width + 9);
  return [cut(start), cut(end)];
}

function busyShares({ window, laneWidth, pixelTime }: Sight, lanes: readonly Lane[]): Float64Array {
  const shares = new Float64Array(Math.ceil(laneWidth / SUMMARY_STEP));
  const end = window[0] + shares.length * SUMMARY_STEP * pixelTime;
  for (const lane of lanes) lane.addBusyShares([window[0], end], shares);
  return shares;
}

/** How busy a group's threads are together. The scale is one thread, unless more ran at once. */
function drawSummary(surface: Surface, sight: Sight, { entry, fold }: Band, y: number): void {
  const { theme } = surface;
  surface.rect(sight.headingWidth, y, surface.width, ROW - 1, theme.panel);
  const shares = busyShares(sight, entry.workLanes);
  const most = shares.reduce((a, b) => Math.max(a, b), 1);
  const heights = shares.map((share) => Math.ceil((share / most) * (ROW - 4) - 1e-6));
  surface.path(stepsPath(sight.headingWidth, y + ROW - 1, SUMMARY_STEP, heights), {
    fill: fold === Fold.Folded ? theme.faint : theme.mark,
    opacity: 0.7,
  });
}

/** A bucket of rounded times is as pale as its thread was idle in it. */
function veilBuckets(surface: Surface, sight: Sight, lane: Lane, y: number, height: number): void {
  const { starts, ends, shares } = lane.stretches;
  const veils = ["", "", "", ""];
  let [left, last] = [0, veils.length];
  for (let x = sight.headingWidth; x <= surface.width + 1; x++) {
    const time = sight.timeAt(x);
    const bucket = firstIndex(ends.length, (at) => ends[at]! > time);
    const isIn = x <= surface.width && starts[bucket]! < time + sight.pixelTime;
    const step = isIn ? Math.round(shares![bucket]! * veils.length) : veils.length;
    if (step === last) continue;
    if (last < veils.length) veils[last] += `M${left} ${y}H${x}v${height}H${left}z`;
    [left, last] = [x, step];
  }
  veils.forEach((data, step) =>
    surface.path(data, { fill: surface.theme.paper, opacity: 0.68 - step * 0.17 }),
  );
}

function drawInstants(
  surface: Surface,
  { sight, colors, matches }: TimelineScene,
  lane: Lane,
  y: number,
): void {
  const { starts, rows } = lane.stretches;
  const marks = new Map<string, string>([[surface.theme.line, ""]]);
  const firstFrom = (x: number): number =>
    firstIndex(rows.length, (at) => starts[at]! >= sight.timeAt(x));
  for (
    let at = firstFrom(sight.headingWidth - INSTANT_WIDTH);
    sight.xOf(starts[at]!) <= surface.width;
  ) {
    const x = sight.xOf(starts[at]!);
    const next = Math.max(firstFrom(x + INSTANT_WIDTH), at + 1);
    while (matches && at < next && !matches(lane, rows[at]!)) at++;
    const fill =
      at < next ? hexOf(colors.ofNode(lane.nesting.nodeOf(rows[at]!), true)) : surface.theme.line;
    marks.set(fill, `${marks.get(fill) ?? ""}M${x.toFixed(1)} ${y + 4}l4.5 5.5l-4.5 5.5l-4.5-5.5z`);
    at = next;
  }
  for (const [fill, data] of marks)
    surface.path(data, {
      fill,
      stroke: fill === surface.theme.line ? undefined : surface.theme.faint,
      width: 0.5,
    });
}

/** Each pixel shows the highest reading in it, so that no peak is lost between two. */
function drawCounter(surface: Surface, sight: Sight, { entry, height }: Band, y: number): void {
  const { times, values, bounds } = entry.counter!;
  let next = firstIndex(times.length, (at) => times[at]! > sight.window[0]);
  const heights = Float64Array.from({ length: sight.laneWidth }, (_, x) => {
    let value = values[next - 1] ?? -Infinity;
    for (const end = sight.window[0] + (x + 1) * sight.pixelTime; times[next]! < end; next++)
      value = Math.max(value, values[next]!);
    const share = (value - bounds[0]) / (bounds[1] - bounds[0] || 1);
    return value === -Infinity ? 0 : 1 + Math.round(share * (height * ROW - 6));
  });
  surface.path(stepsPath(sight.headingWidth, y + height * ROW - 1, 1, heights), {
    fill: surface.theme.accent,
    opacity: 0.35,
  });
}

function drawLanes(surface: Surface, scene: TimelineScene, layer: readonly Placed[]): void {
  const { sight, colors, emphasis, matches } = scene;
  const { tree, names } = sight.timeline.analysis;
  // The bands of a layer are whole rows apart.
  const first = layer[0]!.top + Math.max(Math.floor(-layer[0]!.top), 0);
  const end = Math.min(layer.at(-1)!.top + layer.at(-1)!.band.height, surface.height / ROW);
  const rows = Math.ceil(end - first - 1e-6);
  // Outlines around all the chosen name's boxes would hide the chosen one.
  drawBoxes(
    surface,
    Math.round((first + 1) * ROW),
    rows,
    names,
    scene.chosen ? { ...emphasis, chosen: undefined } : emphasis,
    (add) => {
      for (const { band, top } of layer) {
        const { lane } = band.entry;
        if (!lane || lane.table.kind === RowKind.Instants) continue;
        const x = sight.headingWidth;
        const topRow = Math.round(top - first);
        const levels =
          band.fold === Fold.Folded ? INNERMOST : Math.max(Math.min(band.height, rows - topRow), 0);
        placeBridges(lane, sight.window, sight.laneWidth, levels, (item, level, edges) => {
          const node = lane.nesting.nodeOf(item);
          const color = colors.ofNode(node, levels === INNERMOST);
          const isMatch = matches?.(lane, item);
          const row = topRow + level;
          const isBridged = edges.length > 2;
          const fill = isBridged ? colors.paleOf(color) : color;
          // In a row of states, the colour tells the reason, and the label who waits.
          const named =
            levels === INNERMOST ? (sight.timeline.waits.waiters?.[node] ?? node) : node;
          add(row, x + edges[0]!, x + edges.at(-1)!, tree.name[named]!, fill, false, isMatch);
          for (let at = 0; isBridged && at < edges.length; at += 2)
            add(row, x + edges[at]!, x + edges[at + 1]!, NO_LABEL, color, false, isMatch);
        });
      }
    },
  );
}

function drawChosen(
  surface: Surface,
  { sight, chosen }: TimelineScene,
  layer: readonly Placed[],
): void {
  if (!chosen) return;
  const entry = sight.timeline.entryOf(chosen.lane);
  const placed = layer.find(({ band }) => band.entry === entry);
  if (!placed) return;
  const y = Math.round((placed.top + 1 + Math.min(chosen.level, placed.band.height - 1)) * ROW);
  const [left, right] = pixelsOf(sight, chosen.range);
  const outline =
    chosen.lane.table.kind === RowKind.Instants
      ? `M${left} ${y + 2}l6.5 7.5l-6.5 7.5l-6.5-7.5z`
      : roundedBox(left - 0.5, y, Math.max(right - left, 3), ROW - 1, 1);
  surface.path(outline, { stroke: surface.theme.paper, width: 4 });
  surface.path(outline, { stroke: surface.theme.ink, width: 2 });
}

function drawArrows(surface: Surface, { sight, arrows: [strong, faint] }: TimelineScene): void {
  const { theme } = surface;
  for (const arrows of [faint, strong]) {
    let [lines, heads] = ["", ""];
    for (const points of arrows.map((arrow) => sight.curveOf(arrow))) {
      lines += `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
      const [x, y] = points.at(-1)!;
      heads += `M${x.toFixed(1)} ${y}${arrows === strong ? "l-8-4.5v9z" : "l-5-3v6z"}`;
    }
    if (lines === "") continue;
    const [color, opacity] = arrows === strong ? [theme.accent, 1] : [theme.ink, 0.45];
    if (arrows === strong) surface.path(lines, { stroke: theme.paper, width: 4, opacity: 0.7 });
    surface.path(lines, { stroke: color, opacity, width: arrows === strong ? 2 : 1 });
    surface.path(heads, { fill: color, opacity });
  }
}

function drawLayer(surface: Surface, scene: TimelineScene, layer: readonly Placed[]): void {
  const { sight } = scene;
  // From a thread's first sample to its last, so that one that seldom runs still reads as one bar.
  for (const { band, top } of layer) {
    if (band.entry.lane?.table.kind !== RowKind.Samples) continue;
    const [left, right] = pixelsOf(sight, band.entry.lane.range);
    surface.rect(left, Math.round((top + 1) * ROW) + 9, right - left, 2, surface.theme.line);
  }
  drawLanes(surface, scene, layer);
  for (const { band, top } of layer) {
    const [{ lane, counter }, y] = [band.entry, Math.round((top + 1) * ROW)];
    if (counter) drawCounter(surface, sight, band, y);
    else if (!lane) drawSummary(surface, sight, band, y);
    else if (lane.table.kind === RowKind.Instants) drawInstants(surface, scene, lane, y);
    else if (lane.stretches.shares) veilBuckets(surface, sight, lane, y, band.height * ROW);
  }
  drawChosen(surface, scene, layer);
}

export function drawTimeline(surface: Surface, scene: TimelineScene): void {
  const { sight, range, current } = scene;
  const { theme, width } = surface;
  const [scrolling = [], fixed = []] = sight.layers;
  const coveredRows = fixed.reduce((rows, { band }) => rows + band.height, 1);
  const drawHeadings = (layer: readonly Placed[], leastY: number): void => {
    for (const { band, top } of layer)
      drawHeading(
        surface,
        sight,
        band,
        Math.round((top + 1) * ROW),
        leastY,
        band.entry === current,
      );
  };
  const ticks = sight.ticks();
  for (const [x] of ticks) surface.rect(x, 0, 1, sight.yOf(sight.bands.rows), theme.line, 0.5);
  if (scrolling.length > 0) drawLayer(surface, scene, scrolling);
  surface.rect(0, 0, width, coveredRows * ROW, theme.paper);
  if (fixed.length > 0) drawLayer(surface, scene, fixed);
  drawArrows(surface, scene);
  if (range) drawRange(surface, range, sight.wideWindow, ROW);
  surface.rect(0, 0, sight.headingWidth, surface.height, theme.paper);
  drawHeadings(scrolling, coveredRows * ROW);
  drawHeadings(fixed, ROW);

  if (sight.fixedHeight > 0) surface.rect(0, ROW + sight.fixedHeight - 1, width, 2, theme.mark);
  surface.rect(0, 0, width, ROW, theme.paper);
  surface.rect(0, ROW - 1, width, 1, theme.line);
  for (const [x, label] of ticks) {
    surface.rect(x, 4, 1, ROW - 4, theme.line);
    surface.text(label, x + 5, ROW / 2, { color: theme.faint, size: 11 });
  }
  if (sight.bands.rows === 0) drawNotice(surface, "Nothing in this selection");
  if (range && range[1] < Infinity)
    surface.text(`${formatQuantity(range[1] - range[0], "ns")} selected`, 6, ROW / 2, {
      color: theme.accent,
      size: 11,
    });
}
