import { useMemo } from "preact/hooks";
import type { Axis } from "../charts/curve_axes";
import type { CurveChart, CurvePoint } from "../charts/curve_drawing";
import { Curves } from "../charts/curves";
import type { Survey } from "./data";

export interface Line {
  name: string;
  points(survey: Survey): CurvePoint[];
}

export interface Plot {
  title: string;
  x: Axis;
  y: Axis;
  lines: Line[];
}

/** One survey's lines share a chart. Of several surveys each line gets a chart, in which they lie over each other. */
function chartsOf(surveys: Survey[], { lines, ...chart }: Plot): CurveChart[] {
  const [only] = surveys;
  const charts =
    only && surveys.length === 1
      ? [{ ...chart, curves: lines.map(({ name, points }, look) => ({ name, look, points: points(only) })) }]
      : lines.map((line) => ({
          ...chart,
          title: `${chart.title}: ${line.name}`,
          curves: surveys.map((survey, look) => ({ name: survey.name, look, points: line.points(survey) })),
        }));
  return charts
    .map((each) => ({ ...each, curves: each.curves.filter(({ points }) => points.length > 0) }))
    .filter(({ curves }) => curves.length > 0);
}

export function Plots({ surveys, plots }: { surveys: Survey[]; plots: Plot[] }) {
  const charts = useMemo(() => plots.flatMap((plot) => chartsOf(surveys, plot)), [surveys, plots]);
  if (charts.length === 0) return <p class="muted">This was not measured.</p>;
  return (
    <div class="halves">
      {charts.map((chart) => (
        <Curves key={chart.title} chart={chart} height={surveys.length === 1 ? 380 : 290} />
      ))}
    </div>
  );
}
