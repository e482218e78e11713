export type TooltipRows = [name: string, value: string][];

/** Beside the point, on the side that has more of `room`. */
export function Tooltip({ x, y, room, rows }: { x: number; y: number; room: number; rows: TooltipRows }) {
  const side = x < room / 2 ? { left: x + 16 } : { right: `calc(100% - ${x - 16}px)` };
  return (
    <div class="tooltip" role="tooltip" aria-live="polite" style={{ top: y + 12, ...side }}>
      {rows.map(([name, value]) => (
        <div key={name}>
          <span class="muted">{name}</span> <span>{value}</span>
        </div>
      ))}
    </div>
  );
}
