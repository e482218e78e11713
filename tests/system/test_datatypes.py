"""A matrix holds bytes of data: a datatype's size, not its extent or its handle."""

import pytest

from harness.expected import INT, all_to_all, block_length

RANKS = range(3)


def uniform(*sizes, operation="MPI_Alltoall"):
    return [all_to_all(operation, RANKS, size) for size in sizes]


SCENARIOS = {
    "derived": uniform(6 * INT, 6 * INT, 5 * (1 + 8), 8 + INT, 0),
    "per-rank": [all_to_all("MPI_Alltoallv", RANKS, lambda sender, _: 2 * (sender + 1) * INT)],
    "per-peer": [all_to_all("MPI_Alltoallw", RANKS, lambda *pair: (block_length(*pair, salt) + 1) * INT)
                 for salt in (1, 2)],
    "reused-handles": uniform(INT, 2 * INT, 3 * INT, 4 * INT),
    "freed-before-completion": (uniform(3 * INT, operation="MPI_Ialltoall")
                                + uniform(6 * INT, 6 * INT, operation="MPI_Alltoall_init")),
}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_datatypes(mpi, scenario):
    mpi.record(len(RANKS), [mpi.build("datatypes.c"), scenario]).assert_calls(SCENARIOS[scenario])


def test_what_a_rank_expected_is_kept_where_it_differs(mpi):
    profile = mpi.record(len(RANKS), [mpi.build("datatypes.c"), "mismatch"])
    [sent] = uniform(6, operation="MPI_Alltoallv")
    profile.assert_calls([sent], findings=["count-mismatch"])
    assert profile.matrix("--pattern", 1, "--expected") == {**dict(sent.cells), (0, 1): 10}
