// A sortable table with a row for each function.
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import { byText } from "../analysis/sorted";
import { moduleOf, type TableRow } from "../analysis/tables";
import { cellOf, fractionOf, percentOf } from "./figures";
import { moveAmong } from "./focus";
import { useKeptScroll, useMatches, useOffer } from "./hooks";
import { byMerit } from "./matches";
import { useTablePicture } from "./table_picture";
import type { Viewer } from "./viewer";

export interface TableColumn<Row> {
  /** For the URL. */
  key: string;
  heading: string;
  /** Larger comes first; the second settles ties. */
  rank: (row: Row) => number;
  secondRank?: (row: Row) => number;
  cell: (row: Row) => ComponentChildren;
  /** An `optional` column gives way to the names in a narrow window. */
  class?: string;
  tone?: (row: Row) => string;
}

interface FunctionTableProps<Row> {
  viewer: Viewer;
  caption: string;
  /** In their first order. */
  rows: readonly Row[];
  columns: readonly TableColumn<Row>[];
  /** The state that holds the sorting column. */
  sortedBy: "order" | "changeOrder";
  toSave: (row: Row) => TableRow;
  /** It is all that the view shows, so it is what a search steps through, and the picture. */
  isMain?: boolean;
  /** Characters that a name may take. */
  room?: number | undefined;
}

const ROWS_AT_A_TIME = 200;

export function CostCell({
  viewer: { analysis },
  weight,
  whole,
}: {
  viewer: Viewer;
  weight: number;
  /** What the share is of, if not the selection. */
  whole?: number;
}): VNode {
  const percent = 100 * fractionOf(analysis, weight, whole);
  return (
    <span
      class={weight === 0 ? "cost faint" : "cost"}
      style={`--share: ${Math.min(Math.abs(percent), 100)}%`}
    >
      <span>{cellOf(analysis, weight)}</span>{" "}
      <span class="faint">{weight === 0 ? "" : percentOf(analysis, weight, whole)}</span>
    </span>
  );
}

interface NameButtonProps {
  viewer: Viewer;
  name: number;
  room?: number | undefined;
  /** Tab stops at one button of a table, and the arrows reach the rest. */
  isStop?: boolean;
  onChoose?: ((gesture?: string) => void) | undefined;
}

export function NameButton({
  viewer,
  name,
  room = 90,
  isStop = true,
  onChoose,
}: NameButtonProps): VNode {
  const { names } = viewer.analysis;
  const choose = onChoose ?? ((gesture?: string) => viewer.choose(name, "", gesture));
  return (
    <button
      class="function"
      title={names.forms(name)[0]}
      tabIndex={isStop ? 0 : -1}
      // A run of arrow keys, whose clicks are made up, is one step back.
      onClick={({ isTrusted }) => choose(isTrusted ? undefined : "walk")}
      onContextMenu={(event) => viewer.openMenu(name, event)}
    >
      {names.short(name, room)}
    </button>
  );
}

/** Chooses each row that the keys reach. */
export function moveAmongRows(event: KeyboardEvent): void {
  const table = event.currentTarget as Element;
  moveAmong(event, [...table.querySelectorAll<HTMLElement>(".function")])?.click();
}

/** Keeps a table's place, and when `current` changes brings its row into sight, and the focus along. */
export function useCurrentRow(
  viewer: Viewer,
  holder: RefObject<HTMLElement | null>,
  label: string,
  current: unknown,
): void {
  const isRestored = useKeptScroll(viewer, holder, label, current);
  useLayoutEffect(() => {
    const row = holder.current!.querySelector("tr[aria-current=true]");
    if (!isRestored) row?.scrollIntoView({ block: "nearest" });
    if (holder.current!.querySelector("tbody :focus"))
      row?.querySelector<HTMLElement>(".function")?.focus({ preventScroll: true });
  }, [current]);
}

