"""Call stacks are resolved to function, file and line, and stay readable without the program."""

import shutil
from pathlib import Path

import pytest

from harness.sources import marked_line, place, sites_of


def record_and_delete_the_program(mpi, *flags):
    library = mpi.build_library("call_sites_library.c")
    program = mpi.build("call_sites.c", *flags, f"-L{library.parent}", "-lcall_sites_library", "-Wl,-rpath,$ORIGIN")
    Path("bin").mkdir()
    for path in (library, program):
        shutil.copy(path, "bin")
    profile = mpi.record(2, ["bin/call_sites"])
    shutil.rmtree("bin")
    return profile


def frames(site, count):
    return [(frame["function"], place(frame)) for frame in site["stack"][:count]]


def in_program(function, mark):
    return function, marked_line("call_sites.c", mark)


@pytest.mark.parametrize("flags", [["-fPIE", "-pie"], ["-fno-PIE", "-no-pie"]], ids=["pie", "fixed-address"])
def test_stacks_have_source_lines(mpi, flags):
    profile = record_and_delete_the_program(mpi, *flags)

    transposes = sites_of(profile, "MPI_Alltoall")
    in_library = ("transpose_in_library", marked_line("call_sites_library.c", "library"))
    assert {site["calls"]: frames(site, 2) for site in transposes} == {
        5: [in_library, in_program("forward_transform", "forward")],
        2: [in_library, in_program("backward_transform", "backward")]}
    for site in transposes:
        assert (site["function"], place(site)) == in_library
        assert site["bytes"] == 16 * site["calls"]
        assert [Path(frame["module"]).name for frame in site["stack"][:2]] == ["libcall_sites_library.so", "call_sites"]

    assert [frames(site, 2) for site in sites_of(profile, "MPI_Allreduce")] == [
        [in_program("inlined_sum", "inlined"), in_program("main", "inliner")]]
    assert sorted(frames(site, 1) for site in sites_of(profile, "MPI_Barrier")) == [
        [in_program("main", "first barrier")], [in_program("main", "second barrier")]]
    assert [frames(site, 1) for site in sites_of(profile, "MPI_Ibcast")] == [[in_program("main", "start")]]


def test_a_stripped_program_still_has_distinct_sites(any_mpi):
    sites = sites_of(record_and_delete_the_program(any_mpi, "-s"), "MPI_Barrier")
    assert [(site["calls"], Path(site["stack"][0]["module"]).name) for site in sites] == [(1, "call_sites")] * 2
