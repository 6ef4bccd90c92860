// The chosen span, sample or instant, in the side panel.
import type { VNode } from "preact";
import { formatQuantity } from "../../shared/units";
import { RowKind, tagsOf } from "../data/profile";
import { formatTime } from "../state/ranges";
import { type Fact, Facts } from "./figures";
import type { Viewer } from "./viewer";

export function eventFacts(
  { analysis: { profile } }: Viewer,
  tableIndex: number,
  row: number,
): Fact[] {
  const table = profile.tables[tableIndex];
  const time = table?.time[row];
  if (!table || time === undefined) return [];
  const length: Fact[] =
    table.kind === RowKind.Spans ? [["Duration", formatQuantity(table.length[row]!, "ns")]] : [];
  return [
    [
      table.kind === RowKind.Spans ? "Start" : "Time",
      formatTime(time, 1).replace(/(\.\d*[1-9])0+ |\.0+ /, "$1 "),
    ],
    ...length,
    ...tagsOf(profile, table.tags[row]!),
  ];
}

export function EventDetails({ viewer }: { viewer: Viewer }): VNode | null {
  const [table = -1, row = -1] = viewer.state.event.split(".").map(Number);
  const facts = eventFacts(viewer, table, row);
  if (facts.length === 0) return null;
  return (
    <>
      <h3>
        {["This sample", "This span", "This event"][viewer.analysis.profile.tables[table]!.kind]}
      </h3>
      <Facts facts={facts} />
    </>
  );
}
