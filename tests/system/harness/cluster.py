"""Several nodes on one machine, each with its own network stack, host name, shared memory and, if wanted, clock.

No namespace has a name or a link to a real network. All of them, and all that runs in them, are inside one process
namespace, whose first process reads a pipe from this one. When that closes, in whatever way this process ends, the
kernel ends every process and with them the namespaces.

Benchmarks import this module, so it is typed and needs nothing but the standard library.
"""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Optional, Union

Command = Sequence[Union[str, int, Path]]

UPLINK = "uplink"
INTERFACE = "eth0"
SUBNET = "10.77.0"
# Only the nodes see this folder. It holds the launch agent and the launchers.
PRIVATE = Path("/run/cluster")
AGENT = PRIVATE / "agent"
# The cycle counter would be the same on all hosts, whatever their time namespaces say.
SEPARATE_CLOCKS = {"A2ASCOPE_CLOCK": "monotonic"}

_OPEN_MPI_PARAMETERS = {
    "OMPI_MCA_plm_rsh_agent": AGENT,
    "OMPI_MCA_plm_rsh_no_tree_spawn": 1,
    "OMPI_MCA_oob_tcp_if_include": INTERFACE,
    "PRTE_MCA_plm_ssh_agent": AGENT,
    "PRTE_MCA_plm_ssh_no_tree_spawn": 1,
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader,tcp",
    "OMPI_MCA_btl_tcp_if_include": INTERFACE,
    "OMPI_MCA_mpi_yield_when_idle": 1,
    "OMPI_MCA_odls_base_sigkill_timeout": 0,
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
}
_MPICH_PARAMETERS = {
    "HYDRA_LAUNCHER": "rsh",
    "HYDRA_LAUNCHER_EXEC": AGENT,
    "HYDRA_IFACE": INTERFACE,
    "UCX_TLS": "tcp,self",  # UCX would find that the nodes are one machine, and go round their links.
    "FI_PROVIDER": "tcp",
}


class ClusterUnavailable(Exception):
    """This machine or user cannot have a cluster. The message says why."""


def clock_ahead(seconds: int) -> list[str]:
    """The options with which `unshare` gives a program a clock of its own."""
    return ["--time", "--monotonic", str(seconds), "--fork"]


def block_options(library: str, slots: Mapping[str, int]) -> list[str]:
    """The options with which the launcher of "openmpi" or "mpich" fills these nodes one after the other."""
    hosts = ",".join(f"{node}:{count}" for node, count in slots.items())
    return ["--bind-to", "none", "--host", hosts] if library == "openmpi" else ["-hosts", hosts]


