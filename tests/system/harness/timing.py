"""Comparing recorded times with the intervals that the programs measured themselves."""

from collections import defaultdict

import pytest

from .expected import exchange

MS = 10**6
# For a rank that loses its core between its own clock reading and the recorder's. The delays are far longer.
SLACK_NS = 20 * MS
LATE_SALTS = range(10, 70, 10)


def true_intervals(result):
    """(start, end) by salt, then by rank."""
    intervals = defaultdict(dict)
    for salt, rank, start, end in result.numbers_after("interval"):
        intervals[salt][rank] = (start, end)
    return intervals


def about(nanoseconds, calls=1):
    return pytest.approx(nanoseconds, abs=calls * SLACK_NS + nanoseconds // 100)


def true_times(result):
    """(salt, rank, duration, wait for the last arrival) for each interval."""
    for salt, by_rank in true_intervals(result).items():
        last_arrival = max(start for start, _ in by_rank.values())
        for rank, (start, end) in by_rank.items():
            yield salt, rank, end - start, min(end, last_arrival) - start


def assert_true_times(profile, ranks):
    """For the `exchanges` of programs/late.c."""
    profile.assert_calls([exchange(range(ranks), salt) for salt in LATE_SALTS])
    measured = list(true_times(profile.job))
    assert len(measured) == ranks * len(LATE_SALTS)
    for salt, rank, duration, wait in measured:
        recorded = profile.times_of(exchange(range(ranks), salt))[rank]
        assert (recorded["duration_ns"], recorded["wait_ns"]) == (about(duration), about(wait)), (salt, rank)
