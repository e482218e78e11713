import { Curves } from "../charts/curves";
import { Loaded, useView } from "../data/loading";
import { formatCount, formatTime } from "../format";
import { useRoute } from "../route";
import { StaticPage } from "../static_page";
import { Card, Facts } from "../ui/card";
import { Segments } from "../ui/controls";
import { Table } from "../ui/table";
import { bandAt, bandsOf, chartsOf, isChange, pointsOf } from "./charts";
import type { Band, Series, Tuning } from "./views";

function sizesText({ from_block_bytes: from, to_block_bytes: to }: Band): string {
  if (to === null) return from === 0 ? "any" : `${formatCount(from)} and more`;
  return from === to ? formatCount(from) : `${formatCount(from)} to ${formatCount(to)}`;
}

function speedUpText({ least_speed_up: least, most_speed_up: most }: Band): string {
  if (least === null || most === null) return "not checked";
  return [...new Set([least, most].map((value) => `${value.toFixed(2)}×`))].join(" to ");
}

function Choices({ tuning, isOwn }: { tuning: Tuning; isOwn: boolean }) {
  const title = isOwn ? "a2ascope's own algorithms" : "The library's algorithms";
  const rows = tuning.series.flatMap((series) =>
    bandsOf(series, isOwn)
      .filter(isChange)
      .map((band) => [series.operation, formatCount(series.ranks), sizesText(band), band.algorithm, speedUpText(band)]),
  );
  const columns = ["Operation", "Ranks", "Bytes per block", "Algorithm", "Speed-up"].map((name, index) => ({
    title: name,
    kind: "text" as const,
    cell: (row: number) => rows[row]?.[index],
  }));
  return (
    <Card title={title}>
      <p>{(isOwn ? tuning.own_gain : tuning.gain).message}</p>
      {rows.length > 0 && <Table label={title} columns={columns} count={rows.length} />}
    </Card>
  );
}

function SeriesCharts({ series, isOwn, isRing }: { series: Series; isOwn: boolean; isRing: boolean }) {
  const points = pointsOf(series, isRing);
  const describe = (bytes: number): [string, string][] => [
    ["Chosen", bandAt(bandsOf(series, isOwn), bytes)?.algorithm ?? ""],
    ...points
      .filter((point) => point.block_bytes === bytes && point.calls > 0)
      .map((point): [string, string] => ["In the profile", formatCount(point.calls, "call")]),
  ];
  return (
    <div class="halves">
      {chartsOf(series, points, isOwn).map((chart) => (
        <Curves
          key={chart.title}
          chart={isRing ? { ...chart, title: chart.title.replace(":", ", two neighbours each:") } : chart}
          height={340}
          describe={describe}
        />
      ))}
    </div>
  );
}

function AllCurves({ tuning }: { tuning: Tuning }) {
  const route = useRoute();
  const measured = tuning.series.filter((series) => series.points.length > 0);
  const [first = "", ...others] = new Set(measured.map((series) => String(series.ranks)));
  const ranks = route.choice("ranks", [first, ...others]);
  const family = route.choice("algorithms", ["library", "own"]);
  const shown = measured.filter((series) => String(series.ranks) === ranks);
  const controls = (
    <div class="controls">
      <Segments
        label="Ranks"
        options={[first, ...others].map((count) => [count, count])}
        value={ranks}
        onChange={(value) => route.adjust({ ranks: value })}
      />
      <Segments
        label="Algorithms"
        options={[
          ["library", "The library's"],
          ["own", "a2ascope's"],
        ]}
        value={family}
        onChange={(value) => route.adjust({ algorithms: value })}
      />
    </div>
  );
  return (
    <Card title="Curves and crossovers" aside={controls}>
      <p class="muted">An upright line marks where the choice changes, and names what holds to its right.</p>
      {shown.flatMap((series) =>
        [false, true]
          .filter((isRing) => pointsOf(series, isRing).length > 0)
          .map((isRing) => (
            <SeriesCharts
              key={`${series.operation} ${isRing}`}
              series={series}
              isOwn={family === "own"}
              isRing={isRing}
            />
          )),
      )}
    </Card>
  );
}

function Content({ tuning }: { tuning: Tuning }) {
  const facts: [string, string][] = [
    ["Library", tuning.library],
    ["Ranks", formatCount(tuning.ranks)],
    ["Hosts", formatCount(tuning.hosts)],
    ["Measured for", formatTime(1e9 * tuning.elapsed_s)],
    ["Date", tuning.date],
  ];
  if (tuning.profile !== null) facts.push(["Profile", tuning.profile]);
  return (
    <div class="stack">
      <Card title="Job">
        <Facts facts={facts} />
      </Card>
      <div class="halves">
        <Choices tuning={tuning} isOwn={false} />
        <Choices tuning={tuning} isOwn={true} />
      </div>
      <AllCurves tuning={tuning} />
      <Card title="Notes">
        <ul>
          {tuning.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      </Card>
    </div>
  );
}

export function TunePage() {
  return (
    <StaticPage title="All-to-all tuning">
      <Loaded from={useView("tune")}>{(tuning) => <Content tuning={tuning} />}</Loaded>
    </StaticPage>
  );
}
