! Fortran's own MPI_IN_PLACE and MPI_BOTTOM used rightly, then one wrong call. For 2 ranks.

program check_bindings
#ifdef BINDING_F08
    use mpi_f08
    implicit none
    type(MPI_Datatype) :: absolute
#else
    use mpi
    implicit none
    integer :: absolute
#endif
    integer, volatile :: numbers(40)
    real :: reals(40)
    integer(MPI_ADDRESS_KIND) :: address(1)
    integer :: rank, error

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    numbers = rank + 1
    call MPI_Allreduce(MPI_IN_PLACE, numbers, 20, MPI_2INTEGER, MPI_MAXLOC, MPI_COMM_WORLD, error)
    if (any(numbers /= 2)) error stop 'wrong data in place'

    numbers = rank
    call MPI_Get_address(numbers, address(1), error)
    call MPI_Type_create_hindexed(1, [40], address, MPI_INTEGER, absolute, error)
    call MPI_Type_commit(absolute, error)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 1, MPI_COMM_WORLD, error)
    call MPI_Type_free(absolute, error)
    if (any(numbers /= 1)) error stop 'wrong data at an absolute address'

    if (rank == 0) call MPI_Bcast(numbers, 40, MPI_INTEGER, 0, MPI_COMM_WORLD, error)
    if (rank == 1) call MPI_Bcast(reals, 40, MPI_REAL, 0, MPI_COMM_WORLD, error)
    call MPI_Finalize(error)
    if (rank == 0) print '(a)', 'finished'
end program
