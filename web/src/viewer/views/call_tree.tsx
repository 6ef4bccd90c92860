// The call tree as a table whose rows open and close.
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type FlameFrame, flameGraph } from "../analysis/flame_tree";
import { treeRows } from "../analysis/tables";
import { CostCell, moveAmongRows, NameButton, useCurrentRow } from "../components/function_table";
import { useKept, useMatches, useOffer } from "../components/hooks";
import { useFrameMatches } from "../components/matches";
import { useTablePicture } from "../components/table_picture";
import type { Viewer } from "../components/viewer";
import { followPath, pathOf } from "../state/places";

const MOST_ROWS = 1000;
const MOST_CHILDREN = 100;
const MOST_INDENT = 40;
/** A saved table leaves out smaller paths. */
const LEAST_SAVED_SHARE = 0.001;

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

/** The way to the current row is never left out. */
function rowsInSight(
  root: FlameFrame,
  isOpen: (frame: FlameFrame) => boolean,
  way: ReadonlySet<FlameFrame>,
): FlameFrame[] {
  const rows = [];
  for (let pending = [root], frame; (frame = pending.pop());) {
    if (rows.length > MOST_ROWS && !way.has(frame)) continue;
    rows.push(frame);
    const isListed = (child: FlameFrame, rank: number): boolean =>
      rank < MOST_CHILDREN || way.has(child);
    if (isOpen(frame)) pending.push(...frame.children.filter(isListed).reverse());
  }
  return rows.slice(1);
}

export function CallTreeTable({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, state, emphasis } = viewer;
  const root = useMemo(
    () => flameGraph({ ...analysis, order: "weight" }, state.fromLeaves),
    [analysis, state.fromLeaves],
  );
  const pointed = useMemo(() => followPath(root, state.row), [root, state.row]);
  const current = pointed.name === emphasis.chosen ? pointed : undefined;
  const [kept, keep] = useKept(viewer, `tree ${state.fromLeaves}`, {
    paths: hotPath(root).map(pathOf),
  });
  const open = useMemo(
    () =>
      new Set([
        root,
        ...kept.paths.map((path) => followPath(root, path)),
        ...(current?.parent?.path ?? []),
      ]),
    [root, kept, current],
  );
  const goTo = (frame: FlameFrame, gesture?: string): void => {
    keep({ paths: [...open].slice(0, MOST_ROWS).map(pathOf) });
    viewer.choose(frame.name, "", gesture, { row: pathOf(frame) });
  };
  const setOpenness = (frame: FlameFrame, isOpen: boolean): void => {
    if (!isOpen && current?.path.includes(frame)) goTo(frame, "walk");
    const frames = isOpen ? [...open, ...hotPath(frame)] : [...open].filter((one) => one !== frame);
    keep({ paths: frames.map(pathOf) });
  };
  const onSideKey = (frame: FlameFrame, key: string): void => {
    if (key === "ArrowRight") setOpenness(frame, true);
    else if (key === "ArrowLeft" && open.has(frame) && frame.children.length > 0)
      setOpenness(frame, false);
    else if (key === "ArrowLeft" && frame.depth > 1) goTo(frame.parent!, "walk");
  };

  const found = useFrameMatches(viewer, analysis.costs, state.fromLeaves);
  useMatches(
    viewer,
    found && {
      count: found.count,
      current: current ? found.indexOf(current) : -1,
      goTo: (index, gesture) => goTo(root.follow(found.keysOf(index)), gesture),
    },
  );
  const holder = useRef<HTMLDivElement | null>(null);
  useCurrentRow(viewer, holder, "Call tree", current);
  useTablePicture(viewer, holder, state.fromLeaves ? "Call tree, reversed" : "Call tree");
  useOffer(viewer, "table", () => treeRows(analysis, root, LEAST_SAVED_SHARE));

  const rows = rowsInSight(root, (frame) => open.has(frame), new Set(current?.path));
  const isCut =
    rows.length >= MOST_ROWS ||
    [root, ...rows].some((frame) => open.has(frame) && frame.children.length > MOST_CHILDREN);
  return (
    <div ref={holder} class="table-holder">
      <table class="functions" aria-label="Call tree" onKeyDown={moveAmongRows}>
        <thead>
          <tr>
            <th scope="col" class="number wide">
              Total
            </th>
            <th scope="col" class="number wide optional">
              Self
            </th>
            <th scope="col">Function</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((frame) => (
            <tr
              key={frame}
              aria-current={current ? frame === current : frame.name === emphasis.chosen}
              class={emphasis.matches?.[frame.name] === 0 ? "faint" : ""}
              onKeyDown={({ key }) => onSideKey(frame, key)}
            >
              <td class="number">
                <CostCell viewer={viewer} weight={frame.weight} />
              </td>
              <td class="number optional">
                <CostCell viewer={viewer} weight={frame.self} />
              </td>
              <th
                scope="row"
                class="indented"
                style={`--depth: ${Math.min(frame.depth - 1, MOST_INDENT)}`}
              >
                <button
                  class="twisty"
                  tabIndex={-1}
                  aria-label={`Level ${frame.depth}`}
                  disabled={frame.children.length === 0}
                  aria-expanded={open.has(frame)}
                  onClick={() => setOpenness(frame, !open.has(frame))}
                />
                <NameButton
                  viewer={viewer}
                  name={frame.name}
                  room={60}
                  isStop={frame === (current ?? rows[0])}
                  onChoose={(gesture) => goTo(frame, gesture)}
                />
              </th>
            </tr>
          ))}
        </tbody>
      </table>
      {isCut && (
        <p class="hint">
          Only the heaviest rows are listed; search, or focus on a function, to see others.
        </p>
      )}
    </div>
  );
}
