// The part of a tall picture that the window shows.
import type { PictureData } from "./data";
import { part } from "./dom";
import type { PlacedFrame, Placement } from "./placement";

export class Viewport {
  private height: number | undefined;

  constructor(
    private readonly picture: SVGSVGElement,
    private readonly data: PictureData,
  ) {
    addEventListener("scroll", () => this.pinHeader());
  }

  /** In the picture's pixels. */
  get window(): DOMRect {
    const { left, top, width } = this.picture.getBoundingClientRect();
    return new DOMRect(-left, -top, Math.min(innerWidth, width), innerHeight);
  }

  /** The window, without what the header covers. */
  private get inSight(): DOMRect {
    const { x, y, width, height } = this.window;
    const covered = this.data.behaviour.followsScrolling ? this.data.geometry.header : 0;
    return new DOMRect(x, y + covered, width, height - covered);
  }

  /** Zooming in can bring deeper frames into view. The root stays where it is on the screen. */
  resize({ pageHeight, rows }: Placement): void {
    const { geometry, icicle } = this.data;
    const scroll = scrollY + (icicle ? 0 : pageHeight - (this.height ?? pageHeight));
    this.height = pageHeight;
    this.picture.setAttribute("height", String(pageHeight));
    part(this.picture, "footer").setAttribute(
      "transform",
      `translate(0 ${String((rows - geometry.rows) * geometry.row)})`,
    );
    this.scrollBy(0, scroll - scrollY);
  }

  /** Leaves most of the window to the frame's callees. */
  openAt({ top }: PlacedFrame): void {
    const { y, height } = this.inSight;
    this.scrollBy(0, top - y - height * (this.data.icicle ? 0.25 : 0.75));
  }

  /** Scrolls only if the frame is out of sight, and then centres it. */
  reveal({ left, top, width }: PlacedFrame): void {
    const sight = this.inSight;
    const isAcross = left + width > sight.left && left < sight.right;
    const isDown = top >= sight.top && top + this.data.geometry.row <= sight.bottom;
    this.scrollBy(
      isAcross ? 0 : left - sight.left - sight.width / 2,
      isDown ? 0 : top - sight.top - sight.height / 2,
    );
  }

  private scrollBy(x: number, y: number): void {
    if (x !== 0 || y !== 0) scrollBy(x, y);
    this.pinHeader();
  }

  private pinHeader(): void {
    if (!this.data.behaviour.followsScrolling) return;
    const hidden = Math.max(0, -this.picture.getBoundingClientRect().top);
    part(this.picture, "header").setAttribute("transform", `translate(0 ${String(hidden)})`);
  }
}
