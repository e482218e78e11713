import type { BarChart } from "../charts/bar_drawing";
import { Bars } from "../charts/bars";
import { plainSeries, timeSeries } from "../charts/series";
import { useRun } from "../data/loading";
import type { CallColumns } from "../data/views";
import { formatBytes, formatCount, formatTime } from "../format";
import type { TooltipRows } from "../ui/tooltip";

/** Where a call lies on the timeline: in time or, without timestamps, at its number. */
export function spanOf(calls: CallColumns, item: number): [number, number] {
  const [start, id = 0] = [calls.start_ns[item], calls.id[item]];
  return start == null ? [id, id + 1] : [start, start + (calls.duration_ns[item] ?? 0)];
}

interface Props {
  title: string;
  calls: CallColumns;
  selectedId: number;
  shaded?: [number, number];
  onPick(item: number): void;
}

export function Timeline({ title, calls, selectedId, shaded, onPick }: Props) {
  const run = useRun();
  const chart: BarChart = {
    title,
    count: calls.id.length,
    series: run.known.durations
      ? timeSeries(run, calls.duration_ns, calls.wait_ns)
      : plainSeries("Bytes", "main", calls.bytes),
    quantity: run.known.durations ? "time" : "bytes",
    xTitle: run.known.timestamps ? "Time since the job started" : "Call (collective_profiler records no timestamps)",
    span: (item) => spanOf(calls, item),
    spanQuantity: run.known.timestamps ? "time" : undefined,
    selected: calls.id.indexOf(selectedId),
    shaded,
  };
  const describe = (item: number): TooltipRows => [
    [`Call ${formatCount(calls.id[item])}`, `${calls.operation[item]} at site ${calls.site[item]}`],
    ["Bytes", formatBytes(calls.bytes[item])],
    ["Longest duration", formatTime(calls.duration_ns[item])],
    ["Longest wait", formatTime(calls.wait_ns[item])],
  ];
  return <Bars chart={chart} height={170} describe={describe} onPick={onPick} />;
}
