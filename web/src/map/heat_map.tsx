import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { prepare, savePicture, useRoom } from "../charts/canvas";
import { Loaded, useLoading, useRun } from "../data/loading";
import { load } from "../data/source";
import { formatCount, formatExactBytes } from "../format";
import { useRoute } from "../route";
import { useInk } from "../theme";
import { Button, SaveButton } from "../ui/controls";
import { Tooltip, type TooltipRows } from "../ui/tooltip";
import { drawMap, type MapScene } from "./drawing";
import { useGestures } from "./gestures";
import { layOutMap } from "./layout";
import { type Cells, loadCells, type MapRequest, Places, requestKey } from "./map_data";
import { type Cell, cellAt } from "./pyramid";
import { chosenScale, describeScale } from "./scale";
import { formatViewport, parseViewport, showing, type Viewport, zoomed } from "./viewport";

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

const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const zoomKeys: Record<string, number> = { "+": 2, "=": 2, "-": 0.5, "0": 0 };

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
  const surface = useRef<HTMLDivElement>(null);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const [arrivals, setArrivals] = useState(0);

  const { size } = pyramid.shape;
  const { width, windowHeight } = useRoom(frame);
  const maxHeight = Math.max(460, windowHeight - reservedHeight);
  const scale = chosenScale(route, scales);
  const layout = useMemo(() => layOutMap(places, scale, width, maxHeight), [places, scale, width, maxHeight]);
  const { plot } = layout;
  const zoomText = route.text("zoom");
  const view = useMemo(() => parseViewport(zoomText, size), [zoomText, size]);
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

  const move = (to: Viewport) => route.adjust({ zoom: formatViewport(to, size) });
  useGestures(surface, plot.width, size, view, move);
  const zoomBy = (factor: number, around = { x: view.x + view.span / 2, y: view.y + view.span / 2 }) =>
    move(zoomed(view, factor, around.x, around.y, size));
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
    if (!arrow) return zoomBy(factor ?? 1, pointer && { x: pointer.x + 0.5, y: pointer.y + 0.5 });
    const stride = 2 ** level * (event.shiftKey ? 10 : 1);
    const [x, y] = pointer
      ? [pointer.x + arrow[0] * stride, pointer.y + arrow[1] * stride]
      : [Math.ceil(view.x), Math.ceil(view.y)];
    move(showing(view, ...pointAt(x, y)));
  };

  const perPlace = plot.width / view.span;
  const cell = pointer && Math.max(pointer.x, pointer.y) < size ? cellAt(cover, pointer.x, pointer.y) : undefined;
  const mark = cell && {
    left: (cell.x - view.x) * perPlace,
    top: (cell.y - view.y) * perPlace,
    width: cell.span * perPlace,
    height: cell.span * perPlace,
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
        <div
          class="surface"
          ref={surface}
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
            room={layout.width}
            rows={describeCell(cell, places)}
          />
        )}
      </div>
      <figcaption>
        <Button label="Zoom in" onClick={() => zoomBy(2)}>
          +
        </Button>
        <Button label="Zoom out" isDisabled={view.span === size} onClick={() => zoomBy(0.5)}>
          −
        </Button>
        <Button isDisabled={view.span === size} onClick={() => zoomBy(0)}>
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
