import { Bars } from "../charts/bars";
import { largest, plainSeries } from "../charts/series";
import { Loaded, useRun, useView } from "../data/loading";
import type { LayoutCost, Plan } from "../data/views";
import { formatBytes, formatExactBytes, formatTime } from "../format";
import { HeatMap } from "../map/heat_map";
import { ScaleControls } from "../map/map_controls";
import { Card } from "../ui/card";
import { type Column, Table } from "../ui/table";
import type { TooltipRows } from "../ui/tooltip";

const stages = [
  ["before", "As recorded"],
  ["after", "As placed"],
] as const;
type Figure = keyof LayoutCost;
type Stage = (typeof stages)[number][0];

const costNames: [Figure, string][] = [
  ["bottleneck_bytes", "Through each call's busiest node"],
  ["all_to_all_bytes", "… of all-to-all calls"],
  ["other_collective_bytes", "… of other collectives"],
  ["point_to_point_bytes", "… of point-to-point calls"],
  ["predicted_ns", "Their time at the surveyed bandwidth"],
  ["side_by_side_bytes", "The same, if communicators work side by side"],
  ["off_node_bytes", "Between nodes, in all"],
  ["cross_socket_bytes", "Between the sockets of a node"],
];

function Gain({ plan }: { plan: Plan }) {
  const run = useRun();
  const cost = (stage: Stage, figure: Figure) => plan[stage][figure] ?? 0;
  const isShown = (figure: Figure) =>
    figure === "bottleneck_bytes" ||
    (stages.some(([stage]) => cost(stage, figure) > 0) &&
      !(
        (figure === "all_to_all_bytes" || figure === "side_by_side_bytes") &&
        stages.every(([stage]) => cost(stage, figure) === cost(stage, "bottleneck_bytes"))
      ));
  const costs = costNames.filter(([figure]) => isShown(figure));
  const columns: Column[] = [
    { title: "Bytes", kind: "text", cell: (row) => costs[row]?.[1] },
    ...stages.map(([stage, title]) => ({
      title,
      cell: (row: number) => {
        const figure = costs[row]?.[0] ?? "bottleneck_bytes";
        return (figure === "predicted_ns" ? formatTime : formatBytes)(cost(stage, figure));
      },
    })),
  ];
  const only = run.shown_only ? ` --op ${run.shown_only.replaceAll(" ", "")}` : "";
  const path = /^[\w./+-]+$/.test(run.name) ? run.name : "PROFILE";
  return (
    <Card title={plan.gain_sentence}>
      <div class="halves">
        <Table label="Costs" columns={columns} count={costs.length} />
        <div class="stack">
          {plan.saving_sentence && <p>{plan.saving_sentence}</p>}
          {plan.moves_ranks && (
            <p>
              <code>
                a2ascope place {path}
                {only} -o ranks.txt
              </code>{" "}
              writes a placement for your launcher, and prints how to use it.
            </p>
          )}
          {plan.hurried && (
            <p class="muted">
              This is a quick search. <code>a2ascope place</code> looks for longer, and may find better.
            </p>
          )}
          {plan.caveats.map((caveat) => (
            <p key={caveat} class="muted">
              {caveat}
            </p>
          ))}
        </div>
      </div>
    </Card>
  );
}

function Loads({ plan: { hosts } }: { plan: Plan }) {
  const run = useRun();
  const column = (stage: Stage, figure: "sent_off_node_bytes" | "received_off_node_bytes") =>
    hosts.map((host) => host[stage][figure]);
  const chart = (
    stage: Stage,
    title: string,
    figure: "sent_off_node_bytes" | "received_off_node_bytes",
    name: string,
    colour: "main" | "third",
  ) => {
    const describe = (item: number): TooltipRows => [
      ["Host", hosts[item]?.name ?? ""],
      ...stages.map(([other, label]): [string, string] => [label, formatExactBytes(hosts[item]?.[other][figure] ?? 0)]),
    ];
    return (
      <Bars
        chart={{
          title: `${title}: ${name} off-node`,
          count: hosts.length,
          series: plainSeries(name, colour, column(stage, figure)),
          quantity: "bytes",
          top,
          xTitle: "Host",
          label: (host) => run.short_host_names[host] ?? "",
        }}
        height={160}
        describe={describe}
      />
    );
  };
  const top = largest(
    ...stages.flatMap(([stage]) => [column(stage, "sent_off_node_bytes"), column(stage, "received_off_node_bytes")]),
  );
  return (
    <Card title="Host loads">
      <div class="halves">
        {stages.map(([stage, title]) => (
          <div key={stage} class="stack">
            {chart(stage, title, "sent_off_node_bytes", "sent", "main")}
            {chart(stage, title, "received_off_node_bytes", "received", "third")}
          </div>
        ))}
      </div>
    </Card>
  );
}

function Maps({ plan: { hosts } }: { plan: Plan }) {
  const totals = stages.flatMap(([stage]) => hosts.map((host) => host[stage]));
  const longestBar = largest(
    totals.map((load) => load.on_node_bytes + Math.max(load.sent_off_node_bytes, load.received_off_node_bytes)),
  );
  return (
    <Card
      title="Host by host"
      aside={
        <div class="controls">
          <ScaleControls />
        </div>
      }
    >
      <div class="halves">
        {stages.map(([stage, title]) => (
          <div key={stage}>
            <h3>{title}</h3>
            <HeatMap
              query={{ of: stage }}
              scalesQuery={{ of: "placed" }}
              title={`${title}: bytes between hosts`}
              legendTitle="Bytes in all"
              reservedHeight={420}
              longestBar={longestBar}
            />
          </div>
        ))}
      </div>
    </Card>
  );
}

export function Placement() {
  return (
    <Loaded from={useView("placement")} activity="Searching for a better placement">
      {(plan) => {
        if ("failure" in plan)
          return (
            <p class="note">
              <code>a2ascope place</code> needs more than this profile: {plan.failure}.
            </p>
          );
        if (plan.hosts.length === 1)
          return (
            <p class="note">
              The job ran on one host, so nothing went between nodes. <code>a2ascope place --hostfile</code> plans a run
              on several.
            </p>
          );
        return (
          <>
            <Gain plan={plan} />
            <Maps plan={plan} />
            <Loads plan={plan} />
          </>
        );
      }}
    </Loaded>
  );
}
