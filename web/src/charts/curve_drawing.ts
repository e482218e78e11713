import { type Ink, lightInk } from "../theme";
import { type Box, type Context, clipped, fill, shortened, widthOf, write } from "./canvas";
import { type Axis, type Scale, scaleOf, scaleOfNames } from "./curve_axes";

export interface CurvePoint {
  x: number;
  y: number;
  /** The band around it. */
  low?: number;
  high?: number;
}

export interface Curve {
  name: string;
  /** By rising `x`. */
  points: CurvePoint[];
  /** Chooses colour, marker and dashes, so that a curve can look the same in several charts. By default its place. */
  look?: number;
  /** Chooses other dashes than its look's. */
  dashes?: number;
  /** Markers with no line, and whiskers for the band. */
  isScattered?: boolean;
}

export interface CurveChart {
  title: string;
  x: Axis;
  y: Axis;
  curves: Curve[];
  /** Upright lines, as for crossovers. */
  marks?: { x: number; label: string }[];
  /** Level lines, for values to compare with. */
  levels?: { y: number; label: string }[];
}

export interface CurveLayout {
  plot: Box;
  x: Scale;
  y: Scale;
  /** Every x that has a point, rising. */
  stops: number[];
  key: { name: string; left: number; top: number }[];
}

const lightColours = ["#2f6cb8", "#d9730d", "#1d8a7c", "#b8336a", "#6f56b5", "#7d6b1f", "#3fa0cf", "#4a5160"];
const darkColours = ["#6aa3ec", "#f0a64a", "#4cc2b3", "#ee7fae", "#ab97ea", "#c9b65a", "#8fd3f4", "#c3c9d4"];
const dashPatterns = [[], [7, 4], [2, 3], [9, 3, 2, 3], [4, 4], [13, 4]];
/** Each a regular polygon, or a star if every second corner is drawn in. */
const markers = [
  { corners: 16, turn: 0, radius: 3 },
  { corners: 4, turn: 0.125, radius: 3.8 },
  { corners: 3, turn: 0, radius: 4.4 },
  { corners: 4, turn: 0, radius: 4 },
  { corners: 3, turn: 0.5, radius: 4.4 },
  { corners: 8, turn: 0.125, radius: 5, inner: 0.35 },
  { corners: 10, turn: 0, radius: 5, inner: 0.45 },
] as const;
const keyLineHeight = 18;
const sampleWidth = 28;

export const colourOfLook = (ink: Ink, look: number) =>
  (ink === lightInk ? lightColours : darkColours)[look % lightColours.length] ?? ink.main;

export const xOf = ({ plot, x }: CurveLayout, value: number) => plot.left + x.share(value) * plot.width;
// A band that reaches 0 on a logarithmic axis ends below the plot.
const yOf = ({ plot, y }: CurveLayout, value: number) => plot.top + (1 - Math.max(-1, y.share(value))) * plot.height;

const shownPoints = (chart: CurveChart, curve: Curve) =>
  curve.points.filter(({ x, y }) => (x > 0 || !chart.x.log) && (y > 0 || !chart.y.log));

export function layOutCurves(chart: CurveChart, width: number, height: number): CurveLayout {
  const left = 84;
  const at = { left, top: 10 };
  const key = chart.curves.map((curve) => {
    const name = shortened(curve.name, Math.max(60, width - left - sampleWidth - 12));
    const room = sampleWidth + 6 + widthOf(name);
    if (at.left > left && at.left + room > width) Object.assign(at, { left, top: at.top + keyLineHeight });
    const entry = { name, ...at };
    at.left += room + 16;
    return entry;
  });
  const top = at.top + 16;
  const plot = { left, top, width: Math.max(10, width - left - 14), height: Math.max(10, height - top - 42) };
  const points = chart.curves.flatMap((curve) => shownPoints(chart, curve));
  const stops = [...new Set(points.map(({ x }) => x))].sort((a, b) => a - b);
  const heights = [
    ...points.flatMap(({ y, low, high }) => [y, low ?? y, high ?? y]),
    ...(chart.levels ?? []).map(({ y }) => y),
  ];
  return {
    plot,
    stops,
    key,
    x: chart.x.names
      ? scaleOfNames(chart.x.names, plot.width)
      : scaleOf(chart.x, stops, Math.max(3, plot.width / 46), false),
    y: scaleOf(chart.y, heights, Math.max(3, plot.height / 24), true),
  };
}

type Place = readonly [x: number, y: number];

function trace(context: Context, places: Place[]): void {
  context.beginPath();
  for (const [x, y] of places) context.lineTo(x, y);
}

function stroke(context: Context, colour: string, places: Place[], dashes: number, width = 1.6): void {
  context.save();
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  context.setLineDash(dashPatterns[dashes % dashPatterns.length] ?? []);
  trace(context, places);
  context.stroke();
  context.restore();
}

