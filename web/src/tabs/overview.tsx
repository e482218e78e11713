import { Loaded, useRun, useView } from "../data/loading";
import type { Cost, Run } from "../data/views";
import { formatBytes, formatCount, formatShare, formatTime } from "../format";
import { HeatMap } from "../map/heat_map";
import { useRoute } from "../route";
import { Card, Facts, Meter } from "../ui/card";
import { type Column, Table } from "../ui/table";
import { NoPatterns } from "./missing";

function Job({ run }: { run: Run }) {
  const details = [run.job_id && `Job ${run.job_id}`, run.started, run.mpi_library.split(/[\n,]/)[0]];
  if (!run.known.timestamps) details.push("Imported from collective_profiler");
  if (run.recorded_only) details.push(`Only ${run.recorded_only} was recorded`);
  if (run.shown_only) details.push(`Only ${run.shown_only} is shown`);
  const facts: [string, string][] = [
    ["Ranks", formatCount(run.ranks)],
    ["Hosts", run.host_names.length > 0 ? formatCount(run.host_names.length) : "unknown"],
    ["Calls", formatCount(run.calls)],
    ["Patterns", formatCount(run.pattern_count)],
    ["Bytes", run.known.bytes ? formatBytes(run.bytes ?? 0) : "unknown"],
  ];
  if (run.elapsed_ns !== null)
    facts.push(["Elapsed", formatTime(run.elapsed_ns)], ["In collectives", formatShare(run.collective_share)]);
  return (
    <section class="card job" aria-label="Job">
      <div>
        <h2 class="code" title={run.command_line}>
          {run.command_line || run.name}
        </h2>
        <p class="muted">{details.filter((detail) => detail).join(" · ")}</p>
      </div>
      <Facts large facts={facts} />
    </section>
  );
}

function TimeParts({ run: { time } }: { run: Run }) {
  const parts = [
    ["Waiting for the last rank", time.waiting_ns ?? 0, "second"],
    ["Transfer, once all have arrived", time.transfer_ns ?? 0, "main"],
    ...(time.nonblocking_ns
      ? [["Starting and completing non-blocking calls", time.nonblocking_ns, "third"] as const]
      : []),
    ["Everything else", time.rest_ns ?? 0, "quiet"],
  ] as const;
  const whole = parts.reduce((sum, [, ns]) => sum + ns, 0);
  return (
    <>
      <div class="parts">
        {parts.map(([name, ns, colour]) => (
          <i key={name} style={{ width: `${(100 * ns) / whole}%`, background: `var(--${colour})` }} />
        ))}
      </div>
      <Facts
        facts={parts.map(([name, ns, colour]) => [
          name,
          <span key={name}>
            <i class="swatch" style={{ background: `var(--${colour})` }} /> {formatTime(ns)}{" "}
            <span class="muted">{formatShare(ns / whole)}</span>
          </span>,
        ])}
      />
    </>
  );
}

function ImportedTimes({ run: { time } }: { run: Run }) {
  const known = (ns: number | null) => (ns === null ? "not measured" : formatTime(ns));
  return (
    <>
      <Facts
        facts={[
          ["In the calls, waiting included", known(time.in_calls_ns)],
          ["Waiting for the last rank", known(time.waiting_ns)],
        ]}
      />
      <p class="muted">
        collective_profiler measures these in separate runs, and does not record how long a run takes.
      </p>
    </>
  );
}

function costColumns(run: Run, costs: Cost[]): Column[] {
  const longest = Math.max(...costs.map((cost) => cost.rank_time_ns ?? 0));
  const of = (show: (cost: Cost) => string) => (row: number) => costs[row] && show(costs[row]);
  const share = (ns: number | null | undefined) => (ns ?? 0) / longest;
  return [
    { title: "Calls", cell: of((cost) => formatCount(cost.calls)) },
    { title: "Bytes", cell: of((cost) => formatBytes(cost.bytes)) },
    { title: "Time", cell: of((cost) => formatTime(cost.rank_time_ns)) },
    { title: "Waiting", cell: of((cost) => formatTime(cost.rank_wait_ns)) },
    { title: run.elapsed_ns === null ? "Of all" : "Of run", cell: of((cost) => formatShare(cost.time_share)) },
    {
      title: "",
      kind: "meter",
      cell: (row) => <Meter share={share(costs[row]?.rank_time_ns)} waiting={share(costs[row]?.rank_wait_ns)} />,
    },
  ];
}

