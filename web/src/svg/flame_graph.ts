// The interactive picture: holds the view's state, and redraws when it changes.
import { FlameCanvas } from "./canvas";
import { type Frame, type PictureData, widestChild } from "./data";
import { part, setAttributes } from "./dom";
import { type Commands, obey } from "./keys";
import { type PlacedFrame, Placement } from "./placement";
import { Matches } from "./search";
import { Toolbar } from "./toolbar";
import { Tooltip } from "./tooltip";
import { type Gesture, type View, ViewHistory } from "./view_history";
import { Viewport } from "./viewport";

/** In pixels: room for the start of a label. */
const READABLE_WIDTH = 40;

export class FlameGraph implements Commands {
  private readonly history: ViewHistory;
  private readonly viewport: Viewport;
  private readonly canvas: FlameCanvas;
  private readonly toolbar: Toolbar;
  private readonly tooltip: Tooltip;
  private view: View;
  private placement!: Placement;
  private matches: Matches | undefined;
  /** The frame that the keys have reached. */
  private cursor: Frame | undefined;

  constructor(
    private readonly picture: SVGSVGElement,
    private readonly data: PictureData,
    private readonly frames: readonly Frame[],
    private readonly root: Frame,
  ) {
    this.history = new ViewHistory(data.behaviour);
    this.view = this.history.read();
    this.viewport = new Viewport(picture, data);
    this.canvas = new FlameCanvas(picture, data);
    this.tooltip = new Tooltip(picture, data.unit, root);
    this.toolbar = new Toolbar(part(picture, "header"), data.behaviour.toolbarTop, this);
  }

  start(): void {
    const { picture } = this;
    const { behaviour, geometry } = this.data;
    picture.removeAttribute("viewBox");
    picture.classList.toggle("fading", behaviour.fadesOthers);
    picture.classList.toggle("pinned", behaviour.followsScrolling);
    setAttributes(picture, { tabindex: 0, role: "application" });
    if (geometry.width === undefined) picture.setAttribute("width", "100%");
    this.listen();
    this.findMatches();
    this.draw();
    this.open();
  }

  focusSearch(): void {
    this.history.endGesture();
    this.toolbar.box.focus({ preventScroll: true });
    this.toolbar.box.select();
  }

  search(text: string): void {
    this.changeSearch({ text }, "typing");
  }

  toggle(option: "isPattern" | "matchesCase"): void {
    this.changeSearch({ [option]: !this.view[option] });
  }

  stepToMatch(direction: 1 | -1): void {
    if (document.activeElement !== this.toolbar.box) this.focusFrames();
    const match = this.matches?.step(direction, this.zoomed);
    if (match) this.goTo(match, READABLE_WIDTH);
  }

  leaveSearch(): void {
    this.focusFrames();
    if (!this.cursor) this.stepToMatch(1);
  }

  walk(arrow: string): void {
    this.focusFrames();
    const from = this.cursor ?? this.zoomed;
    this.goTo(this.neighbour(from, arrow) ?? from, 0);
  }

  zoomIn(): void {
    if (this.cursor) this.change({ zoom: this.cursor.index });
  }

  /** Passes callers that are no wider, since they would show the same picture. */
  zoomOut(): void {
    const { zoomed } = this;
    let wider = zoomed;
    while (wider.parent && wider.width === zoomed.width) wider = wider.parent;
    this.focusFrames();
    this.cursor ??= zoomed;
    this.change({ zoom: wider.index });
    this.revealCursor();
  }

  resetZoom(): void {
    this.focusFrames(); // the button is about to vanish
    this.cursor = undefined;
    this.change({ zoom: 0 });
  }

  escape(): void {
    if (this.toolbar.showsHelp) this.toggleHelp();
    else if (this.view.text === "" && document.activeElement !== this.toolbar.box) this.resetZoom();
    else {
      this.focusFrames();
      this.change({ text: "" });
    }
  }

  toggleHelp(): void {
    this.toolbar.showsHelp = !this.toolbar.showsHelp;
  }

  private get zoomed(): Frame {
    return this.frames[this.view.zoom] ?? this.root;
  }

  private listen(): void {
    addEventListener("popstate", () => this.followUrl());
    addEventListener("resize", () => this.draw());
    this.picture.addEventListener("keydown", (event) => {
      if (obey(event, this)) event.preventDefault();
    });
    this.picture.addEventListener("mousemove", (event) => {
      this.point(this.frameUnder(event), this.pointIn(event));
    });
    this.picture.addEventListener("mouseleave", () => this.point(undefined));
    this.picture.addEventListener("click", (event) => {
      const frame = this.frameUnder(event)?.frame;
      const isLink = event.target instanceof Element && event.target.closest("a") !== null;
      if (!frame || isLink) return;
      this.cursor = undefined;
      this.change({ zoom: frame.index });
    });
  }

  /** A tall graph opens at its zoomed frame or its root, not among the tips of its flames. */
  private open(): void {
    const placed = this.placement.find(this.zoomed);
    const scrolls = this.data.behaviour.followsScrolling || this.zoomed !== this.root;
    if (placed && scrolls) this.viewport.openAt(placed);
  }

