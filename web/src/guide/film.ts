// Plays a lesson's moves on every rank's buffers, and keeps where each block is after each frame.
import type { Lesson, Step } from "./views";

export const buffers = ["Send", "Temporary", "Receive"] as const;
export const [send, temporary, receive] = [0, 1, 2];

export interface Place {
  buffer: number;
  rank: number;
  index: number;
}

export interface Frame {
  title: string;
  sentence: string;
  step?: Step;
  /** By block. One that did not move has the very same object as in the frame before. */
  places: Place[];
}

export interface Block {
  origin: number;
  destination: number;
  slot: number;
  bytes: number;
}

export interface Film {
  lesson: Lesson;
  /** By origin and then slot. */
  blocks: Block[];
  frames: Frame[];
}

/** Without `showsRotations`, blocks leave the send buffer and enter the receive buffer directly, as when they run. */
export function filmOf(lesson: Lesson, showsRotations: boolean): Film {
  const { ranks } = lesson;
  const rotates = lesson.forwards && showsRotations;
  const blocks = lesson.send_index.flatMap((row, origin) =>
    row.map((destination, slot) => ({
      origin,
      destination,
      slot,
      bytes: lesson.block_bytes[origin]?.[destination] ?? 0,
    })),
  );
  const frames: Frame[] = [];
  let places = blocks.map(({ origin, destination }): Place => ({ buffer: send, rank: origin, index: destination }));
  const add = (title: string, sentence: string, move: (place: Place, block: Block) => Place, step?: Step) => {
    places = blocks.map((block, number) => move(places[number] as Place, block));
    frames.push({ title, sentence, step, places });
  };
  const waiting = (rank: number, slot: number) => ({ buffer: temporary, rank, index: slot });
  const home = (rank: number, slot: number) => ({
    buffer: receive,
    rank,
    index: lesson.receive_index[rank]?.[slot] ?? 0,
  });

  add("Start", `Each of the ${ranks} ranks has one block for every rank. ${lesson.summary}`, (place) => place);
  if (rotates) add("Rotate", lesson.opening, ({ rank }, { slot }) => waiting(rank, slot));
  else add("Own blocks", lesson.own_block, (place, { slot }) => (slot === 0 ? home(place.rank, slot) : place));
  for (const [index, step] of lesson.schedule.entries()) {
    const arrives = new Map(step.moves);
    const move = (place: Place, { slot }: Block) =>
      arrives.has(slot) ? (arrives.get(slot) && !rotates ? home : waiting)(step.peers[place.rank] ?? 0, slot) : place;
    add(`Step ${index + 1} of ${lesson.steps}`, step.sentence, move, step);
  }
  if (rotates) add("Rotate back", lesson.closing, ({ rank }, { slot }) => home(rank, slot));
  return { lesson, blocks, frames };
}

/** A shorter film rests at its end while a longer one beside it plays on. */
export const frameAt = (film: Film, index: number) =>
  film.frames[Math.max(0, Math.min(film.frames.length - 1, index))] as Frame;

/** The messages that carry a block. */
export function hopsOf(film: Film, block: number): { frame: number; from: number; to: number }[] {
  return film.frames.flatMap(({ places }, frame) => {
    const [from = 0, to = 0] = [frameAt(film, frame - 1).places[block]?.rank, places[block]?.rank];
    return from === to ? [] : [{ frame, from, to }];
  });
}

/** The highest first. */
export const digitsOf = (lesson: Lesson, slot: number) =>
  lesson.places
    .map(({ digits }) => digits[slot])
    .reverse()
    .join(lesson.radix > 10 ? "." : "");

/** The pairs between which the step has a message. */
export const messagesOf = (lesson: Lesson, step?: Step) =>
  [...(step?.peers.entries() ?? [])].filter(([sender]) => !lesson.skips_empty || step?.bytes[sender]);
