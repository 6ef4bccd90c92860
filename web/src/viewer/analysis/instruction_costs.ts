// What each row of a function's instructions costs, as src/analysis/instruction_costs.cpp counts.
import type { Routine } from "../data/page";
import type { Analysis } from "./analyzer";
import { groupCosts, type LineCost } from "./line_costs";

export interface RoutineCosts {
  routine: Routine;
  /** By row. Only the rows at which the function ran have any. */
  costs: Map<number, LineCost>;
  self: number;
}

/** For the routines in which the function has a cost, the most self cost first. */
export function instructionCosts(
  analysis: Analysis,
  routines: readonly Routine[],
  name: number,
): RoutineCosts[] {
  const names = analysis.profile.frames.name;
  const costOf = new Map<number, LineCost>();
  const all = routines.map((routine) => {
    const costs = new Map<number, LineCost>();
    routine.rows.forEach(([, , , , frames], row) => {
      if (!frames.some((frame) => names[frame] === name)) return;
      const cost = { self: 0, total: 0 };
      costs.set(row, cost);
      for (const frame of frames) costOf.set(frame, cost);
    });
    return { routine, costs };
  });
  if (costOf.size > 0) groupCosts(analysis, (frame) => costOf.get(frame));
  return all
    .filter(({ costs }) => [...costs.values()].some(({ total }) => total !== 0))
    .map((each) => ({ ...each, self: [...each.costs.values()].reduce((a, b) => a + b.self, 0) }))
    .sort((a, b) => b.self - a.self);
}
