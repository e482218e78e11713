"""Real recordings in the formats of other tools, and compared with each other."""

import json
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from harness.expected import INT, exchange, only_from, summed
from harness.hosts import on_host
from harness.profile import PROFILE, Profile, a2ascope, finished_profile, under_tool
from harness.script import Script
from harness.timing import LATE_SALTS, about, true_times


def export(profile, output_format, *options):
    return a2ascope("export", profile.path, "--format", output_format, *options, "-o", "out").succeeded()


def patterns_of(profile):
    """Each pattern's ranks and cells, with its weight."""
    return Counter((call.ranks, call.cells) for call in profile.calls if call.cells is not None)


@pytest.mark.parametrize("ranks, program, scenario", [
    (3, "collectives.c", "two-buffers"), (3, "datatypes.c", "per-rank"), (3, "datatypes.c", "per-peer"),
    (4, "communicators.c", "intercommunicators"), (4, "communicators.c", "subsets"),
    (4, "communicators.c", "reused-handles"), (4, "neighborhoods.c", "cartesian")])
def test_collective_profilers_files_give_the_same_patterns_back(any_mpi, ranks, program, scenario):
    profile = any_mpi.record(ranks, [any_mpi.build(program), scenario])
    export(profile, "collective-profiler")
    assert patterns_of(Profile("out")) == patterns_of(profile) != {}
    assert "count-mismatch" not in Profile("out").findings


def test_calls_are_numbered_by_process_and_written_in_communicator_order(any_mpi):
    script = Script()
    script.communicator(0, [0, 1, 2])
    script.communicator(1, [2, 0])
    for _ in range(2):
        script.call(0, [[1] * 3] * 3, "MPI_Alltoall")
        script.call(0, [[1, 2, 3]] * 3)
        script.call(1, [[0, 5], [6, 7]], item_bytes=8)
    assert export(script.record(any_mpi, 3), "collective-profiler", "--op", "MPI_Alltoallv").stderr == ""

    def block(lead):
        return re.search(r"size: (\d+)\n.*\nCount: 2 calls - (.*)\n+BEGINNING DATA\n([^E]*)END DATA\n$",
                         Path(f"out/send-counters.job0.rank{lead}.txt").read_text()).groups()
    assert block(0) == ("1", "0, 2", "Rank(s) 0-2: 1 2 3 \n")
    assert block(2) == ("8", "1, 3", "Rank(s) 0: 0 5 \nRank(s) 1: 6 7 \n")
    assert "Calls: 1, 3\nCOMM_WORLD ranks: 2, 0\n" in Path("out/alltoallv_locations_comm0_rank2.md").read_text()


def test_calls_that_their_lead_did_not_record_keep_the_others_bytes(openmpi):
    command = [openmpi.build("wildcard.c")]
    openmpi.start((1, command), (2, under_tool(command))).finish().succeeded()
    assert "leave out 2 calls" in export(Profile(), "collective-profiler").stderr
    assert Profile("out").matrix("--sum") == summed(only_from([1, 2], exchange(range(3), salt)) for salt in (1, 2))


def tracks_of(profile):
    """The slices of each track, by its name. Checks that none overlap."""
    export(profile, "perfetto")
    events = json.loads(Path("out").read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    tracks = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            track = tracks[names[event["tid"]]]
            assert not track or track[-1]["ts"] + track[-1]["dur"] <= event["ts"]
            track.append(event)
    return tracks


def test_the_timeline_has_the_waiting_that_the_ranks_measured(any_mpi):
    profile = any_mpi.record(2, [any_mpi.build("late.c"), "exchanges"])
    tracks = tracks_of(profile)
    assert set(tracks) == {"rank 0", "rank 1"}
    for waiter in (0, 1):
        drawn_us = sum(event["dur"] for event in tracks[f"rank {waiter}"] if event["cat"] == "waiting")
        true_ns = sum(wait for _, rank, _, wait in true_times(profile.job) if rank == waiter)
        assert 1000 * drawn_us == about(true_ns, len(LATE_SALTS))


def test_threads_and_requests_get_tracks_of_their_own(openmpi):
    calls = 500
    tracks = tracks_of(openmpi.record(2, [openmpi.build("threads.c"), calls]))
    for rank in (0, 1):
        own = {name: track for name, track in tracks.items() if name.split()[1] == str(rank)}
        assert Counter(event["name"] for track in own.values() for event in track if event["cat"] == "transfer") == {
            "MPI_Alltoallv": 4 * calls, "MPI_Ialltoallv": 4}
        assert {f"rank {rank} concurrent 1", f"rank {rank} non-blocking 1"} <= set(own)


def test_diff_shows_what_a_new_placement_keeps_on_the_node(any_mpi):
    script = Script()
    script.communicator(0, range(3))
    script.call(0, [[1, 100, 0], [200, 0, 3], [0, 4, 0]], item_bytes=INT)
    script.record(any_mpi, 3)
    os.remove(PROFILE)
    for name, hosts in (("a.a2a", "xyy"), ("b.a2a", "xxy")):
        command = under_tool([any_mpi.build("scripted.c"), "script"], output=name)
        finished_profile(any_mpi.start(*((1, on_host(host, command)) for host in hosts)).finish(), name)

    result = json.loads(a2ascope("diff", "a.a2a", "b.a2a", "--json").succeeded().stdout)
    for table in ("operations", "call_sites", "patterns"):
        [row] = result[table]
        assert (row["a"]["off_node_bytes"], row["b"]["off_node_bytes"]) == (300 * INT, 7 * INT)
        assert (row["change"]["bytes"], row["change"]["off_node_bytes"]) == ("same", "lower")