function Time({ run }: { run: Run }) {
  const route = useRoute();
  const name = (row: number) => {
    const op = run.operations[row]?.operation;
    return <a href={route.link("calls", { op })}>{op}</a>;
  };
  return (
    <Card title="Where the time goes" aside={<span class="muted">for the mean rank</span>}>
      {run.elapsed_ns === null ? <ImportedTimes run={run} /> : <TimeParts run={run} />}
      {run.operations.length === 0 ? (
        <p class="note">No collective call was recorded.</p>
      ) : (
        <Table
          label="Operations"
          count={run.operations.length}
          columns={[{ title: "Operation", kind: "text", cell: name }, ...costColumns(run, run.operations)]}
        />
      )}
      {run.algorithms.map(({ operation, algorithm, calls }) => (
        <p key={operation + algorithm} class="muted">
          {operation}: {formatCount(calls, "call")} served by {algorithm}.
        </p>
      ))}
    </Card>
  );
}

function Advice({ run }: { run: Run }) {
  return (
    <Card title="Advice">
      {run.advice.length === 0 && (
        <p class="muted">
          {run.known.durations
            ? "Nothing stands out as worth changing."
            : "Advice needs timings, which this profile lacks."}
        </p>
      )}
      <ol class="advice">
        {run.advice.map(({ message, evidence }) => (
          <li key={message}>
            {message}
            <p class="muted">{evidence}</p>
          </li>
        ))}
      </ol>
    </Card>
  );
}

function Sites({ run }: { run: Run }) {
  const route = useRoute();
  const sites = run.call_sites;
  const place = (row: number) => {
    const [first = "no call stack was recorded", ...callers] = sites[row]?.frames ?? [];
    return (
      <span class="code wraps">
        {first}
        <span class="muted">{callers.map((caller) => ` ← ${caller}`)}</span>
      </span>
    );
  };
  const columns: Column[] = [
    {
      title: "Site",
      kind: "text",
      cell: (row) => (
        <a href={route.link("calls", { site: sites[row]?.id })}>
          {sites[row]?.id}: {sites[row]?.operation}
        </a>
      ),
    },
    { title: "Called from", kind: "text", cell: place },
    ...costColumns(run, sites),
  ];
  return (
    <Card
      title="Call sites"
      aside={
        sites.length < run.call_site_count && (
          <span class="muted">the costliest of {formatCount(run.call_site_count)}</span>
        )
      }
    >
      <Table label="Call sites" count={sites.length} columns={columns} />
    </Card>
  );
}

function Heaviest() {
  const route = useRoute();
  return (
    <Loaded from={useView("pattern", { id: 1 })}>
      {(pattern) => (
        <>
          <p class="muted">
            <a href={route.link("patterns")}>Pattern 1</a> is {pattern.shape}: {formatCount(pattern.calls, "call")} of{" "}
            {formatBytes(pattern.bytes_per_call)} each.
          </p>
          <HeatMap
            query={{ of: 1 }}
            title={`Pattern 1, ${formatCount(pattern.calls, "call")}`}
            legendTitle="Bytes per call"
            reservedHeight={270}
          />
        </>
      )}
    </Loaded>
  );
}

export function Overview() {
  const run = useRun();
  return (
    <>
      <Job run={run} />
      <div class="halves">
        <div class="stack">
          <Time run={run} />
          <Advice run={run} />
        </div>
        <Card title="The heaviest pattern">{run.pattern_count === 0 ? <NoPatterns /> : <Heaviest />}</Card>
      </div>
      {run.call_sites.length > 0 && <Sites run={run} />}
    </>
  );
}
