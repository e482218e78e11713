"""What is under test. CTest says so in the environment; a bare `pytest` gets build/ and Debian's MPI libraries."""

import os
import shutil
from pathlib import Path

SYSTEM_TESTS = Path(__file__).resolve().parents[1]
PROGRAMS = SYSTEM_TESTS / "programs"
EXAMPLES = SYSTEM_TESTS.parents[1] / "examples"

BUILD = Path(os.environ.get("SYSTEM_TEST_BUILD", SYSTEM_TESTS.parents[1] / "build")).resolve()
A2ASCOPE = Path(os.environ.get("SYSTEM_TEST_A2ASCOPE", BUILD / "bin" / "a2ascope")).resolve()
CMAKE = os.environ.get("SYSTEM_TEST_CMAKE", "cmake")


def _find_compilers():
    listed = os.environ.get("SYSTEM_TEST_COMPILERS", "openmpi=mpicc.openmpi,mpich=mpicc.mpich")
    pairs = (entry.split("=", 1) for entry in listed.split(","))
    return {name: Path(shutil.which(compiler)) for name, compiler in pairs if shutil.which(compiler)}


COMPILERS = _find_compilers()
