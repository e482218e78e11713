import { Loaded, useLoading } from "../data/loading";
import { keyOf, load } from "../data/source";
import { formatBytes, formatCount } from "../format";
import { type Parameters, type Route, useRoute } from "../route";
import { Card } from "../ui/card";
import { Menu, Segments, Switch } from "../ui/controls";
import { type Column, Table } from "../ui/table";
import { type Film, filmOf } from "./film";
import { Player } from "./player";
import { chosen, Slider } from "./slider";
import type { Lesson, Offer } from "./views";

const algorithms = [
  ["bruck", "Bruck"],
  ["radix", "Tunable radix"],
  ["spread-out", "Spread-out"],
  ["pairwise", "Pairwise"],
  ["sparse", "Sparse"],
] as const;
const names = algorithms.map(([name]) => name);

const figures: [name: string, value: (lesson: Lesson) => string][] = [
  ["Steps", (lesson) => formatCount(lesson.steps)],
  ["Rounds, each waiting for the last", (lesson) => formatCount(lesson.rounds)],
  [
    "Blocks that a rank sends",
    (lesson) => `${lesson.skips_empty && lesson.uneven ? "up to " : ""}${formatCount(lesson.blocks_per_rank)}`,
  ],
  ["Bytes that the busiest rank sends", (lesson) => formatBytes(lesson.most_sent_bytes)],
  ["Messages of all ranks", (lesson) => formatCount(lesson.messages)],
  ["Largest message", (lesson) => formatBytes(lesson.largest_message_bytes)],
  ["Extra memory of a rank", (lesson) => (lesson.extra_bytes ? formatBytes(lesson.extra_bytes) : "none")],
  ["Works in place", (lesson) => (lesson.in_place ? "yes" : "only with a copy")],
];

/** A row for each algorithm. */
function Figures({ films }: { films: Film[] }) {
  const lessonOf = (row: number) => (films[row] as Film).lesson;
  const columns: Column[] = [
    { title: "Algorithm", kind: "text", cell: (row) => <b>{lessonOf(row).title}</b> },
    ...figures.map(([title, value]) => ({ title, cell: (row: number) => value(lessonOf(row)) })),
  ];
  return <Table label="Figures" columns={columns} count={films.length} />;
}

const radicesFor = (offer: Offer, ranks: number) => offer.animated_radices.filter((radix) => radix <= ranks);

function lessonQuery(route: Route, offer: Offer, ranks: number, algorithm: string, radixName: string): Parameters {
  const radix = algorithm === "radix" ? chosen(route, radixName, radicesFor(offer, ranks), 3) : 0;
  return { algorithm, radix, ranks, uneven: route.text("uneven") && 1 };
}

export function Lessons({ offer }: { offer: Offer }) {
  const route = useRoute();
  const ranks = chosen(route, "ranks", offer.animated_ranks, 8);
  const algorithm = route.choice("algorithm", ["bruck", ...names]);
  const versus = route.choice("versus", ["", ...names]);
  const showsRotations = !route.text("direct");
  const first = lessonQuery(route, offer, ranks, algorithm, "radix");
  const second = versus ? lessonQuery(route, offer, ranks, versus, "versus_radix") : undefined;
  const filmFor = async (query: Parameters) => filmOf(await load("lesson", query), showsRotations);
  const films = useLoading([keyOf("", first), keyOf("", second), showsRotations].join(), () =>
    Promise.all<[Promise<Film>, ...Promise<Film>[]]>([filmFor(first), ...(second ? [filmFor(second)] : [])]),
  );
  const restart = (changes: Parameters) => route.go({ ...changes, frame: 0 });
  const radixSlider = (label: string, name: string, query?: Parameters) =>
    query?.algorithm === "radix" && (
      <Slider
        label={label}
        values={radicesFor(offer, ranks)}
        value={Number(query.radix)}
        onChange={(radix) => route.adjust({ [name]: radix, frame: 0 })}
      />
    );
  return (
    <Card
      title="Step by step"
      aside={
        <span class="muted">
          A row is one rank's memory, and 1→4 the block from rank 1 for rank 4. The keys ← and → step; the space bar
          plays.
        </span>
      }
    >
      <div class="controls">
        <Segments
          label="Algorithm"
          options={algorithms}
          value={algorithm}
          onChange={(name) => restart({ algorithm: name, ...(name === "sparse" && { uneven: 1 }) })}
        />
        {radixSlider("Radix", "radix", first)}
        <Slider
          label="Ranks"
          values={offer.animated_ranks}
          value={ranks}
          onChange={(count) => route.adjust({ ranks: count, frame: 0 })}
        />
        <Menu
          label="Beside"
          options={[["", "nothing"], ...algorithms]}
          value={versus}
          onChange={(name) => restart({ versus: name })}
        />
        {radixSlider("Its radix", "versus_radix", second)}
        <Switch
          label="Uneven blocks"
          hint="MPI_Alltoallv: blocks of 0 to 2 KiB instead of 1 KiB each"
          isOn={route.text("uneven") !== ""}
          onChange={(isOn) => route.go({ uneven: isOn ? 1 : 0 })}
        />
        <Switch
          label="Rotations"
          hint="Show the two rotations as copies, as textbooks do. a2ascope runs them as index arithmetic."
          isOn={showsRotations}
          isDisabled={!films.value?.some(({ lesson }) => lesson.forwards)}
          onChange={(isOn) => route.go({ direct: isOn ? 0 : 1 })}
        />
      </div>
      <Loaded from={films}>
        {(shown) => (
          <>
            <Player films={shown} />
            <Figures films={shown} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
