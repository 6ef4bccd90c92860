// Keeps the state in the URL, with one entry of the browser's history for each thing that a person does.
import { useRef, useState } from "preact/hooks";
import { readState, type ViewState, writeState } from "../state/view_state";
import { useListener } from "./hooks";
import { FOLLOWING, type Viewer } from "./viewer";

/** A longer pause ends a gesture. */
const PAUSE_MS = 1200;
/** Browsers ration changes of the URL, and a wheel makes dozens a second. */
const URL_DELAY_MS = 150;

export function useUrlState(start: ViewState): [ViewState, Viewer["change"]] {
  const fromUrl = (): ViewState => readState(location.hash.slice(1), start);
  const [state, setState] = useState(fromUrl);
  const latest = useRef(state);
  const last = useRef<{ gesture?: string; time: number; timer?: number }>({ time: 0 });
  const url = (): string => `#${writeState(latest.current, start)}`;
  useListener(window, "popstate", () => {
    clearTimeout(last.current.timer);
    last.current = { time: 0 };
    setState((latest.current = fromUrl()));
  });

  const change: Viewer["change"] = (changes, gesture) => {
    const [before, now] = [url(), performance.now()];
    latest.current = { ...latest.current, ...changes };
    if (url() === before) return;
    setState(latest.current);
    const { timer, time } = last.current;
    clearTimeout(timer);
    const goesOn =
      gesture !== undefined && gesture === last.current.gesture && now - time < PAUSE_MS;
    last.current = { gesture: gesture === FOLLOWING ? last.current.gesture : gesture, time: now };
    if (goesOn || gesture === FOLLOWING) {
      last.current.timer = setTimeout(() => history.replaceState(null, "", url()), URL_DELAY_MS);
      return;
    }
    if (timer !== undefined) history.replaceState(null, "", before);
    history.pushState(null, "", url());
  };
  return [state, change];
}
