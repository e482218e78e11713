"""Non-blocking and persistent collectives count once per start and last from start to completion."""

import pytest

from harness.expected import all_to_all, collective, exchange
from harness.timing import MS, true_intervals

PAIR = range(2)
OVERLAP_NS = 15 * MS
COMPLETIONS = ["Wait", "Waitall", "Waitany", "Waitsome", "Test", "Testall", "Testany", "Testsome", "Request_get_status"]


def test_every_completion_call_ends_the_collective(mpi):
    profile = mpi.record(2, [mpi.build("requests.c"), "completions"])
    cases = [(first_salt + index, operation, completion) for index, completion in enumerate(COMPLETIONS)
             for first_salt, operation in ((1, "MPI_Ialltoallv"), (101, "MPI_Alltoallv_init"))]
    profile.assert_calls([exchange(PAIR, salt, operation) for salt, operation, _ in cases])

    intervals = true_intervals(profile.job)
    for salt, operation, completion in cases:
        # Neither rank can be through before the other has started, nor before its own sleep is over.
        last_start = max(start for start, _ in intervals[salt].values())
        for rank, (start, end) in intervals[salt].items():
            shortest = max(OVERLAP_NS, last_start - start - OVERLAP_NS)
            duration = profile.times_of(exchange(PAIR, salt, operation))[rank]["duration_ns"]
            assert 0.98 * shortest <= duration <= 1.02 * (end - start), (operation, completion, rank)


def test_rounded_times_do_not_reorder_the_calls_of_a_communicator(any_mpi):
    profile = any_mpi.record(2, [any_mpi.build("requests.c"), "short-then-long"])
    assert profile.calls == [call for salt in range(1, 11)
                             for call in (collective("MPI_Barrier", PAIR, 0), exchange(PAIR, salt, "MPI_Ialltoallv"))]


def test_persistent_requests_started_in_different_orders(mpi):
    ranks = range(3)
    profile = mpi.record(3, [mpi.build("requests.c"), "start-orders"])
    profile.assert_calls([exchange(ranks, salt, "MPI_Alltoallv_init") for salt in (1, 2, 3)] * 3
                         + [exchange(ranks, 9)] * 2)


@pytest.mark.parametrize("scenario, calls", [
    ("many-pending", [exchange(PAIR, salt, "MPI_Ialltoallv") for salt in range(1, 101)] + [exchange(PAIR, 1)]),
    ("complete-at-once", [*(collective("MPI_Ibarrier", [rank], 0) for rank in PAIR),
                          all_to_all("MPI_Ialltoall", PAIR, 0)] * 3)], ids=["many-pending", "complete-at-once"])
def test_several_requests_at_a_time(mpi, scenario, calls):
    mpi.record(2, [mpi.build("requests.c"), scenario]).assert_calls(calls)
