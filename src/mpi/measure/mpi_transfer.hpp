#pragma once

#include <vector>

#include "measure/world.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope {

class MpiTransfer final : public Transfer {
public:
    MpiTransfer(Method method, MPI_Comm comm, std::uint64_t unit_bytes);
    MpiTransfer(const MpiTransfer&) = delete;
    MpiTransfer& operator=(const MpiTransfer&) = delete;
    ~MpiTransfer() override;

    void run(const Blocks& sent, const Blocks& received) override;

private:
    /// Calls MPI_Irecv or MPI_Isend for each block that is not empty.
    template <class Start>
    void start_messages(const Blocks& blocks, Start start);

    Method method_;
    MPI_Comm comm_;
    std::uint64_t unit_bytes_;
    MPI_Datatype unit_ = MPI_BYTE;
    std::vector<MPI_Request> requests_;
};

}  // namespace a2ascope
