"""What commands show on a terminal while they work."""

import contextlib
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM

PROFILE = Path(__file__).parent / "profiles/version-1-rounded.a2a"
ERASE = "\r\x1b[K"


@contextlib.contextmanager
def on_terminal(*arguments, stdout=None, **environment):
    """Starts the program, and gives an iterator over the bytes that its terminal gets."""
    terminal, its_end = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "A2ASCOPE_PROGRESS_DELAY": "0", **environment}

    def received():
        with contextlib.suppress(OSError):  # How Linux tells that the other end is closed.
            yield from iter(lambda: os.read(terminal, 4096), b"")

    with subprocess.Popen([PROGRAM, *arguments], stdout=stdout or its_end, stderr=its_end, env=environment) as process:
        os.close(its_end)
        try:
            yield received()
        finally:
            process.kill()
            os.close(terminal)


def screen(*arguments, **options):
    with on_terminal(*arguments, **options) as received:
        return b"".join(received).decode().replace("\r\n", "\n")


def activities(text):
    return set(re.findall(r"\r([A-Za-z ]+)(?:: \d+%)? \(\d+ s\)\x1b\[K", text))


def left_on_screen(text):
    return "\n".join(line.split(ERASE)[-1] for line in text.split("\n"))


@pytest.mark.parametrize("arguments, stages", [
    (["report", PROFILE], {"Reading the profile", "Analysing"}),
    (["report", PROFILE, "--json"], {"Reading the profile", "Analysing"}),
    (["html", PROFILE, "-o", "page.html"], {"Reading the profile", "Analysing", "Making the page"}),
    (["plot", PROFILE, "-o", "map.png"], {"Reading the profile", "Analysing", "Drawing"}),
    (["diff", PROFILE, PROFILE], {"Reading the profile", "Analysing", "Comparing", "Reading calls"}),
])
def test_each_stage_is_shown_and_then_erased(a2ascope, arguments, stages):
    text = screen(*arguments, NO_COLOR="1")
    assert activities(text) == stages
    assert left_on_screen(text) == a2ascope(*arguments).stdout


def test_writing_is_shown_only_when_it_goes_to_a_file():
    with open("report.json", "w") as file:
        assert "Writing" in activities(screen("report", PROFILE, "--json", stdout=file))
    assert "Writing" not in activities(screen("report", PROFILE, "--json", stdout=subprocess.DEVNULL))


def test_an_error_has_its_line_to_itself():
    Path("text.a2a").write_text("Not a profile at all.")
    text = screen("report", "text.a2a")
    assert activities(text) == {"Reading the profile"}
    assert left_on_screen(text).startswith("a2ascope: text.a2a is not an a2ascope profile")


@pytest.mark.parametrize("environment", [{"TERM": "dumb"}, {"A2ASCOPE_PROGRESS_DELAY": "1000"}])
def test_nothing_is_shown_too_early_or_where_it_cannot_be_erased(environment):
    assert "\r" not in screen("report", PROFILE, **environment)


def test_nothing_is_shown_without_a_terminal(a2ascope, monkeypatch):
    monkeypatch.setenv("A2ASCOPE_PROGRESS_DELAY", "0")
    assert a2ascope("report", PROFILE).stderr == ""


def test_the_line_moves_while_the_work_is_stuck():
    Path("job.a2a.journal").mkdir()
    os.mkfifo("job.a2a.journal/host.node")  # Opening it waits for a writer, and none comes.
    with on_terminal("report", "job.a2a") as received:
        text = b""
        while text.count(b"\rMerging journals") < 3:
            text += next(received)
