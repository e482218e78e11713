import { type Context, clipped, fill, outline, shortened, snapper, widthOf, write } from "../charts/canvas";
import { largest } from "../charts/series";
import { indexTicks } from "../charts/ticks";
import type { Scale } from "../data/views";
import { formatBytes } from "../format";
import type { Ink } from "../theme";
import { bandGap, type MapLayout, titleBand } from "./layout";
import type { Places } from "./map_data";
import { type Cover, cellAt, paintCover } from "./pyramid";
import { colourOf, cssColour, emptyColour, isDark } from "./scale";
import type { Viewport } from "./viewport";

export interface MapScene {
  layout: MapLayout;
  places: Places;
  cover: Cover;
  scale: Scale;
  view: Viewport;
  legendTitle: string;
  longestBar?: number;
}

/** One axis. Drawing along it and across it is the same for both, but for the order of the coordinates. */
class Side {
  readonly start: number;
  readonly length: number;
  readonly first: number;
  readonly perPlace: number;
  /** Across: where the map begins and ends. */
  readonly near: number;
  readonly far: number;
  private readonly snap: (coordinate: number) => number;

  constructor(
    readonly context: Context,
    readonly isX: boolean,
    { layout: { plot }, view }: MapScene,
  ) {
    [this.start, this.near, this.first] = isX ? [plot.left, plot.top, view.x] : [plot.top, plot.left, view.y];
    this.length = plot.width;
    this.far = this.near + plot.width;
    this.perPlace = plot.width / view.span;
    this.snap = snapper(context);
  }

  get end(): number {
    return this.first + this.length / this.perPlace;
  }

  /** Held to the part in sight. */
  at(place: number): number {
    return this.snap(this.start + Math.max(0, Math.min(this.length, (place - this.first) * this.perPlace)));
  }

  fill(colour: string, along: number, length: number, across: number, depth: number): void {
    if (this.isX) fill(this.context, colour, along, across, length, depth);
    else fill(this.context, colour, across, along, depth, length);
  }

  /** Centred, and reading along the axis. */
  write(text: string, along: number, across: number, colour: string, size: number): void {
    const [x, y] = this.isX ? [along, across] : [across, along];
    write(this.context, text, x, y, { colour, size, turned: !this.isX });
  }
}

function drawLabels(side: Side, ink: Ink, { layout, places }: MapScene): void {
  const isUpright = !side.isX || layout.turnsLabels;
  const room = layout.turnsLabels ? 14 : layout.labelWidth + 8;
  const perHost = places.byHost || places.hosts.length < 2 ? 0 : (places.hosts[0]?.end ?? 0);
  const most = side.length / Math.max(room, places.byHost || side.perPlace >= room ? 0 : 48);
  for (const place of indexTicks(side.first - 0.5, side.end - 0.5, most, perHost)) {
    const along = side.at(place + 0.5);
    const label = shortened(places.label(place), layout.labelWidth + 2, 11);
    const style = { colour: ink.muted, size: 11 };
    side.fill(ink.frame, along - 1, 1, side.near - 5, 4);
    if (!side.isX) write(side.context, label, side.near - 8, along, { ...style, align: "right" });
    else if (isUpright) write(side.context, label, along, side.near - 8, { ...style, align: "left", turned: true });
    else write(side.context, label, along, side.near - 13, style);
  }
  const title = `${side.isX ? "Sender" : "Receiver"} ${places.byHost ? "host" : "rank"}`;
  side.write(title, side.start + side.length / 2, titleBand / 2 - 2, ink.text, 13);
}

function drawHosts(side: Side, ink: Ink, { layout, places }: MapScene): void {
  if (layout.hostBand === 0) return;
  const depth = layout.hostBand - bandGap;
  const inSight = places.hosts
    .map((host, index) => ({ ...host, index }))
    .filter(({ begin, end }) => end > side.first && begin < side.end);
  const pixelsEach = side.length / inSight.length;
  if (pixelsEach < 4) {
    side.write("zoom in to see hosts", side.start + side.length / 2, side.far + bandGap + depth / 2, ink.muted, 11);
    return;
  }
  for (const { begin, end, name, index } of inSight) {
    const [from, to] = [side.at(begin), side.at(end)];
    side.fill(`${ink.quiet}${index % 2 === 0 ? "55" : "99"}`, from, to - from, side.far + bandGap, depth);
    if (to - from >= Math.min(widthOf(name, 11) + 4, 70)) {
      side.write(
        shortened(name, to - from - 4, 11),
        (from + to) / 2,
        side.far + bandGap + depth / 2 + 0.5,
        ink.text,
        11,
      );
    }
  }
}

