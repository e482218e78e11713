"""Scripts for programs/scripted.c, with the calls that they stand for."""

from pathlib import Path

from .expected import FORMS, all_to_all, in_form

KINDS = {"MPI_Alltoall": "a", "MPI_Alltoallv": "v", "MPI_Alltoallw": "w"}


class Script:
    def __init__(self):
        self.calls = []
        self.members = {}
        self._lines = []

    def communicator(self, slot, members):
        """Frees the slot's communicator and makes one of these world ranks, in this order."""
        self.members[slot] = list(members)
        self._lines.append(["c", slot, len(members), *members])

    def call(self, slot, counts, operation="MPI_Alltoallv", form="blocking", item_bytes=1):
        """`counts[i][j]` items go from the communicator's rank i to its rank j."""
        self._lines.append([KINDS[operation], slot, FORMS.index(form), item_bytes, *sum(counts, [])])
        position = self.members[slot].index
        self.calls += in_form(all_to_all(operation, self.members[slot],
                                         lambda one, other: item_bytes * counts[position(one)][position(other)]), form)

    def record(self, mpi, ranks):
        Path("script").write_text("".join(" ".join(map(str, line)) + "\n" for line in self._lines))
        return mpi.record(ranks, [mpi.build("scripted.c"), "script"])
