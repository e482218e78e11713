"""Ranks run where `place` says, when the line that it prints is typed as it stands."""

import json
import os
import shlex
from collections import Counter
from pathlib import Path

import pytest

from harness.profile import PROFILE, a2ascope, finished_profile, under_tool

RANKS = 8


def place(*options):
    return json.loads(a2ascope("place", PROFILE, "--json", "-o", "the placement", *options).succeeded().stdout)


def planned_hosts(plan):
    return [entry["host"] for entry in plan["placement"]]


def whereabouts(cluster, line):
    """By rank: its host, the size of its shared-memory node, and the list of its cores."""
    lines = [line.split() for line in cluster.shell(line).succeeded().stdout.splitlines()]
    found = {int(rank): (host, int(size), cores) for _, rank, host, size, cores in lines}
    return [found[rank] for rank in range(RANKS)]


def assert_as_planned(cluster, plan):
    hosts = planned_hosts(plan)
    found = whereabouts(cluster, plan["launch_line"])
    assert [host for host, _, _ in found] == hosts
    if "split-nodes" not in {caveat["kind"] for caveat in plan["caveats"]}:
        assert [size for _, size, _ in found] == [hosts.count(host) for host in hosts]
    return found


def test_ranks_land_where_the_file_says(cluster):
    cluster.record(RANKS, [cluster.build("whereabouts.c")])
    plan = place()
    hosts = planned_hosts(plan)
    assert hosts[:4] == hosts[4:] and sorted(hosts[:4]) == cluster.nodes
    assert len({cores for _, _, cores in assert_as_planned(cluster, plan)}) == 1

    # Unequal nodes, one with more ranks than this machine may have cores, and not the one that launches.
    Path("hosts").write_text("node4 slots=5\nnode2 slots=1\nnode3 slots=2\n")
    plan = place("--hostfile", "hosts")
    assert Counter(planned_hosts(plan)) == {"node4": 5, "node2": 1, "node3": 2}
    assert_as_planned(cluster, plan)


def test_the_next_profile_shows_the_predicted_traffic(cluster):
    program = cluster.build("whereabouts.c")
    before = cluster.record(RANKS, [program])
    Path("hosts").write_text("node3:3\nnode1:3\nnode2:2\n")
    plan = place("--hostfile", "hosts", "--op", "MPI_Alltoallv")
    line = f"{plan['launch_prefix']} {shlex.join(map(str, under_tool([program], output='after.a2a')))}"
    after = finished_profile(cluster.shell(line), "after.a2a")

    assert after.matrix() == before.matrix()
    assert [rank["host"] for rank in after.report["rank_details"]] == planned_hosts(plan)
    assert {host["name"]: host["sent_off_node"] for host in after.report["hosts"]} == {
        host["name"]: host["after"]["sent_off_node_bytes"] for host in plan["hosts"]}


def test_bound_ranks_keep_a_core_each(openmpi, start_cluster):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    cluster = start_cluster(openmpi)
    command = shlex.join(map(str, under_tool([cluster.build("whereabouts.c")])))
    hosts = ",".join(f"{node}:2" for node in cluster.nodes)
    recorded = whereabouts(cluster, f"mpirun --host {hosts} --use-hwthread-cpus --map-by hwthread {command}")

    found = assert_as_planned(cluster, place())
    assert len(set(found)) == RANKS
    assert all(cores.isdigit() for _, _, cores in recorded + found)


def test_point_to_point_traffic_counts_unless_left_out(any_mpi, start_cluster):
    cluster = start_cluster(any_mpi)
    cluster.record(RANKS, [cluster.build("whereabouts.c"), "halo"])
    assert planned_hosts(place()) == cluster.hosts_of(RANKS)
    hosts = planned_hosts(place("--no-point-to-point"))
    assert hosts[:4] == hosts[4:]
