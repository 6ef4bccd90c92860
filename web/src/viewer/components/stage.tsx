// A canvas that fills its place, scrolls, and turns the pointer and the keys into gestures.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../../shared/clamp";
import { CanvasSurface } from "../drawing/canvas_surface";
import { ROW, type Surface } from "../drawing/surface";
import { isCommandKey, useKeptScroll, useListener, useOffer } from "./hooks";
import { Tooltip } from "./tooltip";
import type { Picture, Viewer } from "./viewer";

/** A place on the stage. `y` counts through all the content, and up if that grows upward. */
export interface Spot {
  x: number;
  y: number;
  /** `x` as a share of the width, from 0 to 1. */
  across: number;
  width: number;
  height: number;
}

export interface Drag {
  from: Spot;
  to: Spot;
  /** Since the last call. */
  moved: { x: number; y: number };
  isShifted: boolean;
  isDone: boolean;
}

interface StageProps {
  viewer: Viewer;
  label: string;
  class?: string;
  /** The one that is saved, and that WASD moves unless another has the focus. */
  isMain?: boolean;
  /** A saved picture has only what is in sight, and not all that can be scrolled to. */
  savesSight?: boolean;
  growsUp?: boolean;
  /** Returns the content's height, if it may scroll. */
  draw: (surface: Surface, scrolled: number) => number | void;
  /** A row to scroll into sight whenever this object changes. */
  reveal?: { y: number } | undefined;
  describe?: (spot: Spot) => ComponentChildren;
  onClick?: (spot: Spot) => void;
  onDoubleClick?: (spot: Spot) => void;
  onMenu?: (spot: Spot, event: MouseEvent) => void;
  onDrag?: (drag: Drag) => void;
  onZoom?: (factor: number, spot: Spot) => void;
  /** By a share of the width. */
  onPan?: (across: number) => void;
  /** Returns true if it used the key. */
  onKey?: (event: KeyboardEvent) => boolean;
}

const LEAST_DRAG = 4;

