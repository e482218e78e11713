"""What makes two calls the same pattern, and how patterns are numbered, selected and exported."""

import random

import pytest

from harness.expected import DOUBLE, FORMS, all_to_all, block_length, summed
from harness.script import KINDS, Script

COMMON = [[1, 2, 0], [3, 0, 4], [5, 6, 7]]
RARE = [[10, 20, 30], [0, 0, 0], [40, 50, 60]]


def uniform(size, count):
    return [[count] * size for _ in range(size)]


def test_three_ranks_and_four_calls_give_weights_three_and_one(mpi):
    script = Script()
    script.communicator(0, [0, 1, 2])
    for counts in (COMMON, RARE, COMMON, COMMON):
        script.call(0, counts)
    profile = script.record(mpi, 3)

    assert [(entry["calls"], entry["bytes_per_call"]) for entry in profile.report["patterns"]] == [(3, 28), (1, 210)]
    assert profile.calls == script.calls
    assert profile.matrix("--pattern", 1) == dict(script.calls[0].cells)
    assert profile.matrix("--pattern", 2) == dict(script.calls[1].cells)
    assert profile.matrix("--sum") == summed(script.calls)
    profile.assert_calls(script.calls)


def test_only_the_ranks_and_their_bytes_make_a_pattern(any_mpi):
    script = Script()
    script.communicator(0, [0, 1, 2])
    script.communicator(1, [2, 0, 1])
    script.communicator(2, [0, 1, 3])
    script.call(0, uniform(3, 8), "MPI_Alltoall")
    script.call(1, uniform(3, 2), "MPI_Alltoallv", "nonblocking", item_bytes=4)
    script.call(1, uniform(3, 1), "MPI_Alltoallw", "persistent", item_bytes=8)
    script.call(2, uniform(3, 8), "MPI_Alltoall")
    profile = script.record(any_mpi, 4)

    assert [pattern["calls"] for pattern in profile.report["patterns"]] == [4, 1]
    profile.assert_calls(script.calls)


def test_op_selects_before_numbering_and_sort_and_top_after(any_mpi):
    script = Script()
    script.communicator(0, [0, 1, 2])
    for counts, operation in [(COMMON, "MPI_Alltoallv")] * 3 + [(COMMON, "MPI_Alltoallw"), (RARE, "MPI_Alltoallw")]:
        script.call(0, counts, operation)
    profile = script.record(any_mpi, 3)

    def weights(*options):
        return [(entry["id"], entry["calls"], entry["bytes_per_call"]) for entry in profile.json(*options)["patterns"]]

    assert weights() == [(1, 4, 28), (2, 1, 210)]
    assert weights("--top", 1) == [(1, 4, 28)]
    assert weights("--sort", "bytes") == [(2, 1, 210), (1, 4, 28)]
    assert weights("--sort", "bytes", "--top", 1) == [(2, 1, 210)]
    times = [entry["time_ns"] for entry in profile.json("--sort", "time")["patterns"]]
    assert times == sorted(times, reverse=True)
    assert weights("--op", "MPI_Alltoallw") == [(1, 1, 210), (2, 1, 28)]
    assert profile.matrix("--pattern", 1, "--op", "MPI_Alltoallw") == dict(script.calls[-1].cells)
    assert profile.matrix("--sum", "--op", "MPI_Alltoallw") == summed(script.calls[-2:])


def random_script(seed, ranks, steps):
    choose = random.Random(seed)
    script = Script()
    earlier = {}
    for _ in range(steps):
        slot = choose.randrange(4)
        if slot not in script.members or choose.random() < 0.1:
            script.communicator(slot, choose.sample(range(ranks), choose.randint(1, ranks)))
        size = len(script.members[slot])
        operation = choose.choice(list(KINDS))
        density = choose.choice([0, 0.2, 0.7, 1])
        counts = [[choose.randint(1, 300) * (choose.random() < density) for _ in range(size)] for _ in range(size)]
        if operation == "MPI_Alltoall":
            counts = uniform(size, choose.randrange(4))
        elif choose.random() < 0.5:
            counts = earlier.setdefault(size, counts)
        script.call(slot, counts, operation, choose.choice(FORMS), choose.choice([1, 2, 8]))
    return script


@pytest.mark.parametrize("library, seed, ranks, steps", [
    ("openmpi", 1, 1, 100), ("openmpi", 2, 5, 6000), ("openmpi", 3, 11, 600), ("mpich", 4, 3, 100)])
def test_a_random_program(library_named, library, seed, ranks, steps):
    script = random_script(seed, ranks, steps)
    profile = script.record(library_named(library), ranks)
    profile.assert_calls(script.calls)
    assert profile.matrix("--sum") == summed(script.calls)


@pytest.mark.parametrize("library, flags, items", [
    ("openmpi", [], 2 * 10**9), ("mpich", [], 2 * 10**9), ("mpich", ["-DLARGE_COUNT"], 5 * 10**9)])
def test_gigabytes_are_counted_without_touching_the_buffers(library_named, library, flags, items):
    mpi = library_named(library)
    profile = mpi.record(2, [mpi.build_without_transfer("unreadable_buffers.c", *flags)])
    profile.assert_calls([
        *[all_to_all("MPI_Alltoall", range(2), items * DOUBLE)] * 2,
        all_to_all("MPI_Alltoallv", range(2), lambda *pair: (items + block_length(*pair, 1)) * DOUBLE)])
