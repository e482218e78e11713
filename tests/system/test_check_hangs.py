"""Deadlocks are shown as who waits for whom, and end the job."""

import pytest

from checked import IMPATIENT, LIBRARIES, check, check_corners, spread
from harness.sources import marked_line

BARRIER = ["barrier"]
# The calls that wait for each other, and for each the marks of the lines at which it may be shown.
DEADLOCKS = {
    "receive": {"MPI_Barrier": BARRIER, "MPI_Recv": ["receive"]},
    "wildcard": {"MPI_Barrier": BARRIER, "MPI_Recv": ["wildcard"]},
    "send": {"MPI_Barrier": BARRIER, "MPI_Ssend": ["send"]},
    "long-send": {"MPI_Barrier": BARRIER, "MPI_Send": ["long send"]},
    "probe": {"MPI_Barrier": BARRIER, "MPI_Probe": ["probe"]},
    "swap": {"MPI_Barrier": BARRIER, "MPI_Sendrecv_replace": ["swap"]},
    "wait-for-message": {"MPI_Barrier": BARRIER, "MPI_Wait": ["posted", "wait for message"]},
    "wait-for-barrier": {"MPI_Ibarrier": ["started", "wait for barrier"], "MPI_Recv": ["receive"]},
    "crossed-communicators": {"MPI_Barrier": ["on the world"], "MPI_Allreduce": ["on the copy"]},
    "constructor": {"MPI_Comm_dup": ["constructor"], "MPI_Recv": ["receive"]},
    "finalize": {"MPI_Finalize": [], "MPI_Recv": ["receive"]},
    "ring": {"MPI_Recv": ["ring"]},
    "triangle": {"MPI_Barrier": ["0 with 1"], "MPI_Alltoall": ["1 with 2"], "MPI_Allreduce": ["2 with 0"]},
    "busy-bystander": {"MPI_Barrier": ["without the bystander"], "MPI_Recv": ["receive"]},
}
FOR_THREE = ["triangle", "busy-bystander"]


def assert_deadlock(mpi, scenario, ranks):
    job = check(mpi, ranks, [mpi.build("check_wrong.c", "-O0"), scenario], *IMPATIENT)
    finding = job.only("deadlock")
    in_cycle = range(ranks) if scenario in ("ring", "triangle") else [0, ranks - 1]
    job.assert_names(finding, ranks=in_cycle, words=list(DEADLOCKS[scenario]))
    for marks in filter(None, DEADLOCKS[scenario].values()):
        shown = {marked_line("check_wrong.c", mark) for mark in marks} & set(finding.places)
        assert shown, (marks, job.result.stderr)
        job.assert_names(finding, shown)
    if scenario == "finalize":
        job.assert_names(finding, [marked_line("check_main.h", "finalize")])
    if scenario == "busy-bystander":
        assert 1 not in finding.ranks
    assert not job.finished and not job.profile.report["complete"]


@pytest.mark.parametrize("scenario, ranks, library", spread([
    (scenario, ranks, library) for scenario in DEADLOCKS for ranks in ([3] if scenario in FOR_THREE else [2, 3])
    for library in LIBRARIES]))
def test_deadlock(library_named, scenario, ranks, library):
    assert_deadlock(library_named(library), scenario, ranks)


@pytest.mark.parametrize("scenario, library", spread([
    (scenario, library) for scenario in ("crossed-communicators", "ring") for library in LIBRARIES]))
def test_deadlock_across_nodes(library_named, start_cluster, scenario, library):
    assert_deadlock(start_cluster(library_named(library)), scenario, 5)


def test_calls_before_the_deadlock_stay_in_the_profile(any_mpi):
    command = [any_mpi.build("check_wrong.c", "-O0"), "repeated-mismatch", "receive"]
    job = check(any_mpi, 2, command, *IMPATIENT)
    assert [finding.kind for finding in job.findings] == ["type-mismatch", "deadlock"]
    assert job.profile.operations["MPI_Alltoall"]["calls"] == 20
    assert job.profile.messages == {}
    assert "deadlock" in job.profile.text().lower()


def test_an_inactive_request_hides_no_deadlock(any_mpi):
    job = check_corners(any_mpi, "wait-beside-inactive", *IMPATIENT)
    job.assert_names(job.only("deadlock"), ranks=[0, 1], words=["MPI_Waitany"])


@pytest.mark.parametrize("scenario, words", [("lone-source", "rank 0 expects a block from rank 1"),
                                             ("lone-destination", "rank 0 sends a block to rank 1")])
def test_a_neighbour_that_only_one_side_lists(any_mpi, scenario, words):
    job = check_corners(any_mpi, scenario)
    job.assert_names(job.only("length-mismatch"), words=[words])
    assert not job.finished
