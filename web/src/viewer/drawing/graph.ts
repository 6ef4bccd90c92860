// Draws a call graph through a camera.
import type { Point } from "@dagrejs/dagre";
import type { PlacedGraph } from "../layout/graph";
import { type Emphasis, mixColors } from "./boxes";
import { colorOfHex, hexOf, roundedBox, type Surface } from "./surface";

/** A point of the graph is drawn at `point * scale + (x, y)`. */
export interface Camera extends Point {
  scale: number;
}

export interface GraphLook {
  emphasis: Emphasis;
  /** Of the whole, from 0 to 1. */
  shareOf: (weight: number) => number;
  totalOf: (name: number) => number;
  spell: (weight: number) => string;
}

export const LINE_HEIGHT = 1.3;
const HOT = 0xe5533d;

/** A smooth curve that starts and ends at its points, and is drawn toward the others. */
function curveThrough(points: readonly Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const bends = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2]!;
    return `Q${at(point)} ${at(index + 3 === points.length ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return `M${at(points[0]!)}${bends.join("")}L${at(points.at(-1)!)}`;
}

function arrowHead(from: Point, tip: Point, size: number): string {
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const corner = (turn: number): string =>
    `L${tip.x - size * Math.cos(angle + turn)} ${tip.y - size * Math.sin(angle + turn)}`;
  return `M${tip.x} ${tip.y}${corner(0.42)}${corner(-0.42)}z`;
}

export function drawGraph(
  surface: Surface,
  graph: PlacedGraph,
  camera: Camera,
  { emphasis, shareOf, totalOf, spell }: GraphLook,
): void {
  const { theme } = surface;
  const { scale } = camera;
  const onScreen = ({ x, y }: Point): Point => ({
    x: x * scale + camera.x,
    y: y * scale + camera.y,
  });
  // The square root spreads out the small shares, which most are.
  const heat = (base: string, weight: number, most: number): string =>
    hexOf(mixColors(colorOfHex(base), HOT, most * Math.sqrt(shareOf(weight))));

  for (const { call, points, label } of graph.arrows) {
    const isChosen = call.caller === emphasis.chosen || call.callee === emphasis.chosen;
    const color = isChosen ? theme.accent : heat(theme.mark, call.weight, 1);
    const width = (1.2 + 4 * shareOf(call.weight)) * scale;
    const way = points.map(onScreen);
    surface.path(curveThrough(way), { stroke: color, width, isDotted: call.isIndirect });
    surface.path(arrowHead(way.at(-2)!, way.at(-1)!, 6 * scale + 1.5 * width), { fill: color });
    if (scale > 0.45)
      surface.text(spell(call.weight), onScreen(label).x, onScreen(label).y, {
        color: theme.faint,
        size: 10 * scale,
        align: "center",
      });
  }
  for (const box of graph.boxes) {
    const { x, y } = onScreen(box);
    const isChosen = box.name === emphasis.chosen;
    const isFaded = emphasis.matches?.[box.name] === 0;
    surface.path(
      roundedBox(
        x - (box.width * scale) / 2,
        y - (box.height * scale) / 2,
        box.width * scale,
        box.height * scale,
        5 * scale,
      ),
      {
        fill: heat(theme.panel, totalOf(box.name), 0.4),
        stroke: isChosen ? theme.accent : heat(theme.mark, totalOf(box.name), 1),
        width: isChosen ? 2.5 : 1,
        opacity: isFaded ? 0.3 : 1,
      },
    );
    const size = box.fontSize * scale;
    box.lines.forEach((line, index) => {
      const offset = (index - (box.lines.length - 1) / 2) * size * LINE_HEIGHT;
      surface.text(line, x, y + offset, {
        color: isFaded ? theme.mark : theme.ink,
        size: index === 0 ? size : size * 0.85,
        align: "center",
        isBold: index === 0,
      });
    });
  }
}
