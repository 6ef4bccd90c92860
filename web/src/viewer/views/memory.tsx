// Live bytes over time, and the allocations by when they were born and freed and how long they lived.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import {
  allocatedMetric,
  LIFETIME_BINS_PER_DECADE,
  type MemoryUse,
  memoryUse,
} from "../analysis/memory";
import { RowFilter } from "../analysis/row_filter";
import { largestOf } from "../analysis/time_bins";
import type { Range } from "../analysis/vocabulary";
import { Dropdown, Switch } from "../components/controls";
import { Facts } from "../components/figures";
import { FlamePane } from "../components/flame_pane";
import { acrossWindow, useRangeDrag } from "../components/range_drag";
import { type Spot, Stage } from "../components/stage";
import type { Viewer } from "../components/viewer";
import { drawArea, drawTimeAxis, pixelOf } from "../drawing/charts";
import { ROW, type Surface } from "../drawing/surface";
import { formatTime, parseRange, spellRange } from "../state/ranges";
import { spellValue } from "../state/view_state";

const BINS = 600;
const bytes = (amount: number): string => formatQuantity(amount, "bytes");

interface ChartProps {
  viewer: Viewer;
  /** Without the choice by lifetime, and with it. */
  all: MemoryUse;
  kept: MemoryUse;
}

function LiveChart({ viewer, all, kept, edge }: ChartProps & { edge: "born" | "freed" }): VNode {
  const { state, change, analysis } = viewer;
  const whole: Range = [0, analysis.profile.duration];
  const [dragged, onDrag] = useRangeDrag(acrossWindow(whole), (range) => change({ [edge]: range }));
  const draw = (surface: Surface): void => {
    const { theme, width, height } = surface;
    const scale = (height - 2 * ROW) / (all.peak.bytes || 1);
    drawArea(
      surface,
      all.live.map((live) => live * scale),
      height,
      theme.mark,
      0.6,
    );
    drawArea(
      surface,
      kept.live.map((live) => live * scale),
      height,
      theme.accent,
      0.55,
    );
    for (const key of ["born", "freed"] as const) {
      const range = (key === edge ? dragged : undefined) ?? state[key];
      if (range === undefined || range === "never") continue;
      const [left = 0, right = 0] = range.map((time) =>
        Math.min(pixelOf(time, whole, width), width),
      );
      surface.rect(left, ROW, right - left, height, theme.accent, 0.1);
      surface.text(key, left + 4, ROW * 2.5, { color: theme.accent, isBold: true });
    }
    const x = pixelOf(kept.peak.time, whole, width);
    surface.rect(Math.min(x, width - 1), ROW, 1, height, theme.ink, 0.5);
    surface.text(`peak ${bytes(kept.peak.bytes)}`, x + (x > width / 2 ? -6 : 6), ROW * 1.5, {
      color: theme.ink,
      align: x > width / 2 ? "right" : "left",
    });
    drawTimeAxis(surface, whole);
  };
  const describe = ({ across }: Spot): VNode => (
    <Facts
      facts={[
        [
          `Live at ${formatTime(across * whole[1], whole[1] / BINS)}`,
          bytes(kept.live[Math.min(Math.floor(across * BINS), BINS - 1)]!),
        ],
      ]}
    />
  );
  return (
    <Stage
      viewer={viewer}
      label="Live bytes"
      class="crosshair wide"
      draw={draw}
      describe={describe}
      onDrag={onDrag}
    />
  );
}

