"""`a2ascope tune --explain` on files as people write and save them."""

import json
from pathlib import Path

import pytest

RULES = """\
2            # collectives
3            # alltoall
2
1
1
0 0 0 0
64
3
0 3 0 0
8192 1 0 0   # meant as 8 KiB blocks
131073 2 0 0
7 1 1 1 0 6 0 0
"""
EXPECTED = [{"operation": "MPI_Alltoall", "ranks": ranks, "from_block_bytes": first, "algorithm": algorithm}
            for ranks, first, algorithm in [(1, 0, "default"), (64, 0, "bruck"),
                                            (64, 128, "linear"), (64, 2049, "pairwise")]]


@pytest.fixture
def explain(a2ascope):
    def run(content):
        Path("rules").write_bytes(content if isinstance(content, bytes) else content.encode())
        explanation = json.loads(a2ascope("tune", "--explain", "rules", "--json").stdout)
        return explanation, [(finding["kind"], finding["line"]) for finding in explanation["findings"]]
    return run


@pytest.mark.parametrize("content", [
    RULES, RULES.replace("\n", "\r\n"), "\ufeff" + RULES, RULES.replace(" ", "\t").replace("\n", " \n\n").rstrip(),
    RULES.replace(" 0", ",0"), RULES.replace(" 0", "\u00a00"), RULES.replace("8192", "0x2000"), "Rules:\n" + RULES])
def test_sizes_are_given_per_block_however_the_file_is_saved(explain, content):
    explanation, findings = explain(content)
    assert explanation == {"loads": True, "rules": EXPECTED, "other_operations": ["MPI_Bcast"], "findings": []}


@pytest.mark.parametrize("content", [RULES.encode("utf-16"), RULES.replace("\n", "\r")])
def test_a_file_that_only_open_mpi_cannot_read_is_explained_with_the_reason(explain, content):
    explanation, findings = explain(content)
    assert explanation["rules"] == EXPECTED and findings == [("encoding", None)]


@pytest.mark.parametrize("content, loads, findings", [
    ("rule-file-version-2\n" + RULES.replace("0 3 0 0", "0 3 0 0 8"), True, [("version-header", 1)]),
    ("# first\nrule-file-version-2\n" + RULES, False, [("misread-number", 2), ("file-dropped", 2)]),
    (RULES.replace("2 ", "1 ", 1), True, [("ignored-numbers", 12)]),
    (RULES.replace("2 ", "3 ", 1), False, [("file-dropped", 12)]),
    (RULES.replace("7 1 1 1 0 6", "3 1 1 1 0 2"), True, [("repeated-collective", 12)]),
    (RULES.replace("7 1 1", "22 1 1"), False, [("file-dropped", 12)]),
    (RULES.replace("8192", "8K"), True, [("misread-number", 10)]),
    (RULES.replace("131073 2 0 0\n7 1 1 1 0 6 0 0", "131,073 2 0 0"), False,
     [("misread-number", 11), ("out-of-step", 11), ("file-dropped", 11)]),
    ('{"rule_file_version": 3}', False, [("json", None)]),
    (b"\x89A2A\x01\x00\x007k", False, [("not-text", None)]),
    ("", False, [("file-dropped", None)]),
])
def test_mistakes_are_named_with_their_line(explain, content, loads, findings):
    explanation, found = explain(content)
    assert (explanation["loads"], found) == (loads, findings)


def test_the_text_has_the_ranges(a2ascope):
    Path("rules").write_text(RULES)
    lines = [line.split() for line in a2ascope("tune", "--explain", "rules").stdout.splitlines()]
    assert "MPI_Alltoall 1 to 63 0 any default".split() in lines
    assert "MPI_Alltoall 64 and more 8,192 128 to 2,048 on 64 ranks linear".split() in lines


@pytest.mark.parametrize("path, message", [
    ("missing", "No such file"), (".", "Is a directory"), ("/dev/zero", "16 MiB")])
def test_what_is_no_rules_file_is_refused(a2ascope, path, message):
    assert message in a2ascope("tune", "--explain", path, status=1).stderr
