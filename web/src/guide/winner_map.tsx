import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Box, type Context, fill, prepare, savePicture, useRoom, widthOf, write } from "../charts/canvas";
import { formatMeasure } from "../charts/curve_axes";
import { colourOfLook } from "../charts/curve_drawing";
import { formatCount, formatTime } from "../format";
import { type Ink, useInk } from "../theme";
import { SaveButton } from "../ui/controls";
import { Tooltip, type TooltipRows } from "../ui/tooltip";
import { series } from "./machine";
import type { Costs } from "./views";

const title = "The predicted winner, with its radix";

function drawWinners(context: Context, ink: Ink, costs: Costs, plot: Box, shownRanks: number): void {
  const [width, height] = [plot.width / costs.block_bytes.length, plot.height / costs.by_ranks.length];
  const bottom = plot.top + plot.height;
  const small = { colour: ink.muted, size: 11 };
  const colours = new Map(series.map(([name, , look]) => [name, colourOfLook(ink, look)]));
  for (const [row, { ranks, winners, best_radix }] of costs.by_ranks.entries()) {
    const top = Math.round(bottom - (row + 1) * height);
    const isShown = ranks === shownRanks;
    const style = { ...small, align: "right", ...(isShown && { colour: ink.text, bold: true }) } as const;
    write(context, `${formatCount(ranks)}${isShown ? " ▸" : ""}`, plot.left - 6, top + height / 2, style);
    for (const [column, winner] of winners.entries()) {
      const [left, right] = [column, column + 1].map((edge) => Math.round(plot.left + edge * width)) as [
        number,
        number,
      ];
      fill(
        context,
        colours.get(winner) ?? "",
        left,
        top,
        right - left - 1,
        Math.round(bottom - row * height) - top - 1,
      );
      const radix = `${best_radix[column]}`;
      if (winner !== "radix" || widthOf(radix, 10) > width - 2) continue;
      write(context, radix, (left + right - 1) / 2, top + height / 2, { colour: ink.card, size: 10 });
    }
  }
  const stride = width > 22 ? 2 : 5;
  for (const [column, bytes] of costs.block_bytes.entries()) {
    if (column % stride === 0)
      write(context, formatMeasure.bytes(bytes), plot.left + (column + 0.5) * width, bottom + 13, small);
  }
  write(context, "Block size", plot.left + plot.width / 2, bottom + 32, { colour: ink.muted });
  write(context, "Ranks", 8, plot.top + plot.height / 2, { colour: ink.muted, turned: true });
  let left = plot.left;
  for (const [name, label] of series) {
    if (!costs.by_ranks.some(({ winners }) => winners.includes(name))) continue;
    fill(context, colours.get(name) ?? "", left, 5, 10, 10);
    write(context, label, left + 15, 10.5, { colour: ink.text, align: "left" });
    left += 32 + widthOf(label);
  }
}

interface Props {
  costs: Costs;
  ranks: number;
  height: number;
  onPick(ranks: number): void;
}

export function WinnerMap({ costs, ranks, height, onPick }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const ink = useInk();
  const { width } = useRoom(frame);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const plot = { left: 76, top: 26, width: Math.max(10, width - 84), height: height - 68 };
  useLayoutEffect(() => {
    if (canvas.current && width > 0) drawWinners(prepare(canvas.current, width, height), ink, costs, plot, ranks);
  }, [costs, ranks, ink, width, height]);

  const rowAt = (y: number) => costs.by_ranks[Math.floor((1 - (y - plot.top) / plot.height) * costs.by_ranks.length)];
  const column = Math.floor((((pointer?.x ?? 0) - plot.left) / plot.width) * costs.block_bytes.length);
  const [row, bytes] = [pointer && rowAt(pointer.y), costs.block_bytes[column]];
  const times = series.flatMap(([name, label]): TooltipRows => {
    const time = row?.times_ns[name]?.[column];
    return time === undefined
      ? []
      : [[name === "radix" ? `Radix ${row?.best_radix[column]}` : label, formatTime(time)]];
  });
  return (
    <figure class="chart" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
        <SaveButton
          onClick={() =>
            savePicture(title, width, height, (context, light) => drawWinners(context, light, costs, plot, 0))
          }
        />
      </figcaption>
      <div class="drawing" ref={frame} style={{ height }}>
        <canvas
          ref={canvas}
          style={{ cursor: row ? "pointer" : "default" }}
          onPointerMove={(event) => setPointer({ x: event.offsetX, y: event.offsetY })}
          onPointerLeave={() => setPointer(undefined)}
          onClick={(event) => onPick(rowAt(event.offsetY)?.ranks ?? ranks)}
        />
        {pointer && row && bytes !== undefined && (
          <Tooltip
            {...pointer}
            room={width}
            rows={[["Ranks", formatCount(row.ranks)], ["Block size", formatMeasure.bytes(bytes)], ...times]}
          />
        )}
      </div>
    </figure>
  );
}
