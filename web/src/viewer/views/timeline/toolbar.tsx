// The bar above the timeline: its legend, and how it is sorted, coloured and folded.
import type { VNode } from "preact";
import { Check, Select } from "../../components/controls";
import { hexOf } from "../../drawing/surface";
import type { TimelineColors } from "../../drawing/timeline/colors";
import type { TimelineState } from "../../state/timeline_state";
import { duration } from "./descriptions";
import type { Session } from "./session";

interface ToolbarProps {
  session: Session;
  legend: TimelineColors["legend"];
  /** Only the chosen box's arrows are drawn. */
  hasTooManyArrows: boolean;
}

export function Toolbar({ session, legend, hasTooManyArrows }: ToolbarProps): VNode {
  const { viewer, timeline, window } = session;
  const { state, change, page } = viewer;
  const { grain, flows } = page.profile;
  const setAll = (allTracks: TimelineState["allTracks"]): void => change({ allTracks, folds: [] });
  return (
    <div class="bar timeline-bar">
      <Select
        label="Order of tracks"
        value={timeline.order}
        choices={[
          ["busy", "Busiest first"],
          ["start", "By start"],
          ["name", "By name"],
        ]}
        onChange={(trackOrder) => change({ trackOrder })}
      />
      <button onClick={() => setAll("whole")}>Unfold all</button>
      <button onClick={() => setAll("folded")}>Fold all</button>
      <Select
        label="Colour"
        value={session.colorBy}
        choices={[
          ["name", "Colour by name"],
          ["category", "Colour by category"],
          ["flames", "Flame colours"],
        ]}
        onChange={(colorBy) => change({ colorBy })}
      />
      {flows.name.length > 0 && (
        <Check checked={!state.noFlows} onChange={(isOn) => change({ noFlows: !isOn })}>
          Flows{hasTooManyArrows && <span class="hint">(zoom in for all)</span>}
        </Check>
      )}
      <span class="legend" role="list" aria-label="Legend">
        {legend.map(([label, color]) => (
          <span class="key" role="listitem" title={label} style={{ "--color": hexOf(color) }}>
            {label}
          </span>
        ))}
        {grain > 0 && (
          <span class="hint" role="listitem">
            The heaviest stack of each {duration(grain)}, paler if idle
          </span>
        )}
      </span>
      <output aria-label="In sight" aria-live="off" class="faint">
        {duration(window[1] - window[0])} in sight
      </output>
      {state.time && <button onClick={() => session.zoomToSelection()}>Zoom to selection</button>}
      <button onClick={() => session.look(timeline.whole)}>Show all</button>
    </div>
  );
}
