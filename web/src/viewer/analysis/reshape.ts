// The profile after the filters that change stacks, as src/analysis/filters/stack_editor.cpp makes it.
// Tables, rows, tracks and frames keep their indexes, so rows can still be selected as they were
// recorded. Equal stacks are not merged here; the call tree does that.
import type { Page } from "../data/page";
import { baseName, FrameKind, type Frames, type Profile, type Stacks } from "../data/profile";
import { compileRenaming, matchFrames, stacksWith } from "./patterns";
import { addTo } from "./sorted";
import { type Edits, isOn, STACK_FILTERS } from "./vocabulary";

const UNKNOWN = "[unknown]";

type Interner = (text: string) => number;

function internerOf(strings: string[]): Interner {
  let indexes: Map<string, number> | undefined;
  return (text) => {
    indexes ??= new Map(strings.map((known, index) => [known, index]));
    if (!indexes.has(text)) indexes.set(text, strings.push(text) - 1);
    return indexes.get(text)!;
  };
}

function nameAfterModule(path: string): string {
  const module = path.replace(/ \(deleted\)$/, "");
  if (/^(\?{2,3})?$/.test(module)) return UNKNOWN;
  return /^\[.*\]$/s.test(module) ? module : `[${baseName(module)}]`;
}

function editFrames({ profile, extras }: Page, edits: Edits, intern: Interner): Frames {
  const { frames, strings } = profile;
  const { granularity } = edits;
  if (!edits.mergePools && !granularity && edits.rename.length === 0) return frames;
  const renamings = edits.rename.map(compileRenaming);
  const isCoarse = granularity === "file" || granularity === "module";
  const isCode = (frame: number): boolean => frames.kind[frame] !== FrameKind.Group;
  const nameOf = (id: number, frame: number): string => {
    const pooled = (edits.mergePools ? extras.pools[id] : undefined) ?? strings[id]!;
    const name = renamings.reduce((text, rename) => rename(text), pooled);
    const [file, module] = [strings[frames.file[frame]!]!, strings[frames.module[frame]!]!];
    if (!isCode(frame)) return name;
    if (granularity === "file") return file || nameAfterModule(module);
    if (granularity === "module") return baseName(module) || UNKNOWN;
    const line = granularity === "line" && frames.line[frame]!;
    return line ? `${name} (${baseName(file)}:${line})` : name;
  };
  const cleared = (column: Int32Array, clears: boolean): Int32Array =>
    clears ? column.map((value, frame) => (isCode(frame) ? 0 : value)) : column;
  const name = frames.name.map((id, frame) => {
    const edited = nameOf(id, frame);
    return edited === strings[id] ? id : intern(edited || UNKNOWN);
  });
  return {
    ...frames,
    name,
    symbol: frames.symbol.map((symbol, frame) =>
      name[frame] === frames.name[frame] ? symbol : "",
    ),
    line: cleared(frames.line, granularity !== "" && granularity !== "line"),
    firstLine: cleared(frames.firstLine, isCoarse),
    inlined: cleared(frames.inlined, isCoarse),
    file: cleared(frames.file, granularity === "module"),
  };
}

/** Adds a frame for each value of the label, and gives the frame of each set of tags. */
function withLabelFrames(
  { tagSets, strings }: Profile,
  frames: Frames,
  key: string,
  intern: Interner,
): [Frames, rootOfTags: Int32Array] {
  const names = new Int32Array(tagSets.rest.length).fill(intern(`[no ${key}]`));
  for (let set = 1; set < names.length; set++) {
    names[set] =
      strings[tagSets.name[set]!] === key
        ? intern(`${key}=${strings[tagSets.value[set]!]}`)
        : names[tagSets.rest[set]!]!;
  }
  const added = new Map(
    [...new Set(names)].map((name, index) => [name, frames.name.length + index]),
  );
  const longer = (column: Int32Array): Int32Array => {
    const copy = new Int32Array(column.length + added.size);
    copy.set(column);
    return copy;
  };
  const all: Frames = {
    name: longer(frames.name),
    symbol: frames.symbol.concat(Array.from(added, () => "")),
    module: longer(frames.module),
    file: longer(frames.file),
    firstLine: longer(frames.firstLine),
    line: longer(frames.line),
    kind: longer(frames.kind),
    inlined: longer(frames.inlined),
  };
  for (const [name, frame] of added) all.name[frame] = name;
  return [all, names.map((name) => added.get(name)!)];
}

