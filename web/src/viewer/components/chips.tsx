// The filters that are on, each of which can be taken off.
import type { VNode } from "preact";
import { activeFilters } from "../state/typed_filters";
import type { Viewer } from "./viewer";

export function Chips({ viewer: { state, analysis, change } }: { viewer: Viewer }): VNode {
  return (
    <div class="chips" role="group" aria-label="Filters">
      {activeFilters(state, analysis).map(({ kind, text, removal }) => (
        <button class="chip" title="Remove this filter" onClick={() => change(removal)}>
          <span class="faint">{kind}</span> <span class="text">{text}</span>{" "}
          <span aria-hidden>×</span>
        </button>
      ))}
    </div>
  );
}
