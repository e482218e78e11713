"""Checking does no harm to programs that handle errors or spawn, and to jobs that it cannot check or record."""

import pytest

from checked import WITHOUT_LEAKS, assert_unchanged_by_checking, check, check_corners, printed_findings
from harness.libraries import OVER_SOCKETS
from harness.profile import PROFILE, Profile, under_tool


@pytest.mark.parametrize("library, scenario", [("openmpi", "handled"), ("mpich", "returned")])
def test_a_program_that_handles_errors_gets_the_librarys(library_named, library, scenario):
    mpi = library_named(library)
    command = [mpi.build("errors.c"), scenario]
    job = check(mpi, 2, command, *WITHOUT_LEAKS)
    assert job.result.sorted_lines == mpi.run(2, command).succeeded().sorted_lines
    assert {finding.kind for finding in job.findings} == {"negative-count", "invalid-handle", "invalid-root"}
    assert job.profile.report["complete"]


def test_an_error_handler_that_jumps(any_mpi):
    job = check(any_mpi, 2, [any_mpi.build("unusual.c"), "jump"], *WITHOUT_LEAKS)
    assert [finding.kind for finding in job.findings] == ["invalid-root"] * 3
    assert job.profile.operations["MPI_Alltoallv"]["calls"] == 3


def test_buffers_are_never_read(any_mpi):
    """Its blocks are larger than its buffers, which is suppressed."""
    assert_unchanged_by_checking(any_mpi, 2, [any_mpi.build_without_transfer("unreadable_buffers.c")], *WITHOUT_LEAKS,
                                 "--suppress", "aliased-buffers,overlapping-receive")


def test_spawned_ranks_without_the_tool(openmpi):
    program = openmpi.build("spawn.c")
    assert_unchanged_by_checking(openmpi, 2, [program, program], *WITHOUT_LEAKS, environment=OVER_SOCKETS)


def test_a_job_that_only_some_ranks_want_checked_runs_unchecked(any_mpi):
    command = [any_mpi.build("wildcard.c")]
    result = any_mpi.start((1, under_tool(command)), (2, under_tool(command, "--check"))).finish().succeeded()
    assert len(result.warnings) == 1 and "not checking" in result.warnings[0]
    assert Profile().report["complete"] and not Profile().report["checked"]


def test_calls_that_are_not_recorded_are_checked(any_mpi):
    job = check(any_mpi, 2, [any_mpi.build("check_wrong.c", "-O0"), "repeated-mismatch"], "--only", "MPI_Bcast")
    job.only("type-mismatch")
    assert job.profile.operations == {} and job.saved[0]["count"] == 2 * 20


def test_findings_are_printed_when_nothing_can_be_written(any_mpi):
    open("file", "w").close()
    command = [any_mpi.build("check_wrong.c", "-O0"), "repeated-mismatch"]
    result = any_mpi.run(3, under_tool(command, "--check", "--all-ranks", output=f"file/{PROFILE}"))
    assert [finding.kind for finding in printed_findings(result.stderr)] == ["type-mismatch"]
    assert result.status != 0 and "finished" in result.stdout


def test_requests_whose_checks_cannot_end_are_let_go(openmpi):
    check_corners(openmpi, "packed-while-probing many-unchecked").assert_clean()


def test_a_suppressed_fault_of_one_rank_goes_to_the_library(openmpi):
    check_corners(openmpi, "uncommitted-at-root", "--suppress", "uncommitted-datatype").assert_clean()


def test_checking_goes_on_after_a_fault_of_one_rank(openmpi):
    job = check_corners(openmpi, "return-errors uncommitted-at-root renamed")
    assert [finding.kind for finding in job.findings] == ["uncommitted-datatype"] * 2 + ["type-mismatch"]
    assert job.finished


def test_a_receives_error_goes_to_its_communicators_handler(library_named):
    check_corners(library_named("mpich"), "handled-truncation").assert_clean()
