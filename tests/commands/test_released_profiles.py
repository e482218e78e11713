"""Profiles that earlier releases wrote open whole. Most are of examples/patterns.c on two hosts of four ranks."""

import csv
import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "profiles"
PROFILES = sorted(FOLDER.glob("*.a2a"))
CALLS_BY_FUNCTION = {"transpose_grid": 48, "exchange_halos": 24, "migrate_particles": 8, "sum_residuals": 6,
                     "collect_snapshot": 3, "distribute_input": 1}


def test_there_are_profiles_of_every_kind():
    assert {f"version-1-{kind}" for kind in ("exact", "rounded", "imported")} <= {path.stem for path in PROFILES}


@pytest.mark.parametrize("path", PROFILES, ids=lambda path: path.stem)
def test_it_opens_whole(a2ascope, path):
    report = json.loads(a2ascope("report", path, "--json").stdout)
    is_import = report["origin"] != "recorded"  # Of the Alltoallv calls only.
    assert report["complete"]
    assert [pattern["calls"] for pattern in report["patterns"]] == [48, 24, 8, 3, 1][is_import:]
    assert [host["ranks"] for host in report["hosts"]] in ([[0, 1, 2, 3], [4, 5, 6, 7]], [[4, 5, 6, 7], [0, 1, 2, 3]])
    if not is_import:
        assert {site["function"]: site["calls"] for site in report["call_sites"]} == CALLS_BY_FUNCTION

    # Totals and single times are stored apart, so they agree only if both are read rightly.
    a2ascope("export", path, "--format", "csv", "-o", "tables")
    rows = list(csv.DictReader(Path("tables/times.csv").read_text().splitlines()))
    assert len(rows) == 8 * sum(operation["calls"] for operation in report["operations"])
    for rank in report["rank_details"]:
        for column, total in (("duration_ns", "time_ns"), ("wait_ns", "wait_ns")):
            added = sum(int(row[column]) for row in rows if int(row["rank"]) == rank["rank"])
            assert added == pytest.approx(rank[total], rel=report["precision"])


@pytest.mark.parametrize("path", PROFILES, ids=lambda path: path.stem)
def test_its_page_leaves_nothing_out(a2ascope, path):
    assert a2ascope("html", path, "-o", "page.html").stderr == ""
    assert Path("page.html").read_text().startswith("<!doctype html>")


def test_findings_open_whole(a2ascope):
    """Of tests/system/programs/check_wrong.c on two ranks, with the scenarios repeated-mismatch and leaks."""
    path = FOLDER / "checked" / "version-1-findings.a2a"
    report = json.loads(a2ascope("report", path, "--json").stdout)
    assert report["complete"] and report["checked"]
    mismatch, *leaks = report["findings"]
    assert (mismatch["kind"], mismatch["severity"], mismatch["count"]) == ("type-mismatch", "error", 40)
    assert sorted(side["ranks"] for side in mismatch["sides"]) == [[0], [1]]
    assert [(leak["kind"], leak["severity"]) for leak in leaks] == [
        (f"leaked-{what}", "warning") for what in ("communicator", "group", "datatype", "operation")]
    text = a2ascope("report", path, "--stacks").stdout
    for finding in report["findings"]:
        for side in finding["sides"]:
            assert side["place"] == "check_wrong.c:{line}".format(**side["stack"][0]) and side["place"] in text
