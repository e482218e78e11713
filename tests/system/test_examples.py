"""The examples: the demo's report, and Quantum ESPRESSO against an independent logger. GPAW is the tutorial's."""

import re
import shutil
from pathlib import Path

import pytest

from harness import settings
from harness.logged import assert_recorded_as_logged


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


def test_quantum_espresso(openmpi):
    """With a2ascope's algorithms too, which makes the energies a test of those."""
    if not shutil.which("pw.x") or not Path("/usr/share/espresso/pseudo/Si.pz-vbc.UPF").exists():
        pytest.skip("Quantum ESPRESSO or its pseudopotentials are not installed")
    command = ["pw.x", "-in", settings.EXAMPLES / "espresso" / "si.in"]
    options = {"environment": {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}, "time_limit_s": 240}
    logged = ["env", f"LD_PRELOAD={openmpi.build_library('logger.c')}", *command]
    witnessed = openmpi.run(4, logged, **options).succeeded()
    profile = openmpi.record(4, command, "--algorithm", "auto", **options)

    energies = re.compile(r"total energy += +(\S+) Ry").findall
    assert energies(profile.job.stdout) == energies(witnessed.stdout) != []
    assert_recorded_as_logged(profile)
    assert "shared" in {entry["algorithm"] for entry in profile.report["algorithms"]}
