"""The folders of src/ depend on each other only as the table of docs/architecture.md says."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [path for path in (ROOT / "src").rglob("*") if path.suffix in (".cpp", ".hpp", ".def")]


def folder_of(path):
    return path.relative_to(ROOT / "src").parts[0]


def stated_uses():
    uses = {}
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("\n## ")[0]
    for folders, used in re.findall(r"^\| (`.+?) \| .+ \|(.*)\|$", table, re.MULTILINE):
        direct = set(uses) if "all of the above" in used else set(re.findall(r"`(\w+)`", used))
        uses.update(dict.fromkeys(re.findall(r"`(\w+)`", folders), direct))
    return uses


def reach(folder, uses):
    return {folder}.union(*(reach(used, uses) for used in uses[folder]))


def test_the_table_has_every_folder():
    assert set(stated_uses()) == set(map(folder_of, SOURCES))


def test_includes_follow_the_table():
    uses = stated_uses()
    allowed = {folder: reach(folder, uses) for folder in uses}
    includes = [(path, included) for path in SOURCES
                for included in re.findall(r'#include "(\w+)/', path.read_text(encoding="utf-8"))]
    assert includes and [(path, name) for path, name in includes if name not in allowed[folder_of(path)]] == []


def test_only_one_folder_includes_mpi():
    assert {folder_of(path) for path in SOURCES if "<mpi.h>" in path.read_text(encoding="utf-8")} == {"mpi"}
