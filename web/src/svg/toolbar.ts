// The search box, its case switch, the matched share, and the button that resets the zoom.
import { html, setAttributes, svg } from "./dom";

const MOST_WIDTH = 520;

export interface ToolbarActions {
  search(pattern: string): void;
  toggleCase(): void;
  resetZoom(): void;
}

export interface ToolbarState {
  pattern: string;
  isValid: boolean;
  matchCase: boolean;
  result: string;
  isZoomed: boolean;
}

export class Toolbar {
  private readonly result = html("output", { id: "matched" });
  private readonly reset = html(
    "button",
    { id: "unzoom", title: "Reset the zoom (Esc)" },
    "Reset zoom",
  );
  private readonly box = html("input", {
    id: "search",
    type: "search",
    placeholder: "Search (regex)",
    title: "Search (/)",
    "aria-label": "Search with a regular expression",
    spellcheck: "false",
  });
  private readonly caseSwitch = html(
    "button",
    { id: "case", title: "Match case", "aria-label": "Match case" },
    "Aa",
  );
  private readonly holder = svg(
    "foreignObject",
    { id: "toolbar-holder", height: 30 },
    html("div", { id: "toolbar" }, this.result, this.reset, this.box, this.caseSwitch),
  );

  constructor(header: SVGElement, top: number, actions: ToolbarActions) {
    this.holder.setAttribute("y", String(top));
    header.append(this.holder);
    this.box.addEventListener("input", () => {
      actions.search(this.box.value);
    });
    this.caseSwitch.addEventListener("click", () => {
      actions.toggleCase();
    });
    this.reset.addEventListener("click", () => {
      actions.resetZoom();
    });
  }

  get isTyping(): boolean {
    return document.activeElement === this.box;
  }

  focus(): void {
    this.box.focus({ preventScroll: true });
    this.box.select();
  }

  blur(): void {
    this.box.blur();
  }

  update(state: ToolbarState, rightEdge: number): void {
    const width = Math.max(Math.min(MOST_WIDTH, rightEdge), 0);
    setAttributes(this.holder, { x: rightEdge - width, width });
    if (this.box.value !== state.pattern) this.box.value = state.pattern;
    this.box.setAttribute("aria-invalid", String(!state.isValid));
    this.caseSwitch.setAttribute("aria-pressed", String(state.matchCase));
    this.result.textContent = state.result;
    this.reset.hidden = !state.isZoomed;
  }
}
