"""An existing profile is never overwritten, and two jobs never mix."""

import os
from pathlib import Path

import pytest

from harness.expected import exchange
from harness.profile import PROFILE, Profile, finished_profile, under_tool
from harness.stream import Stream


def run_one_exchange(mpi, ranks, output=PROFILE):
    return mpi.run(ranks, under_tool([mpi.build("corner_cases.c"), "one-exchange"], output=output)).succeeded()


def test_the_default_name_is_the_applications(any_mpi):
    finished_profile(run_one_exchange(any_mpi, 2, output=None), "corner_cases.a2a")
    assert os.listdir() == ["corner_cases.a2a"]


def test_a_path_may_have_spaces_and_colons(any_mpi):
    Path("run 1").mkdir()
    path = "run 1/at 12:00.a2a"
    finished_profile(run_one_exchange(any_mpi, 2, path), path).assert_calls([exchange(range(2), 1)])


def test_an_existing_file_is_kept(mpi):
    Path(PROFILE).write_text("precious")
    for ranks in (1, 2):
        assert any(f"job.{ranks}.a2a" in line for line in run_one_exchange(mpi, ranks).messages)
    assert Path(PROFILE).read_text() == "precious"
    assert sorted(os.listdir()) == ["job.1.a2a", "job.2.a2a", PROFILE]
    for ranks in (1, 2):
        Profile(f"job.{ranks}.a2a").assert_calls([exchange(range(ranks), 1)])


def test_a_killed_jobs_journal_is_kept(mpi):
    killed = Stream(mpi, calls=20, patterns=3)
    killed.advance_to(10)
    killed.job.kill()
    run_one_exchange(mpi, 2)
    Profile().assert_calls(killed.expected(10), complete=False, findings=["incomplete"])
    Profile("job.1.a2a").assert_calls([exchange(range(2), 1)])


def test_a_running_job_keeps_its_name(mpi):
    first = Stream(mpi, calls=20, patterns=3)
    first.advance_to(10)
    run_one_exchange(mpi, 2)
    first.finish()
    Profile().assert_calls(first.expected())
    Profile("job.1.a2a").assert_calls([exchange(range(2), 1)])


def test_jobs_that_start_together_do_not_mix(mpi):
    streams = [Stream(mpi, calls, patterns=calls // 10) for calls in (10, 20, 30)]
    for stream in streams:
        stream.finish()
    assert sorted(os.listdir()) == ["job.1.a2a", "job.2.a2a", PROFILE]
    for stream, profile in zip(streams, sorted(map(Profile, os.listdir()), key=lambda found: len(found.calls))):
        profile.assert_calls(stream.expected())


@pytest.mark.parametrize("output, written", [("a/b/p.a2a", "a/b/p.a2a"), ("a/b/", "a/b/stream.a2a")])
def test_missing_folders_are_made(any_mpi, output, written):
    finished_profile(any_mpi.run(2, under_tool([any_mpi.build("stream.c"), 1, 1], output=output)), written)


def test_a_job_script_may_make_the_folder_itself(any_mpi):
    command = ["sh", "-c", 'mkdir results && exec "$@"', "sh", any_mpi.build("stream.c"), 1, 1]
    finished_profile(any_mpi.run(1, under_tool(command, output="results/p.a2a")), "results/p.a2a")
