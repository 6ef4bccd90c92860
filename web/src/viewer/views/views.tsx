// The views, and what each needs of a profile. One that it cannot feed is left out.
import type { VNode } from "preact";
import type { Analysis } from "../analysis/analyzer";
import { allocatedMetric } from "../analysis/memory";
import { FlamePane } from "../components/flame_pane";
import type { Viewer } from "../components/viewer";
import { NO_TIME, RowKind } from "../data/profile";
import type { ViewName } from "../state/view_state";
import { CallGraphView } from "./call_graph";
import { DiffView } from "./diff";
import { FunctionsView } from "./functions";
import { HeatMapView } from "./heat_map";
import { MemoryView } from "./memory";
import { SourceView } from "./source";
import { TimelineView } from "./timeline/timeline";

export interface View {
  name: ViewName;
  title: string;
  Component: (props: { viewer: Viewer }) => VNode;
  isFed: (analysis: Analysis) => boolean;
}

export function hasTimes({ profile, metricId }: Analysis): boolean {
  return (
    profile.duration > 0 &&
    profile.tables.some(
      ({ weights, time }) => weights.has(metricId) && time.some((one) => one !== NO_TIME),
    )
  );
}

function hasTimeline({ profile, metricId }: Analysis): boolean {
  const isShown = ({ kind, weights }: (typeof profile.tables)[number]): boolean =>
    kind === RowKind.Samples ? weights.has(metricId) : kind !== RowKind.Allocations;
  return (
    profile.duration > 0 &&
    (profile.counters.length > 0 ||
      profile.tables.some((table) => isShown(table) && table.time.some((time) => time !== NO_TIME)))
  );
}

const hasSamples = ({ profile }: Analysis): boolean => profile.tables.length > 0;

const ALL_VIEWS: readonly View[] = [
  {
    name: "flame",
    title: "Flame graph",
    Component: FlamePane,
    isFed: () => true,
  },
  { name: "timeline", title: "Timeline", Component: TimelineView, isFed: hasTimeline },
  { name: "heat", title: "Heat map", Component: HeatMapView, isFed: hasTimes },
  { name: "functions", title: "Functions", Component: FunctionsView, isFed: hasSamples },
  { name: "graph", title: "Call graph", Component: CallGraphView, isFed: hasSamples },
  {
    name: "source",
    title: "Source",
    Component: SourceView,
    isFed: ({ profile, names }) =>
      names.extras.routines.length > 0 || profile.frames.line.some((line) => line > 0),
  },
  {
    name: "memory",
    title: "Memory",
    Component: MemoryView,
    isFed: ({ profile }) => allocatedMetric(profile) !== undefined,
  },
  {
    name: "diff",
    title: "Diff",
    Component: DiffView,
    isFed: ({ difference }) => difference !== undefined,
  },
];

export function viewsOf(analysis: Analysis): View[] {
  return ALL_VIEWS.filter(({ isFed }) => isFed(analysis));
}
