import type { BarChart } from "../charts/bar_drawing";
import { Bars } from "../charts/bars";
import { largest, plainSeries, timeSeries } from "../charts/series";
import { describeRank, hostOfRank, Loaded, useLoading, useRun } from "../data/loading";
import { load } from "../data/source";
import type { Call, Kind } from "../data/views";
import { formatBytes, formatCount, formatExactBytes, formatRate, formatTime, unknown } from "../format";
import { Thumbnail } from "../map/thumbnail";
import { useRoute } from "../route";
import { Card, Facts } from "../ui/card";
import { Frames } from "../ui/frames";
import { type Column, Table } from "../ui/table";
import type { TooltipRows } from "../ui/tooltip";
import { RawCounts } from "./raw_counts";

interface Shown {
  call: Call;
  kind: Kind;
}

function Origin({ kind }: { kind: Kind }) {
  const route = useRoute();
  const run = useRun();
  return (
    <div class="origin">
      {kind.pattern > 0 && (
        <a href={route.link("patterns", { pattern: kind.pattern })}>
          <Thumbnail side={112} query={{ of: kind.pattern, cells: kind.ranks.length < run.ranks ? "members" : "" }} />
          Pattern {kind.pattern}
        </a>
      )}
      <section aria-label="Stack">
        <h3>Stack of site {kind.site}</h3>
        <Frames frames={kind.stack} />
        {kind.other_stacks.map(({ ranks, stack }) => (
          <details key={ranks}>
            <summary>Another on {ranks}</summary>
            <Frames frames={stack} />
          </details>
        ))}
        {kind.other_stack_count > kind.other_stacks.length && (
          <p class="muted">Further ranks have other stacks still.</p>
        )}
      </section>
    </div>
  );
}

function ByRank({ call, kind }: Shown) {
  const route = useRoute();
  const run = useRun();
  const position = Math.max(0, kind.ranks.indexOf(route.number("rank")));
  const pick = (row: number) => route.adjust({ rank: kind.ranks[row] });
  const [sent, received] = kind.bytes === null ? [[], []] : [kind.sent, kind.received];
  const exact = (bytes: number | undefined) => (bytes === undefined ? unknown : formatExactBytes(bytes));
  const describe = (row: number): TooltipRows => [
    ["Rank", describeRank(run, kind.ranks[row] ?? 0)],
    ["Sent", exact(sent[row])],
    ["Received", exact(received[row])],
    ["Duration", formatTime(call.duration_ns[row])],
    ["Waiting", formatTime(call.wait_ns[row])],
  ];
  const bars = (chart: Pick<BarChart, "title" | "series" | "quantity" | "top">) => (
    <Bars
      chart={{ ...chart, count: kind.ranks.length, xTitle: "Rank", label: (row) => String(kind.ranks[row]) }}
      height={160}
      describe={describe}
      onPick={pick}
    />
  );
  const top = largest(sent, received);
  const columns: Column[] = [
    { title: "Rank", cell: (row) => kind.ranks[row] },
    {
      title: "Host",
      kind: "text",
      cell: (row) => <span class="clipped">{hostOfRank(run, kind.ranks[row] ?? 0) || unknown}</span>,
    },
    { title: "Sent", cell: (row) => formatBytes(sent[row]) },
    { title: "Received", cell: (row) => formatBytes(received[row]) },
    { title: "Duration", cell: (row) => formatTime(call.duration_ns[row]) },
    { title: "Waiting", cell: (row) => formatTime(call.wait_ns[row]) },
    { title: "Send rate", cell: (row) => formatRate(sent[row], call.duration_ns[row]) },
    { title: "Receive rate", cell: (row) => formatRate(received[row], call.duration_ns[row]) },
  ];
  const has = (times: (number | null)[]) => times.some((ns) => ns !== null);
  return (
    <>
      {has(call.duration_ns) ? (
        bars({ title: "Duration by rank", series: timeSeries(run, call.duration_ns, call.wait_ns), quantity: "time" })
      ) : (
        <p class="note">This call's durations were not measured.</p>
      )}
      {!has(call.wait_ns) && <p class="note">This call's waiting was not measured.</p>}
      {has(call.wait_ns) &&
        run.known.separate_waits &&
        bars({
          title: "Waiting by rank, from a separate run",
          series: plainSeries("Waiting", "second", call.wait_ns),
          quantity: "time",
        })}
      {kind.bytes === null && <p class="note">This call's counts were not recorded.</p>}
      {top > 0 && (
        <div class="pair">
          {bars({ title: "Sent by rank", series: plainSeries("Sent", "main", sent), quantity: "bytes", top })}
          {bars({
            title: "Received by rank",
            series: plainSeries("Received", "third", received),
            quantity: "bytes",
            top,
          })}
        </div>
      )}
      <Table
        label="Ranks of the call"
        columns={columns}
        count={kind.ranks.length}
        visibleRows={8}
        selected={position}
        onPick={pick}
      />
      {kind.pattern > 0 && <RawCounts kindId={call.kind} kind={kind} position={position} />}
    </>
  );
}

export function CallDetail({ id }: { id: number }) {
  const loading = useLoading(String(id), async () => {
    const call = await load("call", { id });
    return { call, kind: await load("kind", { id: call.kind }) };
  });
  return (
    <Loaded from={loading}>
      {({ call, kind }) => (
        <Card
          title={`Call ${formatCount(call.id)}`}
          aside={
            <span class="muted">
              {kind.operation} on {kind.members}
              {kind.algorithm && `, served by ${kind.algorithm}`}
              {kind.root !== null && `, root ${kind.root}`}
            </span>
          }
        >
          <Facts
            facts={[
              ["Bytes", formatBytes(kind.bytes)],
              [
                "Longest duration",
                call.duration_ns.some((ns) => ns !== null) ? formatTime(largest(call.duration_ns)) : unknown,
              ],
              ["Longest wait", call.wait_ns.some((ns) => ns !== null) ? formatTime(largest(call.wait_ns)) : unknown],
            ]}
          />
          {kind.partial && <p class="note">Some ranks did not record this call, so what they sent is missing.</p>}
          <Origin kind={kind} />
          <ByRank call={call} kind={kind} />
        </Card>
      )}
    </Loaded>
  );
}
