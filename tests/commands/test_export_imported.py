"""`export` of a small imported profile that lacks what collective_profiler does not record."""

import csv
import os
import re
from pathlib import Path

import pytest

COUNTS = ("# Raw counters\n\nNumber of ranks: 2\nDatatype size: 4\nAlltoallv calls 0-0\nCount: 1 calls - 7\n\n\n"
          "BEGINNING DATA\nRank(s) 0-1: 3 3 \nEND DATA\n")
FILES = {
    "counts": ("send-counters.job0.rank0.txt", COUNTS),
    "times": ("alltoallv_execution_times.rank0_comm0_job0.md", "FORMAT_VERSION: 9\n\n# Call 7\n0.000002\n0.000001\n\n"),
    "waits": ("alltoallv_late_arrival_times.rank0_comm0_job0.md",
              "FORMAT_VERSION: 9\n\n# Call 7\n0.000005\n0.000000\n\n"),
}


def folder_with(*kinds):
    os.mkdir("set")
    for name, text in map(FILES.get, kinds):
        Path("set", name).write_text(text)
    return "set"


def columns(table, *names):
    return [[row[name] for name in names] for row in csv.DictReader(Path(f"out/{table}.csv").read_text().splitlines())]


@pytest.mark.parametrize("kinds", [["counts"], ["times"], ["waits"], ["counts", "times", "waits"]], ids="+".join)
def test_what_is_unknown_is_an_empty_cell(a2ascope, kinds):
    def cell(kind, value):
        return str(value) if kind in kinds else ""

    a2ascope("export", folder_with(*kinds), "--format", "csv", "-o", "out")
    assert columns("calls", "number", "pattern", "bytes", "last_arrival_ns") == [
        ["7", cell("counts", 1), cell("counts", 48), ""]]
    by_rank = [["", cell("times", 2000), cell("waits", 5000)], ["", cell("times", 1000), cell("waits", 0)]]
    assert columns("times", "arrival_ns", "duration_ns", "wait_ns") == by_rank
    assert columns("ranks", "elapsed_ns", "time_ns", "wait_ns") == by_rank
    assert columns("ranks", "host", "times_last") == [["", cell("waits", 0)], ["", cell("waits", 1)]]
    assert columns("sites", "bytes", "time_ns", "wait_ns", "offset") == [
        [cell("counts", 48), cell("times", 3000), cell("waits", 5000), ""]]
    assert columns("hosts", "host") == []


@pytest.mark.parametrize("options, complaint", [(["perfetto"], "has no timestamps"), (["mtx"], "has no counts"),
                                                (["mtx", "--point-to-point"], "does not record point-to-point")])
def test_a_format_that_needs_what_is_missing_says_so(a2ascope, options, complaint):
    assert complaint in a2ascope("export", folder_with("times"), "--format", *options, "-o", "out", status=1).stderr
    assert os.listdir() == ["set"]


def test_alltoall_beside_alltoallv_gets_numbers_of_its_own(a2ascope):
    counts = Path(folder_with(), FILES["counts"][0])
    counts.write_text(COUNTS + COUNTS.replace("Alltoallv", "Alltoall").replace("3 3 ", "5 "))
    a2ascope("export", "set", "--format", "collective-profiler", "-o", "both")
    written = Path("both", counts.name).read_text()
    assert re.findall(r"calls - (.*)\n+.*\nRank\(s\) 0-1: (.*)", written) == [("7", "3 3 "), ("15", "5 5 ")]


def test_the_folder_being_read_is_not_written_to(a2ascope):
    target = Path(folder_with("counts"), FILES["counts"][0])
    assert "own folder" in a2ascope("export", "set/", "--format", "mtx", "-o", target, status=1).stderr
    assert target.read_text() == COUNTS
