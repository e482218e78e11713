"""Presses Tab in a real bash and zsh, on a terminal, and reads back the line that results. Fish is asked directly."""

import contextlib
import os
import pty
import re
import select
import shlex
import subprocess

import pytest

from conftest import PROGRAM, REPOSITORY

# Control-T prints the line that is being edited and empties it. In bash, Control-A inserts every completion.
BASH_STARTUP = r"""
source "$SCRIPTS/a2ascope.bash"
bind '"\C-a": insert-completions'
bind -x '"\C-t": printf "<<%s>>\n" "$READLINE_LINE"; READLINE_LINE='
PS1='ready$ '
"""
ZSH_STARTUP = r"""
fpath=($SCRIPTS $fpath)
autoload compinit && compinit -u -D
show-line() { print -r -- "<<$BUFFER>>"; BUFFER= }
zle -N show-line && bindkey -e '^T' show-line
ZLE_REMOVE_SUFFIX_CHARS= PS1='ready$ '
"""
EVERY_COMPLETION = "\x01"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder with a few files, in which the shells run."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("app one.a2a", "hosts.txt", "surveyed.txt", "survey-1/survey.json", "tools/my-solver"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch(0o755)
    (folder / ".bashrc").write_text(BASH_STARTUP)
    (folder / ".zshrc").write_text(ZSH_STARTUP)
    return folder


def surroundings(home):
    return {"cwd": home, "env": {"PATH": f"{PROGRAM.parent}:{home / 'tools'}:/usr/bin:/bin", "HOME": home,
                                 "TERM": "dumb", "INPUTRC": os.devnull, "SCRIPTS": REPOSITORY / "packaging/completion"}}


def read_until(terminal, pattern):
    seen = b""
    while not (match := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)
    return match


@contextlib.contextmanager
def keyboard(home, *command):
    """Starts a shell, and gives a function from keys to the line that they leave."""
    terminal, inside = pty.openpty()
    with subprocess.Popen(command, stdin=inside, stdout=inside, stderr=inside, start_new_session=True,
                          **surroundings(home)) as shell:
        def press(keys):
            os.write(terminal, f"{keys}\x14".encode())
            return read_until(terminal, rb"<<(.*)>>")[1].decode()
        try:
            read_until(terminal, rb"ready\$ ")
            yield press
        finally:
            shell.kill()
            os.close(terminal)
            os.close(inside)


@pytest.fixture
def bash(home):
    with keyboard(home, "bash", "--rcfile", ".bashrc", "-i") as press:
        yield press


@pytest.fixture(scope="module")
def zsh(home):
    with keyboard(home, "zsh", "--no-globalrcs", "-i") as press:
        yield press


each_tab = pytest.mark.parametrize("keys, added", [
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
    ("bench --pattern ho", "sts.txt "),
    ("help rep", "ort "),
    ("explain --algorithm ra", "dix:"),
    ("run --mpi o", "penmpi "),
    ("run --algorithm radix:8 --chec", "k "),
    ("run --check my-so", "lver "),
    ("run --only MPI_Bcast ./tools/m", "y-solver "),
    ("run ./app --chec", ""),
    ("run ./app -o h", "osts.txt "),
    ("nonsense --h", ""),
])


@each_tab
@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab(request, shell, keys, added):
    assert request.getfixturevalue(shell)(f"a2ascope {keys}\t") == f"a2ascope {keys}{added}"


@each_tab
def test_fish(home, keys, added):
    script = 'source $SCRIPTS/a2ascope.fish; complete --do-complete "a2ascope $argv"'
    lines = subprocess.check_output(["fish", "--no-config", "-c", script, "--", keys], text=True, **surroundings(home))
    offered = {line.split("\t")[0] for line in lines.splitlines()}
    assert offered == ({shlex.split(keys + added)[-1]} if added else set())


def test_an_operation_may_be_begun_in_any_case(bash, zsh):
    keys = "a2ascope report --op mpi_ibar\t"
    assert bash(keys) == zsh(keys) == "a2ascope report --op MPI_Ibarrier "


def test_every_choice_is_offered(bash):
    for start, choices in [("explain --algorithm", "auto bruck pairwise radix: shared sparse spread-out"),
                           ("plot --scale", "decades linear log quantile"),
                           ("export --format", "collective-profiler csv mtx perfetto")]:
        assert bash(f"a2ascope {start} {EVERY_COMPLETION}") == f"a2ascope {start} {choices} "


def test_the_commands_and_options_are_those_of_the_help(bash, a2ascope):
    commands = bash(f"a2ascope {EVERY_COMPLETION}").split()[1:]
    assert commands == sorted(re.findall(r"^  ([a-z]+)  ", a2ascope("--help").stdout, re.MULTILINE))
    for command in commands:
        options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", a2ascope(command, "--help").stdout, re.MULTILINE)
        assert bash(f"a2ascope {command} --{EVERY_COMPLETION}").split()[2:] == sorted(options)
