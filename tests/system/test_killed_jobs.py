"""However a job ends, the profile has every call that had returned."""

import os
import random
import signal
import time
from pathlib import Path

import pytest

from harness.expected import exchange
from harness.profile import PROFILE, Profile, a2ascope, journal_of, under_tool
from harness.stream import Stream
from random_faults import WatchedJob, rounds

FIVE_EXCHANGES = [exchange(range(2), salt) for salt in range(1, 6)]


def assert_five_exchanges_and_a_stuck_barrier(profile):
    profile.assert_calls(FIVE_EXCHANGES, complete=False, findings=["incomplete", "unfinished-call"])


@pytest.mark.parametrize("ending, status", [
    ("abort", 7), ("crash", signal.SIGSEGV), ("sigterm", signal.SIGTERM), ("sigkill", signal.SIGKILL), ("exit", 3)])
def test_a_rank_ends_the_job(mpi, ending, status):
    result = mpi.run(2, under_tool([mpi.build("endings.c"), ending]))
    # For a signal, Open MPI's launcher adds 128 as a shell does.
    assert result.status == status + (128 if mpi.name == "openmpi" and isinstance(status, signal.Signals) else 0)
    profile = Profile()
    assert_five_exchanges_and_a_stuck_barrier(profile)
    assert {site["function"] for site in profile.report["call_sites"]} == {"exchange_on"}
    assert "incomplete" in profile.text().lower()


def test_recover_turns_the_journal_into_one_file(any_mpi):
    any_mpi.run(2, under_tool([any_mpi.build("endings.c"), "abort"]))
    assert os.listdir() == [journal_of().name]
    a2ascope("recover", PROFILE).succeeded()
    assert os.listdir() == [PROFILE]
    assert_five_exchanges_and_a_stuck_barrier(Profile())


def test_a_running_job_can_be_read(any_mpi):
    stream = Stream(any_mpi, calls=20, patterns=3)
    stream.advance_to(10)
    Profile().assert_calls(stream.expected(10), complete=False, findings=["incomplete"])
    stream.finish()
    Profile().assert_calls(stream.expected())


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_at_a_random_moment(mpi, seed):
    choose = random.Random(seed)
    stream = Stream(mpi, calls=10**9, patterns=choose.choice([3, 5000]))
    stream.advance_to(1)
    stream.release_and_kill(choose.uniform(0, 0.05), signal.SIGTERM if seed == 0 else signal.SIGKILL)

    # The recorder may know of one call more, from which the application had not yet got control back.
    profile = Profile()
    recorded = profile.operations["MPI_Alltoallv"]["calls"]
    assert max(stream.returned) <= recorded <= max(stream.returned) + 1
    profile.assert_totals(stream.expected(recorded))
    assert not profile.report["complete"]
    assert "damaged" not in profile.findings


def stream_before_finalize(mpi, output):
    stream = Stream(mpi, calls=200000, patterns=2000, output=output, transfer=False)
    stream.advance_to(stream.calls)
    return stream


def test_kills_during_the_final_merge(mpi):
    undisturbed = stream_before_finalize(mpi, PROFILE)
    start = time.monotonic()
    undisturbed.release()
    undisturbed.job.wait_until(lambda: Path(PROFILE).exists() and not journal_of().exists())
    merge_s = time.monotonic() - start
    undisturbed.finish()
    expected = undisturbed.expected()

    choose = random.Random(1)
    slices = 6
    for index in range(slices):
        output = f"killed{index}.a2a"
        stream = stream_before_finalize(mpi, output)
        stream.release_and_kill(merge_s * (index + choose.random()) / slices)
        profile = Profile(output)
        profile.assert_totals(expected)
        assert profile.findings <= {"incomplete"}


@rounds(in_ci=6)
def test_any_kill_at_any_moment(library_named, seed, note_outcome):
    choose = random.Random(seed)
    moment = ["start-up", "recording", "merge"][seed % 3]
    victim = choose.choice(["one rank", "all ranks", "the launcher"])
    job = WatchedJob(library_named("mpich" if seed % 5 == 4 else "openmpi"), choose)
    targets = {"one rank": [choose.choice(job.rank_pids)], "all ranks": job.rank_pids,
               "the launcher": [job.launcher_pid]}[victim]
    job.run_until_some_moment_of(moment)
    job.kill(targets, choose.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]))
    job.assert_recorded(at_least=job.returned)
    note_outcome(victim, job.phase_reached())
