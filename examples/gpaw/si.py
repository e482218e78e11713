"""The ground state of eight silicon atoms, with the plane waves spread over all ranks."""

from ase.build import bulk
from gpaw import GPAW, PW
from gpaw.mpi import world

silicon = bulk("Si", cubic=True)
# Domain parallelism is what makes GPAW redistribute plane waves with MPI_Alltoallv.
silicon.calc = GPAW(mode=PW(200), parallel={"domain": world.size}, txt="si.txt")
energy = silicon.get_potential_energy()
if world.rank == 0:
    print(f"total energy = {energy:.8f} eV")
