// A flame graph that can be zoomed, panned and walked with the keys.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import type { Costs } from "../analysis/costs";
import type { FlameFrame } from "../analysis/flame_tree";
import type { Range } from "../analysis/vocabulary";
import { drawBoxes } from "../drawing/boxes";
import { type FrameColors, plainColors } from "../drawing/frame_colors";
import { ROW, type Surface } from "../drawing/surface";
import { frameAt, placeFlames } from "../layout/flames";
import { panned, valueAt, within, zoomed } from "../layout/window";
import { costFact, type Fact, Facts, Heading } from "./figures";
import { useStateOf } from "./hooks";
import { type Spot, Stage } from "./stage";
import type { Viewer } from "./viewer";

interface FlamesProps {
  viewer: Viewer;
  label: string;
  root: FlameFrame;
  /** The frame that fills the width. */
  zoom: FlameFrame;
  onZoom: (frame: FlameFrame) => void;
  isUpright: boolean;
  isMain?: boolean;
  /** In a graph of the chosen function, a click must not choose another. */
  keepsChoice?: boolean;
  /** What shares are of, if that is not the selection. */
  costs?: Costs;
  colors?: FrameColors;
  factsOf?: (frame: FlameFrame) => Fact[];
}

function neighbour(frame: FlameFrame, key: string, isUpright: boolean): FlameFrame | undefined {
  const siblings = frame.parent?.children ?? [];
  if (key === "ArrowLeft" || key === "ArrowRight")
    return siblings[siblings.indexOf(frame) + (key === "ArrowLeft" ? -1 : 1)];
  return (key === "ArrowUp") === isUpright ? frame.children[0] : frame.parent;
}

export function Flames({
  viewer,
  label,
  root,
  zoom,
  onZoom,
  isUpright,
  isMain,
  keepsChoice,
  costs,
  colors,
  factsOf,
}: FlamesProps): VNode {
  const { emphasis } = viewer;
  const analysis = { ...viewer.analysis, costs: costs ?? viewer.analysis.costs };
  const [moved, setMoved] = useStateOf<Range>(zoom);
  const [cursor, setCursor] = useStateOf<FlameFrame>(root);
  const window = moved ?? [zoom.start, zoom.start + zoom.width];
  const move = (to: Range): void => setMoved(within(to, [0, root.width]));
  const colorOf = colors ?? plainColors(viewer.page.extras, analysis);
  const frameUnder = ({ across, y }: Spot): FlameFrame | undefined =>
    frameAt(root, valueAt(window, across), Math.floor(y / ROW));
  const plainFacts = (frame: FlameFrame): Fact[] => [
    costFact(analysis, "Total", frame.weight),
    costFact(analysis, "Self", frame.self),
    ...(analysis.costs.count ? [["Samples", formatQuantity(frame.count, "count")] as const] : []),
  ];
  const describe = (frame: FlameFrame | undefined): ComponentChildren =>
    frame && (
      <>
        <Heading analysis={analysis} name={frame.name} frame={frame.frame} />
        <Facts facts={(factsOf ?? plainFacts)(frame)} />
      </>
    );
  const point = (frame: FlameFrame | undefined): void => {
    setCursor(frame);
    if (!keepsChoice) viewer.choose(frame?.name ?? 0);
  };

  const draw = (surface: Surface, scrolled: number): number => {
    const [firstDepth, rows] = [Math.floor(scrolled / ROW), Math.ceil(surface.height / ROW) + 1];
    const top = isUpright ? surface.height + (scrolled % ROW) - rows * ROW : -(scrolled % ROW);
    let depths = 0;
    drawBoxes(
      surface,
      top,
      rows,
      analysis.names,
      keepsChoice ? { ...emphasis, chosen: undefined } : emphasis,
      (add) => {
        depths = placeFlames(root, window, surface.width, (frame, left, right) => {
          const row = frame.depth - firstDepth;
          if (row >= 0 && row < rows)
            add(
              isUpright ? rows - 1 - row : row,
              left,
              right,
              frame.name,
              colorOf(frame),
              frame === cursor,
            );
        });
      },
    );
    if (depths === 0)
      surface.text("No samples", surface.width / 2, 60, {
        color: surface.theme.faint,
        size: 14,
        align: "center",
      });
    return depths * ROW;
  };

  const onKey = ({ key }: KeyboardEvent): boolean => {
    if (key === "Enter") onZoom(cursor ?? zoom);
    else if (key === "Backspace") onZoom(zoom.parent ?? root);
    else if (!key.startsWith("Arrow")) return false;
    else {
      const next = cursor ? (neighbour(cursor, key, isUpright) ?? cursor) : zoom;
      point(next);
      if (next.start >= window[1] || next.start + next.width <= window[0]) onZoom(next);
    }
    return true;
  };

  const inSight = cursor && cursor.depth >= zoom.depth ? cursor : zoom;
  return (
    <>
      <Stage
        viewer={viewer}
        label={label}
        isMain={isMain}
        growsUp={isUpright}
        key={isUpright}
        draw={draw}
        reveal={useMemo(() => ({ y: inSight.depth * ROW }), [inSight])}
        describe={(spot) => describe(frameUnder(spot))}
        onClick={(spot) => point(frameUnder(spot))}
        onDoubleClick={(spot) => {
          setMoved(undefined);
          onZoom(frameUnder(spot) ?? root);
        }}
        onMenu={(spot, event) => viewer.openMenu(frameUnder(spot)?.name ?? 0, event)}
        onDrag={({ moved: { x }, to }) => move(panned(window, -x / to.width))}
        onZoom={(factor, { across }) => move(zoomed(window, factor, across, root.width / 1e9))}
        onPan={(across) => move(panned(window, across))}
        onKey={onKey}
      />
      <div class="unseen" aria-live="polite">
        {describe(cursor)}
      </div>
    </>
  );
}
