// The frames of a flame graph. They are made when they are first drawn, so the work follows the
// pixels; turned upside down, the whole of a large tree would not fit in memory.
import { type CallTree, NO_FRAME } from "./call_tree";
import type { Column, Costs } from "./costs";
import type { Names } from "./names";
import { addTo, byText } from "./sorted";

export type SiblingOrder = "weight" | "name";

export interface FlameSource {
  tree: CallTree;
  costs: Costs;
  names: Names;
  order: SiblingOrder;
}

/** A frame stands for some nodes of the call tree, its members. */
interface Growth extends FlameSource {
  /** Calls `found` with the members of the frames on top of this one. */
  grow(member: number, depth: number, found: (member: number) => void): void;
  /** The node that names a member. */
  nodeOf(member: number): number;
  amountOf(column: Column, member: number): number;
}

export class FlameFrame {
  readonly depth: number;
  readonly frame: number;
  readonly width: number;
  readonly weight: number;
  readonly count: number;
  readonly baseline: number;
  /** Along the axis of width. */
  start = 0;
  private known: FlameFrame[] | undefined;

  constructor(
    private readonly growth: Growth,
    readonly parent: FlameFrame | undefined,
    readonly name: number,
    private members: number[],
  ) {
    const sum = (column: Column | undefined): number => {
      let amount = 0;
      if (column) for (const member of members) amount += growth.amountOf(column, member);
      return amount;
    };
    const { weight, width, count, baseline } = growth.costs;
    this.depth = parent ? parent.depth + 1 : 0;
    this.frame =
      name === 0 || members.length === 0
        ? NO_FRAME
        : growth.tree.frame[growth.nodeOf(members[0]!)]!;
    this.weight = sum(weight);
    this.width = width === weight ? this.weight : sum(width);
    this.count = sum(count);
    this.baseline = sum(baseline);
  }

  get children(): readonly FlameFrame[] {
    return (this.known ??= this.grow());
  }

  get self(): number {
    return this.children.reduce((rest, child) => rest - child.weight, this.weight);
  }

  /** From the root's child up to this frame. */
  get path(): FlameFrame[] {
    const frames: FlameFrame[] = [this];
    for (let above = this.parent; above; above = above.parent) frames.push(above);
    return frames.reverse().slice(1);
  }

  /** As far along these names as there are frames. */
  follow(names: readonly number[]): FlameFrame {
    let found: FlameFrame | undefined;
    for (const name of names) {
      const next = (found ?? this).children.find((child) => child.name === name);
      if (!next) break;
      found = next;
    }
    return found ?? this;
  }

  private grow(): FlameFrame[] {
    const { growth } = this;
    const groups = new Map<number, number[]>();
    const add = (member: number): void =>
      addTo(groups, growth.tree.name[growth.nodeOf(member)]!, member);
    for (const member of this.members) growth.grow(member, this.depth, add);
    this.members = [];

    const children = Array.from(
      groups,
      ([name, members]) => new FlameFrame(growth, this, name, members),
    );
    children.sort(
      (a, b) =>
        (growth.order === "weight" ? b.width - a.width : 0) ||
        byText(growth.names.text(a.name), growth.names.text(b.name)),
    );
    let start = this.start;
    for (const child of children) {
      child.start = start;
      start += child.width;
    }
    return children;
  }
}

/** What some nodes call; by default, the whole flame graph. */
export function callees(source: FlameSource, name = 0, nodes = [0]): FlameFrame {
  const { tree, costs } = source;
  const growth: Growth = {
    ...source,
    grow(node, _depth, found) {
      for (let child = tree.firstChild[node]!; child !== 0; child = tree.nextSibling[child]!) {
        if (costs.width.total[child] !== 0) found(child);
      }
    },
    nodeOf: (node) => node,
    amountOf: (column, node) => column.total[node]!,
  };
  return new FlameFrame(growth, undefined, name, nodes);
}

/** A member is an index into `origins`; its cursor moves toward the root as its frames are grown. */
function upward(
  source: FlameSource,
  name: number,
  origins: readonly number[],
  part: keyof Column,
): FlameFrame {
  const cursors = Int32Array.from(origins);
  const growth: Growth = {
    ...source,
    grow(member, depth, found) {
      if (depth > 0 || name !== 0) cursors[member] = source.tree.parent[cursors[member]!]!;
      if (cursors[member] !== 0) found(member);
    },
    nodeOf: (member) => cursors[member]!,
    amountOf: (column, member) => column[part][origins[member]!]!,
  };
  return new FlameFrame(growth, undefined, name, [...origins.keys()]);
}

export function callers(source: FlameSource, name: number, nodes: readonly number[]): FlameFrame {
  return upward(source, name, nodes, "total");
}

/** Leaves become roots. */
export function reversed(source: FlameSource): FlameFrame {
  const leaves: number[] = [];
  source.costs.width.self.forEach((self, node) => self !== 0 && leaves.push(node));
  return upward(source, 0, leaves, "self");
}
