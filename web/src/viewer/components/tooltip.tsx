import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Puts an element beside a point, on whichever side has room. */
export function useBeside(
  element: RefObject<HTMLElement | null>,
  x: number,
  y: number,
  gap: number,
): void {
  useLayoutEffect(() => {
    const { offsetWidth, offsetHeight, style } = element.current!;
    style.left = `${Math.max(Math.min(x + gap, innerWidth - offsetWidth - 8), 4)}px`;
    style.top = `${y + gap + offsetHeight < innerHeight ? y + gap : Math.max(y - gap - offsetHeight, 4)}px`;
  });
}

export function Tooltip({
  x,
  y,
  children,
}: {
  x: number;
  y: number;
  children: ComponentChildren;
}): VNode {
  const card = useRef<HTMLDivElement | null>(null);
  useBeside(card, x, y, 14);
  return (
    <div ref={card} class="card tooltip" role="tooltip">
      {children}
    </div>
  );
}
