"""What the commands that write a file have in common."""

import os
import shutil
from pathlib import Path

import pytest
from import_folders import count_block
from test_progress import PROFILE, activities, left_on_screen, screen


@pytest.mark.parametrize("name", ["other.a2a", "renamed"])
@pytest.mark.parametrize("command", [["export", "--format", "mtx"], ["html"], ["place"]], ids=lambda words: words[0])
def test_another_profile_is_never_replaced(a2ascope, command, name):
    shutil.copy(PROFILE, name)
    assert f"will not write over the profile {name}" in a2ascope(*command, PROFILE, "-o", name, status=1).stderr
    assert Path(name).read_bytes() == PROFILE.read_bytes()


@pytest.mark.parametrize("name", ["other.a2a/", "other.a2a/.", "missing/../other.a2a"])
@pytest.mark.parametrize("command", [["export", PROFILE, "--format", "mtx"], ["export", PROFILE, "--format", "csv"],
                                     ["html", PROFILE], ["place", PROFILE], ["import", "counts"]],
                         ids=["mtx", "csv", "html", "place", "import"])
def test_no_other_spelling_of_its_name_replaces_a_profile(a2ascope, command, name):
    shutil.copy(PROFILE, "other.a2a")
    Path("counts").mkdir()
    Path("counts/send-counters.job0.rank0.txt").write_text(count_block([0], [[1]]))
    assert "other.a2a" in a2ascope(*command, "-o", name, status=1).stderr
    assert Path("other.a2a").read_bytes() == PROFILE.read_bytes()
    assert sorted(os.listdir()) == ["counts", "other.a2a"]


def test_the_name_of_a_missing_folder_does_not_become_a_file(a2ascope):
    assert "cannot write results/" in a2ascope("export", PROFILE, "--format", "mtx", "-o", "results/", status=1).stderr
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["a/b/c", "a/b/c/", "a/../a/b/c"])
def test_missing_folders_are_made(a2ascope, name):
    a2ascope("export", PROFILE, "--format", "csv", "-o", name)
    assert Path("a/b/c/calls.csv").is_file()


def test_the_sum_means_all_patterns_in_a_format_of_calls(a2ascope):
    export = ["export", PROFILE, "--format", "perfetto", "-o", "-"]
    assert a2ascope(*export, "--sum").stdout == a2ascope(*export).stdout != ""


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
