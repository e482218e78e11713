"""Reading a profile through `a2ascope report` and `export`, and comparing it with the calls that were made."""

import csv
import json
import os
import tempfile
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path

from . import settings
from .expected import Call
from .jobs import run

PROFILE = "job.a2a"


def a2ascope(*arguments):
    return run([settings.A2ASCOPE, *arguments])


def under_tool(command, *options, output=PROFILE):
    return [settings.A2ASCOPE, "run", *(["-o", output] if output else []), *options, *command]


def journal_of(path=PROFILE):
    return Path(f"{path}.journal")


def finished_profile(result, path=PROFILE):
    """The profile of a job that must have gone well: one message, one file."""
    result.succeeded()
    assert len(result.messages) == 1, result.stderr
    assert result.messages[0].startswith("a2ascope: wrote ")
    assert os.path.samefile(result.messages[0][len("a2ascope: wrote "):], path)
    assert [entry for entry in Path(path).parent.iterdir() if Path(path).name in entry.name] == [Path(path)]
    return Profile(path, result)


def _integers(row):
    return {key: int(value) if value.lstrip("-").isdigit() else value for key, value in row.items()}


class Profile:
    def __init__(self, path=PROFILE, job=None):
        self.path = path
        self.job = job

    def text(self, *options):
        return a2ascope("report", self.path, *options).succeeded().stdout

    def json(self, *options):
        return json.loads(self.text("--json", *options))

    @cached_property
    def report(self):
        return self.json()

    @property
    def findings(self):
        return {finding["kind"] for finding in self.report["findings"]}

    @property
    def operations(self):
        return {operation["name"]: operation for operation in self.report["operations"]}

    def matrix(self, *options):
        """Non-zero bytes by (sender, receiver), from `export --format mtx`."""
        text = a2ascope("export", self.path, "--format", "mtx", *options, "-o", "-").succeeded().stdout
        assert text.startswith("%%MatrixMarket matrix coordinate integer general\n")
        size, *cells = [tuple(map(int, line.split())) for line in text.splitlines() if not line.startswith("%")]
        assert size == (self.report["ranks"], self.report["ranks"], len(cells))
        return {(row - 1, column - 1): value for row, column, value in cells if value}

    @cached_property
    def tables(self):
        with tempfile.TemporaryDirectory() as folder:
            a2ascope("export", self.path, "--format", "csv", "-o", f"{folder}/csv").succeeded()
            return {path.stem: [_integers(row) for row in csv.DictReader(path.read_text().splitlines())]
                    for path in Path(folder).glob("csv/*.csv")}

    @cached_property
    def timed_calls(self):
        """Each call, with its rows of times.csv by rank."""
        cells = defaultdict(list)
        for row in self.tables["pairs"]:
            cells[row["pattern"]].append(((row["sender"], row["receiver"]), row["bytes"]))
        times = defaultdict(dict)
        for row in self.tables["times"]:
            times[row["call"]][row["rank"]] = row
        return [(Call(row["operation"], tuple(sorted(times[row["call"]])), row["bytes"],
                      tuple(sorted(cells[row["pattern"]])) if row["pattern"] else None), times[row["call"]])
                for row in self.tables["calls"]]

    @property
    def calls(self):
        return [call for call, _ in self.timed_calls]

    def times_of(self, call):
        [times] = [times for recorded, times in self.timed_calls if recorded == call]
        return times

    @property
    def messages(self):
        """Point-to-point (messages, bytes) by (sender, receiver)."""
        rows = self.tables["point_to_point"]
        return {(row["sender"], row["receiver"]): (row["messages"], row["bytes"]) for row in rows}

    def assert_calls(self, expected, complete=True, findings=()):
        """The profile has exactly these calls, and the report's totals and patterns follow from them."""
        missing, surplus = Counter(expected) - Counter(self.calls), Counter(self.calls) - Counter(expected)
        assert {"missing": missing.most_common(4), "surplus": surplus.most_common(4)} == {"missing": [], "surplus": []}
        self.assert_totals(expected)
        assert self.report["complete"] is complete
        assert self.findings == set(findings), self.report["findings"]

    def assert_totals(self, expected):
        totals = defaultdict(lambda: (0, 0))
        for call in expected:
            totals[call.operation] = (totals[call.operation][0] + 1, totals[call.operation][1] + call.bytes)
        assert {name: (entry["calls"], entry["bytes"]) for name, entry in self.operations.items()} == dict(totals)

        weights = Counter(call._replace(operation=None) for call in expected if call.cells is not None)
        ranked = sorted(((weight, call.bytes, len(call.ranks), len(call.cells)) for call, weight in weights.items()),
                        reverse=True)
        reported = [(pattern["calls"], pattern["bytes_per_call"], pattern["ranks"], pattern["nonzero_pairs"])
                    for pattern in self.report["patterns"]]
        assert sorted(reported, reverse=True) == ranked
        assert [entry[:2] for entry in reported] == [entry[:2] for entry in ranked]
        assert [pattern["id"] for pattern in self.report["patterns"]] == list(range(1, len(ranked) + 1))
