// The cost model's settings, and the looks of the algorithms that it compares.
import { formatTime } from "../format";
import { type Route, useRoute } from "../route";
import { chosen, Slider } from "./slider";
import type { Offer, SeriesName, Setting } from "./views";

export const series: [name: SeriesName, title: string, look: number][] = [
  ["spread-out", "Spread-out", 0],
  ["pairwise", "Pairwise", 7],
  ["bruck", "Bruck", 1],
  ["radix", "Best other radix", 2],
  ["sparse", "Sparse", 3],
  ["shared", "Shared", 4],
];

export const formatGigabytesPerSecond = (bytesPerSecond: number) =>
  `${Number((bytesPerSecond / 1e9).toPrecision(3))} GB/s`;

const sliders: Record<Setting, [label: string, format: (value: number) => string]> = {
  latency_ns: ["Latency", formatTime],
  bandwidth_mb: ["Bandwidth", (value) => formatGigabytesPerSecond(1e6 * value)],
  overhead_ns: ["Work per message", formatTime],
  per_node: ["Ranks per node", String],
};

export function settingOf(route: Route, offer: Offer, name: Setting): number {
  return chosen(route, name, offer.settings[name].values, offer.settings[name].usual);
}

const speeds = ["latency_ns", "bandwidth_mb", "overhead_ns"] as const;

export const speedsOf = (route: Route, offer: Offer) =>
  Object.fromEntries(speeds.map((name) => [name, settingOf(route, offer, name)]));

export function SettingSlider({ offer, name }: { offer: Offer; name: Setting }) {
  const route = useRoute();
  const [label, format] = sliders[name];
  return (
    <Slider
      {...{ label, format }}
      values={offer.settings[name].values}
      value={settingOf(route, offer, name)}
      onChange={(value) => route.adjust({ [name]: value })}
    />
  );
}

export function SpeedSliders({ offer }: { offer: Offer }) {
  return (
    <>
      {speeds.map((name) => (
        <SettingSlider key={name} offer={offer} name={name} />
      ))}
    </>
  );
}
