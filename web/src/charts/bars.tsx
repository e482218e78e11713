import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useInk } from "../theme";
import { SaveButton } from "../ui/controls";
import { Tooltip, type TooltipRows } from "../ui/tooltip";
import { type BarChart, drawBars, layOutBars } from "./bar_drawing";
import { prepare, savePicture, useRoom } from "./canvas";

interface Props {
  chart: BarChart;
  height?: number;
  describe(item: number): TooltipRows;
  onPick?(item: number): void;
}

export function Bars({ chart, height = 210, describe, onPick }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const ink = useInk();
  const { width } = useRoom(frame);
  const layout = useMemo(() => layOutBars(chart, width, height), [chart, width, height]);
  const [pointedIndex, setPointedIndex] = useState(-1);
  const pointed = layout.bars[pointedIndex];

  useLayoutEffect(() => {
    if (canvas.current && width > 0) drawBars(prepare(canvas.current, width, height), ink, chart, layout, pointed);
  }, [chart, layout, ink, pointed, width, height]);

  const nearest = (event: MouseEvent) => {
    const distances = layout.bars.map((bar) => Math.max(bar.left - event.offsetX, event.offsetX - bar.right, 0));
    return distances.indexOf(Math.min(...distances));
  };
  const pick = (index: number) => {
    const bar = layout.bars[index];
    if (bar) onPick?.(bar.item);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const last = layout.bars.length - 1;
    const stride = event.shiftKey ? 10 : 1;
    const target = { ArrowLeft: pointedIndex - stride, ArrowRight: pointedIndex + stride, Home: 0, End: last }[
      event.key
    ];
    if (event.key === "Enter") pick(pointedIndex);
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    setPointedIndex(Math.max(0, Math.min(last, target)));
  };

  return (
    <figure class="chart" aria-label={chart.title}>
      <figcaption>
        <h3>{chart.title}</h3>
        <SaveButton
          onClick={() =>
            savePicture(chart.title, width, height, (context, light) => drawBars(context, light, chart, layout))
          }
        />
      </figcaption>
      <div class="drawing" ref={frame} style={{ height }}>
        <canvas
          ref={canvas}
          tabIndex={0}
          aria-label={`${chart.title}. The arrow keys move between bars.`}
          style={{ cursor: onPick ? "pointer" : "default" }}
          onPointerMove={(event) => setPointedIndex(nearest(event))}
          onPointerLeave={() => setPointedIndex(-1)}
          onBlur={() => setPointedIndex(-1)}
          onClick={(event) => pick(nearest(event))}
          onKeyDown={onKeyDown}
        />
        {pointed && (
          <Tooltip x={(pointed.left + pointed.right) / 2} y={10} room={width} rows={describe(pointed.item)} />
        )}
      </div>
    </figure>
  );
}
