// The filters that can be made from a function: by a menu, a button or a key.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { exactly } from "../analysis/patterns";
import { useListener } from "./hooks";
import { useBeside } from "./tooltip";
import type { Viewer } from "./viewer";

export interface Action {
  key: string;
  label: string;
  run: () => void;
}

export function threadPattern({ name, tid }: { name: string; tid: number | undefined }): string {
  return tid === undefined || tid < 0 ? exactly(name) : String(tid);
}

export function actionsFor(
  { state, analysis, change }: Viewer,
  name: number | undefined,
): Action[] {
  const { names, profile } = analysis;
  const collapse = {
    key: "c",
    label: state.collapseRecursion ? "Expand recursion" : "Collapse recursion",
    run: () => change({ collapseRecursion: !state.collapseRecursion }),
  };
  if (name === undefined || name === 0 || name === names.noStack) return [collapse];
  if (names.frameOf(name) === undefined) {
    const tracks = profile.tracks.filter((_, track) => names.roots[state.by][track] === name);
    return [
      {
        key: "f",
        label: "Only these threads",
        run: () => change({ thread: [...new Set(tracks.map(threadPattern))] }),
      },
      collapse,
    ];
  }
  const add = (list: "focus" | "ignore" | "hide") => (): void =>
    change({
      [list]: [...new Set([...state[list], exactly(names.text(name))])],
      ...(list === "focus" ? {} : { function: "" }),
    });
  return [
    { key: "f", label: "Focus", run: add("focus") },
    { key: "i", label: "Ignore", run: add("ignore") },
    { key: "h", label: "Hide", run: add("hide") },
    collapse,
  ];
}

export interface MenuPlace {
  name: number;
  x: number;
  y: number;
}

export function ContextMenu({
  viewer,
  place,
  onClose,
}: {
  viewer: Viewer;
  place: MenuPlace;
  onClose: () => void;
}): VNode {
  const menu = useRef<HTMLDivElement | null>(null);
  const actions = actionsFor(viewer, place.name);
  useBeside(menu, place.x, place.y, 2);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    menu.current!.querySelector("button")!.focus();
    return () => void (opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  }, []);
  useListener(
    document,
    "pointerdown",
    (event) => menu.current!.contains(event.target as Node) || onClose(),
  );
  useListener(menu, "keydown", (event: KeyboardEvent) => {
    const items = [...menu.current!.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step)
      items.at((items.indexOf(event.target as HTMLButtonElement) + step) % items.length)!.focus();
    else if (event.key === "Escape" || event.key === "Tab") onClose();
    else if (actions.some(({ key }) => key === event.key))
      items[actions.findIndex(({ key }) => key === event.key)]!.click();
    else return;
    event.preventDefault();
  });
  return (
    <div ref={menu} class="card menu context" role="menu" onClick={onClose}>
      {actions.map(({ key, label, run }) => (
        <button role="menuitem" onClick={run}>
          {label} <kbd aria-hidden>{key}</kbd>
        </button>
      ))}
    </div>
  );
}
