import type { Series } from "../charts/bar_drawing";
import { Bars } from "../charts/bars";
import { largest, plainSeries, timeSeries } from "../charts/series";
import { describeRank, hostOfRank, Loaded, useRun, useView } from "../data/loading";
import type { Ranks } from "../data/views";
import { formatBytes, formatCount, formatExactBytes, formatShare, formatTime, unknown } from "../format";
import { Card, Meter } from "../ui/card";
import { type Column, Table } from "../ui/table";
import type { TooltipRows } from "../ui/tooltip";
import { NoPatterns } from "./missing";

interface TrafficProps {
  noun: "host" | "rank";
  label(item: number): string;
  name(item: number): string;
  /** For sent and for received. */
  sides: { title: string; onNode: number[]; rest: number[] }[];
  /** What the bytes are that are not on-node; empty if no hosts are known. */
  restName: string;
}

function Traffic({ noun, label, name, sides, restName }: TrafficProps) {
  const top = largest(...sides.map(({ onNode, rest }) => rest.map((bytes, item) => bytes + (onNode[item] ?? 0))));
  return (
    <div class="pair">
      {sides.map(({ title, onNode, rest }) => {
        const series: Series[] = [
          ...plainSeries(restName || title, "main", rest),
          ...(restName ? plainSeries("On-node", "quiet", onNode) : []),
        ];
        const xTitle = noun === "host" ? "Host" : "Rank";
        const describe = (item: number): TooltipRows => [
          [xTitle, name(item)],
          ...series.map((part): [string, string] => [part.name, formatExactBytes(part.value(item))]),
        ];
        return (
          <Bars
            key={title}
            chart={{ title: `${title} by ${noun}`, count: rest.length, series, quantity: "bytes", top, xTitle, label }}
            describe={describe}
          />
        );
      })}
    </div>
  );
}

function HostTraffic({ ranks: { hosts, unplaced_bytes } }: { ranks: Ranks }) {
  const run = useRun();
  if (hosts.length === 0)
    return (
      <p class="note">
        The profile does not say which hosts the ranks ran on, so it cannot tell on-node from off-node bytes.
      </p>
    );
  const column = (figure: "on_node" | "sent_off_node" | "received_off_node") => hosts.map((host) => host[figure]);
  const [onNode, sent, received] = [column("on_node"), column("sent_off_node"), column("received_off_node")];

  const columns: Column[] = [
    { title: "Host", kind: "text", cell: (row) => run.host_names[row] },
    { title: "Ranks", kind: "text", cell: (row) => hosts[row]?.ranks },
    { title: "On-node", cell: (row) => formatBytes(onNode[row]) },
    { title: "Sent off-node", cell: (row) => formatBytes(sent[row]) },
    { title: "Received off-node", cell: (row) => formatBytes(received[row]) },
  ];
  return (
    <>
      {hosts.length > 1 && (
        <Traffic
          noun="host"
          label={(host) => run.short_host_names[host] ?? ""}
          name={(host) => run.host_names[host] ?? ""}
          restName="Off-node"
          sides={[
            { title: "Sent", onNode, rest: sent },
            { title: "Received", onNode, rest: received },
          ]}
        />
      )}
      <Table label="Hosts" columns={columns} count={hosts.length} visibleRows={8} />
      {unplaced_bytes > 0 && (
        <p class="note">Not counted: {formatBytes(unplaced_bytes)} to or from ranks whose host is unknown.</p>
      )}
    </>
  );
}

function RankTraffic({ ranks }: { ranks: Ranks }) {
  const run = useRun();
  const side = (title: string, all: number[], onNode: number[]) => ({
    title,
    onNode,
    rest: all.map((bytes, rank) => bytes - (onNode[rank] ?? 0)),
  });
  const restName = ranks.hosts.length === 0 ? "" : ranks.unplaced_bytes > 0 ? "Off-node or unknown" : "Off-node";
  return (
    <Traffic
      noun="rank"
      label={String}
      name={(rank) => describeRank(run, rank)}
      restName={restName}
      sides={[side("Sent", ranks.sent, ranks.sent_on_node), side("Received", ranks.received, ranks.received_on_node)]}
    />
  );
}

