import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Theme, THEME_KEYS } from "../drawing/surface";
import { readState, type ViewState, writeState } from "../state/view_state";
import type { Viewer, ViewHooks } from "./viewer";

/** The handler may change at each render. */
export function useListener<E extends Event>(
  target: EventTarget | RefObject<EventTarget | null>,
  type: string,
  handle: (event: E) => void,
): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const element = "current" in target ? target.current : target;
    const listener = (event: Event): void => latest.current(event as E);
    element?.addEventListener(type, listener, { passive: false });
    return () => element?.removeEventListener(type, listener);
  }, [target, type]);
}

/** True for a key that is meant as a command, and not as text or as the browser's own. */
export function isCommandKey(event: KeyboardEvent): boolean {
  const isTaken =
    event.target instanceof Element &&
    event.target.closest("input:not([type=checkbox]), select, textarea, dialog, [role=menu]") !==
      null;
  return !isTaken && !event.ctrlKey && !event.metaKey && !event.altKey && !event.defaultPrevented;
}

export function useTheme(): Theme {
  const read = (): Theme => {
    const style = getComputedStyle(document.documentElement);
    // The style sheet's minifier may have cut a colour to three digits.
    const colorOf = (key: string): string =>
      style
        .getPropertyValue(`--${key}`)
        .trim()
        .replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
    return Object.fromEntries(THEME_KEYS.map((key) => [key, colorOf(key)])) as Theme;
  };
  const [theme, setTheme] = useState(read);
  useListener(
    useMemo(() => matchMedia("(prefers-color-scheme: dark)"), []),
    "change",
    () => setTheme(read()),
  );
  return theme;
}

export function useUrlState(start: ViewState): [ViewState, Viewer["change"]] {
  const fromUrl = (): ViewState => readState(location.hash.slice(1), start);
  const [state, setState] = useState(fromUrl);
  const latest = useRef(state);
  const delayed = useRef<number | undefined>(undefined);
  const url = (): string => `#${writeState(latest.current, start)}`;
  useListener(window, "popstate", () => {
    clearTimeout(delayed.current);
    setState((latest.current = fromUrl()));
  });

  const change: Viewer["change"] = (changes, kind) => {
    clearTimeout(delayed.current);
    const before = url();
    if (kind !== "passing") history.replaceState(null, "", before);
    setState((latest.current = { ...latest.current, ...changes }));
    // Browsers ration changes of the URL, and a wheel makes dozens a second.
    if (kind === "passing")
      delayed.current = setTimeout(() => history.replaceState(null, "", url()), 150);
    else if (url() !== before) history.pushState(null, "", url());
  };
  return [state, change];
}

/** Offers the toolbar something for as long as the component is there. */
export function useOffer<Key extends keyof ViewHooks>(
  { hooks }: Viewer,
  key: Key,
  offer: ViewHooks[Key],
): void {
  useLayoutEffect(() => {
    if (!offer) return undefined;
    hooks[key] = offer;
    return () => {
      if (hooks[key] === offer) hooks[key] = undefined;
    };
  });
}

/** State that goes back to `undefined` whenever `owner` changes. */
export function useStateOf<T>(owner: unknown): [T | undefined, (value: T | undefined) => void] {
  const [held, setHeld] = useState<{ owner: unknown; value: T | undefined }>();
  return [held?.owner === owner ? held?.value : undefined, (value) => setHeld({ owner, value })];
}
