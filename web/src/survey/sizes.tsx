import { type Axis, formatMeasure } from "../charts/curve_axes";
import { formatCount } from "../format";
import { useRoute } from "../route";
import { Card } from "../ui/card";
import { Menu } from "../ui/controls";
import { type Line, Plots } from "./charts";
import { pointAt, type Survey, type SurveyCurve } from "./data";

const band = <span class="muted">Lines are medians, and bands reach from the 5th to the 99th percentile.</span>;
const timeAxis: Axis = { title: "Time of the slowest rank", measure: "time", log: true };
const bySize = (curve?: SurveyCurve) => curve?.points.flatMap((point) => pointAt(point.bytes, point)) ?? [];
const rising = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

function messageLines(measure: string, all: string): Line[] {
  return Object.entries({ within_node: "Within a node", between_nodes: "Between nodes" }).flatMap(([scope, place]) =>
    Object.entries({ one_pair: "one pair", all_ranks: all }).map(([load, who]) => ({
      name: `${place}, ${who}`,
      points: ({ curves }: Survey) =>
        bySize(curves.find((curve) => curve.measure === measure && curve.scope === scope && curve.load === load)),
    })),
  );
}

export function Messages({ surveys }: { surveys: Survey[] }) {
  const x: Axis = { title: "Message size", measure: "bytes", log: true };
  return (
    <Card title="Point to point" aside={band}>
      <Plots
        surveys={surveys}
        plots={[
          {
            title: "Latency",
            x,
            y: { ...timeAxis, title: "Half a round trip" },
            lines: messageLines("latency", "all ranks at once"),
          },
          {
            title: "Bandwidth",
            x,
            y: { title: "Rate in one direction", measure: "rate", log: true },
            lines: messageLines("bandwidth", "all ranks of a node"),
          },
        ]}
      />
    </Card>
  );
}

const barrier = "MPI_Barrier";
const sized = ["MPI_Alltoall", "MPI_Alltoallv", "MPI_Allreduce"];

export function Collectives({ surveys }: { surveys: Survey[] }) {
  const route = useRoute();
  const curvesOf = (survey: Survey, measure: string) => survey.curves.filter((curve) => curve.measure === measure);
  const all = surveys.flatMap((survey) => sized.flatMap((measure) => curvesOf(survey, measure)));
  const counts = rising(all.map((curve) => curve.ranks));
  const sizes = rising(all.flatMap((curve) => curve.points.map((point) => point.bytes)));
  const isInAll = (count: number) =>
    surveys.every(({ curves }) => curves.some((curve) => all.includes(curve) && curve.ranks === count));
  const ranks =
    counts.find((count) => count === route.number("ranks")) ?? counts.filter(isInAll).at(-1) ?? counts.at(-1) ?? 0;
  const bytes = sizes.find((size) => size === route.number("bytes")) ?? sizes[0] ?? 0;

  const menu = (label: string, name: string, value: number, values: number[], format: (value: number) => string) => (
    <Menu
      label={label}
      value={String(value)}
      options={values.map((each) => [String(each), format(each)] as const)}
      onChange={(chosen) => route.adjust({ [name]: chosen })}
    />
  );
  const againstSize = (name: string): Line => ({
    name,
    points: (survey) => bySize(curvesOf(survey, name).find((curve) => curve.ranks === ranks)),
  });
  const againstRanks = (name: string): Line => ({
    name,
    points: (survey) =>
      curvesOf(survey, name).flatMap((curve) =>
        curve.points
          .filter((point) => name === barrier || point.bytes === bytes)
          .flatMap((point) => pointAt(curve.ranks, point)),
      ),
  });
  return (
    <Card
      title="Collectives"
      aside={
        <>
          {band}
          <div class="controls">
            {menu("Ranks", "ranks", ranks, counts, formatCount)}
            {menu("Size", "bytes", bytes, sizes, formatMeasure.bytes)}
          </div>
        </>
      }
    >
      <Plots
        surveys={surveys}
        plots={[
          {
            title: `Against size, on ${formatCount(ranks, "rank")}`,
            x: { title: "Size of a block or vector", measure: "bytes", log: true },
            y: timeAxis,
            lines: sized.map(againstSize),
          },
          {
            title: `Against ranks, at ${formatMeasure.bytes(bytes)}`,
            x: { title: "Ranks", measure: "count", log: true },
            y: timeAxis,
            lines: [...sized, barrier].map(againstRanks),
          },
        ]}
      />
    </Card>
  );
}
