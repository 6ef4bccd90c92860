// Processes, threads and fibers side by side over time.
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { isCommandKey, useKept, useListener, useMatches } from "../../components/hooks";
import { acrossWindow, useRangeDrag } from "../../components/range_drag";
import { type Drag, type Spot, Stage } from "../../components/stage";
import type { Viewer } from "../../components/viewer";
import { ROW, type Surface } from "../../drawing/surface";
import { colorTimeline } from "../../drawing/timeline/colors";
import { drawTimeline, type TimelineScene } from "../../drawing/timeline/timeline";
import { canFold, Fold } from "../../layout/timeline/bands";
import { type BoxTest, Found, searchTest } from "../../layout/timeline/finding";
import { Sight } from "../../layout/timeline/sight";
import { panned } from "../../layout/window";
import { announceBand, describeBox, describeTarget, trackName } from "./descriptions";
import { actOnKey, type Cursor } from "./keys";
import { Minimap } from "./minimap";
import { type Target, targetAt } from "./pointing";
import { Session } from "./session";
import { Toolbar } from "./toolbar";

/** More would bury the picture, so then only the chosen box's are drawn. */
const MOST_ARROWS = 40;
/** The arrow of a wake-up is nearly upright, so more of them fit. */
const MOST_WAKE_UPS = 150;
const MOST_ARROWS_OF_BOX = 500;

/** Tells the search box what is found, and gives the test that it was found by. */
function useSearch(session: Session): BoxTest | undefined {
  const { viewer, timeline, chosen, window } = session;
  const { query, emphasis, state } = viewer;
  const test = useMemo(
    () => query && emphasis.matches && searchTest(timeline, query, emphasis.matches),
    [timeline, query, emphasis.matches],
  );
  const found = useMemo(
    () => test && new Found(timeline.lanes, state.time, test),
    [test, String(state.time)],
  );
  const goTo = (index: number, gesture?: string): void => {
    const box = found?.at(index);
    if (box) session.goTo(box, gesture);
  };
  // Typing goes on from what is in sight.
  const first = useMemo(
    () => (found?.count ? found.firstFrom(window[0]) % found.count : 0),
    [found],
  );
  useMatches(viewer, found && { count: found.count, current: found.indexOf(chosen), first, goTo });
  return test;
}

/** It is on the chosen box's track, or else on the one where it last was. */
function useCursor(session: Session): Cursor {
  const { viewer, timeline, chosen, bands } = session;
  const [key, setKey] = useKept(viewer, "timeline.cursor", "");
  if (chosen) viewer.kept.set("timeline.cursor", timeline.entryOf(chosen.lane).key);
  const entry = chosen ? timeline.entryOf(chosen.lane) : timeline.byKey.get(key);
  return {
    entry: entry && bands.showing(entry).entry,
    moveTo: (to, gesture) => {
      if (chosen) session.choose(undefined, gesture);
      setKey(to.key);
    },
  };
}

/** The place to scroll to when the cursor has moved, but not when the view is only shown again. */
function useReveal(
  { viewer, chosen, bands }: Session,
  { entry }: Cursor,
  sight: Sight | undefined,
): { y: number } | undefined {
  const place = `${entry?.key} ${chosen?.id} ${entry && bands.showing(entry).isPinned}`;
  return useMemo(() => {
    const isNew = viewer.kept.get("timeline.revealed") !== place;
    viewer.kept.set("timeline.revealed", place);
    if (!entry || !isNew) return undefined;
    const y = (bands.rowOf(entry, chosen?.level ?? 0) + 1) * ROW;
    if (!sight) return { y };
    // Pins and a process's heading cover the top of what scrolls.
    const pinned = bands.fixedRows(sight.height / ROW - 1) * ROW;
    if (y <= pinned) return undefined;
    const isHidden = y - sight.scrolled < pinned + (sight.scrolled > 0 ? 2 * ROW : ROW);
    return { y: isHidden ? y - pinned - ROW : y };
  }, [place]);
}

function click(session: Session, cursor: Cursor, target: Target | undefined): void {
  if (target?.kind === "box") session.choose(target.box);
  else if (target?.kind === "arrow") session.follow(target.arrow, target.side);
  else if (!target || target.kind === "track") session.choose(undefined);
  else {
    const { entry } = target.band;
    if (!session.chosen) cursor.moveTo(entry);
    if (target.kind === "pin") session.togglePin(entry);
    else if (target.kind === "levels") session.fold(entry, Fold.Whole);
    else if (canFold(entry)) session.toggleFold(entry);
  }
}

