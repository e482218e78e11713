import { ticks } from "d3-array";
import { byteUnits, formatBytes, formatCount, formatTime, timeUnits, type Units, unitFor } from "../format";
import { shortened, widthOf } from "./canvas";
import { indexTicks, quantityTicks, type Tick } from "./ticks";

/** Times are in nanoseconds, and rates in bytes a second. */
export type Measure = "bytes" | "time" | "count" | "rate" | "ratio";

export interface Axis {
  title: string;
  measure: Measure;
  /** Values that are not above 0 are then left out. Otherwise a vertical axis starts at 0. */
  log?: boolean;
  /** The values are then places in this list. */
  names?: string[];
}

export const formatMeasure: Record<Measure, (value: number) => string> = {
  bytes: (value) => formatBytes(value).replace(/\.0+ /, " "),
  time: formatTime,
  count: formatCount,
  rate: (value) => `${formatBytes(value)}/s`,
  ratio: (value) => `${value.toFixed(2)}×`,
};

export interface Scale {
  ticks: Tick[];
  /** From 0 to 1 along the axis. */
  share(value: number): number;
}

function inUnit(value: number, units: Units, suffix = ""): Tick {
  const [name, size] = unitFor(value, units);
  return { value, label: `${Number((value / size).toPrecision(4))} ${name}${suffix}` };
}

function linearTicks(measure: Measure, from: number, to: number, most: number): Tick[] {
  if (measure === "ratio") return ticks(from, to, most).map((value) => ({ value, label: `${value}×` }));
  if (measure !== "rate") return quantityTicks(measure, from, to, most);
  return quantityTicks("bytes", from, to, most).map(({ value, label }) => ({
    value,
    label: value === 0 ? label : `${label}/s`,
  }));
}

const powers = (base: number, first: number, count: number) =>
  Array.from({ length: count }, (_, index) => base ** (first + index));

/** Sets of round values, from the densest to the sparsest. */
function logLadders(measure: Measure): Tick[][] {
  if (measure === "bytes" || measure === "count") {
    const tick = (value: number) =>
      measure === "bytes" ? inUnit(value, byteUnits) : { value, label: formatCount(value) };
    return [2, 4, 32, 1024].map((base) => powers(base, 0, 50).map(tick));
  }
  const decades = {
    time: powers(10, 0, 11),
    ratio: powers(10, -3, 8),
    rate: powers(1024, 0, 6).flatMap((unit) => [unit, 10 * unit, 100 * unit]),
  }[measure];
  const tick = (value: number) =>
    measure === "ratio"
      ? { value, label: `${Number(value.toPrecision(3))}×` }
      : inUnit(value, measure === "time" ? timeUnits : byteUnits, measure === "rate" ? "/s" : "");
  const ladders = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((digits) =>
    decades.flatMap((decade) => digits.map((digit) => tick(digit * decade))),
  );
  return [...ladders, decades.filter((_, index) => index % 3 === 0).map(tick)];
}

export function scaleOfNames(names: string[], length: number): Scale {
  const labels = names.map((name) => shortened(name, 130, 11));
  const room = 8 + Math.max(...labels.map((label) => widthOf(label, 11)));
  return {
    ticks: indexTicks(0, names.length, length / room).map((value) => ({ value, label: labels[value] ?? "" })),
    share: (value) => (value + 0.5) / names.length,
  };
}

/** Holds `values` with a margin, and has at most about `most` ticks. */
export function scaleOf(axis: Axis, values: number[], most: number, startsAtZero: boolean): Scale {
  const [warp, unwarp] = axis.log ? [Math.log, Math.exp] : [Number, Number];
  const warped = values.map((value) => warp(value)).filter(Number.isFinite);
  const isPinned = startsAtZero && !axis.log;
  const least = warped.reduce((a, b) => Math.min(a, b), isPinned ? 0 : (warped[0] ?? 0));
  const largest = warped.reduce((a, b) => Math.max(a, b), least);
  const margin = axis.log
    ? Math.max(0.03 * (largest - least), 0.5 - (largest - least) / 2)
    : 0.04 * (largest - least) || 1;
  const [from, to] = [isPinned ? 0 : least - margin, largest + margin];
  const within = (all: Tick[]) => all.filter(({ value }) => value >= unwarp(from) && value <= unwarp(to));
  const ladders = axis.log ? logLadders(axis.measure).map(within) : [linearTicks(axis.measure, from, to, 0.8 * most)];
  return {
    ticks: ladders.find((ladder) => ladder.length <= most) ?? ladders.at(-1) ?? [],
    share: (value) => (warp(value) - from) / (to - from),
  };
}
