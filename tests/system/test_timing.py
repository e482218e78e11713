"""Durations, waiting and late ranks, against what the ranks measured themselves."""

import pytest

from harness.hosts import on_host
from harness.profile import finished_profile, under_tool
from harness.timing import LATE_SALTS, MS, SLACK_NS, about, assert_true_times, true_intervals, true_times


def late_exchanges(mpi):
    return [mpi.build("late.c"), "exchanges"]


def total(rows, key):
    return sum(row[key] for row in rows)


def test_waiting_is_charged_to_the_late_rank(mpi):
    profile = mpi.record(2, late_exchanges(mpi))
    assert_true_times(profile, 2)

    report = profile.report
    waits = [sum(wait for _, rank, _, wait in true_times(profile.job) if rank == waiter) for waiter in (0, 1)]
    details = report["rank_details"]
    assert [rank["times_last"] for rank in details] == [1, 5]
    assert [rank["wait_ns"] for rank in details] == [about(wait, len(LATE_SALTS)) for wait in waits]
    assert [rank["wait_caused_ns"] for rank in details] == [details[1]["wait_ns"], details[0]["wait_ns"]]
    assert [rank["rank"] for rank in report["late_ranks"]] == [1]
    assert (report["clock"]["alignment"], report["clock"]["error_ns"]) == ("one-host", 0)
    # One of the two ranks is always asleep and the other waiting.
    assert report["collective_share"] == pytest.approx(0.5, abs=0.15)
    assert report["elapsed_ns"] == pytest.approx(6 * 150 * MS, rel=0.5)
    assert report["advice"]


@pytest.mark.parametrize("options, tolerance", [([], 0.01), (["--precision", "exact"], 0)], ids=["default", "exact"])
def test_totals_are_exact_and_single_calls_as_precise_as_asked(any_mpi, options, tolerance):
    profile = any_mpi.record(3, late_exchanges(any_mpi), *options)
    assert_true_times(profile, 3)
    assert profile.report["precision"] == tolerance
    for key, column in (("time_ns", "duration_ns"), ("wait_ns", "wait_ns")):
        exact = total(profile.report["operations"], key)
        for table in ("patterns", "call_sites", "rank_details"):
            assert total(profile.report[table], key) == exact, (table, key)
        assert abs(total(profile.tables["times"], column) - exact) <= tolerance * exact, column


def test_recording_adds_no_barrier(mpi):
    profile = mpi.record(2, [mpi.build("late.c"), "no-need-to-wait"])
    (_, early_end), (late_start, _) = (true_intervals(profile.job)[1][rank] for rank in (0, 1))
    assert early_end < late_start - 300 * MS
    broadcast = profile.operations["MPI_Bcast"]
    assert broadcast["wait_ns"] <= broadcast["time_ns"] < 300 * MS
    assert profile.operations["MPI_Ialltoallv"]["wait_ns"] > 300 * MS


@pytest.mark.parametrize("drifts", [False, True], ids=["offset", "offset-and-drift"])
def test_clocks_of_several_hosts_are_aligned(mpi, drifts):
    command = under_tool(late_exchanges(mpi))
    skew = mpi.build_library("clock_skew.c") if drifts else None
    job = mpi.start((1, on_host("first", command, 5000)), (1, on_host("second", command, 70, skew)),
                    (1, on_host("third", command, 900000)))
    profile = finished_profile(job.finish())

    assert profile.report["clock"]["alignment"] == "offset-and-drift"
    assert 0 < profile.report["clock"]["error_ns"] < SLACK_NS
    assert_true_times(profile, 3)
    assert [rank["rank"] for rank in profile.report["late_ranks"]] == [1]
