// The filters that can be made from a function: by a menu, a button or a key.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { exactly, splitLabel } from "../analysis/patterns";
import { pickTracks } from "../analysis/threads";
import { useListener } from "./hooks";
import { useBeside } from "./tooltip";
import type { Viewer } from "./viewer";

export interface Action {
  key: string;
  label: string;
  /** It has a button in the side panel. */
  isChief?: boolean;
  run: () => void;
}

/** Filters see frames as they were recorded, before they were renamed or made files or modules. */
function recordedPattern(
  { page, state, analysis }: Viewer,
  name: number,
  namesOnly: boolean,
): string {
  const { frames, strings } = page.profile;
  const isPlace = !namesOnly && (state.granularity === "file" || state.granularity === "module");
  const texts = new Set<string>();
  frames.name.forEach((recorded, frame) => {
    if (analysis.profile.frames.name[frame] !== name) return;
    const file = state.granularity === "file" ? frames.file[frame]! : 0;
    const place = isPlace ? file || frames.module[frame]! : 0;
    texts.add(strings[place || recorded]!);
  });
  return Array.from(texts, exactly).join("|");
}

export function actionsFor(viewer: Viewer, name: number | undefined): Action[] {
  const { page, state, analysis, change } = viewer;
  const { names } = analysis;
  const collapse = {
    key: "c",
    label: state.collapseRecursion ? "Expand recursion" : "Collapse recursion",
    run: () => change({ collapseRecursion: !state.collapseRecursion }),
  };
  if (name === undefined || name === 0 || name === names.noStack) return [collapse];
  if (names.frameOf(name) === undefined) {
    const roots = names.roots[state.by];
    const run = (): void =>
      change(
        pickTracks(
          page,
          [...roots.keys()].filter((track) => roots[track] === name),
        ),
      );
    return [{ key: "f", label: "Only these threads", isChief: true, run }, collapse];
  }
  const add = (list: "focus" | "ignore" | "hide" | "showFrom" | "pruneFrom") => (): void =>
    change({
      [list]: [...new Set([...state[list], recordedPattern(viewer, name, list === "pruneFrom")])],
      ...(list === "ignore" || list === "hide" ? { function: "" } : {}),
    });
  const isLabel = names.frameOf(name)! >= page.profile.frames.name.length;
  if (isLabel) {
    const [key, value] = splitLabel(names.text(name)) ?? [];
    const run = (): void => change({ label: [...state.label, `${key}=${exactly(value!)}`] });
    return [...(key ? [{ key: "f", label: "Only this value", isChief: true, run }] : []), collapse];
  }
  return [
    { key: "f", label: "Focus", isChief: true, run: add("focus") },
    { key: "i", label: "Ignore", isChief: true, run: add("ignore") },
    { key: "h", label: "Hide", isChief: true, run: add("hide") },
    { key: "<", label: "Start stacks here", run: add("showFrom") },
    { key: ">", label: "End stacks here", run: add("pruneFrom") },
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
