"""Recording a job whose ranks are on several nodes."""

from harness.expected import exchange, summed
from harness.timing import SLACK_NS, assert_true_times


def test_hosts_and_matrices(cluster):
    profile = cluster.record(6, [cluster.build("corner_cases.c"), "one-exchange"])
    call = exchange(range(6), salt=1)
    profile.assert_calls([call])

    hosts = ["node1", "node1", "node2", "node3", "node3", "node4"]
    assert [rank["host"] for rank in profile.report["rank_details"]] == hosts == cluster.hosts_of(6)
    crossing = {pair: size for pair, size in summed([call]).items() if hosts[pair[0]] != hosts[pair[1]]}
    assert {host["name"]: (host["sent_off_node"], host["received_off_node"]) for host in profile.report["hosts"]} == {
        node: tuple(sum(size for pair, size in crossing.items() if hosts[pair[end]] == node) for end in (0, 1))
        for node in cluster.nodes}


def test_the_late_rank_is_found_whatever_the_clocks_say(mpi, start_cluster):
    # By its own clock, the late rank is always the first by far.
    cluster = start_cluster(mpi, nodes=3, rate_mbit=100, clocks_ahead_s=[5000, 0, 900000])
    profile = cluster.record(3, [cluster.build("late.c"), "exchanges"])

    assert [rank["host"] for rank in profile.report["rank_details"]] == cluster.nodes
    assert profile.report["clock"]["alignment"] == "offset-and-drift"
    assert 0 < profile.report["clock"]["error_ns"] < SLACK_NS
    assert_true_times(profile, 3)
    assert [rank["rank"] for rank in profile.report["late_ranks"]] == [1]
