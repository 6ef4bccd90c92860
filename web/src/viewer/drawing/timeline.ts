// Draws the bands of the timeline that are in sight.
import { formatQuantity } from "../../shared/units";
import type { Analysis } from "../analysis/analyzer";
import { firstIndex } from "../analysis/sorted";
import type { Range } from "../analysis/vocabulary";
import type { Extras } from "../data/page";
import { RowKind } from "../data/profile";
import { type Band, bandsIn } from "../layout/bands";
import { valueAt } from "../layout/window";
import { drawBoxes, type Emphasis } from "./boxes";
import { drawArea, pixelOf } from "./charts";
import { colorOfFrame } from "./frame_colors";
import { ROW, type Surface } from "./surface";
import { measureText } from "./text";

export interface TimelineScene {
  analysis: Analysis;
  extras: Extras;
  bands: readonly Band[];
  window: Range;
  emphasis: Emphasis;
  /** The chosen span's table and row. */
  event: readonly number[];
}

function drawHeading(
  surface: Surface,
  { track, shownLevels }: Band & { kind: "heading" },
  y: number,
): void {
  const { theme, width } = surface;
  surface.rect(0, y, width, ROW - 1, theme.panel);
  const isWhole = shownLevels === track.levels;
  if (track.levels > 1)
    surface.path(isWhole ? `M7 ${y + 7}h8l-4 6z` : `M8 ${y + 6}v8l6-4z`, { fill: theme.faint });
  surface.text(track.title, 20, y + ROW / 2, { color: theme.ink, isBold: true });
  const asides = [
    track.process === track.title ? "" : track.process,
    isWhole ? "" : `${shownLevels} of ${track.levels} levels`,
  ];
  surface.text(
    asides.filter(Boolean).join(" · "),
    30 + measureText(track.title, { isBold: true }),
    y + ROW / 2,
    { color: theme.faint },
  );
}

function drawInstants(
  surface: Surface,
  { table, rows }: Band & { kind: "instants" },
  y: number,
  window: Range,
): void {
  const firstFrom = (x: number): number =>
    firstIndex(
      rows.length,
      (index) => table.time[rows[index]!]! >= valueAt(window, x / surface.width),
    );
  let diamonds = "";
  for (let x = -4, index; x <= surface.width && (index = firstFrom(x)) < rows.length; x += 3) {
    x = Math.max(x, pixelOf(table.time[rows[index]!]!, window, surface.width));
    if (x <= surface.width) diamonds += `M${x.toFixed(1)} ${y + 4}l5 5.5l-5 5.5l-5-5.5z`;
  }
  surface.path(diamonds, { fill: surface.theme.faint });
}

function drawCounter(
  surface: Surface,
  { counter, range, height }: Band & { kind: "counter" },
  y: number,
  window: Range,
): void {
  const { times, values, name, unit } = counter;
  const heights = Float64Array.from({ length: Math.floor(surface.width) }, (_, x) => {
    const time = valueAt(window, (x + 1) / surface.width);
    const value = values[firstIndex(times.length, (index) => times[index]! >= time) - 1];
    return value === undefined
      ? 0
      : 1 + ((value - range[0]) / (range[1] - range[0] || 1)) * (height * ROW - 5);
  });
  drawArea(surface, heights, y + height * ROW - 1, surface.theme.accent, 0.25);
  surface.text(`${name} · up to ${formatQuantity(range[1], unit)}`, 20, y + ROW / 2, {
    color: surface.theme.ink,
    size: 11,
  });
}

/** The bands' first row lies at `top`, which is negative once it has scrolled out of sight. */
export function drawTimeline(
  surface: Surface,
  top: number,
  { analysis, extras, bands, window, emphasis, event }: TimelineScene,
): void {
  const firstRow = Math.max(Math.floor(-top / ROW), 0);
  const rows = Math.ceil(surface.height / ROW) + 1;
  const visible = bandsIn(bands, firstRow, firstRow + rows);
  drawBoxes(surface, top + firstRow * ROW, rows, analysis.names, emphasis, (add) => {
    for (const band of visible) {
      if (band.kind !== "lane") continue;
      const { lane } = band;
      const chosenSpan =
        lane.table.kind === RowKind.Spans && lane.table.index === event[0] ? event[1] : undefined;
      lane.place(
        window,
        Math.floor(surface.width),
        Math.min(band.height, firstRow + rows - band.top),
        (item, level, left, right) => {
          const node = lane.nodeOf(item);
          add(
            band.top + level - firstRow,
            left,
            right,
            analysis.tree.name[node]!,
            colorOfFrame(extras, analysis.tree.frame[node]!),
            item === chosenSpan,
          );
        },
      );
    }
  });
  for (const band of visible) {
    const y = top + band.top * ROW;
    if (band.kind === "heading") drawHeading(surface, band, y);
    if (band.kind === "instants") drawInstants(surface, band, y, window);
    if (band.kind === "counter") drawCounter(surface, band, y, window);
  }
}
