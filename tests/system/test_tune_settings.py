"""The files that `a2ascope tune` writes, and those that it explains, do in the real libraries what it says."""

import json
import re
from pathlib import Path

import pytest

from harness import settings
from harness.jobs import run
from harness.tuning import ALLTOALL, ALLTOALLV, probe, write_settings


def test_open_mpi_switches_at_each_threshold_and_on_no_other_communicator(openmpi):
    folder = Path("it's a \"$HOME\" `x` \\ é*")
    write_settings(folder, "openmpi", "alltoall 2 0 linear 9 two_proc 100 default",
                   "alltoall 4 0 bruck 100 pairwise 2048 default 5001 linear_sync 70000 default",
                   "alltoall 5 0 default 9 bruck 2048 linear", "alltoallv 4 0 pairwise", "alltoallv 2 0 linear")
    sizes = [1, 8, 9, 99, 100, 2047, 2048, 5000, 5001, 69999, 70000]
    chosen = {(ALLTOALL, 2): 2 * ["linear"] + 2 * ["two_proc"],
              (ALLTOALL, 4): 4 * ["bruck"] + 2 * ["pairwise"] + 2 * [None] + 2 * ["linear_sync"],
              (ALLTOALL, 5): 2 * [None] + 4 * ["bruck"] + 5 * ["linear"],
              (ALLTOALLV, 4): 11 * ["pairwise"], (ALLTOALLV, 2): 11 * ["linear"]}
    expected = probe(openmpi, 6, sizes)
    assert not {"unseen", "fails", "bruck"} & set(expected.values())
    expected.update({(*series, size): algorithm for series, algorithms in chosen.items()
                     for size, algorithm in zip(sizes, algorithms) if algorithm})
    # Open MPI 5 would prefer the algorithm that was forced before.
    assert probe(openmpi, 6, sizes, script=f"./{folder}/env.sh", OMPI_MCA_coll_tuned_alltoall_algorithm="3") == expected


def test_the_script_follows_a_moved_folder_in_bash_and_sets_nothing_without_its_files():
    write_settings("old", "openmpi", "alltoall 4 0 bruck")
    Path("old").rename("new place")
    show = '. "./new place/env.sh"; echo "${OMPI_MCA_coll_tuned_dynamic_rules_filename-none}"'
    assert run(["bash", "-euc", show]).succeeded().stdout == f"{Path.cwd()}/new place/openmpi.rules\n"
    Path("new place/openmpi.rules").unlink()
    result = run(["sh", "-euc", show]).succeeded()
    assert result.stdout == "none\n" and "nothing is tuned" in result.stderr


def test_open_mpi_gets_no_rules_that_only_keep_its_default():
    show = ["sh", "-euc", '. out/env.sh; echo "${OMPI_MCA_coll_tuned_use_dynamic_rules-off}"']
    write_settings("out", "openmpi", "alltoall 2 0 default", "alltoallv 2 0 default")
    assert run(show).succeeded().stdout == "off\n"
    write_settings("out", "openmpi", "alltoall 2 0 default", "alltoallv 2 0 linear")
    assert run(show).succeeded().stdout == "1\n"
    assert re.findall(r"# (MPI_\w+)$", Path("out/openmpi.rules").read_text(), re.MULTILINE) == [ALLTOALLV]


def test_mpich_switches_at_each_threshold_and_its_other_collectives_still_run(mpich):
    libraries = run(["ldd", mpich.build("algorithm_probe.c")]).succeeded().stdout
    write_settings("a folder", re.search(r"libmpi(?:ch)?\.so\S* => (\S+)", libraries)[1],
                   "alltoall 4 0 default 9 brucks 100 default", "alltoall 2 0 pairwise 9 nb", "alltoallv 2 0 nb",
                   "alltoallv 3 0 scattered")
    assert "collective=bcast" in json.loads(Path("a folder/mpich.json").read_text())
    messages = probe(mpich, 4, [8, 9, 99, 100], script="./a folder/env.sh", column="messages", MPIR_CVAR_NOLOCAL="1")
    if not any(messages.values()):
        pytest.skip("this MPICH does not send through UCX, so its algorithms cannot be told apart")
    # Bruck's algorithm takes two steps on 3 or 4 ranks. The default sends to each rank, perhaps to itself too.
    to_itself = messages[ALLTOALL, 4, 8] - 3
    assert [messages[ALLTOALL, 4, size] for size in (8, 9, 99, 100)] == [3 + to_itself, 2, 2, 3 + to_itself]
    assert to_itself in (0, 1) and messages[ALLTOALL, 3, 9] == 2 + to_itself


GOOD = "2 # collectives\n3\n2\n1\n1\n0 0 0 0\n4\n2\n0 3 0 0\n400 2 0 0\n4\n1\n1\n2\n0 2 0 0\n64 1 0 0\n"
FILES = {
    "windows": (b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode(), {"size-ignored"}),
    "typed": (b"1\n3 1 4 3\n0 3 0 0\n0620 1 0 0\n8k 2 0 0\n",
              {"smaller-communicators", "misread-number", "out-of-order"}),
    "five numbers": (b"1\n3\n1\n1\n2\n0 3 0 0 0\n400 2 0 0 0\n",
                     {"out-of-step", "unknown-algorithm", "ignored-numbers", "out-of-order"}),
    "two ranks": (b"1\n3\n2\n2\n1\n0 5 0 0\n4\n1\n0 1 0 0\n", {"two-ranks-only"}),
    "late start": (GOOD.replace("0 3 0 0", "8 3 0 0").encode(), {"file-dropped"}),
    "cut short": (GOOD[:-3].encode(), {"file-dropped"}),
    "old mac": (GOOD.replace("\n", "\r").encode(), {"encoding", "size-ignored"}),
}


def foretold(explanation, defaults):
    def algorithm(operation, ranks, block_bytes):
        rules = [rule for rule in explanation["rules"] if rule["operation"] == operation and explanation["loads"]]
        entry = max((rule["ranks"] for rule in rules if rule["ranks"] <= ranks), default=rules and rules[0]["ranks"])
        name = ["default", *(rule["algorithm"] for rule in rules if rule["ranks"] == entry
                             and rule["from_block_bytes"] * entry <= block_bytes * ranks)][-1]
        if name.startswith("unknown") or (name == "two_proc" and ranks > 2):
            return "fails"
        return defaults[operation, ranks, block_bytes] if name == "default" else name
    return {call: algorithm(*call) for call in defaults}


def test_open_mpi_does_with_good_and_bad_files_what_is_explained(openmpi):
    sizes = [1, 2, 99, 100, 199, 200, 3000]
    defaults = probe(openmpi, 4, sizes)
    for name, (content, kinds) in FILES.items():
        Path(name).write_bytes(content)
        explanation = json.loads(run([settings.A2ASCOPE, "tune", "--explain", name, "--json"]).succeeded().stdout)
        assert {finding["kind"] for finding in explanation["findings"]} == kinds, name
        real = probe(openmpi, 4, sizes, NO_OTHERS="1", OMPI_MCA_coll_tuned_use_dynamic_rules="1",
                     OMPI_MCA_coll_tuned_dynamic_rules_filename=str(Path(name).resolve()))
        assert real == foretold(explanation, defaults), name
        assert (real != defaults) == explanation["loads"], name
