"""When the profile cannot be written there is one warning, and the job goes on."""

import contextlib
import os
import random
import re
import shutil
from pathlib import Path

import pytest

from harness.disks import fill, small_disk
from harness.libraries import OVER_SOCKETS
from harness.profile import PROFILE, Profile, journal_of, under_tool
from harness.stream import Stream
from random_faults import WatchedJob, rounds

# Every call is a new pattern, so the journal keeps growing, to several megabytes.
MANY = 300000


def assert_one_warning(result):
    assert len(result.succeeded().warnings) == 1, result.stderr


@contextlib.contextmanager
def unwritable_folder(kind):
    if kind == "not-a-folder":
        Path("file").touch()
        yield Path("file")
    elif os.geteuid() == 0:
        with small_disk("ro") as folder:
            yield folder
    else:
        Path("locked").mkdir(mode=0o555)
        yield Path("locked")


@pytest.mark.parametrize("kind", ["not-a-folder", "read-only"])
def test_an_unwritable_folder(mpi, kind):
    with unwritable_folder(kind) as folder:
        result = mpi.run(3, under_tool([mpi.build("corner_cases.c"), "one-exchange"], output=folder / PROFILE))
    assert_one_warning(result)
    assert (result.stdout, result.messages) == ("done\n", result.warnings)


def test_a_disk_that_is_full_from_the_start(mpi):
    with small_disk("size=64k") as disk:
        fill(disk)
        assert_one_warning(Stream(mpi, calls=10, patterns=3, output=disk / PROFILE).finish())


def test_a_disk_that_fills_up_keeps_the_earlier_calls(mpi):
    with small_disk("size=64m") as disk:
        stream = Stream(mpi, MANY, MANY, output=disk / PROFILE, transfer=False)
        stream.advance_to(1000)
        fill(disk)
        assert_one_warning(stream.finish())

        profile = Profile(disk / PROFILE)
        assert profile.calls[:1000] == stream.expected(1000)
        assert not profile.report["complete"]
        assert "recording-stopped" in profile.findings


def test_a_disk_that_is_full_at_the_end_loses_nothing(mpi):
    with small_disk("size=64m") as disk:
        stream = Stream(mpi, calls=100, patterns=3, output=disk / PROFILE)
        stream.advance_to(stream.calls)
        fill(disk)
        assert_one_warning(stream.finish())
        assert Profile(disk / PROFILE).calls == stream.expected()


def leave_room(disk, room_bytes):
    surplus = shutil.disk_usage(disk).free - room_bytes
    with open(disk / "filler", "wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, max(surplus, 1))


# The room that is left sets the moment: a job needs some at its start, as it records, and to merge.
@rounds(in_ci=3)
def test_a_disk_that_fills_at_any_moment(openmpi, seed, note_outcome):
    choose = random.Random(seed)
    room_bytes = int(2 ** choose.uniform(12, 21))
    with small_disk("size=32m") as disk:
        if seed % 3 == 0:
            leave_room(disk, room_bytes)
        job = WatchedJob(openmpi, choose, output=disk / PROFILE)
        calls_with_room = [0, choose.randrange(1, job.calls), job.calls][seed % 3]
        job.advance_to(max(calls_with_room, 1))  # Or rank 0 could end the job before another has tried to record.
        if calls_with_room:
            leave_room(disk, room_bytes)
        warnings = job.finish().warnings
        assert len(warnings) <= 1
        job.assert_recorded(at_least=[calls_with_room if warnings else job.calls] * job.RANKS)
        note_outcome(re.match(r"a2ascope: warning: ([\w ]+)", warnings[0])[1] if warnings else "enough room")


# Open MPI only, since it can do without files in shared memory, which would break the limit themselves.
@pytest.mark.parametrize("limit_bytes", [0, 100000, 3000000])
def test_a_file_size_limit_does_not_kill_the_application(openmpi, limit_bytes):
    command = under_tool([openmpi.build_without_transfer("stream.c"), MANY, MANY])
    result = openmpi.run(2, ["prlimit", f"--fsize={limit_bytes}", *command], environment=OVER_SOCKETS)
    assert_one_warning(result)
    assert len(result.numbers_after("peak_kib")) == 2


@pytest.mark.parametrize("calls_before", [1000, 20000], ids=["while-recording", "before-the-merge"])
def test_a_journal_truncated_under_the_job(mpi, calls_before):
    stream = Stream(mpi, calls=20000, patterns=20000, transfer=False)
    stream.advance_to(calls_before)
    [node_file] = journal_of().glob("*.node")
    os.truncate(node_file, 0)
    assert_one_warning(stream.finish())
    assert not Path(PROFILE).exists() or not Profile().report["complete"]


def test_a_journal_deleted_under_the_job(mpi):
    stream = Stream(mpi, calls=20000, patterns=20000, transfer=False)
    stream.advance_to(1000)
    shutil.rmtree(journal_of())
    result = stream.finish()
    if result.warnings:
        assert_one_warning(result)
    else:
        Profile().assert_totals(stream.expected())
