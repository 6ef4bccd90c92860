// Keeps the keyboard's focus somewhere useful, a key away from the other parts of the page.
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../../shared/clamp";
import { useListener } from "./hooks";

const find = (...selectors: string[]): HTMLElement | undefined =>
  selectors.map((selector) => document.querySelector<HTMLElement>(selector)!).find(Boolean);

const viewTarget = (): HTMLElement | undefined =>
  find(
    "main [data-main]",
    "main .function[tabindex='0']",
    "main [role=application]",
    "main [tabindex]",
    "[role=tab][aria-selected=true]",
  );
const panelTarget = (): HTMLElement | undefined => find("aside button[tabindex='0']", "aside");

export function focusView(): void {
  viewTarget()?.focus({ preventScroll: true });
}

/** The view, the side panel and the strip, in turn. */
export function focusNextPart(): void {
  const part = document.activeElement?.closest("main, aside")?.localName;
  const next = { main: panelTarget(), aside: find(".strip [role=application]") }[part ?? ""];
  if (next) next.focus();
  else focusView();
}

/** Returns a function that sends the focus to the view that is drawn next. */
export function useFocusKeeper(): () => void {
  const held = useRef<{ element: Element; isInPanel: boolean } | undefined>(undefined);
  const isWanted = useRef(false);
  useListener(document, "focusin", ({ target }) => {
    if (target instanceof Element)
      held.current = { element: target, isInPanel: target.closest("aside") !== null };
  });
  useLayoutEffect(() => {
    const isLost = held.current?.element.isConnected === false;
    if (isLost && held.current!.isInPanel) panelTarget()?.focus({ preventScroll: true });
    else if (isLost || isWanted.current) focusView();
    isWanted.current = false;
  });
  return () => void (isWanted.current = true);
}

/** Moves among `items` by the up and down keys and their kin. Returns the item that it went to. */
export function moveAmong(event: KeyboardEvent, items: HTMLElement[]): HTMLElement | undefined {
  const at = items.indexOf(event.target as HTMLElement);
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: 1e9, Home: -1e9 };
  const step = steps[event.key as keyof typeof steps];
  if (at < 0 || !step) return undefined;
  event.preventDefault();
  const next = items[clamp(at + step, 0, items.length - 1)]!;
  next.focus();
  return next;
}
