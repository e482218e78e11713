// Jobs for tests/page/write_profile.cpp. A job has `ranks`, `calls`, and perhaps `hosts` (filled in order), `command`,
// `elapsed`, `stopped` and `p2p`. Each of its `calls` is `count` equal calls of `op` from `function` on `ranks`, with
// `cells` ([sender, receiver, bytes], by position) or `uniform` bytes, and a datatype of `type` bytes. The last rank
// arrives at `start` and then every `period`; the others `wait` for position `late`; then all take `transfer` and up to
// `jitter` more. Times are in nanoseconds.

export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** A 32 by 32 matrix that holds `values`, sender after sender. */
const holding = (values) => values.map((bytes, index) => [index >> 5, index & 31, bytes]);

export const decadeEdges = [1, 10, 11, 100, 101, 1e3, 1e3 + 1, 1e4, 1e4 + 1, 1e5, 1e5 + 1, 1e6, 1e6 + 1, 2 ** 40];
export const linearEdges = [
  ...range(256).flatMap((index) => [index * 4096 || 1, index * 4096 + 4095]),
  2 ** 20,
  2 ** 40,
];

/** floor(1.6 · log2(bytes) · 8 − 1) in whole numbers: 1.6 · 8 is 64 / 5. */
export function logIndex(bytes) {
  const log = (BigInt(bytes) ** 64n).toString(2).length - 1;
  return Math.max(0, Math.min(255, Math.floor(log / 5) - 1));
}
const aroundLogEdge = (index) => [-1, 0, 1].map((step) => Math.max(1, Math.round(2 ** ((index + 1) / 12.8)) + step));
export const logEdges = [...range(256).flatMap(aroundLogEdge), 2 ** 40];
export const squares = range(1024).map((index) => (index + 1) ** 2);

export const jobs = {
  edges: () => ({
    ranks: 32,
    calls: [decadeEdges, linearEdges, logEdges, squares].map((values, index) => ({
      cells: holding(values),
      count: 4 - index,
    })),
  }),

  small: () => ({
    ranks: 6,
    hosts: ["north", "south"],
    p2p: [[0, 5, 777]],
    calls: [
      { function: "rare", count: 2, cells: [[5, 0, 9000000]], start: 500e6, transfer: 20e3 },
      {
        function: "often",
        count: 30,
        type: 8,
        cells: [
          [1, 4, 1234568],
          [1, 2, 16],
          [3, 3, 80],
        ],
        wait: 50e3,
        late: 4,
      },
      {
        function: "slow",
        op: "Alltoall",
        ranks: [0, 2, 4],
        count: 5,
        uniform: 100,
        start: 600e6,
        period: 10e6,
        transfer: 7e6,
      },
      {
        function: "twin",
        count: 3,
        type: 8,
        cells: [
          [1, 4, 1234568],
          [1, 2, 16],
          [3, 3, 80],
        ],
        start: 700e6,
      },
      { function: "agree", op: "Allreduce", count: 4, uniform: 8, start: 800e6 },
    ],
  }),

  partnersApart: () => ({
    ranks: 4,
    hosts: ["north", "south"],
    calls: [
      {
        count: 10,
        cells: [
          [0, 2, 1000],
          [1, 3, 1000],
          [0, 1, 8],
        ],
      },
    ],
  }),

  atBoundary: () => ({
    ranks: 480,
    hosts: ["a", "b", "c", "d"],
    calls: [
      {
        cells: [
          [119, 300, 2 ** 30],
          [0, 0, 1],
        ],
      },
    ],
  }),

  manyPatterns: () => ({
    ranks: 4,
    calls: range(23).map((index) => ({ cells: [[0, 1, 1000 + index]], count: 23 - index })),
  }),

  /** A faint band, and one large message far from it. */
  huge: () => ({
    ranks: 16384,
    hosts: range(128).map((host) => `node${host}`),
    calls: [
      {
        count: 2,
        cells: [...range(16383).map((rank) => [rank, rank + 1, 8]), [12345, 678, 2 ** 30], [12346, 678, 50]],
      },
      { op: "Alltoall", uniform: 64 },
    ],
  }),

  millionCalls: () => ({
    ranks: 2,
    elapsed: 11e9,
    calls: [
      { count: 999999, uniform: 8, period: 10e3, transfer: 1e3 },
      { function: "straggler", uniform: 16, start: 1e6 + 777776 * 10e3 + 1, transfer: 900e3 },
    ],
  }),

  markup: () => ({
    ranks: 2,
    command: ["</script><script>window.harmed = true</script>"],
    hosts: ["<img src=x onerror='window.harmed = true'>", "b&amp;\"'<!--"],
    calls: [{ function: "<b onclick=x>bold</b>", uniform: 4 }],
  }),

  stopped: () => ({ ranks: 2, stopped: true, calls: [{ op: "Barrier" }] }),
  idle: () => ({ ranks: 1, calls: [] }),
};
