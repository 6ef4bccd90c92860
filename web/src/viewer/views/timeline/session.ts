// The timeline of a viewer's selection, and the ways to move in it. The view and the side panel share it.
import { lazy, Memo } from "../../../shared/memo";
import type { Range } from "../../analysis/vocabulary";
import type { Viewer } from "../../components/viewer";
import { RowKind } from "../../data/profile";
import { type Arrow, Arrows, boxAtEnd } from "../../layout/timeline/arrows";
import { Bands, Fold, foldReader, withFold } from "../../layout/timeline/bands";
import type { Box } from "../../layout/timeline/lane";
import { Timeline } from "../../layout/timeline/timeline";
import type { Entry } from "../../layout/timeline/tracks";
import { valueAt, within, zoomed } from "../../layout/window";
import type { TimelineState } from "../../state/timeline_state";
import type { ViewState } from "../../state/view_state";

const LEAST_WINDOW = 10;
/** Zooming stops at this many buckets of rounded times. */
const LEAST_BUCKETS = 20;
/** A box that takes less of the window than this is too small to read. */
const LEAST_SHARE = 0.04;

const timelines = new Memo<[Timeline, () => Arrows]>();
const stacks = new Memo<Bands>();
const choices = new Memo<Box | undefined>();

function around([start, end]: Range, length: number): Range {
  return [(start + end - length) / 2, (start + end + length) / 2];
}

export class Session {
  readonly timeline: Timeline;
  readonly arrows: () => Arrows;
  readonly bands: Bands;
  readonly window: Range;
  readonly leastWindow: number;
  readonly colorBy: TimelineState["colorBy"];
  /** None if the filters leave it out, or another function was chosen since. */
  readonly chosen: Box | undefined;

  constructor(readonly viewer: Viewer) {
    const { analysis, state, page, emphasis } = viewer;
    const { tree, filter, metricId, profile, names } = analysis;
    const preferred = profile.grain > 0 ? emphasis.matches : undefined;
    [this.timeline, this.arrows] = timelines.get(
      [tree, filter, metricId, state.trackOrder, preferred],
      () => {
        const options = { rootNames: names.roots[state.by], order: state.trackOrder, preferred };
        const timeline = new Timeline(analysis, page, options);
        return [timeline, lazy(() => new Arrows(timeline, page.profile))];
      },
    );
    const { timeline } = this;
    this.bands = stacks.get(
      [timeline, state.allTracks, state.folds, state.pins],
      () => new Bands(timeline, state, timeline.openLevels),
    );
    // The rows of a build are too low for names, so a legend has to tell what its samples are.
    const needsLegend = timeline.isBuild && timeline.lanes[0]!.table.kind === RowKind.Samples;
    this.colorBy = state.colorBy !== "auto" ? state.colorBy : needsLegend ? "category" : "name";
    this.leastWindow = Math.max(LEAST_WINDOW, profile.grain * LEAST_BUCKETS);
    const [start, end] = state.window ?? timeline.whole;
    this.window = this.allowed([start, Number.isFinite(end) ? end : timeline.whole[1]]);
    const box = choices.get([timeline, state.event], () => timeline.boxOfId(state.event));
    this.chosen = box && tree.name[box.node] === emphasis.chosen ? box : undefined;
  }

  look(window: Range, gesture?: string): void {
    this.viewer.change({ window: this.spelled(window) }, gesture);
  }

  zoom(factor: number, fraction: number): void {
    this.look(zoomed(this.window, factor, fraction, this.leastWindow), "window");
  }

  /** Shows all that is inside a box. An instant has no length to fit, so the window closes in on it. */
  zoomTo(box: Box): void {
    const { range, lane } = box;
    const length = (range[1] - range[0]) * 1.25 || (this.window[1] - this.window[0]) / 8;
    this.viewer.change({
      window: this.spelled(around(range, length)),
      folds: this.foldsToSee({ lane, level: lane.levels - 1 }),
    });
  }

