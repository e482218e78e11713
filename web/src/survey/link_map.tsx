import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { prepare, savePicture, useRoom } from "../charts/canvas";
import { formatMeasure } from "../charts/curve_axes";
import { unknown } from "../format";
import { type DescribedCell, Surface, useZoom } from "../map/surface";
import { useInk } from "../theme";
import { SaveButton } from "../ui/controls";
import { drawLinks, type LinkMap, layOutLinks, nodesPerCell, slowestLink } from "./map_drawing";

/** All such maps on the page zoom together. */
export function LinkMapFigure({ title, map }: { title: string; map: LinkMap }) {
  const ink = useInk();
  const frame = useRef<HTMLElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = map.cells.length;
  const room = useRoom(frame).width;
  const { plot, width, height } = useMemo(() => layOutLinks(map.names, room), [map, room]);
  const zoom = useZoom(size);
  const { view } = zoom;

  useLayoutEffect(() => {
    if (canvas.current && room > 0) drawLinks(prepare(canvas.current, width, height), ink, map, view, plot);
  }, [map, view, plot, ink, room, width, height]);

  const span = nodesPerCell(view, plot);
  const describe = (sender: number, receiver: number): DescribedCell => {
    const [x, y] = [sender - (sender % span), receiver - (receiver % span)];
    const { from, to, value } = slowestLink(map, x, y, span);
    return {
      ...{ x, y, span },
      rows: [
        ["Sender", map.names[from] ?? ""],
        ["Receiver", map.names[to] ?? ""],
        [map.measure === "time" ? "Latency" : "Bandwidth", value ? formatMeasure[map.measure](value) : unknown],
      ],
    };
  };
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
        <Surface {...{ title, zoom, plot, describe }} room={width} stride={span} />
      </div>
    </figure>
  );
}
