import { largest } from "../charts/series";
import { Loaded, useRun, useView } from "../data/loading";
import type { Views } from "../data/views";
import { formatBytes, formatCount, formatTime, unknown } from "../format";
import { type Parameters, useRoute } from "../route";
import { Card, Meter } from "../ui/card";
import { Button, NumberField, Segments } from "../ui/controls";
import { FilterMenus, useFilter } from "../ui/filters";
import { type Column, Table } from "../ui/table";
import { CallDetail } from "./call_detail";
import { NoMatch } from "./missing";
import { spanOf, Timeline } from "./timeline";

type Page = Views["calls"];
const fromTheStart = { call: "", page: 0, rank: "" };

function List({ page, selectedId }: { page: Page; selectedId: number }) {
  const route = useRoute();
  const { known } = useRun();
  const longest = largest(page.duration_ns);
  const share = (ns: number | null | undefined) => (ns ?? 0) / longest;
  const columns: Column[] = [
    { title: "Call", cell: (row) => formatCount(page.id[row]) },
    ...(known.timestamps
      ? [{ title: "Start", cell: (row: number) => `${((page.start_ns[row] ?? 0) / 1e9).toFixed(6)} s` }]
      : []),
    { title: "Operation", kind: "text", cell: (row) => page.operation[row] },
    { title: "Site", cell: (row) => page.site[row] },
    { title: "Pattern", cell: (row) => page.pattern[row] || unknown },
    { title: "Ranks", cell: (row) => formatCount(page.ranks[row]) },
    { title: "Bytes", cell: (row) => formatBytes(page.bytes[row]) },
    { title: "Longest", cell: (row) => formatTime(page.duration_ns[row]) },
    {
      title: "",
      kind: "meter",
      cell: (row) => (
        <Meter share={share(page.duration_ns[row])} waiting={known.separate_waits ? 0 : share(page.wait_ns[row])} />
      ),
    },
  ];
  const pages = Math.ceil(page.count / page.per_page);
  const number = route.number("page");
  const turnTo = (to: number) => route.go({ page: to, call: "" });
  const pager = pages > 1 && (
    <div class="controls">
      <Button label="Previous page" isDisabled={number === 0} onClick={() => turnTo(number - 1)}>
        ‹
      </Button>
      <NumberField label="Page" value={number + 1} min={1} max={pages} onChange={(to) => turnTo(to - 1)} />
      <span class="muted">of {formatCount(pages)}</span>
      <Button label="Next page" isDisabled={number + 1 >= pages} onClick={() => turnTo(number + 1)}>
        ›
      </Button>
    </div>
  );
  return (
    <Card title={formatCount(page.count, "call")} aside={pager}>
      <Table
        key={`${page.id[0]} ${page.count}`}
        label="Calls"
        columns={columns}
        count={page.id.length}
        visibleRows={24}
        selected={page.id.indexOf(selectedId)}
        onPick={(row) => route.adjust({ call: String(page.id[row]) })}
      />
    </Card>
  );
}

function Timelines({ filter, page, selectedId }: { filter: Parameters; page?: Page; selectedId: number }) {
  const route = useRoute();
  const isByTime = route.text("order") === "";
  const part = page && isByTime && page.id.length > 0 && page.id.length < page.count ? page : undefined;
  return (
    <Loaded from={useView("timeline", filter)}>
      {(whole) =>
        whole.count > 0 && (
          <div class={part ? "card halves" : "card"}>
            <Timeline
              title={whole.id.length < whole.count ? "Timeline: the longest call in each stretch" : "Timeline"}
              calls={whole}
              selectedId={selectedId}
              shaded={part && [spanOf(part, 0)[0], spanOf(part, part.id.length - 1)[1]]}
              onPick={(item) => route.go({ call: String(whole.id[item]), page: whole.page[item], order: "" })}
            />
            {part && (
              <Timeline
                title="The shaded part: this page's calls"
                calls={part}
                selectedId={selectedId}
                onPick={(item) => route.go({ call: String(part.id[item]) })}
              />
            )}
          </div>
        )
      }
    </Loaded>
  );
}

export function Calls() {
  const route = useRoute();
  const run = useRun();
  const pattern = route.number("pattern");
  const filter = { ...useFilter(), pattern };
  const order = route.choice("order", ["", "longest"]);
  const list = useView("calls", { ...filter, order, page: route.number("page") });
  if (run.calls === 0) return <p class="note">No collective call was recorded.</p>;

  const selectedId = route.text("call") ? route.number("call") : (list.value?.id[0] ?? -1);
  const goTo = (id: number) => {
    const page = Math.floor(id / (list.value?.per_page ?? Number.POSITIVE_INFINITY));
    route.go({ call: String(id), page, order: "", op: "", comm: "", site: "", pattern: 0 });
  };
  return (
    <>
      <div class="controls">
        <Segments
          label="Order"
          options={[
            ["", "by time"],
            ["longest", run.known.durations ? "longest first" : "largest first"],
          ]}
          value={order}
          onChange={(chosen) => route.go({ ...fromTheStart, order: chosen })}
        />
        <FilterMenus resets={{ ...fromTheStart, pattern: 0 }} />
        {pattern > 0 && (
          <Button onClick={() => route.go({ ...fromTheStart, pattern: 0 })}>Only pattern {pattern} ×</Button>
        )}
        <NumberField label="Go to call" value={Math.max(0, selectedId)} min={0} max={run.calls - 1} onChange={goTo} />
      </div>
      <Timelines filter={filter} page={list.value} selectedId={selectedId} />
      <div class="halves">
        <div class="stays">
          <Loaded from={list} activity="Reading every call">
            {(page) => (page.count === 0 ? <NoMatch /> : <List page={page} selectedId={selectedId} />)}
          </Loaded>
        </div>
        {selectedId >= 0 && <CallDetail id={selectedId} />}
      </div>
    </>
  );
}
