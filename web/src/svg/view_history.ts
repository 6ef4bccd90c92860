// The view lives in the URL's fragment, so reloading, going back and sharing a link all work.
import type { Behaviour } from "./data";
import type { Search } from "./search";

export interface View extends Search {
  /** The index of the frame that fills the width. */
  zoom: number;
}

/** Many small changes that Back undoes as one. */
export type Gesture = "typing" | "stepping";

export class ViewHistory {
  private gesture: Gesture | undefined;

  constructor(private readonly defaults: Behaviour) {}

  /** `q` is plain text. `s` is a pattern, as in links to flamegraph.pl's pictures, which use `?s=`. */
  read(): View {
    this.endGesture();
    const fields = new URLSearchParams(location.hash ? location.hash.slice(1) : location.search);
    return {
      zoom: Number(fields.get("zoom")) || 0,
      text: fields.get("q") ?? fields.get("s") ?? "",
      isPattern: !fields.has("q") && (fields.has("s") || this.defaults.takesPatterns),
      matchesCase: fields.has("case") ? fields.get("case") === "1" : this.defaults.matchesCase,
    };
  }

  write(before: View, after: View, gesture?: Gesture): void {
    const goesOn = gesture !== undefined && gesture === this.gesture;
    if (!goesOn) this.endGesture();
    const url = this.urlOf(after);
    if (url === this.urlOf(before)) return;
    this.gesture = gesture;
    try {
      if (goesOn) history.replaceState(null, "", url);
      else history.pushState(null, "", url);
    } catch {
      // A sandboxed frame may not touch its history. The picture works without it.
    }
  }

  endGesture(): void {
    this.gesture = undefined;
  }

  private urlOf({ zoom, text, isPattern, matchesCase }: View): string {
    const fields = new URLSearchParams();
    if (zoom !== 0) fields.set("zoom", String(zoom));
    // An empty search is spelt out where its absence would mean something else.
    if (text !== "" || isPattern !== this.defaults.takesPatterns || location.search !== "")
      fields.set(isPattern ? "s" : "q", text);
    if (matchesCase !== this.defaults.matchesCase) fields.set("case", matchesCase ? "1" : "0");
    const url = new URL(location.href);
    url.hash = fields.toString();
    return url.href;
  }
}
