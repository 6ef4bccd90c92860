// Where on the screen the timeline's times and rows are.
import { clamp } from "../../../shared/clamp";
import type { Range } from "../../analysis/vocabulary";
import { ROW } from "../../drawing/surface";
import { formatTime } from "../../state/ranges";
import { roundStep } from "../window";
import type { Arrow, ArrowEnd } from "./arrows";
import type { Band, Bands, Placed } from "./bands";
import type { Timeline } from "./timeline";

export type Point = readonly [x: number, y: number];

const CURVE_PARTS = 14;
const [LEAST_HEADING_WIDTH, MOST_HEADING_WIDTH] = [116, 280];

/** The headings lie in a column on the left, and the time axis takes the top row. */
export class Sight {
  readonly headingWidth: number;
  readonly laneWidth: number;
  readonly pixelTime: number;
  /** The window, as if it went on under the headings. */
  readonly wideWindow: Range;
  /** What scrolls, and what lies over it. */
  readonly layers: readonly Placed[][];
  readonly fixedHeight: number;

  constructor(
    readonly timeline: Timeline,
    readonly bands: Bands,
    readonly window: Range,
    readonly width: number,
    readonly height: number,
    readonly scrolled: number,
  ) {
    const wanted = Math.min(70 + 7 * timeline.longestHeading, width * 0.23);
    this.headingWidth = Math.round(clamp(wanted, LEAST_HEADING_WIDTH, MOST_HEADING_WIDTH));
    this.laneWidth = Math.max(Math.floor(width) - this.headingWidth, 1);
    this.pixelTime = (window[1] - window[0]) / this.laneWidth;
    this.wideWindow = [this.timeAt(0), this.timeAt(width)];
    this.layers = bands.inSight(scrolled / ROW, height / ROW - 1);
    this.fixedHeight = bands.fixedRows(height / ROW - 1) * ROW;
  }

  timeAt(x: number): number {
    return this.window[0] + (x - this.headingWidth) * this.pixelTime;
  }

  xOf(time: number): number {
    return this.headingWidth + (time - this.window[0]) / this.pixelTime;
  }

  /** The round times in sight. One that is too near the right edge has no label. */
  ticks(): [x: number, label: string][] {
    const [start, end] = this.window;
    const room = 30 + 7 * formatTime(end, (end - start) / 10).length;
    const step = roundStep(room * this.pixelTime);
    const ticks: [number, string][] = [];
    for (let time = Math.ceil(start / step) * step; time < end; time += step) {
      const x = Math.round(this.xOf(time));
      ticks.push([x, x + room - 30 < this.width ? formatTime(time, step, end) : ""]);
    }
    return ticks;
  }

  /** The top of a row of the bands. */
  yOf(row: number): number {
    return (row + 1) * ROW - (row * ROW < this.fixedHeight ? 0 : this.scrolled);
  }

  /** `y` counts from the top edge. */
  bandAt(y: number): { band: Band; level: number } | undefined {
    const row = y / ROW - 1;
    const under = this.layers
      .flat()
      .filter(({ band, top }) => row >= top && row < top + band.height)
      .pop();
    return under && y >= ROW ? { band: under.band, level: Math.floor(row - under.top) } : undefined;
  }

  /** An arrow leaves and arrives level, as a line through these points. */
  curveOf({ source, target }: Arrow): Point[] {
    const pointOf = ({ lane, box, time }: ArrowEnd): Point => [
      // A canvas drops a line whose ends are millions of pixels away.
      clamp(this.xOf(time), -4 * this.width, 5 * this.width),
      this.yOf(this.bands.rowOf(this.timeline.entryOf(lane), box?.level ?? 0)) + ROW / 2,
    ];
    const [[x0, y0], [x1, y1]] = [pointOf(source), pointOf(target)];
    const pull = clamp(Math.max(Math.abs(x1 - x0) / 2, Math.abs(y1 - y0) / 6), 10, 80);
    // Within one row, it arches so as not to strike through the labels.
    const lift = y0 === y1 ? Math.min(Math.abs(x1 - x0) / 4, 12) : 0;
    return Array.from({ length: CURVE_PARTS + 1 }, (_, part): Point => {
      const t = part / CURVE_PARTS;
      const [early, late] = [3 * t * (1 - t) ** 2, 3 * t * t * (1 - t)];
      const way = late + t ** 3;
      return [
        x0 + (x1 - x0) * way + pull * (early - late),
        y0 + (y1 - y0) * way - lift * (early + late),
      ];
    });
  }
}

export function distanceToLine([x, y]: Point, points: readonly Point[]): number {
  return Math.min(
    ...points.slice(1).map(([x1, y1], index) => {
      const [x0, y0] = points[index]!;
      const [dx, dy] = [x1 - x0, y1 - y0];
      const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
    }),
  );
}
