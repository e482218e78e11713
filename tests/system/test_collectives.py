"""Every collective in every form, and the options and calls that leave some out."""

import pytest

from harness.expected import FORMS, INT, all_to_all, collective, exchange, in_form, only_from

RANKS = range(3)
RING = [(rank, (rank + 1) % len(RANKS)) for rank in RANKS]


def every_collective(in_place=False):
    """The calls of programs/collectives.c."""
    size = len(RANKS)
    by_rank = sum(2 * rank + 1 for rank in RANKS)
    ints_sent = {
        "Neighbor_allgather": 4 * size, "Neighbor_allgatherv": by_rank, "Allgather": 5 * size, "Allgatherv": by_rank,
        "Allreduce": 6 * size, "Reduce_scatter": by_rank * size, "Reduce_scatter_block": 7 * size * size,
        "Scan": 8 * size, "Exscan": 9 * size, "Barrier": 0, "Bcast": 10, "Gather": 11 * size, "Gatherv": by_rank,
        "Reduce": 12 * size, "Scatter": 13 * size, "Scatterv": by_rank,
    }
    calls = [collective(f"MPI_{name}", RANKS, INT * ints) for name, ints in ints_sent.items()]
    calls += [all_to_all("MPI_Alltoall", RANKS, 2 * INT), all_to_all("MPI_Neighbor_alltoall", RANKS, 3 * INT, RING)]
    for suffix in "vw":
        name = f"MPI_Alltoall{suffix}"
        calls.append(all_to_all(name, RANKS, lambda *pair: INT * (1 + sum(pair))) if in_place
                     else exchange(RANKS, 1, name))
        calls.append(exchange(RANKS, 2, f"MPI_Neighbor_alltoall{suffix}", RING))
    return [made for form in FORMS for call in calls for made in in_form(call, form)]


@pytest.mark.parametrize("scenario", ["two-buffers", "in-place"])
@pytest.mark.parametrize("library, flags", [("openmpi", []), ("mpich", []), ("mpich", ["-DLARGE_COUNT"])])
def test_every_collective_is_counted_and_gives_the_same_result(library_named, library, flags, scenario):
    mpi = library_named(library)
    command = [mpi.build("collectives.c", *flags), scenario]
    bare = mpi.run(len(RANKS), command).succeeded()
    profile = mpi.record(len(RANKS), command)

    assert profile.job.sorted_lines == bare.sorted_lines != []
    profile.assert_calls(every_collective(scenario == "in-place"))
    assert profile.messages == {}


@pytest.mark.parametrize("only, is_kept", [
    ("MPI_Ialltoallv,MPI_Bcast_init", lambda call: call.operation in ("MPI_Ialltoallv", "MPI_Bcast_init")),
    ("all-to-all", lambda call: call.cells is not None)], ids=["names", "family"])
def test_only_limits_the_operations(any_mpi, only, is_kept):
    profile = any_mpi.record(len(RANKS), [any_mpi.build("collectives.c"), "two-buffers"], "--only", only)
    profile.assert_calls(list(filter(is_kept, every_collective())))


def test_pcontrol_pauses_and_resumes(mpi):
    profile = mpi.record(2, [mpi.build("corner_cases.c"), "paused"])
    profile.assert_calls([exchange(range(2), salt) for salt in (1, 3, 4)])
    assert profile.messages == {(rank, rank): (1, 2 * INT) for rank in range(2)}
    assert profile.report["elapsed_ns"] < 10**9, "the pause of one second is not part of the run"


def test_a_pause_on_one_rank_does_not_shift_later_calls(any_mpi):
    profile = any_mpi.record(len(RANKS), [any_mpi.build("corner_cases.c"), "paused-on-one-rank"])
    profile.assert_totals([only_from([0, 2], exchange(RANKS, 1)), exchange(RANKS, 2)])
    assert profile.calls[-1] == exchange(RANKS, 2)
    assert profile.findings == {"partial-calls"}


@pytest.mark.parametrize("library, environment", [
    ("openmpi", {}), ("openmpi", {"OMPI_MCA_io": "^ompio"}), ("mpich", {})], ids=["ompio", "romio", "mpich"])
def test_calls_inside_mpi_io_are_not_counted(library_named, library, environment):
    mpi = library_named(library)
    profile = mpi.record(2, [mpi.build("corner_cases.c"), "file-io"], environment=environment)
    profile.assert_calls([exchange(range(2), 1)])
    assert profile.messages == {}


def test_calls_from_a_callback_during_finalize_are_counted(mpi):
    profile = mpi.record(2, [mpi.build("corner_cases.c"), "callback-in-finalize"])
    profile.assert_calls([exchange(range(2), 1), exchange(range(2), 2), collective("MPI_Barrier", range(2), 0)])


def test_a_job_without_collectives_has_an_empty_profile(mpi):
    profile = mpi.record(2, [mpi.build("corner_cases.c"), "no-calls"])
    profile.assert_calls([])
    assert "no-calls" in profile.text()
