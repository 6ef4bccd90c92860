// What lies under the pointer on the timeline.
import { RowKind } from "../../data/profile";
import { ROW } from "../../drawing/surface";
import { hiddenLevelsOf, PIN_WIDTH } from "../../drawing/timeline/headings";
import { INSTANT_WIDTH, type TimelineScene } from "../../drawing/timeline/timeline";
import type { Arrow } from "../../layout/timeline/arrows";
import { type Band, Fold } from "../../layout/timeline/bands";
import { WIDEST_SAMPLE_GAP } from "../../layout/timeline/bridges";
import { type Box, INNERMOST } from "../../layout/timeline/lane";
import { distanceToLine, type Point, type Sight } from "../../layout/timeline/sight";

export type Target =
  | { kind: "heading" | "pin" | "levels"; band: Band }
  | { kind: "track"; band: Band; time: number }
  | { kind: "box"; box: Box }
  /** `side` is the end that a click leads to. */
  | { kind: "arrow"; arrow: Arrow; side: "source" | "target" };

/** Pixels by which the pointer may miss a line or a thin box. */
const SLACK = 3;

function boxAt(
  sight: Sight,
  { entry: { lane }, fold }: Band,
  level: number,
  x: number,
): Box | undefined {
  if (!lane) return undefined;
  if (lane.table.kind === RowKind.Instants) {
    const box = lane.nearest(sight.timeAt(x));
    return Math.abs(sight.xOf(box.range[0]) - x) <= INSTANT_WIDTH + 1 ? box : undefined;
  }
  const most =
    lane.table.kind === RowKind.Samples && fold !== Fold.Folded ? WIDEST_SAMPLE_GAP / 2 : 2;
  // 0, 1, -1, 2, -2 and so on.
  for (let miss = 0; miss <= most; miss = miss > 0 ? -miss : 1 - miss) {
    const box = lane.boxAt(
      sight.timeAt(Math.floor(x) + miss),
      sight.pixelTime,
      fold === Fold.Folded ? INNERMOST : level,
    );
    if (box) return box;
  }
  return undefined;
}

/** A faint arrow gives way to the boxes that it crosses. */
export function targetAt(
  { sight, arrows, chosen }: TimelineScene,
  point: Point,
): Target | undefined {
  const [x, y] = point;
  const { band, level = 0 } = sight.bandAt(y) ?? {};
  if (!band || y < ROW) return undefined;
  if (x < sight.headingWidth) {
    if (hiddenLevelsOf(band) > 0 && level === band.height - 1) return { kind: "levels", band };
    return { kind: x >= sight.headingWidth - PIN_WIDTH ? "pin" : "heading", band };
  }
  const box = boxAt(sight, band, level, x);
  const [strong, faint] = arrows;
  const arrow = (box ? (box.id === chosen?.id ? [] : strong) : [...strong, ...faint]).find(
    (one) => distanceToLine(point, sight.curveOf(one)) <= SLACK,
  );
  if (arrow)
    return {
      kind: "arrow",
      arrow,
      side: chosen && arrow.target.box?.id === chosen.id ? "source" : "target",
    };
  return box ? { kind: "box", box } : { kind: "track", band, time: sight.timeAt(x) };
}
