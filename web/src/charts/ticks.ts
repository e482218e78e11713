import { ticks } from "d3-array";
import { byteUnits, timeUnits, type Units, unitFor } from "../format";

export interface Tick {
  value: number;
  label: string;
}

export type Quantity = "bytes" | "time" | "count";

const countUnits: Units = [
  ["", 1],
  ["k", 1e3],
  ["M", 1e6],
  ["G", 1e9],
  ["T", 1e12],
];
const unitsOf = { bytes: byteUnits, time: timeUnits, count: countUnits };

/** About `count` round values, in one unit and with as many digits as tell them apart. */
export function quantityTicks(quantity: Quantity, from: number, to: number, count: number): Tick[] {
  const [name, size] = unitFor(to, unitsOf[quantity]);
  return ticks(from / size, to / size, count)
    .filter((value) => size > 1 || Number.isInteger(value))
    .map((value) => ({ value: value * size, label: value === 0 ? "0" : `${value} ${name}`.trim() }));
}

/** At most `most` whole numbers from `from` up to `to`. They are multiples of `unit`, such as a host's ranks, if that suits. */
export function indexTicks(from: number, to: number, most: number, unit = 0): number[] {
  const least = (to - from) / Math.max(1, most);
  const steps = [1, 2, 5].flatMap((digit) => Array.from({ length: 10 }, (_, power) => digit * 10 ** power));
  const ofUnit = Array.from({ length: 30 }, (_, power) => unit * 2 ** (power - 8)).filter(Number.isInteger);
  const smallest = (candidates: number[]) => Math.min(...candidates.filter((step) => step >= Math.max(1, least)));
  const step = smallest(ofUnit) <= 2 * smallest(steps) && least > 1 ? smallest(ofUnit) : smallest(steps);
  const found = [];
  for (let index = Math.max(0, Math.ceil(from / step)) * step; index < to; index += step) found.push(index);
  return found;
}
