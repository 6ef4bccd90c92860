// What the profile is, and the controls that hold for every view.
import type { VNode } from "preact";
import { Dropdown, Select } from "./controls";
import type { DialogName } from "./dialogs";
import { summaryOf } from "./figures";
import { FilterMenu } from "./filter_menu";
import { saveCsv, saveFolded, savePng, saveSvg } from "./save";
import { Search } from "./search";
import { ThreadMenu } from "./thread_menu";
import type { Matches, Viewer } from "./viewer";

interface HeaderProps {
  viewer: Viewer;
  found: Matches | undefined;
  onOpen: (dialog: DialogName) => void;
}

export function Header({ viewer, found, onOpen }: HeaderProps): VNode {
  const { page, analysis, change, hooks } = viewer;
  const { metrics, tracks } = page.profile;
  const { notes } = page.extras;
  const listed = page.extras.metrics.map((id) => metrics[id]!.name);
  const showsBothSides = viewer.state.view === "diff" && analysis.metric.baseline !== undefined;
  const saves = (): VNode => (
    <>
      {hooks.table && <button onClick={() => saveCsv(viewer)}>Save as CSV</button>}
      {hooks.picture && <button onClick={() => saveSvg(viewer)}>Save as SVG</button>}
      {hooks.picture && <button onClick={() => savePng(viewer)}>Save as PNG</button>}
      <button onClick={() => saveFolded(viewer)}>Save as folded stacks</button>
      <button onClick={() => onOpen("command")}>Copy as command</button>
    </>
  );
  return (
    <header class="bar">
      <h1>{page.extras.title}</h1>
      <span class="summary grow" role="status" title={summaryOf(viewer)}>
        {summaryOf(viewer)}
      </span>
      {listed.length > 1 && !showsBothSides && (
        <Select
          label="Metric"
          value={analysis.metric.name}
          choices={listed.map((name) => [name, name])}
          onChange={(metric) => change({ metric })}
        />
      )}
      {tracks.length > 2 && (
        <Dropdown label="Threads" hotkey="t" content={() => <ThreadMenu viewer={viewer} />} />
      )}
      <Dropdown label="Filter" hotkey="F" content={() => <FilterMenu viewer={viewer} />} />
      <Search viewer={viewer} found={found} />
      <Dropdown label="Export" hotkey="e" content={saves} />
      <button aria-keyshortcuts="q" onClick={() => onOpen("quality")}>
        Quality{" "}
        {notes.length > 0 && (
          <span class={notes.some(({ isProblem }) => isProblem) ? "badge warning" : "badge"}>
            {notes.length}
          </span>
        )}
      </button>
      <button aria-label="Keys" onClick={() => onOpen("help")}>
        ?
      </button>
    </header>
  );
}
