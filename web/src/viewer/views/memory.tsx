// Live bytes over time, and the allocations by when they were born and freed and how long they lived.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import {
  allocatedMetric,
  type LifetimeBar,
  lifetimeBars,
  liveBytes,
  liveOverTime,
  peakTime,
} from "../analysis/memory";
import type { RowFilter } from "../analysis/row_filter";
import { largestOf } from "../analysis/time_bins";
import type { Range } from "../analysis/vocabulary";
import { Check, Switch } from "../components/controls";
import { amountOf, type Fact, Facts } from "../components/figures";
import { FlamePane } from "../components/flame_pane";
import { useKept } from "../components/hooks";
import { acrossWindow, rangeAfterKey, useRangeDrag } from "../components/range_drag";
import { type Spot, Stage } from "../components/stage";
import type { Viewer } from "../components/viewer";
import { drawTimeAxis, pixelOf, stepsPath } from "../drawing/charts";
import { ROW, type Surface } from "../drawing/surface";
import { roundStep } from "../layout/window";
import { formatTime } from "../state/ranges";

const BINS = 600;
const bytes = (amount: number): string => formatQuantity(amount, "bytes");

interface ChartProps {
  viewer: Viewer;
  /** Without the choice by lifetime. What it keeps is drawn in grey, behind the selection. */
  anyLifetime: RowFilter;
}

function LiveChart({ viewer, anyLifetime, edge }: ChartProps & { edge: "born" | "freed" }): VNode {
  const { state, change, analysis } = viewer;
  const { profile, filter, time } = analysis;
  const whole: Range = [0, profile.duration];
  const all = useMemo(() => liveOverTime(profile, anyLifetime, undefined, BINS), [anyLifetime]);
  const kept = useMemo(() => liveOverTime(profile, filter, time, BINS), [filter, time]);
  const peak = useMemo(() => peakTime(profile, filter), []);
  const [dragged, onDrag] = useRangeDrag(acrossWindow(whole), (range) => change({ [edge]: range }));
  const rangeOf = (key: "born" | "freed"): Range | undefined =>
    state[key] === "never" ? undefined : state[key];
  const draw = (surface: Surface): void => {
    const { theme, width, height } = surface;
    const scale = (height - 2 * ROW) / (largestOf(all) || 1);
    const heightOf = (live: number): number => live * scale;
    const area = (live: Float64Array, fill: string, opacity: number): void =>
      surface.path(stepsPath(0, height, width / BINS, live.map(heightOf)), { fill, opacity });
    area(all, theme.mark, 0.6);
    area(kept, theme.accent, 0.55);
    for (const key of ["born", "freed"] as const) {
      const range = (key === edge ? dragged : undefined) ?? rangeOf(key);
      if (!range) continue;
      const [left = 0, right = 0] = range.map((at) => Math.min(pixelOf(at, whole, width), width));
      surface.rect(left, ROW, right - left, height, theme.accent, 0.1);
      surface.text(key, left + 4, ROW * 2.5, { color: theme.accent, isBold: true });
    }
    if (peak !== undefined) {
      const x = pixelOf(peak, whole, width);
      surface.rect(Math.min(x, width - 1), ROW, 1, height, theme.ink, 0.5);
      surface.text("the heap's peak", x + (x > width / 2 ? -6 : 6), ROW * 1.5, {
        color: theme.ink,
        align: x > width / 2 ? "right" : "left",
      });
    }
    const tick = roundStep(largestOf(all) / 3);
    for (let live = tick; live <= largestOf(all); live += tick) {
      surface.rect(0, height - heightOf(live), width, 1, theme.ink, 0.12);
      surface.text(bytes(live), 4, height - heightOf(live) - 7, { color: theme.faint, size: 11 });
    }
    drawTimeAxis(surface, whole);
  };
  const describe = ({ across }: Spot): VNode => {
    const live = kept[Math.min(Math.floor(across * BINS), BINS - 1)]!;
    return (
      <Facts facts={[[`Live at ${formatTime(across * whole[1], whole[1] / BINS)}`, bytes(live)]]} />
    );
  };
  return (
    <Stage
      viewer={viewer}
      label="Live bytes"
      class="crosshair wide"
      draw={draw}
      describe={describe}
      onDrag={onDrag}
      onKey={({ key }) => {
        const range = rangeAfterKey(key, rangeOf(edge), profile.duration);
        if (range) change({ [edge]: range }, "range");
        return range !== undefined;
      }}
    />
  );
}

