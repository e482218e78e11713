import { Recent } from "../data/recent";
import { keyOf, load } from "../data/source";
import type { Axes, Run, Scales } from "../data/views";
import type { Parameters } from "../route";
import { Pyramid } from "./pyramid";

export interface MapRequest {
  query: Parameters;
  /** Of the scales, if they are not the map's own. */
  scalesQuery?: Parameters;
}

export interface Cells {
  pyramid: Pyramid;
  scales: Scales;
}

export const requestKey = ({ query, scalesQuery }: MapRequest) => keyOf("map", query) + keyOf("", scalesQuery);

const pyramids = new Recent<Pyramid>(24);

export async function loadCells({ query, scalesQuery }: MapRequest): Promise<Cells> {
  const [shape, scales] = await Promise.all([load("map", query), load("scales", scalesQuery ?? query)]);
  return { pyramid: pyramids.get(keyOf("map", query), () => new Pyramid(query, shape)), scales };
}

export interface HostSpan {
  begin: number;
  end: number;
  name: string;
}

/** What lies along both axes of a map. */
export class Places {
  readonly hosts: HostSpan[] = [];
  readonly hasHostNames: boolean;
  private readonly names: string[];

  constructor(
    readonly axes: Axes,
    readonly byHost: boolean,
    run: Run,
  ) {
    this.names = run.host_names;
    this.hasHostNames = axes.hosts.some(([, host]) => host !== null);
    let begin = 0;
    for (const [places, host] of axes.hosts) {
      this.hosts.push({ begin, end: begin + places, name: run.short_host_names[host ?? -1] ?? "unknown" });
      begin += places;
    }
  }

  label(place: number): string {
    return this.byHost ? (this.hosts[place]?.name ?? "") : String(this.axes.ranks?.[place] ?? place);
  }

  /** "rank 3 on node1", "ranks 0–31 on node1" or "node1". */
  describe(first: number, span: number): string {
    const last = Math.min(first + span, this.axes.sent.length) - 1;
    const hosts = new Set(
      this.axes.hosts.filter((_, index) => this.overlaps(index, first, last)).map(([, host]) => this.names[host ?? -1]),
    );
    const [only] = hosts;
    const where = hosts.size > 1 ? `${hosts.size} hosts` : only;
    if (this.byHost) return first === last ? (where ?? "unknown hosts") : `${this.label(first)} to ${this.label(last)}`;
    const ranks = first === last ? `rank ${this.label(first)}` : `ranks ${this.label(first)}–${this.label(last)}`;
    return where === undefined ? ranks : `${ranks} on ${where}`;
  }

  private overlaps(index: number, first: number, last: number): boolean {
    const span = this.hosts[index];
    return span !== undefined && span.begin <= last && span.end > first;
  }
}
