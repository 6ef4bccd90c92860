// The page: time on top, tabs below, details on the right.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { compileQuery } from "../../shared/query";
import { Analyzer } from "../analysis/analyzer";
import type { Page } from "../data/page";
import { hasFlames, WHOLE } from "../state/places";
import { startOf, type ViewState } from "../state/view_state";
import { hasTimes, type View, viewsOf } from "../views/views";
import { ActivityStrip } from "./activity_strip";
import { Chips } from "./chips";
import { Details } from "./details";
import { Dialog, type DialogName } from "./dialogs";
import { focusNextPart, focusView, useFocusKeeper } from "./focus";
import { actionsFor, ContextMenu, type MenuPlace } from "./function_actions";
import { Header } from "./header";
import { useUrlState } from "./history";
import { isCommandKey, useListener, useTheme } from "./hooks";
import type { Matches, Viewer } from "./viewer";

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
  const { view, window, camera, zoom } = state;
  if (view === "timeline" && window) return { window: undefined };
  if (view === "graph" && camera) return { camera: "" };
  if (hasFlames(state) && (zoom.zoom || zoom.across))
    return { zoom: { ...WHOLE, cursor: zoom.cursor } };
  return { function: "", event: "" };
}

export function App({ page }: { page: Page }): VNode {
  const analyzer = useMemo(() => new Analyzer(page), [page]);
  const [asked, change] = useUrlState(useMemo(() => startOf(page), [page]));
  const [dialog, setDialog] = useState<DialogName>();
  const [menu, setMenu] = useState<MenuPlace>();
  const analysis = analyzer.analyze(asked);
  const { names } = analysis;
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
    choose: (name, event = "", gesture, also) =>
      change(
        { function: names.text(name), event, callers: WHOLE, callees: WHOLE, ...also },
        gesture,
      ),
    showMatches,
    openMenu: (name, event) => {
      event.preventDefault();
      setMenu({ name, x: event.clientX, y: event.clientY });
    },
  };

  const focusNewView = useFocusKeeper();
  const commands: Record<string, (() => void) | undefined> = {
    "?": () => setDialog("help"),
    q: () => setDialog("quality"),
    g: focusNextPart,
    Escape: () => change(escapeFrom(state)),
    ...Object.fromEntries(
      actionsFor(viewer, viewer.emphasis.chosen).map(({ key, run }) => [key, run]),
    ),
  };
  views.forEach(({ name }, index) => {
    commands[index + 1] = (): void => {
      if (name === state.view) return focusView();
      focusNewView();
      change({ view: name });
    };
  });
  useListener(window, "keydown", (event: KeyboardEvent) => {
    if (!isCommandKey(event)) return;
    if (event.key.startsWith("Arrow") && event.target === document.body) focusView();
    const command = commands[event.key];
    if (command) event.preventDefault();
    command?.();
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
          <current.Component key={current.name} viewer={viewer} />
        </main>
        <Details viewer={viewer} onQuality={() => setDialog("quality")} />
      </div>
      {menu && <ContextMenu viewer={viewer} place={menu} onClose={() => setMenu(undefined)} />}
      {dialog && <Dialog viewer={viewer} name={dialog} onClose={() => setDialog(undefined)} />}
    </>
  );
}
