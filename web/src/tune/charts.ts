import type { Curve, CurveChart, CurvePoint } from "../charts/curve_drawing";
import type { Band, Point, Series, Times } from "./views";

export const bandsOf = (series: Series, isOwn: boolean) => (isOwn ? series.own_bands : series.bands);

export const isChange = (band: Band) => band.algorithm !== "default" && band.algorithm !== "library";

export const bandAt = (bands: Band[], bytes: number) => bands.find((band) => bytes <= (band.to_block_bytes ?? bytes));

/** One point of each size, or the sparse patterns that go with them. */
export function pointsOf(series: Series, isRing: boolean): Point[] {
  const points = series.points.filter((point) => (point.pattern === "ring") === isRing);
  return points.filter((point, index) => point.block_bytes !== points[index - 1]?.block_bytes);
}

/** The default is drawn with either family of algorithms, and always alike. */
function curvesOf(points: Point[], isOwn: boolean, place: (times: Times) => Omit<CurvePoint, "x">): Curve[] {
  const isShown = (times: Times) => times.own === isOwn || times.algorithm === "default";
  const names = new Set(points.flatMap((point) => point.times.filter(isShown).map((times) => times.algorithm)));
  return [...names].map((name, index) => ({
    name,
    look: index === 0 ? 7 : index - 1,
    ...(index === 0 && { dashes: 0 }),
    points: points.flatMap((point) =>
      point.times
        .filter((times) => isShown(times) && times.algorithm === name)
        .map((times) => ({ x: point.block_bytes, ...place(times) })),
    ),
  }));
}

/** Where the choice changes, within the sizes that were measured. */
function crossovers(bands: Band[], points: Point[]) {
  const largest = points.at(-1)?.block_bytes ?? 0;
  return bands
    .filter((band) => band.from_block_bytes > 0 && band.from_block_bytes <= largest)
    .map((band) => ({ x: band.from_block_bytes, label: band.algorithm }));
}

export function chartsOf(series: Series, points: Point[], isOwn: boolean): CurveChart[] {
  const x = { title: "Block size", measure: "bytes", log: true } as const;
  const marks = crossovers(bandsOf(series, isOwn), points);
  const subject = `${series.operation} on ${series.ranks} ranks`;
  return [
    {
      title: `${subject}: time of a call`,
      x,
      y: { title: "Median, 5th to 95th percentile", measure: "time", log: true },
      curves: curvesOf(points, isOwn, (times) => ({ y: times.median_ns, low: times.p5_ns, high: times.p95_ns })),
      marks,
    },
    {
      title: `${subject}: speed-up over the default`,
      x,
      y: { title: "Median, 95% confidence", measure: "ratio", log: true },
      curves: curvesOf(points, isOwn, (times) => ({
        y: 1 / times.ratio,
        low: 1 / times.ratio_high,
        high: 1 / times.ratio_low,
      })),
      marks,
    },
  ];
}
