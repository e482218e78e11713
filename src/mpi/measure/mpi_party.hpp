#pragma once

#include <vector>

#include "measure/world.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope {

class MpiParty final : public Party {
public:
    /// Takes `comm` over.
    explicit MpiParty(MPI_Comm comm) : comm_(comm) {}
    MpiParty(const MpiParty&) = delete;
    MpiParty& operator=(const MpiParty&) = delete;
    ~MpiParty() override { MPI_Comm_free(&comm_); }

    void barrier() override { MPI_Barrier(comm_); }
    void allreduce(const char* sent, char* received, int bytes) override {
        MPI_Allreduce(sent, received, bytes / 4, MPI_FLOAT, MPI_SUM, comm_);
    }
    void alltoall(const char* sent, char* received, int block_bytes) override {
        MPI_Alltoall(sent, block_bytes, MPI_BYTE, received, block_bytes, MPI_BYTE, comm_);
    }
    void alltoallv(const Blocks& sent, const Blocks& received) override {
        MPI_Alltoallv(sent.data, sent.counts.data(), sent.offsets.data(), MPI_BYTE, received.data,
                      received.counts.data(), received.offsets.data(), MPI_BYTE, comm_);
    }

    void send(int peer, const char* data, int bytes) override { MPI_Send(data, bytes, MPI_BYTE, peer, 0, comm_); }
    void receive(int peer, char* data, int bytes) override {
        MPI_Recv(data, bytes, MPI_BYTE, peer, 0, comm_, MPI_STATUS_IGNORE);
    }
    void start_send(int peer, const char* data, int bytes) override {
        MPI_Isend(data, bytes, MPI_BYTE, peer, 0, comm_, &requests_.emplace_back());
    }
    void start_receive(int peer, char* data, int bytes) override {
        MPI_Irecv(data, bytes, MPI_BYTE, peer, 0, comm_, &requests_.emplace_back());
    }
    void wait() override {
        for (MPI_Request& request : requests_) MPI_Wait(&request, MPI_STATUS_IGNORE);
        requests_.clear();
    }

private:
    MPI_Comm comm_;
    std::vector<MPI_Request> requests_;
};

}  // namespace a2ascope
