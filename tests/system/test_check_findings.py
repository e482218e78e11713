"""How findings are told and suppressed, what they do to the exit status, and those that come at the end."""

import pytest

from checked import LEAKS, LIBRARIES, check, check_corners, spread
from harness.expected import INT, all_to_all
from harness.profile import a2ascope
from harness.sources import marked_line


def line(mark):
    return marked_line("check_wrong.c", mark)


def check_wrong(mpi, ranks, scenarios, *run_options):
    return check(mpi, ranks, [mpi.build("check_wrong.c", "-O0"), *scenarios.split()], *run_options)


def assert_told_once(mpi, ranks):
    job = check_wrong(mpi, ranks, "repeated-mismatch")
    finding = job.only("type-mismatch")
    job.assert_names(finding, [line("repeated")], words=["MPI_Alltoall", "MPI_COMM_WORLD", "MPI_INT", "MPI_FLOAT"])
    assert {rank % 2 for rank in finding.ranks} == {0, 1}
    assert job.finished
    others = job.profile.findings & {"slow-rank"}
    job.profile.assert_calls([all_to_all("MPI_Alltoall", range(ranks), INT)] * 20, findings={"type-mismatch", *others})
    assert job.profile.messages == {}
    assert "{}:{}".format(*line("repeated")) in job.profile.text()


@pytest.mark.parametrize("library, ranks", [("openmpi", 7), ("mpich", 2)])
def test_many_ranks_and_rounds_give_one_finding(library_named, library, ranks):
    assert_told_once(library_named(library), ranks)


def test_many_nodes_give_one_finding(openmpi, start_cluster):
    assert_told_once(start_cluster(openmpi), 9)


def test_a_finding_has_world_ranks_and_the_communicators_name(any_mpi):
    job = check_wrong(any_mpi, 3, "named-communicator")
    job.assert_names(job.only("type-mismatch"), [line("named")], [2], ["columns"])


def test_collectives_in_another_order(mpi):
    job = check_wrong(mpi, 3, "swapped-order")
    job.assert_names(job.only("operation-mismatch"), [line("too early"), line("in order")], [2],
                     ["MPI_Bcast", "MPI_Allreduce"])
    assert not job.finished


FORGOTTEN = {"forgotten-collective": ["forgotten collective"], "forgotten-start": ["planned", "forgotten start"],
             "forgotten-message": ["forgotten message"]}


@pytest.mark.parametrize("scenario, ranks, library", spread([
    (scenario, ranks, library) for scenario in FORGOTTEN for ranks in (2, 3) for library in LIBRARIES]))
def test_a_request_that_is_never_completed(library_named, scenario, ranks, library):
    job = check_wrong(library_named(library), ranks, scenario)
    finding = job.only("incomplete-request")
    assert finding.places[0] in map(line, FORGOTTEN[scenario])
    job.assert_names(finding, finding.places[:1], [ranks - 1])


def test_leaks_are_warnings_at_the_line_that_made_the_handle(mpi):
    job = check_wrong(mpi, 3, "leaks")
    assert sorted(finding.kind for finding in job.findings) == sorted(LEAKS)
    for finding in job.findings:
        job.assert_names(finding, [line(finding.kind)])
    assert job.result.status == 0 and job.finished


def test_warnings_leave_the_applications_exit_status(any_mpi):
    job = check_wrong(any_mpi, 1, "leaks exit-with-7")
    assert LEAKS <= {finding.kind for finding in job.findings}
    assert job.result.status == 7


REPEATED, ANOTHER, LEAKED_GROUP = ("{}:{}".format(*line(mark)) for mark in ("repeated", "another", "leaked-group"))
ALL_MARKS = {"repeated", "another", *LEAKS}
# The values of --suppress, and the marks of the findings that they take away.
SUPPRESSIONS = {
    "kinds": (["type-mismatch,leaked-group", "leaked-operation"],
              {"repeated", "another", "leaked-group", "leaked-operation"}),
    "lines": ([REPEATED, LEAKED_GROUP], {"repeated", "leaked-group"}),
    "kinds at lines": ([f"type-mismatch@{ANOTHER},root-mismatch@{REPEATED}"], {"another"}),
    "near misses": ([f"{REPEATED[:-1]},{ANOTHER}0,{ANOTHER.removeprefix('check_')},length-mismatch"], set()),
}


@pytest.mark.parametrize("title, library", spread([
    (title, library) for title in SUPPRESSIONS for library in LIBRARIES]))
def test_suppression(library_named, title, library):
    values, gone = SUPPRESSIONS[title]
    options = [word for value in values for word in ("--suppress", value)]
    job = check_wrong(library_named(library), 2, "repeated-mismatch another-mismatch leaks", *options)
    assert sorted(finding.places[0] for finding in job.findings) == sorted(map(line, ALL_MARKS - gone))
    assert (job.result.status == 0) == ({"repeated", "another"} <= gone)
    assert job.finished


@pytest.mark.parametrize("option, value", [
    ("--suppress", "type-mismach"), ("--suppress", "no-such-kind@solver.c:3"), ("--suppress", "solver.c:three"),
    ("--hang-timeout", "soon"), ("--hang-timeout", "-1")])
def test_a_wrong_option_is_refused_before_the_application_starts(option, value):
    result = a2ascope("run", "--check", option, value, "echo", "started")
    assert result.status != 0 and result.stdout == ""
    assert option in result.stderr or value.partition("@")[0] in result.stderr


@pytest.mark.parametrize("scenario", ["exit-after-error", "abort-after-error"])
def test_an_error_fails_a_job_that_never_finalizes(library_named, scenario):
    job = check_corners(library_named("mpich"), scenario)
    job.only("type-mismatch")
    assert job.result.status != 0


def test_a_finding_has_the_communicators_latest_name(any_mpi):
    job = check_corners(any_mpi, "renamed")
    job.assert_names(job.only("type-mismatch"), words=["MPI_Bcast on after"])


def test_blocks_of_very_many_pieces_at_one_place(any_mpi):
    job = check_corners(any_mpi, "intricate-blocks")
    job.assert_names(job.only("overlapping-receive"), [marked_line("check_corners.c", "one place")])
