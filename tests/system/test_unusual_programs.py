"""Programs that leave calls by a jump, mind their children, move, or come in several parts."""

import os
import shutil
import sys
from collections import Counter

import pytest

from harness.expected import INT, all_to_all, exchange
from harness.profile import Profile, a2ascope, finished_profile, journal_of, under_tool
from harness.sources import marked_line, place, sites_of
from harness.stream import Stream

PAIR = range(2)


def test_an_error_handler_that_jumps(mpi):
    mpi.record(2, [mpi.build("unusual.c"), "jump"]).assert_calls([exchange(PAIR, salt) for salt in (1, 2, 3)])


def test_an_error_handler_that_throws(mpi):
    profile = mpi.record(2, [mpi.build("throwing.cpp")])
    profile.assert_calls([all_to_all("MPI_Alltoall", PAIR, count * INT) for count in (1, 2)])


def test_the_application_gets_no_sigchld(mpi):
    profile = mpi.record(2, [mpi.build("unusual.c"), "no-children"])
    assert [place(site)[0] for site in sites_of(profile, "MPI_Alltoallv")] == ["common.c"]


def test_threads_that_make_communicators_of_one_group(library_named):
    mpi = library_named("openmpi")
    mpi.record(2, [mpi.build("unusual.c"), "twin-groups"]).assert_calls(100 * [exchange(PAIR, 1), exchange(PAIR, 2)])


def test_a_library_with_a_relative_path_keeps_its_lines(any_mpi):
    shutil.copy(any_mpi.build_library("meeting.c"), "libmeeting.so")
    any_mpi.run(1, under_tool([any_mpi.build("unusual.c"), "moved-away"])).succeeded()
    assert [place(site) for site in sites_of(Profile(), "MPI_Barrier")] == [marked_line("meeting.c", "barrier")]


def test_another_tool_gets_all_of_pcontrols_arguments(any_mpi):
    command = ["env", f"LD_PRELOAD={any_mpi.build_library('region_tool.c')}",
               *under_tool([any_mpi.build("unusual.c"), "named-region"])]
    assert any_mpi.run(1, command).succeeded().stdout == "region solver\n"


def test_several_programs_share_the_first_ones_default_name(mpi):
    if not mpi.launches_several_programs:
        pytest.skip("this mpirun cannot start several programs")
    for name in ("air", "ocean"):
        shutil.copy(mpi.build("corner_cases.c"), name)
    job = mpi.start(*((1, under_tool([f"./{name}", "one-exchange"], output=None)) for name in ("air", "ocean")))
    finished_profile(job.finish(), "air.a2a").assert_calls([exchange(PAIR, 1)])
    assert sorted(os.listdir()) == ["air", "air.a2a", "ocean"]


def test_starting_mpi_past_the_preload_is_explained(library_named):
    script = ("import ctypes; mpi = ctypes.CDLL('libmpi.so.40', ctypes.RTLD_GLOBAL); mpi.MPI_Init(None, None); "
              "ctypes.CDLL(None).MPI_Pcontrol(1); mpi.MPI_Finalize()")
    result = library_named("openmpi").run(1, under_tool([sys.executable, "-c", script])).succeeded()
    assert len(result.warnings) == 1 and "MPI_Init" in result.warnings[0]


def test_reports_of_a_busy_job_have_only_real_calls(any_mpi):
    stream = Stream(any_mpi, calls=10 ** 6, patterns=900, transfer=False)
    for round_number in range(1, 6):
        stream.allow(60_000 * round_number)
        stream.job.wait_until(lambda: min(stream.returned) > 60_000 * round_number - 59_000)
        profile = Profile()
        assert profile.findings <= {"incomplete", "partial-calls", "unfinished-call"}
        real = Counter(call.bytes for call in stream.expected(900))
        whole = [pattern for pattern in profile.report["patterns"] if pattern["nonzero_pairs"] == 4]
        assert Counter(pattern["bytes_per_call"] for pattern in whole) == real
    stream.job.kill()


def test_recover_keeps_journals_that_it_cannot_read(any_mpi):
    stream = Stream(any_mpi, calls=20, patterns=3)
    stream.advance_to(10)
    stream.job.kill()
    [node] = journal_of().glob("*.node")
    (journal_of() / "lost.node").write_bytes(bytes(8) + node.read_bytes()[8:])
    assert "lost.node" in a2ascope("recover", "job.a2a").succeeded().stderr
    assert (journal_of() / "lost.node").exists()
    Profile().assert_totals(stream.expected(10))
