import { type Box, type Context, fill, snapper, widthOf, write } from "../charts/canvas";
import { indexTicks } from "../charts/ticks";
import type { Ink } from "../theme";
import { type Block, buffers, type Frame, frameAt, messagesOf, type Place, send, temporary } from "./film";
import { labelColour, phasesOf, rankColour, type Scene } from "./scene";
import { cellOf, indexHeight, type StageLayout } from "./stage_layout";

const columnMeanings = ["destination", "slot", "origin"];

function drawDigits(context: Context, ink: Ink, { film, layout, frame }: Scene): void {
  const { cell, digitHeight } = layout;
  const panel = layout.panels[temporary] as Box;
  const { places, radix } = film.lesson;
  const { step } = frameAt(film, frame);
  const snap = snapper(context);
  for (const [position, { weight, digits }] of places.entries()) {
    const top = panel.top - indexHeight - (position + 1) * digitHeight;
    const isActive = step?.round === position;
    const style = { colour: isActive ? ink.accent : ink.muted, size: digitHeight - 5 + (digitHeight < 12 ? 3 : 0) };
    write(context, `${weight}s`, panel.left - 5, top + digitHeight / 2, { ...style, align: "right", bold: isActive });
    for (const [slot, digit] of digits.entries()) {
      const isPicked = isActive && digit === step?.digit;
      const [left, right] = [snap(panel.left + slot * cell.width), snap(panel.left + (slot + 1) * cell.width)];
      const isWritten = cell.width >= (radix > 10 ? 15 : 9);
      // Where numerals do not fit, a larger digit is a darker cell.
      context.globalAlpha = isPicked || isWritten ? 1 : 0.08 + (0.6 * digit) / (radix - 1);
      if (isPicked || !isWritten || isActive) {
        const colour = isPicked ? ink.accent : isWritten ? ink.wash : ink.frame;
        fill(context, colour, left, top, right - left - (isWritten ? 1 : 0), digitHeight - 1);
      }
      context.globalAlpha = 1;
      if (!isWritten) continue;
      const colour = isPicked ? ink.card : isActive ? ink.text : ink.muted;
      write(context, `${digit}`, (left + right) / 2, top + digitHeight / 2, { ...style, colour, bold: isPicked });
    }
  }
}

function drawPanels(context: Context, ink: Ink, scene: Scene): void {
  const { layout, film } = scene;
  const { ranks, forwards, radix } = film.lesson;
  const { cell } = layout;
  const small = { colour: ink.muted, size: 11 };
  const first = layout.panels[send] as Box;
  write(context, "Rank", first.left - 5, first.top - indexHeight / 2, { ...small, align: "right" });
  for (const rank of indexTicks(0, ranks, first.height / 13, ranks % 4 ? 0 : ranks)) {
    const y = first.top + (rank + 0.5) * cell.height;
    write(context, `${rank}`, first.left - 9, y, {
      colour: ink.text,
      align: "right",
      size: cell.height > 24 ? 14 : 11,
      bold: true,
    });
  }
  for (const [buffer, panel] of layout.panels.entries()) {
    const middle = panel.left + panel.width / 2;
    const isUnused = buffer === temporary && !forwards;
    const title = isUnused ? "Straight across" : `${buffers[buffer]} buffer`;
    write(context, title, middle, 9, { colour: isUnused ? ink.muted : ink.text, size: 14, bold: !isUnused });
    if (isUnused) continue;
    const meaning = `${columnMeanings[buffer]}${buffer === temporary ? `, with its base-${radix} digits` : ""}`;
    write(context, `Columns: ${meaning}`, middle, panel.top + panel.height + 13, small);
    for (const index of indexTicks(
      0,
      ranks,
      panel.width / (cell.width < 9 ? 28 : ranks > 10 ? 19 : 10),
      ranks % 4 ? 0 : ranks,
    )) {
      write(context, `${index}`, panel.left + (index + 0.5) * cell.width, panel.top - indexHeight / 2 + 1, small);
    }
    if (cell.width < 9) {
      fill(context, ink.page, panel.left, panel.top, panel.width, panel.height);
      continue;
    }
    for (let index = 0; index < ranks * ranks; index++) {
      const box = cellOf(layout, { buffer, rank: Math.floor(index / ranks), index: index % ranks });
      paint(context, ink.page, inset(box));
    }
  }
  if (forwards) drawDigits(context, ink, scene);
}

