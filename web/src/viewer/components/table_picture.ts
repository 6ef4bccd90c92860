// A table on the page, as a picture to save.
import type { RefObject } from "preact";
import type { Surface } from "../drawing/surface";
import { labelFitter } from "../drawing/text";
import { useOffer } from "./hooks";
import type { Picture, Viewer } from "./viewer";

const MOST_ROWS = 100;

/** Each text goes where the browser has put it. */
function pictureOf(holder: HTMLElement, label: string): Picture {
  const rows = [...holder.querySelectorAll("tr")].slice(0, MOST_ROWS + 1);
  const { scrollTop } = holder;
  holder.scrollTop = 0; // or the heading would stick further down
  const origin = holder.getBoundingClientRect();
  const texts = rows.flatMap((row) =>
    [...row.querySelectorAll("*")].flatMap((element) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const { left, width } = range.getBoundingClientRect();
      const { top, height } = row.getBoundingClientRect();
      const text = element.children.length === 0 && width > 0 ? element.textContent : "";
      const isFaint = element.closest(".faint, thead") !== null;
      return text ? { text, x: left - origin.left, y: top + height / 2 - origin.top, isFaint } : [];
    }),
  );
  holder.scrollTop = scrollTop;
  const draw = (surface: Surface): void => {
    const { faint, ink } = surface.theme;
    for (const { text, x, y, isFaint } of texts) {
      const fitted = labelFitter.fit([text], surface.width - x);
      surface.text(fitted, x, y, { color: isFaint ? faint : ink });
    }
  };
  return { label, width: holder.clientWidth, height: (texts.at(-1)?.y ?? 0) + 16, draw };
}

export function useTablePicture(
  viewer: Viewer,
  holder: RefObject<HTMLElement | null>,
  label: string | undefined,
): void {
  useOffer(viewer, "picture", label ? () => pictureOf(holder.current!, label) : undefined);
}
