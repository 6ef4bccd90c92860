// What the timeline takes for waiting. It goes by the stacks as they were recorded, since a filter
// that renames or removes frames turns no wait into work.
import type { Analysis } from "../../analysis/analyzer";
import { waitersOf } from "../../analysis/costs";
import { stacksWith } from "../../analysis/patterns";
import type { Page } from "../../data/page";
import { RowKind, type RowTable } from "../../data/profile";

/** As in src/base/module_kind.h: spans of it, and all inside them, are waits. */
const WAIT_CATEGORY = "eio.suspend";

/** What a node's rows do, as bits. */
const [WAITS, WORKS, WORKS_INSIDE] = [1, 2, 4];

export class Waits {
  /** By the name of each reason that is given, one of its frames. */
  readonly reasons = new Map<string, number>();
  /** For each node of a wait, that of the function that waited. None unless waits have reasons. */
  readonly waiters: Int32Array | undefined;
  private readonly ofStacks: Uint8Array;
  private readonly ofNodes: Uint8Array;

  constructor(
    private readonly page: Page,
    { tree, names }: Analysis,
  ) {
    const { stacks, frames, strings, tables } = page.profile;
    const suspends = Uint8Array.from(frames.module, (id) => Number(strings[id] === WAIT_CATEGORY));
    this.ofStacks = stacksWith(page.profile, suspends);
    for (let stack = 1; stack < this.ofStacks.length; stack++)
      if (page.extras.waits[stacks.frame[stack]!] === "1") this.ofStacks[stack] = 1;

    this.waiters = page.extras.standings ? waitersOf(tree, names) : undefined;
    for (let node = 1; this.waiters && node < tree.size; node++) {
      const reason = names.waitReason(tree.name[node]!);
      if (reason) this.reasons.set(reason, tree.frame[node]!);
    }

    const ofNodes = (this.ofNodes = new Uint8Array(tree.size));
    for (const table of tables.filter(
      ({ kind }) => kind === RowKind.Samples || kind === RowKind.Spans,
    ))
      tree.rowNodes[table.index]!.forEach(
        (node, row) => (ofNodes[node]! |= this.hasRow(table, row) ? WAITS : WORKS),
      );
    for (let node = tree.size - 1; node > 0; node--)
      if (ofNodes[node]! >= WORKS) ofNodes[tree.parent[node]!]! |= WORKS_INSIDE;
  }

  hasRow({ index }: RowTable, row: number): boolean {
    return this.ofStacks[this.page.profile.tables[index]!.stack[row]!] === 1;
  }

  /** A `poll` that sometimes calls a handler is a wait only where it is innermost. */
  hasNode(node: number, isInnermost: boolean): boolean {
    return (this.ofNodes[node]! & ~(isInnermost ? WORKS_INSIDE : 0)) === WAITS;
  }
}