function Lateness({ ranks }: { ranks: Ranks }) {
  const run = useRun();
  const { late } = ranks;
  const describe = (rank: number): TooltipRows => [
    ["Rank", describeRank(run, rank)],
    ["In collectives", formatTime(ranks.time_ns[rank])],
    ["Waiting", formatTime(ranks.wait_ns[rank])],
    ["Arrived last", formatCount(ranks.times_last[rank], "time")],
    ["Waiting caused per rank", run.known.waits ? formatTime(ranks.rank_wait_caused_ns[rank]) : unknown],
  ];
  const bars = (title: string, series: Series[]) => (
    <Bars chart={{ title, series, count: run.ranks, quantity: "time", xTitle: "Rank" }} describe={describe} />
  );
  const rankAt = (row: number) => late[row]?.rank ?? 0;
  const columns: Column[] = [
    { title: "Rank", cell: rankAt },
    { title: "Host", kind: "text", cell: (row) => hostOfRank(run, rankAt(row)) || unknown },
    {
      title: "Arrived last",
      cell: (row) => `${formatCount(ranks.times_last[rankAt(row)])} of ${formatCount(late[row]?.calls)}`,
    },
    { title: "Waiting caused per rank", cell: (row) => formatTime(ranks.rank_wait_caused_ns[rankAt(row)]) },
    { title: "Of all waiting", cell: (row) => formatShare(late[row]?.share ?? 0) },
    { title: "", kind: "meter", cell: (row) => <Meter share={late[row]?.share ?? 0} waiting={1} /> },
  ];
  return (
    <>
      <div class="pair">
        {run.known.waits ? (
          bars("What the mean rank waited for each rank", plainSeries("Waiting", "second", ranks.rank_wait_caused_ns))
        ) : (
          <p class="note">The profile has no late-arrival times, so it cannot tell who is late.</p>
        )}
        {run.known.durations ? (
          bars("Time in collectives by rank", timeSeries(run, ranks.time_ns, ranks.wait_ns))
        ) : (
          <p class="note">The profile has no durations.</p>
        )}
      </div>
      {late.length > 0 && <Table label="Late ranks" columns={columns} count={late.length} />}
      {run.known.waits && (
        <p class="muted">
          {late.length === 0 && "No rank causes more waiting than the others. "}
          {run.clock_sentence}
        </p>
      )}
    </>
  );
}

function Sizes({ ranks: { sizes } }: { ranks: Ranks }) {
  if (sizes.length === 0) return <p class="note">Every block of every call was empty.</p>;
  const from = (item: number) => (sizes[0]?.from_bytes ?? 0) * 2 ** item;
  const round = (bytes: number) => formatBytes(bytes).replace(/\.0+ /, " ");
  const describe = (item: number): TooltipRows => [
    ["Size", `from ${round(from(item))} to below ${round(2 * from(item))}`],
    ["Messages", formatCount(sizes[item]?.messages)],
    ["Bytes", formatBytes(sizes[item]?.bytes)],
  ];
  const bars = (name: string, figure: "messages" | "bytes") => (
    <Bars
      chart={{
        title: `${name} by size`,
        count: sizes.length,
        series: plainSeries(
          name,
          "main",
          sizes.map((size) => size[figure]),
        ),
        quantity: figure === "bytes" ? "bytes" : "count",
        xTitle: "Message size",
        label: (item) => round(from(item)),
        labelsEdges: true,
      }}
      describe={describe}
    />
  );
  return (
    <div class="pair">
      {bars("Messages", "messages")}
      {bars("Bytes", "bytes")}
    </div>
  );
}

export function Hosts() {
  const run = useRun();
  const ofAllToAll = <span class="muted">of all-to-all calls</span>;
  return (
    <Loaded from={useView("ranks")}>
      {(ranks) => (
        <>
          {run.pattern_count === 0 ? (
            <NoPatterns />
          ) : (
            <>
              <Card title="Bytes by host" aside={ofAllToAll}>
                <HostTraffic ranks={ranks} />
              </Card>
              <Card title="Bytes by rank" aside={ofAllToAll}>
                <RankTraffic ranks={ranks} />
              </Card>
            </>
          )}
          <Card title="Who is late">
            <Lateness ranks={ranks} />
          </Card>
          {run.pattern_count > 0 && (
            <Card title="Message sizes" aside={<span class="muted">of all-to-all calls, without empty blocks</span>}>
              <Sizes ranks={ranks} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
