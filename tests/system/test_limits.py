"""The limits of docs/limits.md that only a running job meets, under a cap on memory."""

from pathlib import Path

import pytest

from harness import settings

BANNER = "%%MatrixMarket matrix coordinate integer general\n"


@pytest.mark.parametrize("matrix, limit", [
    (BANNER + f"1 1 {2**26 + 1}\n", str(2**26)),
    (BANNER + f"{2**40} {2**40} 1\n", "this job has 1"),
    (BANNER + f"1 1 2\n1 1 {2**53}\n1 1 1\n", "8 PiB"),
    (BANNER + f"1 1 1\n1 1 {2**40 + 1}\n", "1 TiB")],
    ids=["entries", "ranks", "bytes", "block"])
def test_a_matrix_for_bench(any_mpi, matrix, limit):
    Path("m.mtx").write_text(matrix)
    result = any_mpi.run(1, ["prlimit", f"--as={1 << 30}", settings.A2ASCOPE, "bench", "--pattern", "m.mtx"])
    assert result.status == 1 and limit in result.messages[0], result.stderr
