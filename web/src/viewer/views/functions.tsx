// The table of functions or the call tree, and the chosen function between its callers and callees.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { FlameFrame } from "../analysis/flame_tree";
import { Check, Switch } from "../components/controls";
import { useSandwich } from "../components/details";
import { Flames } from "../components/flames";
import { CostCell, FunctionTable, type TableColumn } from "../components/function_table";
import { useStateOf } from "../components/hooks";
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
  const [zoom, setZoom] = useStateOf<FlameFrame>(root);
  return (
    <section class="pane">
      <h3>{label}</h3>
      <Flames
        viewer={viewer}
        label={label}
        root={root}
        zoom={zoom ?? root}
        onZoom={setZoom}
        isUpright={label === "Callers"}
        isMain={label === "Callees"}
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
  const column = (heading: string, weights: Float64Array): TableColumn<{ name: number }> => ({
    heading,
    class: "wide",
    rank: ({ name }) => Math.abs(weights[name]!),
    cell: ({ name }) => <CostCell viewer={viewer} weight={weights[name]!} />,
  });
  const { self, total } = analysis.functions();
  const room = viewer.emphasis.chosen === undefined ? undefined : 40;
  return (
    <FunctionTable
      viewer={viewer}
      caption="Functions"
      rows={rows}
      columns={[column("Self", self), column("Total", total)]}
      firstSort={0}
      room={room}
    />
  );
}

export function FunctionsView({ viewer }: { viewer: Viewer }): VNode {
  const { state, change, emphasis } = viewer;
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
            <Check checked={state.reverse} onChange={(reverse) => change({ reverse, zoom: "" })}>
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
