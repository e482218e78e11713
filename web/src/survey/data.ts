// survey.json, as docs/survey.md describes it.
import type { CurvePoint } from "../charts/curve_drawing";
import { formatBytes, unknown } from "../format";

export type Amount = number | null;

export interface Spread {
  samples: number;
  p5: Amount;
  median: Amount;
  p99: Amount;
}

export interface SurveyCurve {
  measure: string;
  scope: string;
  load: string;
  ranks: number;
  points: (Spread & { bytes: number })[];
}

export interface Pairing {
  kind: string;
  number: number;
  pairs: number;
  message_bytes: number;
  bytes_per_s: Spread;
  slowest_from: string;
  slowest_to: string;
  slowest_bytes_per_s: number;
}

export type LinkFit = Record<"latency_ns" | "bytes_per_s" | "node_bytes_per_s", Amount>;
export type Layer = "latency_ns" | "bytes_per_s";

export interface Survey {
  name: string;
  date: string;
  library: string;
  processor: string;
  system: string;
  settings: { name: string; value: string }[];
  ranks: number;
  time_ns: number;
  complete: boolean;
  findings: { kind: string; message: string }[];
  notes: string[];
  within_node: LinkFit;
  between_nodes: LinkFit;
  nodes: ({ name: string; ranks: number } & Record<Layer, Spread>)[];
  curves: SurveyCurve[];
  pairings: Pairing[];
  map: { message_bytes: Amount } & Record<Layer, Amount[][]>;
}

declare module "../data/views" {
  interface Views {
    surveys: Survey[];
    survey_palette: { colours: number[] };
  }
}

export const formatSpeed = (bytesPerS: Amount) => (bytesPerS ? `${formatBytes(bytesPerS)}/s` : unknown);

/** None if it was not measured. */
export const pointAt = (x: number, { p5, median, p99 }: Spread): CurvePoint[] =>
  median ? [{ x, y: median, low: p5 ?? median, high: p99 ?? median }] : [];
