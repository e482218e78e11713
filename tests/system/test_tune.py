"""`a2ascope tune` finds what is faster, and ends well. It runs on the simulated clock of algorithm_spy.c."""

import json
import os
from pathlib import Path

import pytest

from harness import settings
from harness.cluster import AGENT
from harness.jobs import run
from harness.profile import PROFILE
from harness.tuning import ALLTOALL, ALLTOALLV, probe, spy_of

# A rigged tuning takes thousands of barriers, each of which may cost a time slice on a busy machine.
PATIENCE_S = 300


def tune(mpi, *options, folder="out"):
    return ["env", f"LD_PRELOAD={spy_of(mpi)}", settings.A2ASCOPE, "tune", "-o", folder, *options]


def written():
    return json.loads(Path("out/tune.json").read_text())


def tried(series, own=False):
    return {times["algorithm"] for point in series["points"] for times in point["times"] if times["own"] == own}


def test_rigged_crossovers_are_found_whatever_the_environment_forces(openmpi):
    Path("site.rules").write_text("2  3 1 1 1 0 3 0 0  7 1 1 1 0 6 0 0\n")
    Path("site.conf").write_text("coll_tuned_use_dynamic_rules=1\ncoll_tuned_dynamic_rules_filename=site.rules\n")
    forced = {"OMPI_MCA_mca_base_param_files": f"{Path.cwd()}/site.conf",
              "OMPI_MCA_coll_tuned_alltoall_algorithm": "1"}
    result = openmpi.run(2, ["env", "RIGGED=1", *tune(openmpi, "--budget", 30)], environment=forced,
                         time_limit_s=PATIENCE_S).succeeded()
    assert "Gain over the default, measured again" in result.stdout and "set aside" in result.stdout
    tuning = written()
    assert tuning["gain"]["most_speed_up"] > 3 and tuning["elapsed_s"] <= 30
    choices = {choice["block_bytes"]: choice["algorithm"] for choice in tuning["choices"]
               if choice["operation"] == ALLTOALL}
    assert len(choices) >= 8 and (choices[4], choices[64], choices[1024]) == ("bruck", "bruck", "pairwise")

    # Here the built-in choice is pairwise, and the forced one would be slow.
    times, = [point["times"] for point in tuning["series"][0]["points"] if point["block_bytes"] == 128]
    assert [entry["ratio"] > 3 for entry in times[1:4]] == [True, False, True]

    bands = tuning["series"][0]["bands"]
    edges = sorted({max(1, band["from_block_bytes"] + step) for band in bands for step in (-1, 0)} | {64, 128, 2800})
    defaults, real = probe(openmpi, 3, edges), probe(openmpi, 3, edges, script="out/env.sh")
    assert (real[ALLTOALL, 2, 64], real[ALLTOALL, 2, 128], real[ALLTOALLV, 2, 64]) == ("bruck", "pairwise", "linear")
    assert real[ALLTOALL, 2, 2800] == "pairwise"
    for size in edges:
        chosen = [band["algorithm"] for band in bands if band["from_block_bytes"] <= size][-1]
        assert real[ALLTOALL, 2, size] == (defaults[ALLTOALL, 2, size] if chosen == "default" else chosen)
        # Three ranks were not measured, and keep the site's rule or else the default.
        assert (real[ALLTOALL, 3, size], real[ALLTOALLV, 3, size]) == ("bruck", defaults[ALLTOALLV, 3, size])
    assert "MPI_Bcast" in Path("out/openmpi.rules").read_text()


def test_a_tuning_on_two_nodes_reaches_both(openmpi, start_cluster):
    cluster = start_cluster(openmpi, nodes=2)
    result = cluster.run(2, ["env", "RIGGED=1", *tune(openmpi, "--budget", 10)], time_limit_s=PATIENCE_S).succeeded()
    assert written()["hosts"] == 2 and "cannot be seen" not in result.stdout

    # As with ssh, the other node gets only the variables that mpirun passes on.
    Path("ssh").write_text(f'#!/bin/sh\nexec env -i PATH="$PATH" TMPDIR="$TMPDIR" {AGENT} "$@"\n')
    Path("ssh").chmod(0o755)
    mpirun = (f". out/env.sh; OMPI_MCA_plm_rsh_agent=$PWD/ssh PRTE_MCA_plm_ssh_agent=$PWD/ssh "
              f"mpirun -np 2 --host node1,node2 env LD_PRELOAD={spy_of(openmpi)}")
    result = cluster.shell(f"{mpirun} {openmpi.build('algorithm_probe.c')} 64").succeeded()
    assert result.stdout.split()[:4] == [ALLTOALL, "2", "64", "bruck"]
    table = cluster.shell(f"{mpirun} printenv OMPI_MCA_a2ascope_algorithm_table").succeeded()
    assert table.stdout.splitlines() == [f"{Path.cwd()}/out/algorithms.table"] * 2