function inset({ left, top, width, height }: Box): Box {
  const gap = width < 9 ? 0 : width < 24 ? 1 : 3;
  return { left, top, width: width - gap, height: height - gap };
}

function paint(context: Context, colour: string, { left, top, width, height }: Box): void {
  const [x, y] = [Math.round(left), Math.round(top)];
  fill(context, colour, x, y, Math.round(left + width) - x, Math.round(top + height) - y);
}

function frameBox(context: Context, colour: string, { left, top, width, height }: Box, thickness: number): void {
  Object.assign(context, { strokeStyle: colour, lineWidth: thickness });
  context.strokeRect(Math.round(left), Math.round(top), Math.round(width), Math.round(height));
}

/** Draws blocks, with as much of a label as fits. An uneven block fills a part of its cell. */
function blockPainter(context: Context, ink: Ink, { film: { lesson }, layout: { cell }, colouring }: Scene) {
  const { ranks } = lesson;
  const colours = Array.from({ length: ranks }, (_, rank) => rankColour(rank, ranks));
  const sizeToFit = (text: string) =>
    Math.min(22, 0.6 * cell.height, (12 * (cell.width - (cell.width < 24 ? 4 : 8))) / widthOf(text));
  const [wholeSize, shortSize] = [sizeToFit(`${ranks - 1}→${ranks - 1}`), Math.min(12, sizeToFit(`${ranks - 1}`))];
  const isWhole = wholeSize >= 10;
  return (block: Block, at: Box) => {
    const box = inset(at);
    const colour = colours[block[colouring]] ?? "";
    const share = block.bytes / lesson.largest_block_bytes;
    if (share < 1) paint(context, share > 0 ? `${colour}48` : `${colour}18`, box);
    paint(context, colour, { ...box, top: box.top + (1 - share) * box.height, height: share * box.height });
    if (!isWhole && shortSize < 8) return;
    const other = colouring === "origin" ? block.destination : block.origin;
    const text = isWhole ? `${block.origin}→${block.destination}` : `${other}`;
    write(context, text, box.left + box.width / 2, box.top + box.height / 2 + 0.5, {
      colour: share === 0 ? ink.frame : share < 0.6 ? ink.text : labelColour,
      size: isWhole ? wholeSize : shortSize,
    });
  };
}

/** Where the wires between the send and the receive buffer start and end. */
function wireEnds({ panels }: StageLayout): [left: number, right: number] {
  const [from, , to] = panels as [Box, Box, Box];
  return [from.left + from.width + 6, to.left - 8];
}

/** A block follows its wire, if there is one. Within a buffer, those going up and down bend apart to pass each other. */
function between({ film, layout }: Scene, from: Box, to: Box, progress: number): Box {
  const bend = from.left === to.left ? Math.sign(to.top - from.top) * Math.min(0.45 * from.width, 22) : 0;
  const left = from.left + (to.left - from.left) * progress + bend * Math.sin(Math.PI * progress);
  const [start, end] = wireEnds(layout);
  const along = Math.max(0, Math.min(1, (left + from.width / 2 - start) / (end - start)));
  const descent = film.lesson.forwards ? progress : along * along * (3 - 2 * along);
  return { ...from, left, top: from.top + (to.top - from.top) * descent };
}

const middleOf = (box: Box) => [box.left + box.width / 2, box.top + box.height / 2] as const;

/** The step's messages, from each sender's row to its receiver's, where no temporary buffer is in the way. */
function drawWires(context: Context, { film, layout, frame }: Scene): void {
  const { step } = frameAt(film, frame);
  const [left, right] = wireEnds(layout);
  const yOf = (rank: number) => middleOf(cellOf(layout, { buffer: send, rank, index: 0 }))[1];
  const thickness = Math.max(1, Math.min(3, layout.cell.height / 9));
  for (const [sender, receiver] of messagesOf(film.lesson, step)) {
    const colour = rankColour(sender, film.lesson.ranks);
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: thickness });
    const [start, end, third] = [yOf(sender), yOf(receiver), (right - left) / 3];
    context.stroke(
      new Path2D(`M${left} ${start}C${left + third} ${start} ${right - third} ${end} ${right - 2 * thickness} ${end}`),
    );
    context.fill(new Path2D(`M${right + 2} ${end}l${-4 * thickness} ${-2 * thickness}v${4 * thickness}z`));
  }
}

