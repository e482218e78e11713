import type { Box } from "../charts/canvas";
import type { Place } from "./film";
import type { Lesson } from "./views";

/** A row is one rank's memory, across the three buffers. */
export interface StageLayout {
  width: number;
  height: number;
  panels: Box[];
  cell: { width: number; height: number };
  digitHeight: number;
  /** Whether the ring and the matrix are below the buffers rather than beside them. */
  isNarrow: boolean;
  ring: Box;
  matrix: Box;
}

export const labelWidth = 34;
export const indexHeight = 18;

/** `digitRows` may be more than the lesson needs, so that two stages line up. */
export function layOutStage({ ranks }: Lesson, digitRows: number, width: number, windowHeight: number): StageLayout {
  const isNarrow = width < 1000;
  const side = isNarrow ? Math.min(180, (width - 80) / 2) : Math.min(250, width / 6.4);
  const gap = isNarrow ? 28 : 40;
  const room = (width - labelWidth - 2 * gap - (isNarrow ? 2 : side + 62)) / 3;
  // Whole pixels keep cells alike, unless that would waste much of the room.
  const whole = (size: number) => (size - Math.floor(size) < 0.12 * size ? Math.floor(size) : size);
  const cellWidth = whole(room / ranks);
  const tallest = isNarrow ? 260 : Math.max(260, Math.min(640, windowHeight - 470));
  const cell = {
    width: cellWidth,
    height: whole(Math.min(Math.max(1.25 * cellWidth, (isNarrow ? 200 : 400) / ranks), tallest / ranks)),
  };
  const cellsHigh = ranks * cell.height;
  const digitHeight = cellWidth < 12 ? 11 : 17;
  const top = 26 + digitRows * digitHeight + indexHeight;
  const panels = [0, 1, 2].map((buffer) => ({
    left: Math.round(labelWidth + buffer * (room + gap) + (room - ranks * cellWidth) / 2),
    top,
    width: ranks * cellWidth,
    height: cellsHigh,
  }));
  const square = (left: number, above: number, size: number) => ({
    left: Math.round(left),
    top: Math.round(above),
    width: Math.round(size),
    height: Math.round(size),
  });
  const below = top + cellsHigh + 34;
  const ring = isNarrow ? square(width / 2 - side - 30, below + 18, side) : square(width - side, 24, side);
  const matrix = isNarrow
    ? square(width / 2 + 40, below + 38, side - 20)
    : square(width - side + 14, ring.top + side + 50, side - 20);
  const height = Math.ceil(Math.max(top + cellsHigh + 26, matrix.top + matrix.height + 4));
  return { width, height, panels, cell, digitHeight, isNarrow, ring, matrix };
}

export function cellOf({ panels, cell }: StageLayout, { buffer, rank, index }: Place): Box {
  const panel = panels[buffer] as Box;
  return { left: panel.left + index * cell.width, top: panel.top + rank * cell.height, ...cell };
}
