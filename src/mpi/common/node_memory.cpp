#include "mpi/common/node_memory.hpp"

#include <sys/file.h>
#include <sys/mman.h>

#include <unordered_map>

#include "capture/host.hpp"
#include "model/profile.hpp"
#include "mpi/common/memory_file.hpp"

namespace a2ascope {

NodeMemory::NodeMemory(const Team& team, const std::function<std::size_t(std::uint32_t)>& bytes_for)
    : node_of_(team.size()), slot_of_(team.size(), no_id) {
    const std::vector<std::uint64_t> hosts = team.gather_to_all(hash_bytes(node_name()));
    std::unordered_map<std::uint64_t, Rank> first_of_host;
    for (Rank rank = 0; rank < team.size(); ++rank) {
        node_of_[rank] = first_of_host.try_emplace(hosts[rank], rank).first->second;
        if (hosts[rank] == hosts[team.rank()]) slot_of_[rank] = slot_count_++;
    }
    const Rank owner = node_of_[team.rank()];
    const std::size_t bytes = bytes_for(slot_count_);

    std::optional<File> file = team.rank() == owner ? make_memory_file(bytes) : std::nullopt;
    MemoryTicket ticket = file ? MemoryTicket::for_file(*file) : MemoryTicket{};
    ticket = {team.gather_to_all(ticket.place)[owner], team.gather_to_all(ticket.identity)[owner]};
    if (team.rank() != owner) file = open_memory_file(ticket);
    if (file) descriptor_ = ::fcntl(file->descriptor(), F_DUPFD_CLOEXEC, 0);  // Its lock says that this process lives.
    ::flock(descriptor_, LOCK_SH);
    void* mapped = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);

    const std::vector<std::uint64_t> is_apart = team.gather_to_all(mapped == MAP_FAILED ? 1 : 0);
    for (Rank rank = 0; rank < team.size(); ++rank) {
        if (is_apart[rank] != 0) node_of_[rank] = team.size() + rank;
        if (is_apart[rank] != 0 || mapped == MAP_FAILED) slot_of_[rank] = no_id;
    }
    if (mapped == MAP_FAILED) {
        slot_of_[team.rank()] = 0;
        slot_count_ = 1;
        mapped = ::mmap(nullptr, bytes_for(1), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapped == MAP_FAILED) throw std::bad_alloc();
    }
    data_ = static_cast<char*>(mapped);
}

bool NodeMemory::is_deserted() const {
    return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace a2ascope
