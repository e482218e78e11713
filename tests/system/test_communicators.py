"""Matrices are in world ranks, whatever the communicator."""

import pytest

from harness.expected import INT, all_to_all, collective, exchange, pairs_between
from harness.libraries import OVER_SOCKETS
from harness.profile import PROFILE, Profile, under_tool

WORLD = range(4)
ACROSS = pairs_between([1], [0, 2, 3])

COMMUNICATORS = {
    "duplicates": [exchange(WORLD, 1), exchange(WORLD, 2),
                   exchange(WORLD, 3, "MPI_Ialltoallv"), exchange(WORLD, 4, "MPI_Ialltoallv")],
    "subsets": [exchange([0, 2], 1), exchange([1, 3], 1), exchange([0, 2, 3], 2), exchange([0, 1, 2], 3),
                exchange([1, 3], 4), exchange([1, 3], 5), exchange(WORLD, 6), *(exchange([rank], 7) for rank in WORLD)],
    "topologies": [exchange(WORLD, 1), exchange([2, 3], 2), exchange([0, 1], 2), exchange([1, 2, 3], 3),
                   exchange(WORLD, 4)],
    "intercommunicators": [
        exchange(WORLD, 1, pairs=ACROSS),
        all_to_all("MPI_Alltoall", WORLD, lambda sender, _: INT * (2 if sender == 1 else 5), ACROSS),
        collective("MPI_Allreduce", WORLD, 4 * 3 * INT), collective("MPI_Bcast", WORLD, 7 * INT),
        collective("MPI_Gather", WORLD, 4 * INT),
        exchange(WORLD, 2, pairs=ACROSS), exchange(WORLD, 3), exchange([0, 1, 3], 4, pairs=pairs_between([1], [0, 3]))],
    "reused-handles": [all_to_all("MPI_Alltoall", pair, INT)
                       for partner in (1, 2, 3) for pair in ([0, partner], {1, 2, 3} - {partner})],
}

EDGES = {
    "cartesian": [(rank, other) for rank in WORLD for other in (rank ^ 2, rank ^ 2, rank ^ 1, rank, rank)],
    "graph": pairs_between([3], [0, 1, 2]),
    "distributed-graph": [(0, 2), (0, 2), (0, 1), (2, 1)],
}


@pytest.mark.parametrize("scenario", COMMUNICATORS)
def test_communicators(mpi, scenario):
    profile = mpi.record(len(WORLD), [mpi.build("communicators.c"), scenario])
    profile.assert_calls(COMMUNICATORS[scenario])
    assert profile.messages == {}


@pytest.mark.parametrize("topology", EDGES)
def test_neighborhoods(mpi, topology):
    profile = mpi.record(len(WORLD), [mpi.build("neighborhoods.c"), topology])
    profile.assert_calls([all_to_all("MPI_Neighbor_alltoall", WORLD, 3 * INT, EDGES[topology]),
                          exchange(WORLD, 1, "MPI_Neighbor_alltoallv", EDGES[topology])])


def test_a_session_without_mpi_init(mpich):
    profile = mpich.record(3, [mpich.build("sessions.c")])
    profile.assert_calls([exchange(range(3), 1), exchange(range(3), 2)])


def assert_own_exchanges(profile, salts):
    assert [call for call in profile.calls if call.operation == "MPI_Alltoallv"] == [
        exchange(range(2), salt) for salt in salts]
    assert profile.report["complete"]
    assert profile.findings == {"outside-ranks"}


# Open MPI only: MPICH over UCX, as Debian builds it, cannot spawn.
def test_spawned_ranks_without_the_tool_do_not_stall_the_job(openmpi):
    program = openmpi.build("spawn.c")
    assert_own_exchanges(openmpi.record(2, [program, program], environment=OVER_SOCKETS), [1, 2])


def test_a_spawned_job_gets_a_profile_of_its_own(openmpi):
    program = openmpi.build("spawn.c")
    openmpi.run(2, under_tool([program, *under_tool([program])]), environment=OVER_SOCKETS).succeeded()
    assert_own_exchanges(Profile(PROFILE), [1, 2])
    assert_own_exchanges(Profile("job.1.a2a"), [3])
