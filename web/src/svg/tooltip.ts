// The details of the frame under the pointer, or of the one that the keys have reached.
import { formatQuantity, formatShare } from "../shared/units";
import type { Amount, Frame } from "./data";
import { html, setAttributes, svg } from "./dom";

const MOST_WIDTH = 560;
const POINTER_OFFSET = 14;

function relativeChange(before: number, after: number): string {
  if (before === after) return "same";
  if (before === 0) return "new";
  if (after === 0) return "gone";
  return (after > before ? "+" : "") + formatShare((after - before) / Math.abs(before));
}

/** The two amounts, and how they compare. */
export function describeChange(before: number, after: number, unit: string): [string, string] {
  const amounts = `${formatQuantity(before, unit)} → ${formatQuantity(after, unit)}`;
  return [amounts, relativeChange(before, after)];
}

export class Tooltip {
  private readonly card = html("div", { id: "tooltip", role: "tooltip", "aria-live": "polite" });
  private readonly holder = svg(
    "foreignObject",
    { id: "tooltip-holder", display: "none" },
    this.card,
  );

  constructor(
    picture: SVGSVGElement,
    private readonly unit: string,
    private readonly root: Frame,
  ) {
    picture.append(this.holder);
  }

  hide(): void {
    this.holder.setAttribute("display", "none");
  }

  /** `pointer` and `view` are in the picture's pixels. */
  show(frame: Frame, pointer: DOMPoint, view: DOMRect, prefersAbove: boolean): void {
    this.card.replaceChildren(
      html("div", { class: "name" }, frame.label.name),
      html("div", { class: "origin" }, frame.label.origin),
      html("table", {}, this.row("Total", frame.total), this.row("Self", frame.self)),
    );
    setAttributes(this.holder, {
      display: "inline",
      width: Math.min(MOST_WIDTH, view.width - 8),
      height: view.height,
    });
    const { offsetWidth: width, offsetHeight: height } = this.card;
    const [above, below] = [pointer.y - POINTER_OFFSET - height, pointer.y + POINTER_OFFSET];
    const goesAbove = below + height >= view.bottom || (prefersAbove && above >= view.top);
    setAttributes(this.holder, {
      x: Math.max(view.left + 4, Math.min(pointer.x + POINTER_OFFSET, view.right - width - 4)),
      y: goesAbove ? Math.max(view.top, above) : below,
      height,
    });
  }

  private row(heading: string, { value, before, samples }: Amount): HTMLElement {
    const cells =
      before === undefined
        ? [formatQuantity(value, this.unit), formatShare(value / this.root.width)]
        : describeChange(before, value, this.unit);
    if (samples !== undefined) cells.push(formatQuantity(samples, "samples"));
    return html("tr", {}, html("th", {}, heading), ...cells.map((cell) => html("td", {}, cell)));
  }
}
