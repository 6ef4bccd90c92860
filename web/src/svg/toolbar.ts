// The search box with its switches and its result, the button that resets the zoom, and the help.
import { html, setAttributes, svg } from "./dom";
import { type Commands, listOfKeys } from "./keys";
import type { Search } from "./search";

/** Below this, the toolbar takes two lines. */
const LEAST_WIDTH_FOR_ONE_LINE = 720;
/** Firefox draws no text that lies outside the holder. */
const HEIGHT_WITH_HELP = 400;

export interface ToolbarState extends Search {
  isValid: boolean;
  result: string;
  isZoomed: boolean;
}

function button(id: string, text: string, title: string, press: () => void): HTMLElement {
  const element = html("button", { id, title, "aria-label": title }, text);
  element.addEventListener("click", press);
  // A click leaves the focus where it was, so that typing can go on.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  return element;
}

export class Toolbar {
  readonly box = html("input", {
    id: "search",
    type: "search",
    placeholder: "Search  /",
    "aria-label": "Search",
    "aria-describedby": "matched",
    spellcheck: "false",
  });
  private readonly result = html("output", { id: "matched" });
  private readonly keys = listOfKeys();
  private readonly holder = svg("foreignObject", {
    id: "toolbar-holder",
    height: HEIGHT_WITH_HELP,
  });
  private readonly reset: HTMLElement;
  private readonly patternSwitch: HTMLElement;
  private readonly caseSwitch: HTMLElement;
  private readonly help: HTMLElement;

  constructor(header: SVGElement, top: number, commands: Commands) {
    this.box.addEventListener("input", () => commands.search(this.box.value));
    this.reset = button("unzoom", "Reset zoom", "Reset zoom (Esc)", () => commands.resetZoom());
    this.patternSwitch = button("pattern", ".*", "Use a regular expression (Alt+R)", () =>
      commands.toggle("isPattern"),
    );
    this.caseSwitch = button("case", "Aa", "Match case (Alt+C)", () =>
      commands.toggle("matchesCase"),
    );
    this.help = button("help", "?", "Keys (?)", () => commands.toggleHelp());
    this.holder.setAttribute("y", String(top));
    this.holder.append(
      html(
        "div",
        { id: "toolbar" },
        html("div", { id: "status" }, this.result, this.reset),
        html("div", { id: "field", role: "search" }, this.box, this.patternSwitch, this.caseSwitch),
        this.help,
      ),
      this.keys,
    );
    header.append(this.holder);
    this.showsHelp = false;
  }

  get showsHelp(): boolean {
    return !this.keys.hidden;
  }

  set showsHelp(shows: boolean) {
    this.keys.hidden = !shows;
    this.help.setAttribute("aria-expanded", String(shows));
  }

  update(state: ToolbarState, left: number, width: number): void {
    const isNarrow = width < LEAST_WIDTH_FOR_ONE_LINE;
    setAttributes(this.holder, { x: left, width, class: isNarrow ? "narrow" : "" });
    if (this.box.value !== state.text) this.box.value = state.text;
    this.box.setAttribute("aria-invalid", String(!state.isValid));
    this.patternSwitch.setAttribute("aria-pressed", String(state.isPattern));
    this.caseSwitch.setAttribute("aria-pressed", String(state.matchesCase));
    this.result.textContent = state.result;
    this.reset.hidden = !state.isZoomed;
  }
}