  private followUrl(): void {
    const { zoomed } = this;
    this.cursor = undefined;
    this.show(this.history.read());
    if (this.zoomed !== zoomed) this.open();
  }

  private focusFrames(): void {
    this.picture.focus({ preventScroll: true });
  }

  private neighbour(frame: Frame, arrow: string): Frame | undefined {
    if (arrow === "ArrowLeft") return this.placement.beside(frame, -1);
    if (arrow === "ArrowRight") return this.placement.beside(frame, 1);
    const isToCallee = (arrow === "ArrowDown") === this.data.icicle;
    if (!isToCallee) return frame.parent;
    if (!this.placement.find(frame)?.isAncestor) return widestChild(this.frames, frame);
    return this.placement.placed.find((placed) => placed.frame.parent === frame)?.frame;
  }

  /** If the frame is not drawn that wide, zooms no further in than it takes to read it. */
  private goTo(frame: Frame, leastWidth: number): void {
    let zoomed = this.zoomed;
    if ((this.placement.find(frame)?.width ?? -1) < leastWidth) {
      const mostWeight = (frame.width * this.placement.innerWidth) / READABLE_WIDTH;
      zoomed = frame;
      while (zoomed.parent && zoomed.parent.width <= mostWeight) zoomed = zoomed.parent;
    }
    this.cursor = frame;
    this.change({ zoom: zoomed.index }, "stepping");
    this.revealCursor();
  }

  private revealCursor(): void {
    const placed = this.placement.find(this.cursor);
    if (placed) this.viewport.reveal(placed);
    this.point(undefined);
  }

  private changeSearch(change: Partial<View>, gesture?: Gesture): void {
    this.cursor = undefined;
    this.change(change, gesture);
    const widest = this.placement.find(this.matches?.widestWithin(this.zoomed));
    if (widest) this.viewport.reveal(widest);
  }

  private change(change: Partial<View>, gesture?: Gesture): void {
    const view = { ...this.view, ...change };
    this.history.write(this.view, view, gesture);
    this.show(view);
  }

  private show(view: View): void {
    const differs = (key: keyof View): boolean => view[key] !== this.view[key];
    const isNewSearch = differs("text") || differs("isPattern") || differs("matchesCase");
    const isNewPicture = isNewSearch || differs("zoom");
    this.view = view;
    if (isNewSearch) this.findMatches();
    if (isNewPicture) this.draw();
    else this.describe();
  }

  private findMatches(): void {
    const { data, frames, view } = this;
    this.matches = view.text === "" ? undefined : new Matches(data, frames, view);
  }

  private draw(): void {
    const labels = this.matches?.labels;
    const pageWidth = this.data.geometry.width ?? this.picture.getBoundingClientRect().width;
    const isMatch = (frame: Frame): boolean => labels?.has(frame.label) === true;
    this.placement = new Placement(this.data, this.frames, this.zoomed, pageWidth, isMatch);
    if (this.cursor && !this.placement.find(this.cursor)) this.cursor = this.zoomed;
    this.canvas.draw(this.placement, labels);
    this.picture.classList.toggle("searching", labels !== undefined && labels.size > 0);
    this.viewport.resize(this.placement);
    this.describe();
  }

  private describe(): void {
    const state = {
      ...this.view,
      isValid: this.matches?.fault === undefined,
      result: this.matches?.describe(this.zoomed) ?? "",
      isZoomed: this.zoomed !== this.root,
    };
    this.toolbar.update(state, this.data.geometry.margin, this.placement.innerWidth);
    this.point(undefined);
  }

  private pointIn(event: MouseEvent): DOMPoint {
    const { left, top } = this.picture.getBoundingClientRect();
    return new DOMPoint(event.clientX - left, event.clientY - top);
  }

  private frameUnder(event: MouseEvent): PlacedFrame | undefined {
    if (event.target instanceof Element && event.target.closest("#header")) return undefined;
    const { x, y } = this.pointIn(event);
    return this.placement.frameAt(x, y);
  }

  /** Outlines and details the frame under the pointer, or else the one that the keys reached. */
  private point(hovered: PlacedFrame | undefined, pointer?: DOMPoint): void {
    const placed = hovered ?? this.placement.find(this.cursor);
    this.canvas.highlight(placed);
    this.picture.classList.toggle("pointing", hovered !== undefined);
    const { statusPrefix } = this.data.behaviour;
    if (statusPrefix !== undefined) {
      const details = placed ? `${statusPrefix} ${this.canvas.titleOf(placed.frame)}` : " ";
      part(this.picture, "details").textContent = details;
    } else if (!placed) {
      this.tooltip.hide();
    } else {
      // For the keys it goes on the callers' side, so that the way ahead stays in sight.
      const { left, top, frame } = placed;
      const anchor = (hovered && pointer) ?? new DOMPoint(left, top + this.data.geometry.row / 2);
      this.tooltip.show(frame, anchor, this.viewport.window, !hovered && this.data.icicle);
    }
  }
}
