"""Finding out which all-to-all algorithm the MPI library really runs."""

from . import settings
from .jobs import run

ALLTOALL, ALLTOALLV = "MPI_Alltoall", "MPI_Alltoallv"


def spy_of(mpi):
    return mpi.build_library("algorithm_spy.c", "-Wl,--as-needed")


def probe(mpi, ranks, sizes, script=None, shell="sh", column="algorithm", **environment):
    """By operation, ranks and block size, the algorithm or the number of messages. `script` is sourced first."""
    command = [*mpi.launcher(ranks), "-np", ranks, "env", f"LD_PRELOAD={spy_of(mpi)}", mpi.build("algorithm_probe.c"),
               *sizes]
    if script:
        command = [shell, "-euc", '. "$0"; cd /; exec "$@"', script, *command]
    result = run(command, environment={**mpi.environment, **environment}).succeeded()
    lines = [line.split() for line in result.stdout.splitlines() if line.startswith(ALLTOALL)]
    assert len(lines) == 2 * (ranks - 1) * len(sizes)
    return {(operation, int(size), int(block)): algorithm if column == "algorithm" else int(messages)
            for operation, size, block, algorithm, messages in lines}


def write_settings(folder, library, *series):
    run([settings.BUILD / "tests" / "system" / "write_tuning", folder, library, *series]).succeeded()
