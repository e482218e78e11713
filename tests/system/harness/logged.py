"""What programs/logger.c saw of an application, which knows nothing of a2ascope."""

from collections import defaultdict
from pathlib import Path

from .expected import all_to_all

LOGGED = ("MPI_Alltoall", "MPI_Alltoallv")


def logged_calls(ranks):
    """Joins the ranks' logs. Blocking calls among the same ranks happen in the same order on each of them."""
    rows = defaultdict(lambda: defaultdict(list))
    for rank in range(ranks):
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


def assert_recorded_as_logged(profile):
    expected = logged_calls(profile.report["ranks"])
    assert any(call.operation == "MPI_Alltoallv" for call in expected)
    assert sorted(call for call in profile.calls if call.operation in LOGGED) == sorted(expected)
    profile.assert_totals(expected + [call for call in profile.calls if call.operation not in LOGGED])
    assert profile.report["complete"] and not profile.findings
