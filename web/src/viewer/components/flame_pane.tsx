// The main flame graph of a view, with its options and the way back from a zoom.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type FlameFrame, flameGraph, type SiblingOrder } from "../analysis/flame_tree";
import { ROOTS } from "../data/profile";
import type { FrameColors } from "../drawing/frame_colors";
import {
  followPath,
  pathOf,
  type Place,
  shownCosts,
  spellKeys,
  WHOLE,
  windowOf,
} from "../state/places";
import { Check, Select, Switch } from "./controls";
import type { Fact } from "./figures";
import { Flames } from "./flames";
import { isCommandKey, useListener, useMatches, useOffer } from "./hooks";
import { useFrameMatches } from "./matches";
import type { Viewer } from "./viewer";

interface FlamePaneProps {
  viewer: Viewer;
  /** Another picture of the view is the one that is saved. */
  isSecond?: boolean;
  colors?: FrameColors | undefined;
  factsOf?: ((frame: FlameFrame) => Fact[]) | undefined;
}

const MOST_CRUMBS = 5;
/** A match that has less of the width is zoomed to, until it has the second share. */
const LEAST_SHOWN_SHARE = 0.02;
const ZOOMED_SHARE = 0.1;

const ROOT_LABELS = {
  none: "No roots",
  name: "By thread name",
  process: "By process",
  thread: "By thread",
};

function Breadcrumb({
  viewer,
  zoom,
  onZoom,
}: {
  viewer: Viewer;
  zoom: FlameFrame;
  onZoom: (frame: FlameFrame) => void;
}): VNode {
  const { path } = zoom;
  if (path.length === 0)
    return <span class="hint grow">Double-click to zoom · right-click to filter</span>;
  const crumb = (frame: FlameFrame): VNode => (
    <button onClick={() => onZoom(frame)}>{viewer.analysis.names.short(frame.name, 24)}</button>
  );
  return (
    <nav class="breadcrumb grow" aria-label="Zoom">
      <button onClick={() => onZoom(path[0]!.parent!)}>all</button>
      {path.length > MOST_CRUMBS && <span>…</span>}
      {path.slice(-MOST_CRUMBS).map(crumb)}
    </nav>
  );
}

/** Points at a frame, and zooms only if it could not be seen otherwise. */
function placeShowing(frame: FlameFrame, root: FlameFrame, place: Place): Place {
  const [from, to] = windowOf(followPath(root, place.zoom), place.across);
  const seen = Math.min(frame.start + frame.width, to) - Math.max(frame.start, from);
  const cursor = pathOf(frame);
  if (seen >= (to - from) * LEAST_SHOWN_SHARE) return { ...place, cursor };
  const zoom = [root, ...frame.path].find(({ width }) => frame.width >= width * ZOOMED_SHARE)!;
  return { zoom: pathOf(zoom), cursor, across: undefined };
}

/** A diff is searched on both sides, and shows both to reach a match that one side lacks. */
function useSearch(viewer: Viewer, root: FlameFrame, zoom: FlameFrame): void {
  const { analysis, state, emphasis, choose } = viewer;
  const costs = shownCosts(analysis, { ...state, side: "change" });
  const found = useFrameMatches(viewer, costs, state.reverse);
  const current = useMemo(() => {
    const cursor = followPath(root, state.zoom.cursor);
    return found && cursor.name === emphasis.chosen ? found.indexOf(cursor) : -1;
  }, [found, root, state.zoom.cursor, emphasis.chosen]);
  const first = useMemo(() => Math.max(found?.firstOn(zoom) ?? 0, 0), [found, zoom]);
  const goTo = (index: number, gesture?: string): void => {
    const keys = found!.keysOf(index);
    const isOnThisSide = pathOf(root.follow(keys)) === spellKeys(keys);
    const graph = isOnThisSide
      ? root
      : flameGraph({ ...analysis, costs, order: state.sort }, state.reverse);
    const frame = graph.follow(keys);
    const side = isOnThisSide ? state.side : "change";
    choose(frame.name, "", gesture, { zoom: placeShowing(frame, graph, state.zoom), side });
  };
  useMatches(viewer, found && { count: found.count, current, first, goTo });
}

export function FlamePane({ viewer, isSecond, colors, factsOf }: FlamePaneProps): VNode {
  const { state, analysis, change, choose } = viewer;
  const { profile, names } = analysis;
  const costs = shownCosts(analysis, state);
  const root = useMemo(
    () => flameGraph({ ...analysis, costs, order: state.sort }, state.reverse),
    [costs, state.reverse, state.sort],
  );
  const zoom = useMemo(() => followPath(root, state.zoom.zoom), [root, state.zoom.zoom]);
  const reverse = (isOn: boolean): void => change({ reverse: isOn, zoom: WHOLE });
  useSearch(viewer, root, zoom);
  useListener(window, "keydown", (event: KeyboardEvent) => {
    if (event.key === "r" && isCommandKey(event)) reverse(!state.reverse);
  });
  const remarks = (): string[] => [
    ...(state.reverse ? ["reversed"] : []),
    ...(zoom.depth > 0 ? [`zoomed to ${names.short(zoom.name, 60)}`] : []),
  ];
  useOffer(viewer, "remarks", isSecond ? undefined : remarks);

  return (
    <section class="pane">
      <div class="bar">
        <Breadcrumb
          viewer={viewer}
          zoom={zoom}
          onZoom={(frame) =>
            change({ zoom: { ...state.zoom, zoom: pathOf(frame), across: undefined } })
          }
        />
        {profile.tracks.length > 1 && (
          <Select
            label="Roots"
            value={state.by}
            choices={ROOTS.map((by) => [by, ROOT_LABELS[by]])}
            onChange={(by) => change({ by, zoom: WHOLE })}
          />
        )}
        <Switch<SiblingOrder>
          label="Order"
          value={state.sort}
          choices={[
            ["weight", "Left-heavy"],
            ["name", "By name"],
          ]}
          onChange={(sort) => change({ sort })}
        />
        <Switch
          label="Direction"
          value={state.upright}
          choices={[
            [false, "Icicle"],
            [true, "Flame"],
          ]}
          onChange={(upright) => change({ upright })}
        />
        <Check checked={state.reverse} onChange={reverse}>
          Reversed
        </Check>
      </div>
      <Flames
        viewer={viewer}
        label="Flame graph"
        root={root}
        place={state.zoom}
        onMove={(place, gesture, pointed) =>
          pointed
            ? choose(pointed.name, "", gesture, { zoom: place })
            : change({ zoom: place }, gesture)
        }
        isUpright={state.upright}
        isMain={!isSecond}
        costs={costs}
        colors={colors}
        factsOf={factsOf}
      />
    </section>
  );
}
