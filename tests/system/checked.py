"""Running jobs under `a2ascope run --check`, and reading their findings."""

import os
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from harness.profile import PROFILE, Profile, under_tool

EXHAUSTIVE = bool(os.environ.get("SYSTEM_TEST_EXHAUSTIVE"))
LIBRARIES = ["openmpi", "mpich"]

ERRORS = {"operation-mismatch", "root-mismatch", "reduction-mismatch", "in-place-mismatch", "type-mismatch",
          "length-mismatch", "negative-count", "invalid-root", "invalid-handle", "uncommitted-datatype",
          "invalid-reduction", "null-buffer", "overlapping-receive", "aliased-buffers", "deadlock",
          "incomplete-request"}
LEAKS = {"leaked-communicator", "leaked-group", "leaked-datatype", "leaked-operation"}
WARNINGS = LEAKS | {"slow-rank"}
# Looks for hangs almost at once: wrong programs end soon, and legal ones get every chance of a false alarm.
IMPATIENT = ["--hang-timeout", "0.05"]
WITHOUT_LEAKS = ["--suppress", ",".join(sorted(LEAKS))]

DIAGNOSTIC = re.compile(r"(?:(?P<file>.+?):(?P<line>\d+)|.+?): (?P<severity>error|warning|note): (?P<text>.*)")


def spread(cases, seed=0):
    """All of the cases if exhaustive. Else one for each value of the first field, with the other fields varied most."""
    if EXHAUSTIVE:
        return cases
    uses, chosen = Counter(), []
    shuffled = random.Random(seed).sample(cases, len(cases))
    for first in dict.fromkeys(case[0] for case in cases):
        candidates = (case for case in shuffled if case[0] == first)
        chosen.append(min(candidates, key=lambda case: sum(uses[value] for value in enumerate(case))))
        uses.update(enumerate(chosen[-1]))
    return chosen


def ranks_in(text):
    """From "rank 3", "ranks 0, 2 and 5" and "ranks 0-3"."""
    ranks = set()
    for listed in re.findall(r"\b[Rr]anks? (\d+(?:(?:[-–]|, ?| and | or )\d+)*)", text):
        for first, last in re.findall(r"(\d+)(?:[-–](\d+))?", listed):
            ranks.update(range(int(first), int(last or first) + 1))
    return ranks


@dataclass
class Finding:
    """As printed: a line with its kind, and the notes below it."""

    kind: str
    severity: str
    text: str = ""
    places: list = field(default_factory=list)

    @property
    def ranks(self):
        return ranks_in(self.text)


def printed_findings(stderr):
    findings = []
    for line in filter(None, map(DIAGNOSTIC.fullmatch, stderr.splitlines())):
        if kind := re.search(r" \[([a-z-]+)\]$", line["text"]):
            findings.append(Finding(kind[1], line["severity"]))
        elif line["severity"] != "note" or not findings:
            continue
        findings[-1].text += line["text"] + "\n"
        if line["file"]:
            findings[-1].places.append((Path(line["file"]).name, int(line["line"])))
    return findings


class CheckedJob:
    """A job that has ended. What holds for every such job is asserted here."""

    def __init__(self, result):
        self.result = result
        printed = printed_findings(result.stderr)
        assert list(Path().glob(PROFILE + "*")), result.stderr
        self.profile = Profile(PROFILE, result)
        saved = [entry for entry in self.profile.report["findings"] if entry["kind"] in ERRORS | WARNINGS]
        saved_kinds = Counter((entry["kind"], entry["severity"]) for entry in saved)
        printed_kinds = Counter((finding.kind, finding.severity) for finding in printed)
        # When a rank stops the job, another may be between saving a warning and printing it.
        may_be_cut_off = set() if self.profile.report["complete"] else {("slow-rank", "warning")}
        assert not printed_kinds - saved_kinds and set(saved_kinds - printed_kinds) <= may_be_cut_off, result.stderr
        for finding in printed:
            assert finding.severity == ("error" if finding.kind in ERRORS else "warning"), finding
        # On a busy machine any rank may be slow.
        self.slow_ranks = [finding for finding in printed if finding.kind == "slow-rank"]
        self.findings = [finding for finding in printed if finding.kind != "slow-rank"]
        self.saved = [entry for entry in saved if entry["kind"] != "slow-rank"]
        if any(finding.severity == "error" for finding in printed):
            assert result.status != 0, result.stderr

    @property
    def finished(self):
        return "finished" in self.result.stdout.splitlines()

    def only(self, *kinds):
        """The job's one finding, which is of one of these kinds."""
        assert len(self.findings) == 1 and self.findings[0].kind in kinds, self.result.stderr
        return self.findings[0]

    def at(self, place):
        """The one finding that names this place."""
        found = [finding for finding in self.findings if place in finding.places]
        assert len(found) == 1, (place, self.result.stderr)
        return found[0]

    def assert_names(self, finding, places=(), ranks=(), words=()):
        """Standard error and the profile both have all of these."""
        assert set(places) <= set(finding.places) and set(ranks) <= finding.ranks, self.result.stderr
        assert [word for word in words if word not in finding.text] == [], finding.text
        assert any(entry["kind"] == finding.kind and set(ranks) <= ranks_in(entry["message"])
                   and all(word in entry["message"] for word in words)
                   and all(re.search(rf"{re.escape(file)}:{line}\b", entry["message"]) for file, line in places)
                   for entry in self.saved), (finding, self.saved)

    def assert_clean(self):
        assert self.findings == [], self.result.stderr
        self.result.succeeded()
        assert self.profile.report["complete"], self.result.stderr


def check(mpi, ranks, command, *run_options, **options):
    return CheckedJob(mpi.run(ranks, under_tool(command, "--check", *run_options), **options))


def check_corners(mpi, scenarios, *run_options):
    return check(mpi, 2, [mpi.build("check_corners.c", "-O0"), *scenarios.split()], *run_options)


def assert_unchanged_by_checking(mpi, ranks, command, *run_options, **options):
    """No finding, and the same output and profile as without --check."""
    plain = Profile("plain.a2a", mpi.run(ranks, under_tool(command, output="plain.a2a"), **options).succeeded())
    job = check(mpi, ranks, command, *IMPATIENT, *run_options, **options)
    job.assert_clean()
    for checked, unchecked in [(job.result.sorted_lines, plain.job.sorted_lines), (job.profile.calls, plain.calls),
                               (job.profile.messages.items(), plain.messages.items()),
                               (job.profile.findings - {"slow-rank"}, plain.findings)]:
        surplus, missing = Counter(checked) - Counter(unchecked), Counter(unchecked) - Counter(checked)
        assert not surplus and not missing, {"surplus": surplus.most_common(4), "missing": missing.most_common(4)}
    return job
