"""Each wrong argument, in each collective that has it. SYSTEM_TEST_EXHAUSTIVE=1 runs all rows of the tables."""

from typing import Callable, NamedTuple

import pytest

from checked import EXHAUSTIVE, IMPATIENT, LIBRARIES, WITHOUT_LEAKS, check, spread
from checked_script import (ALL_IN_PLACE, BLOCK_BYTES, COLLECTIVES, COUNT, FROM_ROOT, MOVERS, NEIGHBORHOOD, PAIRWISE,
                            REDUCTIONS, ROOTED, SITES_FILE, TO_ROOT, TWO_SIDED, WITH_DATA, Step, comms_of, forms_of,
                            function_name, having, ranks_past, scripted, without)

# One rank can see these on its own, so they have no other side.
LOCAL_KINDS = {"negative-count", "invalid-root", "invalid-handle", "uncommitted-datatype", "invalid-reduction",
               "null-buffer", "overlapping-receive", "aliased-buffers"}


class Mistake(NamedTuple):
    """The last rank makes it, unless `everyone` does. It is the root in the collectives of `as_root`."""

    kind: str
    names: list
    edit: Callable
    words: tuple = ()
    as_root: list = []
    everyone: bool = False
    on_intercomms: bool = True


def set_to(**values):
    return lambda call: vars(call).update(values)


def set_buffer(side, value):
    return lambda call: setattr(getattr(call, side), "buffer", value)


def set_first(side, array, value):
    def edit(call):
        getattr(getattr(call, side), array)[0] = value
    return edit


def grow_by(step):
    return lambda call: call.use(call.into.counts[0] + step, "MPI_INT")


def call_instead(name):
    return lambda call: setattr(call, "name", name)


def call_a_sibling(call):
    family = next(names for names in (NEIGHBORHOOD, REDUCTIONS[:2], REDUCTIONS[2:4], REDUCTIONS[4:], COLLECTIVES[:11])
                  if call.name in names)
    call.name = family[family.index(call.name) - 1]


def use_another_form(call):
    call.form = "nonblocking" if call.form.startswith("blocking") else "blocking"


def keep_the_total(call):
    call.out.counts[0] = call.into.counts[0] = COUNT - 1


def in_place_off_the_root(call):
    (call.into if call.name in FROM_ROOT else call.out).buffer = "MPI_IN_PLACE"


def overlap_by_extent(call):
    call.into.use(1, f"resized {BLOCK_BYTES - 4} contiguous 1 {COUNT} MPI_INT", BLOCK_BYTES - 4)


def overlap_between_gaps(call):
    """Blocks take every other int, and the second begins on the first one's second."""
    call.into.use(1, f"resized 4 vector {COUNT} 1 MPI_INT")
    call.into.offsets = [0, 2, *(2 * COUNT * slot for slot in range(2, call.into.slots))]


def alias_at(offset):
    return lambda call: setattr(call.into, "buffer", call.out.buffer + offset)


def reduce_floats_with(op):
    def edit(call):
        call.op = op
        call.retype("MPI_FLOAT")
    return edit


SENDS_ARRAYS, RECEIVES_ARRAYS = having("outv", "outw"), having("inv", "inw")
RECEIVES_BLOCKS = without(TWO_SIDED, *FROM_ROOT)
BOTH_BUFFERS = without(WITH_DATA, "Bcast")
UNCOMMITTED = "uncommitted contiguous 1 1 MPI_INT"

