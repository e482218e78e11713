import { Loaded, useLoading, useRun, useView } from "../data/loading";
import { keyOf, load } from "../data/source";
import type { Pattern, Patterns as PatternList } from "../data/views";
import { formatBytes, formatCount, formatShare, formatTime } from "../format";
import { HeatMap } from "../map/heat_map";
import { MapControls, patternRequest } from "../map/map_controls";
import { Thumbnail } from "../map/thumbnail";
import { type Parameters, useRoute } from "../route";
import { Card, Facts, Meter } from "../ui/card";
import { Button, Segments, Switch } from "../ui/controls";
import { describeFilter, FilterMenus, useFilter } from "../ui/filters";
import { NoMatch, NoPatterns } from "./missing";

const sorts = ["calls", "bytes", "time"] as const;
type Sort = (typeof sorts)[number];
type List = PatternList & { sort: Sort; skipped: number; failure?: string };

const mostPages = 5;

/** The pages up to number `more`, less the earliest if they are many. */
async function loadList(filter: Parameters, sort: Sort, more: number): Promise<List> {
  const query = { ...filter, sort: sort === "calls" ? "" : sort };
  const first = await load("patterns", query);
  const perPage = first.patterns.length;
  const last = Math.min(more, Math.ceil(first.count / perPage) - 1);
  const earliest = Math.max(0, last + 1 - mostPages);
  const list: List = { ...first, sort, patterns: [], skipped: earliest * perPage };
  try {
    for (let page = earliest; page <= last; page++)
      list.patterns.push(...(await load("patterns", { ...query, page })).patterns);
  } catch (error) {
    list.failure = (error as Error).message;
  }
  return list;
}

function Item({ pattern, list, shown }: { pattern: Pattern; list: List; shown?: Pattern }) {
  const route = useRoute();
  const run = useRun();
  const figure = list.sort === "time" ? "time_ns" : list.sort;
  const share = (pattern[figure] ?? 0) / (list[figure] ?? 0);
  return (
    <button
      type="button"
      class="pattern"
      aria-current={pattern === shown}
      onClick={() => route.go({ pattern: pattern.id, ...(pattern.members !== shown?.members && { zoom: "" }) })}
    >
      <Thumbnail side={96} {...patternRequest(route, run, pattern)} />
      <span>
        <b>Pattern {pattern.id}</b> <span class="muted">{pattern.shape}</span>
        <span class="line">
          {formatCount(pattern.calls, "call")} × {formatBytes(pattern.bytes_per_call)}
        </span>
        <span class="line muted">
          {formatShare(share)} of the {list.sort}
        </span>
        <Meter share={share} />
      </span>
    </button>
  );
}

function Detail({ pattern }: { pattern: Pattern }) {
  const route = useRoute();
  const run = useRun();

  const filter = useFilter();
  const weight = formatCount(pattern.calls, "call");
  return (
    <Card
      title={`Pattern ${pattern.id}`}
      aside={
        <span class="muted">
          {pattern.operations.join(", ")} on {pattern.members}
          {pattern.algorithms && `, served by ${pattern.algorithms.join(" and ")}`}
        </span>
      }
    >
      <MapControls pattern={pattern}>
        <Switch
          label="One legend for all"
          hint="Give the same bytes the same colour in every pattern"
          isOn={route.text("shared") !== ""}
          onChange={(isOn) => route.go({ shared: isOn ? 1 : 0 })}
        />
      </MapControls>
      <div class="beside">
        <Facts
          facts={[
            [
              "Weight",
              <a key="calls" href={route.link("calls", { ...filter, pattern: pattern.id })}>
                {weight}
              </a>,
            ],
            ["Per call", formatBytes(pattern.bytes_per_call)],
            ["In all", formatBytes(pattern.bytes)],
            ["Time per rank", formatTime(pattern.rank_time_ns)],
            ["Smallest message", formatBytes(pattern.min_message_bytes)],
            ["Largest message", formatBytes(pattern.max_message_bytes)],
            ["Pairs in use", formatShare(pattern.nonzero_pairs / pattern.ranks ** 2)],
            ["Shape", pattern.shape],
          ]}
        />
        <HeatMap
          {...patternRequest(route, run, pattern)}
          title={`Pattern ${pattern.id}, ${weight}${describeFilter(route, run.filters)}`}
          legendTitle="Bytes per call"
          reservedHeight={266}
        />
      </div>
    </Card>
  );
}

function Unlisted({ id }: { id: number }) {
  return <Loaded from={useView("pattern", { id })}>{(pattern) => <Detail pattern={pattern} />}</Loaded>;
}

function Gallery({ list }: { list: List }) {
  const route = useRoute();
  const shownId = route.number("pattern") || list.patterns[0]?.id || 1;
  const left = list.count - list.skipped - list.patterns.length;
  const shown = list.patterns.find(({ id }) => id === shownId);
  return (
    <div class="gallery">
      <section class="patterns" aria-label="Patterns">
        {list.skipped > 0 && (
          <Button onClick={() => route.adjust({ more: route.number("more") - mostPages })}>
            Show earlier ({formatCount(list.skipped)})
          </Button>
        )}
        {list.patterns.map((pattern) => (
          <Item key={pattern.id} pattern={pattern} list={list} shown={shown} />
        ))}
        {list.failure && <p class="note">{list.failure}</p>}
        {!list.failure && left > 0 && (
          <Button onClick={() => route.adjust({ more: route.number("more") + 1 })}>
            Show more ({formatCount(left)} left)
          </Button>
        )}
      </section>
      {shown ? <Detail pattern={shown} /> : <Unlisted id={shownId} />}
    </div>
  );
}

export function Patterns() {
  const route = useRoute();
  const run = useRun();
  const [filter, sort, more] = [useFilter(), route.choice("sort", sorts), route.number("more")];
  const list = useLoading(keyOf(sort, { ...filter, more }), () => loadList(filter, sort, more));
  if (run.pattern_count === 0) return <NoPatterns />;
  const offered = sorts.filter((name) => name !== "time" || run.known.durations);
  return (
    <>
      <div class="controls">
        <Segments
          label="Sort by"
          options={offered.map((name) => [name, name])}
          value={sort}
          onChange={(name) => route.go({ sort: name, pattern: 0, more: 0 })}
        />
        <FilterMenus allToAllOnly resets={{ pattern: 0, more: 0 }} />
      </div>
      <Loaded from={list}>{(value) => (value.count === 0 ? <NoMatch /> : <Gallery list={value} />)}</Loaded>
    </>
  );
}
