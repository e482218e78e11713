#include "mpi/exchange/node_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <string>

#include "model/hash.hpp"
#include "store/file.hpp"

namespace a2ascope::exchange {
namespace {

std::uint64_t identity_of(const std::string& path) {
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 ? mix_well(status.st_dev, status.st_ino) | 1 : 0;
}

std::string path_of_descriptor(std::uint64_t process_and_descriptor) {
    return "/proc/" + std::to_string(process_and_descriptor >> 32) + "/fd/" +
           std::to_string(process_and_descriptor & UINT32_MAX);
}

/// Going past the limit would raise a signal.
bool may_have_file_of(std::uint64_t bytes) {
    rlimit limit{};
    return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

template <class Open>
std::optional<File> if_possible(Open&& open) try {
    return open();
} catch (const FileError&) {
    return std::nullopt;
}

}  // namespace

std::unique_ptr<NodeMemory> NodeMemory::make(const Peers& peers, std::uint64_t bytes, std::uint32_t index,
                                             std::uint32_t count) {
    const std::uint64_t share = (bytes + count - 1) / count;
    std::unique_ptr<NodeMemory> memory(new NodeMemory(bytes, share));
    const bool is_allowed = memory->allowance_ && may_have_file_of(share * count);

    // Each node's first rank makes the file, and the others open it through that process.
    std::vector<std::uint64_t> notices(2 * std::size_t{peers.node_count()});
    std::uint64_t& place = notices[2 * std::size_t{peers.node_of(peers.rank())}];
    std::uint64_t& identity = (&place)[1];
    std::optional<File> file = index == 0 && is_allowed ? if_possible(File::in_memory) : std::nullopt;
    if (file) {
        place = static_cast<std::uint64_t>(::getpid()) << 32 | static_cast<std::uint64_t>(file->descriptor());
        identity = identity_of(path_of_descriptor(place));
    }
    peers.reduce(notices, MPI_BOR);
    // In another container the same number is another process.
    if (!file && is_allowed && identity != 0 && identity_of(path_of_descriptor(place)) == identity) {
        file = if_possible([&] { return File(path_of_descriptor(place), O_RDWR); });
    }

    // Allocating now reports a shortage, which a first touch would turn into a signal.
    if (file && ::fallocate(file->descriptor(), 0, static_cast<off_t>(index * share), static_cast<off_t>(share)) == 0) {
        void* const data = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor(), 0);
        if (data != MAP_FAILED) memory->data_ = static_cast<char*>(data);
    }
    if (!peers.all(memory->data_ != nullptr)) memory.reset();
    return memory;
}

NodeMemory::~NodeMemory() {
    if (data_ != nullptr) ::munmap(data_, bytes_);
}

}  // namespace a2ascope::exchange
