"""Legal programs get no finding from --check, and keep their results and their profile."""

from dataclasses import replace
from pathlib import Path

import pytest

from checked import (EXHAUSTIVE, IMPATIENT, LIBRARIES, WITHOUT_LEAKS, CheckedJob, assert_unchanged_by_checking, check,
                     spread)
from checked_script import (ALL_IN_PLACE, BLOCK_BYTES, COLLECTIVES, COUNT, FROM_ROOT, MOVERS, NEIGHBORHOOD, REDUCTIONS,
                            ROOTED, TO_ROOT, TOPOLOGIES, TWO_SIDED, WITH_DATA, Step, comms_of, constructors_of,
                            forms_of, having, scripted, without)
from harness.profile import under_tool
from harness.sources import marked_line
from harness.timing import assert_true_times


def last_rank_uses(count, datatype, extent=4):
    return lambda call: call.is_last and call.use(count, datatype, extent)


def pair_type_against_members(call):
    call.use(5, "struct 2 1 MPI_DOUBLE 1 MPI_INT" if call.is_last else "MPI_DOUBLE_INT", 16)


def nothing_of_any_type(call):
    call.use(0, "MPI_DOUBLE" if call.is_last else "MPI_INT")


def nothing_from_nowhere(call):
    call.use(0, "MPI_INT")
    call.out.buffer = "NULL"
    if call.name in MOVERS:
        call.into.buffer = "NULL"


def empty_types(call):
    call.use(1 + call.rank, f"contiguous 0 0 {'MPI_DOUBLE' if call.is_last else 'MPI_INT'}")


def rubbish_where_ignored(call):
    if call.name == "Exscan":
        call.into.buffer = "NULL" if call.rank == 0 else call.into.buffer
        return
    at_root, elsewhere = (call.into, call.out) if call.name in TO_ROOT else (call.out, call.into)
    unused = [] if call.is_root else [at_root]
    if call.root in ("MPI_ROOT", "MPI_PROC_NULL"):
        unused.append(elsewhere)
    for side in unused:
        if call.name == "Reduce":
            side.buffer = "NULL"
        else:
            side.ignore()


def in_place(call):
    if call.is_root or call.name not in ROOTED:
        (call.into if call.name in FROM_ROOT else call.out).ignore("MPI_IN_PLACE")


def at_absolute_addresses(call):
    for side in (call.out, call.into):
        side.use(1, f"absolute {side.buffer} contiguous 1 {COUNT} MPI_INT", BLOCK_BYTES)
        side.buffer = "NULL"


def negative_offsets(call):
    for side in (call.out, call.into):
        side.offsets = [-COUNT - offset for offset in side.offsets]


def blocks_as_columns(call):
    call.into.use(1, f"resized 4 contiguous 1 {COUNT} resized {4 * call.into.slots} MPI_INT")


def buffers_interleaved(call):
    call.use(COUNT, "resized 8 MPI_INT", 8)
    call.into.buffer = call.out.buffer + 4


def buffers_touching(call):
    sends_blocks = "alltoall" in call.name.lower() or "scatter" in call.name.lower()
    call.into.buffer = call.out.buffer + BLOCK_BYTES * (call.out.slots if sends_blocks else 1)


def one_block_for_all(call):
    call.out.offsets = [0] * call.out.slots


def empty_block_inside_another(call):
    """Rank 0 contributes nothing."""
    call.into.counts[0], call.into.offsets[0] = 0, COUNT + 1
    if call.rank == 0:
        call.out.use(0, "MPI_INT")


def own_operations(call):
    call.op = "second" if call.is_last else "first"


