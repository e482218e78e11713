// The page's one view is tune.json, which docs/tune.md describes.

export interface Gain {
  points: number;
  changed_points: number;
  checked_points: number;
  least_speed_up: number | null;
  mean_speed_up: number | null;
  most_speed_up: number | null;
}

export interface Band extends Gain {
  from_block_bytes: number;
  to_block_bytes: number | null;
  algorithm: string;
}

export interface Times {
  algorithm: string;
  own: boolean;
  samples: number;
  median_ns: number;
  p5_ns: number;
  p95_ns: number;
  ratio: number;
  ratio_low: number;
  ratio_high: number;
}

export interface Point {
  block_bytes: number;
  pattern: string;
  calls: number;
  times: Times[];
}

export interface Series {
  operation: string;
  ranks: number;
  bands: Band[];
  own_bands: Band[];
  points: Point[];
}

export interface Tuning {
  library: string;
  ranks: number;
  hosts: number;
  date: string;
  profile: string | null;
  elapsed_s: number;
  notes: string[];
  gain: Gain & { message: string };
  own_gain: Gain & { message: string };
  series: Series[];
}

declare module "../data/views" {
  interface Views {
    tune: Tuning;
  }
}
