import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Box, type Draw, prepare, savePicture, useRoom } from "../charts/canvas";
import { formatBytes, formatCount } from "../format";
import { useInk } from "../theme";
import { SaveButton } from "../ui/controls";
import { Tooltip, type TooltipRows } from "../ui/tooltip";
import { drawBuffers } from "./buffer_drawing";
import { buffers, digitsOf, type Film, frameAt, messagesOf } from "./film";
import { drawMatrix, drawRing } from "./peer_drawing";
import type { Scene } from "./scene";
import { layOutStage } from "./stage_layout";

interface Props extends Pick<Scene, "film" | "colouring" | "followed"> {
  time: number;
  digitRows: number;
  onPick(block: number): void;
}

/** A cell of a buffer, or of the matrix, which comes after them. */
interface Pointed {
  area: number;
  row: number;
  column: number;
}

const areaNames = [...buffers.map((name) => `${name} buffer`), "Who sends to whom"];

function blockAt(film: Film, frame: number, { area, row, column }: Pointed): number {
  return frameAt(film, frame).places.findIndex(
    ({ buffer, rank, index }) => buffer === area && rank === row && index === column,
  );
}

function describe(film: Film, frame: number, pointed: Pointed): TooltipRows {
  const { lesson } = film;
  const { step } = frameAt(film, frame);
  if (pointed.area === buffers.length) {
    if (!step || !messagesOf(lesson, step).some(([from, to]) => from === pointed.column && to === pointed.row))
      return [];
    return [
      ["Message", `rank ${pointed.column} to rank ${pointed.row}`],
      ["Holds", `${formatCount(step.moves.length, "block")}, ${formatBytes(step.bytes[pointed.column])}`],
    ];
  }
  const block = film.blocks[blockAt(film, frame, pointed)];
  if (!block) return [];
  const rows: TooltipRows = [
    ["Block", `from rank ${block.origin} to rank ${block.destination}`],
    ["Size", formatBytes(block.bytes)],
  ];
  if (lesson.forwards) rows.push(["Slot", `${block.slot}, or ${digitsOf(lesson, block.slot)} in base ${lesson.radix}`]);
  return rows;
}

/** The ranks' buffers at one time, with the messages of that step. */
export function Stage({ film, time, digitRows, colouring, followed, onPick }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const ink = useInk();
  const { width, windowHeight } = useRoom(holder);
  const { lesson } = film;
  const layout = useMemo(
    () => layOutStage(lesson, digitRows, width, windowHeight),
    [lesson, digitRows, width, windowHeight],
  );
  const [pointed, setPointed] = useState<Pointed>();
  const ownTime = Math.min(time, film.frames.length - 1);
  const frame = Math.ceil(ownTime);
  const scene: Scene = { film, layout, frame, progress: 1 - (frame - ownTime), colouring, followed };
  const draw: Draw = (context, colours) => {
    drawRing(context, colours, scene);
    drawMatrix(context, colours, scene);
    drawBuffers(context, colours, scene);
  };
  useLayoutEffect(() => {
    if (canvas.current && width > 0) draw(prepare(canvas.current, width, layout.height), ink);
  }, [film, layout, ownTime, colouring, followed, ink]);

  const areas = [...layout.panels, layout.matrix];
  const pointedBy = (area: number, event: MouseEvent): Pointed => {
    const box = areas[area] as Box;
    const cell = (offset: number, size: number) => Math.floor((offset / size) * lesson.ranks);
    return { area, row: cell(event.offsetY, box.height), column: cell(event.offsetX, box.width) };
  };
  const rows = pointed ? describe(film, frame, pointed) : [];
  const pointedBox = areas[pointed?.area ?? -1];
  const { title, sentence } = frameAt(film, frame);
  const name = `${lesson.title} on ${lesson.ranks} ranks`;
  return (
    <figure class="chart stage" aria-label={name} data-moving={ownTime !== frame}>
      <figcaption>
        <h3>
          {lesson.title}: {title}
        </h3>
        {ownTime === film.frames.length - 1 && <span class="muted">Every block is in its place.</span>}
        <SaveButton onClick={() => savePicture(`${name}: ${title}`, width, layout.height, draw)} />
      </figcaption>
      <p class="sentence" aria-live="polite">
        {sentence}
      </p>
      <div class="drawing" ref={holder} style={{ height: layout.height }}>
        <canvas ref={canvas} />
        {areas.map((box, area) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the fields beside "Follow a block" do the same.
          <div
            key={areaNames[area]}
            role="img"
            aria-label={areaNames[area]}
            style={{
              position: "absolute",
              ...box,
              cursor: rows.length > 0 && area < buffers.length ? "pointer" : "default",
            }}
            onPointerMove={(event) => setPointed(pointedBy(area, event))}
            onPointerLeave={() => setPointed(undefined)}
            onClick={(event) => onPick(blockAt(film, frame, pointedBy(area, event)))}
          />
        ))}
        {pointed && pointedBox && rows.length > 0 && (
          <Tooltip
            x={pointedBox.left + ((pointed.column + 0.5) * pointedBox.width) / lesson.ranks}
            y={pointedBox.top + ((pointed.row + 0.5) * pointedBox.height) / lesson.ranks}
            room={width}
            rows={rows}
          />
        )}
      </div>
    </figure>
  );
}
