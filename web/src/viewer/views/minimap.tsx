// The whole timeline in small: the depth of each track, and a frame around what is in sight.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { topOfScale } from "../analysis/time_bins";
import type { Range } from "../analysis/vocabulary";
import { Stage } from "../components/stage";
import type { Viewer } from "../components/viewer";
import { drawArea, drawRange } from "../drawing/charts";
import type { Surface } from "../drawing/surface";
import type { TrackContents } from "../layout/bands";
import type { Lane } from "../layout/lanes";
import { panned, valueAt, zoomed } from "../layout/window";

const PARTS = 500;
const MOST_LINES = 8;

interface MinimapProps {
  viewer: Viewer;
  tracks: readonly TrackContents[];
  whole: Range;
  window: Range;
  onLook: (window: Range) => void;
}

/** How deep the lane is in each part, from 0 to 1. */
function outlineOf(lane: Lane, whole: Range): Float64Array {
  const levels = Float64Array.from({ length: PARTS }, (_, part) =>
    lane.levelsAt(valueAt(whole, part / PARTS), (whole[1] - whole[0]) / PARTS),
  );
  const top = topOfScale(levels);
  return levels.map((level) => Math.min(level / top, 1));
}

export function Minimap({ viewer, tracks, whole, window, onLook }: MinimapProps): VNode {
  const lines = useMemo(() => {
    const lanes = tracks.flatMap(({ contents }) =>
      contents.flatMap((content) => (content.kind === "lane" ? content.lane : [])),
    );
    return lanes.slice(0, MOST_LINES).map((lane) => outlineOf(lane, whole));
  }, [tracks]);
  const draw = (surface: Surface): void => {
    const pitch = (surface.height - 2) / lines.length;
    lines.forEach((depths, line) => {
      drawArea(
        surface,
        depths.map((depth) => (depth === 0 ? 0 : Math.max(depth * (pitch - 1), 1.5))),
        2 + (line + 1) * pitch,
        surface.theme.mark,
      );
    });
    drawRange(surface, window, whole, 0);
  };
  const centreOn = (across: number): void =>
    onLook(
      panned(window, (valueAt(whole, across) - valueAt(window, 0.5)) / (window[1] - window[0])),
    );
  return (
    <Stage
      viewer={viewer}
      label="Minimap"
      class="minimap"
      draw={draw}
      onClick={({ across }) => centreOn(across)}
      onDrag={({ to }) => centreOn(to.across)}
      onZoom={(factor) => onLook(zoomed(window, factor, 0.5, 10))}
    />
  );
}