export function TimelineView({ viewer }: { viewer: Viewer }): VNode {
  const { state, emphasis, page, theme, analysis } = viewer;
  const session = new Session(viewer);
  const { timeline, bands, window, chosen } = session;
  /** What was last drawn, which is what the pointer points at. */
  const drawn = useRef<TimelineScene | undefined>(undefined);
  const matches = useSearch(session);
  const cursor = useCursor(session);
  const reveal = useReveal(session, cursor, drawn.current?.sight);
  const colors = useMemo(
    () => colorTimeline(timeline, session.colorBy, page.extras, theme),
    [timeline, session.colorBy, theme],
  );
  const [dragged, onRangeDrag] = useRangeDrag(
    (drag) => acrossWindow(drawn.current!.sight.wideWindow)(drag),
    (time) => viewer.change({ time }),
  );

  const arrows = session.arrows();
  const strongArrows = [...arrows.of(chosen, "source"), ...arrows.of(chosen, "target")].slice(
    0,
    MOST_ARROWS_OF_BOX,
  );
  const faintArrows = state.noFlows
    ? []
    : arrows.within(window, session.timeline.waits.waiters ? MOST_WAKE_UPS : MOST_ARROWS);
  const draw = (surface: Surface, scrolled: number): number => {
    drawn.current = {
      sight: new Sight(timeline, bands, window, surface.width, surface.height, scrolled),
      colors,
      emphasis,
      matches,
      chosen,
      current: cursor.entry,
      range: dragged ?? state.time,
      arrows: [strongArrows, faintArrows ?? []],
    };
    drawTimeline(surface, drawn.current);
    return (bands.rows + 2) * ROW;
  };

  const under = ({ x, y }: Spot): Target | undefined =>
    drawn.current && targetAt(drawn.current, [x, y - drawn.current.sight.scrolled]);
  const boxUnder = (spot: Spot) => {
    const target = under(spot);
    return target?.kind === "box" ? target.box : undefined;
  };
  const onDrag = (drag: Drag): void => {
    const { laneWidth, headingWidth } = drawn.current!.sight;
    if (drag.isShifted && !dragged)
      session.look(panned(window, -drag.moved.x / laneWidth), "window");
    else if (Math.max(drag.from.x, drag.to.x) > headingWidth || dragged) onRangeDrag(drag);
  };
  const onZoom = (factor: number, { x }: Spot): void => {
    const { laneWidth, headingWidth } = drawn.current!.sight;
    session.zoom(factor, Math.max(x - headingWidth, 0) / laneWidth);
  };
  // After a search or a click in the side panel, the focus is elsewhere. No control uses these keys.
  useListener(globalThis, "keydown", (event: KeyboardEvent) => {
    const isFree = /^[mpz,.[\]]$/.test(event.key) || event.target === document.body;
    if (isFree && isCommandKey(event) && actOnKey(session, cursor, event)) event.preventDefault();
  });

  return (
    <section class="pane">
      <Toolbar session={session} legend={colors.legend} hasTooManyArrows={!faintArrows} />
      <Minimap session={session} />
      <Stage
        viewer={viewer}
        label="Timeline"
        isMain
        savesSight
        draw={draw}
        reveal={reveal}
        describe={(spot) => {
          const target = under(spot);
          return target && describeTarget(timeline, target);
        }}
        onClick={(spot) => click(session, cursor, under(spot))}
        onDoubleClick={(spot) => {
          const box = boxUnder(spot);
          if (box) session.zoomTo(box);
        }}
        onMenu={(spot, event) =>
          viewer.openMenu(analysis.tree.name[boxUnder(spot)?.node ?? 0]!, event)
        }
        onDrag={onDrag}
        onZoom={onZoom}
        onPan={(across) => session.look(panned(window, across), "window")}
        onKey={(event) => actOnKey(session, cursor, event)}
      />
      <div class="unseen" aria-live="polite">
        {chosen && describeBox(timeline, chosen)}
        {chosen
          ? `on ${trackName(timeline, chosen)}`
          : cursor.entry && announceBand(bands.showing(cursor.entry))}
      </div>
    </section>
  );
}