MISTAKES = {
    "another collective": Mistake("operation-mismatch", COLLECTIVES, call_a_sibling),
    "another form": Mistake("operation-mismatch", COLLECTIVES, use_another_form),
    **{name: Mistake("operation-mismatch", COLLECTIVES, call_instead(name))
       for name in ("Finalize", "Comm_dup", "Comm_split", "Comm_create")},
    "another root": Mistake("root-mismatch", ROOTED, set_to(root=1)),
    "another reduction": Mistake("reduction-mismatch", REDUCTIONS, set_to(op="MPI_MAX"), ("MPI_SUM", "MPI_MAX")),
    "an own reduction": Mistake("reduction-mismatch", REDUCTIONS, set_to(op="first"), ("MPI_SUM",)),
    "in place alone": Mistake("in-place-mismatch", ALL_IN_PLACE, set_buffer("out", "MPI_IN_PLACE"),
                              ("MPI_IN_PLACE",), on_intercomms=False),
    "in place off the root": Mistake("in-place-mismatch", TO_ROOT + FROM_ROOT, in_place_off_the_root,
                                     ("MPI_IN_PLACE",), on_intercomms=False),
    "a wider type": Mistake("type-mismatch", WITH_DATA, lambda call: call.retype("MPI_DOUBLE", 8),
                            ("MPI_INT", "MPI_DOUBLE")),
    "longer": Mistake("length-mismatch", WITH_DATA, grow_by(1)),
    "shorter": Mistake("length-mismatch", WITH_DATA, grow_by(-1)),
    "nothing": Mistake("length-mismatch", WITH_DATA, lambda call: call.use(0, "MPI_INT")),
    "one send longer": Mistake("length-mismatch", SENDS_ARRAYS, set_first("out", "counts", COUNT + 1), (), FROM_ROOT),
    "one send shorter": Mistake("length-mismatch", SENDS_ARRAYS, set_first("out", "counts", COUNT - 1), (), FROM_ROOT),
    "one receive shorter": Mistake("length-mismatch", RECEIVES_ARRAYS, set_first("into", "counts", COUNT - 1), (),
                                   TO_ROOT),
    "errors that cancel": Mistake("length-mismatch", without(SENDS_ARRAYS, "Scatterv"), keep_the_total),
    "packed but short": Mistake("length-mismatch", without(MOVERS, *PAIRWISE),
                                lambda call: call.use(BLOCK_BYTES - 4, "MPI_PACKED", 1)),
    "negative send count": Mistake("negative-count", TWO_SIDED, set_first("out", "counts", -3), ("-3",), FROM_ROOT),
    "negative receive count": Mistake("negative-count", WITH_DATA, set_first("into", "counts", -3), ("-3",), TO_ROOT),
    "root past the end": Mistake("invalid-root", ROOTED, lambda call: setattr(call, "root", call.ranks), everyone=True),
    "negative root": Mistake("invalid-root", ROOTED, set_to(root=-77), ("-77",), everyone=True),
    "null communicator": Mistake("invalid-handle", COLLECTIVES, set_to(comm="MPI_COMM_NULL")),
    "freed communicator": Mistake("invalid-handle", COLLECTIVES, set_to(comm="freed")),
    "null send type": Mistake("invalid-handle", TWO_SIDED, set_first("out", "types", "MPI_DATATYPE_NULL"), (),
                              FROM_ROOT),
    "null receive type": Mistake("invalid-handle", WITH_DATA, set_first("into", "types", "MPI_DATATYPE_NULL"), (),
                                 TO_ROOT),
    "freed type": Mistake("invalid-handle", WITH_DATA, set_first("into", "types", "freed"), (), TO_ROOT),
    "null operation": Mistake("invalid-handle", REDUCTIONS, set_to(op="MPI_OP_NULL")),
    "freed operation": Mistake("invalid-handle", REDUCTIONS, set_to(op="freed")),
    "uncommitted send type": Mistake("uncommitted-datatype", TWO_SIDED, set_first("out", "types", UNCOMMITTED), (),
                                     FROM_ROOT),
    "uncommitted everywhere": Mistake("uncommitted-datatype", WITH_DATA,
                                      lambda call: (set_to(op="first")(call), call.retype(UNCOMMITTED)), everyone=True),
    "bits of floats": Mistake("invalid-reduction", REDUCTIONS, reduce_floats_with("MPI_BAND"),
                              ("MPI_BAND", "MPI_FLOAT"), everyone=True),
    "location of floats": Mistake("invalid-reduction", REDUCTIONS, reduce_floats_with("MPI_MAXLOC"),
                                  ("MPI_MAXLOC", "MPI_FLOAT"), everyone=True),
    "one-sided reduction": Mistake("invalid-reduction", REDUCTIONS, set_to(op="MPI_REPLACE"), ("MPI_REPLACE",),
                                   everyone=True),
    "null send buffer": Mistake("null-buffer", BOTH_BUFFERS, set_buffer("out", "NULL"), (), FROM_ROOT),
    "null receive buffer": Mistake("null-buffer", WITH_DATA, set_buffer("into", "NULL"), (), TO_ROOT),
    "overlap by one": Mistake("overlapping-receive", RECEIVES_ARRAYS, set_first("into", "offsets", 1), (), TO_ROOT),
    "overlap by extent": Mistake("overlapping-receive", RECEIVES_BLOCKS, overlap_by_extent, (), TO_ROOT),
    "overlap between gaps": Mistake("overlapping-receive", RECEIVES_ARRAYS, overlap_between_gaps, (), TO_ROOT),
    "one buffer for both": Mistake("aliased-buffers", BOTH_BUFFERS, alias_at(0), (), ROOTED, on_intercomms=False),
    "buffers share an int": Mistake("aliased-buffers", BOTH_BUFFERS, alias_at(BLOCK_BYTES - 4), (), ROOTED,
                                    on_intercomms=False),
}


