"""Checking Fortran and Python programs: their legal calls pass, and one wrong call is found."""

import sys

import pytest

from checked import WITHOUT_LEAKS, check
from harness import settings
from harness.jobs import run
from harness.sources import marked_line


@pytest.mark.parametrize("flags", [[], ["-DBINDING_F08"]], ids=["mpi", "mpi_f08"])
def test_fortran(mpi, flags):
    if run([mpi.tool("mpif90"), "--version"]).status != 0:
        pytest.skip("there is no Fortran compiler")
    job = check(mpi, 2, [mpi.build("check_bindings.F90", *flags)])
    finding = job.only("type-mismatch")
    job.assert_names(finding, finding.places, [0, 1], ["MPI_Bcast", "40 × MPI_INTEGER", "40 × MPI_REAL"])
    # No line here: for a call through a generic interface, gfortran 12 itself writes a wrong one.
    assert {file for file, _ in finding.places} == {"check_bindings.F90"}
    assert job.finished


def test_mpi4py(mpi):
    version = run([sys.executable, "-c", "import mpi4py; mpi4py.rc.initialize = False; from mpi4py import MPI; "
                                         "print(MPI.get_vendor()[0])"])
    if version.stdout.strip() != mpi.title:
        pytest.skip(f"there is no mpi4py for {mpi.title}")
    job = check(mpi, 2, [sys.executable, settings.PROGRAMS / "check_bindings.py"], *WITHOUT_LEAKS)
    job.assert_names(job.only("type-mismatch"), [marked_line("check_bindings.py", mark) for mark in ("ints", "floats")],
                     [0, 1], ["40 × MPI_INT", "40 × MPI_FLOAT"])
    assert job.profile.report["complete"]
