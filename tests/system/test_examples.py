"""The examples: the demo's report, and real applications against an independent logger."""

import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from harness import settings
from harness.expected import all_to_all
from harness.jobs import run

RANKS = 4
LOGGED = ("MPI_Alltoall", "MPI_Alltoallv")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@pytest.mark.parametrize("library, ranks", [("openmpi", 8), ("mpich", 4)])
def test_the_demo(library_named, library, ranks):
    mpi = library_named(library)
    profile = mpi.record(ranks, [mpi.build(settings.EXAMPLES / "patterns.c")])

    patterns = profile.report["patterns"]
    assert [pattern["calls"] for pattern in patterns] == [48, 24, 8, 3, 1]
    assert [patterns[index]["shape"] for index in (0, 3, 4)] == ["uniform", "many-to-one", "one-to-many"]
    if ranks >= 8:  # Among four ranks, half of all pairs are adjacent.
        assert patterns[1]["shape"] == "sparse"
    assert profile.report["late_ranks"][0]["rank"] == ranks - 1
    assert profile.report["point_to_point"]["messages"] == 24 * ranks

    text = profile.text()
    assert max(map(len, text.splitlines())) <= 100
    for word in ("MPI_Alltoallv", "MPI_Allreduce", "transpose_grid", "patterns.c:", "many-to-one"):
        assert word in text


def logged_calls():
    """Joins the ranks' logs. Blocking calls among the same ranks happen in the same order on each of them."""
    rows = defaultdict(lambda: defaultdict(list))
    for rank in range(RANKS):
        for line in Path(f"logged.{rank}").read_text().splitlines():
            operation, *blocks = line.split()
            row = dict(map(int, block.split(":")) for block in blocks)
            rows[operation, tuple(sorted(row))][rank].append(row)
    calls = []
    for (operation, members), by_rank in rows.items():
        assert len({len(by_rank[rank]) for rank in members}) == 1
        for number in range(len(by_rank[members[0]])):
            calls.append(all_to_all(operation, members, lambda sender, receiver: by_rank[sender][number][receiver]))
    return calls


def assert_recorded_as_logged(mpi, command, energy_pattern):
    """With a2ascope's algorithms too, which makes the energies a test of those."""
    options = {"environment": ONE_THREAD, "time_limit_s": 240}
    witnessed = mpi.run(RANKS, ["env", f"LD_PRELOAD={mpi.build_library('logger.c')}", *command], **options).succeeded()
    profile = mpi.record(RANKS, command, "--algorithm", "auto", **options)

    assert re.findall(energy_pattern, profile.job.stdout) == re.findall(energy_pattern, witnessed.stdout) != []
    expected = logged_calls()
    assert any(call.operation == "MPI_Alltoallv" for call in expected)
    assert sorted(call for call in profile.calls if call.operation in LOGGED) == sorted(expected)
    profile.assert_totals(expected + [call for call in profile.calls if call.operation not in LOGGED])
    assert "shared" in {entry["algorithm"] for entry in profile.report["algorithms"]}
    assert profile.report["complete"] and not profile.findings


def test_gpaw(openmpi):
    gpaw = shutil.which("gpaw")
    if not gpaw or run([sys.executable, "-c", "import _gpaw; _gpaw.Communicator"]).status != 0:
        pytest.skip("a parallel GPAW is not installed")
    command = [sys.executable, gpaw, "python", settings.EXAMPLES / "gpaw" / "si.py"]
    assert_recorded_as_logged(openmpi, command, r"total energy = (\S+) eV")


def test_quantum_espresso(openmpi):
    if not shutil.which("pw.x") or not Path("/usr/share/espresso/pseudo/Si.pz-vbc.UPF").exists():
        pytest.skip("Quantum ESPRESSO or its pseudopotentials are not installed")
    command = ["pw.x", "-in", settings.EXAMPLES / "espresso" / "si.in"]
    assert_recorded_as_logged(openmpi, command, r"total energy += +(\S+) Ry")
