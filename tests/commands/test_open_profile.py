"""What commands say about the name that they are given for a profile."""

import fcntl
from pathlib import Path

import pytest


@pytest.mark.parametrize("make_profile", [Path("app.a2a").touch, Path("app.a2a.journal").mkdir])
@pytest.mark.parametrize("application_is_there", [False, True])
def test_the_name_of_an_application_points_to_its_profile(a2ascope, make_profile, application_is_there):
    if application_is_there:
        Path("app").write_bytes(b"\x7fELF" + bytes(60))
    assert "did you mean" not in a2ascope("report", "app", status=1).stderr
    make_profile()
    assert a2ascope("report", "app", status=1).stderr.endswith("; did you mean app.a2a?\n")


def test_a_job_that_holds_its_journal_is_said_to_be_running(a2ascope):
    Path("job.a2a.journal").mkdir()
    with open("job.a2a.journal/host.node", "w+") as journal:
        assert "still running" not in a2ascope("report", "job.a2a", status=1).stderr
        fcntl.lockf(journal, fcntl.LOCK_SH)
        assert "note: the job is still running" in a2ascope("report", "job.a2a", status=1).stderr