export function Stage(props: StageProps): VNode {
  const { viewer, draw, reveal, growsUp } = props;
  const canvas = useRef<HTMLCanvasElement | null>(null);
  const scroller = useRef<HTMLDivElement | null>(null);
  const content = useRef<HTMLDivElement | null>(null);
  const press = useRef<{ from: Spot; last: Spot; isDrag: boolean } | undefined>(undefined);
  const [hover, setHover] = useState<{ spot: Spot; x: number; y: number }>();
  const [redraws, setRedraws] = useState(0);
  const redraw = (): void => setRedraws((count) => count + 1);

  const scrolled = (): number => Math.abs(Math.round(scroller.current!.scrollTop));
  const scrollTo = (y: number): void => void (scroller.current!.scrollTop = growsUp ? -y : y);
  const spotAt = (clientX: number, clientY: number): Spot => {
    const { left, top } = scroller.current!.getBoundingClientRect();
    const { clientWidth: width, clientHeight: height } = scroller.current!;
    const x = clamp(clientX - left, 0, width);
    return {
      x,
      y: (growsUp ? top + height - clientY : clientY - top) + scrolled(),
      across: x / width,
      width,
      height,
    };
  };
  const spotOf = (event: MouseEvent): Spot => spotAt(event.clientX, event.clientY);
  const centre = (): Spot => {
    const { left, top, width, height } = scroller.current!.getBoundingClientRect();
    return spotAt(left + width / 2, top + height / 2);
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(redraw);
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, []);
  useListener(window, "resize", redraw); // the density may have changed
  useLayoutEffect(() => {
    const { clientWidth: width, clientHeight: height } = scroller.current!;
    Object.assign(canvas.current!.style, { width: `${width}px`, height: `${height}px` });
    if (width === 0 || height === 0) return;
    const contentHeight = draw(
      new CanvasSurface(canvas.current!, width, height, viewer.theme),
      scrolled(),
    );
    content.current!.style.height = `${contentHeight ?? 0}px`;
  }, [draw, redraws]);
  const isRestored = useKeptScroll(viewer, scroller, `${props.label} ${growsUp}`, reveal?.y);
  useLayoutEffect(() => {
    const { clientHeight } = scroller.current!;
    if (
      reveal &&
      !isRestored &&
      (reveal.y < scrolled() + ROW || reveal.y + ROW > scrolled() + clientHeight)
    )
      scrollTo(Math.max(reveal.y - clientHeight / 3, 0));
  }, [reveal]);

  const picture = (): Picture => {
    const { clientWidth, clientHeight } = scroller.current!;
    return {
      label: props.label,
      width: clientWidth,
      height: (!props.savesSight && content.current!.offsetHeight) || clientHeight,
      draw: (surface) => void draw(surface, props.savesSight ? scrolled() : 0),
    };
  };
  useOffer(viewer, "picture", props.isMain ? picture : undefined);

  useListener(scroller, "wheel", (event: WheelEvent) => {
    const pixels = event.deltaMode === 0 ? 1 : ROW;
    const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const scrolls = scroller.current!.scrollHeight > scroller.current!.clientHeight;
    if (props.onPan && isSideways)
      props.onPan(((event.deltaX || event.deltaY) * pixels) / scroller.current!.clientWidth);
    else if (props.onZoom && (event.ctrlKey || event.metaKey || !scrolls))
      props.onZoom(2 ** (-clamp(event.deltaY * pixels, -50, 50) / 100), spotOf(event));
    else return;
    event.preventDefault();
  });
  useListener(window, "keydown", (event: KeyboardEvent) => {
    const focused = document.activeElement?.closest("[data-zooms]");
    if (!(focused ? focused === scroller.current : props.isMain) || !isCommandKey(event)) return;
    const direction = { KeyW: 1, KeyS: -1, KeyA: -1, KeyD: 1 }[event.code] ?? 0;
    if (event.code === "KeyW" || event.code === "KeyS")
      props.onZoom?.(1.4 ** direction, hover?.spot ?? centre());
    else if (direction !== 0) props.onPan?.(direction / 8);
  });

  const followPointer = (event: PointerEvent, isDone: boolean): void => {
    const spot = spotOf(event);
    const held = press.current;
    if (held) held.isDrag ||= Math.hypot(spot.x - held.from.x, spot.y - held.from.y) > LEAST_DRAG;
    if (held?.isDrag) {
      props.onDrag?.({
        from: held.from,
        to: spot,
        moved: { x: spot.x - held.last.x, y: spot.y - held.last.y },
        isShifted: event.shiftKey,
        isDone,
      });
      held.last = spot;
    } else if (held && isDone) {
      props.onClick?.(spot);
    }
    if (isDone) press.current = undefined;
    setHover(held?.isDrag ? undefined : { spot, x: event.clientX, y: event.clientY });
  };

  const tip = hover && props.describe?.(hover.spot);
  return (
    <div class={`stage ${props.class ?? ""}`}>
      <canvas ref={canvas} />
      <div
        ref={scroller}
        class={growsUp ? "scroller upward" : "scroller"}
        role="application"
        aria-label={props.label}
        data-main={props.isMain ? true : undefined}
        data-zooms={props.onZoom ? true : undefined}
        tabIndex={0}
        onScroll={() => {
          setHover(undefined);
          redraw();
        }}
        onPointerDown={(event) => {
          const spot = spotOf(event);
          if (event.button !== 0 || spot.x >= spot.width) return;
          press.current = { from: spot, last: spot, isDrag: false };
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={(event) => followPointer(event, false)}
        onPointerUp={(event) => followPointer(event, true)}
        onPointerCancel={() => (press.current = undefined)}
        onPointerLeave={() => setHover(undefined)}
        onDblClick={(event) => props.onDoubleClick?.(spotOf(event))}
        onContextMenu={(event) => props.onMenu?.(spotOf(event), event)}
        onKeyDown={(event) =>
          isCommandKey(event) && props.onKey?.(event) === true && event.preventDefault()
        }
      >
        <div ref={content} />
      </div>
      {tip && (
        <Tooltip x={hover.x} y={hover.y}>
          {tip}
        </Tooltip>
      )}
    </div>
  );
}
