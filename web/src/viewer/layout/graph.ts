// Places a call graph's boxes and arrows, with dagre.
import {
  type EdgeLabel,
  Graph,
  type GraphLabel,
  layout,
  type NodeLabel,
  type Point,
} from "@dagrejs/dagre";
import type { Call, CallGraph } from "../analysis/call_graph";

export interface GraphBox {
  name: number;
  lines: string[];
  fontSize: number;
  width: number;
  height: number;
  /** Of the centre. */
  x: number;
  y: number;
}

export interface PlacedGraph {
  width: number;
  height: number;
  boxes: GraphBox[];
  arrows: { call: Call; points: Point[]; label: Point }[];
}

export function placeGraph(
  { functions, calls }: CallGraph,
  boxOf: (name: number) => Omit<GraphBox, "x" | "y">,
): PlacedGraph {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>().setGraph({
    nodesep: 18,
    edgesep: 8,
    ranksep: 34,
    marginx: 16,
    marginy: 16,
    acyclicer: "greedy",
  });
  const boxes = functions.map(boxOf);
  for (const { name, width, height } of boxes) graph.setNode(String(name), { width, height });
  const heaviest = Math.abs(calls[0]?.weight ?? 1) || 1;
  for (const { caller, callee, weight } of calls) {
    graph.setEdge(String(caller), String(callee), {
      weight: 1 + Math.round((8 * Math.abs(weight)) / heaviest),
      width: 36,
      height: 10,
      labelpos: "r",
      labeloffset: 4,
    });
  }
  if (boxes.length > 0) layout(graph);
  const { width = 1, height = 1 } = graph.graph();
  const centre = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x, y });
  return {
    width,
    height,
    boxes: boxes.map((box) => ({ ...box, ...centre(graph.node(String(box.name))) })),
    arrows: calls.map((call) => {
      const edge = graph.edge(String(call.caller), String(call.callee));
      return { call, points: edge.points ?? [], label: centre(edge) };
    }),
  };
}
