"""Importing folders that are whole, partial, untidy or broken."""

import random
import re

import pytest
from import_folders import (KINDS, Call, Communicator, a2ascope, backtrace_file, call_counts, count_block, host_of,
                            notes, pairs_of, refusal, report, summed_pairs, time_file, transposed, write_folder)

SEND = "send-counters.job0.rank0.txt"
RECEIVE = "recv-counters.job0.rank0.txt"
DURATIONS = "alltoallv_execution_times.rank0_comm0_job0.md"
WAITS = "alltoallv_late_arrival_times.rank0_comm0_job0.md"
LOCATIONS = "alltoallv_locations_comm0_rank0.md"
TRACE = "alltoallv_backtrace_rank0_trace0.md"

FIRST = [[1, 2, 0], [0, 3, 4], [5, 0, 16]]  # 124 bytes
SECOND = [[7, 7, 7], [7, 7, 7], [10, 0, 0]]  # 208 bytes
WORLD = Communicator([0, 1, 2], {0: Call(FIRST, [10, 20, 30], [50, 42, 2]),
                                 1: Call(FIRST, [11, 21, 31], [60, 52, 2]),
                                 2: Call(SECOND, [12, 22, 32], [3, 9, 4])})
PAIR = Communicator([2, 1], {5: Call([[1, 2], [3, 4]], [100, 200], [1, 7])})


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "whole", 3, [WORLD])


def without(tmp_path, *kinds, communicators=(WORLD,), size=3):
    return write_folder(tmp_path / "part", size, communicators, set(KINDS) - set(kinds))


