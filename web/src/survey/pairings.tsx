import type { CurveChart } from "../charts/curve_drawing";
import { Curves } from "../charts/curves";
import { formatCount, unknown } from "../format";
import { Card } from "../ui/card";
import { Table } from "../ui/table";
import { formatSpeed, type Pairing, pointAt, type Survey } from "./data";

const nameOf = ({ kind, number }: Pairing) => (kind === "quiet" ? "quiet pair" : `${kind} ${number}`);
const kinds = ["quiet", "shift", "random"];
const quietRate = ({ pairings }: Survey) => pairings.find(({ kind }) => kind === "quiet")?.bytes_per_s.median;

function chartOf(surveys: Survey[]): CurveChart {
  const all = surveys.flatMap(({ pairings }) => pairings);
  all.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || a.number - b.number);
  const names = [...new Set(all.map(nameOf))];
  const placeOf = (pairing: Pairing) => names.indexOf(nameOf(pairing));
  const isOverlay = surveys.length > 1;
  const curves = surveys.flatMap(({ name, pairings }, look) => [
    {
      name: isOverlay ? name : "All pairs",
      look,
      points: pairings.flatMap((each) => pointAt(placeOf(each), each.bytes_per_s)),
    },
    ...(isOverlay
      ? []
      : [
          {
            name: "Slowest pair",
            look: 4,
            points: pairings.map((each) => ({ x: placeOf(each), y: each.slowest_bytes_per_s })),
          },
        ]),
  ]);
  const quiet = !isOverlay && surveys[0] && quietRate(surveys[0]);
  return {
    title: "Bandwidth of each pair while all send",
    x: { title: "Pairing", measure: "count", names },
    y: { title: "Rate of a pair", measure: "rate" },
    curves: curves.map((curve) => ({ ...curve, isScattered: true })),
    levels: quiet ? [{ y: quiet, label: "" }] : [],
  };
}

export function Pairings({ surveys }: { surveys: Survey[] }) {
  const rows = surveys.flatMap((survey) => survey.pairings.map((pairing) => ({ survey, ...pairing })));
  const column = (title: string, text: (row: (typeof rows)[number]) => string, kind?: "text") => ({
    title,
    kind,
    cell: (index: number) => rows[index] && text(rows[index]),
  });
  const ofQuiet = (survey: Survey, rate: number) => {
    const quiet = quietRate(survey);
    return quiet ? `${Math.round((100 * rate) / quiet)}%` : unknown;
  };
  return (
    <Card
      title="Shared links"
      aside={
        <span class="muted">
          Half the nodes send to the other half. Pairs that fall below the quiet pair share a link.
        </span>
      }
    >
      <div class="halves">
        <Curves chart={chartOf(surveys)} height={320} />
        <Table
          label="Pairings"
          count={rows.length}
          visibleRows={11}
          columns={[
            ...(surveys.length > 1 ? [column("Survey", (row) => row.survey.name, "text")] : []),
            column("Pairing", nameOf, "text"),
            column("Pairs", (row) => formatCount(row.pairs)),
            column("Median", (row) => formatSpeed(row.bytes_per_s.median)),
            column("Slowest", (row) => formatSpeed(row.slowest_bytes_per_s)),
            column("Of quiet", (row) => ofQuiet(row.survey, row.slowest_bytes_per_s)),
            column("Slowest pair", (row) => `${row.slowest_from} → ${row.slowest_to}`, "text"),
          ]}
        />
      </div>
    </Card>
  );
}
