import { greatest, range } from "d3-array";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatCount } from "../format";
import { useRoute } from "../route";
import { Button, NumberField, Segments, Switch } from "../ui/controls";
import { useFollowingTime } from "./clock";
import { digitsOf, type Film, hopsOf } from "./film";
import { chosen, Slider } from "./slider";
import { Stage } from "./stage";

const speeds = [25, 50, 100, 200, 400, 800];
const usualMoveMs = 1400;
/** While playing, a frame rests for this share of the time that its blocks moved. */
const restShare = 0.6;

/** The frames as buttons, with the steps that are in flight together joined. */
function Timeline({ film, frame, onPick }: { film: Film; frame: number; onPick(frame: number): void }) {
  const { frames } = film;
  const shown = Math.min(frame, frames.length - 1);
  return (
    <div class="timeline">
      {frames.map(({ title, step }, index) => (
        <button
          type="button"
          key={title}
          tabIndex={-1}
          title={step ? `${title}, in round ${step.round + 1}` : title}
          class={`${step ? "" : "local"} ${step && frames[index - 1]?.step?.round === step.round ? "joined" : ""} ${index < shown ? "past" : ""}`}
          aria-current={index === shown}
          onClick={() => onPick(index)}
        >
          {step ? frames.length <= 24 && `${frames.length <= 7 ? "Step " : ""}${index - 1}` : title}
        </button>
      ))}
    </div>
  );
}

function Journey({ film, block, frame }: { film: Film; block: number; frame: number }) {
  const { lesson } = film;
  const { origin = 0, destination = 0, slot = 0, bytes = 0 } = film.blocks[block] ?? {};
  const hops = lesson.skips_empty && bytes === 0 ? [] : hopsOf(film, block);
  return (
    <p class="note journey">
      <b>
        Block {origin}→{destination}
      </b>
      {hops.length === 0 && (slot === 0 ? " stays on its rank." : " is empty, and is not sent.")}
      {hops.length > 0 &&
        lesson.forwards &&
        ` must go ${formatCount(slot, "rank")} ahead, which is ${digitsOf(lesson, slot)} in base ${lesson.radix}.`}
      {hops.map((hop) => (
        <span key={hop.frame} aria-current={hop.frame === frame}>
          Step {hop.frame - 1}: rank {hop.from} to {hop.to}
        </span>
      ))}
    </p>
  );
}

/** The destination whose block makes the most hops. */
function farthestFrom(film: Film, origin: number): number {
  const { ranks } = film.lesson;
  const numbers = range(origin * ranks, (origin + 1) * ranks);
  return film.blocks[greatest(numbers, (number) => hopsOf(film, number).length) ?? 0]?.destination ?? 0;
}

/** Plays one film, or two in step with each other. */
export function Player({ films }: { films: [Film, ...Film[]] }) {
  const route = useRoute();
  const { ranks } = films[0].lesson;
  const last = Math.max(...films.map(({ frames }) => frames.length - 1));
  const frame = Math.min(route.number("frame"), last);
  const speed = chosen(route, "speed", speeds, 100);
  const moveMs = (usualMoveMs * 100) / speed;
  const time = useFollowingTime(frame, moveMs);
  const [isPlaying, setPlaying] = useState(false);
  const stages = useRef<HTMLDivElement>(null);
  const colouring = route.choice("colour", ["origin", "destination"]);
  const [origin = -1, destination = -1] =
    route
      .text("block")
      .match(/^(\d+)-(\d+)$/)
      ?.slice(1)
      .map(Number) ?? [];
  const isFollowing = origin >= 0 && origin < ranks && destination < ranks;
  const follow = (from: number, to: number) => route.adjust({ block: `${from}-${to}` });

  const show = (target: number) => {
    setPlaying(false);
    route.adjust({ frame: Math.max(0, Math.min(last, target)) });
  };
  const toggle = () => {
    setPlaying(!isPlaying);
    if (!isPlaying) route.adjust({ frame: frame === last ? 0 : frame + 1 });
  };
  const hasArrived = time === frame;
  useLayoutEffect(() => {
    if (!isPlaying || !hasArrived) return;
    if (frame === last) return setPlaying(false);
    const timer = setTimeout(() => route.adjust({ frame: frame + 1 }), restShare * moveMs);
    return () => clearTimeout(timer);
  }, [isPlaying, hasArrived, route, last]);

  // While the picture is in sight, from anywhere but a control that has its own use for the key.
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const target = event.target as Element;
      if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
      if (target.matches("input:not([type=checkbox]), select")) return;
      if ((stages.current?.getBoundingClientRect().bottom ?? 0) < 0) return;
      const next = { ArrowLeft: frame - 1, ArrowRight: frame + 1 }[event.key];
      const isToggle = event.key === " " && !target.matches("button, input, summary");
      if (next !== undefined) show(next);
      else if (isToggle) toggle();
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [route, isPlaying, last]);

  const digitRows = Math.max(...films.map(({ lesson }) => (lesson.forwards ? lesson.places.length : 0)));
  return (
    <>
      <div class="controls">
        <div class="control transport">
          <Button label="To the start" isDisabled={frame === 0} onClick={() => show(0)}>
            «
          </Button>
          <Button label="Step back" isDisabled={frame === 0} onClick={() => show(frame - 1)}>
            ‹
          </Button>
          <button type="button" class="play" onClick={toggle}>
            {isPlaying ? "Pause" : "Play"}
          </button>
          <Button label="Step forward" isDisabled={frame === last} onClick={() => show(frame + 1)}>
            ›
          </Button>
          <Button label="To the end" isDisabled={frame === last} onClick={() => show(last)}>
            »
          </Button>
        </div>
        <Slider
          label="Speed"
          values={speeds}
          value={speed}
          format={(value) => `${value / 100}×`}
          onChange={(value) => route.adjust({ speed: value })}
        />
        <Segments
          label="Colour by"
          options={[
            ["origin", "origin"],
            ["destination", "destination"],
          ]}
          value={colouring}
          onChange={(colour) => route.adjust({ colour })}
        />
        <Switch
          label="Follow a block"
          hint="Or click on one"
          isOn={isFollowing}
          onChange={(isOn) => (isOn ? follow(1, farthestFrom(films[0], 1)) : route.adjust({ block: "" }))}
        />
        {isFollowing && (
          <>
            <NumberField
              label="From rank"
              value={origin}
              min={0}
              max={ranks - 1}
              onChange={(rank) => follow(rank, destination)}
            />
            <NumberField
              label="To rank"
              value={destination}
              min={0}
              max={ranks - 1}
              onChange={(rank) => follow(origin, rank)}
            />
          </>
        )}
      </div>
      <div ref={stages} class={films.length > 1 ? "halves stages" : "stages"}>
        {[...films.entries()].map(([side, film]) => {
          const followed = film.blocks.findIndex(
            (block) => block.origin === origin && block.destination === destination,
          );
          const pick = (number: number) => {
            const block = film.blocks[number];
            if (block && number !== followed) follow(block.origin, block.destination);
            else route.adjust({ block: "" });
          };
          return (
            <div key={side} class="stack">
              <Timeline film={film} frame={frame} onPick={show} />
              <Stage {...{ film, time, digitRows, colouring, followed }} onPick={pick} />
              {followed >= 0 && <Journey film={film} block={followed} frame={frame} />}
            </div>
          );
        })}
      </div>
    </>
  );
}
