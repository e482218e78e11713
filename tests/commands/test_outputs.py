"""What the commands that write a file have in common."""

import shutil
from pathlib import Path

import pytest
from test_progress import PROFILE, activities, left_on_screen, screen


@pytest.mark.parametrize("name", ["other.a2a", "renamed"])
@pytest.mark.parametrize("command", [["export", "--format", "mtx"], ["html"], ["place"]], ids=lambda words: words[0])
def test_another_profile_is_never_replaced(a2ascope, command, name):
    shutil.copy(PROFILE, name)
    assert f"will not write over the profile {name}" in a2ascope(*command, PROFILE, "-o", name, status=1).stderr
    assert Path(name).read_bytes() == PROFILE.read_bytes()


@pytest.mark.parametrize("format_name", ["mtx", "csv"])
def test_the_name_of_a_job_that_stopped_is_kept_free(a2ascope, format_name):
    Path("killed.a2a.journal").mkdir()
    Path("killed.a2a.journal/host.node").touch()
    refusal = a2ascope("export", PROFILE, "--format", format_name, "-o", "killed.a2a", status=1)
    assert "will not write over the profile killed.a2a" in refusal.stderr and not Path("killed.a2a").exists()


@pytest.mark.parametrize("format_name, written", [("mtx", "out"), ("csv", "out/ranks.csv")])
def test_a_private_file_stays_private_when_it_is_replaced(a2ascope, format_name, written):
    a2ascope("export", PROFILE, "--format", format_name, "-o", "out")
    Path(written).chmod(0o600)
    a2ascope("export", PROFILE, "--format", format_name, "-o", "out")
    assert Path(written).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["mtx", "CSV", "perfetto"])
def test_an_export_shows_progress(name):
    text = screen("export", PROFILE, "--format", name, "-o", "out")
    assert {"Analysing", "Writing"} <= activities(text) and left_on_screen(text) == ""


def test_notes_stay_on_the_screen_when_progress_is_erased(a2ascope):
    for stage, words in [("Writing", ["export", PROFILE, "--format", "collective-profiler", "-o"]),
                         ("Importing", ["import", "Writing", "-o"])]:
        text = screen(*words, stage)
        assert stage in activities(text)
        assert left_on_screen(text) == a2ascope(*words, "again" + stage).stderr
