// The weight over time, stacked, and lit where the chosen function ran. Dragging it selects a range.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { clamp } from "../../shared/clamp";
import {
  activityOf,
  OTHER,
  type Series,
  stackActivity,
  STACKINGS,
  tellingStacking,
  WAITING,
} from "../analysis/activity";
import type { Analysis } from "../analysis/analyzer";
import { type Bins, resolutionOf, topOfScale } from "../analysis/time_bins";
import type { Range } from "../analysis/vocabulary";
import { RowKind } from "../data/profile";
import { drawRange, drawTimeAxis, pixelOf, stepsPath } from "../drawing/charts";
import { roundedBox, ROW, type Surface, type Theme } from "../drawing/surface";
import { describeRange } from "../state/ranges";
import { Select } from "./controls";
import { amountOf, type Fact, Facts } from "./figures";
import { acrossWindow, rangeAfterKey, useRangeDrag } from "./range_drag";
import { Stage } from "./stage";
import type { Viewer } from "./viewer";

/** None is the accent's blue, which the chosen function has. */
const COLORS = ["#f0a35e", "#63bd9c", "#b79df0", "#e9849c", "#cfc257", "#7cc4d6"];

function colorOf({ title }: Series, index: number, theme: Theme): string {
  return title === WAITING ? theme.line : title === OTHER ? theme.mark : COLORS[index]!;
}

/** With only a sample or two in each bin, the strip would show how they fall into bins. */
function binsFor(analysis: Analysis): Bins {
  const { tables, duration } = analysis.profile;
  const rows = tables.reduce(
    (sum, { kind, time }) => sum + (kind === RowKind.Spans ? Infinity : time.length),
    0,
  );
  const wanted = clamp(Math.round(rows / 12), 50, 400);
  const { grain } = analysis.profile;
  const least = Math.max(duration / wanted, resolutionOf(analysis));
  const step = grain || resolutionOf(analysis);
  const length = Math.ceil(least / step) * step;
  return { count: Math.max(Math.ceil(duration / length), 1), length };
}

/** Each series with all those under it. */
function stacked(series: readonly Series[]): Float64Array[] {
  let below: Float64Array | undefined;
  return series.map(({ weights }) => {
    const under = below;
    return (below = weights.map((weight, bin) => weight + (under?.[bin] ?? 0)));
  });
}

export function ActivityStrip({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, theme, change } = viewer;
  const { profile, tree, filter, metricId, names } = analysis;
  const { chosen } = viewer.emphasis;
  const whole: Range = [0, profile.duration];
  const bins = useMemo(() => binsFor(analysis), [metricId]);
  const usual = useMemo(() => tellingStacking(analysis), [filter, metricId]);
  const by = state.strip || usual;
  const [series, tops] = useMemo(() => {
    const all = stackActivity(analysis, by, bins);
    return [all, stacked(all)];
  }, [tree, filter, metricId, by]);
  const lit = useMemo(
    () => (chosen === undefined ? undefined : activityOf(analysis, chosen, bins)),
    [tree, filter, metricId, chosen],
  );
  const [dragged, onDrag] = useRangeDrag(acrossWindow(whole), (time) => change({ time }));

  // The shortest form of a name, unless that is too little to know it by.
  const labelOf = (title: string): string => {
    const name = by === "function" ? names.find(title) : undefined;
    const forms = name === undefined ? [title] : names.forms(name);
    return forms.filter((form) => form.length >= 10).at(-1) ?? forms[0]!;
  };
  const draw = (surface: Surface): void => {
    const [room, top] = [surface.height - ROW - 2, topOfScale(tops.at(-1) ?? new Float64Array())];
    const heightOf = (weight: number): number =>
      weight === 0 ? 0 : Math.max(Math.min(weight / top, 1) * room, 1.5);
    const step = (surface.width * bins.length) / profile.duration;
    const area = (weights: Float64Array, fill: string): void =>
      surface.path(stepsPath(0, surface.height, step, weights.map(heightOf)), { fill });
    for (let index = series.length - 1; index >= 0; index--)
      area(tops[index]!, colorOf(series[index]!, index, theme));
    if (lit?.some((weight) => weight > 0)) {
      surface.rect(0, 0, surface.width, surface.height, theme.paper, 0.6);
      area(lit, theme.accent);
    }
    const range = dragged ?? state.time;
    if (range) drawRange(surface, range, whole, ROW);
    if (state.base) {
      const [left = 0, right = 0] = state.base.map((time) =>
        Math.min(pixelOf(time, whole, surface.width), surface.width),
      );
      surface.path(roundedBox(left + 1, ROW + 1, right - left - 2, room, 0), {
        stroke: theme.ink,
        width: 1.5,
      });
      surface.text("before", left + 5, ROW * 1.5, { color: theme.ink, size: 11, isBold: true });
    }
    drawTimeAxis(surface, whole);
  };
  // Zooming another view must not draw the strip again.
  const drawOnChange = useMemo(() => draw, [tops, lit, dragged, state.time, state.base, theme]);
  const factsAt = (bin: number): Fact[] => {
    const range = describeRange([bin * bins.length, (bin + 1) * bins.length]);
    const parts = [...series, ...(lit ? [{ title: names.short(chosen!, 40), weights: lit }] : [])];
    return [
      [range, amountOf(analysis, tops.at(-1)?.[bin] ?? 0)],
      ...parts
        .filter(({ weights }) => weights[bin]! > 0 || weights === lit)
        .map(({ title, weights }): Fact => [labelOf(title), amountOf(analysis, weights[bin]!)]),
    ];
  };
  return (
    <div class="activity">
      <Stage
        viewer={viewer}
        label="Activity over time"
        class="strip"
        draw={drawOnChange}
        describe={({ across }) => (
          <Facts
            facts={factsAt(Math.min(Math.floor((across * whole[1]) / bins.length), bins.count - 1))}
          />
        )}
        onClick={() => change({ time: undefined })}
        onDrag={onDrag}
        onKey={({ key }) => {
          const time = rangeAfterKey(key, state.time, profile.duration);
          if (time) change({ time }, "range");
          return time !== undefined;
        }}
      />
      <div class="series" role="group" aria-label="Series">
        <Select
          label="Stack by"
          value={by}
          choices={STACKINGS.map((one) => [one, `By ${one}`])}
          onChange={(strip) => change({ strip })}
        />
        {series.map((one, index) => (
          <span class="key" title={one.title} style={`--color: ${colorOf(one, index, theme)}`}>
            {labelOf(one.title)}
          </span>
        ))}
      </div>
    </div>
  );
}
