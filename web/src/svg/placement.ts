// From units of weight to pixels, for one zoom and one width.
import { type Frame, type PictureData, walk } from "./data";

export interface PlacedFrame {
  frame: Frame;
  left: number;
  width: number;
  /** Below the zoomed frame, and so stretched to the full width. */
  isAncestor: boolean;
}

export class Placement {
  readonly placed: PlacedFrame[] = [];
  readonly rows: number;

  /** `mustShow` keeps a frame that is otherwise too narrow to draw. */
  constructor(
    private readonly data: PictureData,
    frames: readonly Frame[],
    focus: Frame,
    pageWidth: number,
    mustShow: (frame: Frame) => boolean,
  ) {
    const { margin, leastVisible } = data.geometry;
    const innerWidth = Math.max(pageWidth - 2 * margin, 1);
    const scale = innerWidth / focus.width;
    let rows = Math.max(data.geometry.rows, focus.depth + 1);
    for (let frame = focus.parent; frame; frame = frame.parent) {
      this.placed.push({ frame, left: margin, width: innerWidth, isAncestor: true });
    }
    walk(frames, focus, (frame) => {
      const width = frame.width * scale;
      if (width >= leastVisible) rows = Math.max(rows, frame.depth + 1);
      else if (!mustShow(frame)) return true;
      const left = margin + (frame.start - focus.start) * scale;
      this.placed.push({ frame, left, width: Math.max(width, leastVisible), isAncestor: false });
      return true;
    });
    this.rows = rows;
  }

  get pageHeight(): number {
    const { header, row, footer } = this.data.geometry;
    return header + this.rows * row + footer;
  }

  top(depth: number): number {
    const { header, row, frameDrop } = this.data.geometry;
    return header + row * (this.data.icicle ? depth : this.rows - 1 - depth) + frameDrop;
  }

  frameAt(x: number, y: number): PlacedFrame | undefined {
    const { row } = this.data.geometry;
    const inRow = this.placed.filter(
      ({ frame }) => y >= this.top(frame.depth) && y < this.top(frame.depth) + row,
    );
    // A pointer moves in whole pixels, and would step over the narrowest frames.
    const within = (slack: number) =>
      inRow.find(({ left, width }) => x >= left - slack && x < left + width + slack);
    return within(0) ?? within(0.5);
  }
}
