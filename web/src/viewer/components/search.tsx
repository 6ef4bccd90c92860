// The search box, with the matched share and the way from match to match.
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { formatShare } from "../../shared/units";
import { type Column, outermost } from "../analysis/costs";
import type { ViewState } from "../state/view_state";
import { focusView } from "./focus";
import { isCommandKey, useListener } from "./hooks";
import { byMerit } from "./matches";
import type { Matches, Viewer } from "./viewer";

/** What going to a match may change. */
const PLACE_KEYS = ["function", "event", "zoom", "side", "row", "window", "camera"] as const;

/** For a view that has no order of its own: the matching functions. */
function useFunctionMatches(viewer: Viewer, isWanted: boolean): Matches {
  const { analysis, emphasis, choose } = viewer;
  const { matches, chosen } = emphasis;
  const found = useMemo(() => {
    if (!matches || !isWanted) return [];
    const { total } = analysis.functions();
    const names = analysis.listedFunctions().filter((name) => matches[name] === 1);
    return byMerit(viewer, names, (name) => [name, Math.abs(total[name]!)]);
  }, [analysis, matches, isWanted]);
  return {
    count: found.length,
    current: found.indexOf(chosen ?? -1),
    goTo: (index, gesture) => choose(found[index]!, "", gesture),
  };
}

/** In a diff, of each side. */
function matchedShare({ analysis, emphasis: { matches }, state }: Viewer): string {
  const difference = state.view === "diff" ? analysis.difference?.() : undefined;
  const costs = difference?.costs.change() ?? analysis.costs;
  const nodes = outermost(analysis.tree, costs, (name) => matches?.[name] === 1);
  const shareOf = ({ total }: Column): string =>
    formatShare(nodes.reduce((sum, node) => sum + total[node]!, 0) / (total[0]! || 1));
  if (nodes.length === 0) return "";
  return (difference ? [difference.before, difference.after] : [costs.width])
    .map(shareOf)
    .join(" → ");
}

export function Search({ viewer, found }: { viewer: Viewer; found: Matches | undefined }): VNode {
  const { state, analysis, query, emphasis, change } = viewer;
  const input = useRef<HTMLInputElement | null>(null);
  const amongFunctions = useFunctionMatches(viewer, !found);
  const matches = useRef(amongFunctions);
  matches.current = found ?? amongFunctions;
  const share = useMemo(
    () => (query ? matchedShare(viewer) : ""),
    [analysis, emphasis.matches, state.view],
  );

  // Each keystroke searches from where the typing began, and not from the match of a shorter text.
  const origin = useRef<Partial<ViewState> | undefined>(undefined);
  useListener(window, "popstate", () => (origin.current = undefined));
  // The view finds its matches as it is drawn, which is after the keystroke.
  const pending = useRef<number | undefined>(undefined);
  const goToFirst = (): void => {
    cancelAnimationFrame(pending.current!);
    pending.current = undefined;
    if (matches.current.count > 0) matches.current.goTo(matches.current.first ?? 0, "search");
  };
  const search = (changes: Partial<ViewState>): void => {
    origin.current ??= Object.fromEntries(PLACE_KEYS.map((key) => [key, state[key]]));
    change({ ...origin.current, ...changes }, "search");
    cancelAnimationFrame(pending.current!);
    pending.current = requestAnimationFrame(goToFirst);
  };
  const step = (direction: 1 | -1): void => {
    if (pending.current !== undefined) {
      goToFirst();
      return void requestAnimationFrame(() => step(direction));
    }
    origin.current = undefined;
    const { count, current, goTo } = matches.current;
    const from = current < 0 && direction < 0 ? 0 : current;
    if (count > 0) goTo((from + direction + count) % count);
  };

  useListener(window, "keydown", (event: KeyboardEvent) => {
    const isInBox = event.target === input.current;
    if (
      (event.key === "/" && isCommandKey(event)) ||
      (event.key === "f" && (event.ctrlKey || event.metaKey))
    )
      input.current!.select();
    else if (isInBox ? event.key === "Enter" : /^n$/i.test(event.key) && isCommandKey(event))
      step(event.shiftKey ? -1 : 1);
    else if (isInBox && event.key === "Escape") focusView();
    else if (isInBox && event.altKey && event.code === "KeyR") search({ regex: !state.regex });
    else return;
    event.preventDefault();
  });

  const { count, current } = matches.current;
  const position = current < 0 ? `${count} found` : `${current + 1} of ${count}`;
  return (
    <div class="search" role="search">
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-invalid={query?.fault !== undefined}
        placeholder={state.regex ? "Pattern  /" : "Search  /"}
        spellcheck={false}
        value={state.search}
        onBlur={() => {
          if (pending.current !== undefined) goToFirst();
          origin.current = undefined;
        }}
        onInput={(event) => search({ search: event.currentTarget.value })}
      />
      <button
        class="regex"
        aria-label="Pattern"
        title="Search by regular expression (Alt+R)"
        aria-pressed={state.regex}
        onClick={() => {
          input.current!.focus();
          search({ regex: !state.regex });
        }}
      >
        .*
      </button>
      {query && (
        <output class={query.fault ? "worse" : ""}>
          {query.fault ??
            (count === 0 ? "No match" : [position, share].filter(Boolean).join(" · "))}
        </output>
      )}
      {count > 1 && (
        <>
          <button aria-label="Previous match" onClick={() => step(-1)}>
            ‹
          </button>
          <button aria-label="Next match" onClick={() => step(1)}>
            ›
          </button>
        </>
      )}
    </div>
  );
}
