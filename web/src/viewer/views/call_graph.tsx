// Functions as boxes and calls as arrows.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { clamp } from "../../shared/clamp";
import { formatShare } from "../../shared/units";
import type { Analysis } from "../analysis/analyzer";
import { callGraphOf } from "../analysis/call_graph";
import { largestOf } from "../analysis/time_bins";
import { Switch } from "../components/controls";
import { amountOf, cellOf, costFacts, Facts, fractionOf, Heading } from "../components/figures";
import { type Spot, Stage } from "../components/stage";
import { FOLLOWING, type Viewer } from "../components/viewer";
import { type Camera, drawGraph, LINE_HEIGHT } from "../drawing/graph";
import { measureText } from "../drawing/text";
import { type GraphBox, type PlacedGraph, placeGraph } from "../layout/graph";

function placed(analysis: Analysis, mostFunctions: number): PlacedGraph {
  const { self, total } = analysis.functions();
  const graph = callGraphOf(analysis, mostFunctions);
  const largestSelf = largestOf(graph.functions.map((name) => Math.abs(self[name]!))) || 1;
  const part = (label: string, weight: number): string =>
    `${label} ${amountOf(analysis, weight)} (${formatShare(fractionOf(analysis, weight))})`;
  return placeGraph(graph, (name) => {
    const title = analysis.names.short(name, 28).replace(/^(.{35}).{2,}/u, "$1…");
    const lines = [
      title,
      ...(self[name] === 0 ? [] : [part("self", self[name]!)]),
      ...(self[name] === total[name] ? [] : [part("total", total[name]!)]),
    ];
    const fontSize = 12 + 10 * Math.sqrt(Math.abs(self[name]!) / largestSelf);
    const widths = lines.map((line, index) =>
      measureText(line, { size: index === 0 ? fontSize : fontSize * 0.85, isBold: index === 0 }),
    );
    return {
      name,
      lines,
      fontSize,
      width: largestOf(widths) + 20,
      height: lines.length * fontSize * LINE_HEIGHT + 10,
    };
  });
}

interface Size {
  width: number;
  height: number;
}

const fittingScale = (graph: PlacedGraph, { width, height }: Size): number =>
  Math.min(width / graph.width, height / graph.height, 1.2);

/** It is spelled in shares of the graph, so that it means the same in a window of any size. */
function readCamera(text: string, graph: PlacedGraph, size: Size): Camera {
  const numbers = text.split("_").map(parseFloat);
  const [across = 0.5, down = 0.5, zoom = 1] = numbers.every(Number.isFinite) ? numbers : [];
  const scale = fittingScale(graph, size) * Math.max(zoom, 0.1);
  return {
    scale,
    x: size.width / 2 - across * graph.width * scale,
    y: size.height / 2 - down * graph.height * scale,
  };
}

function spellCamera({ x, y, scale }: Camera, graph: PlacedGraph, size: Size): string {
  return [
    (size.width / 2 - x) / scale / graph.width,
    (size.height / 2 - y) / scale / graph.height,
    scale / fittingScale(graph, size),
  ]
    .map((number) => number.toFixed(4))
    .join("_");
}

/** Up and down follow the heaviest call; left and right go to the nearest box on that side. */
function neighbour(graph: PlacedGraph, from: GraphBox, key: string): number | undefined {
  const calls = graph.arrows.map(({ call }) => call);
  if (key === "ArrowUp") return calls.find(({ callee }) => callee === from.name)?.caller;
  if (key === "ArrowDown") return calls.find(({ caller }) => caller === from.name)?.callee;
  const distance = ({ x, y }: GraphBox): number => Math.hypot(x - from.x, (y - from.y) * 3);
  return graph.boxes
    .filter(({ x }) => (x - from.x) * (key === "ArrowLeft" ? -1 : 1) > 0)
    .sort((a, b) => distance(a) - distance(b))[0]?.name;
}

