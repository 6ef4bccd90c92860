// How the spans of a table lie inside one another, as in src/analysis/span_tree.cpp.
import type { RowTable, Stacks } from "./profile";

type Spans = Pick<RowTable, "track" | "time" | "length" | "stack">;

export interface SpanTree {
  /** For each row, the one that encloses it, or -1. */
  parent: Int32Array;
  /** The stretches of self time; a track's are together, in time order. */
  slices: { row: Int32Array; start: Float64Array; end: Float64Array };
}

function findParents({ track, time, length, stack }: Spans, stacks: Stacks): Int32Array {
  const encloses = (outer: number, row: number): boolean => {
    if (
      track[outer] !== track[row] ||
      time[outer]! > time[row]! ||
      time[row]! + length[row]! > time[outer]! + length[outer]!
    )
      return false;
    let above = stacks.parent[stack[row]!]!;
    while (above > stack[outer]!) above = stacks.parent[above]!;
    return above === stack[outer];
  };
  const parent = new Int32Array(stack.length);
  for (let row = 0; row < stack.length; row++) {
    let open = row - 1;
    while (open >= 0 && !encloses(open, row)) open = parent[open]!;
    parent[row] = open;
  }
  return parent;
}

function slice({ time, length }: Spans, parent: Int32Array): SpanTree["slices"] {
  const [row, start, end] = [
    new Int32Array(time.length * 2),
    new Float64Array(time.length * 2),
    new Float64Array(time.length * 2),
  ];
  let [count, now, open] = [0, 0, -1];
  // A span without any length gets a slice too, so that it can be seen.
  const advanceTo = (later: number): void => {
    if (open >= 0 && (later > now || length[open] === 0)) {
      row[count] = open;
      start[count] = now;
      end[count++] = later;
    }
    now = later;
  };
  for (let next = 0; next <= time.length; open = next++) {
    for (; open !== (parent[next] ?? -1); open = parent[open]!)
      advanceTo(time[open]! + length[open]!);
    advanceTo(time[next] ?? 0);
  }
  return {
    row: row.subarray(0, count),
    start: start.subarray(0, count),
    end: end.subarray(0, count),
  };
}

export function spanTreeOf(spans: Spans, stacks: Stacks): SpanTree {
  const parent = findParents(spans, stacks);
  return { parent, slices: slice(spans, parent) };
}