def own_operation_on_derived_type(call):
    own_operations(call)
    call.use(call.into.counts[0] // 4, "contiguous 1 4 MPI_INT")


def directions_differ(call):
    is_low = call.rank < (call.ranks + 1) // 2
    (call.out if is_low else call.into).use(3, "MPI_DOUBLE", 8)


def types_by_edge(swapped):
    """On a Cartesian grid, what is sent to the left arrives from the right. In a graph, repeated edges keep order."""
    def edit(call):
        call.out.types = ["MPI_INT", "MPI_FLOAT"] * (call.out.slots // 2)
        call.into.types = call.out.types[::-1] if swapped else call.out.types
    return edit


ANYWHERE = ["world", "inter", *TOPOLOGIES]
USUAL = ["world", "inter", "ring"]
INTRA = ["world", "ring"]

# What is special, in which collectives, and on which communicators.
CASES = {
    "plain": (lambda call: None, COLLECTIVES, ANYWHERE),
    "packed": (last_rank_uses(BLOCK_BYTES, "MPI_PACKED", 1), MOVERS, USUAL),
    "pairs of ints": (last_rank_uses(COUNT // 2, "MPI_2INT", 8), MOVERS, USUAL),
    "pairs of two types": (pair_type_against_members, MOVERS, USUAL),
    "nothing of any type": (nothing_of_any_type, WITH_DATA, USUAL),
    "nothing from nowhere": (nothing_from_nowhere, WITH_DATA, USUAL),
    "empty types": (empty_types, MOVERS, INTRA),
    "rubbish where ignored": (rubbish_where_ignored, [*TO_ROOT, *FROM_ROOT, "Exscan"], USUAL),
    "in place": (in_place, without(WITH_DATA, "Bcast", *NEIGHBORHOOD), INTRA),
    "in place on one rank": (lambda call: call.is_last and in_place(call), without(REDUCTIONS, *ALL_IN_PLACE), INTRA),
    "MPI_BOTTOM": (at_absolute_addresses, MOVERS, INTRA),
    "negative offsets": (negative_offsets, having("outv", "inv", "outw"), USUAL),
    "blocks as columns": (blocks_as_columns, MOVERS, USUAL),
    "buffers interleaved": (buffers_interleaved, TWO_SIDED, USUAL),
    "buffers touching": (buffers_touching, without(WITH_DATA, "Bcast"), INTRA),
    "one block for all": (one_block_for_all, without(having("outv", "outw"), "Scatterv"), USUAL),
    "empty block inside another": (empty_block_inside_another, ["Gatherv", "Allgatherv", "Alltoallv", "Alltoallw"],
                                   ["world"]),
    "own operations": (own_operations, REDUCTIONS, USUAL),
    "own operation on a derived type": (own_operation_on_derived_type, REDUCTIONS, USUAL),
    "directions differ": (directions_differ, without(TWO_SIDED, *ROOTED), ["inter"]),
    "types by direction": (types_by_edge(swapped=True), ["Neighbor_alltoallw"], ["grid", "line"]),
    "types by edge": (types_by_edge(swapped=False), ["Neighbor_alltoallw"], ["ring", "double-ring", "graph"]),
}


def library_fails(library, case, step):
    """Legal calls in which Open MPI 4.1 or MPICH 4.0 themselves crash, with no tool."""
    if library == "openmpi":
        return (step.comm == "inter" and step.name in ("Scatterv", "Allgatherv") and step.form == "blocking"
                and case in ("packed", "pairs of ints", "blocks as columns"))
    is_derived = any(" " in datatype for call in step.calls for datatype in call.into.types)
    return ((step.name == "Allgather" and step.form.startswith("persistent") and is_derived)
            or (case == "MPI_BOTTOM" and step.name == "Scatter" and not step.form.startswith("blocking"))
            or (case, step.name, step.comm) in [("rubbish where ignored", "Exscan", "world"),
                                                ("rubbish where ignored", "Reduce", "inter")])


def legal_steps(library, ranks, every_form):
    layouts = [f"{constructor} 5 8 MPI_INT" for constructor in constructors_of(library)]
    layouts += ["struct 3 15 MPI_INT 0 MPI_DOUBLE 25 dup MPI_INT"]
    cases = {**CASES, **{layout: (last_rank_uses(1, layout, 2 * BLOCK_BYTES), MOVERS, INTRA) for layout in layouts}}
    calls = [(case, edit, name, comm) for comm in ANYWHERE for case, (edit, names, comms) in cases.items()
             for name in names if comm in comms and comm in comms_of(name)]
    forms = forms_of(library)
    steps = [(case, Step(name, form, comm, ranks, root=(number + turn) % ranks).edited(edit))
             for number, (case, edit, name, comm) in enumerate(calls) for turn, form in enumerate(forms)
             if every_form or turn == number % len(forms)]
    return [step for case, step in steps if not library_fails(library, case, step)]


@pytest.mark.parametrize("library, ranks", [("openmpi", 3), ("mpich", 2)]
                         + [("openmpi", 2), ("openmpi", 5), ("mpich", 3)] * EXHAUSTIVE)
def test_every_collective_with_unusual_arguments(library_named, library, ranks):
    mpi = library_named(library)
    steps = legal_steps(library, ranks, every_form=(library, ranks) != ("mpich", 3))
    job = assert_unchanged_by_checking(mpi, ranks, scripted(mpi, steps))
    assert len(job.result.numbers_after("checksum")) == ranks * len(steps)


def test_every_collective_across_nodes(cluster):
    steps = legal_steps(cluster.name, 5, every_form=False)
    if not EXHAUSTIVE:
        steps = steps[::41 if cluster.name == "mpich" else 2]
    assert_unchanged_by_checking(cluster, 5, scripted(cluster, steps))


SCENARIOS = ["progress", "start-does-not-block", "test-does-not-block", "order-counts-per-communicator",
             "persistent-order", "many-in-flight", "many-communicators", "some-ranks-only", "every-reduction",
             "one-type-by-two-handles", "handles-from-queries", "freed-send-request", "wildcard-pending",
             "freed-during-finalize"]


@pytest.mark.parametrize("library, ranks", [("openmpi", 3), ("mpich", 2)])
def test_unusual_orders_and_handles(library_named, library, ranks):
    mpi = library_named(library)
    assert assert_unchanged_by_checking(mpi, ranks, [mpi.build("check_legal.c"), *SCENARIOS]).finished


def test_threads(mpi):
    job = check(mpi, 2, [mpi.build("check_legal.c"), "threads", "slow-thread"], *IMPATIENT)
    job.assert_clean()
    assert job.profile.operations["MPI_Alltoallv"]["calls"] == 30


def test_waiting_for_a_slow_rank_is_no_deadlock(mpi):
    command = [mpi.build("check_legal.c"), "slow-sender", "slow-alternative", "slow-to-finalize"]
    check(mpi, 3, command, *IMPATIENT).assert_clean()


def test_a_slow_rank_is_named_in_a_warning(any_mpi):
    command = under_tool([any_mpi.build("check_legal.c"), "slow-rank"], "--check", *IMPATIENT)
    errors = Path("errors")
    errors.touch()
    running = any_mpi.start((2, ["sh", "-c", f'exec "$@" 2>>{errors}', "sh", *command]))
    running.wait_until(lambda: "[slow-rank]" in errors.read_text())
    Path("warned").touch()
    job = CheckedJob(replace(running.finish(), stderr=errors.read_text()))
    job.assert_clean()
    [warning] = [found for found in job.slow_ranks if marked_line("check_legal.c", "slow barrier") in found.places]
    assert "rank 0 has waited" in warning.text and "rank 1 is busy elsewhere" in warning.text


def test_the_checkers_waiting_counts_as_waiting(mpi):
    job = check(mpi, 2, [mpi.build("late.c"), "exchanges"], "--suppress", "leaked-group")
    job.assert_clean()
    assert job.slow_ranks == []
    assert_true_times(job.profile, 2)
    assert [rank["rank"] for rank in job.profile.report["late_ranks"]] == [1]


# The recorder's test programs: ranks and scenarios. They do not free their handles.
RECORDED_PROGRAMS = {
    "collectives.c": (3, ["two-buffers", "in-place"]),
    "communicators.c": (4, ["duplicates", "subsets", "topologies", "intercommunicators", "reused-handles"]),
    "neighborhoods.c": (4, ["cartesian", "graph", "distributed-graph"]),
    "datatypes.c": (3, ["derived", "per-rank", "per-peer", "reused-handles", "freed-before-completion"]),
    "requests.c": (2, ["start-orders", "many-pending", "complete-at-once"]),
    "point_to_point.c": (3, ["send-modes", "destinations"]),
    "corner_cases.c": (2, ["file-io", "callback-in-finalize", "watched-world", "paused-on-one-rank", "no-calls"]),
    "threads.c": (2, ["20"]),
}


@pytest.mark.parametrize("program, scenario, library", spread([
    (program, scenario, library) for program, (_, scenarios) in RECORDED_PROGRAMS.items()
    for scenario in scenarios for library in LIBRARIES]))
def test_the_recorders_programs(library_named, program, scenario, library):
    mpi = library_named(library)
    ranks, _ = RECORDED_PROGRAMS[program]
    assert_unchanged_by_checking(mpi, ranks, [mpi.build(program), scenario], *WITHOUT_LEAKS)


def test_a_session_without_mpi_init(mpich):
    assert_unchanged_by_checking(mpich, 3, [mpich.build("sessions.c")], *WITHOUT_LEAKS)
