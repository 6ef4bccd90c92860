// Functions as boxes and calls as arrows.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatShare } from "../../shared/units";
import type { Analysis } from "../analysis/analyzer";
import { callGraphOf } from "../analysis/call_graph";
import { largestOf } from "../analysis/time_bins";
import { Switch } from "../components/controls";
import { amountOf, cellOf, costFact, Facts, fractionOf, Heading } from "../components/figures";
import { useStateOf } from "../components/hooks";
import { type Spot, Stage } from "../components/stage";
import type { Viewer } from "../components/viewer";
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

function fitted(graph: PlacedGraph, { width, height }: { width: number; height: number }): Camera {
  const scale = Math.min(width / graph.width, height / graph.height, 1.2);
  return { scale, x: (width - graph.width * scale) / 2, y: (height - graph.height * scale) / 2 };
}

export function CallGraphView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, emphasis } = viewer;
  const [most, setMost] = useState(24);
  const graph = useMemo(() => placed(analysis, most), [analysis, most]);
  const [moved, setCamera] = useStateOf<Camera>(graph);
  const [size] = useState({ width: 1, height: 1 });
  const camera = (): Camera => moved ?? fitted(graph, size);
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
        <Heading analysis={analysis} name={box.name} frame={analysis.names.frameOf(box.name)} />
        <Facts
          facts={[
            costFact(analysis, "Total", total[box.name]!),
            costFact(analysis, "Self", self[box.name]!),
          ]}
        />
      </>
    );
  const shownSelf = graph.boxes.reduce((sum, { name }) => sum + Math.abs(self[name]!), 0);
  return (
    <section class="pane">
      <div class="bar">
        <span class="hint grow">
          {graph.boxes.length} functions, with {formatShare(fractionOf(analysis, shownSelf))} of the
          self cost · size is self, colour is total · a dotted call has functions left out
        </span>
        <Switch
          label="Functions"
          value={most}
          choices={[
            [24, "Few"],
            [48, "More"],
            [96, "Many"],
          ]}
          onChange={setMost}
        />
        <button onClick={() => setCamera(undefined)}>Fit</button>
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
          const factor = Math.min(Math.max(scale * wanted, 0.05), 4) / scale;
          setCamera({
            scale: scale * factor,
            x: spot.x - (spot.x - x) * factor,
            y: spot.y - (spot.y - y) * factor,
          });
        }}
        onKey={({ key }) => {
          const [x, y] =
            { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key] ??
            [];
          if (x !== undefined && y !== undefined) pan(x * 80, y * 80);
          return x !== undefined;
        }}
      />
    </section>
  );
}
