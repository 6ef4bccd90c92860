// The page: time on top, tabs below, details on the right.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { compileQuery } from "../../shared/query";
import { Analyzer } from "../analysis/analyzer";
import type { Page } from "../data/page";
import { questionOf, readState, type ViewState } from "../state/view_state";
import { hasTimes, type View, viewsOf } from "../views/views";
import { ActivityStrip } from "./activity_strip";
import { Chips } from "./chips";
import { Details } from "./details";
import { Dialog, type DialogName } from "./dialogs";
import { actionsFor, ContextMenu, type MenuPlace } from "./function_actions";
import { Header } from "./header";
import { useUrlState } from "./history";
import { isCommandKey, useListener, useTheme } from "./hooks";
import type { Matches, Viewer } from "./viewer";

function startOf({ profile, extras }: Page): ViewState {
  const view = profile.metrics[profile.defaultMetric]?.baseline === undefined ? "flame" : "diff";
  return readState(extras.start, { ...readState(""), by: profile.defaultRoot, view });
}

function Tabs({
  viewer,
  views,
  current,
}: {
  viewer: Viewer;
  views: readonly View[];
  current: View;
}): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const index = (views.indexOf(current) + step + views.length) % views.length;
    viewer.change({ view: views[index]!.name });
    (event.currentTarget as Element).querySelectorAll("button")[index]!.focus();
  };
  return (
    <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
      {views.map(({ name, title }) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === current.name}
          tabIndex={name === current.name ? 0 : -1}
          onClick={() => viewer.change({ view: name })}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

/** Escape undoes the lightest thing first. */
function escapeFrom(state: ViewState): Partial<ViewState> {
  if (state.search !== "") return { search: "" };
  if (state.view === "timeline" ? state.window : state.zoom) return { zoom: "", window: undefined };
  return { function: "", event: "" };
}

export function App({ page }: { page: Page }): VNode {
  const analyzer = useMemo(() => new Analyzer(page), [page]);
  const [asked, change] = useUrlState(useMemo(() => startOf(page), [page]));
  const [dialog, setDialog] = useState<DialogName>();
  const [menu, setMenu] = useState<MenuPlace>();
  const { names } = analyzer;
  const analysis = analyzer.analyze(questionOf(asked));
  const views = useMemo(() => viewsOf(analysis), [analysis]);
  const current =
    views.find(({ name }) => name === asked.view) ?? views.find(({ name }) => name === "flame")!;
  const state = { ...asked, view: current.name };
  const query = useMemo(
    () => (state.search === "" ? undefined : compileQuery(state.search, state.regex)),
    [state.search, state.regex],
  );
  const matches = useMemo(() => query && names.matching(query), [names, query]);
  const [found, showMatches] = useState<Matches>();

  const viewer: Viewer = {
    page,
    state,
    analysis,
    query,
    emphasis: { matches, chosen: names.find(state.function) },
    theme: useTheme(),
    hooks: useMemo(() => ({}), []),
    kept: useMemo(() => new Map<string, unknown>(), []),
    change,
    choose: (name, event = "", gesture) => change({ function: names.text(name), event }, gesture),
    showMatches,
    openMenu: (name, event) => {
      event.preventDefault();
      setMenu({ name, x: event.clientX, y: event.clientY });
    },
  };

  useListener(window, "keydown", (event: KeyboardEvent) => {
    if (!isCommandKey(event)) return;
    const view = views[parseInt(event.key) - 1];
    if (view) change({ view: view.name });
    else if (event.key === "?") setDialog("help");
    else if (event.key === "Escape") change(escapeFrom(state));
    else
      actionsFor(viewer, viewer.emphasis.chosen)
        .find(({ key }) => key === event.key)
        ?.run();
  });

  return (
    <>
      <Header viewer={viewer} found={found} onOpen={setDialog} />
      {hasTimes(analysis) && <ActivityStrip viewer={viewer} />}
      <div class="bar tab-bar">
        <Tabs viewer={viewer} views={views} current={current} />
        <Chips viewer={viewer} />
      </div>
      <div class="body">
        <main aria-label={current.title}>
          <current.Component viewer={viewer} />
        </main>
        <Details viewer={viewer} />
      </div>
      {menu && <ContextMenu viewer={viewer} place={menu} onClose={() => setMenu(undefined)} />}
      {dialog && <Dialog viewer={viewer} name={dialog} onClose={() => setDialog(undefined)} />}
    </>
  );
}
