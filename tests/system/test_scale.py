"""Many ranks, many calls and many patterns."""

import os

import pytest

from harness.expected import INT, exchange
from harness.profile import PROFILE, finished_profile, under_tool
from harness.stream import DIGIT, stream_calls

MILLION = DIGIT * DIGIT


def test_160_ranks(openmpi):
    ranks = range(160)
    # In MPI_Init each rank wakes every 100 µs. Coarser timers leave the cores to the launcher, and save half a minute.
    coarse_timers = ["sh", "-c", 'echo 30000000 > /proc/self/timerslack_ns; exec "$@"', "sh"]
    command = [*coarse_timers, *under_tool([openmpi.build("wildcard.c")])]
    profile = finished_profile(openmpi.run(len(ranks), command, time_limit_s=300))
    profile.assert_calls([exchange(ranks, 1), exchange(ranks, 2)])
    assert profile.messages == {(rank, (rank + 1) % len(ranks)): (1, INT) for rank in ranks}
    assert max(map(len, profile.text().splitlines())) <= 100


@pytest.mark.parametrize("calls, patterns", [(MILLION, MILLION), (5 * MILLION, 10)], ids=["distinct", "repeated"])
def test_memory_grows_by_less_than_16_mib(any_mpi, calls, patterns):
    command = [any_mpi.build_without_transfer("stream.c"), calls, patterns]
    bare = dict(any_mpi.run(2, command).succeeded().numbers_after("peak_kib"))
    profile = any_mpi.record(2, command)
    peaks = dict(profile.job.numbers_after("peak_kib"))
    assert max(peaks[rank] - bare[rank] for rank in (0, 1)) < 16 * 1024

    report = profile.json("--top", 1)
    sizes = [2 * (2 + number % DIGIT + number // DIGIT) for number in range(patterns)]
    weight = calls // patterns
    assert [(entry["calls"], entry["bytes"]) for entry in report["operations"]] == [(calls, weight * sum(sizes))]
    assert [(entry["calls"], entry["bytes_per_call"]) for entry in report["patterns"]] == [(weight, max(sizes))]


def test_patterns_that_return_after_a_long_time_are_recognised(any_mpi):
    patterns = 100000
    profile = any_mpi.record(2, [any_mpi.build_without_transfer("stream.c"), 2 * patterns, patterns])
    profile.assert_totals(stream_calls(2, 2 * patterns, patterns))


def test_repeated_patterns_take_at_most_2_bytes_per_rank_and_call(openmpi):
    calls = 100000
    profile = openmpi.record(2, [openmpi.build("stream.c"), calls, 10])
    profile.assert_totals(stream_calls(2, calls, 10))
    assert os.path.getsize(PROFILE) <= 2 * 2 * calls