/** For each stack, where it ends once it is pruned, and whether it has reached a frame to show from. */
function findEnds(profile: Profile, edits: Edits): [ends: Int32Array, hasStarted: Uint8Array] {
  const { parent, frame } = profile.stacks;
  const hasStarted =
    edits.showFrom.length > 0
      ? stacksWith(profile, matchFrames(profile, edits.showFrom))
      : new Uint8Array(parent.length).fill(1);
  const isEnd = matchFrames(profile, edits.pruneFrom, true);
  const cuts = new Int32Array(parent.length);
  for (let stack = 1; stack < cuts.length; stack++)
    cuts[stack] = isEnd[frame[stack]!] === 1 ? stack : cuts[parent[stack]!]!;
  // A cut above the first frame that is shown would leave nothing.
  return [cuts.map((cut, stack) => (cut > 0 && hasStarted[cut] === 1 ? cut : stack)), hasStarted];
}

/** Gives the new stacks, and for each table its rows' places among them. */
function editStacks(
  profile: Profile,
  { name }: Frames,
  edits: Edits,
  rootOfTags: Int32Array | undefined,
): [Stacks, rowStacks: Int32Array[]] {
  const { frames, stacks } = profile;
  const [ends, hasStarted] = findEnds(profile, edits);
  const isHidden = matchFrames(profile, edits.hide).map((hidden, frame) =>
    Number(
      hidden === 1 ||
        (edits.noInline && frames.inlined[frame] === 1) ||
        (edits.noKernel && frames.kind[frame] === FrameKind.Kernel),
    ),
  );
  const merges = edits.collapseRecursion || ["file", "module"].includes(edits.granularity);
  const [parents, leaves] = [[0], [0]];
  const add = (parent: number, frame: number): number => {
    parents.push(parent);
    return leaves.push(frame) - 1;
  };

  const mapped = new Int32Array(stacks.parent.length);
  const mappedUnder = new Int32Array(stacks.parent.length).fill(-1);
  const pending: number[] = [];
  const map = (stack: number, root: number): number => {
    mapped[0] = mappedUnder[0] = root;
    for (; mappedUnder[stack] !== root; stack = stacks.parent[stack]!) pending.push(stack);
    let top = mapped[stack]!;
    for (let next; (next = pending.pop()) !== undefined; mappedUnder[next] = root) {
      const frame = stacks.frame[next]!;
      const repeats = merges && top !== root && name[leaves[top]!] === name[frame];
      if (isHidden[frame] === 0 && hasStarted[next] === 1 && !repeats) top = add(top, frame);
      mapped[next] = top;
    }
    return top;
  };

  const rowStacks = profile.tables.map(({ stack, tags }) => {
    const rowsByRoot = new Map<number | undefined, number[]>();
    tags.forEach((set, row) => addTo(rowsByRoot, rootOfTags?.[set], row));
    const places = new Int32Array(stack.length);
    for (const [rootFrame, rows] of rowsByRoot) {
      const root = rootFrame === undefined ? 0 : add(0, rootFrame);
      for (const row of rows) places[row] = map(ends[stack[row]!]!, root);
    }
    return places;
  });
  return [
    { parent: Int32Array.from(parents), frame: Int32Array.from(leaves), areDistinct: false },
    rowStacks,
  ];
}

export function reshape(page: Page, edits: Edits): Profile {
  const { profile, extras } = page;
  if (!STACK_FILTERS.some((key) => isOn(edits[key]))) return profile;
  const strings = [...profile.strings];
  const intern = internerOf(strings);
  const edited = editFrames(page, edits, intern);
  const [frames, rootOfTags] = edits.rootLabel
    ? withLabelFrames(profile, edited, edits.rootLabel, intern)
    : [edited];
  const [stacks, rowStacks] = editStacks(profile, frames, edits, rootOfTags);
  const pooled = (name: string): string => extras.pools[intern(name)] ?? name;
  return {
    ...profile,
    strings,
    frames,
    stacks,
    tables: profile.tables.map((table) => ({ ...table, stack: rowStacks[table.index]! })),
    tracks: edits.mergePools
      ? profile.tracks.map((track) => ({
          ...track,
          name: pooled(track.name),
          processName: track.process || pooled(track.processName),
        }))
      : profile.tracks,
  };
}