class Cluster:
    """The nodes node1, node2 and so on, for use in a `with` statement.

    They hang on one switch or, given `uplink_mbit`, half on each of two that share that link. Rates hold for each
    direction, and `None` is no limit. Nodes share the machine's files, except /run and /dev/shm.
    """

    def __init__(self, nodes: int = 4, rate_mbit: Optional[float] = None, uplink_mbit: Optional[float] = None,
                 clocks_ahead_s: Sequence[int] = ()) -> None:
        if not 1 <= nodes <= 254 or len(clocks_ahead_s) not in (0, nodes):
            raise ValueError("a cluster has 1 to 254 nodes, and a clock for all of them or for none")
        self.nodes = [f"node{number}" for number in range(1, nodes + 1)]
        self._clocks = dict(zip(self.nodes, clocks_ahead_s))
        self._holders: list[subprocess.Popen[str]] = []
        self._pids: dict[str, int] = {}  # Of each node's first process, as the cluster numbers it.
        try:
            self._start_switches(two=uplink_mbit is not None)
            for index, node in enumerate(self.nodes):
                self._start_node(node, leaf=0 if uplink_mbit is None else 2 * index // nodes)
            self._write_agent()
            for link, rate in [*((node, rate_mbit) for node in self.nodes), (UPLINK, uplink_mbit)]:
                if rate is not None:
                    self.set_rate(link, rate)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Returns when no process is left in the cluster."""
        for holder in self._holders:
            assert holder.stdin
            holder.stdin.close()
        while self._holders:
            with self._holders.pop():
                pass

    def address(self, node: str) -> str:
        return f"{SUBNET}.{self.nodes.index(node) + 1}"

    def on(self, node: str, command: Command) -> list[str]:
        """What runs the command on the node, in the current folder, with launchers set up to reach the other nodes."""
        variables = {**_OPEN_MPI_PARAMETERS, **_MPICH_PARAMETERS, **(SEPARATE_CLOCKS if self._clocks else {}),
                     "TMPDIR": "/dev/shm", "PATH": f"{PRIVATE}/bin:{os.environ['PATH']}"}
        # Linux shares cores by session, so in one of their own, ranks yield to each other and not to other programs.
        return self._at_switch([*self._enter(node), "setsid", "env", f"--chdir={Path.cwd()}",
                                *(f"{name}={value}" for name, value in variables.items()), *command])

    def use_launcher(self, path: Path) -> None:
        """Makes this what `mpirun` and `mpiexec` mean on the nodes."""
        for name in ("mpirun", "mpiexec"):
            self._write_script(PRIVATE / "bin" / name, f'exec {shlex.quote(str(path))} "$@"')

    def set_rate(self, link: str, rate_mbit: Optional[float]) -> None:
        """`link` is a node's name or `UPLINK`. It may be changed under a running job."""
        ends: list[tuple[list[str], str]] = [([], link)]
        ends.append(([], f"{UPLINK}-back") if link == UPLINK else (self._enter(link), INTERFACE))
        limit = "pfifo limit 100000"
        if rate_mbit is not None:
            # A bucket of a millisecond, and a queue so long that nothing is lost.
            limit = f"tbf rate {round(rate_mbit * 1e6)}bit burst {max(8192, round(rate_mbit * 125))} limit 32m"
        self._configure("\n".join(f"{shlex.join(enter)} tc qdisc replace dev {device} root {limit}"
                                  for enter, device in ends))

    def _start_switches(self, two: bool) -> None:
        if os.geteuid() != 0:
            raise ClusterUnavailable("needs root, for network namespaces")
        if missing := [tool for tool in ("unshare", "nsenter", "ip", "tc") if not shutil.which(tool)]:
            raise ClusterUnavailable(f"needs {' and '.join(missing)}, from util-linux and iproute2")
        hosts = ["127.0.0.1 localhost", *(f"{self.address(node)} {node}" for node in self.nodes)]
        # A shell reaps the orphans that the first process inherits, which `cat` would not.
        self._hold(["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"], f"""
            mount -t tmpfs tmpfs {PRIVATE.parent}
            mkdir -p {PRIVATE}/bin
            printf '%s\\n' {shlex.join(hosts)} >{PRIVATE}/hosts
            mount --bind {PRIVATE}/hosts /etc/hosts
            ip link add leaf0 up type bridge""")
        if two:
            self._configure(f"""
                ip link add leaf1 up type bridge
                ip link add {UPLINK} up master leaf0 type veth peer name {UPLINK}-back
                ip link set {UPLINK}-back up master leaf1""")

    def _start_node(self, node: str, leaf: int) -> None:
        clock = clock_ahead(self._clocks[node]) if self._clocks else []
        self._pids[node] = self._hold(self._at_switch(["unshare", "--net", "--uts", "--ipc", "--mount", *clock]), f"""
            echo {node} >/proc/sys/kernel/hostname
            echo reno >/proc/sys/net/ipv4/tcp_congestion_control
            mount -t sysfs sysfs /sys
            mount -t tmpfs tmpfs /dev/shm
            ip link add {INTERFACE} type veth peer name {node} netns 1
            ip address add {self.address(node)}/24 dev {INTERFACE}
            ip link set {INTERFACE} up
            ip link set lo up""")
        self._configure(f"ip link set {node} up master leaf{leaf}")

    def _write_agent(self) -> None:
        """What launchers call in place of ssh."""
        cases = "".join(f'{node}|{self.address(node)}) enter="{shlex.join(self._enter(node))}";;\n'
                        for node in self.nodes)
        self._write_script(AGENT, f"""
            while [ "${{1#-}}" != "$1" ]; do shift; done
            case $1 in {cases} *) echo "the cluster has no node $1" >&2; exit 255;; esac
            shift
            exec $enter env --chdir="$PWD" sh -c "$*" """)

    def _write_script(self, path: Path, body: str) -> None:
        self._configure(f"printf '#!/bin/sh\\n%s\\n' {shlex.quote(body)} >{path}; chmod +x {path}")

    def _enter(self, node: str) -> list[str]:
        namespaces = ["--net", "--uts", "--ipc", "--mount", *(["--time"] if self._clocks else [])]
        return ["nsenter", f"--target={self._pids[node]}", *namespaces]

    def _at_switch(self, command: Command) -> list[str]:
        spaces = f"/proc/{self._holders[0].pid}/ns"
        return ["nsenter", f"--net={spaces}/net", f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children",
                *map(str, command)]

    def _hold(self, unshare: list[str], setup: str) -> int:
        """Starts a shell that sets its new namespaces up and then keeps them. Returns its process id."""
        holder = subprocess.Popen([*unshare, "sh", "-ec", f"{setup}\necho $$\ncat"], text=True, start_new_session=True,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self._holders.append(holder)
        assert holder.stdout
        answer = holder.stdout.readline().strip()
        if not answer.isdigit():
            raise ClusterUnavailable(f"namespaces are refused: {answer}")
        return int(answer)

    def _configure(self, script: str) -> None:
        done = subprocess.run(self._at_switch(["sh", "-ec", script]), capture_output=True, text=True)
        if done.returncode != 0:
            raise ClusterUnavailable(f"cannot set up the cluster's network: {done.stderr.strip()}")
