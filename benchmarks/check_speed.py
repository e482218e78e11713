#!/usr/bin/env python3
"""Measures what `run --check` costs, in time and in messages, and prints the tables of docs/performance.md."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from recording_speed import print_table

# Doubles for each pair, calls in a chunk, and different calls.
BLOCKS = {"8 B": (1, 2000, 4), "64 B": (8, 2000, 4), "8 B, always new": (1, 2000, 2000), "4 KiB": (512, 200, 1),
          "64 KiB": (8192, 20, 1), "1 MiB": (131072, 4, 1)}
CROWDED = ["--oversubscribe", "--mca", "mpi_yield_when_idle", "1", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
BOUND = ["--bind-to", "core"]


@dataclass(frozen=True)
class Bench:
    build: Path
    mpi: str
    rounds: int

    def tool(self, *options: str) -> list[str]:
        return [str(self.build / "bin" / "a2ascope"), "run", *options]

    def exchanges(self, *arguments: int) -> list[str]:
        return [str(self.build / "benchmarks" / f"check_cost-{self.mpi}"), *map(str, arguments)]

    def launch(self, ranks: int, words: Sequence[str], **variables: str) -> subprocess.CompletedProcess[str]:
        command = [shutil.which(f"mpirun.{self.mpi}") or "mpirun", "-np", str(ranks), *words]
        environment = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", **variables}
        with tempfile.TemporaryDirectory(dir=self.build) as folder:
            job = subprocess.run(["timeout", "300", *command], cwd=folder, env=environment, text=True,
                                 capture_output=True)
        if job.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{job.stderr}")
        return job


def print_calls(bench: Bench) -> None:
    rows = []
    for title, (doubles, calls, places) in BLOCKS.items():
        words = [*BOUND, *bench.tool("--check"), *bench.exchanges(doubles, calls, 100, places)]
        jobs = [[float(word) for word in bench.launch(2, words).stdout.split()] for _ in range(bench.rounds)]
        ratios = [checked / bare for bare, checked in jobs]
        rows.append([title, *(f"{statistics.median(times):,.0f}" for times in zip(*jobs)),
                     f"{statistics.median(ratios):.2f}", f"{min(ratios):.2f} - {max(ratios):.2f}"])
    print_table("Alltoallv on 2 ranks, ns", ["Block", "Bare", "Checked and recorded", "Ratio", "Range"], rows)


def print_gpaw(bench: Bench) -> None:
    gpaw = shutil.which("gpaw")
    if gpaw is None or bench.mpi != "openmpi":
        return
    application = ["/usr/bin/python3", gpaw, "python", str(Path(__file__).resolve().parents[1] / "examples/gpaw/si.py")]
    tools: dict[str, list[str]] = {"no tool": [], "`run --check`": bench.tool("--check")}
    seconds: dict[str, list[float]] = {name: [] for name in tools}
    for _ in range(bench.rounds):
        for name, prefix in tools.items():
            start = time.monotonic()
            bench.launch(2, [*BOUND, *prefix, *application], OMP_NUM_THREADS="1")
            seconds[name].append(time.monotonic() - start)
    print_table("GPAW on 2 ranks, whole job, s", ["Tool", "Median", "Least"], (
        [name, f"{statistics.median(times):.2f}", f"{min(times):.2f}"] for name, times in seconds.items()))


def print_traffic(bench: Bench) -> None:
    calls = 3
    rows = []
    for ranks in (4, 16, 64, 160) if bench.mpi == "openmpi" else (4,):
        words = [*CROWDED * (bench.mpi == "openmpi"), *bench.tool("--check"), *bench.exchanges(1, 1, calls, 1)]
        log = bench.launch(ranks, words, A2ASCOPE_CHECK_TRAFFIC="1").stderr
        sent = re.findall(r"sent (\d+) packets through memory, (\d+) messages through MPI, (\d+) bytes", log)
        # MPI_Finalize is checked too.
        messages = [(int(memory) + int(mpi)) / (calls + 1) for memory, mpi, _ in sent]
        sizes = [int(size) / (calls + 1) for _, _, size in sent]
        figures = [statistics.mean(messages), max(messages), statistics.mean(sizes), max(sizes)]
        rows.append([str(ranks), *(f"{figure:.4g}" for figure in figures)])
    print_table("Sent by a rank for each call", ["Ranks", "Messages, mean", "most", "Bytes, mean", "most"], rows)


def print_overlay(bench: Bench) -> None:
    program = bench.build / "benchmarks" / "overlay_scale"
    shapes = [(2, 2), (16, 16), (128, 128), (1024, 128), (16384, 128), (16384, 1)]
    print_table("Simulated ranks", ["Ranks", "On a node", "Steps", "Messages, mean", "most", "Between nodes, in all"], (
        [f"{ranks:,}", str(per_node), *subprocess.check_output([program, str(ranks), str(per_node)], text=True).split()]
        for ranks, per_node in shapes))


def main() -> None:
    parts = {"calls": print_calls, "gpaw": print_gpaw, "traffic": print_traffic, "overlay": print_overlay}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build with A2ASCOPE_BENCHMARKS on")
    parser.add_argument("--mpi", choices=["openmpi", "mpich"], default="openmpi")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=parts, action="append", help="one table; may be repeated")
    options = parser.parse_args()
    for name in options.only or parts:
        parts[name](Bench(options.build.resolve(), options.mpi, options.rounds))


if __name__ == "__main__":
    main()
