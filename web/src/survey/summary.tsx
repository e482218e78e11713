import { formatCount, formatTime, unknown } from "../format";
import { Card, Facts } from "../ui/card";
import { Table } from "../ui/table";
import { formatSpeed, type Survey } from "./data";

type Row = [name: string, text: (survey: Survey) => string];

const size = ({ ranks, nodes }: Survey) => `${formatCount(ranks, "rank")} on ${formatCount(nodes.length, "node")}`;

const figures = (["between_nodes", "within_node"] as const).flatMap((scope): Row[] => {
  const place = scope === "within_node" ? "within a node" : "between nodes";
  return [
    [`Latency ${place}`, (survey) => formatTime(survey[scope].latency_ns)],
    [`One pair ${place}`, (survey) => formatSpeed(survey[scope].bytes_per_s)],
    [`All ranks ${place}`, (survey) => formatSpeed(survey[scope].node_bytes_per_s)],
  ];
});

function settingRows(surveys: Survey[]): Row[] {
  const names = new Set(surveys.flatMap(({ settings }) => settings.map(({ name }) => name)));
  return [
    ["Date", ({ date }) => date],
    ["Job", size],
    ["MPI library", ({ library }) => library],
    ["Processor", ({ processor }) => processor],
    ["System", ({ system }) => system],
    ["Measured for", ({ time_ns }) => formatTime(time_ns)],
    ...[...names]
      .sort()
      .map((name): Row => [name, ({ settings }) => settings.find((each) => each.name === name)?.value ?? unknown]),
  ];
}

function SideBySide({ label, surveys, rows }: { label: string; surveys: Survey[]; rows: Row[] }) {
  return (
    <div style={{ maxWidth: 340 * (surveys.length + 1) }}>
      <Table
        label={label}
        count={rows.length}
        columns={[
          { title: "", kind: "text", cell: (row) => <span class="muted">{rows[row]?.[0]}</span> },
          ...surveys.map((survey) => ({
            title: surveys.length > 1 ? survey.name : " ",
            kind: "text" as const,
            cell: (row: number) => rows[row]?.[1](survey),
          })),
        ]}
      />
    </div>
  );
}

function Remarks({ survey, prefix }: { survey: Survey; prefix: string }) {
  const { findings, complete } = survey;
  const notes = [...(complete ? [] : ["The survey was interrupted. This is what it had measured."]), ...survey.notes];
  return (
    <>
      {findings.length > 0 && (
        <details class="note alarm" open={findings.length <= 12}>
          <summary>{prefix + formatCount(findings.length, "finding")}</summary>
          {findings.map(({ message }) => (
            <p key={message}>{message}</p>
          ))}
        </details>
      )}
      {notes.length > 0 && <p class="muted">{prefix + notes.join(" ")}</p>}
    </>
  );
}

export function Summary({ surveys }: { surveys: Survey[] }) {
  const only = surveys.length === 1 ? surveys[0] : undefined;
  return (
    <Card
      title={only?.name ?? `${surveys.length} surveys`}
      aside={only && <span class="muted">{[size(only), only.library, only.date].join(" · ")}</span>}
    >
      {only ? (
        <Facts
          large
          facts={figures.filter(([, text]) => text(only) !== unknown).map(([name, text]) => [name, text(only)])}
        />
      ) : (
        <SideBySide label="Figures" surveys={surveys} rows={[["Job", size], ...figures]} />
      )}
      {surveys.map((survey) => (
        <Remarks key={survey.name} survey={survey} prefix={only ? "" : `${survey.name}: `} />
      ))}
    </Card>
  );
}

export function Settings({ surveys }: { surveys: Survey[] }) {
  return (
    <Card title="Machine and settings">
      <SideBySide label="Settings" surveys={surveys} rows={settingRows(surveys)} />
    </Card>
  );
}
