// Draws a placement. A frame wide enough for a label is an element, taken over from the still
// picture where that has one; all narrower frames of one colour are a single path.
import { LabelFitter } from "../shared/label_fitter";
import type { Frame, Label, PictureData } from "./data";
import { part, setAttributes, svg } from "./dom";
import type { PlacedFrame, Placement } from "./placement";

const TEXT_INSET = 3;
const LEAST_WIDTH_FOR_TEXT = 12;

function tenths(value: number): number {
  return Math.round(value * 10) / 10;
}

function textMeasurer(picture: SVGSVGElement, fontSize: number): (text: string) => number {
  const canvas = document.createElementNS(
    "http://www.w3.org/1999/xhtml",
    "canvas",
  ) as HTMLCanvasElement;
  const context = canvas.getContext("2d");
  if (!context) return (text) => text.length * fontSize * 0.6;
  context.font = `${String(fontSize)}px ${getComputedStyle(part(picture, "title")).fontFamily}`;
  return (text) => context.measureText(text).width;
}

export class FlameCanvas {
  private readonly elementLayer: SVGElement;
  private readonly sliverLayer: SVGElement;
  private readonly elements = new Map<number, Element>();
  private readonly outline = svg("rect", { id: "outline", rx: 2, display: "none" });
  private readonly fitter: LabelFitter;

  constructor(
    picture: SVGSVGElement,
    private readonly data: PictureData,
  ) {
    this.elementLayer = part(picture, "frames");
    this.sliverLayer = part(picture, "slivers");
    this.elementLayer.after(this.outline);
    this.fitter = new LabelFitter(
      textMeasurer(picture, data.geometry.fontSize),
      data.behaviour.ellipsis,
    );
    for (const element of this.elementLayer.children) {
      this.elements.set(Number(element.getAttribute("data-i")), element);
      // The script has a better tooltip.
      if (data.behaviour.statusPrefix === undefined) element.querySelector("title")?.remove();
    }
  }

  /** `matched` is undefined when nothing is searched for. */
  draw(placement: Placement, matched: ReadonlySet<Label> | undefined): void {
    const { matchColor } = this.data.behaviour;
    const height = this.data.geometry.row - 1;
    const elements = document.createDocumentFragment();
    const paths = new Map<string, string>();
    this.elementLayer.replaceChildren();
    for (const placed of placement.placed) {
      const isMatch = matched?.has(placed.frame.label) === true;
      const color = isMatch ? matchColor : placed.frame.color;
      if (placed.width >= this.data.geometry.leastElement) {
        elements.append(this.element(placed, color, isMatch));
      } else {
        const width = placed.width.toFixed(2);
        const outline = `M${placed.left.toFixed(2)} ${String(placed.top)}h${width}v${String(height)}h-${width}z`;
        paths.set(color, (paths.get(color) ?? "") + outline);
      }
    }
    this.elementLayer.append(elements);
    this.sliverLayer.replaceChildren(
      ...[...paths].map(([fill, d]) =>
        svg("path", { fill, d, class: fill === matchColor ? "match" : "" }),
      ),
    );
  }

  highlight(placed: PlacedFrame | undefined): void {
    this.outline.setAttribute("display", placed ? "inline" : "none");
    if (!placed) return;
    const { row, gap } = this.data.geometry;
    const width = Math.max(placed.width - gap, 1);
    setAttributes(this.outline, {
      x: placed.left,
      y: placed.top,
      width,
      height: row - 1,
    });
  }

  /** The still picture's own words for a frame. */
  titleOf(frame: Frame): string {
    return this.elements.get(frame.index)?.querySelector("title")?.textContent ?? "";
  }

  private element(placed: PlacedFrame, fill: string, isMatch: boolean): Element {
    const { frame, left, top, width } = placed;
    const { row, gap, fontSize } = this.data.geometry;
    let element = this.elements.get(frame.index);
    if (!element) {
      element = svg("g", { "data-i": frame.index }, svg("rect", { height: row - 1, rx: 2 }));
      this.elements.set(frame.index, element);
    }
    element.classList.toggle("ancestor", placed.isAncestor);
    element.classList.toggle("match", isMatch);
    const rect = element.querySelector("rect");
    if (rect) setAttributes(rect, { x: tenths(left), y: top, width: tenths(width - gap), fill });

    const words =
      width < LEAST_WIDTH_FOR_TEXT
        ? ""
        : this.fitter.fit(frame.label.forms, width - 2 * TEXT_INSET);
    element.querySelector("text")?.remove();
    if (words !== "") {
      const text = svg("text", {
        x: tenths(left + TEXT_INSET),
        y: tenths(top + (row - 1) / 2 + fontSize / 3),
      });
      text.classList.toggle("light", frame.isDark && !isMatch);
      text.textContent = words;
      element.append(text);
    }
    return element;
  }
}
