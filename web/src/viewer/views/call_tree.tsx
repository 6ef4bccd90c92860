// The call tree as a table whose rows open and close.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { callees, type FlameFrame, reversed } from "../analysis/flame_tree";
import { CostCell, moveAmongRows, NameButton } from "../components/function_table";
import { useStateOf } from "../components/hooks";
import type { Viewer } from "../components/viewer";

const MOST_ROWS = 1000;
const MOST_CHILDREN = 100;
const MOST_INDENT = 40;

/** The frame, and on through the heaviest callees while they have a good part of its weight. */
function hotPath(frame: FlameFrame): FlameFrame[] {
  const path = [frame];
  for (
    let next;
    path.length < MOST_INDENT && (next = frame.children[0]) && next.width > path[0]!.width / 4;
  )
    path.push((frame = next));
  return path;
}

function rowsInSight(root: FlameFrame, open: ReadonlySet<FlameFrame>): FlameFrame[] {
  const rows = [];
  for (let pending = [root], frame; rows.length <= MOST_ROWS && (frame = pending.pop());) {
    rows.push(frame);
    if (open.has(frame)) pending.push(...frame.children.slice(0, MOST_CHILDREN).reverse());
  }
  return rows.slice(1);
}

export function CallTreeTable({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, emphasis } = viewer;
  const root = useMemo(
    () => (state.reverse ? reversed : callees)({ ...analysis, order: "weight" }),
    [analysis, state.reverse],
  );
  const [changed, setOpen] = useStateOf<ReadonlySet<FlameFrame>>(root);
  const open = changed ?? new Set(hotPath(root));
  const setOpenness = (frame: FlameFrame, isOpen: boolean): void =>
    setOpen(
      new Set(isOpen ? [...open, ...hotPath(frame)] : [...open].filter((other) => other !== frame)),
    );
  const rows = rowsInSight(root, open);
  const isCut =
    rows.length === MOST_ROWS ||
    [root, ...rows].some((frame) => open.has(frame) && frame.children.length > MOST_CHILDREN);
  return (
    <div class="table-holder">
      <table class="functions" aria-label="Call tree" onKeyDown={moveAmongRows}>
        <thead>
          <tr>
            <th scope="col" class="number wide">
              Total
            </th>
            <th scope="col" class="number wide">
              Self
            </th>
            <th scope="col">Function</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((frame) => (
            <tr
              aria-current={frame.name === emphasis.chosen}
              class={emphasis.matches?.[frame.name] === 0 ? "faint" : ""}
              onKeyDown={({ key }) =>
                (key === "ArrowRight" || key === "ArrowLeft") &&
                setOpenness(frame, key === "ArrowRight")
              }
            >
              <td class="number">
                <CostCell viewer={viewer} weight={frame.weight} />
              </td>
              <td class="number">
                <CostCell viewer={viewer} weight={frame.self} />
              </td>
              <th
                scope="row"
                style={`padding-left: ${Math.min(frame.depth - 1, MOST_INDENT) * 10}px`}
              >
                <button
                  class="twisty"
                  tabIndex={-1}
                  aria-label={`Level ${frame.depth}`}
                  disabled={frame.children.length === 0}
                  aria-expanded={open.has(frame)}
                  onClick={() => setOpenness(frame, !open.has(frame))}
                />
                <NameButton viewer={viewer} name={frame.name} room={60} />
              </th>
            </tr>
          ))}
        </tbody>
      </table>
      {isCut && (
        <p class="hint">Only the heaviest rows are listed; focus on a function to see others.</p>
      )}
    </div>
  );
}
