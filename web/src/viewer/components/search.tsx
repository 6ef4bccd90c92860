// The search box, with the matched share and the way from match to match.
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { formatShare } from "../../shared/units";
import { outermost } from "../analysis/costs";
import { fractionOf } from "./figures";
import { isCommandKey, useListener } from "./hooks";
import type { Matches, Viewer } from "./viewer";

/** For a view that has no order of its own: the matching functions, heaviest first. */
function stepAmongFunctions({ analysis, emphasis, choose }: Viewer, direction: 1 | -1): void {
  const { total } = analysis.functions();
  const found = analysis
    .listedFunctions()
    .filter((name) => emphasis.matches?.[name] === 1)
    .sort((a, b) => total[b]! - total[a]!);
  const current = found.indexOf(emphasis.chosen ?? -1);
  if (found.length > 0)
    choose(found.at(current < 0 ? Math.min(direction, 0) : (current + direction) % found.length)!);
}

export function Search({ viewer, found }: { viewer: Viewer; found: Matches | undefined }): VNode {
  const { state, analysis, change, hooks } = viewer;
  const { matches } = viewer.emphasis;
  const input = useRef<HTMLInputElement | null>(null);
  const matched = useMemo(() => {
    const { tree, costs } = analysis;
    return matches
      ? outermost(tree, costs, (name) => matches[name] === 1).reduce(
          (sum, node) => sum + costs.width.total[node]!,
          0,
        )
      : 0;
  }, [analysis, matches]);
  const step = (direction: 1 | -1): void =>
    found
      ? found.goTo(
          (Math.max(found.current, direction < 0 ? 0 : -1) + direction + found.count) % found.count,
        )
      : hooks.stepToMatch
        ? hooks.stepToMatch(direction)
        : stepAmongFunctions(viewer, direction);

  useListener(window, "keydown", (event: KeyboardEvent) => {
    if (
      (event.key === "/" && isCommandKey(event)) ||
      (event.key === "f" && (event.ctrlKey || event.metaKey))
    )
      input.current!.select();
    else if (event.key === "Enter" && event.target === input.current) step(event.shiftKey ? -1 : 1);
    else if (event.key === "Escape" && event.target === input.current) input.current!.blur();
    else if (event.key.toLowerCase() === "n" && isCommandKey(event)) step(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  });
  return (
    <div class="search" role="search">
      <input
        ref={input}
        type="search"
        aria-label="Search"
        placeholder="Search  /"
        spellcheck={false}
        value={state.search}
        onInput={(event) => change({ search: event.currentTarget.value }, "search")}
      />
      {matches && (
        <>
          <output>{matched === 0 ? "No match" : formatShare(fractionOf(analysis, matched))}</output>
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