def comms_for(name, ranks, on_intercomms=True):
    wanted = ["world", "ring"] + ["inter"] * (on_intercomms and ranks > 2)
    return [comm for comm in comms_of(name) if comm in wanted]


def table(titles, rank_counts):
    return [(title, name, form, comm, ranks, library) for title in titles for name in MISTAKES[title].names
            for library in LIBRARIES for form in forms_of(library) for ranks in rank_counts
            for comm in comms_for(name, ranks, MISTAKES[title].on_intercomms)]


def assert_tells_what_differs(job, finding, step):
    if step.name in PAIRWISE:
        told = [sentence for sentence in step.true_complaints() if sentence in finding.text]
        assert told, (finding.text, step.true_complaints())
        job.assert_names(finding, words=told[:1])
    elif not step.name.startswith("Reduce_scatter"):  # Its count may fairly be one block's or the whole buffer's.
        sides = [call.into for call in step.calls]
        job.assert_names(finding, words=[f"{side.counts[0]} × {side.types[0]}" for side in sides if side.counts[0]])


def assert_mistake_is_found(mpi, title, name, form, comm, ranks):
    mistake, last = MISTAKES[title], ranks - 1
    step = Step(name, form, comm, ranks, root=last if name in mistake.as_root else 0)
    step.edited(mistake.edit, None if mistake.everyone else [last])
    wrong_call = step.calls[last]
    job = check(mpi, ranks, scripted(mpi, [step]), *IMPATIENT, *WITHOUT_LEAKS)

    finding = job.only(mistake.kind, *["deadlock"] * (title == "Finalize"))
    is_local = mistake.kind in LOCAL_KINDS or title == "in place off the root"
    job.assert_names(finding, [(SITES_FILE, wrong_call.line(mpi.name))], [] if mistake.everyone else [last],
                     [function_name(wrong_call.name, wrong_call.form), *mistake.words])
    assert finding.ranks and finding.ranks <= set(range(ranks + (mistake.kind == "invalid-root")))
    if not is_local:
        assert len(finding.ranks) > 1
        is_shown_at_its_wait = finding.kind == "deadlock" and not form.startswith("blocking")
        job.assert_names(finding, [] if is_shown_at_its_wait else step.places(mpi.name),
                         words=[function_name(name, form)])
    if mistake.kind in ("type-mismatch", "length-mismatch"):
        assert_tells_what_differs(job, finding, step)

    # Both libraries cope with a lone MPI_IN_PLACE in some collectives, so there the job may go on.
    if title != "in place alone":
        assert not job.finished and not job.profile.report["complete"]
        if is_local and not mistake.everyone:
            assert last not in ranks_past(0)
        elif form.startswith("blocking") and wrong_call.form == form and not is_local:
            assert ranks_past(0) == set()


