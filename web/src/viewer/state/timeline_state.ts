// What a person has chosen in the timeline.
import type { Range } from "../analysis/vocabulary";
import { choice, type Codecs, flag, list, range, text } from "./codecs";

export interface TimelineState {
  /** The part of the timeline that is in sight. */
  window: Range | undefined;
  /** The chosen span, instant or run of samples, as `Box.id` spells it. */
  event: string;
  /** How far every track is unfolded, but for those in `folds`. */
  allTracks: "auto" | "folded" | "whole";
  /** Each is a track's key, a dot and a `Fold`. */
  folds: string[];
  /** The keys of the tracks that stay on top. */
  pins: string[];
  trackOrder: "auto" | "busy" | "start" | "name";
  colorBy: "auto" | "name" | "category" | "flames";
  noFlows: boolean;
}

export const TIMELINE_CODECS: Codecs<TimelineState> = {
  window: range,
  event: text,
  allTracks: choice(["auto", "folded", "whole"]),
  folds: list,
  pins: list,
  trackOrder: choice(["auto", "busy", "start", "name"]),
  colorBy: choice(["auto", "name", "category", "flames"]),
  noFlows: flag,
};
