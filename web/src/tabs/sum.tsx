import { Loaded, useRun, useView } from "../data/loading";
import { formatBytes, formatCount } from "../format";
import { HeatMap } from "../map/heat_map";
import { chosenCells, MapControls } from "../map/map_controls";
import { useRoute } from "../route";
import { Card } from "../ui/card";
import { Segments } from "../ui/controls";
import { describeFilter, FilterMenus, useFilter } from "../ui/filters";
import { NoMatch, NoPatterns } from "./missing";

const reservedHeight = 266;

function AllToAll() {
  const route = useRoute();
  const run = useRun();
  const filter = useFilter();
  const list = useView("patterns", filter);
  if (run.pattern_count === 0) return <NoPatterns />;
  const title = `Sum of all patterns${describeFilter(route, run.filters)}`;
  const query = { of: "sum", ...filter, cells: chosenCells(route, run) };
  return (
    <Loaded from={list}>
      {({ count, calls, bytes }) =>
        count === 0 ? (
          <NoMatch />
        ) : (
          <Card
            title={title}
            aside={
              <span class="muted">
                each times its weight: {formatCount(count, "pattern")}, {formatCount(calls, "call")},{" "}
                {formatBytes(bytes)}
              </span>
            }
          >
            <MapControls />
            <HeatMap query={query} title={title} legendTitle="Bytes in all" reservedHeight={reservedHeight} />
          </Card>
        )
      }
    </Loaded>
  );
}

function PointToPoint() {
  const route = useRoute();
  const run = useRun();
  if (run.point_to_point_bytes === null)
    return <p class="note">collective_profiler does not record point-to-point messages.</p>;
  if (run.point_to_point_bytes === 0) return <p class="note">No point-to-point bytes were recorded.</p>;
  const title = "Point-to-point totals";
  return (
    <Card title={title} aside={<span class="muted">{formatBytes(run.point_to_point_bytes)}</span>}>
      <MapControls />
      <HeatMap
        query={{ of: "p2p", cells: chosenCells(route, run) }}
        title={title}
        legendTitle="Bytes in all"
        reservedHeight={reservedHeight}
      />
    </Card>
  );
}

export function Sum() {
  const route = useRoute();
  const traffic = route.choice("traffic", ["", "p2p"]);
  return (
    <>
      <div class="controls">
        <Segments
          label="Traffic"
          options={[
            ["", "All-to-all"],
            ["p2p", "Point-to-point"],
          ]}
          value={traffic}
          onChange={(chosen) => route.go({ traffic: chosen })}
        />
        {traffic === "" && <FilterMenus allToAllOnly />}
      </div>
      {traffic === "" ? <AllToAll /> : <PointToPoint />}
    </>
  );
}
