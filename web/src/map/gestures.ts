import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { leastSpan, type Viewport } from "./viewport";

/** Lets the wheel, drags, double clicks and pinches on a square of `side` pixels move the viewport. */
export function useGestures(
  element: RefObject<HTMLElement>,
  side: number,
  size: number,
  view: Viewport,
  onMove: (view: Viewport) => void,
): void {
  const latestOnMove = useRef(onMove);
  latestOnMove.current = onMove;

  useLayoutEffect(() => {
    if (!element.current) return;
    const square: [[number, number], [number, number]] = [
      [0, 0],
      [side, side],
    ];
    const behaviour = zoom<HTMLElement, unknown>()
      .extent(square)
      .translateExtent(square)
      .scaleExtent([1, size / leastSpan(size)])
      .duration(0)
      .on("zoom", ({ transform: { x, y, k } }: D3ZoomEvent<HTMLElement, unknown>) => {
        const perPixel = size / k / side;
        latestOnMove.current({ x: -x * perPixel, y: -y * perPixel, span: size / k });
      });
    select(element.current).call(behaviour);
  }, [element, side, size]);

  // The viewport also moves by keys and links. d3 keeps its own copy on the element.
  useLayoutEffect(() => {
    const perPlace = side / view.span;
    const transform = zoomIdentity.translate(-view.x * perPlace, -view.y * perPlace).scale(size / view.span);
    select(element.current).property("__zoom", transform);
  }, [element, side, size, view]);
}
