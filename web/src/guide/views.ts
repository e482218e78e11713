// The views that src/guide writes.
import type { Maybe } from "../data/views";

/** What the controls may ask for: less in an offline file than from a server. */
export interface Offer {
  animated_ranks: number[];
  animated_radices: number[];
  charted_ranks: number[];
  modelled_ranks: number[];
  settings: Record<Setting, { usual: number; values: number[] }>;
  copy_bytes_per_s: number;
  node_latency_ns: number;
  patterns: number;
  /** How many of the profile's patterns have a forecast. */
  forecasts: number;
}

export type Setting = "latency_ns" | "overhead_ns" | "bandwidth_mb" | "per_node";

export interface Step {
  sentence: string;
  round: number;
  digit: number;
  sends_sizes: boolean;
  moves: [slot: number, arrives: boolean][];
  /** By sender. */
  peers: number[];
  bytes: number[];
}

export interface Lesson {
  title: string;
  summary: string;
  own_block: string;
  opening: string;
  closing: string;
  ranks: number;
  radix: number;
  forwards: boolean;
  skips_empty: boolean;
  uneven: boolean;
  steps: number;
  rounds: number;
  blocks_per_rank: number;
  in_place: boolean;
  /** The lowest first, with each slot's digit. */
  places: { weight: number; digits: number[] }[];
  /** By rank and slot. */
  send_index: number[][];
  receive_index: number[][];
  /** By origin and destination. */
  block_bytes: number[][];
  schedule: Step[];
  messages: number;
  largest_block_bytes: number;
  largest_message_bytes: number;
  most_sent_bytes: number;
  extra_bytes: number;
}

export interface Radix {
  radix: number;
  rounds: number;
  steps: number;
  blocks_per_rank: number;
}

export type SeriesName = "spread-out" | "pairwise" | "bruck" | "radix" | "sparse" | "shared";

export interface Costs {
  block_bytes: number[];
  by_ranks: {
    ranks: number;
    sentence: string;
    winners: SeriesName[];
    best_radix: number[];
    times_ns: Partial<Record<SeriesName, number[]>>;
  }[];
}

export interface Entrant extends Record<"time_ns" | "latency_ns" | "overhead_ns" | "transfer_ns" | "copy_ns", number> {
  series: SeriesName;
  title: string;
  wins: boolean;
}

export interface Forecast {
  id: number;
  calls: number;
  bytes_per_call: number;
  ranks: number;
  shape: string;
  entrants: Entrant[];
  failure: Maybe<string>;
}

declare module "../data/views" {
  interface Views {
    offer: Offer;
    lesson: Lesson;
    radices: { ranks: number; radices: Radix[] };
    costs: Costs;
    forecast: Forecast;
  }
}
