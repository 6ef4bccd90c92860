// The whole timeline in small: the depth of each track, and a frame around what is in sight.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Memo } from "../../../shared/memo";
import { topOfScale } from "../../analysis/time_bins";
import { Stage } from "../../components/stage";
import { drawRange, stepsPath } from "../../drawing/charts";
import type { Surface } from "../../drawing/surface";
import { INNERMOST } from "../../layout/timeline/lane";
import type { Timeline } from "../../layout/timeline/timeline";
import { panned, valueAt } from "../../layout/window";
import type { Session } from "./session";

const PARTS = 400;
const MOST_LINES = 6;

/** Every step of a zoom draws the same shape. */
const shapes = new Memo<string>();

/** How deep the work is, from 0 to 1, from the top down. Where lanes are many, neighbours share a line. */
function outlinesOf({ roots, whole, waits }: Timeline): Float64Array[] {
  const lanes = roots.flatMap(({ workLanes }) => workLanes);
  const count = Math.min(lanes.length, MOST_LINES);
  const lines = Array.from({ length: count }, () => new Float64Array(PARTS));
  lanes.forEach((lane, index) => {
    const depths = lines[Math.floor((index * count) / lanes.length)]!;
    lane.place(whole, PARTS, INNERMOST, (item, _, left, right) => {
      const depth = waits.hasNode(lane.nesting.nodeOf(item), true)
        ? 0
        : lane.nesting.levelOf(item) + 1;
      for (let part = left; part < right; part++) depths[part] = Math.max(depths[part]!, depth);
    });
  });
  return lines.map((depths) => {
    const top = topOfScale(depths);
    return depths.map((depth) => Math.min(depth / top, 1));
  });
}

export function Minimap({ session }: { session: Session }): VNode {
  const { viewer, timeline, window } = session;
  const { whole } = timeline;
  const lines = useMemo(() => outlinesOf(timeline), [timeline]);
  const draw = (surface: Surface): void => {
    const { width, height, theme } = surface;
    const pitch = (height - 2) / lines.length;
    const shapeOf = (depths: Float64Array, line: number): string => {
      const heights = depths.map((depth) => Math.ceil(depth * Math.floor(pitch - 1)));
      return stepsPath(0, Math.round(1 + (line + 1) * pitch), width / PARTS, heights);
    };
    surface.path(
      shapes.get([timeline, width, height], () => lines.map(shapeOf).join("")),
      { fill: theme.mark },
    );
    drawRange(surface, window, whole, 0);
  };
  const centreOn = (across: number): void =>
    session.look(
      panned(window, (valueAt(whole, across) - valueAt(window, 0.5)) / (window[1] - window[0])),
      "minimap",
    );
  return (
    <Stage
      viewer={viewer}
      label="Minimap"
      class="minimap"
      draw={draw}
      onClick={({ across }) => centreOn(across)}
      onDrag={({ to }) => centreOn(to.across)}
      onZoom={(factor) => session.zoom(factor, 0.5)}
      onKey={({ key }) => {
        const step = { ArrowLeft: -0.5, ArrowRight: 0.5 }[key];
        if (step) session.look(panned(window, step), "minimap");
        return step !== undefined;
      }}
    />
  );
}