  zoomToSelection(): void {
    const [start, end] = this.viewer.state.time ?? this.window;
    this.look([start, Math.min(end, this.timeline.whole[1])]);
  }

  /** By itself it moves nothing, as a click must not. */
  choose(box: Box | undefined, gesture?: string, also?: Partial<ViewState>): void {
    this.viewer.choose(box ? this.viewer.analysis.tree.name[box.node]! : 0, box?.id, gesture, also);
  }

  /** Chooses a box, unfolds what hides it, and pans as far as it takes to see it. */
  stepTo(box: Box, gesture?: string, window = this.window): void {
    const [start, end] = box.range;
    const isInSight =
      start === end
        ? start >= window[0] && start <= window[1]
        : start < window[1] && end > window[0];
    const length = window[1] - window[0];
    const seen = isInSight ? window : around([start, Math.min(end, start + length / 2)], length);
    this.choose(box, gesture, {
      view: "timeline",
      folds: this.foldsToSee(box),
      window: this.spelled(seen),
    });
  }

  /** The same, and zooms in or out if the box could not be read, or not be seen whole. */
  goTo(box: Box, gesture?: string): void {
    const { window } = this;
    const [start, end] = box.range;
    const length = window[1] - window[0];
    const share = (end - start) / length;
    const fitted = share > 1 || (share > 0 && share < LEAST_SHARE) ? (end - start) * 4 : length;
    const stays = fitted === length && start >= window[0] && end <= window[1];
    this.stepTo(box, gesture, stays ? window : this.allowed(around(box.range, fitted)));
  }

  /** Goes to one end of an arrow, and keeps the other in sight. */
  follow(arrow: Arrow, side: "source" | "target"): void {
    const { window } = this;
    const times = [arrow.source.time, arrow.target.time];
    const range: Range = [Math.min(...times), Math.max(...times)];
    const stays = range[0] >= window[0] && range[1] <= valueAt(window, 0.95);
    const length = Math.max((range[1] - range[0]) * 1.5, window[1] - window[0]);
    this.stepTo(
      boxAtEnd(arrow[side]),
      undefined,
      stays ? window : this.allowed(around(range, length)),
    );
  }

  fold(entry: Entry, fold: Fold): void {
    this.viewer.change({ folds: withFold(this.viewer.state.folds, entry, fold) });
  }

  toggleFold(entry: Entry): void {
    this.fold(entry, this.bands.showing(entry).fold === Fold.Folded ? Fold.Open : Fold.Folded);
  }

  togglePin({ key }: Entry): void {
    const { pins } = this.viewer.state;
    this.viewer.change({
      pins: pins.includes(key) ? pins.filter((other) => other !== key) : [...pins, key],
    });
  }

  private foldsToSee({ lane, level }: Pick<Box, "lane" | "level">): string[] {
    const { state } = this.viewer;
    const foldOf = foldReader(state);
    const own = this.timeline.entryOf(lane);
    const needed =
      level >= this.timeline.openLevels ? Fold.Whole : lane.levels > 1 ? Fold.Open : Fold.Folded;
    let folds = foldOf(own) < needed ? withFold(state.folds, own, needed) : state.folds;
    for (let entry = own; entry.parent && !state.pins.includes(entry.key); entry = entry.parent)
      if (foldOf(entry.parent) === Fold.Folded) folds = withFold(folds, entry.parent, Fold.Open);
    return folds;
  }

  private allowed(window: Range): Range {
    const isTooShort = window[1] - window[0] < this.leastWindow;
    return within(isTooShort ? around(window, this.leastWindow) : window, this.timeline.whole);
  }

  /** The whole needs no place in the URL. */
  private spelled(window: Range): Range | undefined {
    const [start, end] = this.allowed(window);
    return end - start < this.timeline.whole[1] ? [start, end] : undefined;
  }
}
