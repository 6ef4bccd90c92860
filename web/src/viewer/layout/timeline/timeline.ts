// All that the timeline shows of a selection, whatever is folded and in sight.
import { clamp } from "../../../shared/clamp";
import type { Analysis } from "../../analysis/analyzer";
import { addTo } from "../../analysis/sorted";
import type { Range } from "../../analysis/vocabulary";
import type { Page } from "../../data/page";
import type { TimelineState } from "../../state/timeline_state";
import { type Box, Lane } from "./lane";
import { nestingsOf } from "./nesting";
import { stretchesOf } from "./stretches";
import { arrangeTracks, type Entry } from "./tracks";
import { Waits } from "./waits";

/** An open track shows the levels that let this many rows hold all the open ones, within bounds. */
const OPEN_ROWS = 40;
const [LEAST_OPEN_LEVELS, MOST_OPEN_LEVELS] = [5, 20];

export interface TimelineOptions {
  /** For each track, the name of its stacks' root frame, or 0. */
  rootNames: readonly number[];
  order: TimelineState["trackOrder"];
  /** Where times were rounded, stacks with these names are the ones to show. */
  preferred?: Uint8Array | undefined;
}

export class Timeline {
  readonly roots: Entry[];
  readonly order: TimelineState["trackOrder"];
  /** Many small processes come and go. */
  readonly isBuild: boolean;
  readonly byKey = new Map<string, Entry>();
  /** From the top down. */
  readonly lanes: Lane[] = [];
  readonly waits: Waits;
  readonly whole: Range;
  readonly openLevels: number;
  /** The characters of the longest heading. */
  readonly longestHeading: number;
  private readonly byLane = new Map<Lane, Entry>();
  private readonly byTrack = new Map<number, Lane[]>();

  constructor(
    readonly analysis: Analysis,
    page: Page,
    { rootNames, order, preferred }: TimelineOptions,
  ) {
    const { profile, tree } = analysis;
    this.waits = new Waits(page, analysis);
    const wanted = preferred && tree.marksUnder((node) => preferred[tree.name[node]!] === 1);
    const lanes = profile.tables.flatMap((table) => {
      const nestingOf = nestingsOf(analysis, table, page.profile);
      const anyNesting = nestingOf(false);
      return stretchesOf(
        analysis,
        table,
        (row) => anyNesting.itemOf(row) >= 0,
        (row) => wanted?.[tree.rowNodes[table.index]![row]!] === 1,
      ).map((one) => new Lane(table, one, nestingOf(rootNames[one.track] !== 0), this.waits));
    });
    ({
      roots: this.roots,
      order: this.order,
      isBuild: this.isBuild,
    } = arrangeTracks(analysis, lanes, order));

    let openLanes = 0;
    const enter = (entry: Entry, isHidden: boolean): void => {
      const { key, lane, children, startsFolded } = entry;
      this.byKey.set(key, entry);
      if (lane) {
        this.lanes.push(lane);
        this.byLane.set(lane, entry);
        addTo(this.byTrack, lane.stretches.track, lane);
        if (!isHidden && !startsFolded && lane.levels > 1) openLanes++;
      }
      for (const child of children) enter(child, isHidden || startsFolded);
    };
    for (const root of this.roots) enter(root, false);
    this.longestHeading = [...this.byKey.values()].reduce(
      (most, { title, aside, counter }) =>
        Math.max(most, title.length + (counter ? 12 : aside.length)),
      0,
    );
    this.openLevels =
      this.lanes.length === 1
        ? Infinity
        : clamp(Math.floor(OPEN_ROWS / openLanes), LEAST_OPEN_LEVELS, MOST_OPEN_LEVELS);
    // The last sample lasts past the profile's last time.
    this.whole = [0, lanes.reduce((end, { range }) => Math.max(end, range[1]), profile.duration)];
  }

  entryOf(lane: Lane): Entry {
    return this.byLane.get(lane)!;
  }

  lanesOn(track: number): readonly Lane[] {
    return this.byTrack.get(track) ?? [];
  }

  /** None if the filters leave it out. */
  boxOfRow(tableIndex: number, row: number, level = 0): Box | undefined {
    const table = this.analysis.profile.tables[tableIndex];
    for (const lane of this.lanesOn(table?.track[row] ?? -1)) {
      const box = lane.table === table ? lane.boxOfRow(row, level) : undefined;
      if (box) return box;
    }
    return undefined;
  }

  boxOfId(id: string): Box | undefined {
    const [table = -1, row = -1, level] = id.split(".").map(Number);
    return this.boxOfRow(table, row, level);
  }
}
