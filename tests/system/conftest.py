"""Fixtures of the system tests. Each test runs in an empty folder and leaves no process behind."""

import contextlib
import os
import tempfile
from collections import Counter

import pytest

pytest.register_assert_rewrite("harness", "checked", "random_faults")

from harness import jobs, settings  # noqa: E402
from harness.cluster import Cluster, ClusterUnavailable  # noqa: E402
from harness.cluster_mpi import ClusterMpi  # noqa: E402
from harness.libraries import Mpich, OpenMpi  # noqa: E402

LIBRARIES = {library.name: library for library in (OpenMpi, Mpich)}


@pytest.fixture(autouse=True)
def launcher_scratch(tmp_path, monkeypatch):
    """A folder for what killed launchers and ranks leave behind. Its path is short, as sockets need."""
    monkeypatch.chdir(tmp_path)
    jobs.adopt_orphans()
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as folder:
        yield folder
        jobs.kill_leftovers()


@pytest.fixture
def library_named(launcher_scratch):
    def find(name):
        if name not in settings.COMPILERS:
            pytest.skip(f"this build has no recorder for {name}")
        return LIBRARIES[name](settings.COMPILERS[name], launcher_scratch)
    return find


@pytest.fixture(params=LIBRARIES)
def mpi(request, library_named):
    """Runs the test once with each library."""
    return library_named(request.param)


@pytest.fixture
def openmpi(library_named):
    return library_named("openmpi")


@pytest.fixture
def mpich(library_named):
    return library_named("mpich")


@pytest.fixture
def any_mpi(library_named):
    """For what does not depend on the library. Open MPI if possible, since its ranks can share cores."""
    return library_named("openmpi" if "openmpi" in settings.COMPILERS else "mpich")


@pytest.fixture
def start_network(launcher_scratch):
    """Makes a `Cluster` from its arguments, which lasts until the test ends."""
    with contextlib.ExitStack() as clusters:
        def start(**layout):
            try:
                return clusters.enter_context(Cluster(**layout))
            except ClusterUnavailable as reason:
                pytest.skip(str(reason))
        yield start


@pytest.fixture
def start_cluster(start_network):
    """Takes a library and the arguments of `Cluster`, and gives that library on those nodes."""
    return lambda library, **layout: ClusterMpi(library, start_network(**layout))


@pytest.fixture
def cluster(mpi, start_cluster):
    """Runs the test once with each library, on four nodes whose links have no limit."""
    return start_cluster(mpi)


OUTCOMES = Counter()


@pytest.fixture
def note_outcome(request):
    """For a test of many random rounds: what a round came to, which is counted and shown at the end."""
    return lambda *words: OUTCOMES.update([": ".join([request.node.originalname, *words])])


def pytest_terminal_summary(terminalreporter):
    for outcome, count in sorted(OUTCOMES.items()):
        terminalreporter.write_line(f"{count:5} {outcome}")
