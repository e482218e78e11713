"""`diff` on collective_profiler's data sets."""

import json

import pytest


@pytest.fixture
def diff(a2ascope):
    return lambda *arguments: json.loads(a2ascope("diff", *arguments, "--json").stdout)


def seconds_per_rank(folder, kind):
    [path] = folder.glob(f"*_{kind}_times.*")
    return sum(float(line) for line in path.read_text().splitlines() if line[:1].isdigit()) / 160


def test_the_balanced_pattern_is_faster_with_the_same_bytes(a2ascope, diff, data_set):
    runs = data_set("niagara-unbalanced"), data_set("niagara-balanced")
    result = diff(*runs)
    for key, run in zip("ab", runs):
        total = result["total"][key]
        assert total["time_per_rank_ns"] == pytest.approx(1e9 * seconds_per_rank(run, "execution"))
        assert total["wait_per_rank_ns"] == pytest.approx(1e9 * seconds_per_rank(run, "late_arrival"))
        assert total["bytes"] == 1000 * 3200 * 2**20
    [site] = result["call_sites"]
    assert (site["change"]["time_per_rank_ns"], site["change"]["bytes"]) == ("lower", "same")
    assert [(pattern["a"] is None, pattern["b"] is None) for pattern in result["patterns"]] == [
        (False, True), (True, False)]

    text = a2ascope("diff", *runs).stdout
    assert "The calls take less time in B" in text and "1 only in A, 1 only in B" in text
    assert max(map(len, text.splitlines())) <= 100


def test_a_run_does_not_differ_from_its_rounded_copy(a2ascope, diff, data_set):
    folder = data_set("wrf-160")
    a2ascope("import", folder, "--precision", "1%", "-o", "wrf.a2a")
    result = diff(folder, "wrf.a2a")
    assert (result["call_site_count"], result["pattern_count"]) == (len(list(folder.glob("*_backtrace_*"))), 4)
    for row in result["operations"] + result["call_sites"] + result["patterns"]:
        assert row["a"] == row["b"] and set(row["change"].values()) == {"same"}
    assert len(diff(folder, "wrf.a2a", "--top", 2)["patterns"]) == 2


def test_unknown_figures_are_not_compared(diff, data_set):
    whole = data_set("isc160-analysed").rename("whole")
    part = data_set("isc160-analysed")
    for path in [*part.glob("*_times.*"), *part.glob("*_locations_*")]:
        path.unlink()
    result = diff(whole, part)
    assert result["total"]["change"] == {"calls": "same", "bytes": "same", "time_per_rank_ns": "unknown",
                                         "wait_per_rank_ns": "unknown", "off_node_bytes": "unknown"}
    assert {"unknown-times", "unknown-hosts", "imported"} <= {caveat["kind"] for caveat in result["caveats"]}


def test_op_leaves_out_the_other_operations(diff, data_set):
    result = diff(data_set("halves"), data_set("multicomm"), "--op", "MPI_Bcast")
    assert result["operations"] == result["call_sites"] == result["patterns"] == []
    assert "no-calls" in {caveat["kind"] for caveat in result["caveats"]}


def test_a_missing_profile_is_named(a2ascope):
    assert "before.a2a" in a2ascope("diff", "before.a2a", "after.a2a", status=1).stderr
