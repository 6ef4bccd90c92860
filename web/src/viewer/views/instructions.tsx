// A function's instructions, as `flamekit top --disassemble` lists them.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import type { RoutineCosts } from "../analysis/instruction_costs";
import { CostCell } from "../components/function_table";
import type { Viewer } from "../components/viewer";

const ROW_CLASSES = ["", "quoted", "faint"];

interface InstructionsProps {
  viewer: Viewer;
  routines: readonly RoutineCosts[];
  /** Whether a frame is of the line that was picked in the source. */
  isPicked: (frame: number) => boolean;
}

export function Instructions({ viewer, routines, isPicked }: InstructionsProps): VNode {
  const picked = routines.map(({ routine, costs }) =>
    [...costs].filter(([row]) => routine.rows[row]![4].some(isPicked)),
  );
  const hottest = picked.flat().sort(([, a], [, b]) => b.total - a.total)[0]?.[1];
  const hottestRow = useRef<HTMLTableRowElement | null>(null);
  useLayoutEffect(() => hottestRow.current?.scrollIntoView({ block: "center" }), [hottest]);
  return (
    <div class="table-holder" tabIndex={0}>
      {routines.map(({ routine: { title, rows }, costs, self: whole }, index) => (
        <table class="functions source" aria-label={title}>
          <thead>
            <tr>
              <th scope="col" class="number wide" title="With its share of the function's">
                Self
              </th>
              <th scope="col" class="number optional">
                In calls
              </th>
              <th scope="col">{title}</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(([kind, address, arrows, text], row) => {
              const cost = costs.get(row);
              const { self = 0, total = 0 } = cost ?? {};
              return (
                <tr
                  ref={cost && cost === hottest ? hottestRow : null}
                  aria-current={picked[index]!.some(([at]) => at === row)}
                >
                  <td class="number">
                    {self !== 0 && <CostCell viewer={viewer} weight={self} whole={whole} />}
                  </td>
                  <td class="number optional">
                    {total !== self && formatQuantity(total - self, viewer.analysis.metric.unit)}
                  </td>
                  <td title={text}>
                    <code class="faint">
                      {address.padStart(rows.find((each) => each[1])![1].length)}{" "}
                    </code>
                    <code class="faint arrows">{arrows} </code>
                    <code class={ROW_CLASSES[kind]}>{text}</code>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      ))}
    </div>
  );
}
