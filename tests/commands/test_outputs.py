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
