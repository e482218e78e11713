import { type Box, type Context, clipped, fill, outline, shortened, snapper, widthOf, write } from "../charts/canvas";
import { formatMeasure } from "../charts/curve_axes";
import { indexTicks } from "../charts/ticks";
import { cssColour, isDark } from "../map/scale";
import type { Viewport } from "../map/viewport";
import type { Ink } from "../theme";
import type { Amount } from "./data";

/** A node-by-node map in which slower is darker. */
export interface LinkMap {
  names: string[];
  /** By sender and then receiver. */
  cells: Amount[][];
  measure: "time" | "rate";
  palette: number[];
  /** The values at the pale and the dark end. */
  ends: readonly [best: number, worst: number];
}

/** The scale spans at least a factor of 3, so that an even network looks even. */
export function endsOf(maps: Amount[][][], measure: LinkMap["measure"]): LinkMap["ends"] {
  let [least, most] = [Number.POSITIVE_INFINITY, 1];
  for (const row of maps.flat()) {
    for (const cell of row) {
      if (cell && cell < least) least = cell;
      if (cell && cell > most) most = cell;
    }
  }
  least = Math.min(least, most);
  return measure === "time" ? [least, Math.max(most, 3 * least)] : [most, Math.min(least, most / 3)];
}

const legendWidth = 104;

export function layOutLinks(names: string[], room: number): { plot: Box; width: number; height: number } {
  const label = Math.min(110, Math.max(...names.map((name) => widthOf(name, 11)))) + 30;
  const side = Math.floor(Math.max(160, Math.min(room - label - legendWidth, 520, 84 * names.length)));
  const plot = { left: Math.round(label), top: 8, width: side, height: side };
  return { plot, width: plot.left + side + legendWidth, height: side + 8 + plot.left };
}

function colourOf({ palette, ends: [best, worst] }: LinkMap, value: number): number {
  return palette[Math.round((Math.log(value / best) / Math.log(worst / best)) * 0.85 * (palette.length - 1))] ?? 0;
}

/** The slowest link among `span` senders and receivers, which stands for them all where they share a pixel. */
export function slowestLink({ cells, measure }: LinkMap, x: number, y: number, span: number) {
  const slowest = { from: x, to: y, value: 0 };
  for (let from = x; from < x + span; from++) {
    for (let to = y; to < y + span; to++) {
      const value = cells[from]?.[to];
      if (value && (!slowest.value || value > slowest.value === (measure === "time")))
        Object.assign(slowest, { from, to, value });
    }
  }
  return slowest;
}

export const nodesPerCell = (view: Viewport, plot: Box) => Math.ceil((2 * view.span) / plot.width);

function drawCells(context: Context, map: LinkMap, view: Viewport, plot: Box): void {
  const span = nodesPerCell(view, plot);
  const [left, top] = [Math.floor(view.x / span) * span, Math.floor(view.y / span) * span];
  const count = Math.ceil(view.span / span) + 1;
  const perNode = plot.width / view.span;
  const image = new ImageData(count, count);
  const pixels = new DataView(image.data.buffer);
  const labels: [text: string, x: number, y: number, colour: string][] = [];
  const placeOf = (x: number, y: number) =>
    [plot.left + (x - view.x) * perNode, plot.top + (y - view.y) * perNode] as const;
  for (let column = 0; column < count; column++) {
    for (let row = 0; row < count; row++) {
      const { from, to, value } = slowestLink(map, left + column * span, top + row * span, span);
      if (!value) continue;
      const colour = colourOf(map, value);
      pixels.setUint32(4 * (row * count + column), colour * 256 + 255);
      if (perNode >= 62)
        labels.push([
          formatMeasure[map.measure](value),
          ...placeOf(from + 0.5, to + 0.5),
          isDark(colour) ? "#fff" : "#000",
        ]);
    }
  }
  const sheet = Object.assign(document.createElement("canvas"), { width: count, height: count });
  sheet.getContext("2d")?.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(sheet, ...placeOf(left, top), count * span * perNode, count * span * perNode);
  for (const [text, x, y, colour] of labels) write(context, text, x, y, { colour, size: 11 });
}

function drawLegend(context: Context, ink: Ink, map: LinkMap, plot: Box): void {
  const [best, worst] = map.ends;
  const bar = { left: plot.left + plot.width + 14, top: plot.top, width: 12, height: plot.height };
  const valueAt = (share: number) => best * (worst / best) ** share;
  for (let y = 0; y < bar.height; y++)
    fill(context, cssColour(colourOf(map, valueAt(y / bar.height))), bar.left, bar.top + y, bar.width, 1);
  outline(context, ink.frame, bar);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const style = { colour: ink.muted, align: "left", size: 11 } as const;
    write(context, formatMeasure[map.measure](valueAt(share)), bar.left + 18, bar.top + share * bar.height, style);
  }
}

export function drawLinks(context: Context, ink: Ink, map: LinkMap, view: Viewport, plot: Box): void {
  const snap = snapper(context);
  const bottom = plot.top + plot.height;
  clipped(context, plot, () => drawCells(context, map, view, plot));
  outline(context, ink.frame, plot);
  const eachName = (corner: number, draw: (name: string, offset: number) => void) => {
    for (const node of indexTicks(corner - 0.5, corner + view.span - 0.5, plot.width / 16)) {
      draw(shortened(map.names[node] ?? "", 110, 11), snap(((node + 0.5 - corner) * plot.width) / view.span));
    }
  };
  const style = { colour: ink.muted, align: "right", size: 11 } as const;
  eachName(view.x, (name, offset) => write(context, name, plot.left + offset, bottom + 6, { ...style, turned: true }));
  eachName(view.y, (name, offset) => write(context, name, plot.left - 6, plot.top + offset, style));
  write(context, "Sender", plot.left + plot.width / 2, bottom + plot.left - 8, { colour: ink.muted });
  write(context, "Receiver", 8, plot.top + plot.height / 2, { colour: ink.muted, turned: true });
  drawLegend(context, ink, map, plot);
}
