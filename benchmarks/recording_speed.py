#!/usr/bin/env python3
"""Measures what recording costs beside other tools, in one run, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

RANKS = 2
CASES = {
    "repeating": "Alltoallv, 4 patterns",
    "new": "Alltoallv, always new",
    "threads": "Alltoallv, `MPI_THREAD_MULTIPLE`",
    "nonblocking": "Ialltoallv and Wait",
    "allreduce": "Allreduce",
    "sendrecv": "Sendrecv",
}
FLOOR = "Two clock readings"
Figures = dict[str, float]
Table = dict[str, Figures]  # By call, then by tool.


@dataclass(frozen=True)
class Tool:
    name: str
    prefix: Sequence[str] = ()
    launcher_options: Sequence[str] = ()
    # It sits inside the MPI library, so no call can go around it. Its cost is the difference between the
    # quickest chunks of jobs with and without it.
    built_in: bool = False
    writes: bool = True


@dataclass(frozen=True)
class Bench:
    build: Path
    mpi: str
    rounds: int

    def run_once(self, tool: Tool, case: str, calls: int) -> Figures:
        launcher = shutil.which(f"mpirun.{self.mpi}") or "mpirun"
        program = self.build / "benchmarks" / f"call_cost-{self.mpi}"
        command = [launcher, "-np", str(RANKS), "--bind-to", "core", *tool.launcher_options,
                   *tool.prefix, str(program), case, str(calls)]
        environment = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        with tempfile.TemporaryDirectory(dir=self.build) as folder:
            job = subprocess.run(["timeout", "300", *command], cwd=folder, env=environment, text=True,
                                 capture_output=True)
            lines = [line for line in job.stdout.splitlines() if line.startswith('{"bare_ns"')]
            if not lines:
                sys.exit(f"{' '.join(command)} failed:\n{job.stderr}")
            figures: Figures = json.loads(lines[0])
            written = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        return {**figures, "bytes": written / (RANKS * calls)}

    def compare(self, tools: Sequence[Tool], case: str, calls: int) -> dict[str, Figures]:
        """The median of several rounds, in each of which every tool runs once."""
        rounds = [{tool.name: self.run_once(tool, case, calls) for tool in tools} for _ in range(self.rounds)]
        medians = {name: {key: statistics.median(results[name][key] for results in rounds) for key in figures}
                   for name, figures in rounds[0].items()}
        for tool in tools:
            if tool.built_in:
                with_it, without = (min(results[name]["best_ns"] for results in rounds)
                                    for name in (tool.name, "no tool"))
                medians[tool.name]["added_ns"] = with_it - without
        return medians


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] + ["---:"] * (len(header) - 1), *rows):
        print("| " + " | ".join(row) + " |", flush=True)


def measure_call_costs(bench: Bench, tools: Sequence[Tool], calls: int) -> dict[str, Table]:
    """Prints the tables, and returns what recording_charts.py draws."""
    results = {case: bench.compare(tools, case, calls) for case in CASES}
    names = [tool.name for tool in tools[1:]]
    print_table("Added time per call, ns", ["Call", "Bare call", *names], (
        [title, f"{results[case]['no tool']['bare_ns']:.0f}", *(f"{results[case][n]['added_ns']:.0f}" for n in names)]
        for case, title in CASES.items()))
    writers = [tool.name for tool in tools[1:] if tool.writes]
    disk = {CASES[case]: {name: round(results[case][name]["bytes"], 2) for name in writers}
            for case in ("repeating", "new")}
    print_table("Bytes on disk per rank and call", ["Call", *writers], (
        [title, *(f"{size:.2f}" for size in sizes.values())] for title, sizes in disk.items()))
    added: Table = {title: {name: round(results[case][name]["added_ns"]) for name in names if name != FLOOR}
                    for case, title in CASES.items()}
    return {"added_ns": added, "disk_bytes": disk}


def print_growth(bench: Bench, tools: Sequence[Tool], calls: int) -> None:
    rows = []
    for case in ("repeating", "new"):
        for count in (calls // 10, calls, calls * 10):
            bare, own = Bench(bench.build, bench.mpi, 1).compare(tools, case, count).values()
            merge_ms = own["finalize_ms"] - bare["finalize_ms"]
            rows.append([CASES[case], f"{count:,}", f"{(own['peak_kib'] - bare['peak_kib']) / 1024:.1f}",
                         f"{merge_ms:.0f}", f"{merge_ms * 1e6 / count:.0f}"])
    print_table("Memory and the merge", ["Call", "Calls", "Added on rank 0, MiB", "Merge, ms", "Merge, ns per call"],
                rows)


def print_row_costs(build: Path) -> None:
    output = subprocess.check_output([build / "benchmarks" / "row_cost", "--benchmark_format=json"])
    by_peers: dict[int, Figures] = {}
    for result in json.loads(output)["benchmarks"]:
        work, peers = result["name"].split("/")[:2]
        by_peers.setdefault(int(peers), {})[work] = result["real_time"] / int(peers)
    print_table("A row of counts, ns per peer", ["Peers", *next(iter(by_peers.values()))], (
        [f"{peers:,}", *(f"{ns:.3f}" for ns in figures.values())] for peers, figures in by_peers.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build with A2ASCOPE_BENCHMARKS on")
    parser.add_argument("--mpi", choices=["openmpi", "mpich"], default="openmpi")
    parser.add_argument("--calls", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--preload", type=Path, action="append", default=[], metavar="LIBRARY",
                        help="another tool to measure; may be repeated")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the figures for recording_charts.py")
    options = parser.parse_args()
    bench = Bench(options.build.resolve(), options.mpi, options.rounds)

    tools = [Tool("no tool"), Tool("a2ascope", [str(bench.build / "bin" / "a2ascope"), "run"])]
    floor = bench.build / "benchmarks" / f"libclock_floor-{options.mpi}.so"
    tools.append(Tool(FLOOR, ["env", f"LD_PRELOAD={floor}"], writes=False))
    if shutil.which("eztrace"):
        tools.append(Tool("EZTrace", ["eztrace", "-t", options.mpi]))
    if options.mpi == "openmpi":
        monitoring = ["--mca", "pml_monitoring_enable", "1"]
        tools.append(Tool("`pml_monitoring`", launcher_options=monitoring, built_in=True, writes=False))
    for library in options.preload:
        if not library.is_file():
            parser.error(f"{library} is not a file")
        tools.append(Tool(library.name, ["env", f"LD_PRELOAD={library.resolve()}"]))

    costs = measure_call_costs(bench, tools, options.calls)
    if options.save:
        options.save.write_text(json.dumps(costs, indent=2) + "\n")
    print_growth(bench, tools[:2], options.calls)
    print_row_costs(bench.build)


if __name__ == "__main__":
    main()
