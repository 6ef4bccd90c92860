// Which frames a search finds, and how much of the picture they cover.
import { compileQuery, type Query } from "../shared/query";
import { formatShare } from "../shared/units";
import { type Frame, isWithin, type Label, type PictureData, walk } from "./data";
import { describeChange } from "./tooltip";

export interface Search {
  text: string;
  isPattern: boolean;
  matchesCase: boolean;
}

/** A classic picture cuts its labels with two dots. */
function compile({ text, isPattern, matchesCase }: Search, ellipsis: string): Query {
  const isCut = !isPattern && text !== ellipsis && text.endsWith(ellipsis);
  return compileQuery(isCut ? text.slice(0, -ellipsis.length) : text, isPattern, matchesCase);
}

export class Matches {
  readonly fault: string | undefined;
  readonly labels: ReadonlySet<Label>;
  /** Widest first, from the whole picture, so that zooming does not renumber them. */
  readonly found: readonly Frame[];
  private position: number | undefined;

  constructor(
    private readonly data: PictureData,
    private readonly frames: readonly Frame[],
    search: Search,
  ) {
    const query = compile(search, data.behaviour.ellipsis);
    const isMatch = ({ name, forms }: Label): boolean => query.matchesName([name, ...forms]);
    const labels = new Set(frames.slice(1).map(({ label }) => label));
    this.fault = query.fault;
    this.labels = new Set([...labels].filter(isMatch));
    this.found = frames
      .filter(({ label }) => this.labels.has(label))
      .sort((a, b) => b.width - a.width);
  }

  widestWithin(zoomed: Frame): Frame | undefined {
    return this.found.find((frame) => isWithin(frame, zoomed));
  }

  /** The first step forward stays inside the zoomed frame, if that has a match. */
  step(direction: 1 | -1, zoomed: Frame): Frame | undefined {
    const { found } = this;
    if (found.length === 0) return undefined;
    this.position =
      this.position === undefined && direction > 0
        ? found.indexOf(this.widestWithin(zoomed) ?? found[0]!)
        : ((this.position ?? 0) + direction + found.length) % found.length;
    return found[this.position];
  }

  /** `3 of 17 · 40%` */
  describe(zoomed: Frame): string {
    if (this.fault !== undefined) return `Bad pattern: ${this.fault}`;
    const count = this.found.length;
    if (count === 0)
      return this.frames.some(({ isPruned }) => isPruned)
        ? "No match among the frames drawn"
        : "No match";
    const place =
      this.position === undefined
        ? `${String(count)} ${count === 1 ? "match" : "matches"}`
        : `${String(this.position + 1)} of ${String(count)}`;
    return `${place} · ${this.describeWeight(zoomed)}`;
  }

  /** Nested matches count once. Frames too narrow to be in the file might match as well. */
  private describeWeight(zoomed: Frame): string {
    let [width, before, after, bound] = [0, 0, 0, ""];
    walk(this.frames, zoomed, (frame) => {
      if (!this.labels.has(frame.label)) {
        if (frame.isPruned) bound = "≥ ";
        return true;
      }
      width += frame.width;
      before += frame.total.before ?? 0;
      after += frame.total.value;
      return false;
    });
    const scope = zoomed.parent ? " in this view" : "";
    if (!this.data.showsBothSides) return bound + formatShare(width / zoomed.width) + scope;
    const [amounts, change] = describeChange(before, after, this.data.unit);
    return `${bound}${amounts} (${change})${scope}`;
  }
}
