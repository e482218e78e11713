"""A damaged file gets a clear error, or what is intact is shown and marked. It never gives wrong numbers."""

import json
import os
import random
import signal
from pathlib import Path

import pytest

from harness.profile import PROFILE, a2ascope, journal_of
from harness.stream import Stream
from random_faults import WatchedJob, rounds


def report_unless_refused(path=PROFILE):
    result = a2ascope("report", path, "--json")
    if result.status == 0:
        return json.loads(result.stdout)
    assert 0 < result.status < 128 and result.stdout == "", result.stderr
    assert result.messages and path in result.stderr, result.stderr
    return None


def truncations(content, choose):
    lengths = [0, 1, 8, len(content) - 1, *(choose.randrange(len(content)) for _ in range(40))]
    return (content[:length] for length in lengths)


def flipped_bits(content, choose):
    # A journal is mostly unused space, where damage would test nothing.
    used = [position for position, byte in enumerate(content) if byte]
    for position in used[:24] + used[-24:] + choose.sample(used, 60):
        yield content[:position] + bytes([content[position] ^ 1 << choose.randrange(8)]) + content[position + 1:]


@pytest.mark.parametrize("damage", [truncations, flipped_bits])
def test_a_damaged_profile(any_mpi, damage):
    stream = Stream(any_mpi, calls=20000, patterns=7, transfer=False)
    stream.finish()
    true_sizes = {call.bytes for call in stream.expected(7)}
    for content in damage(Path(PROFILE).read_bytes(), random.Random(1)):
        Path(PROFILE).write_bytes(content)
        if report := report_unless_refused():
            assert not report["complete"]
            assert "damaged" in {finding["kind"] for finding in report["findings"]}
            assert {pattern["bytes_per_call"] for pattern in report["patterns"]} <= true_sizes
            assert sum(operation["calls"] for operation in report["operations"]) <= stream.calls


# A journal is written without checksums, so a flipped bit may change a number. It must not crash or hang the reader.
@pytest.mark.parametrize("damage", [truncations, flipped_bits])
def test_a_damaged_journal(any_mpi, damage):
    stream = Stream(any_mpi, calls=200, patterns=7)
    stream.advance_to(100)
    stream.job.kill()
    [node_file] = journal_of().glob("*.node")
    for content in damage(node_file.read_bytes(), random.Random(2)):
        node_file.write_bytes(content)
        if report := report_unless_refused():
            assert not report["complete"]


@rounds(in_ci=3)
def test_the_loss_of_one_hosts_journal(openmpi, seed, note_outcome):
    choose = random.Random(seed)
    job = WatchedJob(openmpi, choose, hosts=["near", "far", "far"])
    job.run_until_some_moment_of("recording")
    job.kill(job.rank_pids, signal.SIGKILL)

    lost_host = choose.choice(job.hosts)
    [node_file] = journal_of().glob(f"{lost_host}.*.node")
    loss = ["removed", "cut short", "a page unwritten"][seed % 3]
    page = choose.randrange(0, node_file.stat().st_size, 4096)
    if loss == "removed":
        node_file.unlink()
    elif loss == "cut short":
        os.truncate(node_file, page)
    else:
        with open(node_file, "r+b") as journal:
            journal.seek(page)
            journal.write(bytes(4096))
    job.assert_recorded(at_least=[0 if host == lost_host else calls for host, calls in zip(job.hosts, job.returned)])
    note_outcome(loss)


@pytest.mark.parametrize("content", [None, b"", b"not a profile\n" * 100], ids=["missing", "empty", "text"])
def test_what_is_no_profile_is_refused(content):
    if content is not None:
        Path(PROFILE).write_bytes(content)
    assert report_unless_refused() is None
