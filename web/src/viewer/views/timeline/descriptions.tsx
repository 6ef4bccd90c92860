// The timeline's boxes, tracks and arrows in words, for tooltips, the side panel and screen readers.
import type { VNode } from "preact";
import { formatQuantity, formatShare } from "../../../shared/units";
import { firstIndex } from "../../analysis/sorted";
import { type Fact, Facts, Heading } from "../../components/figures";
import { RowKind, tagsOf } from "../../data/profile";
import type { Arrow, ArrowEnd } from "../../layout/timeline/arrows";
import { type Band, canFold, Fold } from "../../layout/timeline/bands";
import type { Box } from "../../layout/timeline/lane";
import type { Timeline } from "../../layout/timeline/timeline";
import type { Entry } from "../../layout/timeline/tracks";
import { describeRange, formatTime } from "../../state/ranges";
import type { Target } from "./pointing";

const MOST_TOOLTIP_FACTS = 8;
const MOST_TOOLTIP_CHARACTERS = 160;

export const duration = (time: number): string => formatQuantity(Math.round(time), "ns");

/** To the nanosecond, without zeros at the end. */
function exactTime(time: number): string {
  return formatTime(time, 1).replace(/(\.\d*[1-9])0+ |\.0+ /, "$1 ");
}

/** A thread's samples and instants go by the thread's name. */
export function trackName(timeline: Timeline, { lane }: Pick<Box, "lane">): string {
  const entry = timeline.entryOf(lane);
  const { title, aside } = entry.parent?.lane ? entry.parent : entry;
  return `${title} ${aside}`.trim();
}

export function boxFacts(
  { analysis: { profile }, waits }: Timeline,
  { lane: { table }, range, row, node }: Box,
): Fact[] {
  const length = duration(range[1] - range[0]);
  if (table.kind === RowKind.Instants) return [["Time", exactTime(range[0])]];
  if (table.kind === RowKind.Spans)
    return [
      ["Start", exactTime(table.time[row]!)],
      ["Duration", length],
    ];
  return profile.grain > 0
    ? [
        ["Heaviest in", describeRange(range)],
        ["Times rounded to", duration(profile.grain)],
      ]
    : [
        [waits.hasNode(node, false) ? "Waited" : "Ran", describeRange(range)],
        ["For", length],
      ];
}

/** A run of samples has those of its first. */
export function argumentsOf(
  { analysis }: Timeline,
  { lane, row }: Box,
): [name: string, value: string][] {
  return tagsOf(analysis.profile, lane.table.tags[row]!);
}

export function describeBox(timeline: Timeline, box: Box): VNode {
  const { analysis } = timeline;
  const cut = ([name, value]: [string, string]): Fact => [
    name,
    value.length > MOST_TOOLTIP_CHARACTERS ? `${value.slice(0, MOST_TOOLTIP_CHARACTERS)}…` : value,
  ];
  const tags = box.lane.table.kind === RowKind.Samples ? [] : argumentsOf(timeline, box);
  return (
    <>
      <Heading
        analysis={analysis}
        name={analysis.tree.name[box.node]!}
        frame={analysis.tree.frame[box.node]}
      />
      <Facts facts={[...boxFacts(timeline, box), ...tags.map(cut)].slice(0, MOST_TOOLTIP_FACTS)} />
    </>
  );
}

export function endName(timeline: Timeline, end: ArrowEnd): string {
  const { names, tree } = timeline.analysis;
  // A thread's samples are too far apart to tell what it did at a wake-up.
  return end.box && end.lane.table.kind !== RowKind.Samples
    ? names.short(tree.name[end.box.node]!, 28)
    : trackName(timeline, end);
}

function describeArrow(timeline: Timeline, { name, source, target }: Arrow): VNode {
  return (
    <>
      <div class="name">{name || "Flow"}</div>
      <Facts
        facts={[
          ["From", endName(timeline, source)],
          ["To", endName(timeline, target)],
          ["After", duration(target.time - source.time)],
        ]}
      />
    </>
  );
}

function describeEntry(
  { whole }: Timeline,
  { title, aside, fullName = "", busyTime, workLanes }: Entry,
): VNode {
  const busy: Fact = ["Busy", duration(busyTime), formatShare(busyTime / whole[1])];
  return (
    <>
      <div class="name">{`${title} ${aside}`}</div>
      {fullName !== title && (
        <div class="place">{fullName.slice(0, 4 * MOST_TOOLTIP_CHARACTERS)}</div>
      )}
      {workLanes.length > 0 && <Facts facts={[busy]} />}
    </>
  );
}

export function describeTarget(timeline: Timeline, target: Target): VNode | string | undefined {
  switch (target.kind) {
    case "box":
      return describeBox(timeline, target.box);
    case "arrow":
      return describeArrow(timeline, target.arrow);
    case "heading":
      return describeEntry(timeline, target.band.entry);
    case "pin":
      return target.band.isPinned ? "Unpin" : "Pin on top";
    case "levels":
      return "Show all levels";
    case "track": {
      if (!target.band.entry.counter) return undefined;
      const { name, times, values, unit } = target.band.entry.counter;
      const value = values[firstIndex(times.length, (at) => times[at]! > target.time) - 1];
      return value === undefined ? undefined : (
        <Facts facts={[[name, formatQuantity(value, unit)]]} />
      );
    }
  }
}

export function announceBand({ entry, fold, isPinned }: Band): string {
  const state = [
    canFold(entry) && (fold === Fold.Folded ? "folded" : "unfolded"),
    isPinned && "pinned",
  ];
  return [`${entry.title} ${entry.aside}`.trim(), ...state].filter(Boolean).join(", ");
}
