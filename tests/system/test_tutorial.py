"""Runs the `sh` blocks of docs/tutorial.md in one shell, and checks what the page says of their results.

Each line of a `text` block must be part of a line that the block before it printed, whatever the spacing.
"""

import importlib.metadata
import os
import re
import shlex
import shutil
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from PIL import Image

from harness import settings
from harness.jobs import run
from harness.logged import assert_recorded_as_logged
from harness.profile import Profile, a2ascope

PAGE = settings.EXAMPLES.parent / "docs" / "tutorial.md"
TEXT = PAGE.read_text(encoding="utf-8")


@dataclass
class Step:
    commands: str
    log: Path
    quoted: list = field(default_factory=list)

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")


def read_steps():
    steps = []
    for block in MarkdownIt().parse(TEXT):
        if block.type == "fence" and block.info == "sh":
            steps.append(Step(block.content, Path(f"step-{len(steps)}.log").resolve()))
        elif block.type == "fence":
            steps[-1].quoted += block.content.splitlines()
    return steps


def lay_out_source_folder(openmpi, gpaw):
    """build/bin comes first on the tutorial's PATH, so it also chooses the MPI library."""
    Path("examples").symlink_to(settings.EXAMPLES)
    programs = Path("build/bin")
    programs.mkdir(parents=True)
    (programs / "a2ascope").symlink_to(settings.A2ASCOPE)
    for name in ("mpicc", "mpirun"):
        (programs / name).symlink_to(openmpi.tool(name))
    # In GPAW's first run the logger gets the calls that a2ascope passes on, which saves a run of its own.
    logger = shlex.quote(str(openmpi.build_library("logger.c")))
    (programs / "gpaw").write_text(f'#!/bin/sh\n[ -e si.a2a ] || LD_PRELOAD="$LD_PRELOAD":{logger}\n'
                                   f'exec {shlex.join([sys.executable, gpaw])} "$@"\n')
    (programs / "gpaw").chmod(0o755)


def follow(steps, openmpi):
    script = "".join(f"{{\n{step.commands}}} >{shlex.quote(str(step.log))} 2>&1\n" for step in steps)
    as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    result = run(["sh", "-ec", script], environment={**openmpi.environment, **as_root}, time_limit_s=600)
    assert result.status == 0, [step.commands + step.output for step in steps if step.log.exists()][-1]
    os.chdir("build/tutorial")


def assert_prints_what_is_quoted(step):
    printed = [" ".join(line.split()) for line in step.output.splitlines()]
    for quote in step.quoted:
        assert any(" ".join(quote.split()) in line for line in printed), f"{quote}\nis not in\n{step.output}"


def assert_pictures_are_drawn():
    pictures = re.findall(r"\]\(tutorial/(\S+\.png)\)", TEXT)
    assert sorted(pictures) == sorted(path.name for path in Path().glob("*.png")) != []
    assert Path("si.html").read_text().startswith("<!doctype html>")


def assert_both_patterns_send_the_same():
    unbalanced, balanced = (Profile(f"{name}.a2a").matrix("--pattern", 1) for name in ("unbalanced", "balanced"))
    sides = (range(4), range(4, 8))
    assert unbalanced == {(one, other): 64 * 1024 for ones, others in (sides, sides[::-1])
                          for one in ones for other in others}
    assert sum(balanced.values()) == sum(unbalanced.values())


def assert_gpaw_has_a_pattern_and_its_transpose():
    profile = Profile("si.a2a")
    first, second = (profile.matrix("--pattern", number) for number in (1, 2))
    assert first == {(sender, receiver): 2032 if sender == 3 else 2048 for sender in range(4) for receiver in range(4)}
    assert second == {(receiver, sender): size for (sender, receiver), size in first.items()}
    assert profile.matrix("--sum") == {pair: 444 * first[pair] + 360 * second[pair] for pair in first}


def assert_the_scales_differ():
    def colours_by_row(scale):
        a2ascope("plot", "patterns.a2a", "--pattern", 3, "--scale", scale, "--cells-only", "-o", "map.png").succeeded()
        with Image.open("map.png") as picture:
            cells = picture.convert("RGB")
        return [{cells.getpixel((sender, receiver)) for sender in range(16)} for receiver in range(16)]

    assert len(set().union(*colours_by_row("decades"))) == 3
    linear, log, quantile = map(colours_by_row, ("linear", "log", "quantile"))
    assert all(row == linear[-1] for row in linear[2:]) and linear[0] != linear[-1]
    assert all(row != next_row for row, next_row in zip(log, log[1:]))
    assert len(quantile[-1]) == 4


def assert_each_node_has_a_rank_of_each_side():
    host_of = dict(re.findall(r"rank (\d+)=(\S+)", Path("ranks.txt").read_text()))
    nodes = Counter(f"node{number}" for number in range(1, 5))
    for side in (range(4), range(4, 8)):
        assert Counter(host_of[str(rank)] for rank in side) == nodes


def assert_auto_changes_no_result(steps):
    energies = [energy for step in steps for energy in re.findall(r"total energy = (\S+) eV", step.output)]
    assert len(energies) == 2 and energies[0] == energies[1]
    served = Profile("si-auto.a2a")
    assert "shared" in {entry["algorithm"] for entry in served.report["algorithms"]}
    assert_recorded_as_logged(served)


def test_the_tutorial(openmpi):
    gpaw = shutil.which("gpaw")
    if not gpaw or run([sys.executable, "-c", "import _gpaw; _gpaw.Communicator"]).status != 0:
        pytest.skip("a parallel GPAW is not installed")
    is_the_quoted_gpaw = importlib.metadata.version("gpaw").startswith(re.search(r"of GPAW (\d+\.\d+)", TEXT)[1])
    steps = read_steps()
    lay_out_source_folder(openmpi, gpaw)
    follow(steps, openmpi)

    for step in steps:
        if is_the_quoted_gpaw or "si.a2a" not in step.commands:
            assert_prints_what_is_quoted(step)
    assert_pictures_are_drawn()
    assert_both_patterns_send_the_same()
    assert_recorded_as_logged(Profile("si.a2a"))
    if is_the_quoted_gpaw:
        assert_gpaw_has_a_pattern_and_its_transpose()
    assert_the_scales_differ()
    assert_each_node_has_a_rank_of_each_side()
    assert_auto_changes_no_result(steps)
