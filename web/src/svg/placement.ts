// From units of weight to pixels, for one zoom and one width.
import { type Frame, type PictureData, walk } from "./data";

export interface PlacedFrame {
  frame: Frame;
  left: number;
  top: number;
  width: number;
  /** Below the zoomed frame, and so stretched to the full width. */
  isAncestor: boolean;
}

export class Placement {
  /** Within a row, from left to right. */
  readonly placed: readonly PlacedFrame[];
  readonly rows: number;
  readonly innerWidth: number;

  /** `mustShow` keeps a frame that is otherwise too narrow to draw, if its row is there. */
  constructor(
    private readonly data: PictureData,
    frames: readonly Frame[],
    zoomed: Frame,
    pageWidth: number,
    mustShow: (frame: Frame) => boolean,
  ) {
    const { margin, leastVisible, header, row, frameDrop } = data.geometry;
    this.innerWidth = Math.max(pageWidth - 2 * margin, 1);
    const scale = this.innerWidth / zoomed.width;
    const placed: PlacedFrame[] = [];
    let rows = Math.max(data.geometry.rows, zoomed.depth + 1);
    for (let frame = zoomed.parent; frame; frame = frame.parent) {
      placed.push({ frame, left: margin, top: 0, width: this.innerWidth, isAncestor: true });
    }
    walk(frames, zoomed, (frame) => {
      const width = frame.width * scale;
      if (width >= leastVisible) rows = Math.max(rows, frame.depth + 1);
      else if (!mustShow(frame)) return true;
      const left = margin + (frame.start - zoomed.start) * scale;
      placed.push({ frame, left, top: 0, width: Math.max(width, leastVisible), isAncestor: false });
      return true;
    });
    this.rows = rows;
    this.placed = placed.filter(({ frame }) => frame.depth < rows);
    for (const each of this.placed) {
      const { depth } = each.frame;
      each.top = header + row * (data.icicle ? depth : rows - 1 - depth) + frameDrop;
    }
  }

  get pageHeight(): number {
    const { header, row, footer } = this.data.geometry;
    return header + this.rows * row + footer;
  }

  find(frame: Frame | undefined): PlacedFrame | undefined {
    return this.placed.find((placed) => placed.frame === frame);
  }

  /** The next frame in the same row, whoever its parent is. */
  beside(frame: Frame, direction: 1 | -1): Frame | undefined {
    const inRow = this.placed
      .map((each) => each.frame)
      .filter(({ depth }) => depth === frame.depth);
    return inRow[inRow.indexOf(frame) + direction];
  }

  frameAt(x: number, y: number): PlacedFrame | undefined {
    const inRow = this.placed.filter(({ top }) => y >= top && y < top + this.data.geometry.row);
    // A pointer moves in whole pixels, and would step over the narrowest frames.
    const within = (slack: number) =>
      inRow.find(({ left, width }) => x >= left - slack && x < left + width + slack);
    return within(0) ?? within(0.5);
  }
}
