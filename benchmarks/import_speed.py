#!/usr/bin/env python3
"""Measures `a2ascope import` beside `xz -1` on the same folders, and prints the tables of docs/performance.md."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

RANKS_PER_HOST = 64
NEIGHBOURS = 26
TIMED_CALLS = 100
Matrix = Callable[[int, int], dict[int, int]]  # From a call and a rank to its non-zero counts.


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int  # Never less than this script's own, which Linux counts for the child until it execs.


def run(command: Sequence[object]) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as job:
        messages = job.stderr.read() if job.stderr else b""
        _, status, usage = os.wait4(job.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed: {messages.decode()}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024)


def folder_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


def write_counts(path: Path, ranks: int, calls: int, row_of: Matrix) -> None:
    with path.open("w") as out:
        for call in range(calls):
            out.write(f"# Raw counters\n\nNumber of ranks: {ranks}\nDatatype size: 8\nAlltoallv calls 0-{calls - 1}\n"
                      f"Count: 1 calls - {call}\n\n\nBEGINNING DATA\n")
            for rank in range(ranks):
                counts = ["0"] * ranks
                for peer, count in row_of(call, rank).items():
                    counts[peer] = str(count)
                out.write(f"Rank(s) {rank}: {' '.join(counts)} \n")
            out.write("END DATA\n")


def write_count_set(folder: Path, ranks: int, calls: int, partners: int) -> Path:
    """Each rank sends to `partners` others, spread evenly. Counts have 1 to 6 digits and no two rows are equal."""
    chance = random.Random(ranks)
    counts = [int(10 ** chance.uniform(0, 6)) for _ in range(65521)]
    offsets = range(0, ranks, ranks // partners)[:partners]

    def count(call: int, sender: int, receiver: int) -> int:
        return counts[((call * ranks + sender) * ranks + receiver) % len(counts)]

    def sent(call: int, rank: int) -> dict[int, int]:
        return {peer: count(call, rank, peer) for peer in ((rank + offset) % ranks for offset in offsets)}

    def received(call: int, rank: int) -> dict[int, int]:
        return {peer: count(call, peer, rank) for peer in ((rank - offset) % ranks for offset in offsets)}

    folder.mkdir()
    write_counts(folder / "send-counters.job0.rank0.txt", ranks, calls, sent)
    write_counts(folder / "recv-counters.job0.rank0.txt", ranks, calls, received)
    hosts = "".join(f"\tRank {rank}: node{rank // RANKS_PER_HOST}\n" for rank in range(ranks))
    (folder / "alltoallv_locations_comm0_rank0.md").write_text(
        f"FORMAT_VERSION: 9\n\nCommunicator ID: 0\nCalls: 0-{calls - 1}\nCOMM_WORLD ranks: 0-{ranks - 1}\n"
        f"PIDs: 1-{ranks}\nHostnames:\n{hosts}")
    return folder


def write_time_set(folder: Path, ranks: int) -> Path:
    chance = random.Random(ranks)
    folder.mkdir()
    for kind in ("execution", "late_arrival"):
        with (folder / f"alltoallv_{kind}_times.rank0_comm0_job0.md").open("w") as out:
            out.write("FORMAT_VERSION: 9\n\n")
            for call in range(TIMED_CALLS):
                times = "".join(f"{chance.lognormvariate(-5, 0.2):.6f}\n" for _ in range(ranks))
                out.write(f"# Call {call}\n{times}\n")
    return folder


def compare_with_xz(a2ascope: Path, folder: Path, scratch: Path, rounds: int) -> str:
    archive, profile = scratch / "folder.tar", scratch / "profile.a2a"
    with tarfile.open(archive, "w") as tar:
        tar.add(folder, folder.name)
    importing = [a2ascope, "import", folder, "--force", "-o", profile]
    run([*importing, "--precision", "1%"])
    rounded_bytes = profile.stat().st_size
    ours, theirs = [], []
    for _ in range(rounds):  # In turn, so that both meet the same load.
        ours.append(run(importing).seconds + run([a2ascope, "report", profile]).seconds)
        theirs.append(run(["xz", "-1", "-T1", "--keep", "--force", archive]).seconds)
    sizes = [folder_bytes(folder), profile.stat().st_size, rounded_bytes, Path(f"{archive}.xz").stat().st_size]
    return (f"| {folder.name} | {' | '.join(f'{size:,}' for size in sizes)} | "
            f"{statistics.median(ours) * 1e3:.0f} ms | {statistics.median(theirs) * 1e3:.0f} ms |")


def throughput(a2ascope: Path, name: str, folder: Path, scratch: Path, rounds: int) -> str:
    profile = scratch / "profile.a2a"
    costs = [run([a2ascope, "import", folder, "--force", "-o", profile]) for _ in range(rounds)]
    seconds = statistics.median(cost.seconds for cost in costs)
    peak_bytes = max(cost.peak_bytes for cost in costs)
    size = folder_bytes(folder)
    packing = run(["xz", "-1", "-T1", "--stdout", *folder.iterdir()])
    return (f"| {name} | {size / 1e6:.0f} MB | {seconds * 1e3:.0f} ms | {size / seconds / 1e6:,.0f} MB/s | "
            f"{peak_bytes / 1e6:.0f} MB | {packing.seconds * 1e3:,.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--a2ascope", type=Path, required=True, help="the program to measure")
    parser.add_argument("--rounds", type=int, default=7, help="runs of which the median is taken")
    parser.add_argument("folders", type=Path, nargs="*", help="folders of collective_profiler's files")
    arguments = parser.parse_args()
    a2ascope = arguments.a2ascope.resolve()

    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if arguments.folders:
            print("| Folder | Bytes | Exact | At 1% | `xz -1` | Import and report | `xz -1` |\n" + "|---" * 7 + "|")
            for folder in arguments.folders:
                print(compare_with_xz(a2ascope, folder, scratch, arguments.rounds), flush=True)
            print()

        print("| Generated set | Size | Import | Speed | Memory, at most | `xz -1` |\n" + "|---" * 6 + "|")
        sets = {
            f"1,280 ranks, {NEIGHBOURS} partners each, 8 patterns": write_count_set(scratch / "a", 1280, 8, NEIGHBOURS),
            f"4,096 ranks, {NEIGHBOURS} partners each, 2 patterns": write_count_set(scratch / "b", 4096, 2, NEIGHBOURS),
            "1,280 ranks, no zeros, 1 pattern": write_count_set(scratch / "c", 1280, 1, 1280),
            f"4,096 ranks, only times, {TIMED_CALLS} calls": write_time_set(scratch / "d", 4096),
        }
        for name, folder in sets.items():
            print(throughput(a2ascope, name, folder, scratch, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
