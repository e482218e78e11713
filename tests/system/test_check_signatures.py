"""Random nested datatypes match exactly when their flattened signatures are equal."""

import random

import pytest

from checked import EXHAUSTIVE, check
from checked_script import SITES_FILE, SPARE_SITES, Step, constructors_of, scripted

SAME_SIZE = [["MPI_CHAR", "MPI_BYTE"], ["MPI_INT", "MPI_UNSIGNED", "MPI_FLOAT"], ["MPI_DOUBLE", "MPI_INT64_T"]]
ELEMENTS = [element for group in SAME_SIZE for element in group]
PAIRS = {("MPI_INT", "MPI_INT"): "MPI_2INT", ("MPI_FLOAT", "MPI_INT"): "MPI_FLOAT_INT",
         ("MPI_DOUBLE", "MPI_INT"): "MPI_DOUBLE_INT"}
EMPTY_BLOCKS = [(0, "MPI_DOUBLE"), (3, "contiguous 0 0 MPI_CHAR")]
RECEIVE_START = 1 << 20
SEEDS = range(20 if EXHAUSTIVE else 1)


def random_signature(chance, depth=3):
    """Repetitions inside repetitions, so that there are many ways to build it."""
    if depth == 0:
        return list(chance.choice([*PAIRS, *zip(ELEMENTS)]))
    parts = [random_signature(chance, chance.randrange(depth)) for _ in range(chance.randint(1, 2))]
    return sum(parts, []) * chance.randint(1, 4)


class Builder:
    """Builds a signature in another random way each time."""

    def __init__(self, chance, library):
        self.chance, self.constructors = chance, constructors_of(library)

    def divisor_of(self, number):
        return self.chance.choice([divisor for divisor in range(1, number + 1) if number % divisor == 0])

    def block(self, signature):
        """A count and a datatype."""
        length = len(signature)
        period = next(period for period in range(1, length + 1) if signature[:period] * (length // period) == signature)
        count = self.divisor_of(length // period)
        return count, self.datatype(signature[:length // count])

    def datatype(self, signature):
        draw = self.chance.random()
        if draw < 0.05:
            return f"dup {self.datatype(signature)}"
        if draw < 0.9 and len(signature) == 1:
            return signature[0]
        if draw < 0.6 and tuple(signature) in PAIRS:
            return PAIRS[tuple(signature)]
        if len(signature) == 1 or self.chance.random() < 0.4:
            count, inner = self.block(signature)
            blocks = self.divisor_of(count)
            # Gaps add to the extent at every level, so a lone copy gets none.
            constructor = self.chance.choice(self.constructors) if count > 1 else "contiguous"
            return f"{constructor} {blocks} {count // blocks} {inner}"
        cut = self.chance.randrange(1, len(signature))
        parts = [self.block(signature[:cut]), self.block(signature[cut:])]
        if self.chance.random() < 0.2:
            parts.insert(self.chance.randint(0, 2), self.chance.choice(EMPTY_BLOCKS))
        return f"struct {len(parts)} " + " ".join(f"{count} {datatype}" for count, datatype in parts)


def with_equal_bytes(chance, signature):
    """The same, or with one element changed, two exchanged, or all moved round by one."""
    other = list(signature)
    here, there = chance.randrange(len(other)), chance.randrange(len(other))
    change = chance.choice(["none", "none", "one", "two", "all"])
    if change == "one":
        other[here] = chance.choice(next(group for group in SAME_SIZE if other[here] in group))
    elif change == "two":
        other[here], other[there] = other[there], other[here]
    elif change == "all":
        other.append(other.pop(0))
    return other


def one_message(builder, number, sent, expected):
    """An Alltoallw on a line of its own, in which only rank 0 sends, and only to rank 1."""
    step = Step("Alltoallw", "blocking", "world", 2)
    for call in step.calls:
        call.copy, call.into.buffer = 2 + number, RECEIVE_START
        call.use(0, "MPI_INT")
    out, into = step.calls[0].out, step.calls[1].into
    out.counts[1], out.types[1] = builder.block(sent)
    into.counts[0], into.types[0] = builder.block(expected)
    return step


@pytest.mark.parametrize("seed", SEEDS)
def test_signatures_of_equal_bytes(mpi, seed):
    chance = random.Random(f"{mpi.name} {seed}")
    builder = Builder(chance, mpi.name)
    signatures = [random_signature(chance) for _ in range(SPARE_SITES)]
    pairs = [(signature, with_equal_bytes(chance, signature)) for signature in signatures]
    steps = [one_message(builder, number, *pair) for number, pair in enumerate(pairs)]
    first_differences = {
        (SITES_FILE, step.calls[0].line(mpi.name)): next(both for both in zip(*pair) if both[0] != both[1])
        for step, pair in zip(steps, pairs) if pair[0] != pair[1]}
    assert SPARE_SITES / 5 < len(first_differences) < SPARE_SITES * 4 / 5

    job = check(mpi, 2, scripted(mpi, steps))
    assert job.finished, job.result.stderr[-4000:]
    assert sorted(finding.places[0] for finding in job.findings) == sorted(first_differences)
    for place, elements in first_differences.items():
        assert job.at(place).kind == "type-mismatch"
        job.assert_names(job.at(place), [place], [0, 1], elements)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_signature_that_is_the_start_of_the_other(mpi, seed):
    chance = random.Random(f"{mpi.name} {seed}")
    signature = random_signature(chance) * 2
    pair = chance.sample([signature, signature[:chance.randrange(1, len(signature))]], 2)
    step = one_message(Builder(chance, mpi.name), 0, *pair)
    job = check(mpi, 2, scripted(mpi, [step]))
    job.assert_names(job.only("length-mismatch"), step.places(mpi.name), [0, 1])
