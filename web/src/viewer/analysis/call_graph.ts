// As much of the graph of calls as a person can read, chosen as src/analysis/call_graph.cpp does.
import type { Analysis } from "./analyzer";
import { NO_FRAME } from "./call_tree";
import { addTo, byText } from "./sorted";

export interface Call {
  caller: number;
  callee: number;
  weight: number;
  /** Functions that are left out may lie between the two. */
  isIndirect: boolean;
}

export interface CallGraph {
  functions: number[];
  calls: Call[];
}

const LEAST_SHARE = 0.005;

/** Heaviest first. A stack that has a call twice counts once. */
function callsAmong(analysis: Analysis, isShown: (name: number) => boolean): Call[] {
  const [{ tree, costs }, { names }] = [analysis.calls(), analysis];
  const calls = new Map<number, Call & { open: number }>();
  const nearestShown = [0];
  const entered: ({ open: number } | undefined)[] = [];
  tree.walk(
    (node) => {
      if (costs.width.total[node] === 0) return false;
      const above = nearestShown.at(-1)!;
      const [caller, callee] = [tree.name[above]!, tree.name[node]!];
      const shows = tree.frame[node] !== NO_FRAME && isShown(callee);
      let call;
      if (shows && above !== 0 && caller !== callee) {
        const key = caller * names.count + callee;
        if (!(call = calls.get(key)))
          calls.set(key, (call = { caller, callee, weight: 0, isIndirect: false, open: 0 }));
        if (call.open++ === 0) call.weight += costs.weight.total[node]!;
        call.isIndirect ||= tree.parent[node] !== above;
      }
      nearestShown.push(shows ? node : above);
      entered.push(call);
      return true;
    },
    () => {
      nearestShown.pop();
      const call = entered.pop();
      if (call) call.open--;
    },
  );
  return [...calls.values()].sort(
    (a, b) =>
      Math.abs(b.weight) - Math.abs(a.weight) ||
      byText(names.text(a.caller), names.text(b.caller)) ||
      byText(names.text(a.callee), names.text(b.callee)),
  );
}

/** A function is worth a box for its own cost, and for the paths that fork or meet at it. */
function mostInteresting(analysis: Analysis, most: number): number[] {
  const { self, total } = analysis.functions();
  const [heaviestIn, heaviestOut] = [new Map<number, number>(), new Map<number, number>()];
  for (const { caller, callee, weight } of callsAmong(analysis, () => true).reverse()) {
    heaviestIn.set(callee, Math.abs(weight));
    heaviestOut.set(caller, Math.abs(weight));
  }
  const interest = (name: number): number => {
    const all = Math.abs(total[name]!);
    return (
      Math.abs(self[name]!) +
      (all - (heaviestOut.get(name) ?? 0)) +
      (all - (heaviestIn.get(name) ?? 0)) / 2 +
      all / 50
    );
  };
  const least = analysis.costs.width.total[0]! * LEAST_SHARE;
  const candidates = [...total.keys()].filter(
    (name) => total[name] !== 0 && Math.abs(total[name]!) >= least,
  );
  return candidates
    .sort(
      (a, b) => interest(b) - interest(a) || byText(analysis.names.text(a), analysis.names.text(b)),
    )
    .slice(0, most);
}

export function callGraphOf(analysis: Analysis, mostFunctions: number): CallGraph {
  const functions = mostInteresting(analysis, mostFunctions);
  const shown = new Set(functions);
  const calls: Call[] = [];
  const calleesOf = new Map<number, number[]>();
  const reaches = (from: number, to: number): boolean => {
    const seen = new Set([from]);
    for (const name of seen) calleesOf.get(name)?.forEach((callee) => seen.add(callee));
    return seen.has(to);
  };
  // Each function keeps its heaviest way in.
  for (const call of callsAmong(analysis, (name) => shown.has(name))) {
    const isLight =
      Math.abs(call.weight) < (analysis.costs.width.total[0]! * LEAST_SHARE) / 2 ||
      calls.length >= 2 * mostFunctions;
    const isNeedless = isLight || (call.isIndirect && reaches(call.caller, call.callee));
    if (isNeedless && calls.some(({ callee }) => callee === call.callee)) continue;
    calls.push(call);
    addTo(calleesOf, call.caller, call.callee);
  }
  return { functions, calls };
}
