// The page and the command line blame the same function for each wait.
import { expect, test } from "vitest";
import { functionRow } from "../../web/src/viewer/analysis/tables";
import { dataOf, writePage } from "../support/page";
import { comparable, reportRows, show, spelled } from "./asking";
import { Dice, type Option } from "./random_profile";

const CODE = ["main", "serve", "std::mutex::lock", "_wait", "[app]", "futex_wait_[k]"];
const ENDS = ["", ";[wait: lock]", ";[wait: disk]", ";[wait: lock];unlock_[w];app_[w]"];
const FILTERS: Option[][] = [[], [["hide", "serve"]], [["no-kernel"]], [["focus", "lock"]]];

test.for([1, 2, 3, 4, 5])("on random stacks %i", async (seed) => {
  const dice = new Dice(seed);
  const lines = Array.from({ length: 30 }, () => {
    const stack = Array.from({ length: 1 + dice.below(5) }, () => dice.pick(CODE));
    return `${stack.join(";")}${dice.pick(ENDS)} ${1 + dice.below(99)}\n`;
  });
  const path = writePage(lines.join(""));
  const page = await dataOf(path);
  for (const options of FILTERS) {
    const { analysis } = show(page, options);
    const rows = analysis.listedFunctions().map((name) => functionRow(analysis, name));
    expect(comparable(rows)).toEqual(comparable(reportRows(["top", path, ...spelled(options)])));
  }
});
