import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Theme, THEME_KEYS } from "../drawing/surface";
import type { Matches, Viewer, ViewHooks } from "./viewer";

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

/** State that is still there when its view is shown again. `key` names it among all the views'. */
export function useKept<T>({ kept }: Viewer, key: string, initial: T): [T, (value: T) => void] {
  const [, setChanges] = useState(0);
  const set = (value: T): void => {
    kept.set(key, value);
    setChanges((count) => count + 1);
  };
  return [kept.has(key) ? (kept.get(key) as T) : initial, set];
}

/** Tells the search box what this view has found, for as long as the view is there. */
export function useMatches({ showMatches }: Viewer, matches: Matches | undefined): void {
  const latest = useRef(matches);
  latest.current = matches;
  useLayoutEffect(() => {
    if (!matches) return undefined;
    showMatches({ ...matches, goTo: (index, gesture) => latest.current?.goTo(index, gesture) });
    return () => showMatches(undefined);
  }, [matches?.count, matches?.current, matches?.first]);
}

/**
 * Scrolls an element back to where it was when its view was last on show. Returns true while that
 * holds: until `subject`, which the element would otherwise scroll to, is another.
 */
export function useKeptScroll(
  { kept, state }: Viewer,
  element: RefObject<HTMLElement | null>,
  label: string,
  subject: unknown,
): boolean {
  const key = `scroll ${state.view} ${label}`;
  const last = useMemo(() => kept.get(key) as { top: number; subject: unknown } | undefined, []);
  const isRestored = useRef(last !== undefined);
  isRestored.current &&= last?.subject === subject;
  const remember = (): void => void kept.set(key, { top: element.current!.scrollTop, subject });
  useLayoutEffect(() => {
    if (last) element.current!.scrollTop = last.top;
  }, []);
  useLayoutEffect(remember, [subject]);
  useListener(element, "scroll", remember);
  return isRestored.current;
}
