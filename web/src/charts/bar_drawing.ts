import type { Ink } from "../theme";
import { type Box, type Context, fill, shortened, snapper, widthOf, write } from "./canvas";
import { indexTicks, type Quantity, quantityTicks } from "./ticks";

export interface Series {
  name: string;
  colour: keyof Ink;
  value(item: number): number;
}

/** Stacked bars. Where several share a pixel, the tallest stands for them. */
export interface BarChart {
  title: string;
  count: number;
  /** From the bottom up. */
  series: Series[];
  quantity: Quantity;
  /** At least this is the top, so that charts can share an axis. */
  top?: number;
  xTitle: string;
  /** Items are side by side and have these labels, unless they have a `span`. */
  label?(item: number): string;
  /** Where the item lies on an axis of `spanQuantity`. */
  span?(item: number): [from: number, to: number];
  spanQuantity?: Quantity;
  /** Labels are at the bars' left edges, as in a histogram. */
  labelsEdges?: boolean;
  /** A stretch of the axis to shade. */
  shaded?: [from: number, to: number];
  selected?: number;
}

export interface Bar {
  item: number;
  left: number;
  right: number;
  total: number;
}

export interface BarLayout {
  plot: Box;
  bars: Bar[];
  from: number;
  to: number;
  top: number;
}

const spanOf = (chart: BarChart, item: number) => chart.span?.(item) ?? ([item, item + 1] as const);

export function layOutBars(chart: BarChart, width: number, height: number): BarLayout {
  const above = chart.series.length > 1 ? 28 : 12;
  const plot = { left: 62, top: above, width: Math.max(10, width - 76), height: height - above - 42 };
  let [from, to] = [Number.POSITIVE_INFINITY, 0];
  for (let item = 0; item < chart.count; item++) {
    const span = spanOf(chart, item);
    [from, to] = [Math.min(from, span[0]), Math.max(to, span[1], span[0] + 1)];
  }
  const xOf = (value: number) => plot.left + ((value - from) / (to - from)) * plot.width;

  const byPixel = new Map<number, Bar>();
  let top = chart.top ?? 0;
  for (let item = 0; item < chart.count; item++) {
    const [left, right] = spanOf(chart, item).map(xOf) as [number, number];
    const total = chart.series.reduce((sum, series) => sum + series.value(item), 0);
    const rival = byPixel.get(Math.floor(left));
    top = Math.max(top, total);
    if (!rival || (rival.item !== chart.selected && (total > rival.total || item === chart.selected))) {
      byPixel.set(Math.floor(left), { item, left, right, total });
    }
  }
  return { plot, bars: [...byPixel.values()].sort((a, b) => a.left - b.left), from, to, top: top || 1 };
}

function drawXAxis(context: Context, ink: Ink, chart: BarChart, { plot, from, to }: BarLayout): void {
  const bottom = plot.top + plot.height;
  const mark = (value: number, label: string) => {
    const x = plot.left + ((value - from) / (to - from)) * plot.width;
    const half = widthOf(label, 11) / 2;
    fill(context, ink.frame, Math.round(x - 0.5), bottom, 1, 4);
    write(context, label, Math.min(x, plot.left + plot.width + 13 - half), bottom + 13, {
      colour: ink.muted,
      size: 11,
    });
  };
  if (chart.spanQuantity) {
    for (const tick of quantityTicks(chart.spanQuantity, from, to, plot.width / 120)) mark(tick.value, tick.label);
  } else {
    const labelOf = (index: number) => shortened(chart.label?.(index) ?? String(index), 130, 11);
    const widest = Math.max(...[from, (from + to) >> 1, to - 1].map((index) => widthOf(labelOf(index), 11)));
    const room = to - from <= plot.width / (widest + 8) ? widest + 8 : widest + 26;
    for (const index of indexTicks(
      from,
      chart.labelsEdges ? to + 1 : to,
      plot.width / room + (chart.labelsEdges ? 1 : 0),
    ))
      mark(index + (chart.labelsEdges ? 0 : 0.5), labelOf(index));
  }
  fill(context, ink.frame, plot.left, bottom, plot.width, 1);
  write(context, chart.xTitle, plot.left + plot.width / 2, bottom + 32, { colour: ink.muted });
}

function drawKey(context: Context, ink: Ink, chart: BarChart, plot: Box): void {
  let left = plot.left;
  for (const series of chart.series) {
    fill(context, ink[series.colour], left, 4, 10, 10);
    write(context, series.name, left + 15, 9.5, { colour: ink.muted, align: "left" });
    left += 32 + widthOf(series.name);
  }
}

export function drawBars(context: Context, ink: Ink, chart: BarChart, layout: BarLayout, pointed?: Bar): void {
  const { plot, top } = layout;
  const snap = snapper(context);
  const yOf = (value: number) => snap(plot.top + plot.height * (1 - value / top));
  const edgesOf = (bar: Bar) => {
    const room = bar.right - bar.left;
    const gap =
      room < 5 ? 0 : chart.spanQuantity ? 0.5 : Math.max(room * (chart.labelsEdges ? 0.03 : 0.14), (room - 90) / 2);
    const left = snap(bar.left + gap);
    return [left, Math.max(chart.span ? 2 : 1, snap(bar.right - gap) - left)] as const;
  };

  if (chart.shaded) {
    const share = (value: number) => Math.min(1, Math.max(0, (value - layout.from) / (layout.to - layout.from)));
    const [left, right] = chart.shaded.map((value) => plot.left + share(value) * plot.width) as [number, number];
    fill(context, ink.wash, left - 2, plot.top, right - left + 4, plot.height);
  }
  for (const tick of quantityTicks(chart.quantity, 0, top, Math.max(3, plot.height / 36))) {
    fill(context, ink.line, plot.left, yOf(tick.value), plot.width, 1);
    write(context, tick.label, plot.left - 7, yOf(tick.value), { colour: ink.muted, align: "right", size: 11 });
  }
  for (const bar of layout.bars) {
    const [left, width] = edgesOf(bar);
    let sum = 0;
    for (const series of chart.series) {
      const below = yOf(sum);
      sum += series.value(bar.item);
      const above = sum === bar.total && series.value(bar.item) > 0 ? Math.min(yOf(sum), yOf(0) - 1) : yOf(sum);
      fill(context, ink[series.colour], left, above, width, below - above);
    }
    if (bar === pointed) fill(context, `${ink.text}28`, left - 1, plot.top, width + 2, plot.height);
    if (bar.item === chart.selected)
      write(context, "▼", left + width / 2, plot.top - 5, { colour: ink.text, size: 10 });
  }
  drawXAxis(context, ink, chart, layout);
  if (chart.series.length > 1) drawKey(context, ink, chart, plot);
}
