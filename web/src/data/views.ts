// The views that src/view writes, by name. null is a figure that was not measured.

export type Maybe<T = number> = T | null;

export interface Cost {
  operation: string;
  calls: number;
  bytes: Maybe;
  rank_time_ns: Maybe;
  rank_wait_ns: Maybe;
  time_share: Maybe;
}

export interface Finding {
  kind: string;
  severity: "error" | "warning";
  message: string;
  count: number;
  sides: { ranks: string; action: string; stack: string[] }[];
}

export interface Run {
  name: string;
  ranks: number;
  complete: boolean;
  command_line: string;
  mpi_library: string;
  job_id: string;
  started: Maybe<string>;
  elapsed_ns: Maybe;
  collective_share: Maybe;
  clock_sentence: string;
  recorded_only: Maybe<string>;
  shown_only: Maybe<string>;
  host_names: string[];
  /** Without a domain that all share. */
  short_host_names: string[];
  host_of_rank: Maybe[];
  known: { bytes: boolean; durations: boolean; waits: boolean; timestamps: boolean; separate_waits: boolean };
  point_to_point_bytes: Maybe;
  time: Record<"in_calls_ns" | "waiting_ns" | "transfer_ns" | "nonblocking_ns" | "rest_ns", Maybe>;
  calls: number;
  bytes: Maybe;
  pattern_count: number;
  operations: Cost[];
  /** Empty unless the run had `--algorithm`. */
  algorithms: { operation: string; algorithm: string; calls: number }[];
  call_site_count: number;
  call_sites: (Cost & { id: number; frames: string[] })[];
  filters: Filters;
  checked: boolean;
  errors: number;
  warnings: number;
  advice: { kind: string; message: string; evidence: string }[];
}

export interface Filters {
  complete: boolean;
  combinations: { op: string; comm: number; site: number; all_to_all: boolean }[];
  /** For a filter's query, "?comm=1&site=2", one with fewer conditions that lets the same calls through. */
  simplest: Record<string, string>;
  communicators: { id: number; label: string }[];
  sites: { id: number; label: string }[];
}

export interface Pattern {
  id: number;
  calls: number;
  bytes: number;
  bytes_per_call: number;
  ranks: number;
  members: string;
  nonzero_pairs: number;
  shape: string;
  min_message_bytes: number;
  max_message_bytes: number;
  time_ns: Maybe;
  rank_time_ns: Maybe;
  operations: string[];
  algorithms?: string[];
}

export interface Patterns {
  count: number;
  calls: number;
  bytes: Maybe;
  time_ns: Maybe;
  patterns: Pattern[];
}

export interface MapShape {
  size: number;
  by_host: boolean;
  tile_cells: number;
  top_level: number;
}

export interface Axes {
  /** The world rank at each place, unless that is the place's own number. */
  ranks: Maybe<number[]>;
  hosts: [places: number, host: Maybe][];
  bytes: number;
  sent: number[];
  received: number[];
}

/** One value for all its pairs, or a value and a length for each run of its cells, sender after sender. */
export type TileView = { flat: number } | { cells: number; runs: number[] };

export interface Scale {
  colours: number[];
  edges: number[];
  ticks: { position: number; label: string }[];
}

export type Scales = Record<"decades" | "linear" | "log" | "quantile" | "fitted_linear" | "fitted_log", Scale>;

/** Durations and waits are the longest of any rank. */
export interface CallColumns {
  count: number;
  id: number[];
  operation: string[];
  pattern: number[];
  site: number[];
  ranks: number[];
  bytes: Maybe[];
  start_ns: Maybe[];
  duration_ns: Maybe[];
  wait_ns: Maybe[];
}

export interface Call {
  id: number;
  kind: number;
  duration_ns: Maybe[];
  wait_ns: Maybe[];
}

export interface Kind {
  operation: string;
  pattern: number;
  site: number;
  members: string;
  algorithm: Maybe<string>;
  partial: boolean;
  root: Maybe;
  bytes: Maybe;
  counts_per_page: number;
  ranks: number[];
  sent: number[];
  received: number[];
  stack: string[];
  other_stack_count: number;
  other_stacks: { ranks: string; stack: string[] }[];
}

export interface CountSide {
  type_bytes: number;
  runs: [begin: number, end: number, count: number][];
}

export interface Ranks {
  hosts: { ranks: string; on_node: number; sent_off_node: number; received_off_node: number }[];
  sent: number[];
  received: number[];
  sent_on_node: number[];
  received_on_node: number[];
  unplaced_bytes: number;
  time_ns: Maybe[];
  wait_ns: Maybe[];
  times_last: Maybe[];
  rank_wait_caused_ns: number[];
  late: { rank: number; calls: number; share: number }[];
  sizes: { from_bytes: number; messages: number; bytes: number }[];
}

export type LayoutCost = Record<
  | "bottleneck_bytes"
  | "all_to_all_bytes"
  | "other_collective_bytes"
  | "point_to_point_bytes"
  | "off_node_bytes"
  | "side_by_side_bytes"
  | "cross_socket_bytes",
  number
> & {
  /** Only with a survey. */
  predicted_ns?: number;
};

export interface Plan extends Record<"before" | "after", LayoutCost> {
  hosts: ({ name: string } & Record<
    "before" | "after",
    Record<"on_node_bytes" | "sent_off_node_bytes" | "received_off_node_bytes", number>
  >)[];
  hurried: boolean;
  moves_ranks: boolean;
  gain_sentence: string;
  saving_sentence: string;
  caveats: string[];
}

export interface Views {
  run: Run;
  patterns: Patterns;
  pattern: Pattern;
  map: MapShape;
  axes: Axes;
  scales: Scales;
  tile: TileView;
  calls: CallColumns & { per_page: number };
  timeline: CallColumns & { page: number[] };
  call: Call;
  kind: Kind;
  counts: { rows: { send: CountSide; receive: CountSide }[] };
  ranks: Ranks;
  findings: { findings: Finding[] };
  placement: Plan | { failure: string };
  left_out: { sentences: string[] };
}
