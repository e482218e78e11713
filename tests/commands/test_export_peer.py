"""`export --format collective-profiler`, against what collective_profiler itself wrote."""

import os
import re
from collections import Counter
from pathlib import Path

import pytest

SETS = ["wrf-160", "niagara-balanced", "gpaw-2x4", "multicomm", "halves", "isc160-analysed"]
RAW_FILES = ["*-counters.*", "*_times.*", "*_locations_*", "*_comm_data_*", "profile_*"]


@pytest.fixture
def export(a2ascope):
    def run(source, *options, output="out", status=0):
        return a2ascope("export", source, "--format", "collective-profiler", *options, "-o", output, status=status)
    return run


def contents(folder, *patterns):
    return {path.name: path.read_bytes() for pattern in patterns for path in Path(folder).glob(pattern)}


def numbers_in(text):
    ranges = (item.split("-") for item in text.split(","))
    return [number for ends in ranges for number in range(int(ends[0]), int(ends[-1]) + 1)]


def sent_rows(folder):
    """(lead, call, world rank, bytes to each partner), read from the peer's files."""
    for path in folder.glob("send-counters.*"):
        lead = int(re.search(r"rank(\d+)", path.name)[1])
        members = {}
        for location in folder.glob(f"*_locations_comm*_rank{lead}.md"):
            calls, ranks = re.search(r"Calls: (.*)\nCOMM_WORLD ranks: (.*)", location.read_text()).groups()
            members.update(dict.fromkeys(numbers_in(calls), numbers_in(ranks)))
        for block in path.read_text().split("# Raw counters")[1:]:
            size, calls = re.search(r"size: (\d+)\n.*\nCount: \d+ calls - (.*)", block).groups()
            for ranks, counts in re.findall(r"Rank\(s\) (.*): (.*)", block):
                row = [int(count) * int(size) for count in counts.split()]
                yield from ((lead, call, members[call][rank], row)
                            for call in numbers_in(calls) for rank in numbers_in(ranks))


def totals(path):
    """Later lines win, as the peer's running totals need."""
    return {name: int(size) for name, size in re.findall(r"^\w+ (\S+): (\d+) bytes$", Path(path).read_text(), re.M)}


@pytest.mark.parametrize("name", SETS)
def test_raw_files_come_back_byte_for_byte(a2ascope, export, data_set, name):
    original = data_set(name)
    a2ascope("import", original, "-o", "set.a2a")
    assert export("set.a2a").stderr == ""
    expected, written = contents(original, *RAW_FILES), contents("out", *RAW_FILES)
    assert sorted(written) == sorted(expected)
    assert [name for name in expected if written[name] != expected[name]] == []


@pytest.mark.parametrize("name", ["wrf-160", "multicomm"])
def test_backtraces_keep_their_calls_and_frames(export, data_set, name):
    def essence(folder):
        # A frame is its offset or else its address. The first two are the profiler's own.
        return {name: (re.findall(rb"^(.*)\((?:(\w*)\+(\w+)\).*|\) \[(\w+)\])$", text, re.M)[2:],
                       text[text.index(b"# Context"):]) for name, text in contents(folder, "*_backtrace_*").items()}

    def plain(traces):
        return {name: ([(module, symbol, offset or address) for module, symbol, offset, address in frames], contexts)
                for name, (frames, contexts) in traces.items()}

    original = data_set(name)
    export(original)
    assert plain(essence("out")) == plain(essence(original)) != {}


def test_analysis_files_equal_the_peers_but_for_its_bugs(export, data_set):
    original = data_set("isc160-analysed")
    export(original)
    same = ["patterns-*", "alltoallv_heat-map.*"]
    assert contents("out", *same) == contents(original, *same)
    for name in ["heat-map-send.md", "heat-map-recv.md", *contents(original, "*hosts-heat-map*")]:
        assert totals(f"out/{name}") == totals(original / name), name
    assert Path("out/heat-map-send.md").read_text().count("Rank ") == 160

    # Every message of this program has 128 elements.
    statistics = (original / "stats-job0-rank0.md").read_text().replace("of 0 (excluding", "of 128 (excluding")
    assert Path("out/stats-job0-rank0.md").read_text() == statistics
    assert Path("out/rankfile.txt").read_text() == "Total of 4 nodes\n" + "".join(
        f"Host node0{host} - 40 ranks: {40 * host}-{40 * host + 39}\n" for host in range(4))


@pytest.mark.parametrize("name", ["halves", "multicomm", "gpaw-2x4"])
def test_analysis_of_several_leads_follows_from_the_counts(export, data_set, name):
    original = data_set(name)
    export(original)
    rows = list(sent_rows(original))
    by_rank = Counter()
    for _, _, rank, row in rows:
        by_rank[str(rank)] += sum(row)
    assert totals("out/heat-map-send.md") == by_rank

    for lead in {row[0] for row in rows}:
        own = [row for row in rows if row[0] == lead]
        listed = re.findall(r"^Alltoallv calls: (.*)", Path(f"out/patterns-job0-rank{lead}.md").read_text(), re.M)
        assert sorted(numbers_in(",".join(listed))) == sorted({call for _, call, _, _ in own})
        sizes = [size for *_, row in own for size in row]
        for low, high in [(0, 200), (200, 1024), (1024, 2048), (2048, 4096), (4096, None)]:
            path = Path(f"out/bin.job0.rank{lead}_{low}{f'-{high}' if high else '+'}.txt")
            assert int(path.read_text()) == sum(low <= size < (high or 2**63) for size in sizes)


def test_wrf_has_its_known_bytes_by_host(export, data_set):
    export(data_set("wrf-160"))
    hosts = totals("out/alltoallv_hosts-heat-map.rank0-send.md")
    assert [round(size / 1e9) for size in hosts.values()] == [219, 453, 458, 219]


@pytest.mark.parametrize("kept", ["*-counters.*", "*_execution_times.*"])
def test_what_was_not_imported_is_not_made_up(export, data_set, kept):
    original = data_set("isc160-analysed")
    for path in set(original.iterdir()) - set(original.glob(kept)):
        path.unlink()
    export(original)
    assert contents("out", "*-counters.*", "*_times.*", "*_locations_*", "*_backtrace_*", "*hosts*",
                    "rankfile.txt") == contents(original, kept)


def test_an_operation_without_calls_writes_nothing(export, data_set):
    assert "no all-to-all calls" in export(data_set("halves"), "--op", "MPI_Alltoall", status=1).stderr
    assert not os.path.exists("out")


def test_existing_files_are_left_alone(export, data_set):
    source, other = data_set("halves"), data_set("multicomm")
    os.symlink(source, "link")
    os.mkdir("mine")
    Path("mine/rankfile.txt").write_text("rank 0=node0 slot=0\n")
    before = [contents(folder, "*") for folder in (source, other, "mine")]

    for output, complaint in [(source, "own folder"), ("link/", "own folder"), (source / "sub", "own folder"),
                              (other, "already holds"), ("mine", "will not replace mine/rankfile.txt")]:
        assert complaint in export(source, output=output, status=1).stderr
    assert [contents(folder, "*") for folder in (source, other, "mine")] == before
