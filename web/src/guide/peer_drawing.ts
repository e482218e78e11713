// Who sends to whom in a step: as arrows round a ring, and as a matrix.
import { type Context, fill, outline, write } from "../charts/canvas";
import { indexTicks } from "../charts/ticks";
import type { Ink } from "../theme";
import { frameAt, messagesOf } from "./film";
import { labelColour, phasesOf, rankColour, type Scene } from "./scene";
import type { Step } from "./views";

function disc(context: Context, colour: string, x: number, y: number, radius: number): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
}

export function drawRing(context: Context, ink: Ink, scene: Scene): void {
  const { film, layout, frame } = scene;
  const { ranks } = film.lesson;
  const { ring } = layout;
  const { step } = frameAt(film, frame);
  const size = Math.min(14, (0.95 * ring.width) / ranks);
  const radius = ring.width / 2 - size - 1;
  const [middleX, middleY] = [ring.left + ring.width / 2, ring.top + ring.height / 2];
  const placeOf = (rank: number, reach: number) => {
    const angle = (2 * Math.PI * rank) / ranks;
    return [middleX + reach * Math.sin(angle), middleY - reach * Math.cos(angle)] as const;
  };
  write(context, "Messages", middleX, ring.top - 15, { colour: ink.text, size: 14, bold: true });
  if (!step) write(context, "none", middleX, middleY, { colour: ink.muted });
  const progress = phasesOf(scene).blocks;
  for (const [sender, receiver] of messagesOf(film.lesson, step)) {
    const [[x0, y0], [x1, y1]] = [placeOf(sender + 0.06, radius - size), placeOf(receiver - 0.06, radius - size - 1)];
    // Pulled inwards and to one side, so that neighbours show an arrow and opposite ones do not coincide.
    const length = Math.hypot(x1 - x0, y1 - y0);
    const pull = Math.min(0.5, (0.6 * length) / radius) * 0.6;
    const bendX = (x0 + x1) / 2 + (middleX - (x0 + x1) / 2) * pull - 0.1 * (y1 - y0);
    const bendY = (y0 + y1) / 2 + (middleY - (y0 + y1) / 2) * pull + 0.1 * (x1 - x0);
    const colour = rankColour(sender, ranks);
    const thickness = Math.max(1, size / 6);
    Object.assign(context, { strokeStyle: colour, lineWidth: thickness });
    context.stroke(new Path2D(`M${x0} ${y0}Q${bendX} ${bendY} ${x1} ${y1}`));
    context.save();
    context.translate(x1, y1);
    context.rotate(Math.atan2(y1 - bendY, x1 - bendX));
    context.fillStyle = colour;
    context.fill(new Path2D(`M2 0l${-4.5 * thickness} ${-2.2 * thickness}v${4.4 * thickness}z`));
    context.restore();
    const along = (from: number, bend: number, to: number) =>
      (1 - progress) ** 2 * from + 2 * progress * (1 - progress) * bend + progress ** 2 * to;
    if (progress < 1) disc(context, ink.text, along(x0, bendX, x1), along(y0, bendY, y1), 1.6 * thickness);
  }
  for (let rank = 0; rank < ranks; rank++) {
    const [x, y] = placeOf(rank, radius);
    disc(context, rankColour(rank, ranks), x, y, size);
    if (size >= 7) write(context, `${rank}`, x, y + 0.5, { colour: labelColour, size: Math.max(9, size - 1) });
  }
}

export function drawMatrix(context: Context, ink: Ink, { film, layout: { matrix }, frame }: Scene): void {
  const { lesson } = film;
  const size = matrix.width / lesson.ranks;
  const small = { colour: ink.muted, size: 11 };
  const mark = (step: Step | undefined, colourOf: (sender: number) => string, label = "") => {
    for (const [sender, receiver] of messagesOf(lesson, step)) {
      const [left, top] = [Math.round(matrix.left + sender * size), Math.round(matrix.top + receiver * size)];
      const gap = size >= 10 ? 1 : 0;
      const [right, bottom] = [matrix.left + (sender + 1) * size, matrix.top + (receiver + 1) * size];
      fill(context, colourOf(sender), left, top, Math.round(right) - left - gap, Math.round(bottom) - top - gap);
      if (label && size >= 11)
        write(context, label, left + size / 2 - 0.5, top + size / 2, {
          colour: ink.card,
          size: Math.min(14, size - 2),
        });
    }
  };
  write(context, "Sender", matrix.left + matrix.width / 2, matrix.top - 26, small);
  write(context, "Receiver", matrix.left - 30, matrix.top + matrix.height / 2, { ...small, turned: true });
  for (const rank of indexTicks(
    0,
    lesson.ranks,
    matrix.width / (lesson.ranks > 10 ? 22 : 14),
    lesson.ranks % 4 ? 0 : lesson.ranks,
  )) {
    write(context, `${rank}`, matrix.left + (rank + 0.5) * size, matrix.top - 9, small);
    write(context, `${rank}`, matrix.left - 5, matrix.top + (rank + 0.5) * size, { ...small, align: "right" });
  }
  outline(context, ink.quiet, matrix);
  for (const earlier of film.frames.slice(0, frame)) mark(earlier.step, () => ink.line);
  const { step } = frameAt(film, frame);
  mark(step, () => ink.accent, `${step?.moves.length}`);
}
