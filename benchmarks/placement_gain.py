#!/usr/bin/env python3
"""Measures what a placement gains, beside what it predicts, on four emulated nodes with slow links.

For the unbalanced pattern, and for the replay of each profile given, it records `a2ascope bench` with the ranks in
blocks, places them, starts the job again with the line that `place` prints, and compares. Needs root and Open MPI.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))

from harness.cluster import Cluster, ClusterUnavailable, Command, block_options  # noqa: E402

NODES = 4
UNBALANCED_RANKS = 16
UNBALANCED_CALLS = 10
REPLAYED_CALLS = 10
TIME_LIMIT_S = 900


@dataclass(frozen=True)
class Case:
    name: str
    ranks: int
    bench_options: Command


@dataclass(frozen=True)
class Rig:
    a2ascope: Path
    cluster: Cluster
    busy_link_bytes: float  # What the busiest link should carry in a run, before placing.

    def ask(self, *words: Any) -> Any:
        return json_from([str(self.a2ascope), *map(str, words), "--json"])

    def slots(self, ranks: int) -> dict[str, int]:
        return {node: len(range(index, ranks, NODES)) for index, node in enumerate(self.cluster.nodes)}

    def place(self, profile: Any, ranks: int, *options: str) -> Any:
        Path("hosts").write_text("".join(f"{node}:{count}\n" for node, count in self.slots(ranks).items()))
        return self.ask("place", profile, "--hostfile", "hosts", *options)

    def record_bench_s(self, launch_prefix: str, case: Case, profile: str) -> float:
        """The slowest rank's time, added over the calls."""
        Path(profile).unlink(missing_ok=True)
        words = [self.a2ascope, "run", "-o", profile, self.a2ascope, "bench", *case.bench_options, "--json"]
        line = f"{launch_prefix} {shlex.join(map(str, words))}"
        return float(json_from(self.cluster.on(self.cluster.nodes[0], ["sh", "-c", line]))["total"]["time_ns"]) / 1e9


def json_from(command: list[str]) -> Any:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=TIME_LIMIT_S)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def unbalanced(rig: Rig) -> Case:
    block_bytes = round(rig.busy_link_bytes / UNBALANCED_CALLS / (UNBALANCED_RANKS // NODES)**2)
    # With --nodes, the pattern stays the same when the ranks move.
    return Case(f"unbalanced, {block_bytes:,} B blocks", UNBALANCED_RANKS,
                ["--pattern", "unbalanced", "--nodes", NODES, "--bytes", block_bytes, "--iterations", UNBALANCED_CALLS])


def replay(rig: Rig, profile: Path) -> Case:
    report = rig.ask("report", profile)
    call_factor = min(1.0, REPLAYED_CALLS / max(1, sum(pattern["calls"] for pattern in report["patterns"])))
    busiest_bytes = rig.place(profile, report["ranks"])["before"]["bottleneck_bytes"]
    byte_factor = min(1.0, rig.busy_link_bytes / max(1.0, busiest_bytes * call_factor))
    return Case(f"{profile.stem}, {byte_factor:.2%} of each block", report["ranks"],
                ["--replay", profile, "--scale-calls", f"{call_factor:.9f}", "--scale-bytes", f"{byte_factor:.9f}",
                 "--warm-up", 1])


def compare(rig: Rig, case: Case) -> str:
    in_blocks = block_options("openmpi", rig.slots(case.ranks))
    before_s = rig.record_bench_s(shlex.join(["mpirun", "-np", str(case.ranks), *in_blocks]), case, "before.a2a")
    plan = rig.place("before.a2a", case.ranks, "-o", "placement")
    after_s = rig.record_bench_s(plan["launch_prefix"], case, "after.a2a")

    total = rig.ask("diff", "before.a2a", "after.a2a")["total"]
    if total["change"]["bytes"] != "same":
        sys.exit(f"the two runs of {case.name} did not send the same")
    off_node = " → ".join(f"{total[run]['off_node_bytes'] / 1e6:.1f}" for run in "ab")
    predicted = f"{plan['predicted_gain']:.2f}" if plan["predicted_gain"] else "no limit"
    return (f"| {case.name} | {case.ranks} | {off_node} MB | {before_s:.2f} s | {after_s:.2f} s | "
            f"{before_s / after_s:.2f} | {predicted} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--a2ascope", type=Path, required=True, help="the program to measure")
    parser.add_argument("--mpirun", default=shutil.which("mpirun.openmpi") or "mpirun", help="Open MPI's launcher")
    parser.add_argument("--rate", type=float, default=25, help="of each node's link, in Mbit/s")
    parser.add_argument("--seconds", type=float, default=10, help="bytes are scaled for a first run about this long")
    parser.add_argument("profiles", type=Path, nargs="*", help="profiles to replay")
    arguments = parser.parse_args()
    a2ascope, profiles = arguments.a2ascope.resolve(), [profile.resolve() for profile in arguments.profiles]
    mpirun = shutil.which(arguments.mpirun) or sys.exit(f"{arguments.mpirun} is missing")

    try:
        cluster = Cluster(NODES, rate_mbit=arguments.rate)
    except ClusterUnavailable as reason:
        print(f"The placement benchmark is skipped: {reason}.")
        return
    with cluster, tempfile.TemporaryDirectory() as scratch:
        cluster.use_launcher(Path(mpirun).absolute())
        os.chdir(scratch)
        rig = Rig(a2ascope, cluster, arguments.rate * 1e6 / 8 * arguments.seconds)
        print("| Traffic | Ranks | Between nodes | Before | After | Gain | Predicted |\n" + "|---" * 7 + "|")
        for case in [unbalanced(rig), *(replay(rig, profile) for profile in profiles)]:
            print(compare(rig, case), flush=True)


if __name__ == "__main__":
    main()
