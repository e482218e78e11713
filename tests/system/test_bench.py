"""`a2ascope bench` sends what it says, checks what arrives, and ends well."""

import json
import shutil
from pathlib import Path

import pytest

from harness import settings
from harness.expected import all_to_all, pairs_between
from harness.jobs import run
from harness.script import Script

PAIR = range(2)
STATUS_OF_EACH_RANK = ["sh", "-c", '"$@"; echo status $?', "sh"]


def bench(*options):
    return [settings.A2ASCOPE, "bench", *options]


def faulty(mpi, fault, *options):
    library = mpi.build_library("faulty_alltoallv.c")
    command = ["env", f"FAULT={fault}", f"LD_PRELOAD={library}", *bench("--pattern", "uniform", *options)]
    return mpi.run(2, [*STATUS_OF_EACH_RANK, *command])


def json_of(result):
    return json.loads("".join(line for line in result.stdout.splitlines() if not line.startswith("status ")))


def exchange_of(ranks, block_bytes, pairs=None):
    return all_to_all("MPI_Alltoallv", ranks, block_bytes, pairs)


def test_a_profile_has_the_timed_calls_and_nothing_else(mpi):
    Path("a, b.mtx").write_text("%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 2 3\n2 2 70001\n")
    profile = mpi.record(2, bench("--pattern", "uniform,one-to-many", "many-to-one", "random-sparse", "--pattern",
                                  "a, b.mtx", "--bytes", "1.5K", "--iterations", 3))
    profile.assert_calls(3 * [exchange_of(PAIR, 1536),
                              exchange_of(PAIR, 1536, [(0, 0), (0, 1)]),
                              exchange_of(PAIR, 1536, [(0, 0), (1, 0)]),
                              exchange_of(PAIR, 1536, [(0, 1), (1, 0)]),
                              exchange_of(PAIR, lambda sender, _: 70001 if sender else 3, [(0, 1), (1, 1)])])
    assert profile.messages == {}
    assert profile.job.stdout.count("a2ascope bench") == 1
    assert "\x1b" not in profile.job.stdout


def test_unbalanced_and_balanced_take_turns_and_are_compared(openmpi):
    profile = openmpi.record(8, bench("--pattern", "unbalanced,balanced", "--nodes", 4, "--bytes", 100,
                                      "--iterations", 4, "--json"))
    unbalanced = exchange_of(range(8), 100, pairs_between([0, 1], [2, 3]))
    balanced = exchange_of(range(8), 100, [(0, 2), (0, 4), (2, 5), (2, 6), (4, 7), (4, 0), (6, 1), (6, 3)])
    assert profile.calls == 4 * [unbalanced, balanced]
    result = json_of(profile.job)
    medians = [pattern["median_ns"] for pattern in result["patterns"]]
    [compared] = result["comparisons"]
    assert (compared["pattern"], compared["baseline"], compared["predicted_ratio"]) == ("unbalanced", "balanced", 2)
    assert compared["measured_ratio"] == pytest.approx(medians[0] / medians[1], rel=1e-3)
    assert result["nodes_are_hosts"] is False


def test_a_moved_tree_works_without_a_launcher_and_has_the_defaults(mpi):
    run([settings.CMAKE, "--install", settings.BUILD, "--prefix", Path("prefix").resolve()]).succeeded()
    program = Path(shutil.move("prefix", "my tools")).resolve() / "bin" / "a2ascope"
    result = json_of(run([program, "bench", "--pattern", "uniform", "--mpi", mpi.name, "--json"],
                         environment=mpi.environment).succeeded())
    assert result["mpi_library"].startswith(mpi.title)
    assert (result["ranks"], result["total"]["calls"], result["total"]["bytes"]) == (1, 1000, 1000 << 20)


def test_a_replay_records_as_the_application_did(mpi):
    script = Script()
    for slot, members in enumerate([[2, 0], [1], [1, 2, 0]]):
        script.communicator(slot, members)
    for _ in range(2):
        script.call(0, [[1, 20], [300, 0]], item_bytes=4)
        script.call(2, [[5] * 3] * 3, "MPI_Alltoall")
    script.call(1, [[7]])
    Path(script.record(mpi, 3).path).rename("app.a2a")
    mpi.record(3, bench("--replay", "app.a2a", "--warm-up", 0)).assert_calls(script.calls)

    refused = mpi.run(2, bench("--replay", "app.a2a"))
    assert refused.status == 1
    [message] = refused.messages
    assert "recorded on 3 ranks, and this job has 2" in message


