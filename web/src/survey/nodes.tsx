import { useMemo } from "preact/hooks";
import type { CurveChart } from "../charts/curve_drawing";
import { Curves } from "../charts/curves";
import { formatBytes } from "../format";
import { Card } from "../ui/card";
import { type Layer, pointAt, type Survey } from "./data";
import { LinkMapFigure } from "./link_map";
import { endsOf } from "./map_drawing";

const layers = [
  { layer: "latency_ns", title: "Latency", measure: "time" },
  { layer: "bytes_per_s", title: "Bandwidth", measure: "rate" },
] as const;

function mapsOf(surveys: Survey[], palette: number[]) {
  const mapped = surveys.filter(({ map }) => map.latency_ns.length > 0);
  const scales = layers.map((each) => ({
    ...each,
    ends: endsOf(
      mapped.map(({ map }) => map[each.layer]),
      each.measure,
    ),
  }));
  return mapped.flatMap(({ name, nodes, map }) =>
    scales.map(({ layer, title, measure, ends }) => ({
      title:
        title +
        (measure === "rate" ? ` of ${formatBytes(map.message_bytes)} messages` : "") +
        (surveys.length > 1 ? `: ${name}` : ""),
      map: { names: nodes.map((node) => node.name), cells: map[layer], measure, palette, ends },
    })),
  );
}

function chartsByNode(surveys: Survey[]): CurveChart[] {
  const names = [...new Set(surveys.flatMap(({ nodes }) => nodes.map((node) => node.name)))];
  const places = new Map(names.map((name, place) => [name, place]));
  const curvesOf = (layer: Layer) =>
    surveys.map(({ name, nodes }) => ({
      name: surveys.length > 1 ? name : "Median of its links, with the 5th to 99th percentile",
      points: nodes.flatMap((node) => pointAt(places.get(node.name) ?? 0, node[layer])),
      isScattered: true,
    }));
  return layers.map(({ layer, title, measure }) => ({
    title: `${title} by node`,
    x: { title: "Node", measure: "count", names },
    y: { title, measure },
    curves: curvesOf(layer),
  }));
}

export function Nodes({ surveys, palette }: { surveys: Survey[]; palette: number[] }) {
  const maps = useMemo(() => mapsOf(surveys, palette), [surveys, palette]);
  const charts = useMemo(() => chartsByNode(surveys), [surveys]);
  if (maps.length === 0) return null;
  return (
    <Card
      title="Node by node"
      aside={<span class="muted">The best that each pair of nodes achieved. Darker is slower.</span>}
    >
      <div class="halves">
        {maps.map((each) => (
          <LinkMapFigure key={each.title} {...each} />
        ))}
        {charts.map((chart) => (
          <Curves key={chart.title} chart={chart} height={230} />
        ))}
      </div>
    </Card>
  );
}
