import { type Box, widthOf } from "../charts/canvas";
import type { Scale } from "../data/views";
import type { Places } from "./map_data";

/** The map is at the top left; hosts and then totals go along its right and bottom edges, and the legend after
 * them or, in a narrow window, below. */
export interface MapLayout {
  width: number;
  height: number;
  plot: Box;
  /** The room for a label on the left, and above if `turnsLabels`. */
  labelWidth: number;
  turnsLabels: boolean;
  hostBand: number;
  totalsDepth: number;
  barNote: { x: number; y: number };
  legend: Box;
}

export const titleBand = 22;
export const bandGap = 4;
const legendGap = 26;
const leastSide = 200;

export function layOutMap(places: Places, scale: Scale, width: number, maxHeight: number): MapLayout {
  const size = places.axes.sent.length;
  const sampled = places.byHost ? places.hosts.slice(0, 64).map(({ name }) => name) : [places.label(size - 1)];
  const labelWidth = Math.ceil(Math.min(120, Math.max(...sampled.map((label) => widthOf(label, 11)))));
  const hostBand = places.hasHostNames && !places.byHost ? 18 + bandGap : 0;
  const totalsDepth = width < 700 ? 34 : 44;
  const legendLabels = Math.ceil(Math.max(78, ...scale.ticks.map(({ label }) => widthOf(label, 11) + 10)));
  const left = titleBand + labelWidth + 10;
  const beside = bandGap + hostBand + totalsDepth;
  const besideLegend = width - left - beside - legendGap - 14 - legendLabels;
  const isLegendBelow = besideLegend < leastSide;
  const widest = isLegendBelow ? width - left - beside - 20 : besideLegend;
  const turnsLabels = places.byHost && Math.min(widest, maxHeight - 140) / size < labelWidth + 8;
  const top = titleBand + (turnsLabels ? labelWidth + 10 : 20);

  let side = Math.max(leastSide, Math.floor(Math.min(widest, maxHeight - top - beside - 4, 110 * Math.max(size, 3))));
  // Cells of equal size, if that costs little.
  if (side % size <= (side < 3 * size ? 0.12 : 0.04) * side) side -= side % size;
  const [right, bottom] = [left + side + beside, top + side + beside];
  const legend = isLegendBelow
    ? { left, top: bottom + 56, width: 14, height: 150 }
    : { left: right + legendGap, top: top + 22, width: 14, height: Math.min(side - 52, 330) };
  return {
    width: isLegendBelow ? right + 20 : legend.left + legend.width + legendLabels,
    height: isLegendBelow ? legend.top + legend.height + 34 : bottom + 4,
    barNote: isLegendBelow ? { x: left, y: bottom + 12 } : { x: left + side + 8, y: bottom - 6 },
    plot: { left, top, width: side, height: side },
    labelWidth,
    turnsLabels,
    hostBand,
    totalsDepth,
    legend,
  };
}
