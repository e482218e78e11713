"""The gains of `place` on collective_profiler's data sets, scored here from the exported patterns."""

import json
from collections import Counter
from pathlib import Path

import pytest

RANKS = 160

# By data set and nodes: the best gain over block placement that METIS, Scotch or a plain annealer reached.
BEST_KNOWN = {
    "wrf-160": {4: 26.34, 8: 9.70},
    "niagara-unbalanced": {4: 2.67, 8: 2.29},
    "niagara-balanced": {4: 1.60, 8: 2.51},
}


def weighted_patterns(a2ascope, profile):
    """For each pattern, its sender, receiver and bytes in all calls."""
    patterns = []
    for pattern in json.loads(a2ascope("report", profile, "--json").stdout)["patterns"]:
        text = a2ascope("export", profile, "--format", "mtx", "--pattern", pattern["id"], "-o", "-").stdout
        cells = [map(int, line.split()) for line in text.splitlines() if not line.startswith("%")][1:]
        patterns.append([(row - 1, column - 1, size * pattern["calls"]) for row, column, size in cells])
    return patterns


def score(patterns, hosts):
    total = 0
    for pattern in patterns:
        loads = Counter()
        for sender, receiver, size in pattern:
            if hosts[sender] != hosts[receiver]:
                loads["out", hosts[sender]] += size
                loads["in", hosts[receiver]] += size
        total += max(loads.values(), default=0)
    return total


def unevenness(patterns, hosts):
    totals = Counter()
    for pattern in patterns:
        for sender, receiver, size in pattern:
            totals[hosts[sender]] += size
            totals[hosts[receiver]] += size
    return max(totals.values()) * len(totals) / sum(totals.values())


@pytest.mark.parametrize("name", BEST_KNOWN)
def test_reaches_the_best_known_gains(a2ascope, data_set, name):
    a2ascope("import", data_set(name), "-o", "run.a2a")
    patterns = weighted_patterns(a2ascope, "run.a2a")
    for nodes, best_known in BEST_KNOWN[name].items():
        slots = RANKS // nodes
        Path("hosts").write_text("".join(f"n{node} slots={slots}\n" for node in range(nodes)))
        result = json.loads(a2ascope("place", "run.a2a", "--hostfile", "hosts", "--json").stdout)
        hosts = [entry["host"] for entry in result["placement"]]
        assert list(Counter(hosts).values()) == [slots] * nodes

        before = score(patterns, [rank // slots for rank in range(RANKS)])
        after = score(patterns, hosts)
        assert (result["before"]["bottleneck_bytes"], result["after"]["bottleneck_bytes"]) == (before, after)
        assert round(before / after, 2) >= best_known, f"on {nodes} nodes"
        if (name, nodes) == ("wrf-160", 4):
            assert round(unevenness(patterns, hosts), 3) <= 1.007
