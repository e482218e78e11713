import { Loaded, useLoading } from "../data/loading";
import { load } from "../data/source";
import type { CountSide, Kind } from "../data/views";
import { formatCount } from "../format";
import { type Column, Table } from "../ui/table";

function expand({ runs }: CountSide, size: number): number[] {
  const counts = new Array<number>(size).fill(0);
  for (const [begin, end, count] of runs) counts.fill(count, begin, end);
  return counts;
}

/** The count arguments of one rank, for the peers with which it exchanges anything. */
export function RawCounts({ kindId, kind, position }: { kindId: number; kind: Kind; position: number }) {
  const loading = useLoading(`${kindId} ${position}`, async () => {
    const { rows } = await load("counts", { id: kindId, page: Math.floor(position / kind.counts_per_page) });
    const { send, receive } = rows[position % kind.counts_per_page] as (typeof rows)[number];
    const [sent, expected] = [expand(send, kind.ranks.length), expand(receive, kind.ranks.length)];
    const peers = kind.ranks.map((_, peer) => peer).filter((peer) => sent[peer] || expected[peer]);
    const of = (values: number[]) => (row: number) => values[peers[row] ?? 0];
    const counts = (title: string, side: CountSide, values: number[]): Column => ({
      title: `${title} (× ${formatCount(side.type_bytes, "byte")})`,
      cell: (row) => formatCount(of(values)(row)),
    });
    const columns = [
      { title: "Peer's world rank", cell: of(kind.ranks) },
      counts("Send count", send, sent),
      counts("Receive count", receive, expected),
    ];
    return { rank: kind.ranks[position], zeros: kind.ranks.length - peers.length, count: peers.length, columns };
  });
  return (
    <Loaded from={loading}>
      {({ rank, zeros, count, columns }) => (
        <section>
          <h3>
            Raw counts of rank {rank}{" "}
            {zeros > 0 && (
              <span class="muted">both are 0 for {formatCount(zeros, count > 0 ? "other peer" : "peer")}</span>
            )}
          </h3>
          {count > 0 && <Table label="Raw counts" columns={columns} count={count} visibleRows={8} />}
        </section>
      )}
    </Loaded>
  );
}
