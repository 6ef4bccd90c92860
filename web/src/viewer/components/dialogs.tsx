// What opens over the page: the keys, the profile's quality, and the command for the view.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatQuantity } from "../../shared/units";
import { commandFor } from "../state/command";
import { TIMELINE_KEYS } from "../views/timeline/keys";
import type { Viewer } from "./viewer";

export type DialogName = "help" | "quality" | "command";

const KEYS = [
  ["1–8", "Go to a view"],
  ["g", "Go to the view, the side panel and the strip, in turn"],
  ["/", "Search. In the box, Enter goes to the next match, Alt+R takes a pattern, and Esc leaves"],
  ["n N", "Go to the next and the previous match"],
  ["f i h", "Focus on the chosen function, ignore its stacks, or hide its frames"],
  ["< >", "Start or end the stacks at it"],
  ["c r", "Collapse recursion; reverse the stacks"],
  ["F t e q", "Open Filter, Threads, Export or Quality"],
  ["w s", "Zoom in and out. So does the wheel, with Ctrl where it would scroll"],
  ["a d", "Pan. So does Shift with the wheel or with a drag"],
  ["Arrows", "Walk a graph or a table; in a chart over time, move and resize the range"],
  ["Enter Backspace", "Zoom to the frame, and out again"],
  ["Enter", "In the heat map, take the range; after moving on, compare the two"],
  ["Esc", "Clear the search, then the zoom, then the chosen function"],
  ["Alt+←", "Undo, as the browser's Back does"],
] as const;

function Keys({ rows }: { rows: typeof TIMELINE_KEYS }): VNode {
  return (
    <table class="keys">
      <tbody>
        {rows.map(([keys, effect]) => (
          <tr>
            <th scope="row">
              {keys.split(" ").map((key) => (
                <kbd>{key}</kbd>
              ))}
            </th>
            <td>{effect}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Help({ viewer }: { viewer: Viewer }): VNode {
  return (
    <>
      {viewer.state.view === "timeline" && (
        <>
          <h3>In the timeline</h3>
          <Keys rows={TIMELINE_KEYS} />
          <h3>Everywhere</h3>
        </>
      )}
      <Keys rows={KEYS} />
    </>
  );
}

function Quality({ viewer }: { viewer: Viewer }): VNode {
  const { duration, tracks } = viewer.page.profile;
  const { notes } = viewer.page.extras;
  const facts = [
    duration > 0 && `It covers ${formatQuantity(duration, "ns")}.`,
    tracks.length > 1 && `It has ${formatQuantity(tracks.length - 1, "tracks")}.`,
  ];
  return (
    <>
      <p>
        {[
          !notes.some(({ severity }) => severity === "skipped") &&
            "Nothing was skipped in reading this profile.",
          ...facts,
        ]
          .filter(Boolean)
          .join(" ")}
      </p>
      <ul class="notes">
        {notes.map(({ severity, message, cure }) => (
          <li>
            <span class={`severity ${severity}`}>{severity}</span>
            <div>
              {message}
              {cure && <div class="faint">What to do: {cure}</div>}
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}

function Command({ viewer }: { viewer: Viewer }): VNode {
  const command = commandFor(viewer, decodeURIComponent(location.pathname.split("/").at(-1)!));
  const [isCopied, setCopied] = useState(false);
  useLayoutEffect(() => {
    // A page that came over plain HTTP has no clipboard.
    if (isSecureContext)
      navigator.clipboard.writeText(command).then(
        () => setCopied(true),
        () => setCopied(false),
      );
  }, [command]);
  return (
    <>
      <textarea
        readOnly
        autoFocus
        rows={4}
        aria-label="Command"
        value={command}
        onFocus={(event) => event.currentTarget.select()}
      />
      <p class="faint">
        {isCopied && "Copied. "}Run it in the folder that holds this page.
        {viewer.state.view === "timeline" &&
          " It draws a flame chart, with one thread after another. For the timeline itself, save a picture, or send the page and its link."}
      </p>
    </>
  );
}

export function Dialog({
  viewer,
  name,
  onClose,
}: {
  viewer: Viewer;
  name: DialogName;
  onClose: () => void;
}): VNode {
  const dialog = useRef<HTMLDialogElement | null>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const contents: Record<DialogName, [title: string, content: ComponentChildren]> = {
    help: ["Keys", <Help viewer={viewer} />],
    quality: ["Quality", <Quality viewer={viewer} />],
    command: ["This view as a command", <Command viewer={viewer} />],
  };
  const [title, content] = contents[name];
  return (
    <dialog
      ref={dialog}
      class="card"
      aria-label={title}
      onClose={onClose}
      onClick={({ target }) => target === dialog.current && dialog.current?.close()}
    >
      <form method="dialog">
        <h2>
          {title}
          <button aria-label="Close">×</button>
        </h2>
        {content}
      </form>
    </dialog>
  );
}
