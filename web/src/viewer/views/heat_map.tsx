// Time in two directions, which shows what recurs: each column is one period, from the bottom up.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { clamp } from "../../shared/clamp";
import { formatQuantity } from "../../shared/units";
import type { Analysis } from "../analysis/analyzer";
import { binWeights, resolutionOf, topOfScale } from "../analysis/time_bins";
import type { Range } from "../analysis/vocabulary";
import { amountOf, Facts } from "../components/figures";
import { FlamePane } from "../components/flame_pane";
import { rangeAfterKey, useRangeDrag } from "../components/range_drag";
import { type Spot, Stage } from "../components/stage";
import type { Viewer } from "../components/viewer";
import { mixColors } from "../drawing/boxes";
import { colorOfHex, hexOf, type Surface } from "../drawing/surface";
import { roundStep } from "../layout/window";
import { describeRange, formatTime } from "../state/ranges";

const SHADES = 24;
const MARGIN = { left: 64, right: 96, top: 8, bottom: 24 };

interface Grid {
  period: number;
  columns: number;
  rows: number;
}

/**
 * A column is a second, as most timers count in those, unless that gives too few or too many. A cell
 * is no shorter than the profile can resolve.
 */
function gridFor(analysis: Analysis): Grid {
  const { duration } = analysis.profile;
  const leastCell = roundStep(resolutionOf(analysis) * 0.95);
  const usual = duration >= 8e9 && duration <= 300e9 ? 1e9 : roundStep(duration / 100);
  const period = Math.max(usual, 10 * leastCell);
  const rows =
    [50, 25, 20].find(
      (count) =>
        period / count >= leastCell && (period / count) % (analysis.profile.grain || 1) === 0,
    ) ?? 10;
  return { period, rows, columns: Math.floor(duration / period) + 1 };
}

function cellSize(
  { width, height }: { width: number; height: number },
  { columns, rows }: Grid,
): [number, number] {
  return [
    (width - MARGIN.left - MARGIN.right) / columns,
    (height - MARGIN.top - MARGIN.bottom) / rows,
  ];
}

function heatColor(paper: string, share: number): string {
  const warm = mixColors(colorOfHex(paper), 0xf5a623, Math.min(0.15 + share * 1.7, 1));
  return hexOf(mixColors(warm, 0xc62828, Math.max(share * 2 - 1, 0)));
}

/** Beside the cells: which colour stands for how much. */
function drawScale(surface: Surface, label: (share: number) => string): void {
  const { theme } = surface;
  const [x, bottom] = [surface.width - MARGIN.right + 12, surface.height - MARGIN.bottom];
  const step = Math.min((bottom - MARGIN.top - 6) / (SHADES + 1), 6);
  for (let shade = 0; shade <= SHADES; shade++) {
    const y = MARGIN.top + 6 + (SHADES - shade) * step;
    surface.rect(
      x,
      y,
      10,
      step + 0.5,
      shade === 0 ? theme.panel : heatColor(theme.paper, shade / SHADES),
    );
    if (shade % (SHADES / 2) === 0)
      surface.text(label(shade / SHADES), x + 15, y + step / 2, { color: theme.faint, size: 11 });
  }
}

