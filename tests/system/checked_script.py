"""Describing each rank's arguments to any collective, for programs/check_script.c to pass them."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from harness import settings

# In the arguments, `out` and `in` are a count and a type for all peers; `v` and `w` mark those that are arrays.
ARGUMENTS = {
    "Barrier": "", "Bcast": "in root", "Gather": "out in root", "Gatherv": "out inv root", "Scatter": "out in root",
    "Scatterv": "outv in root", "Allgather": "out in", "Allgatherv": "out inv", "Alltoall": "out in",
    "Alltoallv": "outv inv", "Alltoallw": "outw inw", "Reduce": "reduce root", "Allreduce": "reduce",
    "Reduce_scatter": "reducev", "Reduce_scatter_block": "reduce", "Scan": "reduce", "Exscan": "reduce",
    "Neighbor_allgather": "out in", "Neighbor_allgatherv": "out inv", "Neighbor_alltoall": "out in",
    "Neighbor_alltoallv": "outv inv", "Neighbor_alltoallw": "outw inw",
}
OTHER_CALLS = {
    "Comm_dup": "c->comm, &made",
    "Comm_split": "c->comm, 0, 0, &made",
    "Comm_create": "c->comm, MPI_GROUP_EMPTY, &made",
    "Finalize": "",
}


def having(*words):
    return [name for name, arguments in ARGUMENTS.items() if set(words) & set(arguments.split())]


def without(names, *unwanted):
    return [name for name in names if name not in unwanted]


COLLECTIVES = list(ARGUMENTS)
WITH_DATA = without(COLLECTIVES, "Barrier")
ROOTED = having("root")
REDUCTIONS = having("reduce", "reducev")
MOVERS = without(WITH_DATA, *REDUCTIONS)
TWO_SIDED = without(MOVERS, "Bcast")
NEIGHBORHOOD = [name for name in COLLECTIVES if name.startswith("Neighbor")]
PAIRWISE = list(dict.fromkeys(having("outv", "inv", "outw") + NEIGHBORHOOD))
TO_ROOT = ["Gather", "Gatherv", "Reduce"]
FROM_ROOT = ["Scatter", "Scatterv"]
ALL_IN_PLACE = ["Allgather", "Allgatherv", "Alltoall", "Alltoallv", "Alltoallw", "Allreduce", "Reduce_scatter_block"]

FORMS = ["blocking", "nonblocking", "persistent"]
TOPOLOGIES = ["ring", "double-ring", "grid", "line", "graph"]
CONSTRUCTORS = ["contiguous", "vector", "hvector", "indexed", "hindexed", "indexed_block", "hindexed_block",
                "subarray", "darray"]

COUNT = 40
BLOCK_BYTES = 4 * COUNT
OUT_START, IN_START = 16 << 10, 32 << 10
SPARE_SITES = 160
SITES_FILE = "sites.c"


def forms_of(library):
    """Of the two libraries, only MPICH has MPI 4's large counts."""
    return FORMS + [f"{form}_c" for form in FORMS if library == "mpich"]


def constructors_of(library):
    return CONSTRUCTORS + (["contiguous_c", "vector_c", "struct_c"] if library == "mpich" else [])


def comms_of(name):
    return TOPOLOGIES if name in NEIGHBORHOOD else ["world"] if name in ("Scan", "Exscan") else ["world", "inter"]


def function_name(name, form):
    """Without the `_c` of large counts, or the `MPIX` of Open MPI 4's persistent collectives."""
    if name in OTHER_CALLS or form.startswith("blocking"):
        return f"MPI_{name}"
    return f"MPI_I{name.lower()}" if form.startswith("nonblocking") else f"_{name}_init"


