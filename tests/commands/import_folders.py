"""Writes small folders as collective_profiler does, and runs the built program on them."""

import json
import subprocess
from dataclasses import dataclass, field
from itertools import groupby

from conftest import PROGRAM

VERSION = "FORMAT_VERSION: 9\n\n"
KINDS = ("summary", "send", "recv", "execution", "late_arrival", "locations", "backtrace", "comm_data")


def a2ascope(*words, succeeds=True):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, timeout=20)
    assert done.returncode == (0 if succeeds else 1), done.stderr
    return done


def report(path):
    return json.loads(a2ascope("report", path, "--json").stdout)


def refusal(folder):
    return a2ascope("report", folder, succeeds=False).stderr


def notes(summary):
    return " ".join(finding["message"] for finding in summary["findings"])


def summed_pairs(path):
    """The non-zeros of the sum, by sender and receiver."""
    text = a2ascope("export", path, "--format", "mtx", "-o", "-").stdout
    entries = [line.split() for line in text.splitlines() if not line.startswith("%")][1:]
    return {(int(row) - 1, int(column) - 1): int(value) for row, column, value in entries}


def number_list(numbers):
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def transposed(counts):
    return [list(column) for column in zip(*counts)]


def row_text(row):
    return "".join(f"{count} " for count in row)


def count_block(calls, counts, type_size=4, operation="Alltoallv"):
    ranks_by_row = {}
    for rank, row in enumerate(counts):
        ranks_by_row.setdefault(row_text(row), []).append(rank)
    rows = "".join(f"Rank(s) {number_list(ranks)}: {row}\n" for row, ranks in ranks_by_row.items())
    return (f"# Raw counters\n\nNumber of ranks: {len(counts)}\nDatatype size: {type_size}\n{operation} calls 0-0\n"
            f"Count: {len(calls)} calls - {number_list(calls)}\n\n\nBEGINNING DATA\n{rows}END DATA\n")


def call_counts(sent, received, type_size=4):
    send, receive = ("".join(row_text(row) + "\n" for row in rows) for rows in (sent, received))
    return (f"Send datatype size: {type_size}\nRecv datatype size: {type_size}\nComm size: {len(sent)}\n\n"
            f"Send counts\n{send}\n\nRecv counts\n{receive}")


def time_file(microseconds_by_call):
    return VERSION + "".join(f"# Call {call}\n" + "".join(f"{time / 1e6:.6f}\n" for time in times) + "\n"
                             for call, times in microseconds_by_call.items())


def backtrace_file(frames, communicator, lead, calls):
    own = "/p/lib.so(_mpi_alltoallv+0xd4) [0x2ac7c5d3dc10]\n/p/lib.so(MPI_Alltoallv+0x7d) [0x2ac7c5d3e074]\n"
    return (f"{VERSION}stack trace for /opt/my app pid=7\n\n# Trace\n\n{own}" + "".join(f"{f}\n" for f in frames)
            + f"\n# Context 0\n\nCommunicator: {communicator}\nCommunicator rank: 0\nCOMM_WORLD rank: {lead}\n"
            f"Calls: {number_list(calls)}\n\n")


@dataclass
class Call:
    """All by communicator rank, with times in microseconds."""
    counts: list
    durations: list
    waits: list


@dataclass
class Communicator:
    ranks: list
    calls: dict = field(default_factory=dict)


def host_of(rank):
    return f"node{rank // 2:02}"


def write_folder(folder, world_size, communicators, kinds=KINDS, job=0):
    files = {}

    def add(kind, name, text, header=""):
        if kind in kinds:
            files[name] = files.get(name, header) + text

    ids = {}
    for communicator in communicators:
        ranks, calls = communicator.ranks, communicator.calls
        lead = ranks[0]
        number = ids[lead] = ids.get(lead, -1) + 1
        add("summary", f"profile_alltoallv_job0.rank{lead}.md", "", f"# Summary\nCOMM_WORLD size: {world_size}\n")
        add("comm_data", f"alltoallv_comm_data_rank{lead}.md", f"ID: {number}; world rank: {lead}\n", VERSION)
        for counts, alike in groupby(sorted(calls, key=lambda call: calls[call].counts), lambda n: calls[n].counts):
            numbers = list(alike)
            add("send", f"send-counters.job0.rank{lead}.txt", count_block(numbers, counts))
            add("recv", f"recv-counters.job0.rank{lead}.txt", count_block(numbers, transposed(counts)))
        for kind, times in (("execution", "durations"), ("late_arrival", "waits")):
            add(kind, f"alltoallv_{kind}_times.rank{lead}_comm{number}_job{job}.md",
                time_file({n: getattr(call, times) for n, call in calls.items()}))
        add("locations", f"alltoallv_locations_comm{number}_rank{lead}.md",
            f"{VERSION}Communicator ID: {number}\nCalls: {number_list(calls)}\nCOMM_WORLD ranks: {number_list(ranks)}\n"
            f"PIDs: {number_list(100 + rank for rank in ranks)}\nHostnames:\n"
            + "".join(f"\tRank {member}: {host_of(rank)}\n" for member, rank in enumerate(ranks)))
        add("backtrace", f"alltoallv_backtrace_rank{lead}_trace{number}.md",
            backtrace_file([f"./app(step{number}+0x1f) [0x40101f]"], number, lead, calls))
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def pairs_of(communicators, type_size=4):
    pairs = {}
    for communicator in communicators:
        for call in communicator.calls.values():
            for sender, row in zip(communicator.ranks, call.counts):
                for receiver, count in zip(communicator.ranks, row):
                    pairs[sender, receiver] = pairs.get((sender, receiver), 0) + count * type_size
    return {pair: size for pair, size in pairs.items() if size > 0}