function LifetimeChart({ viewer, anyLifetime }: ChartProps): VNode {
  const { analysis, state, change } = viewer;
  const { profile, filter, metricId, time } = analysis;
  // A bar shows what a click on it would select, whatever lifetimes are selected now.
  const [all, bars] = useMemo(() => {
    const behind = lifetimeBars(profile, anyLifetime, metricId, undefined);
    const first = Math.max(
      behind.findIndex(({ weight }) => weight !== 0),
      0,
    );
    const selectable = lifetimeBars(profile, filter.with({ lived: undefined }), metricId, time);
    return [behind.slice(first), selectable.slice(first)];
  }, [analysis]);
  const barAt = ({ across }: Spot): LifetimeBar =>
    bars[Math.min(Math.floor(across * bars.length), bars.length - 1)]!;
  const rangeOf = (...ends: LifetimeBar[]): Range => [
    Math.min(...ends.map(({ lived }) => lived[0])),
    Math.max(...ends.map(({ lived }) => lived[1])),
  ];
  const [dragged, onDrag] = useRangeDrag(
    ({ from, to }) => rangeOf(barAt(from), barAt(to)),
    (lived) => change({ lived }),
  );
  const selected = dragged ?? state.lived;
  const isSelected = ({ lived }: LifetimeBar): boolean =>
    !selected || (lived[0] < selected[1] && selected[0] < lived[1]);
  const draw = (surface: Surface): void => {
    const { theme, height } = surface;
    const width = surface.width / bars.length;
    const scale = (height - 2 * ROW - 4) / (largestOf(all.map(({ weight }) => weight)) || 1);
    bars.forEach((bar, index) => {
      const column = (weight: number, color: string, opacity: number): void => {
        const length = weight > 0 ? Math.max(weight * scale, 1) : 0;
        surface.rect(index * width + 1, height - ROW - length, width - 2, length, color, opacity);
      };
      column(all[index]!.weight, theme.mark, 0.6);
      if (isSelected(bar)) column(bar.weight, theme.accent, 0.55);
      if (isSelected(bar)) column(bar.neverFreed, theme.accent, 1);
      if (Math.round(Math.log10(bar.lived[0]) * 2) % (width < 24 ? 6 : 2) === 0) {
        const label = formatQuantity(bar.lived[0], "ns");
        surface.text(label, index * width + 1, height - ROW / 2, { color: theme.faint, size: 11 });
      }
    });
    surface.text(
      `By lifetime${surface.width > 260 ? "; the strong part was never freed" : ""}`,
      6,
      ROW / 2 + 1,
      {
        color: theme.faint,
        size: 11,
      },
    );
  };
  const describe = (spot: Spot): VNode => {
    const { lived, weight, neverFreed } = barAt(spot);
    const span = lived.map((length) => formatQuantity(length, "ns")).join(" to ");
    const facts: Fact[] = [[`Lived ${span}`, amountOf(analysis, weight)]];
    if (neverFreed !== 0) facts.push(["Never freed", amountOf(analysis, neverFreed)]);
    return <Facts facts={facts} />;
  };
  const onKey = ({ key }: KeyboardEvent): boolean => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && bars[state.lived ? bars.findIndex(isSelected) + step : 0];
    if (next) change({ lived: next.lived }, "range");
    return step !== undefined;
  };
  return (
    <Stage
      viewer={viewer}
      label="Lifetimes"
      class="crosshair"
      draw={draw}
      describe={describe}
      onClick={(spot) => change({ lived: barAt(spot).lived })}
      onDrag={onDrag}
      onKey={onKey}
    />
  );
}

export function MemoryView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, change } = viewer;
  const { profile, filter, time } = analysis;
  const [edge, setEdge] = useKept<"born" | "freed">(viewer, "memory edge", "born");
  const anyLifetime = useMemo(
    () => filter.with({ born: undefined, freed: undefined, lived: undefined }),
    [filter],
  );
  const live = useMemo(
    () =>
      (
        [
          ["peak", "at the peak"],
          ["live", "at the end"],
        ] as const
      ).flatMap(([metric, when]) => {
        const amount = liveBytes(profile, filter, metric, time);
        return amount === undefined ? [] : `${bytes(amount)} ${when}`;
      }),
    [filter, time],
  );
  const choices = (
    [
      [profile.metrics[allocatedMetric(profile)!]!.name, "Allocated"],
      ["peak", "Live at the peak"],
      ["live", "Live at the end"],
    ] as const
  ).filter(([name]) => profile.metrics.some((other) => other.name === name));
  return (
    <>
      <section class="pane charts">
        <div class="bar">
          <Switch
            label="Allocations"
            value={analysis.metric.name}
            choices={choices}
            onChange={(name) => change({ metric: name })}
          />
          <Check
            checked={state.freed === "never"}
            onChange={(isOn) => change({ freed: isOn ? "never" : undefined })}
          >
            Never freed
          </Check>
          <output class="faint grow figures" aria-label="Live">
            {live.join(" · ")}
          </output>
          <Switch
            label="A drag selects"
            value={edge}
            choices={[
              ["born", "Drag births"],
              ["freed", "Drag deaths"],
            ]}
            onChange={setEdge}
          />
        </div>
        <div class="side-by-side">
          <LiveChart viewer={viewer} anyLifetime={anyLifetime} edge={edge} />
          <LifetimeChart viewer={viewer} anyLifetime={anyLifetime} />
        </div>
      </section>
      <FlamePane viewer={viewer} />
    </>
  );
}