function drawTrail(context: Context, ink: Ink, { film, layout, frame, followed }: Scene, now: Box): void {
  const passed = film.frames.slice(0, frame).map(({ places }) => cellOf(layout, places[followed] as Place));
  context.save();
  Object.assign(context, { strokeStyle: ink.text, fillStyle: ink.text, lineWidth: 1.5, lineJoin: "round" });
  context.setLineDash([4, 3]);
  context.beginPath();
  for (const box of [...passed, now]) context.lineTo(...middleOf(inset(box)));
  context.stroke();
  for (const box of passed) frameBox(context, ink.text, inset(box), 1);
  context.restore();
}

/** A dark tag that runs ahead of its block. */
function drawSize(context: Context, ink: Ink, bytes: number, box: Box): void {
  const tag = { ...box, top: box.top + 0.3 * box.height, height: 0.4 * box.height };
  paint(context, ink.text, tag);
  if (box.width >= 26)
    write(context, `${bytes}`, ...middleOf(tag), { colour: ink.card, size: Math.min(15, box.width / 3) });
}

export function drawBuffers(context: Context, ink: Ink, scene: Scene): void {
  const { film, layout, frame, followed } = scene;
  const [before, after] = [frameAt(film, frame - 1), frameAt(film, frame)];
  const phases = phasesOf(scene);
  const drawBlock = blockPainter(context, ink, scene);
  const cellIn = ({ places }: Frame, number: number) => cellOf(layout, places[number] as Place);
  const boxOf = (number: number, progress: number) =>
    between(scene, cellIn(before, number), cellIn(after, number), progress);
  const moves = (number: number) => before.places[number] !== after.places[number];
  const hasFrames = layout.cell.width >= 12;
  drawPanels(context, ink, scene);
  if (!film.lesson.forwards) drawWires(context, scene);

  // A block that has left is still in the send buffer, faintly.
  context.globalAlpha = 0.16;
  for (const [number, block] of film.blocks.entries()) {
    if (after.places[number]?.buffer !== send) drawBlock(block, cellIn(frameAt(film, 0), number));
  }
  // What stays behind fades while others fly, and everything does beside a followed block.
  const strength = followed >= 0 ? 0.45 : 1;
  const fade = after.step ? 1 - 0.6 * Math.min(1, 2.5 * Math.sin(Math.PI * scene.progress)) : 1;
  // In cells too small for frames, fading is also what tells the blocks that have just moved.
  const rest = after.step && !hasFrames && after !== film.frames.at(-1) ? 0.5 : 1;
  context.globalAlpha = Math.min(strength, fade, rest);
  for (const [number, block] of film.blocks.entries()) {
    if (!moves(number)) drawBlock(block, cellIn(after, number));
  }
  for (const [number, block] of film.blocks.entries()) {
    if (!moves(number)) continue;
    const isSkipped = film.lesson.skips_empty && block.bytes === 0;
    const box = boxOf(number, isSkipped ? Math.floor(phases.blocks) : phases.blocks);
    context.globalAlpha = 1;
    if (strength < 1 || film.lesson.uneven) paint(context, ink.page, inset(box));
    context.globalAlpha = strength;
    drawBlock(block, box);
    if (after.step && hasFrames && !isSkipped) frameBox(context, ink.text, inset(box), 1.5);
  }
  context.globalAlpha = 1;

  for (const [number, { bytes }] of phases.sizes < 1 ? film.blocks.entries() : []) {
    if (moves(number)) drawSize(context, ink, bytes, inset(boxOf(number, phases.sizes)));
  }
  const block = film.blocks[followed];
  if (!block) return;
  const box = boxOf(followed, phases.blocks);
  drawTrail(context, ink, scene, box);
  paint(context, ink.card, inset(box));
  drawBlock(block, box);
  frameBox(context, ink.text, inset(box), 3);
}
