#!/usr/bin/env python3
"""Tunes Open MPI, then times the result at sizes that were not measured, beside the default and each forced algorithm.

Every setting gets jobs of its own, in turns. The default runs twice, and the ratio of those two is the noise.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

SIZES = [12, 48, 200, 700, 3000, 6000, 12_000, 48_000, 100_000]
ALGORITHMS = ["linear", "pairwise", "bruck", "linear_sync", "two_proc"]


def launcher(ranks: int) -> list[str]:
    crowded = ["--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1"]
    return ["mpirun.openmpi", "--allow-run-as-root", "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
            "-np", str(ranks), *(crowded if ranks > len(os.sched_getaffinity(0)) else ["--bind-to", "core"])]


def settings_of(folder: str, ranks: int) -> dict[str, str]:
    """By name, the shell command that switches it on."""
    force = "export OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_alltoall_algorithm="
    forced = {name: f"{force}{number}" for number, name in enumerate(ALGORITHMS, 1) if name != "two_proc" or ranks == 2}
    return {"default": ":", "tuned": f". '{folder}/env.sh'", **forced, "again": ":"}


def relative_times(setting: str, command: list[str]) -> list[float]:
    result = subprocess.run(["sh", "-c", f'{setting}; exec "$@"', "sh", *command], check=True,
                            stdout=subprocess.PIPE, timeout=60)
    return [float(word) for word in result.stdout.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--ranks", type=int, default=8)
    parser.add_argument("--budget", default="60")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", help="a folder for what tune writes")
    arguments = parser.parse_args()
    start = launcher(arguments.ranks)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or scratch
        program = arguments.build / "bin" / "a2ascope"
        subprocess.run([*start, program, "tune", "--budget", arguments.budget, "-o", folder], check=True)
        series = json.loads(Path(folder, "tune.json").read_text())["series"][0]
        measured = {point["block_bytes"] for point in series["points"]}
        sizes = [size for size in SIZES if size not in measured]
        loop = [*start, str(arguments.build / "benchmarks" / "alltoall_loop"), *map(str, sizes)]
        settings = settings_of(os.path.abspath(folder), arguments.ranks)
        runs = [{name: relative_times(setting, loop) for name, setting in settings.items()}
                for _ in range(arguments.runs)]

    print(f"\n{'Block, B':>9}  {'Chosen':12}{'/ default':>11}{'/ best':>8}  {'Best':12}{'Noise':>6}")
    for index, size in enumerate(sizes):
        time = {name: statistics.median(run[name][index] for run in runs) for name in settings}
        best = min((name for name in ALGORITHMS if name in time), key=time.__getitem__)
        chosen = [band["algorithm"] for band in series["bands"] if band["from_block_bytes"] <= size][-1]
        print(f"{size:9}  {chosen:12}{time['tuned'] / time['default']:11.2f}"
              f"{time['tuned'] / time[best]:8.2f}  {best:12}{time['again'] / time['default']:6.2f}")


if __name__ == "__main__":
    main()
