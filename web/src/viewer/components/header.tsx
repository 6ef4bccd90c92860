// What the profile is, and the controls that hold for every view.
import type { VNode } from "preact";
import { formatQuantity, formatShare } from "../../shared/units";
import { listedMetrics } from "../data/profile";
import { SWITCHES } from "./chips";
import { Check, Dropdown } from "./controls";
import type { DialogName } from "./dialogs";
import { amountOf } from "./figures";
import { threadPattern } from "./function_actions";
import { saveFolded, savePng, saveSvg } from "./save";
import { Search } from "./search";
import type { Matches, Viewer } from "./viewer";

const MOST_LISTED_THREADS = 300;

function summaryOf({ analysis, page }: Viewer): string {
  const { costs, whole, metric, profile } = analysis;
  const total = costs.weight.total[0]!;
  const namesMetric =
    listedMetrics(profile).length === 1 && metric.name !== metric.unit && metric.name !== "time";
  const parts = [
    amountOf(analysis, total) + (namesMetric ? ` of ${metric.name}` : ""),
    costs.count && formatQuantity(costs.count.total[0]!, "samples"),
    Math.abs(total - whole) > Math.abs(whole) * 1e-12 &&
      `${formatShare(total / whole)} of ${amountOf(analysis, whole)}`,
    ...page.extras.remarks,
  ];
  return parts.filter(Boolean).join(" · ");
}

function ThreadList({ viewer: { analysis, state, change } }: { viewer: Viewer }): VNode {
  const { profile, names, metricId } = analysis;
  const totals = new Float64Array(profile.tracks.length);
  for (const table of profile.tables)
    table.weights.get(metricId)?.forEach((weight, row) => (totals[table.track[row]!]! += weight));
  const threads = new Map<string, { title: string; total: number }>();
  profile.tracks.forEach((track, index) => {
    if (index === 0 || track.isAsync) return;
    const pattern = threadPattern(track);
    threads.set(pattern, {
      title: names.text(names.roots.thread[index]!),
      total: (threads.get(pattern)?.total ?? 0) + totals[index]!,
    });
  });
  const toggle = (pattern: string, isOn: boolean): void =>
    change({
      thread: isOn ? [...state.thread, pattern] : state.thread.filter((other) => other !== pattern),
    });
  return (
    <>
      {[...threads]
        .sort(([, a], [, b]) => b.total - a.total)
        .slice(0, MOST_LISTED_THREADS)
        .map(([pattern, { title, total }]) => (
          <Check
            checked={state.thread.includes(pattern)}
            onChange={(isOn) => toggle(pattern, isOn)}
          >
            <span class="grow">{title}</span> <span class="faint">{amountOf(analysis, total)}</span>
          </Check>
        ))}
      {threads.size > MOST_LISTED_THREADS && (
        <p class="faint">
          The {MOST_LISTED_THREADS} heaviest of {threads.size}
        </p>
      )}
    </>
  );
}

export function Header({
  viewer,
  found,
  onOpen,
}: {
  viewer: Viewer;
  found: Matches | undefined;
  onOpen: (dialog: DialogName) => void;
}): VNode {
  const { page, state, analysis, change, hooks } = viewer;
  const { metrics, tracks, notes } = page.profile;
  const listed = listedMetrics(page.profile);
  const switches = (): VNode[] =>
    SWITCHES.map(([key, text]) => (
      <Check checked={state[key]} onChange={(isOn) => change({ [key]: isOn })}>
        {text}
      </Check>
    ));
  const saves = (): VNode => (
    <>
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
      {listed.length > 1 && (
        <select
          aria-label="Metric"
          value={analysis.metric.name}
          onChange={(event) => change({ metric: event.currentTarget.value })}
        >
          {listed.map((id) => (
            <option value={metrics[id]!.name}>{metrics[id]!.name}</option>
          ))}
        </select>
      )}
      {tracks.length > 2 && (
        <Dropdown label="Threads" content={() => <ThreadList viewer={viewer} />} />
      )}
      <Dropdown label="Filter" content={switches} />
      <Search viewer={viewer} found={found} />
      <Dropdown label="Export" content={saves} />
      <button onClick={() => onOpen("quality")}>
        Quality{" "}
        {notes.length > 0 && (
          <span
            class={notes.some(({ severity }) => severity !== "note") ? "badge warning" : "badge"}
          >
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
