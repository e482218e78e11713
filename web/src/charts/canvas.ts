import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { fontFamily, type Ink, lightInk } from "../theme";

export type Context = CanvasRenderingContext2D;
export type Draw = (context: Context, ink: Ink) => void;

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Sizes and clears the canvas. Drawing on the result is in CSS pixels. */
export function prepare(canvas: HTMLCanvasElement, width: number, height: number, ratio = devicePixelRatio): Context {
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d") as Context;
  context.scale(ratio, ratio);
  return context;
}

/** Moves a coordinate to the nearest edge between device pixels. */
export function snapper(context: Context): (coordinate: number) => number {
  const ratio = context.getTransform().a;
  return (coordinate) => Math.round(coordinate * ratio) / ratio;
}

export interface TextStyle {
  colour: string;
  align?: CanvasTextAlign;
  size?: number;
  bold?: boolean;
  /** Reading upwards. */
  turned?: boolean;
}

const fontOf = (size = 12, bold = false) => `${bold ? 600 : 400} ${size}px ${fontFamily}`;

/** `y` is the middle of the line. */
export function write(context: Context, text: string, x: number, y: number, style: TextStyle): void {
  context.save();
  context.translate(x, y);
  if (style.turned) context.rotate(-Math.PI / 2);
  context.font = fontOf(style.size, style.bold);
  context.fillStyle = style.colour;
  context.textAlign = style.align ?? "center";
  context.textBaseline = "middle";
  context.fillText(text, 0, 0);
  context.restore();
}

const ruler = document.createElement("canvas").getContext("2d") as Context;

export function widthOf(text: string, size?: number): number {
  ruler.font = fontOf(size);
  return ruler.measureText(text).width;
}

/** With an ellipsis in its middle if it is wider than `width`. */
export function shortened(text: string, width: number, size?: number): string {
  const excess = widthOf(text, size) / width;
  if (excess <= 1) return text;
  const kept = Math.max(1, Math.floor((text.length / excess - 2) / 2));
  return `${text.slice(0, kept)}…${text.slice(-kept)}`;
}

export function fill(context: Context, colour: string, left: number, top: number, width: number, height: number): void {
  context.fillStyle = colour;
  context.fillRect(left, top, width, height);
}

/** One pixel wide, just outside the box. */
export function outline(context: Context, colour: string, box: Box): void {
  context.strokeStyle = colour;
  context.lineWidth = 1;
  context.strokeRect(box.left - 0.5, box.top - 0.5, box.width + 1, box.height + 1);
}

export function clipped(context: Context, box: Box, draw: () => void): void {
  context.save();
  context.beginPath();
  context.rect(box.left, box.top, box.width, box.height);
  context.clip();
  draw();
  context.restore();
}

/** The element's width and the window's height; the first is 0 until the element exists. */
export function useRoom(element: RefObject<HTMLElement>): { width: number; windowHeight: number } {
  const [room, setRoom] = useState({ width: 0, windowHeight: innerHeight });
  useLayoutEffect(() => {
    const measure = () => setRoom({ width: element.current?.clientWidth ?? 0, windowHeight: innerHeight });
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    addEventListener("resize", measure);
    measure();
    return () => {
      observer.disconnect();
      removeEventListener("resize", measure);
    };
  }, [element]);
  return room;
}

/** Downloads the drawing under its title as a PNG for print: on white, and at three times the resolution. */
export function savePicture(title: string, width: number, height: number, draw: Draw, notes: string[] = []): void {
  const margin = 12;
  const titleHeight = 30 + 16 * notes.length;
  const canvas = document.createElement("canvas");
  const context = prepare(canvas, width + 2 * margin, height + titleHeight + 2 * margin, 3);
  fill(context, lightInk.card, 0, 0, canvas.width, canvas.height);
  const style = { colour: lightInk.text, align: "left", size: 15, bold: true } as const;
  write(context, shortened(title, 0.92 * width, style.size), margin, margin + 10, style);
  notes.forEach((note, line) => {
    write(context, shortened(note, width), margin, margin + 30 + 16 * line, { colour: lightInk.muted, align: "left" });
  });
  context.translate(margin, margin + titleHeight);
  draw(context, lightInk);
  const name = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  Object.assign(document.createElement("a"), {
    href: canvas.toDataURL(),
    download: `${name.slice(0, 8).join("-")}.png`,
  }).click();
}
