#!/usr/bin/env python3
"""Times `a2ascope run --algorithm auto --no-record` beside Open MPI's default and each algorithm that can be forced.

All take turns within one job. With --cluster it times a2ascope's algorithms on emulated nodes with slow links, and
counts their messages; that needs root.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from recording_speed import print_table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))

from harness.cluster import Cluster, ClusterUnavailable, block_options  # noqa: E402

SMALL = [8 << shift for shift in range(10)]
LARGE = [16 << 10, 64 << 10, 256 << 10, 1 << 20]
OPERATIONS = ["Alltoall", "Alltoallv"]
CLUSTER_CANDIDATES = ["default", "auto", "shared", "bruck", "radix:4", "spread-out", "pairwise"]


@dataclass(frozen=True)
class Point:
    operation: str
    bytes: int
    us: dict[str, float]
    messages: dict[str, float]

    @property
    def best_forced_us(self) -> float:
        return min(time for name, time in self.us.items() if name.startswith("forced:"))


@dataclass(frozen=True)
class Bench:
    build: Path
    launcher: str
    turns: int

    def measure(self, start: Sequence[str], turn_ms: float, sizes: Sequence[int], names: Sequence[str]) -> list[Point]:
        command = [*start, str(self.build / "benchmarks" / "exchange_times-openmpi"), str(turn_ms), str(self.turns),
                   ",".join(map(str, sizes)), *names]
        job = subprocess.run(["timeout", "900", *command], text=True, capture_output=True)
        if job.returncode != 0 or "a2ascope:" in job.stderr:
            sys.exit(f"{' '.join(command)} failed:\n{job.stderr}")
        return [Point(**json.loads(line)) for line in job.stdout.splitlines()]

    def on_one_node(self, ranks: int, sizes: Sequence[int]) -> list[Point]:
        crowded = ["--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1"]
        start = [self.launcher, "--allow-run-as-root", "-np", str(ranks),
                 *(crowded if is_crowded(ranks) else ["--bind-to", "core"]),
                 "--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "coll_tuned_use_dynamic_rules", "1",
                 str(self.build / "bin" / "a2ascope"), "run", "--algorithm", "auto", "--no-record", "--all-ranks"]
        forced = [f"forced:{number}" for number in range(1, 6 if ranks == 2 else 5)]
        return self.measure(start, max(1, ranks / 6), sizes, ["default", "again", "run", "allreduce", *forced])

    def on_cluster(self, nodes: int, ranks_per_node: int, rate_mbit: float) -> list[Point]:
        with Cluster(nodes, rate_mbit) as cluster:
            slots = dict.fromkeys(cluster.nodes, ranks_per_node)
            start = cluster.on(cluster.nodes[0], [self.launcher, *block_options("openmpi", slots),
                                                  "-np", nodes * ranks_per_node])
            return self.measure(start, 10, [8, 128, 1024, 4096], CLUSTER_CANDIDATES)


def is_crowded(ranks: int) -> bool:
    return ranks > len(os.sched_getaffinity(0))


def summary(points: Sequence[Point]) -> list[str]:
    small = [point for point in points if point.bytes <= SMALL[-1]]
    gains = [[point.us["default"] / point.us["run"] for point in small],
             [point.best_forced_us / point.us["run"] for point in small]]
    worst = max(points, key=lambda point: (point.us["run"] - point.us["allreduce"]) / point.us["default"])
    return [*(f"{geometric_mean(gain):.2f}" if gain else "-" for gain in gains),
            f"{(worst.us['run'] - worst.us['allreduce']) / worst.us['default']:.2f} at {worst.bytes:,} B",
            f"{max(point.us['again'] / point.us['default'] for point in points):.2f}"]


def print_one_node(bench: Bench, rank_counts: Sequence[int], sizes: Sequence[int]) -> None:
    rows = []
    for ranks in rank_counts:
        points = bench.on_one_node(ranks, sizes)
        title = f"{ranks} {'crowded' if is_crowded(ranks) else 'bound'}"
        print_table(f"{title} ranks, us per call", ["Call", "Block, B", "Default", "Best forced", "`auto`"], (
            [point.operation, f"{point.bytes:,}",
             *(f"{time:,.2f}" for time in (point.us["default"], point.best_forced_us, point.us["run"]))]
            for point in points))
        rows += [[title, name, *summary([point for point in points if point.operation == name])] for name in OPERATIONS]
    print_table("How many times as fast `auto` is, as a geometric mean over 8 B to 4 KiB",
                ["Ranks", "Call", "Than the default", "Than the best forced", "Worst time less Allreduce / default",
                 "Worst default / default"], rows)


def print_cluster(bench: Bench, nodes: int, ranks_per_node: int, rate_mbit: float) -> None:
    points = bench.on_cluster(nodes, ranks_per_node, rate_mbit)
    rows = [[point.operation, f"{point.bytes:,}", *(f"{point.us[name]:,.0f}" for name in CLUSTER_CANDIDATES)]
            for point in points]
    rows.append(["Messages between nodes", "8", "", *(f"{points[0].messages[n]:.0f}" for n in CLUSTER_CANDIDATES[1:])])
    print_table(f"{nodes} nodes of {ranks_per_node} at {rate_mbit:g} Mbit/s, us per call",
                ["Call", "Block, B", *CLUSTER_CANDIDATES], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build with A2ASCOPE_BENCHMARKS on")
    parser.add_argument("--ranks", type=int, nargs="+", default=[2, 8, 16, 32])
    parser.add_argument("--bytes", type=int, nargs="+", default=SMALL + LARGE)
    parser.add_argument("--turns", type=int, default=41)
    parser.add_argument("--cluster", type=int, nargs=2, metavar=("NODES", "RANKS_PER_NODE"))
    parser.add_argument("--rate-mbit", type=float, default=1000)
    options = parser.parse_args()
    bench = Bench(options.build.resolve(), shutil.which("mpirun.openmpi") or "mpirun", options.turns)
    try:
        if options.cluster:
            print_cluster(bench, options.cluster[0], options.cluster[1], options.rate_mbit)
        else:
            print_one_node(bench, options.ranks, options.bytes)
    except ClusterUnavailable as reason:
        sys.exit(str(reason))


if __name__ == "__main__":
    main()
