// The flows between the boxes that the timeline shows.
import { addTo, firstIndex } from "../../analysis/sorted";
import type { Range } from "../../analysis/vocabulary";
import { type FlowEnds, type Profile, RowKind, type RowTable } from "../../data/profile";
import { type Box, INNERMOST, type Lane } from "./lane";
import type { Timeline } from "./timeline";

export interface ArrowEnd {
  lane: Lane;
  time: number;
  /** None where the flow is bound only to its track. */
  box: Box | undefined;
}

export interface Arrow {
  name: string;
  source: ArrowEnd;
  target: ArrowEnd;
}

/** The span or instant of a flow's end. */
type Binding = { table: RowTable; row: number } | undefined;

/** Rows with one stack on one track never overlap, so a time picks one. */
function bindEnds({ tables, tracks }: Profile, ends: FlowEnds): Binding[] {
  const keyOf = (owner: Pick<FlowEnds, "track" | "stack">, index: number): number =>
    owner.stack[index]! * tracks.length + owner.track[index]!;
  const bindings = new Array<Binding>(ends.time.length).fill(undefined);
  for (const table of tables) {
    if (table.kind !== RowKind.Spans && table.kind !== RowKind.Instants) continue;
    const { time, length } = table;
    const candidates = new Map(
      Array.from(ends.time, (_, end) => [keyOf(ends, end), [] as number[]]),
    );
    for (let row = 0; row < time.length; row++) candidates.get(keyOf(table, row))?.push(row);
    for (const rows of candidates.values()) rows.sort((a, b) => time[a]! - time[b]!);
    ends.time.forEach((when, end) => {
      const rows = candidates.get(keyOf(ends, end))!;
      const row = rows[firstIndex(rows.length, (index) => time[rows[index]!]! > when) - 1];
      if (row !== undefined && time[row]! + (length[row] ?? 0) >= when)
        bindings[end] ??= { table, row };
    });
  }
  return bindings;
}

export class Arrows {
  /** In the order of their start. */
  private readonly all: Arrow[] = [];
  private readonly byBox = new Map<string, Arrow[]>();

  constructor(timeline: Timeline, recorded: Profile) {
    const { flows, strings } = recorded;
    if (flows.name.length === 0) return;
    const [sources, targets] = [flows.source, flows.target].map((ends) =>
      bindEnds(recorded, ends).map((bound, flow): ArrowEnd | undefined => {
        const time = ends.time[flow]!;
        let box = bound && timeline.boxOfRow(bound.table.index, bound.row);
        const lane = bound ? box?.lane : timeline.lanesOn(ends.track[flow]!)[0];
        // A wake-up leads from what the waker was doing to the wait that it ends.
        if (timeline.waits.reasons.size > 0) box ??= lane?.boxAt(time - 1, 0.5, INNERMOST);
        return lane && { lane, time, box };
      }),
    );
    flows.name.forEach((name, flow) => {
      const [source, target] = [sources![flow], targets![flow]];
      if (source && target) this.all.push({ name: strings[name]!, source, target });
    });
    this.all.sort((a, b) => a.source.time - b.source.time);
    for (const arrow of this.all)
      for (const id of new Set([arrow.source.box?.id, arrow.target.box?.id]))
        if (id) addTo(this.byBox, id, arrow);
  }

  /** Those that lead to a box, or away from it. */
  of(box: Box | undefined, side: "source" | "target"): Arrow[] {
    return (this.byBox.get(box?.id ?? "") ?? []).filter((arrow) => arrow[side].box?.id === box!.id);
  }

  /** Those with both ends in a window, unless they are more than `most`. */
  within([start, end]: Range, most: number): Arrow[] | undefined {
    const { all } = this;
    const found: Arrow[] = [];
    let at = firstIndex(all.length, (index) => all[index]!.source.time >= start);
    for (; at < all.length && all[at]!.source.time <= end; at++) {
      const { time } = all[at]!.target;
      if (time >= start && time <= end && found.push(all[at]!) > most) return undefined;
    }
    return found;
  }
}

/** Where following an arrow leads: to its box, or else to the nearest on its track. */
export function boxAtEnd({ box, lane, time }: ArrowEnd): Box {
  return box ?? lane.nearest(time);
}