function drawMarker(context: Context, colour: string, look: number, [x, y]: Place, zoom = 1): void {
  const marker = markers[look % markers.length] ?? markers[0];
  const corner = (_: unknown, index: number): Place => {
    const angle = 2 * Math.PI * (index / marker.corners + marker.turn);
    const radius = zoom * marker.radius * (index % 2 && "inner" in marker ? marker.inner : 1);
    return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
  };
  trace(context, Array.from({ length: marker.corners }, corner));
  context.fillStyle = colour;
  context.fill();
}

function drawFrame(context: Context, ink: Ink, chart: CurveChart, layout: CurveLayout): void {
  const { plot } = layout;
  const bottom = plot.top + plot.height;
  for (const { value, label } of layout.y.ticks) {
    const y = Math.round(yOf(layout, value));
    fill(context, ink.line, plot.left, y, plot.width, 1);
    write(context, label, plot.left - 7, y, { colour: ink.muted, align: "right", size: 11 });
  }
  for (const { value, label } of layout.x.ticks) {
    const x = Math.round(xOf(layout, value) - 0.5);
    fill(context, `${ink.line}70`, x, plot.top, 1, plot.height);
    fill(context, ink.frame, x, bottom, 1, 4);
    const middle = Math.min(x, plot.left + plot.width + 13 - widthOf(label, 11) / 2);
    write(context, label, middle, bottom + 13, { colour: ink.muted, size: 11 });
  }
  fill(context, ink.frame, plot.left, bottom, plot.width, 1);
  write(context, chart.x.title, plot.left + plot.width / 2, bottom + 32, { colour: ink.muted });
  write(context, chart.y.title, 8, plot.top + plot.height / 2, { colour: ink.muted, turned: true });
}

function drawGuides(context: Context, ink: Ink, chart: CurveChart, layout: CurveLayout): void {
  const { plot } = layout;
  const style = { colour: ink.text, size: 11 };
  for (const mark of chart.marks ?? []) {
    const x = Math.round(xOf(layout, mark.x)) - 0.5;
    stroke(
      context,
      ink.frame,
      [
        [x, plot.top],
        [x, plot.top + plot.height],
      ],
      4,
      1,
    );
    write(context, mark.label, x - 8, plot.top + 4, { ...style, align: "right", turned: true });
  }
  for (const level of chart.levels ?? []) {
    const y = Math.round(yOf(layout, level.y)) + 0.5;
    stroke(
      context,
      ink.frame,
      [
        [plot.left, y],
        [plot.left + plot.width, y],
      ],
      4,
      1,
    );
    write(context, level.label, plot.left + plot.width - 2, y < plot.top + 16 ? y + 9 : y - 8, {
      ...style,
      align: "right",
    });
  }
}

function drawBand(context: Context, colour: string, curve: Curve, points: CurvePoint[], layout: CurveLayout): void {
  const edge = (side: "low" | "high") =>
    points.map((point): Place => [xOf(layout, point.x), yOf(layout, point[side] ?? point.y)]);
  const [lows, highs] = [edge("low"), edge("high")];
  if (curve.isScattered || points.length === 1) {
    for (const [index, low] of lows.entries()) stroke(context, `${colour}70`, [low, highs[index] ?? low], 0);
    return;
  }
  trace(context, [...highs, ...lows.reverse()]);
  context.fillStyle = `${colour}24`;
  context.fill();
}

/** `pointed` is one of the layout's stops. */
export function drawCurves(context: Context, ink: Ink, chart: CurveChart, layout: CurveLayout, pointed?: number): void {
  const { plot } = layout;
  const curves = chart.curves.map((curve, index) => {
    const look = curve.look ?? index;
    return {
      curve,
      look,
      colour: colourOfLook(ink, look),
      dashes: curve.dashes ?? look,
      points: shownPoints(chart, curve),
    };
  });
  drawFrame(context, ink, chart, layout);
  clipped(context, plot, () => {
    for (const { curve, colour, points } of curves) drawBand(context, colour, curve, points, layout);
    drawGuides(context, ink, chart, layout);
    if (pointed !== undefined) fill(context, ink.frame, xOf(layout, pointed) - 0.5, plot.top, 1, plot.height);
  });
  for (const [index, { curve, look, colour, dashes, points }] of curves.entries()) {
    const placeOf = (point: CurvePoint): Place => [xOf(layout, point.x), yOf(layout, point.y)];
    const { name, left, top } = layout.key[index] ?? { name: "", left: 0, top: 0 };
    if (!curve.isScattered) {
      stroke(context, colour, points.map(placeOf), dashes);
      stroke(
        context,
        colour,
        [
          [left, top],
          [left + sampleWidth, top],
        ],
        dashes,
      );
    }
    const zoom = points.length > plot.width / 8 ? 0.6 : 1;
    for (const point of points) drawMarker(context, colour, look, placeOf(point), point.x === pointed ? 1.5 : zoom);
    drawMarker(context, colour, look, [left + sampleWidth / 2, top]);
    write(context, name, left + sampleWidth + 6, top + 0.5, { colour: ink.text, align: "left" });
  }
}
