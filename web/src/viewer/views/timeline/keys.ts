// The timeline's keys. They act on the chosen box, or else on the current track.
import { clamp } from "../../../shared/clamp";
import { valueAt } from "../../layout/window";
import { canFold, Fold } from "../../layout/timeline/bands";
import { namesakes } from "../../layout/timeline/finding";
import type { Box } from "../../layout/timeline/lane";
import type { Entry } from "../../layout/timeline/tracks";
import { RowKind } from "../../data/profile";
import { rangeBetween } from "../../state/ranges";
import type { Session } from "./session";

export const TIMELINE_KEYS: readonly (readonly [keys: string, effect: string])[] = [
  ["← →", "The previous or next span; on a heading, fold or unfold"],
  ["↑ ↓", "The span around or inside; past the last, the next track"],
  ["PageUp PageDown", "The previous or next track; also Shift with ↑ ↓"],
  [", .", "The previous or next span of the same name"],
  ["[ ]", "Follow a flow back or on"],
  ["Enter Backspace", "Zoom to the span; show all"],
  ["Space", "Fold or unfold the track"],
  ["p", "Pin the track on top"],
  ["m", "Select the span's time, or else what is in sight"],
  ["z", "Zoom to the selected time"],
];

/** A run of steps is undone as one. */
const WALK = "walk";

export interface Cursor {
  entry: Entry | undefined;
  /** Puts it on a heading, and chooses no box. */
  moveTo: (entry: Entry, gesture?: string) => void;
}

type Direction = 1 | -1;

function stepAmongTracks(
  { bands }: Session,
  { entry, moveTo }: Cursor,
  direction: Direction,
): void {
  const next = bands.all[entry ? bands.all.indexOf(bands.showing(entry)) + direction : 0];
  if (next) moveTo(next.entry, WALK);
}

/** To the first box in sight, or else the nearest. */
function enterTrack(session: Session, { lane }: Entry): void {
  const { window } = session;
  if (lane) session.stepTo(lane.firstIn(window, 0) ?? lane.nearest(valueAt(window, 0.5)), WALK);
}

function firstChild({ window }: Session, { lane, range, level, item }: Box): Box | undefined {
  // A run of samples ends where the next starts, and the next is no part of it.
  const end = lane.table.kind === RowKind.Samples ? range[1] - 0.5 : range[1];
  const from = clamp(range[0], window[0], end);
  return (
    lane.firstIn([from, end], level + 1, item) ?? lane.firstIn([range[0], end], level + 1, item)
  );
}

function stepDown(session: Session, cursor: Cursor): void {
  const { chosen, bands } = session;
  const { entry } = cursor;
  const child = chosen && firstChild(session, chosen);
  if (child) session.stepTo(child, WALK);
  else if (!chosen && entry?.lane && !(canFold(entry) && bands.showing(entry).fold === Fold.Folded))
    enterTrack(session, entry);
  else stepAmongTracks(session, cursor, 1);
}

function stepUp(session: Session, cursor: Cursor): void {
  const { chosen } = session;
  if (!chosen) stepAmongTracks(session, cursor, -1);
  else if (chosen.level === 0) cursor.moveTo(cursor.entry!, WALK);
  else session.stepTo(chosen.lane.around(chosen), WALK);
}

function stepSideways(session: Session, cursor: Cursor, direction: Direction): void {
  const { chosen, bands } = session;
  const { entry } = cursor;
  if (chosen) return session.stepTo(chosen.lane.beside(chosen, direction) ?? chosen, WALK);
  if (!entry) return stepAmongTracks(session, cursor, 1);
  const isFolded = bands.showing(entry).fold === Fold.Folded;
  if (canFold(entry) && isFolded === direction > 0) session.toggleFold(entry);
  else if (direction < 0) cursor.moveTo(entry.parent ?? entry, WALK);
  else if (entry.lane) enterTrack(session, entry);
  else stepAmongTracks(session, cursor, 1);
}

function stepAmongNamesakes(session: Session, direction: Direction): void {
  const { chosen, timeline, viewer } = session;
  if (!chosen) return;
  const found = namesakes(
    timeline,
    chosen.lane.table.kind,
    viewer.emphasis.chosen!,
    viewer.state.time,
  );
  const next = found.at(found.indexOf(chosen) + direction);
  if (next) session.goTo(next, WALK);
}

function followFlow(session: Session, to: "source" | "target"): void {
  const { chosen } = session;
  const [arrow] = session.arrows().of(chosen, to === "target" ? "source" : "target");
  if (arrow) session.follow(arrow, to);
}

function selectTime({ viewer, chosen, window }: Session): void {
  const range = chosen && chosen.range[1] > chosen.range[0] ? chosen.range : undefined;
  viewer.change({ time: range ?? rangeBetween(...window, (window[1] - window[0]) / 1000) });
}

/** Returns true if it used the key. */
export function actOnKey(
  session: Session,
  cursor: Cursor,
  { key, shiftKey }: KeyboardEvent,
): boolean {
  const { chosen } = session;
  const { entry } = cursor;
  const toggleFold = (): void => (entry && canFold(entry) ? session.toggleFold(entry) : undefined);
  const actions: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => stepSideways(session, cursor, -1),
    ArrowRight: () => stepSideways(session, cursor, 1),
    ArrowUp: () => (shiftKey ? stepAmongTracks(session, cursor, -1) : stepUp(session, cursor)),
    ArrowDown: () => (shiftKey ? stepAmongTracks(session, cursor, 1) : stepDown(session, cursor)),
    PageUp: () => stepAmongTracks(session, cursor, -1),
    PageDown: () => stepAmongTracks(session, cursor, 1),
    ",": () => stepAmongNamesakes(session, -1),
    ".": () => stepAmongNamesakes(session, 1),
    "[": () => followFlow(session, "source"),
    "]": () => followFlow(session, "target"),
    Enter: () => (chosen ? session.zoomTo(chosen) : toggleFold()),
    Backspace: () => session.look(session.timeline.whole),
    " ": toggleFold,
    p: () => entry && session.togglePin(entry),
    m: () => selectTime(session),
    z: () => session.zoomToSelection(),
  };
  actions[key]?.();
  return key in actions;
}
