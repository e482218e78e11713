import { range } from "d3-array";
import { Bars } from "../charts/bars";
import { Loaded, useLoading } from "../data/loading";
import { keyOf, load } from "../data/source";
import { formatBytes, formatCount, formatTime, unknown } from "../format";
import { useRoute } from "../route";
import { Card } from "../ui/card";
import { Button } from "../ui/controls";
import { type Column, Table } from "../ui/table";
import type { TooltipRows } from "../ui/tooltip";
import { SpeedSliders, series, speedsOf } from "./machine";
import type { Forecast, Offer } from "./views";

const perPage = 5;
const causes = [
  ["latency_ns", "Latency", "second"],
  ["overhead_ns", "Work per message", "third"],
  ["transfer_ns", "Transfer", "main"],
  ["copy_ns", "Copying", "quiet"],
] as const;

function Causes({ forecast: { id, entrants, failure } }: { forecast: Forecast }) {
  if (failure) return <p class="note">{failure}</p>;
  const timeOf = (item: number, cause: (typeof causes)[number][0]) => entrants[item]?.[cause] ?? 0;
  const describe = (item: number): TooltipRows => [
    [entrants[item]?.title ?? "", formatTime(entrants[item]?.time_ns)],
    ...causes.map(([cause, name]): [string, string] => [name, formatTime(timeOf(item, cause))]),
  ];
  return (
    <Bars
      chart={{
        title: `Pattern ${id}: predicted time of one call`,
        count: entrants.length,
        series: causes.map(([cause, name, colour]) => ({ name, colour, value: (item) => timeOf(item, cause) })),
        quantity: "time",
        xTitle: "Algorithm",
        label: (item) => entrants[item]?.title ?? "",
      }}
      height={240}
      describe={describe}
    />
  );
}

function Listing({ forecasts, picked }: { forecasts: Forecast[]; picked: number }) {
  const route = useRoute();
  const at = (row: number) => forecasts[row] as Forecast;
  const timeCell = (row: number, name: string) => {
    const entrant = at(row).entrants.find((each) => each.series === name);
    if (!entrant) return unknown;
    const text = formatTime(entrant.time_ns) + (name === "radix" ? ` (${entrant.title.toLowerCase()})` : "");
    return entrant.wins ? <b class="wins">{text}</b> : text;
  };
  const columns: Column[] = [
    {
      title: "Pattern",
      kind: "text",
      cell: (row) => <a href={route.link("patterns", { pattern: at(row).id })}>{at(row).id}</a>,
    },
    { title: "Shape", kind: "text", cell: (row) => at(row).shape },
    { title: "Ranks", cell: (row) => formatCount(at(row).ranks) },
    { title: "Calls", cell: (row) => formatCount(at(row).calls) },
    { title: "Per call", cell: (row) => formatBytes(at(row).bytes_per_call) },
    ...series.map(([name, title]) => ({ title, cell: (row: number) => timeCell(row, name) })),
  ];
  const selected = Math.max(
    0,
    forecasts.findIndex(({ id }) => id === picked),
  );
  return (
    <>
      <Table
        label="Predicted times"
        columns={columns}
        count={forecasts.length}
        selected={selected}
        onPick={(row) => route.adjust({ pattern: at(row).id })}
      />
      <Causes forecast={at(selected)} />
    </>
  );
}

export function Forecasts({ offer }: { offer: Offer }) {
  const route = useRoute();
  const picked = Math.max(1, Math.min(offer.forecasts, route.number("pattern")));
  const first = picked - ((picked - 1) % perPage);
  const end = Math.min(first + perPage, offer.forecasts + 1);
  const speeds = speedsOf(route, offer);
  const forecasts = useLoading(keyOf(`${first}`, speeds), () =>
    Promise.all(range(first, end).map((id) => load("forecast", { ...speeds, id }))),
  );
  return (
    <Card title="Your patterns" aside={<span class="muted">Predicted by the same model, not measured</span>}>
      <div class="controls">
        <SpeedSliders offer={offer} />
        {offer.forecasts > perPage && (
          <div class="control">
            <Button
              label="Earlier patterns"
              isDisabled={first === 1}
              onClick={() => route.adjust({ pattern: first - perPage })}
            >
              ‹
            </Button>
            <span>
              Patterns {first} to {end - 1}
            </span>
            <Button
              label="Later patterns"
              isDisabled={end > offer.forecasts}
              onClick={() => route.adjust({ pattern: end })}
            >
              ›
            </Button>
          </div>
        )}
      </div>
      <Loaded from={forecasts}>{(value) => <Listing forecasts={value} picked={picked} />}</Loaded>
      <p class="muted">
        Each block is followed through each algorithm, on the hosts where the job ran. To measure one, run the job with{" "}
        <code>a2ascope run --algorithm NAME</code>.
      </p>
    </Card>
  );
}
