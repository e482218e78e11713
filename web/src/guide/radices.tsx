import type { CurveChart } from "../charts/curve_drawing";
import { Curves } from "../charts/curves";
import { Loaded, useView } from "../data/loading";
import { formatCount } from "../format";
import { useRoute } from "../route";
import { Card, Facts } from "../ui/card";
import { Button } from "../ui/controls";
import type { TooltipRows } from "../ui/tooltip";
import { chosen, Slider } from "./slider";
import type { Offer, Radix } from "./views";

function chartOf(ranks: number, radices: Radix[], picked: Radix): CurveChart {
  const pointOf = ({ steps, blocks_per_rank }: Radix) => ({ x: steps, y: blocks_per_rank });
  return {
    title: `Steps against data on ${formatCount(ranks, "rank")}`,
    x: { title: "Steps", measure: "count", log: true },
    y: { title: "Blocks that a rank sends", measure: "count" },
    curves: [
      {
        name: "Other radices",
        look: 0,
        isScattered: true,
        points: radices.filter((other) => other !== picked).map(pointOf),
      },
      { name: `Radix ${picked.radix}`, look: 1, isScattered: true, points: [pointOf(picked)] },
    ],
    marks: [{ x: picked.steps, label: formatCount(picked.steps, "step") }],
    levels: [{ y: picked.blocks_per_rank, label: formatCount(picked.blocks_per_rank, "block") }],
  };
}

function Tradeoff({ offer, ranks, radices }: { offer: Offer; ranks: number; radices: Radix[] }) {
  const route = useRoute();
  const values = radices.map(({ radix }) => radix);
  const radix = chosen(route, "chart_radix", values, Math.sqrt(ranks));
  const picked = radices[values.indexOf(radix)] as Radix;
  const describe = (steps: number): TooltipRows =>
    radices
      .filter((each) => each.steps === steps)
      .slice(0, 8)
      .map((each) => [`Radix ${each.radix}`, formatCount(each.blocks_per_rank, "block")]);
  const animate = () => {
    route.go({ algorithm: "radix", radix, ranks, frame: 0 });
    scrollTo(0, 0);
  };
  return (
    <div class="tradeoff">
      <div class="stack">
        <div class="controls">
          <Slider
            label="Ranks"
            values={offer.charted_ranks}
            value={chosen(route, "chart_ranks", offer.charted_ranks, 64)}
            format={formatCount}
            onChange={(count) => route.adjust({ chart_ranks: count })}
          />
          <Slider
            label="Radix"
            values={values}
            value={radix}
            format={formatCount}
            onChange={(value) => route.adjust({ chart_radix: value })}
          />
        </div>
        <Facts
          large
          facts={[
            ["Rounds", formatCount(picked.rounds)],
            ["Steps", formatCount(picked.steps)],
            ["Blocks that a rank sends", formatCount(picked.blocks_per_rank)],
          ]}
        />
        <p>
          Radix 2 is Bruck, at the top left: the fewest steps and the most data. A radix as large as the ranks is
          spread-out, at the bottom right. Near the square root of the ranks there are two rounds, few steps, and no
          block is sent more than twice.
        </p>
        {offer.animated_ranks.includes(ranks) && offer.animated_radices.includes(radix) && (
          <div>
            <Button onClick={animate}>Show radix {radix} step by step</Button>
          </div>
        )}
      </div>
      <Curves chart={chartOf(ranks, radices, picked)} describe={describe} />
    </div>
  );
}

export function Radices({ offer }: { offer: Offer }) {
  const ranks = chosen(useRoute(), "chart_ranks", offer.charted_ranks, 64);
  return (
    <Card title="Choosing a radix">
      <Loaded from={useView("radices", { ranks })}>{(view) => <Tradeoff offer={offer} {...view} />}</Loaded>
    </Card>
  );
}
