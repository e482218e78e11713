// A library whose all-to-alls succeed without moving data or waiting. Linked ahead of MPI, it sits below a preloaded
// tool, which then can be shown more bytes and calls than a test could afford.

// mpi.h is left out on purpose: the arguments are ignored, so one definition serves for every signature.
#define SUCCEED(function) \
    int function(void) {  \
        return 0;         \
    }

SUCCEED(MPI_Alltoall)
SUCCEED(MPI_Alltoallv)
SUCCEED(MPI_Alltoall_c)
SUCCEED(MPI_Alltoallv_c)
