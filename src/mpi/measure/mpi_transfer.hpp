#pragma once

#include <vector>

#include "measure/world.hpp"
#include "mpi/exchange/server.hpp"

namespace a2ascope {

class MpiTransfer final : public Transfer {
public:
    /// Without a `server`, the library serves all calls.
    MpiTransfer(Method method, MPI_Comm comm, std::uint64_t unit_bytes, exchange::Server* server = nullptr,
                Algorithm algorithm = {});
    MpiTransfer(const MpiTransfer&) = delete;
    MpiTransfer& operator=(const MpiTransfer&) = delete;
    ~MpiTransfer() override;

    void run(const Blocks& sent, const Blocks& received) override;
    std::set<ServedBy> servers() const override { return servers_; }

private:
    template <class Library, class... Arguments>
    void all_to_all(Library library, Arguments... arguments);
    /// Calls MPI_Irecv or MPI_Isend for each block that is not empty.
    template <class Start>
    void start_messages(const Blocks& blocks, Start start);

    Method method_;
    MPI_Comm comm_;
    std::uint64_t unit_bytes_;
    MPI_Datatype unit_ = MPI_BYTE;
    std::vector<MPI_Request> requests_;
    exchange::Server* server_;
    Algorithm algorithm_;
    std::set<ServedBy> servers_;
};

}  // namespace a2ascope
