"""The same calls give the same profile from C++, each Fortran binding and mpi4py."""

import sys

import pytest

from harness import settings
from harness.expected import INT, all_to_all, collective, exchange
from harness.jobs import run
from harness.sources import marked_line, place, sites_of

RANKS = range(3)
FORTRAN_FLAGS = {"mpif.h": "-fallow-argument-mismatch", "mpi": "-DBINDING_MODULE", "mpi_f08": "-DBINDING_F08"}


def record_the_same_calls(mpi, command, *run_options, **options):
    profile = mpi.record(len(RANKS), command, *run_options, **options)
    profile.assert_calls([
        exchange(RANKS, 1), exchange(RANKS, 2), exchange(RANKS, 1), exchange(RANKS, 3, "MPI_Ialltoallv"),
        all_to_all("MPI_Alltoall", RANKS, 2 * INT), collective("MPI_Allreduce", RANKS, len(RANKS) * 3 * INT),
        collective("MPI_Barrier", RANKS, 0)])
    assert profile.messages == {(rank, (rank + 1) % len(RANKS)): (1, 5 * INT) for rank in RANKS}
    return profile


def assert_sites_are_in(profile, source, function):
    assert [place(site) for site in sites_of(profile, "MPI_Barrier")] == [marked_line(source, "barrier")]
    # No line here: for a call through a generic interface, gfortran 12 itself writes that of the enclosing procedure.
    exchanges = sites_of(profile, "MPI_Alltoallv")
    assert [place(site)[0] for site in exchanges] == [source] * 3
    assert all(function in site["function"] for site in exchanges), exchanges


def require_fortran(mpi):
    if run([mpi.tool("mpif90"), "--version"]).status != 0:
        pytest.skip("there is no Fortran compiler")


def require_mpi4py(mpi):
    version = run([sys.executable, "-c", "import mpi4py; mpi4py.rc.initialize = False; from mpi4py import MPI; "
                                         "print(MPI.get_vendor()[0])"])
    if version.stdout.strip() != mpi.title:
        pytest.skip(f"there is no mpi4py for {mpi.title}")


def test_cpp(mpi):
    profile = record_the_same_calls(mpi, [mpi.build("bindings.cpp")])
    assert_sites_are_in(profile, "bindings.cpp", "solver::Grid::transpose")


@pytest.mark.parametrize("binding", FORTRAN_FLAGS)
def test_fortran(mpi, binding):
    require_fortran(mpi)
    profile = record_the_same_calls(mpi, [mpi.build("bindings.F90", FORTRAN_FLAGS[binding])])
    assert_sites_are_in(profile, "bindings.F90", "exchange")


def test_mpi4py(mpi):
    require_mpi4py(mpi)
    profile = record_the_same_calls(mpi, [sys.executable, settings.PROGRAMS / "bindings.py"],
                                    environment={"PYTHONPATH": str(settings.SYSTEM_TESTS)})
    assert len({place(site) for site in sites_of(profile, "MPI_Alltoallv")}) == 3
    (barrier,) = sites_of(profile, "MPI_Barrier")
    assert [(frame["function"], place(frame)) for frame in barrier["stack"][-2:]] == [
        ("meet", marked_line("bindings.py", "barrier")), ("<module>", marked_line("bindings.py", "meeting"))]
