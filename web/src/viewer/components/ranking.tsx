// A short list of functions in the side panel, each with a figure.
import type { VNode } from "preact";
import { moveAmong } from "./focus";
import { NameButton } from "./function_table";
import type { Viewer } from "./viewer";

export interface Ranked {
  name: number;
  figure: string;
  /** How many frames of a path are left out before this one. */
  skipped?: number;
  onChoose?: () => void;
}

interface RankingProps {
  viewer: Viewer;
  title: string;
  remark?: string | undefined;
  entries: readonly Ranked[];
}

/** The arrows lead from one list on to the next. */
function onKeyDown(event: KeyboardEvent): void {
  moveAmong(event, [...document.querySelectorAll<HTMLElement>("aside .function")]);
}

export function Ranking({ viewer, title, remark, entries }: RankingProps): VNode | null {
  if (entries.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      {remark && <p class="hint">{remark}</p>}
      <table class="ranking" aria-label={title} onKeyDown={onKeyDown}>
        <tbody>
          {entries.map(({ name, figure, skipped = 0, onChoose }, index) => (
            <tr class={skipped > 0 ? "after-gap" : ""}>
              <td class="number faint">{figure}</td>
              <th scope="row">
                <NameButton
                  viewer={viewer}
                  name={name}
                  room={32}
                  isStop={index === 0}
                  onChoose={onChoose}
                />
              </th>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
