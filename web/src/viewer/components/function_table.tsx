// A sortable table with a row for each function.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { byText } from "../analysis/sorted";
import { cellOf, fractionOf, percentOf } from "./figures";
import type { Viewer } from "./viewer";

export interface TableColumn<Row> {
  heading: string;
  /** Larger comes first. */
  rank?: (row: Row) => number;
  cell: (row: Row) => ComponentChildren;
  class?: string | ((row: Row) => string);
}

interface FunctionTableProps<Row> {
  viewer: Viewer;
  caption: string;
  /** In their first order. */
  rows: readonly Row[];
  columns: readonly TableColumn<Row>[];
  firstSort?: number;
  /** Characters that a name may take. */
  room?: number | undefined;
}

const ROWS_AT_A_TIME = 200;

export function CostCell({
  viewer: { analysis },
  weight,
}: {
  viewer: Viewer;
  weight: number;
}): VNode {
  const percent = 100 * fractionOf(analysis, weight);
  return (
    <span
      class={weight === 0 ? "cost faint" : "cost"}
      style={`--share: ${Math.min(Math.abs(percent), 100)}%`}
    >
      <span>{cellOf(analysis, weight)}</span>{" "}
      <span class="faint">{weight === 0 ? "" : percentOf(analysis, weight)}</span>
    </span>
  );
}

export function NameButton({
  viewer,
  name,
  room = 90,
}: {
  viewer: Viewer;
  name: number;
  room?: number;
}): VNode {
  const { names } = viewer.analysis;
  return (
    <button
      class="function"
      title={names.forms(name)[0]}
      onClick={() => viewer.choose(name)}
      onContextMenu={(event) => viewer.openMenu(name, event)}
    >
      {names.short(name, room)}
    </button>
  );
}

/** The up and down keys move among the rows' last buttons. */
export function moveAmongRows(event: KeyboardEvent): void {
  const row = (event.target as Element).closest("tbody tr");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[
    event.key
  ]?.querySelector<HTMLElement>(".function");
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
}

export function FunctionTable<Row extends { name: number }>({
  viewer,
  caption,
  rows,
  columns,
  firstSort,
  room,
}: FunctionTableProps<Row>): VNode {
  const { names, profile } = viewer.analysis;
  const { matches, chosen } = viewer.emphasis;
  const [sort, setSort] = useState({ column: firstSort, isFlipped: false });
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const sorted = useMemo(() => {
    const rank = columns[sort.column ?? -1]?.rank;
    const found = rows.filter(({ name }) => matches?.[name] !== 0);
    if (sort.column !== undefined)
      found.sort(
        (a, b) => (rank ? rank(b) - rank(a) : 0) || byText(names.text(a.name), names.text(b.name)),
      );
    return sort.isFlipped ? found.reverse() : found;
  }, [rows, matches, sort]);
  const table = useRef<HTMLTableElement | null>(null);
  useLayoutEffect(
    () =>
      table.current!.querySelector("tr[aria-current=true]")?.scrollIntoView({ block: "nearest" }),
    [chosen],
  );

  const heading = (text: string, column: number, className: string): VNode => {
    const isDescending = column < columns.length !== sort.isFlipped;
    return (
      <th
        scope="col"
        class={className}
        aria-sort={sort.column !== column ? undefined : isDescending ? "descending" : "ascending"}
      >
        <button
          onClick={() => setSort({ column, isFlipped: sort.column === column && !sort.isFlipped })}
        >
          {text}
        </button>
      </th>
    );
  };
  const moduleOf = (name: number): string =>
    profile.strings[profile.frames.module[names.frameOf(name) ?? -1] ?? 0]!.replace(/.*[/\\]/, "");
  return (
    <div class="table-holder">
      <table ref={table} class="functions" aria-label={caption} onKeyDown={moveAmongRows}>
        <thead>
          <tr>
            {columns.map((column, index) =>
              heading(
                column.heading,
                index,
                `number ${typeof column.class === "string" ? column.class : ""}`,
              ),
            )}
            {heading("Function", columns.length, "")}
          </tr>
        </thead>
        <tbody>
          {sorted.slice(0, limit).map((row) => (
            <tr
              key={row.name}
              aria-current={row.name === chosen}
              onClick={() => viewer.choose(row.name)}
            >
              {columns.map((column) => (
                <td class={`number ${typeof column.class === "function" ? column.class(row) : ""}`}>
                  {column.cell(row)}
                </td>
              ))}
              <th scope="row">
                <NameButton viewer={viewer} name={row.name} room={room} />{" "}
                <span class="faint">{moduleOf(row.name)}</span>
              </th>
            </tr>
          ))}
        </tbody>
      </table>
      {sorted.length > limit && (
        <button class="more" onClick={() => setLimit(limit * 3)}>
          Show more of the {sorted.length.toLocaleString("en-US")} functions
        </button>
      )}
    </div>
  );
}
