"""Point-to-point messages and bytes, as totals for each pair of world ranks."""

import pytest

from harness.expected import INT

RANKS = range(3)


def assert_messages(profile, lengths):
    """`lengths` lists the ints in each message, by pair."""
    expected = {pair: (len(ints), INT * sum(ints)) for pair, ints in lengths.items()}
    assert profile.messages == expected
    assert profile.matrix("--point-to-point") == {pair: size for pair, (_, size) in expected.items() if size}
    totals = profile.report["point_to_point"]
    assert (totals["messages"], totals["bytes"]) == tuple(map(sum, zip(*expected.values())))
    assert profile.report["patterns"] == []


def around_the_ring(lengths_from):
    return {(rank, (rank + 1) % len(RANKS)): lengths_from(rank) for rank in RANKS}


@pytest.mark.parametrize("library, flags", [("openmpi", []), ("mpich", []), ("mpich", ["-DLARGE_COUNT"])])
def test_every_send_mode(library_named, library, flags):
    mpi = library_named(library)
    profile = mpi.record(len(RANKS), [mpi.build("point_to_point.c", *flags), "send-modes"])
    assert_messages(profile, around_the_ring(lambda rank: [30, 40] + [
        length for mode in range(4) for length in (1 + mode + rank, 10 + mode, 20 + mode, 20 + mode)]))


@pytest.mark.parametrize("flags", [[], ["-DLARGE_COUNT"]])
def test_the_send_modes_of_mpi_4(mpich, flags):
    profile = mpich.record(len(RANKS), [mpich.build("point_to_point.c", *flags), "newer-send-modes"])
    assert_messages(profile, around_the_ring(lambda _: [50, 60, 70]))


def test_destinations_become_world_ranks(mpi):
    profile = mpi.record(len(RANKS), [mpi.build("point_to_point.c"), "destinations"])
    assert_messages(profile, {**{(rank, rank): [1] for rank in RANKS}, (0, 2): [10], (1, 0): [3], (2, 1): [0]})
