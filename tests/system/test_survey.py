"""`a2ascope survey` measures what is there, names what is wrong, and loses nothing."""

import csv
import json
import os
import re
import signal
from pathlib import Path

import pytest

from harness import settings
from harness.jobs import run

FILES = ["curves.csv", "index.html", "links.csv", "pairings.csv", "survey.json"]
COLLECTIVES = ["MPI_Allreduce", "MPI_Alltoall", "MPI_Alltoallv", "MPI_Barrier"]


def survey(*options, output="out"):
    return [settings.A2ASCOPE, "survey", "-o", output, *options]


def result_in(folder="out"):
    return json.loads(Path(folder, "survey.json").read_text())


def rows_of(name):
    with open(f"out/{name}", newline="") as file:
        return list(csv.DictReader(file))


def test_one_node_gives_its_curves_and_says_what_it_lacks(mpi):
    environment = {"UCX_LOG_LEVEL": "error", "FI_AUTH_KEY": "hunter2"}
    done = mpi.run(2, survey("--budget", "1.5"), environment=environment).succeeded()
    assert sorted(path.name for path in Path("out").iterdir()) == FILES
    assert "2 ranks on 1 node" in done.stdout and "Nothing was measured between nodes" in done.stdout

    result = result_in()
    assert (result["name"], result["complete"], result["findings"]) == ("out", True, [])
    assert set(result["between_nodes"].values()) == {None}
    assert {"name": "UCX_LOG_LEVEL", "value": "error"} in result["settings"] and "hunter2" not in str(result)
    assert {curve["measure"] for curve in result["curves"]} <= {*COLLECTIVES, "bandwidth", "latency"}
    points = [point for curve in result["curves"] for point in curve["points"]]
    assert points and all(0 < point["p5"] <= point["median"] <= point["p99"] for point in points)
    assert [int(row["median"]) for row in rows_of("curves.csv")] == [point["median"] for point in points]


def test_one_rank_has_only_collectives_and_its_survey_is_never_replaced(any_mpi):
    any_mpi.run(1, survey("--budget", "1.5")).succeeded()
    curves = {curve["measure"]: curve for curve in result_in()["curves"]}
    assert sorted(curves) == COLLECTIVES
    assert curves["MPI_Barrier"]["points"][0]["calls_per_sample"] > 1

    before = {name: Path("out", name).read_bytes() for name in FILES}
    again = any_mpi.run(2, survey("--budget", "1h"))
    assert again.status != 0 and len(again.messages) == 1 and "will not replace out/survey.json" in again.stderr
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == before


def test_a_killed_survey_keeps_its_map(openmpi, start_cluster):
    cluster = start_cluster(openmpi, nodes=3)
    # Three nodes, of which the first has two ranks.
    job = cluster.start((4, survey("--budget", "5")))
    job.wait_until(Path("out/survey.json").exists)
    job.kill(signal.SIGKILL)
    result = result_in()
    assert not result["complete"] and [node["ranks"] for node in result["nodes"]] == [2, 1, 1]
    assert any("unequal" in note for note in result["notes"])
    assert result["map"]["latency_ns"][0][0] is None and any(map(any, result["map"]["latency_ns"]))
    run(survey("--compare", "out")).succeeded()
    assert Path("out/index.html").exists()


def test_an_interrupted_survey_writes_all_its_files(mpi):
    job = mpi.start((2, ["sh", "-c", 'echo $$ >>ranks; exec "$@"', "sh", *survey("--budget", "6", "--progress")]))
    job.wait_until(Path("out/survey.json").exists)
    os.kill(int(Path("ranks").read_text().split()[-1]), signal.SIGINT)
    done = job.finish()
    assert done.status != 0 and "interrupted" in done.stdout
    assert sorted(path.name for path in Path("out").iterdir()) == FILES
    assert not result_in()["complete"] and result_in()["within_node"]["latency_ns"] > 0


def test_a_slowed_link_and_a_shared_uplink_are_named(openmpi, start_cluster):
    cluster = start_cluster(openmpi, nodes=6, rate_mbit=25, uplink_mbit=25)
    cluster.network.set_rate("node3", 10)
    done = cluster.run(6, survey("--budget", "14")).succeeded()
    result = result_in()
    assert result["between_nodes"]["bytes_per_s"] == pytest.approx(25e6 / 8, rel=0.1)

    slow, shared = (finding for finding in result["findings"] if finding["measure"] == "bandwidth")
    assert (slow["kind"], slow["from"], slow["to"]) == ("slow-node", ["node3"], ["node3"])
    assert shared["kind"] == "shared-link"
    sides = {(sender <= "node3", receiver <= "node3") for sender, receiver in zip(shared["from"], shared["to"])}
    assert sides in ({(True, False)}, {(False, True)})
    assert "node3 is slow" in done.stdout and "share a link" in done.stdout
    assert len(rows_of("links.csv")) == 6 * 5 and rows_of("pairings.csv")[0]["kind"] == "quiet"

    # Of two pairs of ranks that exchange 1 MB each way, both cross between two nodes, and need not.
    Path("pairs.mtx").write_text("%%MatrixMarket matrix coordinate integer symmetric\n4 4 2\n"
                                 "3 1 1000000\n4 2 1000000\n")
    profile = openmpi.record(4, [settings.A2ASCOPE, "bench", "--pattern", "pairs.mtx", "--iterations", 1])
    Path("hosts").write_text("a:2\nb:2\n")
    place = run([settings.A2ASCOPE, "place", profile.path, "--hostfile", "hosts", "--survey", "out", "--json"])
    plan = json.loads(place.succeeded().stdout)
    assert plan["before"]["predicted_ns"] == pytest.approx(1e9 * 2e6 / (25e6 / 8), rel=0.12)
    assert plan["after"]["predicted_ns"] == 0
    explain = run([settings.A2ASCOPE, "explain", "--algorithm", "bruck", "--ranks", 4, "--latency", "7us",
                   "--survey", "out"]).succeeded()
    rate = re.search(r"7.00 us of latency, (\S+) GB/s", " ".join(explain.stdout.split()))[1]
    assert float(rate) == pytest.approx(0.025 / 8, rel=0.1)


def test_an_even_network_raises_no_alarm(openmpi, start_cluster):
    done = start_cluster(openmpi, nodes=4, rate_mbit=25).run(4, survey("--budget", "2")).succeeded()
    assert result_in()["findings"] == [] and "4 ranks on 4 nodes" in done.stdout
