/** The square of a map that is in sight, in places: ranks or hosts. */
export interface Viewport {
  x: number;
  y: number;
  span: number;
}

export const leastSpan = (size: number) => Math.min(size, 4);

function clampViewport({ x, y, span }: Viewport, size: number): Viewport {
  const fitting = Math.max(leastSpan(size), Math.min(size, span));
  const within = (corner: number) => Math.max(0, Math.min(size - fitting, corner));
  return { x: within(x), y: within(y), span: fitting };
}

/** The whole map unless the text is "x,y,span". */
export function parseViewport(text: string, size: number): Viewport {
  const [x = 0, y = 0, span = size] = /^[\d.]+,[\d.]+,[\d.]+$/.test(text)
    ? text.split(",").map((part) => Number(part) || 0)
    : [];
  return clampViewport({ x, y, span }, size);
}

export function formatViewport({ x, y, span }: Viewport, size: number): string {
  return span >= size ? "" : [x, y, span].map((part) => Number(part.toFixed(2))).join(",");
}

/** Keeps the place (x, y) where it is. */
export function zoomed(view: Viewport, factor: number, x: number, y: number, size: number): Viewport {
  const { span } = clampViewport({ ...view, span: view.span / factor }, size);
  const shrink = span / view.span;
  return clampViewport({ x: x - (x - view.x) * shrink, y: y - (y - view.y) * shrink, span }, size);
}

/** Moves as little as brings the place (x, y) into sight. */
export function showing(view: Viewport, x: number, y: number): Viewport {
  const moved = (corner: number, place: number) => Math.min(place, Math.max(corner, place + 1 - view.span));
  return { x: moved(view.x, x), y: moved(view.y, y), span: view.span };
}