def test_a_replay_sends_the_point_to_point_totals(mpi):
    recorded = mpi.record(2, [mpi.build("halo.c")])
    assert recorded.messages == {(0, 1): (20, 20 * 800), (1, 0): (20, 20 * 1600)}
    Path(recorded.path).rename("app.a2a")
    replayed = mpi.record(2, bench("--replay", "app.a2a", "--scale-bytes", "1/4", "--scale-calls", "50%"))
    assert replayed.messages == {(0, 1): (10, 10 * 200), (1, 0): (10, 10 * 400)}


@pytest.mark.parametrize("fault, place", [("bit", 1000), ("stale", 0), ("misplaced", 0)])
def test_wrong_data_fails_every_rank(mpi, fault, place):
    result = faulty(mpi, fault, "--bytes", 1001)
    [message] = result.messages
    assert f"rank 1 did not get what rank 0 sent, from byte {place:,} of 1,001, in call 5" in message
    assert result.sorted_lines == ["status 1"] * 2


def test_the_slowest_rank_counts_and_a_budget_ends_the_run(any_mpi):
    result = faulty(any_mpi, "slow", "--bytes", 8, "--warm-up", 4, "--budget", "1500ms", "--json", "--progress")
    assert result.numbers_after("status") == [(0,)] * 2
    [pattern] = json_of(result)["patterns"]
    assert 1 <= pattern["calls"] <= 4 + 1500 / 20
    assert pattern["calls"] <= 4 or pattern["max_ns"] >= 20e6
    assert json_of(result)["complete"] is False
    assert "Measuring: " in result.stderr


def test_a_signal_to_one_rank_keeps_the_results(mpi):
    result = faulty(mpi, "signal", "--bytes", 8)
    assert "Interrupted after 3 of 1,000 calls" in result.stdout
    assert result.numbers_after("status") == [(143,)] * 2


@pytest.mark.parametrize("options, status, cause", [
    (["--pattern", "uniform", "--bytes", "512G"], 1, "would take 4.00 TiB, and only"),
    (["--pattern", "unifrom"], 1, "'unifrom' is neither a file nor one of the patterns"),
    (["--pattern", "uniform", "--bytes", "lots"], 105, "'lots' is not a size")])
def test_a_refusal_is_printed_once(mpi, options, status, cause):
    result = mpi.run(2, [*STATUS_OF_EACH_RANK, *bench(*options)])
    assert result.stderr.count(cause) == 1
    assert result.sorted_lines == [f"status {status}"] * 2


def test_the_wrong_library_for_the_launcher_is_refused(openmpi, mpich):
    result = mpich.run(2, bench("--pattern", "uniform", "--mpi", "openmpi"), environment=openmpi.environment)
    [message] = result.messages
    assert "the launcher started 2 ranks" in message
    assert (result.status, result.stdout) == (1, "")


def test_loads_are_those_of_the_real_hosts(openmpi, start_cluster):
    cluster = start_cluster(openmpi, rate_mbit=100)

    def round_robin(options):
        line = f"mpirun -np 8 --bind-to none --map-by node --host {','.join(node + ':2' for node in cluster.nodes)} " \
               f"'{settings.A2ASCOPE}' bench --pattern unbalanced --bytes 1000 --iterations 2 --json {options}"
        result = json_of(cluster.shell(line).succeeded())
        assert result["nodes"] == [{"name": f"node{node + 1}", "ranks": [node, node + 4]} for node in range(4)]
        return [node["sent_off_node_bytes"] for node in result["patterns"][0]["per_call"]["nodes"]]

    assert round_robin("") == [4000, 4000, 0, 0]  # Ranks 0 and 4 exchange with 1 and 5.
    assert round_robin("--nodes 4") == [2000] * 4  # Ranks 0 and 1 exchange with 2 and 3, each on another host.


def test_a_pattern_is_made_for_the_hosts(cluster):
    profile = cluster.record(4, bench("--pattern", "unbalanced", "--bytes", 10, "--iterations", 1, "--warm-up", 0))
    profile.assert_calls([exchange_of(range(4), 10, [(0, 1), (1, 0)])])
    assert "4 ranks on 4 hosts" in profile.job.stdout
