"""`a2ascope explain`, by what it prints."""

import json

import pytest


@pytest.fixture
def explain(a2ascope):
    def run(algorithm, ranks, *options):
        return json.loads(a2ascope("explain", "--algorithm", algorithm, "--ranks", ranks, "--json", *options).stdout)
    return run


@pytest.mark.parametrize("algorithm, ranks, steps, blocks", [
    ("radix:8", 64, 14, 112), ("Bruck", 64, 6, 192), ("radix:4", 64, 9, 144), ("radix:100", 64, 63, 63),
    ("SPREAD-OUT", 5, 4, 4), ("pairwise", 6, 5, 5), ("sparse", 9, 8, 8), ("bruck", 1, 0, 0), ("bruck", "010", 4, 15),
    ("radix:128", 16384, 254, 32512), ("shared", 128, 3, 96), ("shared", 8, 0, 0)])
def test_steps_and_blocks(explain, algorithm, ranks, steps, blocks):
    answer = explain(algorithm, ranks)
    assert (answer["steps"], answer["blocks_per_rank"]) == (steps, blocks)


@pytest.mark.parametrize("algorithm, ranks", [("bruck", 11), ("radix:3", 10), ("pairwise", 4)])
def test_the_printed_schedule_is_an_all_to_all(explain, algorithm, ranks):
    schedules = [explain(algorithm, ranks, "--rank", rank)["schedule"] for rank in range(ranks)]
    memory = [{("send", to): (rank, to) for to in range(ranks) if to != rank} for rank in range(ranks)]
    for steps in zip(*schedules):
        messages = {(rank, step["send_to"]): [memory[rank].pop(tuple(block["from"])) for block in step["blocks"]]
                    for rank, step in enumerate(steps)}
        for rank, step in enumerate(steps):
            for block, content in zip(step["blocks"], messages[step["receive_from"], rank]):
                memory[rank][tuple(block["to"])] = content
    assert memory == [{("receive", origin): (origin, rank) for origin in range(ranks) if origin != rank}
                      for rank in range(ranks)]


def test_text_follows_a_rank_and_a_block(a2ascope):
    text = a2ascope("explain", "--algorithm", "bruck", "--ranks", 8, "--rank", 3, "--block", "6:3").stdout
    for line in ["3, in 3 rounds", "12 blocks in 3 messages", "It must go 5 ranks ahead, which is 101 in base 2.",
                 "Step 1 takes it from rank 6 to rank 7.", "Step 3 takes it from rank 7 to rank 3.",
                 "Rank 3 sends to rank 5: 3>5 2>5 3>1 2>1", "A model, not a measurement"]:
        assert line in text
    assert "Step 2 takes" not in text


def test_alltoallv_sends_sizes_where_blocks_travel_on(explain):
    assert [step["sends_sizes"] for step in explain("bruck", 8, "--alltoallv")["schedule"]] == [True, True, False]


@pytest.mark.parametrize("latency, bandwidth", [("10us", "1GB/s"), ("0.01 ms", "8Gbit/s"), ("10µs", "8Gb/s")])
def test_the_model_takes_the_given_speeds(explain, latency, bandwidth):
    answer = explain("pairwise", 5, "--latency", latency, "--bandwidth", bandwidth, "--overhead", "0ns",
                     "--bytes", "2kB")
    assert {each["algorithm"]: each["time_ns"] for each in answer["predictions"]}["pairwise"] == 4 * (10_000 + 2000)


def test_auto_shows_its_choice_for_the_size(explain):
    large = explain("auto", 256, "--bytes", "1MiB")
    assert (large["shown"], large["steps"]) == ("library", None)
    assert large["choices"][-1] == {"up_to_block_bytes": None, "algorithm": "library"}
    assert explain("auto", 256, "--bytes", 8)["shown"] == "shared"


@pytest.mark.parametrize("options, complaint", [
    ("--algorithm ring --ranks 4", "'ring' is not an algorithm; choose auto, spread-out"),
    ("--algorithm radix:1 --ranks 4", "from 2 up"),
    ("--algorithm bruck --ranks 0", "from 1 to 65536"),
    ("--algorithm bruck --ranks 65537", "from 1 to 65536"),
    ("--algorithm bruck --ranks 4 --block 1", "as in 3:5"),
    ("--algorithm bruck --ranks 4 --latency 2", "with its unit"),
    ("--algorithm bruck --ranks 4 --bandwidth 12.5", "such as 12.5GB/s")])
def test_bad_values_are_refused(a2ascope, options, complaint):
    result = a2ascope("explain", *options.split(), status=105)
    assert complaint in result.stderr and result.stdout == ""


@pytest.mark.parametrize("options, complaint", [
    ("--algorithm bruck --ranks 4 --rank 4", "the ranks are 0 to 3"),
    ("--algorithm shared --ranks 4 --rank 1", "through a node's memory")])
def test_bad_questions_are_refused(a2ascope, options, complaint):
    result = a2ascope("explain", *options.split(), status=1)
    assert complaint in result.stderr and result.stdout == ""
