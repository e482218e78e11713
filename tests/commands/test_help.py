"""Every command's --help has an example of that command, and every example is a command line that parses."""

import re
import shlex

import pytest

COMMANDS = ["run", "recover", "import", "report", "view", "html", "plot", "diff", "place", "export", "explain", "bench",
            "survey", "tune"]


def examples_in(help_text):
    """The arguments that each example gives a2ascope."""
    _, lines = re.split(r"^Examples?:\n", help_text, flags=re.MULTILINE)
    commands = [shlex.split(line.split("&&")[0]) for line in lines.splitlines()]
    return [words[words.index("a2ascope") + 1:] for words in commands]


def test_the_help_lists_every_command(a2ascope):
    assert sorted(re.findall(r"^  ([a-z-]+)  ", a2ascope("--help").stdout, re.MULTILINE)) == sorted(
        [*COMMANDS, "--version"])


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_examples_parse(a2ascope, command, monkeypatch):
    text = a2ascope(*filter(None, [command]), "--help").stdout
    assert max(map(len, text.splitlines())) <= 100
    examples = examples_in(text)
    assert examples and (command is None or command in {words[0] for words in examples})

    # Nothing that they name exists, so each stops at its first step after parsing.
    monkeypatch.setenv("PATH", "/nowhere")
    for words in examples:
        is_job = words[0] in ("bench", "survey", "tune") and not {"--compare", "--explain"} & set(words)
        status = {"run": 127, "explain": 0}.get(words[0], 1)
        message = a2ascope(*words, *(["--mpi", "absent"] if is_job else []), status=status).stderr
        assert status == 0 or re.search("No such file|there is no folder|not 'absent'", message), message


def test_the_usage_line_has_what_is_required(a2ascope):
    lines = a2ascope("export", "-h").stdout.splitlines()
    assert "Usage: a2ascope export --format FORMAT --output OUT [OPTIONS] PROFILE" in lines
    assert "Usage: a2ascope run [OPTIONS] APP [ARGS...]" in a2ascope("run", "-h").stdout.splitlines()


def test_an_option_that_takes_several_values_shows_it(a2ascope):
    text = a2ascope("survey", "--help").stdout
    assert "  --compare DIR...  " in text and "  -o, --output DIR  " in text


def test_an_unknown_command_is_named(a2ascope):
    assert "'reprot' is not a command; choose from run, " in a2ascope("reprot", "app.a2a", status=2).stderr
    assert "to record it: a2ascope run /bin/true\n" in a2ascope("/bin/true", status=2).stderr


def test_help_is_a_word_too(a2ascope):
    assert a2ascope("help").stdout == a2ascope("--help").stdout
    assert a2ascope("help", "run").stdout == a2ascope("run", "--help").stdout


def test_unexpected_arguments_keep_their_order(a2ascope):
    assert (a2ascope("place", "app.a2a", "--no-such", "2", status=109).stderr
            == "a2ascope: unexpected: --no-such 2; see 'a2ascope place --help'\n")


def test_a_stray_word_before_the_application_is_refused(a2ascope):
    assert "unexpected: -5;" in a2ascope("run", "-5", "true", status=109).stderr


@pytest.mark.parametrize("command", ["bench", "survey", "tune"])
def test_only_the_first_rank_of_a_job_prints_its_help(a2ascope, command, monkeypatch):
    monkeypatch.setenv("OMPI_COMM_WORLD_RANK", "1")
    assert a2ascope(command, "--help").stdout == ""


def test_a_mistake_in_run_is_explained_by_any_rank_since_their_command_lines_may_differ(a2ascope, monkeypatch):
    monkeypatch.setenv("OMPI_COMM_WORLD_RANK", "1")
    assert "--hang-timeout requires --check" in a2ascope("run", "--hang-timeout", "1", "true", status=107).stderr


def test_run_loads_no_library_of_the_other_commands(a2ascope, monkeypatch):
    monkeypatch.setenv("LD_DEBUG", "files")
    loaded = set(re.findall(r"file=(?:\S*/)?lib([\w+-]+)", a2ascope("run", "/absent", status=127).stderr))
    assert "c" in loaded
    assert not loaded & {"a2ascope-commands", "crypto", "ssl", "cpp-httplib", "png16", "freetype", "scotch", "scotch-7"}
