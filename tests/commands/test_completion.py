"""Presses Tab in a real bash, on a terminal, and reads back the line that results."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest

from conftest import PROGRAM, REPOSITORY

# Control-T prints the line that is being edited and empties it. Control-A inserts every completion.
STARTUP = r"""
source "$SCRIPT"
bind '"\C-a": insert-completions'
bind -x '"\C-t": printf "<<%s>>\n" "$READLINE_LINE"; READLINE_LINE='
PS1='ready$ '
"""
EVERY_COMPLETION = "\x01"


def read_until(terminal, pattern):
    seen = b""
    while not (match := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)
    return match


@pytest.fixture
def typed():
    """Gives the line after these keys, in a folder with a few files."""
    for name in ("app one.a2a", "hosts.txt", "surveyed.txt", "survey-1/survey.json", "tools/my-solver"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch(0o755)
    Path(".startup").write_text(STARTUP)
    terminal, inside = pty.openpty()
    environment = {"PATH": f"{PROGRAM.parent}:{Path('tools').resolve()}:/usr/bin:/bin", "TERM": "dumb",
                   "SCRIPT": REPOSITORY / "packaging/completion/a2ascope.bash", "INPUTRC": os.devnull, "HISTFILE": ""}
    with subprocess.Popen(["bash", "--rcfile", ".startup", "-i"], stdin=inside, stdout=inside, stderr=inside,
                          env=environment, start_new_session=True) as bash:
        def press(keys):
            os.write(terminal, f"{keys}\x14".encode())
            return read_until(terminal, rb"<<(.*)>>")[1].decode()
        try:
            read_until(terminal, rb"ready\$ ")
            yield press
        finally:
            bash.kill()
            os.close(terminal)
            os.close(inside)


@pytest.mark.parametrize("keys, added", [
    ("rep", "ort "),
    ("--vers", "ion "),
    ("report --js", "on "),
    ("report ap", r"p\ one.a2a "),
    ("report x.a2a --sort t", "ime "),
    ("report x.a2a --op MPI_Bcast,MPI_Ialltoallw", " "),
    ("report x.a2a --top h", ""),
    ("plot x.a2a --scale q", "uantile "),
    ("plot x.a2a --scale=q", "uantile "),
    ("plot x.a2a --scale=log --cel", "ls-only "),
    ("place x.a2a --launcher sl", "urm "),
    ("place x.a2a --hostfile h", "osts.txt "),
    ("place x.a2a --hostfile=h", "osts.txt "),
    ("place x.a2a --survey s", "urvey-1/"),
    ("survey --compare old s", "urvey-1/"),
    ("import s", "urvey-1/"),
    ("bench --pattern balanced,unb", "alanced "),
    ("explain --algorithm ra", "dix:"),
    ("run --mpi o", "penmpi "),
    ("run --algorithm radix:8 --chec", "k "),
    ("run --check my-so", "lver "),
    ("run --only MPI_Bcast ./tools/m", "y-solver "),
    ("run ./app --chec", ""),
    ("run ./app -o h", "osts.txt "),
    ("nonsense --h", ""),
])
def test_tab(typed, keys, added):
    assert typed(f"a2ascope {keys}\t") == f"a2ascope {keys}{added}"


def test_an_operation_may_be_begun_in_any_case(typed):
    assert typed("a2ascope report --op mpi_ibar\t") == "a2ascope report --op MPI_Ibarrier "


def test_every_choice_is_offered(typed):
    for start, choices in [("explain --algorithm", "auto bruck pairwise radix: shared sparse spread-out"),
                           ("plot --scale", "decades linear log quantile"),
                           ("export --format", "collective-profiler csv mtx perfetto")]:
        assert typed(f"a2ascope {start} {EVERY_COMPLETION}") == f"a2ascope {start} {choices} "


def test_the_commands_and_options_are_those_of_the_help(typed, a2ascope):
    commands = typed(f"a2ascope {EVERY_COMPLETION}").split()[1:]
    assert commands == sorted(re.findall(r"^  ([a-z]+)  ", a2ascope("--help").stdout, re.MULTILINE))
    for command in commands:
        options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", a2ascope(command, "--help").stdout, re.MULTILINE)
        assert typed(f"a2ascope {command} --{EVERY_COMPLETION}").split()[2:] == sorted(options)
