import type { Film } from "./film";
import type { StageLayout } from "./stage_layout";

/** One moment of a film, as it is to be drawn. */
export interface Scene {
  film: Film;
  layout: StageLayout;
  /** The frame that is being reached, and how far, from 0 to 1. */
  frame: number;
  progress: number;
  colouring: "origin" | "destination";
  /** A block's number, or -1. */
  followed: number;
}

/** Dark enough to read on any of the colours below. */
export const labelColour = "#14171d";

const rainbow = [
  [244, 124, 116],
  [248, 176, 96],
  [244, 226, 104],
  [136, 208, 112],
  [96, 212, 204],
  [108, 168, 246],
  [178, 148, 240],
  [246, 168, 216],
];

/** Along a rainbow, so that a rotation shows as a shifted one. Where hues crowd, every second rank is paler. */
export function rankColour(rank: number, ranks: number): string {
  const last = rainbow.length - 1;
  const place = ranks <= rainbow.length ? Math.floor((rank * rainbow.length) / ranks) : (rank * last) / (ranks - 1);
  const paleness = ranks > rainbow.length && rank % 2 === 1 ? 0.3 : 0;
  const channels = [0, 1, 2].map((channel) => {
    const [from = 0, to = 0] = [Math.floor(place), Math.ceil(place)].map((stop) => rainbow[stop]?.[channel]);
    const value = from + (to - from) * (place % 1);
    return Math.round(value + (255 - value) * paleness).toString(16);
  });
  return `#${channels.join("")}`;
}

/** In a step that sends sizes, they take the first part of the time and the blocks the rest. */
export function phasesOf({ film, frame, progress }: Scene): { sizes: number; blocks: number } {
  const share = film.frames[frame]?.step?.sends_sizes ? 0.35 : 0;
  const eased = (part: number) => (1 - Math.cos(Math.PI * Math.max(0, Math.min(1, part)))) / 2;
  return { sizes: share ? eased(progress / share) : 1, blocks: eased((progress - share) / (1 - share)) };
}
