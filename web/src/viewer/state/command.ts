// The flamekit line that gives what the page shows. The page itself is its input.
import type { Analysis } from "../analysis/analyzer";
import { foldedName } from "../analysis/folded";
import { heaviestWithLines } from "../analysis/line_costs";
import { exactly } from "../analysis/patterns";
import { FILTERS, type Range } from "../analysis/vocabulary";
import type { Page } from "../data/page";
import { zoomPath } from "./places";
import { spellRange } from "./ranges";
import { optionName, spellValue, type ViewState } from "./view_state";

export interface Shown {
  page: Page;
  analysis: Analysis;
  state: ViewState;
}

function quoted(word: string): string {
  return /^[\w./:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function option(name: string, value: string): string[] {
  if (value === "") return [];
  return value.startsWith("-") ? [`--${name}=${value}`] : [`--${name}`, value];
}

function optionsFor(state: ViewState, key: keyof ViewState): string[] {
  const name = optionName(key);
  if (typeof state[key] === "boolean") return state[key] ? [`--${name}`] : [];
  return spellValue(state, key).flatMap((value) => option(name, value));
}

const timeOption = (range: Range | undefined): string[] =>
  option("time", range ? spellRange(range) : "");

function zoomOption({ analysis, state }: Shown): string[] {
  const names = zoomPath(analysis, state).map(({ name }) => foldedName(analysis.names.text(name)));
  return option("zoom", names.join(";"));
}

function outputOptions(shown: Shown): string[] {
  const { page, analysis, state } = shown;
  const [rooted, titled] = [option("by", state.by), option("title", page.extras.title)];
  switch (state.view) {
    case "timeline":
      return ["--flamechart", "--icicle", ...titled, "-o", "chart.svg"];
    case "graph":
      return [...optionsFor(state, "nodes"), ...titled, "-o", "graph.dot"];
    case "source": {
      const { names } = analysis;
      const name = names.find(state.function) ?? heaviestWithLines(analysis, page.extras);
      return option("source", exactly(names.text(name)));
    }
    case "functions":
      if (state.tree) return ["--tree", ...rooted, ...(state.fromLeaves ? ["--reverse"] : [])];
      if (state.function !== "") return option("calls", exactly(state.function));
      return option("sort", state.order.replace("-", ""));
    default:
      return [
        ...rooted,
        ...optionsFor(state, "reverse"),
        ...zoomOption(shown),
        ...optionsFor(state, "sort"),
        ...(state.upright ? [] : ["--icicle"]),
        ...titled,
        "-o",
        state.view === "diff" ? "diff.svg" : "flame.svg",
      ];
  }
}

function comparesRanges({ view, side, base, time }: ViewState): boolean {
  return view === "diff" && side === "change" && base !== undefined && time !== undefined;
}

/** The metric and the range that a view shows, which in a diff depend on its side. */
function subjectOptions({ analysis, state }: Shown): string[] {
  const { view, side, time, base, window } = state;
  const { metric, profile } = analysis;
  const metricOption = optionsFor(state, "metric");
  if (comparesRanges(state))
    return (["metric", "base", "time", "normalize"] as const).flatMap((key) =>
      optionsFor(state, key),
    );
  if (view === "diff" && base && time)
    return [...metricOption, ...timeOption(side === "before" ? base : time)];
  if (metric.baseline === undefined)
    return [...metricOption, ...timeOption(view === "timeline" ? (window ?? time) : time)];
  // Without a metric, the command draws both sides.
  if (view === "diff" && side === "change") return [];
  const isBefore = view === "diff" && side === "before";
  return option("metric", (isBefore ? profile.metrics[metric.baseline]! : metric).name);
}

export function commandFor(shown: Shown, pageName: string): string {
  const { state } = shown;
  const isTable = state.view === "functions" || state.view === "source";
  const words = [
    "flamekit",
    ...(isTable ? ["top"] : comparesRanges(state) ? ["diff"] : []),
    pageName.startsWith("-") ? `./${pageName}` : pageName,
    ...subjectOptions(shown),
    ...FILTERS.flatMap((key) => (key === "time" ? [] : optionsFor(state, key))),
    ...outputOptions(shown),
  ];
  return words.map(quoted).join(" ");
}
