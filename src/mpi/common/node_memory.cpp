#include "mpi/common/node_memory.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <unordered_map>

#include "capture/clock.hpp"
#include "capture/host.hpp"
#include "model/hash.hpp"
#include "model/profile.hpp"

namespace a2ascope {
namespace {

int create_memory(const std::string& name, std::size_t bytes) {
    rlimit limit{};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    if (bytes > limit.rlim_cur) return -1;  // Growing past it would raise a signal.
    const int descriptor = ::memfd_create(name.c_str(), MFD_CLOEXEC);
    if (descriptor < 0 || ::ftruncate(descriptor, static_cast<off_t>(bytes)) == 0) return descriptor;
    ::close(descriptor);
    return -1;
}

/// `owner` has a process id and a descriptor. In another namespace they mean something else, which the name shows.
int open_memory(const std::string& name, std::uint64_t owner) {
    const std::string link = "/proc/" + std::to_string(owner >> 32) + "/fd/" + std::to_string(owner & UINT32_MAX);
    std::error_code ignored;
    if (!std::filesystem::read_symlink(link, ignored).string().starts_with("/memfd:" + name)) return -1;
    return ::open(link.c_str(), O_RDWR | O_CLOEXEC);
}

}  // namespace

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
    const std::string name = "a2ascope." + std::to_string(mix_well(team.broadcast(read_anchor().wall_ns), owner));

    if (team.rank() == owner) descriptor_ = create_memory(name, bytes);
    const auto process = static_cast<std::uint64_t>(::getpid());
    const std::uint64_t source = team.gather_to_all(process << 32 | static_cast<std::uint32_t>(descriptor_))[owner];
    if (team.rank() != owner) descriptor_ = open_memory(name, source);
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
