#!/usr/bin/env python3
"""The time that `a2ascope bench` gives for one MPI_Alltoallv on two bound ranks, beside that of a plain loop."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

LAUNCHERS = {"openmpi": ["mpirun.openmpi", "--allow-run-as-root", "--bind-to", "core", "-np", "2"],
             "mpich": ["mpirun.mpich", "-bind-to", "core", "-np", "2"]}
CALLS_BY_BYTES = {8: 10_000, 65_536: 1000, 1_048_576: 100}


def output_of(library: str, *command: object) -> str:
    words = [*LAUNCHERS[library], *map(str, command)]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, timeout=60).stdout


def times_ns(build: Path, library: str, block_bytes: int) -> list[int]:
    """Of bench, of the loop with fresh data, and of the loop that sends the same data again."""
    calls = CALLS_BY_BYTES[block_bytes]
    result = json.loads(output_of(library, build / "bin" / "a2ascope", "bench", "--pattern", "uniform", "--json",
                                  "--bytes", block_bytes, "--iterations", calls))
    loop = build / "benchmarks" / f"plain_loop-{library}"
    return [result["patterns"][0]["median_ns"],
            *(int(output_of(library, loop, block_bytes, calls, fresh)) for fresh in (1, 0))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    print(f"{'MPI':8}{'Block, B':>10}{'bench, ns':>12}{'/ fresh loop':>14}{'/ plain loop':>14}")
    for library in LAUNCHERS:
        for block_bytes in CALLS_BY_BYTES:
            runs = [times_ns(arguments.build, library, block_bytes) for _ in range(arguments.runs)]
            bench, fresh, plain = (float(statistics.median(column)) for column in zip(*runs))
            print(f"{library:8}{block_bytes:10}{bench:12.0f}{bench / fresh:14.2f}{bench / plain:14.2f}")


if __name__ == "__main__":
    main()
