import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { prepare, savePicture, useRoom } from "../charts/canvas";
import { Loaded, useLoading, useRun } from "../data/loading";
import { load } from "../data/source";
import { formatCount, formatExactBytes } from "../format";
import { useRoute } from "../route";
import { useInk } from "../theme";
import { Button, SaveButton } from "../ui/controls";
import type { TooltipRows } from "../ui/tooltip";
import { drawMap, type MapScene } from "./drawing";
import { layOutMap } from "./layout";
import { type Cells, loadCells, type MapRequest, Places, requestKey } from "./map_data";
import { type Cell, cellAt } from "./pyramid";
import { chosenScale, describeScale } from "./scale";
import { Surface, useZoom } from "./surface";

interface Props extends MapRequest {
  title: string;
  /** What a cell's bytes are: "Bytes per call". */
  legendTitle: string;
  /** The part of the window's height that other things need. */
  reservedHeight: number;
  /** At least these bytes are the longest bar of totals, so that maps can be compared. */
  longestBar?: number;
}

export function HeatMap(props: Props) {
  const run = useRun();
  const loading = useLoading(requestKey(props) + props.title, async () => {
    const [cells, axes] = await Promise.all([loadCells(props), load("axes", props.query)]);
    const { size, by_host, top_level } = cells.pyramid.shape;
    // So that the previous picture stays until this one has cells.
    await cells.pyramid.fetch({ x: 0, y: 0, span: size }, Math.max(0, top_level - 2));
    return { ...props, ...cells, places: new Places(axes, by_host, run) };
  });
  return <Loaded from={loading}>{(map) => <Figure {...map} />}</Loaded>;
}

function describeCell(cell: Cell, places: Places): TooltipRows {
  const rows: TooltipRows = [
    ["Sender", places.describe(cell.x, cell.span)],
    ["Receiver", places.describe(cell.y, cell.span)],
    [cell.span > 1 ? "Largest pair" : "Bytes", formatExactBytes(cell.bytes)],
  ];
  if (cell.span > 1) return rows;
  rows.push(["Sender's total", formatExactBytes(places.axes.sent[cell.x] ?? 0)]);
  rows.push(["Receiver's total", formatExactBytes(places.axes.received[cell.y] ?? 0)]);
  return rows;
}

function Figure({
  title,
  legendTitle,
  longestBar,
  reservedHeight,
  pyramid,
  scales,
  places,
}: Props & Cells & { places: Places }) {
  const route = useRoute();
  const run = useRun();
  const ink = useInk();
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [arrivals, setArrivals] = useState(0);

  const { size } = pyramid.shape;
  const { width, windowHeight } = useRoom(frame);
  const maxHeight = Math.max(460, windowHeight - reservedHeight);
  const scale = chosenScale(route, scales);
  const layout = useMemo(() => layOutMap(places, scale, width, maxHeight), [places, scale, width, maxHeight]);
  const { plot } = layout;
  const zoom = useZoom(size);
  const { view } = zoom;
  const level = pyramid.levelFor(view, plot.width, 1.5);
  const cover = useMemo(() => pyramid.cover(view, level), [pyramid, view, level, arrivals]);
  const scene: MapScene = useMemo(
    () => ({ layout, places, cover, scale, view, legendTitle, longestBar }),
    [layout, places, cover, scale, view, legendTitle, longestBar],
  );

  useEffect(() => {
    if (cover.awaited.length > 0) Promise.all(cover.awaited).then(() => setArrivals((count) => count + 1));
  }, [cover]);
  useLayoutEffect(() => {
    if (canvas.current && width > 0)
      drawMap(prepare(canvas.current, scene.layout.width, scene.layout.height), ink, scene);
  }, [scene, ink, width]);

  const describe = (x: number, y: number) => {
    const cell = cellAt(cover, x, y);
    return cell && { ...cell, rows: describeCell(cell, places) };
  };
  const coarsest = Math.max(1, ...cover.tiles.map((tile) => (tile.isFlat ? 1 : tile.cellSpan)));
  const combined =
    coarsest > 1 ? `Each cell is the largest of ${formatCount(coarsest)} × ${formatCount(coarsest)} pairs.` : "";
  const notes = [
    `${run.name}, on a ${describeScale(route)} scale. ${combined}`,
    run.shown_only && `Only ${run.shown_only}.`,
    !run.complete && "Incomplete: the profile covers only part of the job.",
  ].filter((note) => typeof note === "string");
  const save = () =>
    savePicture(title, layout.width, layout.height, (context, light) => drawMap(context, light, scene), notes);

  return (
    <figure class="heat-map" aria-label={title} aria-busy={cover.awaited.length > 0} ref={frame}>
      <div class="drawing" style={{ width: layout.width, height: layout.height }}>
        <canvas ref={canvas} />
        <Surface {...{ title, zoom, plot, describe }} room={layout.width} stride={2 ** level} />
      </div>
      <figcaption>
        <Button label="Zoom in" onClick={() => zoom.by(2)}>
          +
        </Button>
        <Button label="Zoom out" isDisabled={view.span === size} onClick={() => zoom.by(0.5)}>
          −
        </Button>
        <Button isDisabled={view.span === size} onClick={() => zoom.by(0)}>
          Whole map
        </Button>
        <span class="muted">
          {cover.awaited.length === 0 && combined}{" "}
          {cover.failure ? `No closer view: ${cover.failure}` : "Scroll to zoom, drag to pan."}
        </span>
        <SaveButton onClick={save} />
      </figcaption>
    </figure>
  );
}
