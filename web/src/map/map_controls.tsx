import type { ComponentChildren } from "preact";
import { useRun } from "../data/loading";
import type { Pattern, Run } from "../data/views";
import { type Route, useRoute } from "../route";
import { type Options, Segments, Switch } from "../ui/controls";
import type { MapRequest } from "./map_data";
import { canBeFitted, scaleNames } from "./scale";

function cellOptions(run: Run, pattern?: Pattern): Options<string> {
  const isPartOfWorld = pattern && pattern.ranks < run.ranks;
  return [
    ["", isPartOfWorld ? "All ranks" : "Ranks"],
    ...(isPartOfWorld ? [["members", "Its ranks"] as const] : []),
    ...(run.host_names.length > 0 ? [["hosts", "Hosts"] as const] : []),
  ];
}

/** What the user chose for cells, if this map has that. */
export function chosenCells(route: Route, run: Run, pattern?: Pattern): string {
  return cellOptions(run, pattern).find(([cells]) => cells === route.text("cells"))?.[0] ?? "";
}

export function patternRequest(route: Route, run: Run, pattern: Pattern): MapRequest {
  const cells = chosenCells(route, run, pattern);
  const scalesQuery = route.text("shared") ? { of: "all", cells: cells === "hosts" ? cells : "" } : undefined;
  return { query: { of: pattern.id, cells }, scalesQuery };
}

export function ScaleControls() {
  const route = useRoute();
  const scale = route.choice("scale", scaleNames);
  return (
    <>
      <Segments
        label="Scale"
        options={scaleNames.map((name) => [name, name])}
        value={scale}
        onChange={(name) => route.go({ scale: name })}
      />
      <Switch
        label="Fit"
        hint="Stretch the colours over the range of the data"
        isOn={canBeFitted(scale) && !route.text("fixed")}
        isDisabled={!canBeFitted(scale)}
        onChange={(isOn) => route.go({ fixed: isOn ? 0 : 1 })}
      />
    </>
  );
}

export function MapControls({ pattern, children }: { pattern?: Pattern; children?: ComponentChildren }) {
  const route = useRoute();
  const run = useRun();
  return (
    <div class="controls">
      <Segments
        label="Cells"
        options={cellOptions(run, pattern)}
        value={chosenCells(route, run, pattern)}
        onChange={(cells) => route.go({ cells, zoom: "" })}
      />
      {run.host_names.length === 0 && <span class="muted">The profile does not name hosts.</span>}
      <ScaleControls />
      {children}
    </div>
  );
}
