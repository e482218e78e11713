"""`--algorithm` beside the rest of a2ascope: profiles, the checker, bench and other languages."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from harness import settings
from harness.expected import exchange
from harness.profile import Profile, a2ascope, under_tool
from test_languages import FORTRAN_FLAGS, record_the_same_calls, require_fortran, require_mpi4py

RANKS = range(3)


def served(profile):
    return {(entry["operation"], entry["algorithm"]): entry["calls"] for entry in profile.report["algorithms"]}


def test_the_profile_has_the_pattern_and_who_served_it(mpi):
    """Blocks are of 3 and of 300 ints in turn, so every guess at the algorithm is wrong."""
    Path("table").write_text("alltoall any any 0-12 radix:7\nalltoall any any 13+ library\n")
    profile = mpi.record(2, [mpi.build("algorithms_in_turn.c")], "--algorithm", "auto", "--check",
                         environment={"A2ASCOPE_ALGORITHM_TABLE": os.path.abspath("table")})
    assert served(profile) == {("MPI_Alltoall", "radix:7"): 3, ("MPI_Alltoall", "library"): 2}
    assert [(pattern["bytes_per_call"], pattern["calls"], pattern["algorithms"])
            for pattern in profile.report["patterns"]] == [(4 * 12, 3, ["radix:7"]), (4 * 1200, 2, ["library"])]
    assert [(call["number"], call["algorithm"]) for call in profile.tables["calls"]] == list(
        enumerate(["radix:7", "library", "radix:7", "library", "radix:7"]))
    assert re.search(r"MPI_Alltoall +radix:7 +3 .* 1\n", profile.text())
    assert not profile.findings and not profile.messages


def test_the_checker_comes_first_and_needs_no_profile(any_mpi):
    command = [any_mpi.build("algorithms_in_turn.c"), "wrongly"]
    result = any_mpi.run(2, under_tool(command, "--algorithm", "shared", "--check", "--no-record"))
    assert result.status != 0 and "[length-mismatch]" in result.stderr, result.stderr
    assert os.listdir() == []


def test_fortran(mpi):
    require_fortran(mpi)
    program = mpi.build("bindings.F90", FORTRAN_FLAGS["mpi_f08"])
    profile = record_the_same_calls(mpi, [program], "--algorithm", "bruck")
    assert served(profile) == {("MPI_Alltoallv", "bruck"): 3, ("MPI_Alltoall", "bruck"): 1}


def test_mpi4py(openmpi):
    require_mpi4py(openmpi)
    profile = record_the_same_calls(openmpi, [sys.executable, settings.PROGRAMS / "bindings.py"], "--algorithm",
                                    "shared", environment={"PYTHONPATH": str(settings.SYSTEM_TESTS)})
    assert served(profile) == {("MPI_Alltoallv", "shared"): 3, ("MPI_Alltoall", "shared"): 1}


@pytest.mark.parametrize("last", [["--algorithm", "shared", "--no-record"], [], None])
def test_ranks_that_differ_leave_all_to_the_library(any_mpi, last):
    command = [any_mpi.build("wildcard.c")]
    result = any_mpi.start((2, under_tool(command, "--algorithm", "bruck", "--no-record")),
                           (1, command if last is None else under_tool(command, *last))).finish().succeeded()
    assert len(result.warnings) == 1 and "the MPI library serves all calls" in result.warnings[0]
    if last == []:
        Profile().assert_calls([exchange(RANKS, 1), exchange(RANKS, 2)])
    else:
        assert os.listdir() == []


@pytest.mark.parametrize("options, cause", [
    (["--algorithm", "quick"], "'quick' is not an algorithm"),
    (["--algorithm", "auto", "--algorithm-table", "missing"], "cannot read missing"),
    (["--algorithm", "bruck", "--algorithm-table", "missing"], "goes with --algorithm auto")])
def test_bad_options_start_nothing(options, cause):
    result = a2ascope("run", *options, shutil.which("touch"), "started")
    assert result.status != 0 and cause in result.stderr and os.listdir() == []


def test_bench(mpi):
    command = [settings.A2ASCOPE, "bench", "--pattern", "uniform", "--bytes", 64, "--iterations", 5, "--json"]
    result = json.loads(mpi.run(2, [*command, "--algorithm", "auto"]).succeeded().stdout)
    assert (result["algorithm"], result["patterns"][0]["served_by"]) == ("auto", ["shared"])
