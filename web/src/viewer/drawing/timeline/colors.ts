// The colours of the timeline's boxes, and their legend.
import type { Extras } from "../../data/page";
import { RowKind } from "../../data/profile";
import { Wait } from "../../layout/timeline/lane";
import type { Timeline } from "../../layout/timeline/timeline";
import type { TimelineState } from "../../state/timeline_state";
import { mixColors } from "../boxes";
import { colorOfFrame } from "../frame_colors";
import type { Theme } from "../surface";

export interface TimelineColors {
  ofNode: (node: number, isInnermost: boolean) => number;
  legend: (readonly [label: string, color: number])[];
}

/** Hues this far apart never repeat, and neighbours differ most. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MOST_IN_LEGEND = 5;

/** From a circle in Y'UV, so that all are light enough for dark text. The first is a blue. */
function distinctColor(ordinal: number): number {
  const angle = ordinal * GOLDEN_ANGLE - 0.75;
  const [luma, u, v] = [[182, 198, 170][ordinal % 3]!, 36 * Math.cos(angle), 44 * Math.sin(angle)];
  return [luma + 1.14 * v, luma - 0.395 * u - 0.581 * v, luma + 2.032 * u].reduce(
    (color, channel) => (color << 8) | Math.min(Math.round(channel), 255),
    0,
  );
}

/** Frames are numbered as they were met, so a span and those around it get colours far apart. */
function ordinalsOf(column: Int32Array): Int32Array {
  const seen = new Map<number, number>();
  return column.map((value) => seen.get(value) ?? seen.set(value, seen.size).size - 1);
}

/** The modules that most time is spent in come first. */
function rankModules({ lanes, waits, analysis: { tree, profile } }: Timeline): number[] {
  const times = new Map<number, number>();
  for (const { stretches, nesting } of lanes.filter(
    ({ table }) => table.kind !== RowKind.Instants,
  )) {
    stretches.rows.forEach((row, at) => {
      const node = nesting.nodeOf(nesting.itemOf(row));
      const module = profile.frames.module[tree.frame[node]!] ?? 0;
      if (waits[node] === Wait.Never)
        times.set(module, (times.get(module) ?? 0) + stretches.ends[at]! - stretches.starts[at]!);
    });
  }
  return [...times.keys()].sort((a, b) => times.get(b)! - times.get(a)!);
}

export function colorTimeline(
  timeline: Timeline,
  colorBy: TimelineState["colorBy"],
  extras: Extras,
  theme: Theme,
): TimelineColors {
  const { waits, analysis } = timeline;
  const { frames, strings } = analysis.profile;
  const [paper = 0, mark = 0] = [theme.paper, theme.mark].map((hex) => parseInt(hex.slice(1), 16));
  const waiting = mixColors(paper, mark, 0.45);
  const legend: TimelineColors["legend"] = [];
  let ofFrames: ArrayLike<number>;
  if (colorBy === "category") {
    const ranked = rankModules(timeline);
    const ranks = new Map(
      [...new Set([...ranked, ...frames.module])].map((module, rank) => [module, rank]),
    );
    ofFrames = frames.module.map((module) => distinctColor(ranks.get(module)!));
    for (const module of ranked.slice(0, MOST_IN_LEGEND))
      legend.push([
        strings[module]!.replace(/.*[/\\]/, "") || "none",
        distinctColor(ranks.get(module)!),
      ]);
  } else if (colorBy === "name") {
    ofFrames = ordinalsOf(frames.name).map(distinctColor);
  } else {
    ofFrames = frames.name.map((_, frame) => colorOfFrame(extras, frame));
  }
  if (timeline.lanes.some(({ hasWaits }) => hasWaits)) legend.push(["waiting", waiting]);
  return {
    ofNode: (node, isInnermost) =>
      waits[node] === Wait.Always || (isInnermost && waits[node] === Wait.IfInnermost)
        ? waiting
        : (ofFrames[analysis.tree.frame[node]!] ?? extras.rootColor),
    legend,
  };
}
