// A flame graph that can be zoomed, panned and walked with the keys.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Costs } from "../analysis/costs";
import type { FlameFrame } from "../analysis/flame_tree";
import type { Range } from "../analysis/vocabulary";
import { drawBoxes } from "../drawing/boxes";
import { type FrameColors, plainColors } from "../drawing/frame_colors";
import { drawNotice, ROW, type Surface } from "../drawing/surface";
import { frameAt, placeFlames } from "../layout/flames";
import { panned, valueAt, within, zoomed } from "../layout/window";
import { followPath, pathOf, type Place, placeOfWindow, windowOf } from "../state/places";
import { costFacts, type Fact, Facts, Heading } from "./figures";
import { type Spot, Stage } from "./stage";
import type { Viewer } from "./viewer";

interface FlamesProps {
  viewer: Viewer;
  label: string;
  root: FlameFrame;
  place: Place;
  /** With `pointed`, if the cursor has gone to a frame, or off all. */
  onMove: (place: Place, gesture?: string, pointed?: { name: number }) => void;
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

/** A step out must show more, and a caller may be no wider than its callee. */
function widerThan(zoom: FlameFrame, [from, to]: Range): FlameFrame {
  let frame = zoom;
  while (frame.parent && frame.width <= (to - from) * (1 + 1e-9)) frame = frame.parent;
  return frame;
}

export function Flames({
  viewer,
  label,
  root,
  place,
  onMove,
  isUpright,
  isMain,
  keepsChoice,
  costs,
  colors,
  factsOf,
}: FlamesProps): VNode {
  const { emphasis } = viewer;
  const analysis = { ...viewer.analysis, costs: costs ?? viewer.analysis.costs };
  const zoom = useMemo(() => followPath(root, place.zoom), [root, place.zoom]);
  const pointed = useMemo(() => followPath(root, place.cursor), [root, place.cursor]);
  // The root has no path, and its cursor is spelled as a dash.
  const isPointed =
    place.cursor !== "" && (keepsChoice === true || pointed.name === (emphasis.chosen ?? 0));
  const cursor = isPointed ? pointed : undefined;
  const window = windowOf(zoom, place.across);
  const move = (to: Range): void =>
    onMove({ ...place, ...placeOfWindow(root, within(to, [0, root.width])) }, "wheel");
  const zoomedTo = (frame: FlameFrame): Place => ({
    ...place,
    zoom: pathOf(frame),
    across: undefined,
  });
  const zoomTo = (frame: FlameFrame): void => onMove(zoomedTo(frame));
  const colorOf = colors ?? plainColors(viewer.page.extras, analysis);
  const frameUnder = ({ across, y }: Spot): FlameFrame | undefined =>
    frameAt(root, valueAt(window, across), Math.floor(y / ROW));
  const plainFacts = ({ weight, self, count }: FlameFrame): Fact[] =>
    costFacts(analysis, weight, self, count);
  const describe = (frame: FlameFrame | undefined): ComponentChildren =>
    frame && (
      <>
        <Heading analysis={analysis} name={frame.name} frame={frame.frame} />
        <Facts facts={(factsOf ?? plainFacts)(frame)} />
      </>
    );
  const point = (frame: FlameFrame | undefined, gesture?: string): void => {
    const isOutOfSight =
      frame && (frame.start >= window[1] || frame.start + frame.width <= window[0]);
    const at = frame ? pathOf(frame) || "-" : "";
    onMove(
      { ...(isOutOfSight ? zoomedTo(frame) : place), cursor: at },
      gesture,
      frame ?? { name: 0 },
    );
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
      keepsChoice ? { matches: undefined, chosen: undefined } : emphasis,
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
    if (depths === 0) drawNotice(surface, "No samples");
    return depths * ROW;
  };

  const onKey = ({ key }: KeyboardEvent): boolean => {
    if (key === "Enter") zoomTo(cursor ?? zoom);
    else if (key === "Backspace") zoomTo(widerThan(zoom, window));
    else if (key.startsWith("Arrow"))
      point(cursor ? (neighbour(cursor, key, isUpright) ?? cursor) : zoom, "walk");
    else return false;
    return true;
  };

  // The wheel changes the zoomed frame as it goes, which must not scroll.
  const inSight =
    cursor && (place.across || cursor.depth >= zoom.depth)
      ? cursor
      : place.across
        ? undefined
        : zoom;
  return (
    <>
      <Stage
        viewer={viewer}
        label={label}
        isMain={isMain}
        growsUp={isUpright}
        key={isUpright}
        draw={draw}
        reveal={useMemo(() => inSight && { y: inSight.depth * ROW }, [inSight])}
        describe={(spot) => describe(frameUnder(spot))}
        onClick={(spot) => point(frameUnder(spot))}
        onDoubleClick={(spot) => zoomTo(frameUnder(spot) ?? root)}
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
