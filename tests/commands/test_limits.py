"""Input past a limit of docs/limits.md is refused by name, in little memory and processor time."""

import ctypes
import os
import resource
import struct
import subprocess
from pathlib import Path

import pytest

from conftest import PROGRAM
from import_folders import count_block

MOST_RANKS = 1 << 22
PROFILE = Path(__file__).parent / "profiles" / "version-1-exact.a2a"
COUNTS = count_block([0], [[1, 2], [3, 4]])
IS_SANITIZED = b"__asan_init" in PROGRAM.read_bytes()  # ASan reserves terabytes of addresses.


def refusal(*arguments, memory_mib=400, **environment):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (memory_mib << 20, memory_mib << 20))
    result = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, preexec_fn=cap,
                            env={**os.environ, **environment})
    assert 0 < result.returncode < 126 and result.stdout == "", result.stderr
    return result.stderr.replace(",", "")


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def write_profile_start(ranks, claimed_bytes=None):
    """The header and the `run` section of docs/format.md. Its zstd frame is one block that is not compressed."""
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    xxh3.argtypes, xxh3.restype = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64], ctypes.c_uint64
    run = number(ranks) + bytes(9)
    frame = struct.pack("<IBQ", 0xFD2FB528, 0xE0, claimed_bytes or len(run)) + bytes([len(run) << 3 | 1, 0, 0]) + run
    payload = number(len(frame)) + frame
    start = PROFILE.read_bytes()[:16]
    header = struct.pack("<IIQ", 1, len(payload), xxh3(payload, len(payload), 0))
    Path("job.a2a").write_bytes(start + header + struct.pack("<Q", xxh3(header, len(header), len(start))) + payload)


def write_zeros(path, mebibytes):
    with open(path, "wb") as file:
        file.truncate(mebibytes << 20)


@pytest.mark.parametrize("command", [["report"], ["diff", PROFILE], ["html", "-o", "out"], ["place", "-o", "out"],
                                     ["plot", "--sum", "-o", "out.png"], ["export", "--format", "csv", "-o", "out"]],
                         ids=lambda command: command[0])
def test_a_profile_of_too_many_ranks(command):
    write_profile_start(MOST_RANKS + 1)
    assert f"the limit is {MOST_RANKS}" in refusal(command[0], "job.a2a", *command[1:])
    assert os.listdir() == ["job.a2a"]


@pytest.mark.parametrize("ranks, claimed_bytes", [(MOST_RANKS, None), (2, 1 << 30), (2, 1 << 40)])
def test_a_profile_gets_no_memory_for_what_it_only_claims(ranks, claimed_bytes):
    write_profile_start(ranks, claimed_bytes)
    assert "job.a2a is damaged" in refusal("report", "job.a2a")


@pytest.mark.parametrize("text, limit", [
    (COUNTS.replace("ranks: 2", f"ranks: {MOST_RANKS + 1}"), str(MOST_RANKS)),
    (COUNTS.replace("1 calls - 0", "1000000001 calls - 0-1000000000"), "1000000000 calls"),
    (count_block([0], [[1] * 21] * 21).replace("1 calls - 0", "1000000000 calls - 1-1000000000"), "20000000000 calls"),
    (count_block([0], [[2**54 + 1]]), "64 PiB"),
    (count_block(range(129), [[2**54]]), "8 EiB")], ids=["ranks", "calls", "rank-calls", "message", "bytes"])
def test_collective_profilers_counts(text, limit):
    Path("send-counters.job0.rank0.txt").write_text(text)
    assert limit in refusal("import", ".", "-o", "job.a2a")
    assert not Path("job.a2a").exists()


@pytest.mark.parametrize("text, limit", [
    ("# Call 0\n1000000.000001\n\n", "1000000 seconds"), ("# Call 0\n" + "1000000.000000\n" * 9300 + "\n", "292 years"),
    (f"# Call {2**36}\n1.000000\n\n", str(2**36 - 1))], ids=["call", "all", "number"])
def test_collective_profilers_times(text, limit):
    Path("alltoallv_execution_times.rank0_comm0_job0.md").write_text(text)
    assert limit in refusal("import", ".", "-o", "job.a2a")
    assert not Path("job.a2a").exists()


def test_an_endless_line():
    write_zeros("send-counters.job0.rank0.txt", 4096)
    assert "128 MiB" in refusal("report", ".")


@pytest.mark.skipif(IS_SANITIZED, reason="needs the cap on memory")
def test_within_the_limits_memory_may_run_out():
    Path("send-counters.job0.rank0.txt").write_text(
        count_block([0], [[1]], operation="Alltoall").replace("ranks: 1", f"ranks: {MOST_RANKS}")
        .replace("Rank(s) 0", f"Rank(s) 0-{MOST_RANKS - 1}"))
    assert "a2ascope: out of memory" in refusal("import", ".", "-o", "job.a2a", memory_mib=200)
    assert os.listdir() == ["send-counters.job0.rank0.txt"]


@pytest.mark.parametrize("arguments, limit", [
    (["place", PROFILE, "-o", "out", "--hostfile", "huge"], "64 MiB"),
    (["tune", "--explain", "huge"], "16 MiB"),
    (["run", "--algorithm", "auto", "--algorithm-table", "huge", "true"], "1 MiB"),
    (["explain", "--algorithm", "bruck", "--ranks", 8, "--survey", "huge"], "256 MiB")],
    ids=["hosts", "rules", "table", "survey"])
def test_a_huge_file(arguments, limit):
    write_zeros("huge", 4096)
    assert limit in refusal(*arguments)


@pytest.mark.parametrize("hosts", ["n[0-1048576]", "rack[1-1025]n[1-1024]"])
def test_too_many_hosts(hosts):
    Path("hosts").write_text(hosts)
    assert "1048576" in refusal("place", PROFILE, "-o", "out", "--hostfile", "hosts")
    assert "1048576" in refusal("place", PROFILE, "-o", "out", SLURM_JOB_NODELIST=hosts)


def test_too_many_lines_in_a_table():
    Path("table").write_text("any any any 0+ library\n" * 1001)
    assert "1000 lines" in refusal("run", "--algorithm", "auto", "--algorithm-table", "table", "true")


@pytest.mark.parametrize("arguments, limit", [
    (["explain", "--algorithm", "bruck", "--ranks"], 65536),
    (["tune", "-o", "out", "--ranks"], MOST_RANKS),
    (["bench", "--pattern", "balanced", "--nodes"], MOST_RANKS),
    (["bench", "--pattern", "random-sparse", "--peers"], MOST_RANKS),
    (["bench", "--pattern", "balanced", "--iterations"], 10**8),
    (["place", PROFILE, "-o", "out", "--cores-per-rank"], 65536),
    (["place", PROFILE, "-o", "out", "--sockets"], 256)])
def test_an_option(arguments, limit):
    assert str(limit) in refusal(*arguments, limit + 1)
    for past_every_integer in (2**32 + 8, 2**64 + 8):
        assert arguments[-1] in refusal(*arguments, past_every_integer)


@pytest.mark.parametrize("arguments, limit", [
    (["run", "--check", "--hang-timeout", 10**9 + 1, "true"], str(10**9)),
    (["bench", "--pattern", "balanced", "--bytes", "1025GiB"], "1 TiB"),
    (["html", PROFILE, "-o", "out", "--max-size", "501MB"], "500MB")], ids=["time", "bytes", "page"])
def test_an_amount(arguments, limit):
    assert limit in refusal(*arguments)
