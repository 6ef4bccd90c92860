// What each line of the chosen function costs, beside its text and its instructions if the page has
// those.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { instructionCosts } from "../analysis/instruction_costs";
import { heaviestWithLines, type LineCost, lineCosts } from "../analysis/line_costs";
import { lineRows } from "../analysis/tables";
import { CostCell } from "../components/function_table";
import { useKeptScroll, useOffer } from "../components/hooks";
import { useTablePicture } from "../components/table_picture";
import type { Viewer } from "../components/viewer";
import { Instructions } from "./instructions";

const LINES_AROUND = 6;

function Listing({
  viewer,
  file,
  costs,
  current,
  onPick,
}: {
  viewer: Viewer;
  file: number;
  costs: ReadonlyMap<number, LineCost>;
  current: LineCost | undefined;
  onPick: (cost: LineCost | undefined) => void;
}): VNode {
  const text = useMemo(() => viewer.page.extras.sources[file]?.split(/\r?\n/), [file]);
  const around = (line: number): number[] =>
    Array.from({ length: 2 * LINES_AROUND + 1 }, (_, index) => line - LINES_AROUND + index).filter(
      (near) => text?.[near - 1] !== undefined,
    );
  const lines = [
    ...new Set([...costs.keys()].flatMap((line) => (line === 0 ? [0] : [line, ...around(line)]))),
  ].sort((a, b) => a - b);
  const path = viewer.page.profile.strings[file]! || "Unknown file";
  return (
    <table class="functions source" aria-label={path}>
      <thead>
        <tr>
          <th scope="col" class="number wide optional">
            Self
          </th>
          <th scope="col" class="number wide">
            Total
          </th>
          <th scope="col" class="number line">
            Line
          </th>
          <th scope="col">{path}</th>
        </tr>
      </thead>
      <tbody>
        {lines.map((line, index) => (
          <tr
            aria-current={costs.get(line) === current}
            onClick={() => costs.has(line) && onPick(costs.get(line))}
            class={text && index > 0 && line > lines[index - 1]! + 1 ? "after-gap" : ""}
          >
            {(["self", "total"] as const).map((part) => (
              <td class={part === "self" ? "number optional" : "number"}>
                {costs.has(line) && <CostCell viewer={viewer} weight={costs.get(line)![part]} />}
              </td>
            ))}
            <th scope="row" class="number faint">
              {line || "?"}
            </th>
            <td title={text?.[line - 1]}>
              <code>{text?.[line - 1]}</code>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function SourceView({ viewer }: { viewer: Viewer }): VNode {
  const { analysis, emphasis, page } = viewer;
  const name = useMemo(
    () => emphasis.chosen ?? heaviestWithLines(analysis, page.extras),
    [analysis, emphasis.chosen],
  );
  const files = useMemo(
    () =>
      [...lineCosts(analysis, name)].filter(([, costs]) =>
        [...costs.keys()].some((line) => line > 0),
      ),
    [analysis, name],
  );
  const routines = useMemo(
    () => instructionCosts(analysis, page.extras.routines, name),
    [analysis, name],
  );
  const [picked, pick] = useState<LineCost>();
  const lines = files.flatMap(([, costs]) => [...costs.values()]);
  const current =
    lines.find((cost) => cost === picked) ??
    lines.sort((a, b) => Math.abs(b.total) - Math.abs(a.total))[0];
  const { frames } = analysis.profile;
  const isPicked = (frame: number): boolean =>
    frames.name[frame] === name &&
    files.find(([file]) => file === frames.file[frame])?.[1].get(frames.line[frame]!) === current;
  const holder = useRef<HTMLDivElement | null>(null);
  const isRestored = useKeptScroll(viewer, holder, "Source", name);
  useLayoutEffect(() => {
    if (!isRestored)
      holder.current!.querySelector("tr[aria-current=true]")?.scrollIntoView({ block: "center" });
  }, [name]);
  useOffer(viewer, "table", () => lineRows(analysis, name));
  useTablePicture(viewer, holder, analysis.names.short(name, 60));
  const lacksText = files.some(([file]) => page.extras.sources[file] === undefined);
  const cure =
    Object.keys(page.extras.sources).length === 0
      ? "For the text of the lines, make the page with --embed-source"
      : "This file was not found; --source-root says where it is";
  return (
    <section class="pane">
      <div class="bar">
        <strong class="grow">{analysis.names.short(name, 90)}</strong>
        {lacksText && <span class="hint">{cure}</span>}
      </div>
      <div class="side-by-side">
        <div
          ref={holder}
          class={routines.length > 0 ? "table-holder beside" : "table-holder"}
          tabIndex={0}
        >
          {files.map(([file, costs]) => (
            <Listing viewer={viewer} file={file} costs={costs} current={current} onPick={pick} />
          ))}
          {files.length === 0 && (
            <p class="notice">
              {analysis.functions().total[name] === 0
                ? "This function has no cost in the selection."
                : "The profile has no lines for this function."}
            </p>
          )}
        </div>
        {routines.length > 0 && (
          <Instructions viewer={viewer} routines={routines} isPicked={isPicked} />
        )}
      </div>
    </section>
  );
}
