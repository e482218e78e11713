#include "mpi/exchange/box_memory.hpp"

#include <sys/mman.h>

#include "mpi/common/memory_file.hpp"

namespace a2ascope::exchange {

std::unique_ptr<BoxMemory> BoxMemory::make(const Peers& peers, std::uint64_t bytes, std::uint32_t index,
                                           std::uint32_t count) {
    const std::uint64_t share = (bytes + count - 1) / count;
    std::unique_ptr<BoxMemory> memory(new BoxMemory(bytes, share));
    const bool is_allowed = memory->allowance_ && may_have_file_of(share * count);

    // Each node's first rank makes the file, and the others open it through that process.
    std::vector<std::uint64_t> tickets(2 * std::size_t{peers.node_count()});
    const std::size_t own = 2 * std::size_t{peers.node_of(peers.rank())};
    std::optional<File> file = index == 0 && is_allowed ? make_memory_file(share * count) : std::nullopt;
    if (file) {
        const MemoryTicket ticket = MemoryTicket::for_file(*file);
        tickets[own] = ticket.place;
        tickets[own + 1] = ticket.identity;
    }
    peers.reduce(tickets, MPI_BOR);
    if (!file && is_allowed) file = open_memory_file({tickets[own], tickets[own + 1]});

    // Allocating now reports a shortage, which a first touch would turn into a signal.
    if (file && ::fallocate(file->descriptor(), 0, static_cast<off_t>(index * share), static_cast<off_t>(share)) == 0) {
        void* const data = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor(), 0);
        if (data != MAP_FAILED) memory->data_ = static_cast<char*>(data);
    }
    if (!peers.all(memory->data_ != nullptr)) memory.reset();
    return memory;
}

BoxMemory::~BoxMemory() {
    if (data_ != nullptr) ::munmap(data_, bytes_);
}

}  // namespace a2ascope::exchange