export function HeatMapView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, change } = viewer;
  const { profile, filter, metricId } = analysis;
  const grid = useMemo(() => gridFor(analysis), [metricId]);
  const { period, columns, rows } = grid;
  const cellTime = period / rows;
  const cells = useMemo(
    () => binWeights(analysis, { count: columns * rows, length: cellTime })[0]!,
    [filter, metricId],
  );
  const hottest = useMemo(() => topOfScale(cells), [cells]);
  const cellAt = (spot: Spot): number => {
    const [width, height] = cellSize(spot, grid);
    const clamped = (value: number, count: number): number =>
      clamp(Math.floor(value), 0, count - 1);
    return (
      clamped((spot.x - MARGIN.left) / width, columns) * rows +
      clamped((spot.height - MARGIN.bottom - spot.y) / height, rows)
    );
  };
  const rangeOf = (...ends: number[]): Range => [
    Math.min(...ends) * cellTime,
    (Math.max(...ends) + 1) * cellTime,
  ];
  const select = (time: Range): void => change({ time, ...(state.base ? { view: "diff" } : {}) });
  const [dragged, onDrag] = useRangeDrag(
    ({ from, to }) => rangeOf(cellAt(from), cellAt(to)),
    select,
  );

  const draw = (surface: Surface): void => {
    const { theme } = surface;
    const [width, height] = cellSize(surface, grid);
    const bottom = surface.height - MARGIN.bottom;
    const shades = new Map<string, string>();
    cells.forEach((weight, cell) => {
      if (cell * cellTime > profile.duration) return;
      const color =
        weight === 0
          ? theme.panel
          : heatColor(theme.paper, Math.ceil(Math.min(weight / hottest, 1) * SHADES) / SHADES);
      const [x, y] = [
        Math.round(MARGIN.left + Math.floor(cell / rows) * width),
        Math.round(bottom - ((cell % rows) + 1) * height),
      ];
      const [right, below] = [
        Math.round(MARGIN.left + (Math.floor(cell / rows) + 1) * width) - (width > 5 ? 1 : 0),
        Math.round(bottom - (cell % rows) * height),
      ];
      shades.set(color, `${shades.get(color) ?? ""}M${x} ${y}H${right}V${below}H${x}z`);
    });
    for (const [fill, data] of shades) surface.path(data, { fill });

    const outline = (range: Range | undefined, stroke: string): void => {
      if (!range || range[0] >= profile.duration) return;
      const [first = 0, end = 0] = range.map(
        (time) => Math.min(time, profile.duration + cellTime) / period,
      );
      const [x, y] = [
        (column: number) => MARGIN.left + column * width,
        (at: number) => bottom - at * rows * height,
      ];
      const [from, last] = [Math.floor(first), Math.ceil(end) - 1];
      const tail =
        from === last
          ? `V${y(end - last)}H${x(from)}z`
          : `V${y(0)}H${x(last + 1)}V${y(end - last)}H${x(last)}V${y(1)}H${x(from)}z`;
      surface.path(`M${x(from)} ${y(first - from)}H${x(from + 1)}${tail}`, { stroke, width: 2 });
    };
    outline(state.base, theme.ink);
    outline(dragged ?? state.time, theme.accent);

    const label = { color: theme.faint, size: 11 };
    for (let row = 0; row <= rows; row += rows / 5)
      surface.text(
        formatTime(row * cellTime, period / 5, period - 1),
        MARGIN.left - 8,
        bottom - row * height,
        { ...label, align: "right" },
      );
    for (let column = 0, step = roundStep(70 / width); column < columns; column += step) {
      surface.text(
        formatTime(column * period, step % 10 === 0 ? 10 * period : period, profile.duration),
        MARGIN.left + column * width,
        bottom + 13,
        label,
      );
    }
    drawScale(
      surface,
      (share) =>
        `${share === 1 ? "≥ " : ""}${amountOf(analysis, Number((hottest * share).toPrecision(3)))}`,
    );
  };

  const compare = (): void => change({ base: state.time, time: undefined });
  // Enter takes the range as the one to compare with, and then shows the comparison.
  const onKey = ({ key }: KeyboardEvent): boolean => {
    const time = rangeAfterKey(key, state.time, profile.duration);
    if (time) change({ time }, "range");
    else if (key !== "Enter" || !state.time) return false;
    else if (state.base) select(state.time);
    else change({ base: state.time });
    return true;
  };
  const hint = state.base
    ? "Now drag the range to compare it with"
    : "Drag from one cell to another to select a range";
  return (
    <>
      <section class="pane">
        <div class="bar">
          <span class="hint grow">
            {hint} · a column is {formatQuantity(period, "ns")}, and a cell{" "}
            {formatQuantity(cellTime, "ns")}
          </span>
          {state.time && !state.base && (
            <button onClick={compare}>Compare with another range</button>
          )}
          {(state.time ?? state.base) && (
            <button onClick={() => change({ time: undefined, base: undefined })}>
              Back to the whole profile
            </button>
          )}
        </div>
        <Stage
          viewer={viewer}
          label="Heat map"
          class="crosshair"
          isMain
          draw={draw}
          describe={(spot) => (
            <Facts
              facts={[
                [describeRange(rangeOf(cellAt(spot))), amountOf(analysis, cells[cellAt(spot)]!)],
              ]}
            />
          )}
          onClick={(spot) => select(rangeOf(cellAt(spot)))}
          onDrag={onDrag}
          onKey={onKey}
        />
      </section>
      <FlamePane viewer={viewer} isSecond />
    </>
  );
}
