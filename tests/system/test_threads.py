"""Counts are exact under MPI_THREAD_MULTIPLE."""

import pytest

from harness.expected import INT, exchange

PAIR = range(2)
SALTS = (1, 2, 3, 4)


@pytest.mark.parametrize("library, calls", [("openmpi", 500), ("mpich", 50)])
def test_four_threads_at_once(library_named, library, calls):
    mpi = library_named(library)
    profile = mpi.record(2, [mpi.build("threads.c"), calls])
    profile.assert_calls([exchange(PAIR, salt) for salt in SALTS] * calls
                         + [exchange(PAIR, salt, "MPI_Ialltoallv") for salt in SALTS])
    messages = len(SALTS) * calls
    assert profile.messages == {(rank, 1 - rank): (messages, messages * INT) for rank in PAIR}
