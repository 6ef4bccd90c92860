// The profile's stacks as they are shown: under root frames, with frames that look alike merged. It has no
// weights, so choosing other rows does not build it again.
import { FrameKind, type Profile, type RootBy } from "../data/profile";
import type { Names } from "./names";
import { addTo } from "./sorted";

/** The frame of a root, and of `[no stack]`. */
export const NO_FRAME = -1;

function grown(column: Int32Array): Int32Array {
  const larger = new Int32Array(column.length * 2);
  larger.set(column);
  return larger;
}

/** As with most folded stacks: there are no roots, no empty stacks, and no two frames look alike. */
function needsNoMerging({ stacks, tables }: Profile, names: Names, by: RootBy): boolean {
  return (
    stacks.areDistinct &&
    names.roots[by].every((root) => root === 0) &&
    names.firstAlike.every((first, frame) => first === frame) &&
    tables.every(({ stack }) => !stack.includes(0))
  );
}

/** Node 0 stands for everything. A parent comes before its children. */
export class CallTree {
  size = 1;
  parent: Int32Array;
  name: Int32Array;
  /** The first that looks like the node. */
  frame: Int32Array;
  /** Tells a node from its siblings. It stays the same under other filters, so a URL can hold it. */
  label: Int32Array;
  depth: Int32Array;
  readonly firstChild: Int32Array;
  readonly nextSibling: Int32Array;
  /** For each table, each row's node. */
  readonly rowNodes: Int32Array[];
  /** An open-addressed set of the nodes that do not directly follow their parent. */
  private branches = new Int32Array();

  constructor(profile: Profile, names: Names, by: RootBy) {
    const capacity = profile.stacks.parent.length + profile.tracks.length + 1;
    this.parent = new Int32Array(capacity);
    this.name = new Int32Array(capacity);
    this.frame = new Int32Array(capacity).fill(NO_FRAME, 0, 1);
    this.label = new Int32Array(capacity);
    this.depth = new Int32Array(capacity);
    this.rowNodes = needsNoMerging(profile, names, by)
      ? this.copyStacks(profile)
      : this.addRows(profile, names, by);

    this.firstChild = new Int32Array(this.size);
    this.nextSibling = new Int32Array(this.size);
    for (let node = this.size - 1; node > 0; node--) {
      this.nextSibling[node] = this.firstChild[this.parent[node]!]!;
      this.firstChild[this.parent[node]!] = node;
    }
  }

  /** Depth first, without node 0. A node for which `enter` gives false is not entered, nor left. */
  walk(enter: (node: number) => boolean, leave?: (node: number) => void): void {
    for (let node = this.firstChild[0]!; node !== 0;) {
      const isEntered = enter(node);
      let next = isEntered ? this.firstChild[node]! : 0;
      if (next === 0) {
        if (isEntered) leave?.(node);
        while ((next = this.nextSibling[node]!) === 0 && (node = this.parent[node]!) !== 0)
          leave?.(node);
      }
      node = next;
    }
  }

  /** The nodes from the root to this one. */
  path(node: number): number[] {
    const nodes = [];
    for (; node !== 0; node = this.parent[node]!) nodes.push(node);
    return nodes.reverse();
  }

  /** 1 for each node that passes the test, or has a caller that does. */
  marksUnder(test: (node: number) => boolean): Uint8Array {
    const marks = new Uint8Array(this.size);
    for (let node = 1; node < this.size; node++)
      marks[node] = marks[this.parent[node]!]! || Number(test(node));
    return marks;
  }

  private copyStacks({ stacks, frames, tables }: Profile): Int32Array[] {
    for (let stack = 1; stack < stacks.parent.length; stack++) {
      const frame = stacks.frame[stack]!;
      this.append(stacks.parent[stack]!, frames.name[frame]!, frame, 2 * frame);
    }
    return tables.map(({ stack }) => stack);
  }

  private addRows(profile: Profile, names: Names, by: RootBy): Int32Array[] {
    const { frames, stacks } = profile;
    // Each row adds at most one branch, and so does each root.
    const rows = profile.tables.reduce(
      (sum, { stack }) => sum + stack.length,
      profile.tracks.length,
    );
    this.branches = new Int32Array(2 ** Math.ceil(Math.log2(rows * 1.5 + 2)));
    const rowNodes = profile.tables.map((table) => new Int32Array(table.stack.length));
    // A call tree's own row for the thread gives way to the root that was asked for.
    const step = (top: number, root: number, frame: number): number =>
      top === root && root !== 0 && frames.kind[frame] === FrameKind.Group
        ? top
        : this.child(top, frames.name[frame]!, names.firstAlike[frame]!);

    const mapped = new Int32Array(stacks.parent.length);
    const mappedUnder = new Int32Array(stacks.parent.length).fill(-1);
    const pending: number[] = [];
    for (const table of profile.tables) {
      const rowsByRoot = new Map<number, number[]>();
      table.track.forEach((track, row) => addTo(rowsByRoot, names.roots[by][track]!, row));
      for (const [rootName, rows] of rowsByRoot) {
        const root = rootName === 0 ? 0 : this.child(0, rootName, NO_FRAME);
        mapped[0] = mappedUnder[0] = root;
        for (const row of rows) {
          let stack = table.stack[row]!;
          for (; mappedUnder[stack] !== root; stack = stacks.parent[stack]!) pending.push(stack);
          let top = mapped[stack]!;
          for (let next; (next = pending.pop()) !== undefined; mappedUnder[next] = root) {
            mapped[next] = top = step(top, root, stacks.frame[next]!);
          }
          rowNodes[table.index]![row] = top === 0 ? this.child(0, names.noStack, NO_FRAME) : top;
        }
      }
    }
    return rowNodes;
  }

  /** Most nodes directly follow their parent, and are found without hashing. */
  private child(parent: number, name: number, frame: number): number {
    const label = frame === NO_FRAME ? 2 * name + 1 : 2 * frame;
    const next = parent + 1;
    if (next === this.size) return this.append(parent, name, frame, label);
    if (this.parent[next] === parent && this.label[next] === label) return next;
    const mask = this.branches.length - 1;
    const hash = Math.imul(Math.imul(parent, 0x9e3779b1) ^ label, 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const node = this.branches[slot]!;
      if (node === 0) return (this.branches[slot] = this.append(parent, name, frame, label));
      if (this.parent[node] === parent && this.label[node] === label) return node;
    }
  }

  private append(parent: number, name: number, frame: number, label: number): number {
    if (this.size === this.parent.length) {
      for (const column of ["parent", "name", "frame", "label", "depth"] as const)
        this[column] = grown(this[column]);
    }
    this.parent[this.size] = parent;
    this.name[this.size] = name;
    this.frame[this.size] = frame;
    this.label[this.size] = label;
    this.depth[this.size] = this.depth[parent]! + 1;
    return this.size++;
  }
}