def test_a_folder_that_another_node_lacks_is_pointed_out(any_mpi, start_cluster):
    cluster = start_cluster(any_mpi, nodes=2)
    result = cluster.run(2, tune(any_mpi, "--budget", 0.1, folder="/dev/shm/own")).succeeded()
    assert "cannot be seen" in run(cluster.network.on("node1", ["cat", "/dev/shm/own/tune.json"])).stdout
    text = " ".join(result.stdout.split())
    assert "cannot be seen from 1 of the 2 hosts, such as node2" in text and "too few samples to tell" in text


def test_mpich_is_tuned_with_the_algorithms_that_it_has(mpich):
    missing = {"MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE": "missing"}
    mpich.run(2, tune(mpich, "--budget", 1), environment=missing).succeeded()
    alltoall, alltoallv = written()["series"]
    assert tried(alltoall) - {"k_brucks:2"} == {"default", "brucks", "nb", "pairwise", "scattered"}
    assert tried(alltoallv) == {"default", "nb", "scattered"}
    probe(mpich, 2, [8, 5000], MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE=str(Path("out/mpich.json").resolve()))

    show = ["sh", "-euc", '. out/env.sh; echo "${A2ASCOPE_ALGORITHM_TABLE-none}"']
    own_release = written()["library"].split()[-1]
    for release, expected in [(own_release, f"{Path.cwd()}/out/algorithms.table"), ("3.1", "none")]:
        Path("mpichversion").write_text(f"#!/bin/sh\necho 'MPICH Version:    \t{release}'\n")
        Path("mpichversion").chmod(0o755)
        assert run(show, environment={"PATH": f"{Path.cwd()}:{os.environ['PATH']}"}).stdout.strip() == expected


def test_an_interrupted_job_keeps_what_it_has(openmpi):
    result = openmpi.run(4, ["env", "INTERRUPTED=1", *tune(openmpi, "--budget", "1h")])
    assert result.status != 0 and "interrupted" in result.stdout
    tuning = written()
    assert tuning["interrupted"] and tuning["choices"] and Path("out/env.sh").exists()
    assert [(series["operation"], series["ranks"]) for series in tuning["series"]] == [
        (ALLTOALL, 4), (ALLTOALLV, 4), (ALLTOALL, 2), (ALLTOALLV, 2)]
    assert tried(tuning["series"][0]) == {"default", "linear", "pairwise", "bruck", "linear_sync"}
    assert tried(tuning["series"][0], own=True) >= {"spread-out", "pairwise", "bruck"}


def test_a_profile_gives_the_sizes_and_weights(openmpi):
    Path("a.mtx").write_text("%%MatrixMarket matrix coordinate integer general\n3 3 2\n1 2 3\n2 3 7001\n")
    openmpi.record(3, [settings.A2ASCOPE, "bench", "--pattern", "uniform", "a.mtx", "--bytes", 300, "--iterations", 5])
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    openmpi.run(3, tune(openmpi, "--for", PROFILE, "--budget", 1)).succeeded()
    series, = written()["series"]
    assert (series["operation"], series["ranks"]) == (ALLTOALLV, 3)
    called = [(point["block_bytes"], point["calls"]) for point in series["points"] if point["calls"]]
    assert called == [(300, 5), (7001, 5)]
    assert Path("out/notes.txt").read_text() == "mine"
    result = openmpi.run(2, tune(openmpi, "--for", PROFILE))
    assert result.status != 0 and "was recorded on 3 ranks" in result.messages[0]


def test_another_component_is_named_and_nothing_is_chosen_for_it(openmpi):
    result = openmpi.run(3, tune(openmpi, "--budget", 0.3), environment={"OMPI_MCA_coll": "^tuned"}).succeeded()
    assert "were not tried" in result.stdout and "No gain over the default" in result.stdout
    assert {choice["algorithm"] for choice in written()["choices"]} == {"default"}


@pytest.mark.parametrize("ranks, message", [(2, "will not replace out/env.sh"), (1, "at least 2 ranks")])
def test_a_job_that_cannot_end_well_is_refused_before_it_measures(any_mpi, ranks, message):
    Path("out").mkdir()
    Path("out/env.sh").write_text("module load mine\n")
    result = any_mpi.run(ranks, tune(any_mpi, "--budget", "1h"))
    assert result.status != 0 and len(result.messages) == 1 and message in result.messages[0]
    assert [(path.name, path.read_text()) for path in Path("out").iterdir()] == [("env.sh", "module load mine\n")]