def replace(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def totals(summary):
    (operation,) = summary["operations"]
    return [operation[key] for key in ("calls", "bytes", "time_ns", "wait_ns")]


def test_whole_folder(folder):
    summary = report(folder)
    assert (summary["ranks"], summary["complete"], summary["findings"]) == (3, True, [])
    assert (summary["command"], summary["precision"]) == (["/opt/my app"], 0)
    assert totals(summary) == [3, 456, 189_000, 224_000]
    assert [(host["name"], host["ranks"]) for host in summary["hosts"]] == [("node00", [0, 1]), ("node01", [2])]
    assert summary["elapsed_ns"] is summary["collective_share"] is summary["point_to_point"]["bytes"] is None


def test_the_late_rank_waited_least_and_is_not_blamed_for_the_barrier(folder):
    summary = report(folder)
    assert [rank["rank"] for rank in summary["late_ranks"]] == [2]
    assert [(rank["times_last"], rank["wait_caused_ns"], rank["wait_ns"]) for rank in summary["rank_details"]] == [
        (1, 7_000, 113_000), (0, 0, 103_000), (2, 196_000, 8_000)]


@pytest.mark.parametrize("duration, left_out, advised", [
    (300_000, [], ["late-ranks"]),
    (9_000_000, [], []),
    (300_000, ["execution"], []),
])
def test_advice_weighs_waiting_against_the_time_in_the_calls(tmp_path, duration, left_out, advised):
    slow = Communicator([0, 1, 2], {0: Call(SECOND, [duration] * 3, [200_000, 5, 200_000])})
    summary = report(without(tmp_path, *left_out, communicators=[slow]))
    assert [advice["kind"] for advice in summary["advice"]] == advised


def random_communicators(chance, world_size):
    communicators = []
    for index in range(chance.randint(1, 5)):
        ranks = chance.sample(range(world_size), chance.randint(1, world_size))

        def by_rank(value):
            return [value() for _ in ranks]

        def count():
            return chance.choice([0, 0, 0, 7, chance.randrange(10 ** chance.randint(1, 9))])

        def time():
            return chance.randrange(10 ** chance.randint(1, 8))

        patterns = [by_rank(lambda: by_rank(count)) for _ in range(2)] + [[by_rank(count)] * len(ranks)]
        numbers = sorted(chance.sample(range(index, 40, 5), chance.randint(1, 6)))
        communicators.append(Communicator(
            ranks, {number: Call(chance.choice(patterns), by_rank(time), by_rank(time)) for number in numbers}))
    return communicators


@pytest.mark.parametrize("seed", range(4))
def test_long_rows_of_counts_of_any_length(tmp_path, seed):
    chance = random.Random(seed)
    size = 90
    counts = [[0 if chance.random() < seed / 4 else chance.randrange(10 ** chance.randint(1, 11)) for _ in range(size)]
              for _ in range(size)]
    world = Communicator(list(range(size)), {0: Call(counts, [1] * size, [1] * size)})
    folder = write_folder(tmp_path / "wide", size, [world])
    send = folder / SEND
    send.write_text(re.sub(r"(?<=\d) (?=\d)", lambda _: chance.choice([" "] * 20 + ["  ", "\t"]), send.read_text()))
    assert summed_pairs(folder) == pairs_of([world])
    assert "count-mismatch" not in {finding["kind"] for finding in report(folder)["findings"]}


@pytest.mark.parametrize("seed", range(30))
def test_bytes_and_times_go_to_world_ranks(tmp_path, seed):
    chance = random.Random(seed)
    size = chance.randint(1, 14)
    communicators = random_communicators(chance, size)
    left_out = [[], ["send"], ["recv"]][seed % 3]
    folder = write_folder(tmp_path, size, communicators, set(KINDS) - set(left_out))

    assert summed_pairs(folder) == pairs_of(communicators)
    summary = report(folder)
    assert "count-mismatch" not in [finding["kind"] for finding in summary["findings"]]
    for details in summary["rank_details"]:
        rank = details["rank"]
        own = [(call.durations[member], call.waits[member]) for communicator in communicators
               for member, world_rank in enumerate(communicator.ranks) if world_rank == rank
               for call in communicator.calls.values()]
        expected = [host_of(rank), *(1000 * sum(times) for times in zip(*own))] if own else ["", None, None]
        assert [details["host"], details["time_ns"], details["wait_ns"]] == expected


@pytest.mark.parametrize("kinds, expected, note", [
    (["execution"], [3, 456, None, 224_000], "no execution times"),
    (["late_arrival"], [3, 456, 189_000, None], "no late-arrival times"),
    (["send", "recv"], [3, None, 189_000, 224_000], "no counts"),
    (["send"], [3, 456, 189_000, 224_000], "no send counts"),
    (["backtrace"], [3, 456, 189_000, 224_000], "no backtraces"),
    (["locations", "summary"], [3, 456, 189_000, 224_000], "read as MPI_COMM_WORLD of 3 ranks"),
    (["send", "recv", "execution", "late_arrival"], [3, None, None, None], "no counts"),
])
def test_what_is_missing_is_unknown_and_not_zero(tmp_path, kinds, expected, note):
    folder = without(tmp_path, *kinds)
    summary = report(folder)
    assert totals(summary) == expected
    assert summary["complete"] and note in notes(summary)
    assert (summary["hosts"] == []) == ("locations" in kinds)
    assert not re.search(r"\b0 s\b|(?<![.\d])0%|MPI_Alltoallv +3 +0 B", a2ascope("report", folder).stdout)
    a2ascope("export", folder, "--format", "csv", "-o", tmp_path / "tables")


def test_times_of_only_one_communicator(tmp_path):
    folder = write_folder(tmp_path, 3, [WORLD, PAIR])
    (folder / DURATIONS).unlink()
    summary = report(folder)
    assert [rank["time_ns"] for rank in summary["rank_details"]] == [None, 200_000, 100_000]
    assert [pattern["time_ns"] for pattern in summary["patterns"]] == [None, None, 300_000]
    assert "no execution times for 3 of 4 calls" in notes(summary)


@pytest.mark.parametrize("communicators", [[WORLD, PAIR], [Communicator([0, 2], PAIR.calls)]])
def test_world_ranks_are_never_guessed(tmp_path, communicators):
    message = refusal(without(tmp_path, "locations", communicators=communicators))
    assert f"{SEND}:6: no location file says which world ranks" in message


def test_a_reused_handle_leaves_out_the_communicator_that_no_file_describes(folder):
    with (folder / SEND).open("a") as out:
        out.write(count_block([3], [[1, 2], [3, 4]]))
    replace(folder / LOCATIONS, "Calls: 0-2", "Calls: 0-3")
    summary = report(folder)
    assert (totals(summary)[:2], summary["complete"]) == ([3, 456], False)
    assert re.search(f"1 of 4 calls are left out.*{SEND}:31", notes(summary))


def test_send_and_receive_files_that_disagree(folder):
    replace(folder / RECEIVE, "Rank(s) 1: 2 3 0", "Rank(s) 1: 9 3 0")
    (finding,) = report(folder)["findings"]
    assert (finding["kind"], finding["severity"]) == ("count-mismatch", "error")
    assert "rank 0 sent 8 bytes to rank 1, which expected 36 bytes" in finding["message"]
    assert summed_pairs(folder) == pairs_of([WORLD])


def test_sides_agree_in_bytes_whatever_their_datatypes(tmp_path):
    (tmp_path / SEND).write_text(count_block([0], [[2, 4], [6, 0]], type_size=4))
    (tmp_path / RECEIVE).write_text(count_block([0], [[1, 3], [2, 0]], type_size=8))
    assert {finding["kind"] for finding in report(tmp_path)["findings"]} == {"import"}


def test_per_call_count_files(tmp_path):
    folder = without(tmp_path, "send", "recv")
    for number, call in WORLD.calls.items():
        (folder / f"counts.rank0_call{number}.md").write_text(call_counts(call.counts, transposed(call.counts)))
    assert (summed_pairs(folder), report(folder)["findings"]) == (pairs_of([WORLD]), [])
    write_folder(folder, 3, [WORLD])
    assert summed_pairs(folder) == pairs_of([WORLD])
    replace(folder / "counts.rank0_call1.md", "5 0 16", "5 0 17")
    assert f"counts.rank0_call1.md:3: the counts differ from those at {SEND}:6" in refusal(folder)


@pytest.mark.parametrize("files", [
    {SEND: count_block([0], [[5]] * 3, 8, "Alltoall"), RECEIVE: count_block([0], [[10]] * 3, 4, "Alltoall")},
    {RECEIVE: count_block([0], [[10]] * 3, 4, "Alltoall")},
    {"counts.rank0_call0.md": call_counts([[10]] * 3, [[10]] * 3)},
])
def test_alltoall_has_one_count_for_a_row(tmp_path, files):
    for name, text in {**files, "alltoall_execution_times.rank0_comm0_job0.md": time_file({0: [1, 2, 3]})}.items():
        (tmp_path / name).write_text(text)
    summary = report(tmp_path)
    assert (summary["operations"][0]["name"], totals(summary)) == ("MPI_Alltoall", [1, 360, 6000, None])
    assert {finding["kind"] for finding in summary["findings"]} == {"import"}


def test_frames(folder):
    frames = ["/a (2)/lib.so(_ZN3fft4stepEi+0x1f) [0x7f0001f]", "./app(+0x136a) [0x55000136a]", "./app() [0x418031]",
              "./app(__grid_MOD_swap+0x2) [0x400002]", "[0x77]"]
    (folder / TRACE).write_text(backtrace_file(frames, 0, 0, [0, 1, 2]))
    (site,) = report(folder)["call_sites"]
    assert [(frame["module"], frame["function"], frame["offset"]) for frame in site["stack"]] == [
        ("/a (2)/lib.so", "fft::step(int)", 0x1f), ("./app", "", 0x136a), ("./app", "", 0x418031),
        ("./app", "grid::swap", 2), ("", "", 0x77)]
    assert "fft::step(int) (+0x1f, in lib.so)" in a2ascope("report", folder).stdout


def test_timings_of_several_jobs(tmp_path):
    folder = write_folder(tmp_path / "jobs", 3, [WORLD], job=99)
    (folder / DURATIONS.replace("job0", "job100")).write_text(time_file({call: [1, 1, 1] for call in range(3)}))
    latest = report(folder)
    assert (latest["job_id"], totals(latest)[2:]) == ("100", [9_000, 224_000])
    assert "execution times of jobs 99, 100" in notes(latest)
    a2ascope("import", folder, "--job", 99, "-o", tmp_path / "99.a2a")
    assert totals(report(tmp_path / "99.a2a"))[2:] == [189_000, 224_000]
    assert "no file is of job 7" in a2ascope("import", folder, "--job", 7, "-o", "-", succeeds=False).stderr


def test_calls_that_only_a_location_file_lists_are_a_loss(tmp_path):
    folder = without(tmp_path, "send", "recv", "late_arrival", "summary")
    (folder / DURATIONS).write_text(time_file({0: [1, 1, 1]}))
    summary = report(folder)
    assert (totals(summary)[0], summary["complete"]) == (1, False)
    assert "2 more calls have neither counts nor times" in notes(summary)


def test_the_world_is_not_assumed_against_a_cut_location_file(tmp_path):
    folder = without(tmp_path, "summary", communicators=[Communicator([0, 2, 4], WORLD.calls)], size=5)
    text = (folder / LOCATIONS).read_text()
    (folder / LOCATIONS).write_text(text[:text.index("0, 2, 4") + len("0, 2,")])
    assert "no location file says which world ranks" in refusal(folder)


def test_a_file_to_import_is_never_the_output(folder):
    counts = (folder / SEND).read_text()
    assert "one of the files" in a2ascope("import", folder, "--force", "-o", folder / SEND, succeeds=False).stderr
    assert (folder / SEND).read_text() == counts


def test_an_export_repeats_what_was_missing(tmp_path):
    a2ascope("import", without(tmp_path, "recv"), "-o", tmp_path / "p.a2a")
    assert "no receive counts" in a2ascope("export", tmp_path / "p.a2a", "--format", "mtx", "-o", "-").stderr


def test_a_killed_job(folder):
    for name in (LOCATIONS, TRACE):
        (folder / name).write_text("")
    (folder / WAITS).write_text(time_file({0: WORLD.calls[0].waits}))
    summary = report(folder)
    assert (summary["complete"], summary["hosts"], totals(summary)) == (False, [], [3, 456, 189_000, 94_000])
    assert all(text in notes(summary) for text in (LOCATIONS, TRACE, f"{WAITS} after call 0"))


@pytest.mark.parametrize("name", [SEND, RECEIVE, DURATIONS, LOCATIONS, TRACE])
def test_a_file_cut_anywhere_gives_no_wrong_figure(folder, name):
    text = (folder / name).read_text()
    for length in [*range(0, len(text), 7), *range(len(text) - 12, len(text))]:
        (folder / name).write_text(text[:length])
        summary = report(folder)
        calls, size, time_ns, wait_ns = totals(summary)
        assert (calls, size, wait_ns) == (3, 456, 224_000)
        assert time_ns in ([None, 60_000, 123_000, 189_000] if name == DURATIONS else [189_000])
        assert all(rank["host"] in ("", host_of(rank["rank"])) for rank in summary["rank_details"])
        assert summary["findings"] or text[:length].strip() == text.strip()


@pytest.mark.parametrize("change", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text,
    lambda text: text.replace("\n\n", "\n").replace(" \n", "\n").replace(", ", ","),
    lambda text: "\n" + text.replace("\n", "  \n\n\t").replace(": ", " :\t "),
    lambda text: re.sub(r"(?<=\d) (?=\d)", " \t", text),
    lambda text: re.sub(r"Rank|Call|DATA|Number", lambda word: word[0].swapcase(), text),
    lambda text: text.replace("0.000", "0,000"),
    lambda text: text.replace("calls - 2", "calls - 2 (the last)"),
], ids=["crlf", "bom", "tight", "loose", "tabs", "case", "decimal-comma", "remark"])
def test_spelling_does_not_matter(folder, change):
    expected = report(folder)
    for file in folder.iterdir():
        file.write_bytes(change(file.read_text()).encode())
    for name in ("heat-map-send.md", "alltoallv_heat-map.rank0-send.md", "stats-job0-rank0.md", f"{SEND}.bak"):
        (folder / name).write_text("not for import\n")
    assert report(folder) == expected