export function CallGraphView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, emphasis, state, change } = viewer;
  const graph = useMemo(() => placed(analysis, Number(state.nodes)), [analysis, state.nodes]);
  const [size] = useState({ width: 1, height: 1 });
  const camera = (): Camera => readCamera(state.camera, graph, size);
  const setCamera = (to: Camera, gesture = "wheel"): void =>
    change({ camera: spellCamera(to, graph, size) }, gesture);
  const chosenBox = graph.boxes.find(({ name }) => name === emphasis.chosen);
  useLayoutEffect(() => {
    if (!chosenBox || state.camera === "") return;
    const { x, y, scale } = camera();
    const [left, top] = [chosenBox.x * scale + x, chosenBox.y * scale + y];
    if (left > 0 && left < size.width && top > 0 && top < size.height) return;
    setCamera({ scale, x: x + size.width / 2 - left, y: y + size.height / 2 - top }, FOLLOWING);
  }, [emphasis.chosen]);
  const pan = (x: number, y: number): void =>
    setCamera({ ...camera(), x: camera().x + x, y: camera().y + y });
  const boxAt = (spot: Spot): GraphBox | undefined => {
    const { x, y, scale } = camera();
    return graph.boxes.find(
      (box) =>
        Math.abs((spot.x - x) / scale - box.x) < box.width / 2 &&
        Math.abs((spot.y - y) / scale - box.y) < box.height / 2,
    );
  };
  const { self, total } = analysis.functions();
  const look = {
    emphasis,
    shareOf: (weight: number) => Math.min(Math.abs(fractionOf(analysis, weight)), 1),
    totalOf: (name: number) => total[name]!,
    spell: (weight: number) => cellOf(analysis, weight),
  };
  const describe = (box: GraphBox | undefined): VNode | undefined =>
    box && (
      <>
        <Heading analysis={analysis} name={box.name} />
        <Facts facts={costFacts(analysis, total[box.name]!, self[box.name]!)} />
      </>
    );
  const [topmost] = [...graph.boxes].sort((a, b) => a.y - b.y);
  const shownSelf = graph.boxes.reduce((sum, { name }) => sum + Math.abs(self[name]!), 0);
  return (
    <section class="pane">
      <div class="bar">
        <span class="hint grow">
          {emphasis.chosen !== undefined && !chosenBox && (
            <strong>{analysis.names.short(emphasis.chosen, 32)} is not among these. </strong>
          )}
          {graph.boxes.length} functions, with {formatShare(fractionOf(analysis, shownSelf))} of the
          self cost · size is self, colour is total · a dotted call has functions left out
        </span>
        <Switch<typeof state.nodes>
          label="Functions"
          value={state.nodes}
          choices={[
            ["24", "Few"],
            ["48", "More"],
            ["96", "Many"],
          ]}
          onChange={(nodes) => change({ nodes, camera: "" })}
        />
        <button onClick={() => change({ camera: "" })}>Fit</button>
      </div>
      <Stage
        viewer={viewer}
        label="Call graph"
        class="grab"
        isMain
        draw={(surface) => {
          Object.assign(size, { width: surface.width, height: surface.height });
          drawGraph(surface, graph, camera(), look);
        }}
        describe={(spot) => describe(boxAt(spot))}
        onClick={(spot) => viewer.choose(boxAt(spot)?.name ?? 0)}
        onMenu={(spot, event) => viewer.openMenu(boxAt(spot)?.name ?? 0, event)}
        onDrag={({ moved: { x, y } }) => pan(x, y)}
        onPan={(across) => pan(-across * size.width, 0)}
        onZoom={(wanted, spot) => {
          const { x, y, scale } = camera();
          const factor = clamp(scale * wanted, 0.05, 4) / scale;
          setCamera({
            scale: scale * factor,
            x: spot.x - (spot.x - x) * factor,
            y: spot.y - (spot.y - y) * factor,
          });
        }}
        onKey={({ key }) => {
          if (!key.startsWith("Arrow")) return false;
          const next = chosenBox ? neighbour(graph, chosenBox, key) : topmost?.name;
          if (next !== undefined) viewer.choose(next, "", "walk");
          return true;
        }}
      />
      <div class="unseen" aria-live="polite">
        {describe(chosenBox)}
      </div>
    </section>
  );
}
