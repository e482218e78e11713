#!/usr/bin/env python3
"""Times every command on the profiles of jobs that are too large to run, and prints a table for each."""

import argparse
import contextlib
import itertools
import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    ranks: int
    calls: int
    shape: str
    patterns: int
    communicators: int = 1

    def words(self, seed: int = 0) -> list[object]:
        return [self.ranks, self.calls, self.shape, self.patterns, self.communicators, seed]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # Never less than this script's own, which Linux counts for the child until it execs.
    silent_seconds: float
    failure: str


JOBS = {
    "small": Job(16, 1000, "dense", 4),
    **{f"{shape}-{ranks}{suffix}": Job(ranks, 1000 if count == 1 else 16_000, shape, patterns, count)
       for ranks in (1280, 4096, 16_384)
       for shape in ("sparse", "uniform", "dense")
       for suffix, count, patterns in (("", 1, 1 if shape == "dense" else 8), ("-comms", 1000, 1))},
    "ten-million-calls": Job(8, 10_000_000, "dense", 8),
    "million-patterns": Job(4, 1_000_000, "dense", 1_000_000),
    "new-patterns-1280": Job(1280, 1000, "sparse", 1000),
    "long-16384": Job(16_384, 10_000, "sparse", 8),
}
QUICK_JOBS = ["small", "sparse-4096", "long-16384"]

# P is the profile, OTHER one of the same job with other times, and KILLED the journals that a kill of it leaves.
COMMANDS = {
    "report": "report P",
    "json": "report P --json",
    "html": "html P -o OUT",
    "plot": "plot P --sum -o OUT.png",
    "diff": "diff P OTHER",
    "place": "place P --launcher slurm -o OUT",
    "mtx": "export P --format mtx --sum -o OUT",
    "csv": "export P --format csv -o OUT",
    "perfetto": "export P --format perfetto -o OUT",
    "collective-profiler": "export P --format collective-profiler -o FOLDER",
    "import": "import FOLDER -o OUT",
    "killed": "report KILLED",
    "recover": "recover KILLED",
}
QUICK_COMMANDS = ["report", "json", "html", "plot", "diff", "mtx"]


def watch(terminal: int) -> tuple[str, float]:
    """Reads until the other end is closed. Gives the messages, and the longest time in which nothing was drawn."""
    shown, moments = b"", [time.perf_counter()]
    with contextlib.suppress(OSError), open(terminal, "rb", buffering=0) as screen:
        while piece := screen.read(4096):
            shown += piece
            moments.append(time.perf_counter())
    moments.append(time.perf_counter())
    messages = re.sub(r"\r[^\r\n]*\x1b\[K", "", shown.decode(errors="replace"))
    return messages.strip(), max(later - earlier for earlier, later in itertools.pairwise(moments))


def measure(command: Sequence[object], timeout: int) -> Cost:
    """Runs it with a terminal for its progress, and a file for its output."""
    terminal, its_end = pty.openpty()
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output, subprocess.Popen(
            ["timeout", str(timeout), *map(str, command)], stdout=output, stderr=its_end,
            env={**os.environ, "TERM": "xterm"}) as process:
        os.close(its_end)
        messages, silent_seconds = watch(terminal)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    timed_out = os.waitstatus_to_exitcode(status) == 124
    failure = "" if status == 0 else f"over {timeout} s" if timed_out else (messages or "failed").splitlines()[0]
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, silent_seconds, failure)


class Bench:
    def __init__(self, build: Path, inputs: Path, rounds: int, timeout: int) -> None:
        self.build, self.inputs, self.rounds, self.timeout = build, inputs, rounds, timeout

    def make(self, task: str, path: Path, job: Job, seed: int = 0) -> None:
        subprocess.run([self.build / "benchmarks/made_up_job", task, path, *map(str, job.words(seed))], check=True)

    def profile(self, name: str, seed: int = 0) -> Path:
        path = self.inputs / (f"{name}.{seed}.a2a" if seed else f"{name}.a2a")
        if not path.exists():
            self.make("profile", path.with_suffix(".draft"), JOBS[name], seed)
            path.with_suffix(".draft").rename(path)
        return path

    def resolve(self, word: str, name: str, scratch: Path) -> object:
        if word in ("P", "OTHER"):
            return self.profile(name, seed=int(word == "OTHER"))
        if word == "KILLED" and not (scratch / f"{word}.journal").exists():
            remove(scratch / word)
            self.make("journals", scratch / word, JOBS[name])
        return scratch / word if word.split(".")[0] in ("OUT", "FOLDER", "KILLED") else word

    def row(self, name: str, command: str, scratch: Path) -> str:
        costs = []
        for _ in range(self.rounds):
            words = [self.resolve(word, name, scratch) for word in COMMANDS[command].split()]
            if "-o" in words:
                remove(Path(str(words[-1])))
            costs.append(measure([self.build / "bin/a2ascope", *words], self.timeout))
        cost = sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
        figures = f"{cost.seconds:.2f} s | {cost.cpu_seconds:.2f} s | {cost.peak_bytes / 2**20:,.0f} MiB"
        return f"| {command} | {figures} | {cost.silent_seconds:.1f} s | {cost.failure} |"

    def print_table(self, name: str, commands: Sequence[str]) -> None:
        print(f"\n{name}: {JOBS[name]}, {self.profile(name).stat().st_size / 1e6:,.1f} MB\n")
        print("| Command | Time | CPU time | Memory | Longest without progress | |\n|---|---|---|---|---|---|")
        with tempfile.TemporaryDirectory() as scratch:
            for command in commands:
                print(self.row(name, command, Path(scratch)), flush=True)

    def print_merge(self, name: str) -> None:
        print(f"\nThe merge of {name}: {JOBS[name]}\n", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            self.make("merge", Path(scratch) / "merged.a2a", JOBS[name])


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build with A2ASCOPE_BENCHMARKS")
    parser.add_argument("--jobs", nargs="+", choices=[*JOBS, "all"], default=QUICK_JOBS, metavar="JOB",
                        help=f"of {', '.join(JOBS)}, or all")
    parser.add_argument("--commands", nargs="*", choices=[*COMMANDS, "all"], default=QUICK_COMMANDS, metavar="COMMAND",
                        help=f"of {', '.join(COMMANDS)}, or all; import reads what collective-profiler wrote")
    parser.add_argument("--merge", action="store_true", help="instead, show what each level of the merge tree holds")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the profiles here, for later runs too")
    parser.add_argument("--rounds", type=int, default=1, help="runs of which the median is taken")
    parser.add_argument("--timeout", type=int, default=60, help="seconds after which a command is given up")
    arguments = parser.parse_args()
    commands = list(COMMANDS) if "all" in arguments.commands else arguments.commands
    if "import" in commands and "collective-profiler" not in commands[:commands.index("import")]:
        sys.exit("import needs collective-profiler before it")

    with tempfile.TemporaryDirectory() as temporary:
        inputs = arguments.keep or Path(temporary)
        inputs.mkdir(parents=True, exist_ok=True)
        bench = Bench(arguments.build.resolve(), inputs, arguments.rounds, arguments.timeout)
        for name in JOBS if "all" in arguments.jobs else arguments.jobs:
            if arguments.merge:
                bench.print_merge(name)
            else:
                bench.print_table(name, commands)


if __name__ == "__main__":
    main()
