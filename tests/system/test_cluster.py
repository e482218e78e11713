"""The test cluster itself: other tests and the benchmarks rely on what is checked here."""

import os
import signal
import sys
from pathlib import Path

import pytest

from harness import settings
from harness.cluster import UPLINK
from harness.jobs import Job, run

RECEIVER = """
import socket, time
with socket.create_server(("", 5000)) as server:
    open("listening", "w").close()
    connection, _ = server.accept()
    start = time.monotonic()
    connection.send(b"!")
    print(len(connection.makefile("rb").read()), time.monotonic() - start)
"""
SENDER = """
import socket, sys
with socket.create_connection((sys.argv[1], 5000)) as connection:
    connection.recv(1)
    connection.sendall(bytes(int(sys.argv[2])))
"""
OWNER = """
import subprocess, time
from harness.cluster import Cluster
with Cluster(2) as cluster:
    daemon = "setsid sleep 600 & readlink /proc/self/ns/pid >new; mv new inside"
    subprocess.run(cluster.on("node2", ["sh", "-c", daemon]))
    time.sleep(600)
"""


def output_on(network, node, script):
    return run(network.on(node, ["sh", "-ec", script])).succeeded().stdout.split()


def transfer_s(network, sender, receiver, size):
    Path("listening").unlink(missing_ok=True)
    job = Job(network.on(receiver, [sys.executable, "-Sc", RECEIVER]))
    job.wait_until(Path("listening").exists)
    run(network.on(sender, [sys.executable, "-Sc", SENDER, receiver, size])).succeeded()
    received, seconds = job.finish().succeeded().stdout.split()
    assert int(received) == size
    return float(seconds)


def processes_in(namespace):
    def is_inside(process):
        try:
            return os.readlink(process / "ns" / "pid") == namespace and (process / "cmdline").read_bytes() != b""
        except OSError:
            return False
    return list(filter(is_inside, Path("/proc").glob("[0-9]*")))


def test_nodes_are_apart_from_each_other_and_from_the_machine(start_network):
    one, other = start_network(nodes=2, clocks_ahead_s=[0, 10**6]), start_network(nodes=2)
    assert output_on(one, "node2", "hostname; pwd; touch /dev/shm/mark") == ["node2", os.getcwd()]
    assert output_on(one, "node1", "ls /dev/shm") == output_on(other, "node2", "ls /dev/shm") == []
    assert output_on(one, "node1", "ip route | cut -d' ' -f1") == ["10.77.0.0/24"]
    first, second = (float(output_on(one, node, "cat /proc/self/timens_offsets")[1]) for node in one.nodes)
    assert second - first == 10**6


def test_no_link_is_faster_than_its_rate(start_network):
    network = start_network(nodes=4, uplink_mbit=4)
    size = 108_000  # The first 8 KiB go at once.
    assert transfer_s(network, "node1", "node3", size) > 0.19
    network.set_rate(UPLINK, None)
    network.set_rate("node2", 2)
    assert transfer_s(network, "node2", "node4", size) > 0.39
    assert transfer_s(network, "node4", "node2", size) > 0.39
    # With either limit in its way, this would outlast the job's time limit.
    transfer_s(network, "node1", "node3", 40_000_000)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_nothing_outlives_the_owner(start_network, number):
    start_network(nodes=1)
    owner = Job(["sh", "-c", 'echo $$ >owner; exec "$@"', "sh", sys.executable, "-c", OWNER],
                {"PYTHONPATH": settings.SYSTEM_TESTS})
    owner.wait_until(Path("inside").exists)
    namespace = Path("inside").read_text().strip()
    assert processes_in(namespace)

    os.kill(int(Path("owner").read_text()), number)
    owner.finish()
    Job(["sleep", "10"]).wait_until(lambda: not processes_in(namespace))
