import type { Scale, TileView } from "../data/views";
import { colourOf } from "./scale";

/** A square of a map's cells, each of which is the largest of `cellSpan` by `cellSpan` pairs. */
export class Tile {
  private painted?: { scale: Scale; image: HTMLCanvasElement };
  readonly cells: number;
  readonly cellSpan: number;
  readonly isFlat: boolean;
  private readonly runs: number[];

  constructor(
    view: TileView,
    readonly x: number,
    readonly y: number,
    readonly span: number,
    level: number,
  ) {
    this.isFlat = "flat" in view;
    [this.cells, this.cellSpan, this.runs] =
      "flat" in view ? [1, span, [view.flat, 1]] : [view.cells, 2 ** level, view.runs];
  }

  holds(x: number, y: number): boolean {
    return x >= this.x && x < this.x + this.span && y >= this.y && y < this.y + this.span;
  }

  valueAt(x: number, y: number): number {
    let ahead = Math.floor((x - this.x) / this.cellSpan) * this.cells + Math.floor((y - this.y) / this.cellSpan);
    for (let run = 0; run < this.runs.length; run += 2) {
      ahead -= this.runs[run + 1] ?? 0;
      if (ahead < 0) return this.runs[run] ?? 0;
    }
    return 0;
  }

  /** One pixel for each cell, clear if it is empty. */
  image(scale: Scale): HTMLCanvasElement {
    if (this.painted?.scale === scale) return this.painted.image;
    const { cells, runs } = this;
    const pixels = new ImageData(cells, cells);
    const words = new DataView(pixels.data.buffer);
    for (let run = 0, cell = 0; run < runs.length; run += 2) {
      const pixel = runs[run] ? (colourOf(scale, runs[run] ?? 0) << 8) | 255 : 0;
      for (const end = cell + (runs[run + 1] ?? 0); cell < end; cell++) {
        words.setInt32(4 * ((cell % cells) * cells + Math.floor(cell / cells)), pixel);
      }
    }
    const image = Object.assign(document.createElement("canvas"), { width: cells, height: cells });
    image.getContext("2d")?.putImageData(pixels, 0, 0);
    this.painted = { scale, image };
    return image;
  }
}
