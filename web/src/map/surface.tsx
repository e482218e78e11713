import { useMemo, useRef, useState } from "preact/hooks";
import type { Box } from "../charts/canvas";
import { useRoute } from "../route";
import { Tooltip, type TooltipRows } from "../ui/tooltip";
import { useGestures } from "./gestures";
import { formatViewport, parseViewport, showing, type Viewport, zoomed } from "./viewport";

/** The part in sight of a square map of `size` places. It lives in the address. */
export interface Zoom {
  size: number;
  view: Viewport;
  move(to: Viewport): void;
  /** Around the middle unless a place is given. A factor of 0 shows the whole map. */
  by(factor: number, around?: { x: number; y: number }): void;
}

export function useZoom(size: number): Zoom {
  const route = useRoute();
  const text = route.text("zoom");
  const view = useMemo(() => parseViewport(text, size), [text, size]);
  const move = (to: Viewport) => route.adjust({ zoom: formatViewport(to, size) });
  const middle = { x: view.x + view.span / 2, y: view.y + view.span / 2 };
  return { size, view, move, by: (factor, { x, y } = middle) => move(zoomed(view, factor, x, y, size)) };
}

/** A cell that covers `span` by `span` places, and what its tooltip says. */
export interface DescribedCell {
  x: number;
  y: number;
  span: number;
  rows: TooltipRows;
}

interface Props {
  title: string;
  zoom: Zoom;
  plot: Box;
  /** The width of the whole drawing. */
  room: number;
  /** The places that an arrow key moves by. */
  stride: number;
  describe(x: number, y: number): DescribedCell | undefined;
}

const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const zoomKeys: Record<string, number> = { "+": 2, "=": 2, "-": 0.5, "0": 0 };

/** Lies over a map's cells, and takes the pointer and the keys. */
export function Surface({ title, zoom, plot, room, stride, describe }: Props) {
  const { size, view } = zoom;
  const element = useRef<HTMLDivElement>(null);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  useGestures(element, plot.width, size, view, zoom.move);

  const pointAt = (x: number, y: number) => {
    const [column = 0, row = 0] = [x, y].map((place) => Math.max(0, Math.min(size - 1, Math.floor(place))));
    setPointer({ x: column, y: row });
    return [column, row] as const;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [arrow, factor] = [arrows[event.key], zoomKeys[event.key]];
    if (event.key === "Escape") setPointer(undefined);
    if (event.ctrlKey || event.metaKey || event.altKey || (!arrow && factor === undefined)) return;
    event.preventDefault();
    if (!arrow) return zoom.by(factor ?? 1, pointer && { x: pointer.x + 0.5, y: pointer.y + 0.5 });
    const step = stride * (event.shiftKey ? 10 : 1);
    const [x, y] = pointer
      ? [pointer.x + arrow[0] * step, pointer.y + arrow[1] * step]
      : [Math.ceil(view.x), Math.ceil(view.y)];
    zoom.move(showing(view, ...pointAt(x, y)));
  };

  const perPlace = plot.width / view.span;
  const cell = pointer && Math.max(pointer.x, pointer.y) < size ? describe(pointer.x, pointer.y) : undefined;
  const mark = cell && {
    left: (cell.x - view.x) * perPlace,
    top: (cell.y - view.y) * perPlace,
    width: cell.span * perPlace,
    height: cell.span * perPlace,
  };
  return (
    <>
      <div
        class="surface"
        ref={element}
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys.
        tabIndex={0}
        aria-label={`${title}. The arrow keys move between cells; plus, minus and 0 zoom.`}
        style={{ ...plot }}
        onPointerMove={(event) => {
          const box = event.currentTarget.getBoundingClientRect();
          pointAt(view.x + (event.clientX - box.left) / perPlace, view.y + (event.clientY - box.top) / perPlace);
        }}
        onPointerLeave={() => setPointer(undefined)}
        onBlur={() => setPointer(undefined)}
        onKeyDown={onKeyDown}
      >
        {mark && <i style={mark} />}
      </div>
      {cell && mark && (
        <Tooltip
          x={plot.left + mark.left + mark.width / 2}
          y={plot.top + mark.top + mark.height / 2}
          room={room}
          rows={cell.rows}
        />
      )}
    </>
  );
}