function drawHostLines(side: Side, { layout, places }: MapScene): void {
  const inSight = places.hosts.filter(({ begin }) => begin > side.first && begin < side.end);
  if (layout.hostBand === 0 || side.length < 12 * inSight.length) return;
  for (const { begin } of inSight) side.fill("#2f6cb8aa", side.at(begin) - 1, 1, side.near, side.length);
}

function drawTotals(side: Side, ink: Ink, { layout, places, longestBar = 0 }: MapScene): void {
  const totals = side.isX ? places.axes.sent : places.axes.received;
  const top = Math.max(longestBar, largest(places.axes.sent, places.axes.received));
  const base = side.far + bandGap + layout.hostBand;
  const gap = side.perPlace >= 5 ? Math.ceil(Math.max(side.perPlace * 0.08, (side.perPlace - 18) / 2)) : 0;
  const stride = Math.ceil(1 / side.perPlace);
  for (let place = Math.floor(side.first); place < side.end && top > 0; place += stride) {
    const total = Math.max(0, ...totals.slice(place, place + stride));
    const [from, to] = [side.at(place + gap / side.perPlace), side.at(place + stride - gap / side.perPlace)];
    if (total > 0 && to > from)
      side.fill(ink.frame, from, to - from, base, Math.max(1, (total / top) * layout.totalsDepth));
  }
  const style = { colour: ink.muted, size: 11, align: "left" } as const;
  if (side.isX) {
    write(side.context, "Sent", side.start + side.length + 8, base + 8, style);
    write(side.context, `Longest bar: ${formatBytes(top)}`, layout.barNote.x, layout.barNote.y, style);
  } else {
    write(side.context, "Received", base, side.start - 12, style);
  }
}

function drawLegend(context: Context, ink: Ink, { layout: { legend }, scale, legendTitle }: MapScene): void {
  const snap = snapper(context);
  const yOf = (position: number) => snap(legend.top + legend.height * (1 - position));
  const label = (text: string, y: number) =>
    write(context, text, legend.left + legend.width + 8, y, { colour: ink.muted, size: 11, align: "left" });
  scale.colours.forEach((colour, index) => {
    const top = yOf((index + 1) / scale.colours.length);
    fill(context, cssColour(colour), legend.left, top, legend.width, yOf(index / scale.colours.length) - top);
  });
  outline(context, ink.frame, legend);
  for (const tick of scale.ticks) {
    fill(context, ink.frame, legend.left + legend.width, yOf(tick.position) - 0.5, 5, 1);
    label(tick.label, yOf(tick.position));
  }
  const empty = { ...legend, top: legend.top + legend.height + 15, height: legend.width };
  fill(context, cssColour(emptyColour), empty.left, empty.top, empty.width, empty.height);
  outline(context, ink.frame, empty);
  label("0 B", empty.top + empty.height / 2);
  write(context, legendTitle, legend.left - 1, legend.top - 17, { colour: ink.text, align: "left" });
}

/** Lines between large cells, and their values in those that are larger still. */
function drawCellDetails(x: Side, y: Side, { cover, scale }: MapScene): void {
  if (x.perPlace < 12) return;
  for (const side of [x, y]) {
    for (let place = Math.floor(side.first) + 1; place < side.end; place++) {
      side.fill("#8888882a", side.at(place) - 1, 1, side.near, side.length);
    }
  }
  if (x.perPlace < 58) return;
  for (let sender = Math.floor(x.first); sender < x.end; sender++) {
    for (let receiver = Math.floor(y.first); receiver < y.end; receiver++) {
      const cell = cellAt(cover, sender, receiver);
      if (!cell?.bytes || cell.span > 1) continue;
      const middle = (side: Side, place: number) => side.start + (place + 0.5 - side.first) * side.perPlace;
      const colour = isDark(colourOf(scale, cell.bytes)) ? "#ffffff" : "#1b1f27";
      write(x.context, formatBytes(cell.bytes), middle(x, sender), middle(y, receiver), { colour, size: 11 });
    }
  }
}

export function drawMap(context: Context, ink: Ink, scene: MapScene): void {
  const { plot } = scene.layout;
  const [x, y] = [new Side(context, true, scene), new Side(context, false, scene)];
  const drawLines = () => {
    for (const side of [x, y]) drawHostLines(side, scene);
  };
  // On top, they would hide small cells.
  const areLinesOnTop = x.perPlace >= 4;
  paintCover(context, scene.cover, scene.scale, scene.view, plot, areLinesOnTop ? undefined : drawLines);
  if (areLinesOnTop) drawLines();
  clipped(context, plot, () => drawCellDetails(x, y, scene));
  for (const side of [x, y]) {
    drawLabels(side, ink, scene);
    drawHosts(side, ink, scene);
    drawTotals(side, ink, scene);
  }
  outline(context, ink.frame, plot);
  drawLegend(context, ink, scene);
}
