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

export interface Amounts {
  width: number;
  weight: number;
  self: number;
  count: number;
  baseline: number;
}

/** A frame stands for some nodes of the call tree, its members. */
interface Growth extends FlameSource {
  /** Calls `found` with the members of the frames on top of this one. */
  grow(member: number, depth: number, found: (member: number) => void): void;
  /** The node that names a member. */
  nodeOf(member: number): number;
  /** Siblings with one key are one frame. */
  keyOf(node: number): number;
  amountOf(column: Column, member: number): number;
  selfOf(member: number, depth: number): number;
}

function amountsOf(growth: Growth, members: readonly number[], depth: number): Amounts {
  const sum = (column: Column | undefined): number => {
    let amount = 0;
    if (column) for (const member of members) amount += growth.amountOf(column, member);
    return amount;
  };
  const { costs } = growth;
  const weight = sum(costs.weight);
  let self = 0;
  for (const member of members) self += growth.selfOf(member, depth);
  return {
    weight,
    self,
    width: costs.width === costs.weight ? weight : sum(costs.width),
    count: sum(costs.count),
    baseline: sum(costs.baseline),
  };
}

export class FlameFrame implements Amounts {
  readonly depth: number;
  readonly key: number;
  readonly name: number;
  readonly frame: number;
  readonly width: number;
  readonly weight: number;
  readonly self: number;
  readonly count: number;
  readonly baseline: number;
  /** Along the axis of width. */
  start = 0;
  private known: FlameFrame[] | undefined;

  /** `node` gives it its name. */
  constructor(
    private readonly growth: Growth,
    readonly parent: FlameFrame | undefined,
    node: number,
    private members: number[],
    amounts?: Amounts,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.key = growth.keyOf(node);
    this.name = growth.tree.name[node]!;
    this.frame = growth.tree.frame[node]!;
    ({
      width: this.width,
      weight: this.weight,
      self: this.self,
      count: this.count,
      baseline: this.baseline,
    } = amounts ?? amountsOf(growth, members, this.depth));
  }

  get children(): readonly FlameFrame[] {
    return (this.known ??= this.grow());
  }

  /** From the root's child up to this frame. */
  get path(): FlameFrame[] {
    const frames: FlameFrame[] = [this];
    for (let above = this.parent; above; above = above.parent) frames.push(above);
    return frames.reverse().slice(1);
  }

  /** As far along these keys as there are frames. */
  follow(keys: readonly number[]): FlameFrame {
    let found: FlameFrame | undefined;
    for (const key of keys) {
      const next = (found ?? this).children.find((child) => child.key === key);
      if (!next) break;
      found = next;
    }
    return found ?? this;
  }

  private grow(): FlameFrame[] {
    const { growth } = this;
    const groups = new Map<number, number[]>();
    const add = (member: number): void =>
      addTo(groups, growth.keyOf(growth.nodeOf(member)), member);
    for (const member of this.members) growth.grow(member, this.depth, add);
    this.members = [];

    const children = Array.from(
      groups.values(),
      (members) => new FlameFrame(growth, this, growth.nodeOf(members[0]!), members),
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

/** A member is a node. */
function downward(source: FlameSource): Growth {
  const { tree, costs } = source;
  return {
    ...source,
    grow(node, _depth, found) {
      for (let child = tree.firstChild[node]!; child !== 0; child = tree.nextSibling[child]!) {
        if (costs.width.total[child] !== 0) found(child);
      }
    },
    nodeOf: (node) => node,
    keyOf: (node) => tree.label[node]!,
    amountOf: (column, node) => column.total[node]!,
    selfOf: (node) => costs.weight.self[node]!,
  };
}

/** A member is an index into `origins`; its cursor moves toward the root as its frames are grown. */
function upward(source: FlameSource, origins: readonly number[], part: keyof Column): Growth {
  const { tree, costs } = source;
  const cursors = Int32Array.from(origins);
  const isOfLeaves = part === "self";
  return {
    ...downward(source),
    grow(member, depth, found) {
      if (depth > 0 || !isOfLeaves) cursors[member] = tree.parent[cursors[member]!]!;
      if (cursors[member] !== 0) found(member);
    },
    nodeOf: (member) => cursors[member]!,
    amountOf: (column, member) => column[part][origins[member]!]!,
    // The code that ran is at the foot, and the frames on it are only its callers.
    selfOf: (member, depth) =>
      isOfLeaves && depth === 1 ? costs.weight.self[origins[member]!]! : 0,
  };
}

/** If it is reversed, leaves become roots. */
export function flameGraph(source: FlameSource, isReversed: boolean): FlameFrame {
  if (!isReversed) return new FlameFrame(downward(source), undefined, 0, [0]);
  const leaves: number[] = [];
  source.costs.width.self.forEach((self, node) => self !== 0 && leaves.push(node));
  return new FlameFrame(upward(source, leaves, "self"), undefined, 0, [...leaves.keys()]);
}

export type Sandwich = [callers: FlameFrame, callees: FlameFrame];

/**
 * A function between its callers and its callees, whose weights are those of `top --calls`: a stack
 * counts once for each that it has. So with recursion they may add up to more than the function.
 */
export function sandwichOf(source: FlameSource, name: number): Sandwich {
  const { tree, costs, names } = source;
  const isRoot = (node: number): boolean => tree.frame[node] === NO_FRAME;
  const keyOf = (node: number): number => tree.name[node]! * (isRoot(node) ? -1 : 1);
  const wanted = names.frameOf(name) === undefined ? -name : name;
  const own = { self: 0, selfWidth: 0 };

  // Of the nodes that a key picks, those with no such node under them.
  const outermostBy = (pick: (node: number, key: number, above: number) => number): number[] => {
    const [nodes, path, open] = [[] as number[], [] as number[], new Set<number>()];
    tree.walk(
      (node) => {
        if (costs.width.total[node] === 0) return false;
        const picked = pick(node, keyOf(node), keyOf(tree.parent[node]!));
        const opens = picked !== 0 && !open.has(picked);
        path.push(opens ? picked : 0);
        if (!opens) return true;
        open.add(picked);
        nodes.push(node);
        return true;
      },
      () => {
        const picked = path.pop()!;
        if (picked !== 0) open.delete(picked);
      },
    );
    return nodes;
  };
  const calls = outermostBy((node, key) => {
    if (key !== wanted) return 0;
    own.self += costs.weight.self[node]!;
    own.selfWidth += costs.width.self[node]!;
    return key;
  });
  const called = outermostBy((_, key, above) => (key === wanted && above !== key ? above : 0));
  const callees = outermostBy((_, key, above) => (above === wanted && above !== key ? key : 0));

  const down = { ...downward(source), keyOf };
  const total = amountsOf(down, calls, 0);
  const rootOver = (growth: Growth, members: number[], spare: number): FlameFrame =>
    new FlameFrame(growth, undefined, calls[0] ?? 0, members, {
      ...total,
      self: own.self,
      width: Math.max(total.width, amountsOf(growth, members, 0).width + spare),
    });
  const grow: Growth["grow"] = (node, depth, found) =>
    depth === 0 ? found(node) : down.grow(node, depth, found);
  return [
    rootOver({ ...upward(source, called, "total"), keyOf }, [...called.keys()], 0),
    rootOver({ ...down, grow }, callees, own.selfWidth),
  ];
}
