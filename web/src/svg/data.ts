// What src/render/svg/script_data.cpp embeds in the picture, and the frames that it stands for.

/** In pixels. */
export interface Geometry {
  /** Absent if the picture follows the window. */
  width?: number;
  margin: number;
  header: number;
  footer: number;
  row: number;
  /** How many rows the still picture has. */
  rows: number;
  gap: number;
  leastVisible: number;
  leastElement: number;
  /** From the top of a row to its frames. */
  frameDrop: number;
  fontSize: number;
}

/**
 * One value for each frame, in preorder. A large picture also has pairs, each of which is a run: its
 * first value, and its length.
 */
type Column = (number | [number, number])[];

interface Columns {
  /** Its runs count up. */
  depth: Column;
  label: number[];
  /** -1 for that of the last frame with this label. */
  color: Column;
  width: Column;
  /** From the end of the previous sibling, or else from the start of the parent. */
  gap: Column;
  self: Column;
  /** 1 if some children were too narrow to be in the file. */
  pruned: Column;
  /** Absent if it equals the width. */
  total?: Column;
  totalBefore?: Column;
  selfBefore?: Column;
  samples?: Column;
  selfSamples?: Column;
}

/** What the picture's look decides: `Behaviour` in src/render/svg/look.h. */
export interface Behaviour {
  ellipsis: string;
  matchColor: string;
  fadesOthers: boolean;
  matchesCase: boolean;
  takesPatterns: boolean;
  followsScrolling: boolean;
  toolbarTop: number;
  /** If present, a line of text under the picture takes the place of the tooltip. */
  statusPrefix?: string;
}

export interface PictureData {
  unit: string;
  icicle: boolean;
  /** A difference in which removed code has its width too. */
  showsBothSides: boolean;
  behaviour: Behaviour;
  geometry: Geometry;
  /** An index into `origins`, then the name and its ever shorter forms. */
  labels: [number, ...string[]][];
  origins: string[];
  /** Indices of the labels that are threads or processes, for reading the picture back. */
  groups: number[];
  colors: string[];
  /** Indices of the colours that need light text. */
  darkColors: number[];
  frames: Columns;
}

export interface Label {
  name: string;
  forms: string[];
  origin: string;
}

export interface Amount {
  value: number;
  before: number | undefined;
  samples: number | undefined;
}

/** `start` and `width` are in units of weight. */
export interface Frame {
  index: number;
  /** One past the index of the last descendant. */
  end: number;
  parent: Frame | undefined;
  depth: number;
  start: number;
  width: number;
  label: Label;
  color: string;
  isDark: boolean;
  isPruned: boolean;
  total: Amount;
  self: Amount;
}

function expand(column: Column, step: number): number[] {
  const values: number[] = [];
  for (const entry of column) {
    const [first, length] = typeof entry === "number" ? [entry, 1] : entry;
    for (let i = 0; i < length; i++) values.push(first + i * step);
  }
  return values;
}

function expandAll(columns: Columns): { [Name in keyof Columns]: number[] } {
  const entries = Object.entries(columns) as [keyof Columns, Column][];
  return Object.fromEntries(
    entries.map(([name, column]) => [name, expand(column, name === "depth" ? 1 : 0)]),
  ) as { [Name in keyof Columns]: number[] };
}

export function decodeFrames(data: PictureData): Frame[] {
  const labels = data.labels.map(([origin, ...forms]): Label => {
    return { name: forms[0] ?? "", forms, origin: data.origins[origin] ?? "" };
  });
  const darkColors = new Set(data.darkColors);
  const columns = expandAll(data.frames);
  const lastColors = labels.map(() => 0);
  const path: Frame[] = [];
  const nextStart = [0];

  return columns.depth.map((depth, index) => {
    for (const finished of path.splice(depth)) finished.end = index;
    const start = (nextStart[depth] ?? 0) + (columns.gap[index] ?? 0);
    const width = columns.width[index] ?? 0;
    const label = columns.label[index] ?? 0;
    const ownColor = columns.color[index] ?? 0;
    const color = ownColor < 0 ? (lastColors[label] ?? 0) : ownColor;
    lastColors[label] = color;
    nextStart[depth] = start + width;
    nextStart[depth + 1] = start;

    const frame: Frame = {
      index,
      end: columns.depth.length,
      parent: path[depth - 1],
      depth,
      start,
      width,
      label: labels[label] ?? { name: "", forms: [], origin: "" },
      color: data.colors[color] ?? "",
      isDark: darkColors.has(color),
      isPruned: columns.pruned[index] === 1,
      total: {
        value: columns.total?.[index] ?? width,
        before: columns.totalBefore?.[index],
        samples: columns.samples?.[index],
      },
      self: {
        value: columns.self[index] ?? 0,
        before: columns.selfBefore?.[index],
        samples: columns.selfSamples?.[index],
      },
    };
    path.push(frame);
    return frame;
  });
}

/** Visits `top` and its descendants in preorder, skipping those below a frame that returns false. */
export function walk(frames: readonly Frame[], top: Frame, visit: (frame: Frame) => boolean): void {
  for (let frame = frames[top.index]; frame && frame.index < top.end;) {
    frame = frames[visit(frame) ? frame.index + 1 : frame.end];
  }
}

export function isWithin(frame: Frame, top: Frame): boolean {
  return frame.index >= top.index && frame.index < top.end;
}

export function widestChild(frames: readonly Frame[], parent: Frame): Frame | undefined {
  let widest: Frame | undefined;
  walk(frames, parent, (frame) => {
    if (frame !== parent && frame.width > (widest?.width ?? 0)) widest = frame;
    return frame === parent;
  });
  return widest;
}
