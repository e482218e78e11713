import { type Box, type Context, clipped, fill, snapper } from "../charts/canvas";
import { Recent } from "../data/recent";
import { load } from "../data/source";
import type { MapShape, Scale } from "../data/views";
import type { Parameters } from "../route";
import { cssColour, emptyColour } from "./scale";
import { Tile } from "./tile";
import type { Viewport } from "./viewport";

/** The tiles that show a viewport, the finer ones last. */
export interface Cover {
  tiles: Tile[];
  /** Each settles when a finer tile has come. */
  awaited: Promise<void>[];
  /** Why a finer tile will not come. */
  failure?: string;
}

interface Slot {
  tile?: Tile;
  failure?: string;
  settled: Promise<void>;
}

/** A map at every level of detail. It loads tiles when they come into sight, from the coarse to the fine. */
export class Pyramid {
  private readonly slots = new Recent<Slot>(200);
  private readonly failed: string[] = [];

  constructor(
    private readonly query: Parameters,
    readonly shape: MapShape,
  ) {}

  /** Single pairs while each gets a pixel, and otherwise cells of at least `leastPixels`. */
  levelFor(view: Viewport, side: number, leastPixels: number): number {
    if (view.span <= side) return 0;
    return Math.min(this.shape.top_level, Math.ceil(Math.log2((leastPixels * view.span) / side)));
  }

  cover(view: Viewport, level: number): Cover {
    const cover: Cover = { tiles: [], awaited: [] };
    const singleTileLevel = Math.max(0, Math.ceil(Math.log2(this.shape.size / this.shape.tile_cells)));
    this.visit(cover, view, level, Math.max(level, singleTileLevel), 0, 0);
    return cover;
  }

  /** Asks again for tiles that failed, and settles when all that can come has. Fails if that is nothing. */
  async fetch(view: Viewport, level: number): Promise<Cover> {
    for (const key of this.failed.splice(0)) this.slots.forget(key);
    let cover = this.cover(view, level);
    for (; cover.awaited.length > 0; cover = this.cover(view, level)) await Promise.all(cover.awaited);
    if (cover.tiles.length === 0) throw new Error(cover.failure);
    return cover;
  }

  /** Returns whether the tile's part of the viewport is covered. */
  private visit(cover: Cover, view: Viewport, wanted: number, level: number, x: number, y: number): boolean {
    const span = this.shape.tile_cells * 2 ** level;
    const isInSight = (index: number, corner: number) =>
      index * span < Math.min(corner + view.span, this.shape.size) && (index + 1) * span > corner;
    if (!isInSight(x, view.x) || !isInSight(y, view.y)) return true;

    const { tile, failure, settled } = this.slot(level, x, y, span);
    if (!tile) {
      if (failure) cover.failure = failure;
      else cover.awaited.push(settled);
      return false;
    }
    const position = cover.tiles.length;
    const quarters =
      level === wanted || tile.isFlat
        ? [false]
        : [0, 1, 2, 3].map((quarter) =>
            this.visit(cover, view, wanted, level - 1, 2 * x + (quarter >> 1), 2 * y + (quarter & 1)),
          );
    if (quarters.includes(false)) cover.tiles.splice(position, 0, tile);
    return true;
  }

  private slot(level: number, x: number, y: number, span: number): Slot {
    const key = `${level} ${x} ${y}`;
    return this.slots.get(key, () => {
      const slot: Slot = {
        settled: load("tile", { ...this.query, level, x, y }).then(
          (view) => {
            slot.tile = new Tile(view, x * span, y * span, span, level);
          },
          (error: Error) => {
            slot.failure = error.message;
            this.failed.push(key);
          },
        ),
      };
      return slot;
    });
  }
}

/** What no tile covers is left as it was. `drawBeneath` shows through empty cells. */
export function paintCover(
  context: Context,
  cover: Cover,
  scale: Scale,
  view: Viewport,
  box: Box,
  drawBeneath?: () => void,
): void {
  const snap = snapper(context);
  const perPlace = box.width / view.span;
  clipped(context, box, () => {
    context.imageSmoothingEnabled = false;
    for (const tile of cover.tiles) {
      // Only the cells in sight, since a canvas loses precision on an image that is thousands of times too large.
      const along = (tileStart: number, viewStart: number, boxStart: number) => {
        const first = Math.max(0, Math.floor((viewStart - tileStart) / tile.cellSpan));
        const end = Math.min(tile.cells, Math.ceil((viewStart + view.span - tileStart) / tile.cellSpan));
        const pixelOf = (cell: number) => snap(boxStart + (tileStart + cell * tile.cellSpan - viewStart) * perPlace);
        return { first, cells: end - first, start: pixelOf(first), length: pixelOf(end) - pixelOf(first) };
      };
      const [x, y] = [along(tile.x, view.x, box.left), along(tile.y, view.y, box.top)];
      fill(context, cssColour(emptyColour), x.start, y.start, x.length, y.length);
      if (drawBeneath)
        clipped(context, { left: x.start, top: y.start, width: x.length, height: y.length }, drawBeneath);
      context.drawImage(tile.image(scale), x.first, y.first, x.cells, y.cells, x.start, y.start, x.length, y.length);
    }
  });
}

/** The pairs that one cell on the screen stands for. */
export interface Cell {
  x: number;
  y: number;
  span: number;
  bytes: number;
}

export function cellAt(cover: Cover, x: number, y: number): Cell | undefined {
  const tile = cover.tiles.filter((candidate) => candidate.holds(x, y)).at(-1);
  if (!tile) return undefined;
  const span = tile.isFlat ? 1 : tile.cellSpan;
  return { x: x - (x % span), y: y - (y % span), span, bytes: tile.valueAt(x, y) };
}