function LifetimeChart({ viewer, all, kept }: ChartProps): VNode {
  const first = Math.max(
    all.byLifetime.findIndex((amount) => amount > 0),
    0,
  );
  const count = all.byLifetime.length - first;
  const startOf = (bin: number): number =>
    Number((10 ** (bin / LIFETIME_BINS_PER_DECADE)).toPrecision(3));
  const binAt = ({ across }: Spot): number =>
    first + Math.min(Math.floor(across * count), count - 1);
  const rangeOf = (...bins: number[]): Range => [
    Math.min(...bins) === 0 ? 0 : Math.round(startOf(Math.min(...bins))),
    Math.round(startOf(Math.max(...bins) + 1)),
  ];
  const [, onDrag] = useRangeDrag(
    ({ from, to }) => rangeOf(binAt(from), binAt(to)),
    (lived) => viewer.change({ lived }),
  );
  const draw = (surface: Surface): void => {
    const { theme, height } = surface;
    const [width, scale] = [
      surface.width / count,
      (height - 2 * ROW - 4) / (largestOf(all.byLifetime) || 1),
    ];
    for (let bin = first; bin < first + count; bin++) {
      const x = (bin - first) * width;
      for (const [{ byLifetime }, color, opacity] of [
        [all, theme.mark, 0.6],
        [kept, theme.accent, 0.55],
      ] as const) {
        surface.rect(
          x + 1,
          height - ROW - byLifetime[bin]! * scale,
          width - 2,
          byLifetime[bin]! * scale,
          color,
          opacity,
        );
      }
      const isLabelled = bin % (LIFETIME_BINS_PER_DECADE * (width < 24 ? 3 : 1)) === 0;
      if (isLabelled)
        surface.text(formatQuantity(startOf(bin), "ns"), x + 1, height - ROW / 2, {
          color: theme.faint,
          size: 11,
        });
    }
    surface.text("Freed bytes, by lifetime", 6, ROW / 2 + 1, { color: theme.faint, size: 11 });
  };
  const describe = (spot: Spot): VNode => (
    <Facts
      facts={[[`Lived ${spellRange(rangeOf(binAt(spot)))}`, bytes(kept.byLifetime[binAt(spot)]!)]]}
    />
  );
  return (
    <Stage
      viewer={viewer}
      label="Lifetimes"
      class="crosshair"
      draw={draw}
      describe={describe}
      onClick={(spot) => viewer.change({ lived: rangeOf(binAt(spot)) })}
      onDrag={onDrag}
    />
  );
}

function RangeField({ viewer, name }: { viewer: Viewer; name: "born" | "freed" | "lived" }): VNode {
  const onChange = (input: HTMLInputElement): void => {
    const range = name === "freed" && input.value === "never" ? "never" : parseRange(input.value);
    input.setCustomValidity(
      range === undefined && input.value !== "" ? "Type a range such as 1.5s..3s" : "",
    );
    if (input.reportValidity()) viewer.change({ [name]: range });
  };
  const value = spellValue(viewer.state, name)[0];
  return (
    <label class="check">
      <span class="grow">{name}</span>
      <input
        key={value}
        size={11}
        placeholder={name === "freed" ? "1s..2s, never" : "1s..2s"}
        defaultValue={value}
        onChange={(event) => onChange(event.currentTarget)}
      />
    </label>
  );
}

export function MemoryView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, page, change } = viewer;
  const { profile, filter } = analysis;
  const metric = allocatedMetric(profile)!;
  const [edge, setEdge] = useState<"born" | "freed">("born");
  const [all, kept] = useMemo(() => {
    const anyLifetime = new RowFilter(
      profile,
      { ...state, born: undefined, freed: undefined, lived: undefined },
      page.extras.idle,
    );
    return [
      memoryUse(profile, anyLifetime, metric, BINS),
      memoryUse(profile, filter, metric, BINS),
    ];
  }, [filter]);
  const choices = (
    [
      [profile.metrics[metric]!.name, "Allocated"],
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
          <output class="faint grow" aria-label="Live">
            {bytes(kept.peak.bytes)} at the peak · {bytes(kept.atEnd)} at the end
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
          <Dropdown
            label="Ranges"
            content={() =>
              (["born", "freed", "lived"] as const).map((name) => (
                <RangeField viewer={viewer} name={name} />
              ))
            }
          />
        </div>
        <div class="side-by-side">
          <LiveChart viewer={viewer} all={all} kept={kept} edge={edge} />
          <LifetimeChart viewer={viewer} all={all} kept={kept} />
        </div>
      </section>
      <FlamePane viewer={viewer} costs={analysis.costs} />
    </>
  );
}
