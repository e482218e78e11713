import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { prepare, savePicture, useRoom } from "../charts/canvas";
import { formatMeasure } from "../charts/curve_axes";
import { unknown } from "../format";
import { useGestures } from "../map/gestures";
import { formatViewport, parseViewport, showing, type Viewport, zoomed } from "../map/viewport";
import { useRoute } from "../route";
import { useInk } from "../theme";
import { SaveButton } from "../ui/controls";
import { Tooltip } from "../ui/tooltip";
import { drawLinks, type LinkMap, layOutLinks, nodesPerCell, slowestLink } from "./map_drawing";

/** All such maps on the page zoom together. */
export function LinkMapFigure({ title, map }: { title: string; map: LinkMap }) {
  const route = useRoute();
  const ink = useInk();
  const frame = useRef<HTMLElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const surface = useRef<HTMLDivElement>(null);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const size = map.cells.length;
  const room = useRoom(frame).width;
  const { plot, width, height } = useMemo(() => layOutLinks(map.names, room), [map, room]);
  const zoomText = route.text("zoom");
  const view = useMemo(() => parseViewport(zoomText, size), [zoomText, size]);

  useLayoutEffect(() => {
    if (canvas.current && room > 0) drawLinks(prepare(canvas.current, width, height), ink, map, view, plot);
  }, [map, view, plot, ink, room, width, height]);

  const move = (to: Viewport) => route.adjust({ zoom: formatViewport(to, size) });
  useGestures(surface, plot.width, size, view, move);
  const span = nodesPerCell(view, plot);
  const perNode = plot.width / view.span;
  const cellOf = (place: number) => Math.floor(Math.max(0, Math.min(size - 1, place)) / span) * span;
  const onKeyDown = (event: KeyboardEvent) => {
    const { x, y } = pointer ?? view;
    const factor = { "+": 2, "=": 2, "-": 0.5, "0": 0 }[event.key];
    const [right, down] =
      { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
    if (event.ctrlKey || event.metaKey || event.altKey || (factor ?? right) === undefined) return;
    event.preventDefault();
    if (factor !== undefined) return move(zoomed(view, factor, x, y, size));
    const next = { x: cellOf(x + (right ?? 0) * span), y: cellOf(y + (down ?? 0) * span) };
    setPointer(next);
    move(showing(view, next.x, next.y));
  };

  const link = pointer && slowestLink(map, pointer.x, pointer.y, span);
  const mark = pointer && { left: (pointer.x - view.x) * perNode, top: (pointer.y - view.y) * perNode };
  return (
    <figure class="chart" aria-label={title} ref={frame}>
      <figcaption>
        <h3>{title}</h3>
        {size > 16 && (
          <span class="muted">{span > 1 && `A cell is its slowest of ${span} × ${span}. `}Scroll to zoom.</span>
        )}
        <SaveButton
          onClick={() =>
            savePicture(title, width, height, (context, light) => drawLinks(context, light, map, view, plot))
          }
        />
      </figcaption>
      <div class="drawing" style={{ width, height, margin: "0 auto" }}>
        <canvas ref={canvas} />
        <div
          class="surface"
          ref={surface}
          role="application"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys.
          tabIndex={0}
          aria-label={`${title}. The arrow keys move between cells; plus, minus and 0 zoom.`}
          style={{ ...plot }}
          onPointerMove={({ offsetX, offsetY }) =>
            setPointer({ x: cellOf(view.x + offsetX / perNode), y: cellOf(view.y + offsetY / perNode) })
          }
          onPointerLeave={() => setPointer(undefined)}
          onBlur={() => setPointer(undefined)}
          onKeyDown={onKeyDown}
        >
          {mark && <i style={{ ...mark, width: span * perNode, height: span * perNode }} />}
        </div>
        {link && mark && (
          <Tooltip
            x={plot.left + mark.left + perNode / 2}
            y={plot.top + mark.top + perNode / 2}
            room={width}
            rows={[
              ["Sender", map.names[link.from] ?? ""],
              ["Receiver", map.names[link.to] ?? ""],
              [
                map.measure === "time" ? "Latency" : "Bandwidth",
                link.value ? formatMeasure[map.measure](link.value) : unknown,
              ],
            ]}
          />
        )}
      </div>
    </figure>
  );
}
