"""An MPI library whose jobs run on the test cluster."""

from .cluster import block_options
from .jobs import TIME_LIMIT_S, Job
from .libraries import MpiLibrary


class ClusterMpi(MpiLibrary):
    """Builds, runs and records as the library itself does. `network` is the `Cluster`."""

    def __init__(self, library, network):
        super().__init__(library.compiler, scratch=None)
        self.name, self.title, self.nodes = library.name, library.title, network.nodes
        self.environment = library.cluster_environment()
        self.network = network
        network.use_launcher(library.tool("mpirun"))

    def hosts_of(self, ranks):
        """Where a job of this size runs: in blocks that are as even as can be."""
        return [self.nodes[rank * min(len(self.nodes), ranks) // ranks] for rank in range(ranks)]

    def launcher(self, ranks):
        hosts = self.hosts_of(ranks)
        slots = {node: hosts.count(node) for node in hosts}
        return self.network.on(self.nodes[0], ["mpirun", *block_options(self.name, slots)])

    def shell(self, line, environment=None, time_limit_s=TIME_LIMIT_S):
        """Runs a line as typed on the first node, where `mpirun` and `mpiexec` are this library's."""
        command = self.network.on(self.nodes[0], ["sh", "-c", line])
        return Job(command, {**self.environment, **(environment or {})}, time_limit_s).finish()
