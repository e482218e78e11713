import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Column {
  title: string;
  /** Figures go to the right, and text to the left. */
  kind?: "text" | "meter";
  cell(row: number): ComponentChildren;
}

interface Props {
  label: string;
  columns: Column[];
  count: number;
  /** Scrolls beyond so many rows, and then makes only those in sight. Each must be one line. */
  visibleRows?: number;
  selected?: number;
  onPick?(row: number): void;
}

const rowHeight = 28;

export function Table({ label, columns, count, visibleRows = count, selected = -1, onPick }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const scrolls = count > visibleRows;
  const first = Math.max(0, Math.min(count - visibleRows, Math.floor(scrolled / rowHeight)) - 4);
  const end = Math.min(count, first + visibleRows + 10);

  useLayoutEffect(() => {
    if (!frame.current || selected < 0) return;
    const [least, most] = [(selected + 1 - visibleRows) * rowHeight, selected * rowHeight];
    frame.current.scrollTop = Math.max(least, Math.min(most, frame.current.scrollTop));
  }, [selected, visibleRows]);

  const onKeyDown = (event: KeyboardEvent) => {
    const target = { ArrowUp: selected - 1, ArrowDown: selected + 1 }[event.key];
    if (!onPick || target === undefined) return;
    event.preventDefault();
    onPick(Math.max(0, Math.min(count - 1, target)));
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it scrolls, and the arrow keys do what a click on a row does.
    <div
      class={scrolls ? "table scrolls" : "table"}
      ref={frame}
      tabIndex={scrolls || onPick ? 0 : undefined}
      style={scrolls ? { height: (visibleRows + 1) * rowHeight + 1 } : undefined}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <table aria-label={label} class={onPick ? "picks" : undefined}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} class={column.kind}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {first > 0 && <tr style={{ height: first * rowHeight }} />}
          {Array.from({ length: end - first }, (_, index) => first + index).map((row) => (
            <tr key={row} aria-current={row === selected} onClick={() => onPick?.(row)}>
              {columns.map((column) => (
                <td key={column.title} class={column.kind}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
          {end < count && <tr style={{ height: (count - end) * rowHeight }} />}
        </tbody>
      </table>
    </div>
  );
}
