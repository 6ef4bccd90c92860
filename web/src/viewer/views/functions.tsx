// The table of functions or the call tree, and the chosen function between its callers and callees.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { FlameFrame } from "../analysis/flame_tree";
import { functionRow } from "../analysis/tables";
import { Check, Switch } from "../components/controls";
import { useSandwich } from "../components/details";
import { Flames } from "../components/flames";
import { CostCell, FunctionTable, type TableColumn } from "../components/function_table";
import { isCommandKey, useListener } from "../components/hooks";
import type { Viewer } from "../components/viewer";
import { CallTreeTable } from "./call_tree";

function Half({
  viewer,
  label,
  root,
}: {
  viewer: Viewer;
  label: "Callers" | "Callees";
  root: FlameFrame;
}): VNode {
  const key = label === "Callers" ? "callers" : "callees";
  const isOverfull =
    root.width > Math.abs(root.weight) * (1 + 1e-9) &&
    viewer.analysis.costs.width === viewer.analysis.costs.weight;
  return (
    <section class="pane">
      <h3>
        {label}
        {isOverfull && <span class="hint"> · it recurs, so a stack may count under several</span>}
      </h3>
      <Flames
        viewer={viewer}
        label={label}
        root={root}
        place={viewer.state[key]}
        onMove={(place, gesture) => viewer.change({ [key]: place }, gesture)}
        isUpright={label === "Callers"}
        keepsChoice
      />
    </section>
  );
}

function Sandwich({ viewer, name }: { viewer: Viewer; name: number }): VNode {
  const [callers, callees] = useSandwich(viewer, name);
  return (
    <div class="column sandwich">
      <Half viewer={viewer} label="Callers" root={callers} />
      <Half viewer={viewer} label="Callees" root={callees} />
    </div>
  );
}

function Costs({ viewer }: { viewer: Viewer }): VNode {
  const { analysis } = viewer;
  const rows = useMemo(() => analysis.listedFunctions().map((name) => ({ name })), [analysis]);
  const costs = analysis.functions();
  const column = (key: "self" | "total", heading: string): TableColumn<{ name: number }> => ({
    key,
    heading,
    class: "wide",
    rank: ({ name }) => Math.abs(costs[key][name]!),
    secondRank: ({ name }) => Math.abs(costs[key === "self" ? "total" : "self"][name]!),
    cell: ({ name }) => <CostCell viewer={viewer} weight={costs[key][name]!} />,
  });
  const room = viewer.emphasis.chosen === undefined ? undefined : 40;
  return (
    <FunctionTable
      viewer={viewer}
      caption="Functions"
      rows={rows}
      columns={[column("self", "Self"), column("total", "Total")]}
      sortedBy="order"
      toSave={({ name }) => functionRow(analysis, name)}
      isMain
      room={room}
    />
  );
}

export function FunctionsView({ viewer }: { viewer: Viewer }): VNode {
  const { state, change, emphasis } = viewer;
  const reverse = (fromLeaves: boolean): void => change({ tree: true, fromLeaves, row: "" });
  useListener(window, "keydown", (event: KeyboardEvent) => {
    if (event.key === "r" && isCommandKey(event)) reverse(!(state.tree && state.fromLeaves));
  });
  return (
    <div class="side-by-side">
      <section class="pane">
        <div class="bar">
          <Switch
            label="Table"
            value={state.tree}
            choices={[
              [false, "List"],
              [true, "Call tree"],
            ]}
            onChange={(tree) => change({ tree })}
          />
          {state.tree && (
            <Check checked={state.fromLeaves} onChange={reverse}>
              Reversed
            </Check>
          )}
          {emphasis.chosen === undefined && (
            <span class="hint">Choose a function to see its callers and callees</span>
          )}
        </div>
        {state.tree ? <CallTreeTable viewer={viewer} /> : <Costs viewer={viewer} />}
      </section>
      {emphasis.chosen !== undefined && <Sandwich viewer={viewer} name={emphasis.chosen} />}
    </div>
  );
}
