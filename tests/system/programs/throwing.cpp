// Rank 1 catches the exception of a wrong call, between two right ones.

#include <mpi.h>

#include <array>
#include <stdexcept>

static void raise_error(MPI_Comm* /*comm*/, int* /*code*/, ...) {
    throw std::runtime_error("MPI failed");
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(raise_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    std::array<int, 4> values{};
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, values.data(), 1, MPI_INT, MPI_COMM_WORLD);
    bool caught = false;
    try {
        if (rank == 1) MPI_Bcast(values.data(), 1, MPI_INT, 99, MPI_COMM_WORLD);
    } catch (const std::runtime_error&) {
        caught = true;
    }
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, values.data(), 2, MPI_INT, MPI_COMM_WORLD);
    MPI_Finalize();
    return caught == (rank == 1) ? 0 : 1;
}
