"""`a2ascope run` stays out of the application's way, and explains itself when it cannot record."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from harness import settings
from harness.expected import exchange
from harness.jobs import run
from harness.profile import PROFILE, Profile, finished_profile, under_tool

PAIR = range(2)


def one_exchange(mpi):
    return [mpi.build("corner_cases.c"), "one-exchange"]


def write_script(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)
    return f"./{name}"


def test_the_exit_status_is_the_applications(mpi):
    result = mpi.run(2, under_tool([mpi.build("endings.c"), "failure-after-finalize"]))
    assert result.status == 5
    Profile().assert_calls([exchange(PAIR, 1)])


def test_a_program_needs_no_launcher(mpi):
    result = run(under_tool(one_exchange(mpi)), environment=mpi.environment)
    finished_profile(result).assert_calls([exchange([0], 1)])


def test_options_after_the_application_are_its_own(any_mpi):
    script = write_script("show", f'printf "<%s>" "$@"; echo; exec {any_mpi.build("corner_cases.c")} no-calls')
    profile = any_mpi.record(1, [script, "-o", "two words", "", "--help", "--", "--only"])
    assert profile.job.stdout == "<-o><two words><><--help><--><--only>\n"


@pytest.mark.parametrize("scenario", ["returned", "handled"])
def test_errors_reach_the_application_unchanged(mpi, scenario):
    command = [mpi.build("errors.c"), scenario]
    bare = mpi.run(2, command).succeeded()
    profile = mpi.record(2, command)
    assert profile.job.sorted_lines == bare.sorted_lines != []
    profile.assert_calls([exchange(PAIR, 1), exchange(PAIR, 2)])
    assert profile.messages == {}


def test_attribute_callbacks_do_not_see_the_tool(mpi):
    mpi.record(2, [mpi.build("corner_cases.c"), "watched-world"]).assert_calls([exchange(PAIR, 1)])


@pytest.mark.parametrize("ending", ['exec "$@"', '"$@"\nstatus=$?\nls >/dev/null\nexit $status'], ids=["exec", "child"])
def test_a_wrapper_script_stays_silent(mpi, ending):
    script = write_script("wrapper", f"uname >/dev/null\n(cd / && ls) | cat >/dev/null\nmkdir -p sub\ncd sub\n{ending}")
    profile = mpi.record(2, [script, *one_exchange(mpi)])
    assert (profile.job.stdout, profile.job.stderr.count("\n")) == ("done\n", 1)
    assert sorted(map(str, Path().rglob("*"))) == [PROFILE, "sub", "wrapper"]
    profile.assert_calls([exchange(PAIR, 1)])


@pytest.mark.parametrize("preload", [None, "libm.so.6"])
def test_children_see_the_original_preload_and_write_nothing(mpi, preload):
    setting = [f"LD_PRELOAD={preload}"] if preload else ["-u", "LD_PRELOAD"]
    profile = finished_profile(mpi.run(2, ["env", *setting, *under_tool([mpi.build("children.c")])]))
    assert profile.job.sorted_lines == [f"preload={preload or 'unset'}"] * 2
    assert os.listdir() == [PROFILE]
    profile.assert_calls([exchange(PAIR, 1), exchange(PAIR, 2)])


@pytest.mark.parametrize("other_tool_comes", ["first", "second"])
def test_another_preloaded_tool_keeps_working(mpi, other_tool_comes):
    tool = mpi.build_library("counting_tool.c")
    if other_tool_comes == "first":
        script = write_script("preload", f'LD_PRELOAD="{tool}:$LD_PRELOAD" exec "$@"')
        command = under_tool([script, *one_exchange(mpi)])
    else:
        command = ["env", f"LD_PRELOAD={tool}", *under_tool(one_exchange(mpi))]
    profile = finished_profile(mpi.run(2, command))
    assert profile.job.sorted_lines == ["done"] + ["other tool: 1 MPI_Init, 1 MPI_Alltoallv"] * 2
    profile.assert_calls([exchange(PAIR, 1)])


@pytest.mark.parametrize("behind_a_script", [False, True])
def test_the_wrong_library_is_named_and_the_application_runs(mpi, openmpi, mpich, behind_a_script):
    wrong = mpich if mpi.name == openmpi.name else openmpi
    wrapper = [write_script("wrapper", 'exec "$@"')] if behind_a_script else []
    command = [*wrapper, mpi.build("endings.c"), "failure-after-finalize"]
    result = mpi.run(2, under_tool(command, "--mpi", wrong.name))
    assert result.status == 5, result.stderr
    assert result.warnings and all("Open MPI" in line and "MPICH" in line for line in result.warnings)
    assert not list(Path().glob("*.a2a*"))


def test_another_librarys_launcher_is_named(openmpi, mpich):
    result = openmpi.run(2, under_tool([mpich.build("stream.c"), 1, 1]))
    [warning] = result.succeeded().warnings
    assert "MPICH" in warning and "sees each as a job of its own" in warning


def test_a_script_without_its_interpreter_gets_a_hint():
    Path("si.py").touch()
    result = run(under_tool(["si.py"]))
    assert result.status == 127 and "a2ascope run python3 si.py" in result.stderr


def run_until_all_is_said(command):
    """Standard error is a pipe, read until all that a2ascope started has closed it. A launcher may not wait so long."""
    return run(["bash", "-o", "pipefail", "-c", '{ "$@" 2>&1 >&3 | cat >&2; } 3>&1', "bash", *command])


def test_a_script_that_cannot_start_gets_one_message():
    Path("script").write_text("#!/no/such/shell\n")
    Path("script").chmod(0o755)
    result = run_until_all_is_said(under_tool(["./script"]))
    assert result.stderr == "a2ascope: cannot run ./script: No such file or directory\n"


@pytest.mark.parametrize("flags, explanation", [(["-static"], "statically linked"), ([], "MPI_Init")])
def test_a_program_that_cannot_be_recorded_gets_an_explanation(flags, explanation):
    if run(["cc", *flags, settings.PROGRAMS / "no_mpi.c", "-o", "no_mpi"]).status != 0:
        pytest.skip("cc is missing, or cannot link statically")
    result = run_until_all_is_said(under_tool(["./no_mpi"]))
    assert (result.status, result.stdout) == (4, "done\n")
    assert len(result.warnings) == 1 and explanation in result.warnings[0], result.stderr
    assert os.listdir() == ["no_mpi"]


@pytest.mark.parametrize("command, options, culprit", [
    (["./absent"], [], "absent"), (["touch", "ran"], ["--only", "MPI_Nonsense"], "MPI_Nonsense"),
    (["touch", "ran"], ["--precision", "rough"], "rough"), (["touch", "ran"], ["--mpi", "lam"], "lam")])
def test_a_bad_command_line_is_refused(command, options, culprit):
    result = run(under_tool(command, *options))
    assert result.status > 0 and culprit in result.stderr
    assert os.listdir() == []


@pytest.mark.parametrize("output", ["-", "/dev/null", "/dev/stdout"])
def test_a_stream_is_no_place_for_a_profile(output):
    result = run(under_tool(["touch", "ran"], output=output))
    assert result.status == 1 and "--no-record" in result.stderr
    assert os.listdir() == []


def test_an_installed_tree_works_after_a_move_to_an_awkward_path(mpi):
    run([settings.CMAKE, "--install", settings.BUILD, "--prefix", Path("prefix").resolve()]).succeeded()
    moved = Path(shutil.move("prefix", "my tools: a2ascope")).resolve()
    result = mpi.run(2, [moved / "bin" / "a2ascope", "run", "-o", PROFILE, mpi.build("children.c")])
    profile = finished_profile(result)
    assert result.stderr.count("\n") == 1
    profile.assert_calls([exchange(PAIR, 1), exchange(PAIR, 2)])
    assert "exchange_on" in {site["function"] for site in profile.report["call_sites"]}


@pytest.mark.parametrize("on_terminal, delay_s, notices", [(True, "0", 1), (True, "1000", 0), (False, "0", 0)])
def test_a_slow_merge_is_announced_on_a_terminal(any_mpi, on_terminal, delay_s, notices):
    command = [*any_mpi.launcher(2), "-np", 2, *under_tool([any_mpi.build("stream.c"), 1, 1])]
    terminal = [sys.executable, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"] if on_terminal else []
    result = run([*terminal, *command], environment={**any_mpi.environment, "A2ASCOPE_PROGRESS_DELAY": delay_s})
    shown = result.stdout + result.stderr
    assert (shown.count("a2ascope: writing the profile"), shown.count("a2ascope: wrote")) == (notices, 1), shown
