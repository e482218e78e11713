"""The calls of bindings.cpp, through mpi4py, which loads MPI late and finalises it at exit."""

from array import array

from mpi4py import MPI

from harness.expected import block_length

world = MPI.COMM_WORLD
ranks = range(world.size)


def buffers(peers, salt):
    sent = [block_length(world.rank, peer, salt) for peer in peers]
    received = [block_length(peer, world.rank, salt) for peer in peers]
    return [[array("i", [0] * sum(counts)), counts, MPI.INT] for counts in (sent, received)]


def meet():
    world.Barrier()  # site: barrier


world.Alltoallv(*buffers(ranks, 1))
world.Split(0, -world.rank).Alltoallv(*buffers(ranks[::-1], 2))
world.Dup().Alltoallv(*buffers(ranks, 1))
pending = buffers(ranks, 3)
world.Ialltoallv(*pending).Wait()
world.Alltoall(MPI.IN_PLACE, array("i", [0] * 2 * world.size))
world.Allreduce(MPI.IN_PLACE, array("i", [0] * 3))
meet()  # site: meeting
world.Sendrecv_replace(array("i", [0] * 5), (world.rank + 1) % world.size)
