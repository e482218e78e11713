"""A job goes on, undisturbed, when only some of its ranks are under a2ascope."""

import pytest

from harness.expected import exchange, only_from, summed
from harness.profile import Profile, journal_of, under_tool

RANKS = range(3)


def test_wildcard_receives_see_no_foreign_message(mpi):
    profile = mpi.record(len(RANKS), [mpi.build("wildcard.c")])
    profile.assert_calls([exchange(RANKS, 1), exchange(RANKS, 2)])


@pytest.mark.parametrize("library, bystander", [("openmpi", 0), ("openmpi", 2), ("mpich", 2)])
def test_a_rank_without_the_tool(library_named, library, bystander):
    mpi = library_named(library)
    command = [mpi.build("wildcard.c")]
    result = mpi.start(*((1, command if rank == bystander else under_tool(command)) for rank in RANKS)).finish()
    assert len(result.succeeded().warnings) == 1, result.stderr
    assert journal_of().is_dir()

    profile = Profile()
    calls = [only_from(set(RANKS) - {bystander}, exchange(RANKS, salt)) for salt in (1, 2)]
    profile.assert_totals(calls)
    assert profile.matrix("--sum") == summed(calls)
    assert (profile.report["ranks"], profile.report["complete"]) == (len(RANKS), False)
    assert "missing-ranks" in profile.findings
    assert [rank["rank"] for rank in profile.report["rank_details"] if rank["state"] == "absent"] == [bystander]
