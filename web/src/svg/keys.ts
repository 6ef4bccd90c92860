// What each key does, and the list that says so.
import { html } from "./dom";

/** What a person can ask of the picture, by a key or by a button. */
export interface Commands {
  focusSearch(): void;
  search(text: string): void;
  toggle(option: "isPattern" | "matchesCase"): void;
  stepToMatch(direction: 1 | -1): void;
  leaveSearch(): void;
  walk(arrow: string): void;
  zoomIn(): void;
  zoomOut(): void;
  resetZoom(): void;
  escape(): void;
  toggleHelp(): void;
}

const HELP = [
  ["/", "Search"],
  ["Alt+R, Alt+C", "Use a pattern, match case"],
  ["Enter, Shift+Enter", "In the box: next, previous match"],
  ["↑, ↓", "In the box: go to the match"],
  ["n, N", "Next, previous match"],
  ["Arrows", "Go from frame to frame"],
  ["Enter", "Zoom to the frame"],
  ["Backspace", "Zoom out"],
  ["Esc", "Clear the search, then the zoom"],
  ["?", "Show or hide this list"],
] as const;

export function listOfKeys(): HTMLElement {
  const rows = HELP.map(([keys, job]) => html("tr", {}, html("th", {}, keys), html("td", {}, job)));
  return html("table", { id: "keys", "aria-label": "Keys", hidden: "" }, ...rows);
}

/** Does what the key means, and says whether it meant anything. */
export function obey(event: KeyboardEvent, commands: Commands): boolean {
  const { key, code, target } = event;
  const isOn = (selector: string): boolean => target instanceof Element && target.matches(selector);
  const direction = event.shiftKey ? -1 : 1;
  // Some layouts need AltGr for `/` or `?`, and Windows reports it as Ctrl and Alt.
  const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;

  if (event.isComposing) return false;
  if (key === "F3" || (isCommand && key === "f")) commands.focusSearch();
  else if (isCommand) return false;
  else if (event.altKey && !event.ctrlKey) {
    // On a Mac, Alt changes the letter.
    if (!isOn("input") || (code !== "KeyR" && code !== "KeyC")) return false;
    commands.toggle(code === "KeyR" ? "isPattern" : "matchesCase");
  } else if (key === "Escape") commands.escape();
  else if (isOn("input")) {
    if (key === "Enter") commands.stepToMatch(direction);
    else if (key === "ArrowUp" || key === "ArrowDown") commands.leaveSearch();
    else return false;
  } else if (key === "/") commands.focusSearch();
  else if (key === "?") commands.toggleHelp();
  else if (key.toLowerCase() === "n") commands.stepToMatch(direction);
  else if (key.startsWith("Arrow")) commands.walk(key);
  else if (key === "Backspace") commands.zoomOut();
  else if (key === "Enter" && !isOn("button, a")) commands.zoomIn();
  else return false;
  return true;
}
