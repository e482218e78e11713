"""Importing what collective_profiler itself wrote, against figures from a separate reader."""

import json

import pytest
from import_folders import a2ascope, report, summed_pairs

SETS = ["wrf-160", "niagara-balanced", "niagara-unbalanced", "gpaw-2x4", "halves", "multicomm", "isc160-analysed"]


def summed_ns(folder, kind):
    lines = (line for file in folder.glob(f"*_{kind}_times.*") for line in file.read_text().splitlines())
    return sum(1000 * int(line.replace(".", "")) for line in lines if line[:1].isdigit())


@pytest.mark.parametrize("name", SETS)
def test_totals_and_patterns(data_folder, data_set, name):
    expected = json.loads((data_folder / "expected.json").read_text())[name]
    folder = data_set(name)
    summary = report(folder)
    assert (summary["complete"], summary["findings"]) == (True, [])
    assert summary["operations"] == [{
        "name": "MPI_Alltoallv", "calls": expected["calls"], "bytes": expected["bytes"],
        "time_ns": summed_ns(folder, "execution"), "wait_ns": summed_ns(folder, "late_arrival")}]
    assert [{key: pattern[key] for key in expected["patterns"][0]} for pattern in summary["patterns"]] == \
        expected["patterns"]
    if rows := expected.get("sum_rows_are_senders"):
        assert summed_pairs(folder) == {
            (sender, receiver): size for sender, row in enumerate(rows) for receiver, size in enumerate(row) if size}


@pytest.mark.parametrize("precision, limit", [("exact", 400_000), ("1%", 105_000)])
def test_size_and_hosts_of_wrf(tmp_path, data_set, precision, limit):
    profile = tmp_path / "wrf.a2a"
    a2ascope("import", data_set("wrf-160"), "--precision", precision, "-o", profile)
    assert profile.stat().st_size <= limit
    sent_gigabytes = [round((host["sent_on_node"] + host["sent_off_node"]) / 1e9) for host in report(profile)["hosts"]]
    assert sent_gigabytes == [219, 453, 458, 219]