export function FunctionTable<Row extends { name: number }>({
  viewer,
  caption,
  rows,
  columns,
  sortedBy,
  toSave,
  isMain,
  room,
}: FunctionTableProps<Row>): VNode {
  const { analysis, state, change, choose } = viewer;
  const { names } = analysis;
  const { matches, chosen } = viewer.emphasis;
  const order = state[sortedBy];
  const [sortKey, isFlipped] = [order.replace("-", ""), order.startsWith("-")];
  const sorted = useMemo(() => {
    const column = columns.find(({ key }) => key === sortKey);
    const ranks = [column?.rank, column?.secondRank];
    const found = rows.filter(({ name }) => matches?.[name] !== 0);
    const by = (rank: (typeof ranks)[0], a: Row, b: Row): number => (rank ? rank(b) - rank(a) : 0);
    if (column || sortKey === "name") {
      found.sort(
        (a, b) =>
          by(ranks[0], a, b) ||
          by(ranks[1], a, b) ||
          byText(names.text(a.name), names.text(b.name)),
      );
    }
    return isFlipped ? found.reverse() : found;
  }, [rows, matches, order]);
  const current = useMemo(() => sorted.findIndex(({ name }) => name === chosen), [sorted, chosen]);
  const [asked, setLimit] = useState(ROWS_AT_A_TIME);
  // The chosen row is listed however far down it is, but not all the rows before it.
  const limit = current < asked * 3 ? Math.max(asked, current + 50) : asked;
  const listed = [...sorted.slice(0, limit), ...(current >= limit ? [sorted[current]!] : [])];

  const holder = useRef<HTMLDivElement | null>(null);
  useCurrentRow(viewer, holder, caption, chosen);
  useOffer(viewer, "table", () => sorted.map(toSave));
  useTablePicture(viewer, holder, isMain ? caption : undefined);
  const first = useMemo(
    () => matches && byMerit(viewer, [...sorted.keys()], (at) => [sorted[at]!.name, -at])[0],
    [sorted],
  );
  const goTo = (index: number, gesture?: string): void => choose(sorted[index]!.name, "", gesture);
  useMatches(
    viewer,
    isMain && matches ? { count: sorted.length, current, first, goTo } : undefined,
  );

  const heading = (key: string, text: string, className: string): VNode => {
    const isDescending = (key === "name") === isFlipped;
    return (
      <th
        scope="col"
        class={className}
        aria-sort={sortKey !== key ? undefined : isDescending ? "descending" : "ascending"}
      >
        <button onClick={() => change({ [sortedBy]: order === key ? `-${key}` : key })}>
          {text}
        </button>
      </th>
    );
  };
  return (
    <div ref={holder} class="table-holder">
      <table class="functions" aria-label={caption} onKeyDown={moveAmongRows}>
        <thead>
          <tr>
            {columns.map((column) =>
              heading(column.key, column.heading, `number ${column.class ?? ""}`),
            )}
            {heading("name", "Function", "")}
          </tr>
        </thead>
        <tbody>
          {listed.map((row) => (
            <tr
              key={row.name}
              aria-current={row.name === chosen}
              onClick={({ target }) => (target as Element).matches("button") || choose(row.name)}
            >
              {columns.map((column) => (
                <td class={`number ${column.class ?? ""} ${column.tone?.(row) ?? ""}`}>
                  {column.cell(row)}
                </td>
              ))}
              <th scope="row">
                <NameButton
                  viewer={viewer}
                  name={row.name}
                  room={room}
                  isStop={row === sorted[Math.max(current, 0)]}
                />{" "}
                <span class="faint optional">{moduleOf(analysis, row.name)}</span>
              </th>
            </tr>
          ))}
        </tbody>
      </table>
      {sorted.length > limit && (
        <button class="more" onClick={() => setLimit(limit * 3)}>
          Show more of the {formatQuantity(sorted.length, "functions")}
        </button>
      )}
    </div>
  );
}