def _statement(name, form):
    if name in OTHER_CALLS:
        return f"MPI_{name}({OTHER_CALLS[name]})"
    large = "large_" if form.endswith("_c") and name != "Barrier" else ""
    offsets = "large_offsets" if large or name == "Neighbor_alltoallw" else "offsets"
    fields = {"root": "root", "reduce": "out.data in.data in.count in.type op",
              "reducev": f"out.data in.data in.{large}counts in.type op"}
    for side in ("out", "in"):
        fields[side] = f"{side}.data {side}.count {side}.type"
        fields[side + "v"] = f"{side}.data {side}.{large}counts {side}.{offsets} {side}.type"
        fields[side + "w"] = fields[side + "v"] + "s"
    arguments = [f"c->{field}" for word in ARGUMENTS[name].split() for field in fields[word].split()] + ["c->comm"]
    function = function_name(name, form)
    if form.startswith("persistent"):
        function = f"MPI{function}" if large else f"PERSISTENT({name})"
        arguments.append("MPI_INFO_NULL")
    if not form.startswith("blocking"):
        arguments.append("&c->request")
    return f"{function}{'_c' if large else ''}({', '.join(arguments)})"


def _sites(library):
    """Each call gets two lines, so that the two sides of a mismatch differ. A finding is printed once for a line."""
    return ([(name, form, copy) for name in [*COLLECTIVES, *OTHER_CALLS] for form in forms_of(library)
             for copy in (0, 1)] + [("Alltoallw", "blocking", 2 + copy) for copy in range(SPARE_SITES)])


SITES = {library: {site: line for line, site in enumerate(_sites(library), 4)} for library in ("openmpi", "mpich")}


def _build(mpi):
    lines = ['#include "check_script.h"', '#include "forms.h"',
             "void call_at_site(int site, Call* c) { MPI_Comm made; switch (site) {",
             *(f"case {line}: {_statement(name, form)}; break;" for (name, form, _), line in SITES[mpi.name].items()),
             "} }\n"]
    text = "\n".join(lines)
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    source = settings.BUILD / "tests" / "system" / "programs" / digest / SITES_FILE
    if not source.exists():
        source.parent.mkdir(parents=True, exist_ok=True)
        unfinished = source.with_name(f"unfinished.{os.getpid()}")
        unfinished.write_text(text)
        unfinished.replace(source)
    # Not optimised, or equal calls would be merged into one.
    return mpi.build("check_script.c", "-O0", f"-I{settings.PROGRAMS}", source)


