"""Building and launching programs with each MPI library."""

import hashlib
import os
import shlex
from functools import cached_property

import pytest

from . import settings
from .jobs import TIME_LIMIT_S, Job, run
from .profile import PROFILE, finished_profile, under_tool

# Optimised and without frame pointers, like real applications, but with every caller left on the stack.
FLAGS = ["-O2", "-g", "-fno-optimize-sibling-calls"]
C_FLAGS = ["-D_GNU_SOURCE", "-pthread", "-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"]
WRAPPERS = {".c": ("mpicc", C_FLAGS), ".cpp": ("mpicxx", C_FLAGS), ".F90": ("mpif90", [])}


def as_one_program(parts):
    """A shell that becomes the command of its rank."""
    commands = [shlex.join(map(str, words)) for ranks, words in parts for _ in range(ranks)]
    cases = "".join(f"{rank}) exec {command};; " for rank, command in enumerate(commands))
    return len(commands), ["sh", "-c", f"case $OMPI_COMM_WORLD_RANK in {cases}esac"]


class MpiLibrary:
    name = None
    title = None
    environment = {}
    yielding = {}  # Added to the environment, it makes ranks that wait give their core away.

    def __init__(self, compiler, scratch):
        self.compiler = compiler
        self._scratch = scratch

    def launcher_options(self):
        return []

    def cluster_environment(self):
        """In place of `environment`, and beside what the cluster sets."""
        return {}

    def launcher(self, ranks):
        return [self.tool("mpirun"), *self.launcher_options()]

    def tool(self, name):
        """The launcher and the other wrappers are beside the C wrapper and have its suffix."""
        path = self.compiler.with_name(self.compiler.name.replace("mpicc", name))
        if not path.exists():
            pytest.skip(f"{path} is missing")
        return path

    def build(self, source, *flags, output=None):
        """Compiles a file of programs/, or finds that an earlier test has."""
        source = settings.PROGRAMS / source
        wrapper, language_flags = WRAPPERS[source.suffix]
        if b'"common.h"' in source.read_bytes() and "-c" not in flags:
            flags = (self.build("common.c", "-c", output="common.o"), *flags)
        command = [self.tool(wrapper), *FLAGS, *language_flags, source, *flags]

        digest = hashlib.sha256(repr(command).encode())
        for path in [source, *sorted(settings.PROGRAMS.glob("*.h"))]:
            digest.update(path.read_bytes())
        built = settings.BUILD / "tests" / "system" / "programs" / digest.hexdigest()[:16] / (output or source.stem)
        if not built.exists():
            built.parent.mkdir(parents=True, exist_ok=True)
            unfinished = built.with_name(f"unfinished.{os.getpid()}")
            run([*command, "-o", unfinished]).succeeded()
            unfinished.replace(built)
        return built

    def build_library(self, source, *flags):
        return self.build(source, "-shared", "-fPIC", *flags, output="lib" + source.replace(".c", ".so"))

    def build_without_transfer(self, source, *flags):
        return self.build(source, *flags, "-Wl,--no-as-needed", self.build_library("no_transfer.c"))

    def start(self, *parts, environment=None, time_limit_s=TIME_LIMIT_S):
        """Starts one job. Each part is a number of ranks and their command."""
        if len(parts) > 1 and not self.launches_several_programs:
            parts = [as_one_program(parts)]
        return self._start(parts, environment, time_limit_s)

    @cached_property
    def launches_several_programs(self):
        """The mpirun of Debian 13's Open MPI 5.0.7 crashes on any such job."""
        return self._start([(1, ["true"]), (1, ["true"])], None, TIME_LIMIT_S).finish().status == 0

    def _start(self, parts, environment, time_limit_s):
        command = self.launcher(sum(ranks for ranks, _ in parts))
        for ranks, words in parts:
            command += ["-np", ranks, *words, ":"]
        return Job(command[:-1], {**self.environment, **(environment or {})}, time_limit_s)

    def run(self, ranks, command, **options):
        return self.start((ranks, command), **options).finish()

    def record(self, ranks, command, *run_options, **options):
        """Runs the command under a2ascope, checks that all went well and returns the profile."""
        return finished_profile(self.run(ranks, under_tool(command, *run_options), **options), PROFILE)


class OpenMpi(MpiLibrary):
    name = "openmpi"
    title = "Open MPI"

    @property
    def environment(self):
        parameters = {
            "mpi_yield_when_idle": "1",
            "pml": "ob1",
            "btl": "self,vader",
            "btl_tcp_if_include": "lo",
            "odls_base_sigkill_timeout": "0",
            "orte_tmpdir_base": self._scratch,
            "btl_vader_backing_directory": self._scratch,
        }
        return {f"OMPI_MCA_{name}": value for name, value in parameters.items()}

    def launcher_options(self):
        return ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]


class Mpich(MpiLibrary):
    """Its ranks spin while they wait, so with more ranks than cores every call costs milliseconds."""

    name = "mpich"
    title = "MPICH"
    # With its default algorithm, MPICH 4.0 fails when a persistent scatter is started again.
    environment = {"MPIR_CVAR_ISCATTER_INTRA_ALGORITHM": "tsp_tree"}

    @property
    def yielding(self):
        return {"LD_PRELOAD": self.build_library("ucx_over_tcp.c", "-Wl,--as-needed")}

    def cluster_environment(self):
        return {**self.environment, **self.yielding}


# Makes Open MPI use loopback sockets in place of files in shared memory, which cannot join two jobs either.
OVER_SOCKETS = {"OMPI_MCA_btl": "self,tcp"}
