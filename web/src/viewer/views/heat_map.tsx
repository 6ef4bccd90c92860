// Time in two directions, which shows what recurs: each column is one period, from the bottom up.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import { binWeights, topOfScale } from "../analysis/time_bins";
import type { Range } from "../analysis/vocabulary";
import { amountOf, Facts } from "../components/figures";
import { Flames } from "../components/flames";
import { useFlameRoot } from "../components/flame_pane";
import { useStateOf } from "../components/hooks";
import { rangeAfterKey, useRangeDrag } from "../components/range_drag";
import { type Spot, Stage } from "../components/stage";
import type { Viewer } from "../components/viewer";
import type { FlameFrame } from "../analysis/flame_tree";
import { mixColors } from "../drawing/boxes";
import { hexOf, type Surface } from "../drawing/surface";
import { roundStep } from "../layout/window";
import { describeRange, formatTime } from "../state/ranges";

const ROWS = 50;
const MARGIN = { left: 64, right: 12, top: 8, bottom: 24 };

/** A second, as most timers count in those, unless that gives too few or too many columns. */
function periodFor(duration: number): number {
  return duration >= 8e9 && duration <= 300e9 ? 1e9 : Math.max(roundStep(duration / 100), ROWS);
}

function cellSize(
  { width, height }: { width: number; height: number },
  columns: number,
): [number, number] {
  return [
    (width - MARGIN.left - MARGIN.right) / columns,
    (height - MARGIN.top - MARGIN.bottom) / ROWS,
  ];
}

function heatColor(paper: string, share: number): string {
  const warm = mixColors(parseInt(paper.slice(1), 16), 0xf5a623, Math.min(0.15 + share * 1.7, 1));
  return hexOf(mixColors(warm, 0xc62828, Math.max(share * 2 - 1, 0)));
}

export function HeatMapView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, change } = viewer;
  const { profile, filter, metricId } = analysis;
  const period = periodFor(profile.duration);
  const [columns, cellTime] = [Math.floor(profile.duration / period) + 1, period / ROWS];
  const cells = useMemo(() => binWeights(analysis, columns * ROWS, cellTime), [filter, metricId]);
  const hottest = useMemo(() => topOfScale(cells), [cells]);
  const cellAt = (spot: Spot): number => {
    const [width, height] = cellSize(spot, columns);
    const clamped = (value: number, count: number): number =>
      Math.min(Math.max(Math.floor(value), 0), count - 1);
    return (
      clamped((spot.x - MARGIN.left) / width, columns) * ROWS +
      clamped((spot.height - MARGIN.bottom - spot.y) / height, ROWS)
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
    const [width, height] = cellSize(surface, columns);
    const bottom = surface.height - MARGIN.bottom;
    const shades = new Map<string, string>();
    cells.forEach((weight, cell) => {
      if (cell * cellTime > profile.duration) return;
      const color =
        weight === 0
          ? theme.panel
          : heatColor(theme.paper, Math.ceil(Math.min(weight / hottest, 1) * 24) / 24);
      const [x, y] = [
        Math.round(MARGIN.left + Math.floor(cell / ROWS) * width),
        Math.round(bottom - ((cell % ROWS) + 1) * height),
      ];
      const [right, below] = [
        Math.round(MARGIN.left + (Math.floor(cell / ROWS) + 1) * width) - (width > 5 ? 1 : 0),
        Math.round(bottom - (cell % ROWS) * height),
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
        (at: number) => bottom - at * ROWS * height,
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
    for (let row = 0; row <= ROWS; row += 10)
      surface.text(
        formatTime(row * cellTime, cellTime * 10, period - 1),
        MARGIN.left - 8,
        bottom - row * height,
        { ...label, align: "right" },
      );
    for (let column = 0, step = roundStep(70 / width); column < columns; column += step) {
      surface.text(
        formatTime(column * period, step * period, profile.duration),
        MARGIN.left + column * width,
        bottom + 13,
        label,
      );
    }
  };

  const root = useFlameRoot(viewer, analysis.costs);
  const [zoom, setZoom] = useStateOf<FlameFrame>(root);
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
          <button
            disabled={!state.time}
            onClick={() => change({ base: state.time, time: undefined })}
          >
            Compare with another range
          </button>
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
          onKey={({ key }) => {
            const time = rangeAfterKey(key, state.time, profile.duration);
            if (time) change({ time });
            return time !== undefined;
          }}
        />
      </section>
      <section class="pane">
        <Flames
          viewer={viewer}
          label="Flame graph"
          root={root}
          zoom={zoom ?? root}
          onZoom={setZoom}
          isUpright={state.upright}
        />
      </section>
    </>
  );
}
