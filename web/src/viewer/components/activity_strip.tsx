// The weight over time, lit where the chosen function ran. Dragging it selects a range.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { binWeights, topOfScale } from "../analysis/time_bins";
import type { Range } from "../analysis/vocabulary";
import { type Profile, RowKind } from "../data/profile";
import { drawArea, drawRange, drawTimeAxis } from "../drawing/charts";
import { ROW, type Surface } from "../drawing/surface";
import { describeRange } from "../state/ranges";
import { amountOf, type Fact, Facts } from "./figures";
import { acrossWindow, rangeAfterKey, useRangeDrag } from "./range_drag";
import { Stage } from "./stage";
import type { Viewer } from "./viewer";

/** With only a sample or two in each bin, the strip would show how they fall into bins. */
function binsFor({ tables }: Profile): number {
  const rows = tables.reduce(
    (sum, { kind, time }) => sum + (kind === RowKind.Spans ? Infinity : time.length),
    0,
  );
  return Math.min(Math.max(Math.round(rows / 12), 50), 400);
}

export function ActivityStrip({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, change } = viewer;
  const { profile, filter, metricId, names } = analysis;
  const { chosen } = viewer.emphasis;
  const whole: Range = [0, profile.duration];
  const bins = binsFor(profile);
  const binLength = profile.duration / bins;
  const all = useMemo(() => binWeights(analysis, bins, binLength), [filter, metricId]);
  const lit = useMemo(
    () => (chosen === undefined ? undefined : binWeights(analysis, bins, binLength, chosen)),
    [filter, metricId, chosen],
  );
  const [dragged, onDrag] = useRangeDrag(acrossWindow(whole), (time) => change({ time }));

  const draw = (surface: Surface): void => {
    const [room, top] = [surface.height - ROW - 2, topOfScale(all)];
    const heightOf = (weight: number): number =>
      weight === 0 ? 0 : Math.max(Math.min(weight / top, 1) * room, 1.5);
    drawArea(surface, all.map(heightOf), surface.height, surface.theme.mark, 0.6);
    if (lit) drawArea(surface, lit.map(heightOf), surface.height, surface.theme.accent, 0.6);
    const range = dragged ?? state.time;
    if (range) drawRange(surface, range, whole, ROW);
    drawTimeAxis(surface, whole);
  };
  const factsAt = (bin: number): Fact[] => [
    [describeRange([bin * binLength, (bin + 1) * binLength]), amountOf(analysis, all[bin]!)],
    ...(lit ? [[names.short(chosen!, 40), amountOf(analysis, lit[bin]!)] as const] : []),
  ];
  return (
    <Stage
      viewer={viewer}
      label="Activity over time"
      class="strip"
      draw={draw}
      describe={({ across }) => (
        <Facts facts={factsAt(Math.min(Math.floor(across * bins), bins - 1))} />
      )}
      onClick={() => change({ time: undefined })}
      onDrag={onDrag}
      onKey={({ key }) => {
        const time = rangeAfterKey(key, state.time, profile.duration);
        if (time) change({ time });
        return time !== undefined;
      }}
    />
  );
}
