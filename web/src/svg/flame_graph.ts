// The interactive picture: holds the view's state, and redraws when it changes.
import { formatShare } from "../shared/units";
import { FlameCanvas } from "./canvas";
import type { Frame, PictureData } from "./data";
import { part } from "./dom";
import { Placement } from "./placement";
import { compile, findMatches, type Matches } from "./search";
import { Toolbar } from "./toolbar";
import { Tooltip } from "./tooltip";
import { readState, type ViewState, writeState } from "./url_state";

export class FlameGraph {
  private state = readState();
  private placement: Placement | undefined;
  private readonly header: SVGElement;
  private readonly canvas: FlameCanvas;
  private readonly toolbar: Toolbar;
  private readonly tooltip: Tooltip;

  constructor(
    private readonly picture: SVGSVGElement,
    private readonly data: PictureData,
    private readonly frames: readonly Frame[],
    private readonly root: Frame,
  ) {
    this.header = part(picture, "header");
    this.canvas = new FlameCanvas(picture, data);
    this.tooltip = new Tooltip(picture, data.unit, root);
    this.toolbar = new Toolbar(this.header, data.behaviour.toolbarTop, {
      search: (search) => {
        this.change({ search });
      },
      toggleCase: () => {
        this.change({ matchCase: !this.matchCase });
      },
      resetZoom: () => {
        this.change({ zoom: 0 });
      },
    });
  }

  start(): void {
    this.picture.removeAttribute("viewBox");
    this.picture.classList.toggle("fading", this.data.behaviour.fadesOthers);
    this.picture.classList.toggle("pinned", this.data.behaviour.followsScrolling);
    if (this.data.geometry.width === undefined) this.picture.setAttribute("width", "100%");
    this.listen();
    this.draw();
    // A tall graph opens at its root, not among the tips of its flames.
    if (!this.data.icicle && this.data.behaviour.followsScrolling)
      scrollTo(0, this.picture.getBoundingClientRect().height);
  }

  private get focus(): Frame {
    return this.frames[this.state.zoom] ?? this.root;
  }

  private get matchCase(): boolean {
    return this.state.matchCase ?? this.data.behaviour.matchesCase;
  }

  private listen(): void {
    addEventListener("popstate", () => {
      this.state = readState();
      this.draw();
    });
    addEventListener("resize", () => {
      this.draw();
    });
    addEventListener("scroll", () => {
      this.pinHeader();
    });
    addEventListener("keydown", (event) => {
      this.onKey(event);
    });
    this.picture.addEventListener("mousemove", (event) => {
      this.hover(event);
    });
    this.picture.addEventListener("mouseleave", () => {
      this.hover(undefined);
    });
    this.picture.addEventListener("click", (event) => {
      const frame = this.frameUnder(event)?.frame;
      const isLink = event.target instanceof Element && event.target.closest("a") !== null;
      if (frame && !isLink) this.change({ zoom: frame.index });
    });
  }

  private onKey(event: KeyboardEvent): void {
    const wantsFind = (event.key === "f" && (event.ctrlKey || event.metaKey)) || event.key === "F3";
    if (wantsFind || (event.key === "/" && !this.toolbar.isTyping)) {
      event.preventDefault();
      this.toolbar.focus();
    } else if (event.key === "Escape") {
      event.preventDefault();
      this.change(this.state.search === "" ? { zoom: 0 } : { search: "" });
      this.toolbar.blur();
    }
  }

  private change(change: Partial<ViewState>): void {
    const isNewZoom = change.zoom !== undefined && change.zoom !== this.state.zoom;
    this.state = { ...this.state, ...change };
    writeState(this.state, isNewZoom);
    this.draw();
  }

  private draw(): void {
    const { geometry } = this.data;
    const pageWidth = geometry.width ?? this.picture.getBoundingClientRect().width;
    const { search } = this.state;
    const pattern = search === "" ? undefined : compile(search, this.matchCase);
    const matches = pattern && findMatches(this.frames, this.focus, pattern);
    const isMatch = (frame: Frame): boolean => matches?.labels.has(frame.label) === true;

    const previousHeight = this.placement?.pageHeight;
    const placement = new Placement(this.data, this.frames, this.focus, pageWidth, isMatch);
    this.placement = placement;
    this.canvas.draw(placement, matches?.labels);
    this.picture.classList.toggle("searching", matches !== undefined && matches.labels.size > 0);
    this.resize(placement, previousHeight);
    this.toolbar.update(
      {
        pattern: search,
        isValid: search === "" || pattern !== undefined,
        matchCase: this.matchCase,
        result: search === "" ? "" : this.describe(matches),
        isZoomed: this.focus !== this.root,
      },
      pageWidth - geometry.margin,
    );
    this.hover(undefined);
  }

  /** Zooming in can bring deeper frames into view. The root stays where it is on the screen. */
  private resize(placement: Placement, previousHeight: number | undefined): void {
    const { rows, row } = this.data.geometry;
    const scroll =
      scrollY +
      (this.data.icicle ? 0 : placement.pageHeight - (previousHeight ?? placement.pageHeight));
    this.picture.setAttribute("height", String(placement.pageHeight));
    part(this.picture, "footer").setAttribute(
      "transform",
      `translate(0 ${String((placement.rows - rows) * row)})`,
    );
    if (scroll !== scrollY) scrollTo(scrollX, scroll);
    this.pinHeader();
  }

  private pinHeader(): void {
    if (!this.data.behaviour.followsScrolling) return;
    const hidden = Math.max(0, -this.picture.getBoundingClientRect().top);
    this.header.setAttribute("transform", `translate(0 ${String(hidden)})`);
  }

  private describe(matches: Matches | undefined): string {
    if (!matches) return "Not a valid pattern";
    if (matches.width === 0)
      return matches.isLowerBound ? "No match among the frames drawn" : "No match";
    const share =
      (matches.isLowerBound ? "≥ " : "") + formatShare(matches.width / this.focus.width);
    return `Matched ${share}${this.focus === this.root ? "" : " of this view"}`;
  }

  private pointIn(event: MouseEvent): DOMPoint {
    const { left, top } = this.picture.getBoundingClientRect();
    return new DOMPoint(event.clientX - left, event.clientY - top);
  }

  private frameUnder(event: MouseEvent): ReturnType<Placement["frameAt"]> {
    if (event.target instanceof Node && this.header.contains(event.target)) return undefined;
    const { x, y } = this.pointIn(event);
    return this.placement?.frameAt(x, y);
  }

  private hover(event: MouseEvent | undefined): void {
    const placed = event && this.frameUnder(event);
    if (this.placement) this.canvas.highlight(this.placement, placed);
    this.picture.classList.toggle("pointing", placed !== undefined);
    const { statusPrefix } = this.data.behaviour;
    if (statusPrefix !== undefined) {
      const details = placed ? `${statusPrefix} ${this.canvas.titleOf(placed.frame)}` : " ";
      part(this.picture, "details").textContent = details;
    } else if (event && placed) {
      const { left, top, width, height } = this.picture.getBoundingClientRect();
      const view = new DOMRect(
        -left,
        -top,
        Math.min(innerWidth, width),
        Math.min(innerHeight, height + top),
      );
      this.tooltip.show(placed.frame, this.pointIn(event), view);
    } else {
      this.tooltip.hide();
    }
  }
}
