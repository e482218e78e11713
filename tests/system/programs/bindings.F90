! The calls of bindings.cpp, through the binding that BINDING_F08, BINDING_MODULE or neither (mpif.h) selects.

#ifdef BINDING_F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

program bindings
#if defined(BINDING_F08)
    use mpi_f08
    implicit none
#elif defined(BINDING_MODULE)
    use mpi
    implicit none
#else
    implicit none
    include 'mpif.h'
#endif
    integer, parameter :: capacity = 32, max_ranks = 4
    integer, asynchronous :: sent(capacity * max_ranks), received(capacity * max_ranks)
    integer, asynchronous :: out_counts(max_ranks), in_counts(max_ranks), offsets(max_ranks)
    integer :: rank, ranks, error, i
    HANDLE(MPI_Comm) :: reversed, copy
    HANDLE(MPI_Request) :: request

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    sent = rank
    offsets = [(capacity * i, i = 0, max_ranks - 1)]

    call exchange(MPI_COMM_WORLD, 1, .false.)
    call MPI_Comm_split(MPI_COMM_WORLD, 0, ranks - rank, reversed, error)
    call MPI_Comm_dup(reversed, copy, error)
    call MPI_Comm_free(reversed, error)
    call exchange(copy, 2, .true.)
    call MPI_Comm_free(copy, error)
    call MPI_Comm_dup(MPI_COMM_WORLD, copy, error)
    call exchange(copy, 1, .false.)
    call MPI_Comm_free(copy, error)

    call set_counts(3, .false.)
    call MPI_Ialltoallv(sent, out_counts, offsets, MPI_INTEGER, received, in_counts, offsets, MPI_INTEGER, &
                        MPI_COMM_WORLD, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)

    received = rank
    call MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, 2, MPI_INTEGER, MPI_COMM_WORLD, error)
    if (any(received(1:2 * ranks:2) /= [(i, i = 0, ranks - 1)])) error stop 'wrong data in place'
    call MPI_Allreduce(sent, received, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    call MPI_Barrier(MPI_COMM_WORLD, error) ! site: barrier
    call MPI_Sendrecv_replace(sent, 5, MPI_INTEGER, mod(rank + 1, ranks), 0, mod(rank + ranks - 1, ranks), 0, &
                              MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Finalize(error)

contains

    integer function block_length(sender, receiver, salt)
        integer, intent(in) :: sender, receiver, salt
        block_length = merge(0, salt + 3 * sender + receiver, mod(sender + 2 * receiver, 5) == 4)
    end function

    subroutine set_counts(salt, falling)
        integer, intent(in) :: salt
        logical, intent(in) :: falling
        integer :: position, peer
        do position = 1, ranks
            peer = merge(ranks - position, position - 1, falling)
            out_counts(position) = block_length(rank, peer, salt)
            in_counts(position) = block_length(peer, rank, salt)
        end do
    end subroutine

    subroutine exchange(comm, salt, falling)
        HANDLE(MPI_Comm), intent(in) :: comm
        integer, intent(in) :: salt
        logical, intent(in) :: falling
        call set_counts(salt, falling)
        call MPI_Alltoallv(sent, out_counts, offsets, MPI_INTEGER, received, in_counts, offsets, MPI_INTEGER, &
                           comm, error)
    end subroutine
end program
