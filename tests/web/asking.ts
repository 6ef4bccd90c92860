// Puts one question to the page's own code and to the command line.
import { dirname } from "node:path";
import { expect } from "vitest";
import { formatQuantity } from "../../web/src/shared/units";
import { type Analysis, Analyzer } from "../../web/src/viewer/analysis/analyzer";
import { callGraphOf } from "../../web/src/viewer/analysis/call_graph";
import type { TableRow } from "../../web/src/viewer/analysis/tables";
import type { Page } from "../../web/src/viewer/data/page";
import type { Shown } from "../../web/src/viewer/state/command";
import { readState, startOf } from "../../web/src/viewer/state/view_state";
import { binary, flamekit, run } from "../support/run";
import type { Option } from "./random_profile";

const analyzers = new WeakMap<Page, Analyzer>();

/** Through the URL, and with whatever the page has remembered from earlier questions. */
export function show(page: Page, options: Option[]): Shown {
  const query = new URLSearchParams(options.map(([name, value = "1"]) => [name, value]));
  const state = readState(query.toString(), startOf(page));
  if (!analyzers.has(page)) analyzers.set(page, new Analyzer(page));
  return { page, state, analysis: analyzers.get(page)!.analyze(state) };
}

export const spelled = (options: Option[]) =>
  options.flatMap(([name, value]) => [`--${name}`, ...(value === undefined ? [] : [value])]);

export function output(args: string[]) {
  const { status, out, err } = flamekit(args);
  expect(status, `${args.join(" ")}\n${err}`).toBe(0);
  return out;
}

/** The page's numbers are doubles, and it has no nulls. */
export const comparable = (rows: TableRow[]) =>
  rows
    .map((row) =>
      JSON.stringify(row, (_, value: unknown) =>
        typeof value === "number" ? Number(value.toFixed(6)) : (value ?? undefined),
      ),
    )
    .sort();

export const reportRows = (args: string[]) =>
  (JSON.parse(output([...args, "--json"])) as { rows: TableRow[] }).rows;

/** Runs a copied command as a person would: in a shell, beside the page. */
export function runCopied(command: string, page: string) {
  const done = run("bash", ["-c", command], {
    cwd: dirname(page),
    env: { PATH: `${dirname(binary)}:${process.env.PATH}` },
  });
  expect(done.status, `${command}\n${done.err}`).toBe(0);
  return done.out;
}

/** Each box and each arrow, in words. DOT has rounded figures only, so the page's are rounded alike. */
export function graphInDot(dot: string) {
  const unescaped = (text: string) => text.replaceAll("&amp;", "&").replace(/\\(.)/g, "$1");
  const boxes = [...dot.matchAll(/^ {2}(n\d+) \[label="(.*)" tooltip="(.*)" fontsize/gm)];
  const names = new Map(boxes.map(([, id, , name = ""]) => [id, unescaped(name)]));
  const figure = (label: string, word: string) =>
    new RegExp(`\\\\n${word} (.*?) \\(`).exec(label)?.[1];
  return {
    functions: boxes
      .map(
        ([, id, label = ""]) =>
          `${names.get(id)}: ${figure(label, "self") ?? "none"} of ${figure(label, "total") ?? figure(label, "self")}`,
      )
      .sort(),
    calls: [...dot.matchAll(/^ {2}(n\d+) -> (n\d+) \[label=" (.*?)".*?( style=dotted)?\]$/gm)]
      .map(
        ([, from, to, weight, dotted]) =>
          `${names.get(from)} ${dotted ? "⇢" : "→"} ${names.get(to)}: ${weight}`,
      )
      .sort(),
  };
}

export function graphInPage(analysis: Analysis, mostFunctions: number) {
  const { functions, calls } = callGraphOf(analysis, mostFunctions);
  const { self, total } = analysis.functions();
  const [name, amount] = [
    (id: number) => analysis.names.text(id),
    (weight = 0) => formatQuantity(weight, analysis.metric.unit),
  ];
  return {
    functions: functions
      .map(
        (id) =>
          `${name(id)}: ${self[id] === 0 ? "none" : amount(self[id])} of ${amount(total[id])}`,
      )
      .sort(),
    calls: calls
      .map(
        ({ caller, callee, weight, isIndirect }) =>
          `${name(caller)} ${isIndirect ? "⇢" : "→"} ${name(callee)}: ${amount(weight)}`,
      )
      .sort(),
  };
}