def halves(ranks):
    """The groups of the intercommunicator."""
    return range((ranks + 1) // 2), range((ranks + 1) // 2, ranks)


class Side:
    """A buffer (an offset into the program's memory, or a name), and for each peer a count, an offset and a type."""

    def __init__(self, buffer, slots, count):
        self.buffer = buffer
        self.slots = slots
        self.use(count, "MPI_INT")

    def use(self, count, datatype, extent=4):
        """Equal blocks, end to end. Offsets are in extents; `extent` turns them into Alltoallw's bytes."""
        self.counts = [count] * self.slots
        self.offsets = [slot * count for slot in range(self.slots)]
        self.types = [datatype] * self.slots
        self.extent = extent

    def ignore(self, buffer="NULL"):
        """Null arrays, a negative count and a null datatype."""
        self.buffer, self.counts = buffer, []

    def words(self, unit):
        blocks = (f"{count} {offset * unit} {datatype}"
                  for count, offset, datatype in zip(self.counts, self.offsets, self.types))
        return " ".join([str(self.buffer), str(len(self.counts)), *blocks])


class Call:
    """One rank's arguments: legal until a test edits them. Bcast and reductions use `into`'s count and type."""

    def __init__(self, step, rank):
        self.name, self.form, self.rank, self.ranks = step.name, step.form, rank, step.ranks
        self.copy, self.op, self.comm, self.root = 0, "MPI_SUM", "current", step.root
        self.is_root = rank == step.root
        self.is_last = rank == step.ranks - 1
        count = COUNT
        slots = {"world": step.ranks, "grid": 6, "graph": 2 * (step.ranks - 1)}.get(step.comm, 2)
        if step.comm == "inter":
            local, remote = sorted(halves(step.ranks), key=lambda group: rank not in group)
            slots = len(remote)
            self.root = (remote.index(step.root) if step.root in remote
                         else "MPI_ROOT" if self.is_root else "MPI_PROC_NULL")
            if step.name.startswith("Reduce_scatter"):
                slots, count = len(local), COUNT * len(remote)
        self.out, self.into = Side(OUT_START, slots, count), Side(IN_START, slots, count)

    def use(self, count, datatype, extent=4):
        for side in (self.out, self.into):
            side.use(count, datatype, extent)

    def retype(self, datatype, extent=4):
        self.use(self.into.counts[0], datatype, extent)

    def line(self, library):
        return SITES[library][self.name, self.form, self.copy]

    def words(self, library):
        sides = [side.words(side.extent if self.name.endswith("w") else 1) for side in (self.out, self.into)]
        form = 0 if self.name in OTHER_CALLS else FORMS.index(self.form.removesuffix("_c"))
        return f"call {self.line(library)} {form} {self.root} {' '.join(sides)} {self.op} {self.comm}"


@dataclass
class Step:
    """One collective, with a call for each rank. `root` is a world rank."""

    name: str
    form: str
    comm: str
    ranks: int
    root: int = 0

    def __post_init__(self):
        self.calls = [Call(self, rank) for rank in range(self.ranks)]

    def edited(self, edit, ranks=None):
        """The edited ranks call from a line of their own."""
        for call in self.calls if ranks is None else [self.calls[rank] for rank in ranks]:
            call.copy = 1
            edit(call)
        return self

    def places(self, library):
        return {(SITES_FILE, call.line(library)) for call in self.calls}

    def _edges(self):
        """(sender, its slot, receiver, its slot)."""
        everyone = range(self.ranks)
        if self.comm == "ring":
            return [(rank, slot, (rank + step) % self.ranks, slot) for rank in everyone
                    for slot, step in enumerate((1, -1))]
        low, high = halves(self.ranks)
        directions = {"world": [(everyone, everyone)], "inter": [(low, high), (high, low)]}[self.comm]
        return [(sender, receivers.index(receiver), receiver, senders.index(sender))
                for senders, receivers in directions for sender in senders for receiver in receivers
                if (self.name not in TO_ROOT or receiver == self.root)
                and (self.name not in FROM_ROOT or sender == self.root)]

    def true_complaints(self):
        """A sentence for each pair that disagrees, where all types are predefined."""
        def block(side, shape, slot):
            return f"{side.counts[slot if shape[-1] in 'vw' else 0]} × {side.types[slot if shape[-1] == 'w' else 0]}"

        out_shape, in_shape = ARGUMENTS[self.name].split()[:2]
        pairs = ((sender, block(self.calls[sender].out, out_shape, out_slot),
                  receiver, block(self.calls[receiver].into, in_shape, in_slot))
                 for sender, out_slot, receiver, in_slot in self._edges())
        return [f"rank {sender} sends {sent} to rank {receiver}, which expects {expected}"
                for sender, sent, receiver, expected in pairs if sent != expected]


def scripted(mpi, steps):
    """Writes the scripts into the current folder, and returns the command that follows them."""
    for rank in range(steps[0].ranks):
        lines, comm = [], "world"
        for step in steps:
            if step.comm != comm:
                comm = step.comm
                lines.append(f"on {comm}")
            lines.append(step.calls[rank].words(mpi.name))
        Path(f"script.{rank}").write_text("\n".join(lines))
    return [_build(mpi), "script"]


def ranks_past(step_number):
    """The ranks that came back from this step."""
    rows = (map(int, line.split()) for line in Path("progress").read_text().splitlines())
    return {rank for step, rank in rows if step == step_number}
