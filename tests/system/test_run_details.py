"""The command, the library, the job id, and where each rank ran."""

import os
import socket
from pathlib import Path

from harness.expected import exchange, summed
from harness.hosts import on_host
from harness.profile import PROFILE, finished_profile, journal_of, under_tool


def test_the_job_and_its_ranks_are_described(mpi):
    command = [str(mpi.build("corner_cases.c")), "one-exchange"]
    cores = [max(os.sched_getaffinity(0)), min(os.sched_getaffinity(0))]
    # The job id is given to the ranks only, or the launcher would look for a batch system.
    job = mpi.start(*((1, ["taskset", "-c", core, "env", "SLURM_JOB_ID=4711", *under_tool(command)]) for core in cores))
    report = finished_profile(job.finish()).report

    assert (report["ranks"], report["command"], report["job_id"]) == (2, command, "4711")
    assert mpi.title in report["mpi_library"]
    assert [(rank["rank"], rank["host"], rank["cores"], rank["state"]) for rank in report["rank_details"]] == [
        (rank, socket.gethostname(), str(core), "finished") for rank, core in enumerate(cores)]


def test_bytes_are_split_into_on_node_and_off_node(any_mpi):
    placement = ["east", "west", "east", "east", "west"]
    command = under_tool([any_mpi.build("corner_cases.c"), "one-exchange"])
    profile = finished_profile(any_mpi.start(*((1, on_host(host, command)) for host in placement)).finish())

    def between(source, destination):
        return sum(size for (sender, receiver), size in summed([exchange(range(5), 1)]).items()
                   if (placement[sender], placement[receiver]) == (source, destination))

    assert [rank["host"] for rank in profile.report["rank_details"]] == placement
    hosts = {host["name"]: host for host in profile.report["hosts"]}
    assert hosts.keys() == {"east", "west"}
    for name, other in (("east", "west"), ("west", "east")):
        assert hosts[name]["ranks"] == [rank for rank, host in enumerate(placement) if host == name]
        assert hosts[name]["sent_on_node"] == hosts[name]["received_on_node"] == between(name, name)
        assert hosts[name]["sent_off_node"] == hosts[other]["received_off_node"] == between(name, other)


def test_journal_files_grow_with_hosts_and_not_with_ranks(any_mpi):
    entries = []
    for ranks_per_host in (1, 3):
        output = f"{ranks_per_host}-{PROFILE}"
        command = under_tool([any_mpi.build("endings.c"), "abort"], output=output)
        any_mpi.start(*((ranks_per_host, on_host(host, command)) for host in ("east", "west"))).finish()
        assert len(list(journal_of(output).glob("*.node"))) == 2
        entries.append(len(list(journal_of(output).rglob("*"))))
    assert entries[0] == entries[1]


def test_all_ranks_allows_folders_that_hosts_do_not_share(any_mpi):
    command = under_tool([any_mpi.build("corner_cases.c"), "one-exchange"], "--all-ranks")
    for host in ("east", "west"):
        Path(host).mkdir()
    job = any_mpi.start(*((2, ["env", "--chdir", host, *on_host(host, command)]) for host in ("east", "west")))
    result = job.finish()

    assert list(Path("west").iterdir()) == []
    os.chdir("east")
    finished_profile(result).assert_calls([exchange(range(4), 1)])
