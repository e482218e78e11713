// The calls that bindings.F90 and bindings.py make too, from C++.

#include <mpi.h>

#include <array>

extern "C" {
#include "common.h"
}

namespace solver {

class Grid {
public:
    explicit Grid(MPI_Comm parent) { MPI_Comm_dup(parent, &comm_); }
    Grid(const Grid&) = delete;
    Grid& operator=(const Grid&) = delete;
    ~Grid() { MPI_Comm_free(&comm_); }

    void transpose(int salt) const {
        Exchange* exchange = prepare_exchange(comm_, salt);
        MPI_Alltoallv(EXCHANGE_ARGUMENTS(exchange));
        finish_exchange(exchange);
    }

private:
    MPI_Comm comm_ = MPI_COMM_NULL;
};

}  // namespace solver

int main() {
    start_mpi(MPI_THREAD_FUNNELED);
    solver::Grid(MPI_COMM_WORLD).transpose(1);
    solver::Grid(reversed_world()).transpose(2);
    solver::Grid(MPI_COMM_WORLD).transpose(1);

    Exchange* exchange = prepare_exchange(MPI_COMM_WORLD, 3);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ialltoallv(EXCHANGE_ARGUMENTS(exchange), &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    finish_exchange(exchange);

    std::array<int, 16> data{};
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data.data(), 2, MPI_INT, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, data.data(), 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);  // site: barrier
    MPI_Sendrecv_replace(data.data(), 5, MPI_INT, (world_rank + 1) % world_size, 0, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
