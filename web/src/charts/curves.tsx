import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useInk } from "../theme";
import { SaveButton } from "../ui/controls";
import { Tooltip, type TooltipRows } from "../ui/tooltip";
import { prepare, savePicture, useRoom } from "./canvas";
import { formatMeasure } from "./curve_axes";
import { type CurveChart, drawCurves, layOutCurves, xOf } from "./curve_drawing";

interface Props {
  chart: CurveChart;
  height?: number;
  /** Rows to follow the curves' values at `x` in the tooltip. */
  describe?(x: number): TooltipRows;
}

function valuesAt(chart: CurveChart, x: number): TooltipRows {
  const format = formatMeasure[chart.y.measure];
  const rows: TooltipRows = [[chart.x.title, chart.x.names?.[x] ?? formatMeasure[chart.x.measure](x)]];
  for (const { name, points } of chart.curves) {
    const point = points.find((candidate) => candidate.x === x);
    if (!point) continue;
    const { y, low = y, high = y } = point;
    rows.push([name, format(y) + (low < high ? ` (${format(low)} to ${format(high)})` : "")]);
  }
  return rows;
}

export function Curves({ chart, height = 300, describe }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const ink = useInk();
  const { width } = useRoom(frame);
  const layout = useMemo(() => layOutCurves(chart, width, height), [chart, width, height]);
  const [stop, setStop] = useState(-1);
  const pointed = layout.stops[stop];

  useLayoutEffect(() => {
    if (canvas.current && width > 0) drawCurves(prepare(canvas.current, width, height), ink, chart, layout, pointed);
  }, [chart, layout, ink, pointed, width, height]);

  const onPointerMove = (event: PointerEvent) => {
    const distances = layout.stops.map((x) => Math.abs(xOf(layout, x) - event.offsetX));
    setStop(distances.indexOf(Math.min(...distances)));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const last = layout.stops.length - 1;
    const target = { ArrowLeft: stop - 1, ArrowRight: stop + 1, Home: 0, End: last }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    setStop(Math.max(0, Math.min(last, target)));
  };
  const save = () =>
    savePicture(chart.title, width, height, (context, light) => drawCurves(context, light, chart, layout));

  return (
    <figure class="chart" aria-label={chart.title}>
      <figcaption>
        <h3>{chart.title}</h3>
        <SaveButton onClick={save} />
      </figcaption>
      <div class="drawing" ref={frame} style={{ height }}>
        <canvas
          ref={canvas}
          tabIndex={0}
          aria-label={`${chart.title}. The arrow keys move between points.`}
          onPointerMove={onPointerMove}
          onPointerLeave={() => setStop(-1)}
          onBlur={() => setStop(-1)}
          onKeyDown={onKeyDown}
        />
        {pointed !== undefined && (
          <Tooltip
            x={xOf(layout, pointed)}
            y={layout.plot.top}
            room={width}
            rows={[...valuesAt(chart, pointed), ...(describe?.(pointed) ?? [])]}
          />
        )}
      </div>
    </figure>
  );
}
