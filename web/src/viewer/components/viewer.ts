// What every component is given.
import type { Query } from "../../shared/query";
import type { Analysis } from "../analysis/analyzer";
import type { TableRow } from "../analysis/tables";
import type { Page } from "../data/page";
import type { Emphasis } from "../drawing/boxes";
import type { Surface, Theme } from "../drawing/surface";
import type { ViewState } from "../state/view_state";

/** The gesture of a change that only follows from the last one, and is undone with it. */
export const FOLLOWING = "following";

export interface Picture {
  label: string;
  width: number;
  /** Of all of it, not only of what is in sight. */
  height: number;
  draw: (surface: Surface) => void;
}

/** What the search finds in a view, in the view's own order. */
export interface Matches {
  count: number;
  /** The one that is chosen, or -1. */
  current: number;
  /** The one to go to as the search is typed, if that is not the first. */
  first?: number;
  /** Chooses one and brings it into sight. It passes `gesture` on to `change` or `choose`. */
  goTo: (index: number, gesture?: string) => void;
}

/** What the view on show offers to the toolbar. */
export interface ViewHooks {
  picture?: (() => Picture) | undefined;
  /** For a saved picture's heading: its figures, if not the selection's, and what else it must say. */
  figures?: (() => string) | undefined;
  remarks?: (() => string[]) | undefined;
  table?: (() => TableRow[]) | undefined;
}

export interface Viewer {
  page: Page;
  state: ViewState;
  analysis: Analysis;
  /** The search, if there is one. */
  query: Query | undefined;
  emphasis: Emphasis;
  theme: Theme;
  hooks: ViewHooks;
  /** What components keep while another view is on show. */
  kept: Map<string, unknown>;
  /** Back undoes a change. Changes in a row that name the same `gesture` are undone as one. */
  change: (change: Partial<ViewState>, gesture?: string) => void;
  choose: (name: number, event?: string, gesture?: string, also?: Partial<ViewState>) => void;
  showMatches: (matches: Matches | undefined) => void;
  openMenu: (name: number, event: MouseEvent) => void;
}
