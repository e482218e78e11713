"""mpi4py's collectives of objects, which are legal, then one wrong call. For 2 ranks."""

from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
words = ["a" * 10 ** rank for rank in range(world.size)]
own = words[world.rank]

assert world.allgather(own) == words
assert world.alltoall([own] * world.size) == words
assert world.scatter(world.gather(own, root=1), root=1) == own
assert world.bcast(own) == words[0]

if world.rank == 0:
    world.Bcast(array("i", [0] * 40))  # site: ints
else:
    world.Bcast(array("f", [0] * 40))  # site: floats
