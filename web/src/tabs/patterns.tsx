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
import { FilterMenus, useFilter } from "../ui/filters";
import { NoMatch, NoPatterns } from "./missing";

const sorts = ["calls", "bytes", "time"] as const;
type Sort = (typeof sorts)[number];
type List = PatternList & { sort: Sort; failure?: string };

/** The first page and `more` of those after it, as far as there are any. */
async function loadList(filter: Parameters, sort: Sort, more: number): Promise<List> {
  const query = { ...filter, sort: sort === "calls" ? "" : sort };
  const list: List = { ...(await load("patterns", query)), sort };
  try {
    for (let page = 1; page <= more && list.patterns.length < list.count; page++) {
      list.patterns = [...list.patterns, ...(await load("patterns", { ...query, page })).patterns];
    }
  } catch (error) {
    list.failure = (error as Error).message;
  }
  return list;
}

function Item({ pattern, list, isShown }: { pattern: Pattern; list: List; isShown: boolean }) {
  const route = useRoute();
  const run = useRun();
  const figure = list.sort === "time" ? "time_ns" : list.sort;
  const share = (pattern[figure] ?? 0) / (list[figure] ?? 0);
  return (
    <button type="button" class="pattern" aria-current={isShown} onClick={() => route.go({ pattern: pattern.id })}>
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

  const weight = formatCount(pattern.calls, "call");
  return (
    <Card
      title={`Pattern ${pattern.id}`}
      aside={
        <span class="muted">
          {pattern.operations.join(", ")} on {pattern.members}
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
              <a key="calls" href={route.link("calls", { pattern: pattern.id })}>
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
          title={`Pattern ${pattern.id}, ${weight}`}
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
  const shownId = route.number("pattern") || list.patterns[0]?.id || 0;
  const shown = list.patterns.find(({ id }) => id === shownId);
  return (
    <div class="gallery">
      <section class="patterns" aria-label="Patterns">
        {list.patterns.map((pattern) => (
          <Item key={pattern.id} pattern={pattern} list={list} isShown={pattern === shown} />
        ))}
        {list.failure && <p class="note">{list.failure}</p>}
        {!list.failure && list.patterns.length < list.count && (
          <Button onClick={() => route.adjust({ more: route.number("more") + 1 })}>
            Show more ({formatCount(list.count - list.patterns.length)} left)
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
  const [filter, sort, more] = [useFilter(), route.choice("sort", sorts), Math.min(100, route.number("more"))];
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
