"""a2ascope's own algorithms give the library's results, and a witness below the tool shows who served the calls."""

import os
from pathlib import Path

import pytest

from harness.profile import under_tool

ALGORITHMS = ["spread-out", "pairwise", "sparse", "bruck", "radix:3", "shared"]


def with_witness(mpi, source, *flags, witness="libwitness.so"):
    return mpi.build(source, *flags, "-Wl,--no-as-needed", mpi.build("witness.c", "-shared", "-fPIC", output=witness))


def serving(algorithm, command, *options):
    return under_tool(command, "--algorithm", algorithm, "--no-record", *options, output=None)


def run_quietly(mpi, ranks, command):
    result = mpi.run(ranks, command, environment=mpi.yielding).succeeded()
    assert not result.messages
    return result


def compare_at_random(mpi, ranks, algorithm, sizes, *options, cases, flags=()):
    """For each size of communicator: how many calls went to the library, and the messages of one small Alltoallv."""
    seed = sum(algorithm.encode())
    command = [with_witness(mpi, "algorithms_random.c", *flags), seed, cases, *sizes]
    lines = run_quietly(mpi, ranks, serving(algorithm, command, *options)).numbers_after("ranks-declined-messages")
    return {size: (declined, messages) for size, declined, messages in lines}


def messages_on_one_node(algorithm, ranks):
    if algorithm == "shared":
        return 0
    if algorithm == "sparse":
        return (ranks - 1) ** 2
    radix = {"bruck": 2, "radix:3": 3}.get(algorithm, ranks)
    return ranks * len({digit * radix ** place for digit in range(radix) for place in range(5)} & {*range(1, ranks)})


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_random_calls_on_1_to_17_ranks(openmpi, algorithm):
    sizes = range(1, 18)
    assert compare_at_random(openmpi, 17, algorithm, sizes, cases=8) == {
        size: (0, messages_on_one_node(algorithm, size)) for size in sizes}


def table_by_size():
    """Every algorithm in one job, and a change of algorithm from call to call."""
    limits = [12, 24, 36, 60, 240, 10000]
    order = ["radix:3", "pairwise", "bruck", "sparse", "spread-out", "shared"]
    Path("table").write_text("".join(f"any any any 0-{limit} {name}\n" for limit, name in zip(limits, order)))
    return "--algorithm-table", "table"


@pytest.mark.parametrize("flags", [(), ("-DLARGE_COUNT",)])
def test_random_calls_with_mpich(mpich, flags):
    sizes = [2, 5] if flags else range(1, 18)
    found = compare_at_random(mpich, sizes[-1], "auto", sizes, *table_by_size(), cases=30 if flags else 12, flags=flags)
    assert found == {size: (0, messages_on_one_node("radix:3", size)) for size in sizes}


def test_random_calls_across_nodes(cluster):
    found = compare_at_random(cluster, 9, "shared", [2, 5, 9], cases=30)
    assert [declined for declined, _ in found.values()] == [0] * 3
    assert found[9][1] == 4 * 3
    found = compare_at_random(cluster, 7, "auto", [6, 7], *table_by_size(), cases=40)
    assert found == {size: (0, messages_on_one_node("radix:3", size)) for size in (6, 7)}


def test_large_nodes_share_the_carrying(openmpi, start_cluster):
    assert compare_at_random(start_cluster(openmpi, nodes=2), 17, "shared", [17], cases=30) == {17: (0, 2 * 2)}


def test_auto_agrees_on_which_calls_to_leave(openmpi, start_cluster):
    """About a tenth of the calls have a block above its limit, and often only a few ranks know."""
    (declined, messages), = compare_at_random(start_cluster(openmpi), 9, "auto", [9], cases=100).values()
    assert 0 < declined < 25 and messages == 4 * 3


def hard_cases(mpi, ranks, algorithm, *scenarios, **witness):
    """How many calls of each scenario went to the library, which is the same on all ranks."""
    program = with_witness(mpi, "algorithms_hard.c", **witness)
    result = run_quietly(mpi, ranks, serving(algorithm, [program, *scenarios]))
    return [declined for scenario in scenarios for (declined,) in set(result.numbers_after(scenario))]


@pytest.mark.parametrize("algorithm", ["pairwise", "bruck", "shared"])
def test_hard_cases(mpi, algorithm):
    assert hard_cases(mpi, 3, algorithm, "no-memory", "pending", "threads", "intercommunicator", "no-files") == [
        1, 0, 0, 1, 4 if algorithm == "shared" else 0]


@pytest.mark.parametrize("algorithm", ["bruck", "shared"])
def test_device_memory_on_one_rank(any_mpi, algorithm):
    assert hard_cases(any_mpi, 3, algorithm, "device", witness="libcuda.so") == [1]


def test_memory_is_bounded_and_comes_back(mpi):
    assert hard_cases(mpi, 2, "shared", "many", "greedy") == [0, 1]


def test_auto_spares_a_short_lived_communicator(any_mpi):
    assert hard_cases(any_mpi, 2, "auto", "short-lived", "pending") == [1, 0]


def test_auto_leaves_large_calls_to_the_library_and_serves_those_between(mpi):
    for ranks in (2, 3):
        assert hard_cases(mpi, ranks, "auto", "run-ahead") == [10 * (3 + 1)]


def test_one_rank_may_call_from_an_error_handler(openmpi):
    job = run_quietly(openmpi, 2, serving("shared", [openmpi.build("algorithms_in_handler.c")]))
    assert job.sorted_lines == ["0 10", "1 11"]


def test_mistakes_fail_as_in_the_library(mpi):
    """On two ranks, since with more Open MPI itself may hang after a truncation."""
    command = [with_witness(mpi, "algorithms_hard.c"), "mistakes"]

    def errors(words):
        return [line for line in run_quietly(mpi, 2, words).sorted_lines if " on rank " in line]

    expected = errors(command)
    assert "truncation on rank 1: an error" in expected and "negative on rank 0: 0" not in expected
    for algorithm in ("spread-out", "bruck", "shared"):
        assert errors(serving(algorithm, command)) == expected, algorithm


def test_a_kill_leaves_nothing(openmpi):
    """The scenario checks that the shared memory is a file without a name."""
    job = openmpi.start((2, serving("shared", [with_witness(openmpi, "algorithms_hard.c"), "wait"])))
    job.wait_until(Path("ready").exists)
    job.kill()
    assert os.listdir() == ["ready"]
