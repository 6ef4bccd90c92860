// The main flame graph of a view, with its options and the way back from a zoom.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Costs, outermost } from "../analysis/costs";
import { callees, type FlameFrame, reversed, type SiblingOrder } from "../analysis/flame_tree";
import { ROOTS } from "../data/profile";
import type { FrameColors } from "../drawing/frame_colors";
import { Check, Switch } from "./controls";
import type { Fact } from "./figures";
import { Flames } from "./flames";
import { useOffer } from "./hooks";
import type { Viewer } from "./viewer";

interface FlamePaneProps {
  viewer: Viewer;
  costs: Costs;
  colors?: FrameColors | undefined;
  factsOf?: ((frame: FlameFrame) => Fact[]) | undefined;
}

const MOST_CRUMBS = 5;

function Breadcrumb({
  viewer,
  zoom,
  onZoom,
}: {
  viewer: Viewer;
  zoom: FlameFrame;
  onZoom: (path: FlameFrame[]) => void;
}): VNode {
  const { path } = zoom;
  if (path.length === 0)
    return <span class="hint grow">Double-click to zoom · right-click to filter</span>;
  const crumb = (frame: FlameFrame): VNode => (
    <button onClick={() => onZoom(path.slice(0, frame.depth))}>
      {viewer.analysis.names.short(frame.name, 24)}
    </button>
  );
  return (
    <nav class="breadcrumb grow" aria-label="Zoom">
      <button onClick={() => onZoom([])}>all</button>
      {path.length > MOST_CRUMBS && <span>…</span>}
      {path.slice(-MOST_CRUMBS).map(crumb)}
    </nav>
  );
}

export function useFlameRoot(
  { analysis: { tree, names }, state }: Viewer,
  costs: Costs,
): FlameFrame {
  return useMemo(
    () => (state.reverse ? reversed : callees)({ tree, costs, names, order: state.sort }),
    [costs, state.reverse, state.sort],
  );
}

export function FlamePane({ viewer, costs, colors, factsOf }: FlamePaneProps): VNode {
  const { state, analysis, emphasis, change } = viewer;
  const { tree, profile } = analysis;
  const root = useFlameRoot(viewer, costs);
  const zoom = useMemo(
    () => root.follow(state.zoom.split(".").map((name) => parseInt(name, 36))),
    [root, state.zoom],
  );
  const spell = (path: readonly number[]): string =>
    path.map((name) => name.toString(36)).join(".");
  const zoomTo = (path: FlameFrame[]): void =>
    change({ zoom: spell(path.map(({ name }) => name)) });

  const stepToMatch = (direction: 1 | -1): void => {
    const nodes = outermost(tree, costs, (name) => emphasis.matches?.[name] === 1).sort(
      (a, b) => costs.width.total[b]! - costs.width.total[a]!,
    );
    const current = nodes.findIndex(
      (node) => tree.depth[node] === zoom.depth && spell(tree.path(node)) === state.zoom,
    );
    const node = nodes.at(
      current < 0 ? Math.min(direction, 0) : (current + direction) % nodes.length,
    );
    if (node !== undefined)
      change({ zoom: spell(tree.path(node)), function: analysis.names.text(tree.name[node]!) });
  };
  useOffer(viewer, "stepToMatch", state.reverse ? undefined : stepToMatch);

  const rootLabels = {
    none: "No roots",
    name: "By thread name",
    process: "By process",
    thread: "By thread",
  };
  return (
    <section class="pane">
      <div class="bar">
        <Breadcrumb viewer={viewer} zoom={zoom} onZoom={zoomTo} />
        {profile.tracks.length > 1 && (
          <select
            aria-label="Roots"
            value={state.by}
            onChange={({ currentTarget }) =>
              change({ by: ROOTS[currentTarget.selectedIndex]!, zoom: "" })
            }
          >
            {ROOTS.map((by) => (
              <option value={by}>{rootLabels[by]}</option>
            ))}
          </select>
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
        <Check checked={state.reverse} onChange={(reverse) => change({ reverse, zoom: "" })}>
          Reversed
        </Check>
      </div>
      <Flames
        viewer={viewer}
        label="Flame graph"
        root={root}
        zoom={zoom}
        onZoom={({ path }) => zoomTo(path)}
        isUpright={state.upright}
        isMain
        costs={costs}
        colors={colors}
        factsOf={factsOf}
      />
    </section>
  );
}
