"""What the test programs are known to do, as formulas."""

from typing import NamedTuple, Optional

INT = 4
DOUBLE = 8
FORMS = ("blocking", "nonblocking", "persistent")


class Call(NamedTuple):
    operation: str
    ranks: tuple
    bytes: int
    cells: Optional[tuple] = None  # ((sender, receiver), bytes) for the non-zeros, in the all-to-all family only.


def block_length(sender, receiver, salt):
    """As in programs/common.c."""
    return 0 if (sender + 2 * receiver) % 5 == 4 else salt + 3 * sender + receiver


def all_pairs(ranks):
    return [(sender, receiver) for sender in ranks for receiver in ranks]


def pairs_between(side, other_side):
    return [pair for one in side for other in other_side for pair in ((one, other), (other, one))]


def all_to_all(operation, ranks, block_bytes, pairs=None):
    """`block_bytes` is a number or a function of sender and receiver. A pair that is listed twice counts twice."""
    matrix = {}
    for pair in all_pairs(ranks) if pairs is None else pairs:
        matrix[pair] = matrix.get(pair, 0) + (block_bytes(*pair) if callable(block_bytes) else block_bytes)
    cells = tuple(sorted(cell for cell in matrix.items() if cell[1]))
    return Call(operation, tuple(sorted(ranks)), sum(matrix.values()), cells)


def exchange(ranks, salt, operation="MPI_Alltoallv", pairs=None):
    """The exchange of programs/common.c."""
    return all_to_all(operation, ranks, lambda sender, receiver: INT * block_length(sender, receiver, salt), pairs)


def collective(operation, ranks, total_bytes):
    return Call(operation, tuple(sorted(ranks)), total_bytes)


def in_form(call, form):
    """What CALL in programs/forms.h makes of a blocking call."""
    if form == "nonblocking":
        return [call._replace(operation="MPI_I" + call.operation[len("MPI_"):].lower())]
    if form == "persistent":
        return [call._replace(operation=call.operation + "_init")] * 2
    return [call]


def only_from(senders, call):
    """The call as it is known when only these ranks recorded it."""
    cells = tuple(cell for cell in call.cells if cell[0][0] in senders)
    return call._replace(bytes=sum(size for _, size in cells), cells=cells)


def summed(calls):
    total = {}
    for call in calls:
        for pair, size in call.cells or ():
            total[pair] = total.get(pair, 0) + size
    return total
