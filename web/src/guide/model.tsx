import type { CurveChart } from "../charts/curve_drawing";
import { Curves } from "../charts/curves";
import { Loaded, useView } from "../data/loading";
import { formatCount, formatTime } from "../format";
import { useRoute } from "../route";
import { Card } from "../ui/card";
import { Segments } from "../ui/controls";
import { formatGigabytesPerSecond, SettingSlider, SpeedSliders, series, settingOf, speedsOf } from "./machine";
import { chosen, Slider } from "./slider";
import type { Costs, Offer } from "./views";
import { WinnerMap } from "./winner_map";

const height = 370;

function Results({ costs, ranks }: { costs: Costs; ranks: number }) {
  const route = useRoute();
  const shown = costs.by_ranks.find((row) => row.ranks === ranks);
  if (!shown) return null;
  const sizes = costs.block_bytes;

  const chart: CurveChart = {
    title: `Predicted time of one call on ${formatCount(ranks, "rank")}`,
    x: { title: "Block size", measure: "bytes", log: true },
    y: { title: "Predicted time", measure: "time", log: true },
    curves: series.flatMap(([name, title, look]) => {
      const points = shown.times_ns[name]?.map((y, index) => ({ x: sizes[index] ?? 0, y }));
      return points ? [{ name: title, look, points }] : [];
    }),
    marks: shown.winners.flatMap((winner, index) =>
      winner === (shown.winners[index + 1] ?? winner)
        ? []
        : [{ x: Math.SQRT2 * (sizes[index] ?? 0), label: "New winner" }],
    ),
  };
  const radixAt = (bytes: number) => shown.best_radix[sizes.indexOf(bytes)];
  return (
    <>
      <p class="sentence">{shown.sentence}</p>
      <div class="halves">
        <Curves
          chart={chart}
          height={height}
          describe={(bytes) => (radixAt(bytes) ? [["That radix", `${radixAt(bytes)}`]] : [])}
        />
        <WinnerMap {...{ costs, ranks, height }} onPick={(count) => route.adjust({ model_ranks: count })} />
      </div>
    </>
  );
}

export function Model({ offer }: { offer: Offer }) {
  const route = useRoute();
  const call = route.choice("call", ["alltoall", "alltoallv"]);
  const ranks = chosen(route, "model_ranks", offer.modelled_ranks, 1024);
  const costs = useView("costs", {
    ...speedsOf(route, offer),
    per_node: settingOf(route, offer, "per_node"),
    uneven: call === "alltoallv" ? 1 : 0,
  });
  return (
    <Card title="Which is fastest?" aside={<span class="muted">Predicted by a model, not measured</span>}>
      <div class="controls">
        <Slider
          label="Ranks"
          values={offer.modelled_ranks}
          value={ranks}
          format={formatCount}
          onChange={(count) => route.adjust({ model_ranks: count })}
        />
        <SettingSlider offer={offer} name="per_node" />
        <SpeedSliders offer={offer} />
        <Segments
          label="Call"
          options={[
            ["alltoall", "Alltoall"],
            ["alltoallv", "Alltoallv"],
          ]}
          value={call}
          onChange={(name) => route.go({ call: name })}
        />
      </div>
      <Loaded from={costs}>{(value) => <Results costs={value} ranks={ranks} />}</Loaded>
      <p class="muted">
        A round costs one latency ({formatTime(offer.node_latency_ns)} within a node), the work for each of a rank's
        messages, the bytes through the busiest link or rank, and packing at{" "}
        {formatGigabytesPerSecond(offer.copy_bytes_per_s)}. With Alltoallv, sizes go ahead of forwarded blocks. The
        model knows no congestion, which is what pairwise avoids.
      </p>
    </Card>
  );
}
