#include "mpi/measure/mpi_transfer.hpp"

#include "model/error.hpp"

namespace a2ascope {

MpiTransfer::MpiTransfer(Method method, MPI_Comm comm, std::uint64_t unit_bytes, exchange::Server* server,
                         Algorithm algorithm)
    : method_(method), comm_(comm), unit_bytes_(unit_bytes), server_(server), algorithm_(algorithm) {
    if (unit_bytes == 1) return;
    MPI_Type_contiguous(narrow<int>(unit_bytes), MPI_BYTE, &unit_);
    MPI_Type_commit(&unit_);
}

MpiTransfer::~MpiTransfer() {
    if (unit_ != MPI_BYTE) MPI_Type_free(&unit_);
}

template <class Library, class... Arguments>
void MpiTransfer::all_to_all(Library library, Arguments... arguments) {
    if (server_ != nullptr) {
        const exchange::Outcome outcome = server_->serve(algorithm_, {arguments...});
        servers_.insert(outcome.served_by);
        if (!outcome.is_declined()) return;
    }
    library(arguments...);
}

template <class Start>
void MpiTransfer::start_messages(const Blocks& blocks, Start start) {
    for (std::size_t peer = 0; peer < blocks.counts.size(); ++peer) {
        if (blocks.counts[peer] == 0) continue;
        char* block = blocks.data + static_cast<std::uint64_t>(blocks.offsets[peer]) * unit_bytes_;
        start(block, blocks.counts[peer], unit_, static_cast<int>(peer), 0, comm_, &requests_.emplace_back());
    }
}

void MpiTransfer::run(const Blocks& sent, const Blocks& received) {
    switch (method_) {
        case Method::alltoallv:
            all_to_all(MPI_Alltoallv, sent.data, sent.counts.data(), sent.offsets.data(), unit_, received.data,
                       received.counts.data(), received.offsets.data(), unit_, comm_);
            break;
        case Method::alltoall:
            all_to_all(MPI_Alltoall, sent.data, sent.counts.front(), unit_, received.data, received.counts.front(),
                       unit_, comm_);
            break;
        case Method::messages:
            requests_.clear();
            start_messages(received, MPI_Irecv);
            start_messages(sent, MPI_Isend);
            for (MPI_Request& request : requests_) MPI_Wait(&request, MPI_STATUS_IGNORE);
            break;
    }
}

}  // namespace a2ascope
