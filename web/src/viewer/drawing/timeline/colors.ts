// The colours of the timeline's boxes, and their legend.
import type { Extras } from "../../data/page";
import { baseName, RowKind } from "../../data/profile";
import type { Timeline } from "../../layout/timeline/timeline";
import type { TimelineState } from "../../state/timeline_state";
import { mixColors } from "../boxes";
import { colorOfFrame } from "../frame_colors";
import { colorOfHex, type Theme } from "../surface";

export interface TimelineColors {
  ofNode: (node: number, isInnermost: boolean) => number;
  /** For the gaps in a box. */
  paleOf: (color: number) => number;
  legend: (readonly [label: string, color: number])[];
}

/** Hues this far apart never repeat, and neighbours differ most. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MOST_IN_LEGEND = 5;
/** As warm as code is in a flame graph. */
const RUNNING = 0xf7a652;

/** From a circle in Y'UV, so that all are light enough for dark text. The first is a blue. */
function distinctColor(ordinal: number): number {
  const angle = ordinal * GOLDEN_ANGLE - 0.75;
  const [luma, u, v] = [[182, 198, 170][ordinal % 3]!, 36 * Math.cos(angle), 44 * Math.sin(angle)];
  return [luma + 1.14 * v, luma - 0.395 * u - 0.581 * v, luma + 2.032 * u].reduce(
    (color, channel) => (color << 8) | Math.min(Math.round(channel), 255),
    0,
  );
}

/** Those that are ranked get the colours that differ most. The rest follow as they were met. */
function colorsOf(column: Int32Array, ranked: readonly number[]): Int32Array {
  const ranks = new Map([...new Set([...ranked, ...column])].map((value, rank) => [value, rank]));
  return column.map((value) => distinctColor(ranks.get(value)!));
}

function longestFirst(times: ReadonlyMap<number, number>): number[] {
  return [...times.keys()].sort((a, b) => times.get(b)! - times.get(a)!);
}

/** By the room that their spans take, kept or not, so that picking rows changes no colour. */
function rankNames({ analysis: { tree, profile } }: Timeline): number[] {
  const times = new Map<number, number>();
  for (const { kind, index, length } of profile.tables) {
    if (kind !== RowKind.Spans) continue;
    tree.rowNodes[index]!.forEach((node, row) => {
      const name = tree.name[node]!;
      times.set(name, (times.get(name) ?? 0) + length[row]!);
    });
  }
  return longestFirst(times);
}

/** The modules that most time is spent in come first. */
function rankModules({ lanes, waits, analysis: { tree, profile } }: Timeline): number[] {
  const times = new Map<number, number>();
  for (const { table, stretches, nesting } of lanes.filter(
    ({ table }) => table.kind !== RowKind.Instants,
  )) {
    stretches.rows.forEach((row, at) => {
      const node = nesting.nodeOf(nesting.itemOf(row));
      const module = profile.frames.module[tree.frame[node]!] ?? 0;
      if (!waits.hasRow(table, row))
        times.set(module, (times.get(module) ?? 0) + stretches.ends[at]! - stretches.starts[at]!);
    });
  }
  return longestFirst(times);
}

export function colorTimeline(
  timeline: Timeline,
  colorBy: TimelineState["colorBy"],
  extras: Extras,
  theme: Theme,
): TimelineColors {
  const { waits, analysis } = timeline;
  const { frames, strings } = analysis.profile;
  const paper = colorOfHex(theme.paper);
  const waiting = mixColors(paper, colorOfHex(theme.mark), 0.45);
  const legend: TimelineColors["legend"] = [];
  let ofFrames: ArrayLike<number>;
  if (colorBy === "category") {
    const ranked = rankModules(timeline);
    ofFrames = colorsOf(frames.module, ranked);
    ranked
      .slice(0, MOST_IN_LEGEND)
      .forEach((module, rank) =>
        legend.push([baseName(strings[module]!) || "none", distinctColor(rank)]),
      );
  } else if (colorBy === "name") {
    ofFrames = colorsOf(frames.name, rankNames(timeline));
  } else {
    ofFrames = frames.name.map((_, frame) => colorOfFrame(extras, frame));
  }
  const ofReasons = new Map<number, number>();
  const hasStates = waits.reasons.size > 0;
  if (hasStates) legend.push(["running", RUNNING]);
  else if (timeline.lanes.some(({ hasWaits }) => hasWaits)) legend.push(["waiting", waiting]);
  for (const [reason, frame] of waits.reasons) {
    ofReasons.set(frames.name[frame]!, colorOfFrame(extras, frame));
    legend.push([reason, colorOfFrame(extras, frame)]);
  }
  const ofCode = (node: number, isInnermost: boolean): number =>
    waits.hasNode(node, isInnermost)
      ? waiting
      : (ofFrames[analysis.tree.frame[node]!] ?? extras.rootColor);
  return {
    ofNode: (node, isInnermost) =>
      ofReasons.get(analysis.tree.name[node]!) ??
      (hasStates && isInnermost ? RUNNING : ofCode(node, isInnermost)),
    // On dark paper it must stay light enough for the dark label of its pieces.
    paleOf: (color) => mixColors(color, paper, paper > 0x800000 ? 0.65 : 0.3),
    legend,
  };
}
