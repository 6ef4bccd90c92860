// What a person has chosen in the timeline.
import type { Range } from "../analysis/vocabulary";
import { type Codecs, range, text } from "./codecs";

export interface TimelineState {
  /** The part of the timeline that is in sight. */
  window: Range | undefined;
  /** The table and row of the chosen span or sample. */
  event: string;
}

export const TIMELINE_CODECS: Codecs<TimelineState> = { window: range, event: text };