@pytest.mark.parametrize("title, name, form, comm, ranks, library", spread(table(MISTAKES, [2, 3])))
def test_a_mistake_stops_the_job(library_named, title, name, form, comm, ranks, library):
    assert_mistake_is_found(library_named(library), title, name, form, comm, ranks)


@pytest.mark.parametrize("title, name, form, comm, ranks, library", spread(
    table(MISTAKES if EXHAUSTIVE else ["another collective", "one send shorter", "null receive buffer"], [5]), seed=1))
def test_a_mistake_on_another_node(library_named, start_cluster, title, name, form, comm, ranks, library):
    assert_mistake_is_found(start_cluster(library_named(library)), title, name, form, comm, ranks)


def assert_floats_for_ints_go_on(mpi, comm, ranks, forms):
    """One job with the mistake in every collective and form. `comm` is for all but the neighbourhood ones."""
    steps = [Step(name, form, "ring" if name in NEIGHBORHOOD else comm, ranks)
             .edited(lambda call: call.retype("MPI_FLOAT"), [ranks - 1])
             for name in WITH_DATA if name in NEIGHBORHOOD or comm in comms_of(name) for form in forms]
    job = check(mpi, ranks, scripted(mpi, steps))

    assert job.finished and job.profile.report["complete"] and job.result.status != 0
    assert [finding.kind for finding in job.findings] == ["type-mismatch"] * len(steps), job.result.stderr
    for step in steps:
        finding = job.at((SITES_FILE, step.calls[-1].line(mpi.name)))
        job.assert_names(finding, step.places(mpi.name), [ranks - 1],
                         [function_name(step.name, step.form), "MPI_INT", "MPI_FLOAT"])
        assert_tells_what_differs(job, finding, step)


@pytest.mark.parametrize("library, comm, ranks", [
    ("openmpi", "world", 3), ("openmpi", "inter", 5), ("mpich", "world", 2), ("mpich", "inter", 2),
    *[("openmpi", "world", 2), ("mpich", "world", 3), ("mpich", "inter", 3)] * EXHAUSTIVE])
def test_equal_bytes_of_another_type_go_on(library_named, library, comm, ranks):
    assert_floats_for_ints_go_on(library_named(library), comm, ranks, forms_of(library))


def test_equal_bytes_of_another_type_across_nodes(cluster):
    is_quick = EXHAUSTIVE or cluster.name == "openmpi"
    assert_floats_for_ints_go_on(cluster, "world", 5 if is_quick else 2, forms_of(cluster.name)[:3])


def test_one_wrong_type_among_an_alltoallws_is_found(mpi):
    """Each rank sends and expects as many of each type as it should: only the pairs are wrong."""
    def exchange_two_types(call):
        call.out.types = ["MPI_INT", "MPI_FLOAT"] * (call.out.slots // 2)
        call.into.types = call.out.types if call.form != "blocking" else call.out.types[::-1]

    # What is right on a grid is wrong in a graph with repeated edges, and the other way round.
    steps = [Step(name, form, comm, 2).edited(exchange_two_types) for name, form, comm in [
        ("Alltoallw", "nonblocking", "world"), ("Neighbor_alltoallw", "blocking", "graph"),
        ("Neighbor_alltoallw", "nonblocking", "grid")]]
    job = check(mpi, 2, scripted(mpi, steps))
    assert [finding.kind for finding in job.findings] == ["type-mismatch"] * len(steps), job.result.stderr
    for step in steps:
        [place] = step.places(mpi.name)
        job.assert_names(job.at(place), words=["40 × MPI_INT", "40 × MPI_FLOAT"])
