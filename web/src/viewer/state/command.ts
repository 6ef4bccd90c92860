// The flamekit line that gives what the page shows. The page itself is its input.
import { exactly } from "../analysis/patterns";
import { ROW_FILTERS, STACK_FILTERS } from "../analysis/vocabulary";
import { optionName, spellValue, type ViewState } from "./view_state";

const FILTERS = ["metric", ...ROW_FILTERS, ...STACK_FILTERS] as const;

function quoted(word: string): string {
  return /^[\w./:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function option(name: string, value: string): string[] {
  return value.startsWith("-") ? [`--${name}=${value}`] : [`--${name}`, value];
}

function optionsFor(state: ViewState, key: keyof ViewState, name = optionName(key)): string[] {
  if (typeof state[key] === "boolean") return state[key] ? [`--${name}`] : [];
  return spellValue(state, key).flatMap((value) => (value === "" ? [] : option(name, value)));
}

function outputOptions(state: ViewState): string[] {
  const rooted = option("by", state.by);
  const picture = [
    ...rooted,
    ...optionsFor(state, "reverse"),
    ...optionsFor(state, "sort"),
    ...(state.upright ? [] : ["--icicle"]),
  ];
  switch (state.view) {
    case "timeline":
      return ["--flamechart", "--icicle", "-o", "chart.svg"];
    case "graph":
      return ["-o", "graph.dot"];
    case "source":
      return option("source", exactly(state.function));
    case "functions":
      if (state.tree) return ["--tree", ...rooted, ...optionsFor(state, "reverse")];
      return state.function === "" ? [] : option("calls", exactly(state.function));
    default:
      return [...picture, "-o", state.view === "diff" ? "diff.svg" : "flame.svg"];
  }
}

export function commandFor(state: ViewState, pageName: string): string {
  const line = (...words: string[]): string => ["flamekit", ...words].map(quoted).join(" ");
  const input = pageName.startsWith("-") ? `./${pageName}` : pageName;
  const rest = [...FILTERS.flatMap((key) => optionsFor(state, key)), ...outputOptions(state)];
  if (state.view === "diff" && state.base) {
    const sides = (["base", "time"] as const).map(
      (key) => `<(${line(input, ...optionsFor(state, key, "time"), "-q", "--to", "flame")})`,
    );
    return ["flamekit diff", ...sides, ...rest.map(quoted)].join(" ");
  }
  const command = state.view === "functions" || state.view === "source" ? ["top"] : [];
  return line(...command, input, ...optionsFor(state, "time"), ...rest);
}
