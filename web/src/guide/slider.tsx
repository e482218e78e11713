import { least } from "d3-array";
import type { Route } from "../route";

/** Of `values`, the nearest to the one in the address, or to `usual` if it has none. */
export function chosen(route: Route, name: string, values: number[], usual: number): number {
  const wanted = route.number(name) || usual;
  return least(values, (value) => Math.abs(value - wanted)) ?? usual;
}

interface Props {
  label: string;
  /** Rising. */
  values: number[];
  value: number;
  format?(value: number): string;
  onChange(value: number): void;
}

export function Slider({ label, values, value, format = String, onChange }: Props) {
  return (
    <div class="control slider">
      <span>{label}</span>
      {values.length > 1 && (
        <input
          type="range"
          aria-label={label}
          aria-valuetext={format(value)}
          max={values.length - 1}
          value={values.indexOf(value)}
          onInput={(event) => onChange(values[event.currentTarget.valueAsNumber] ?? value)}
        />
      )}
      <b style={{ minWidth: `${Math.max(...values.map((each) => format(each).length))}ch` }}>{format(value)}</b>
    </div>
  );
}
