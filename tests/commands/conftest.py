"""Fixtures of the tests that run the built program and need no MPI. Each test runs in an empty folder."""

import os
import subprocess
import tarfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
DATA = REPOSITORY / "../shared/data"
PROGRAM = Path(os.environ.get("A2ASCOPE", REPOSITORY / "build/bin/a2ascope")).resolve()


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def a2ascope():
    """Runs the program and checks its exit status."""
    def run(*arguments, status=0):
        result = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=120)
        assert result.returncode == status, result.stderr
        return result
    return run


@pytest.fixture(scope="session")
def data_folder():
    if not DATA.is_dir():
        pytest.skip("collective_profiler's data sets are absent")
    return DATA


@pytest.fixture
def data_set(data_folder, tmp_path):
    """Unpacks one of collective_profiler's data sets, which the test may then change, and returns its folder."""
    def unpack(name):
        with tarfile.open(data_folder / f"{name}.tar.xz") as archive:
            archive.extractall(tmp_path)
        return tmp_path / name
    return unpack