@pytest.mark.parametrize("name, old, new, message", [
    (SEND, "0 3 4 ", "0 3 ", ":11: the row has 2 counts for 3 ranks"),
    (SEND, "0 3 4 ", "0 -3 4 ", ":11: expected a count, but found '-3 4'"),
    (RECEIVE, "2 3 0 ", "2 3.5 0 ", ":11: expected a count, but found '3.5 0'"),
    (SEND, "0 3 4 ", f"0 {10 ** 30} 4 ", ":11: a count is too large"),
    (SEND, "Rank(s) 1:", "Rank(s) 0:", ":11: rank 0 has a second row"),
    (SEND, "Rank(s) 1:", "Rank(s) 1-3:", ":11: expected a rank of at most 2"),
    (SEND, "Rank(s) 1: 0 3 4 \n", "", ":12: the block has no row for rank 1"),
    (SEND, "2 calls", "3 calls", ":6: it says 3 calls, but lists 2"),
    (SEND, "calls - 2", "calls - 1", f":19: call 1 is also listed at {SEND}:6"),
    (SEND, "ranks: 3", "ranks: 4000000000", ":3: expected a number of ranks of at most 4194304"),
    (SEND, "1 calls - 2", "9000000000 calls - 2-9000000001", ":19: too many calls"),
    (DURATIONS, "VERSION: 9", "VERSION: 8", ":1: this is format version 8"),
    (DURATIONS, "0.000020\n", "", f":3: call 0 has 2 ranks here, but 3 at {SEND}:6"),
    (DURATIONS, "0.000020", "nan", ":5: expected a time"),
    (DURATIONS, "0.000020", "0.00002O", ":5: expected a time"),
    (WAITS, "Call 1", "Call 0", f":8: call 0 is also listed at {WAITS}:3"),
    (LOCATIONS, "ranks: 0-2", "ranks: 0, 1, 1", ":5: world rank 1 is listed twice"),
    (LOCATIONS, "ranks: 0-2", "ranks: 1, 0, 2", ":5: the first rank is 1, but the file's name says 0"),
    (LOCATIONS, "ranks: 0-2", "ranks: 0-1, 3", ":5: expected a world rank of at most 2"),
    (LOCATIONS, "100-102", "0-4000000000", ":6: the list is longer than the limit"),
])
def test_broken_files_are_named_with_line_and_cause(folder, tmp_path, name, old, new, message):
    replace(folder / name, old, new)
    assert name + message in a2ascope("import", folder, "-o", tmp_path / "out.a2a", succeeds=False).stderr
    assert list(tmp_path.iterdir()) == [folder]


def test_carriage_returns_alone_are_not_taken_for_a_cut(folder):
    (folder / SEND).write_bytes((folder / SEND).read_bytes().replace(b"\n", b"\r"))
    assert f"{SEND}:1: its lines end in a carriage return alone" in refusal(folder)


def test_folders_with_nothing_to_import(tmp_path):
    assert "has no file of collective_profiler's" in refusal(tmp_path)
    (tmp_path / SEND).write_text("")
    assert f"{SEND} is empty" in refusal(tmp_path)
    (tmp_path / SEND).write_text(count_block([0], [[1], [2]], operation="Allgatherv"))
    assert f"{SEND} is of MPI_Allgatherv" in refusal(tmp_path)


def test_an_existing_file_is_replaced_only_on_request(folder):
    profile = folder / "out.a2a"
    profile.write_text("precious")
    assert "--force" in a2ascope("import", folder, "-o", profile, succeeds=False).stderr
    assert profile.read_text() == "precious"
    a2ascope("import", folder, "-o", profile, "--force")
    assert report(profile) == report(folder)
