#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <optional>
#include <string>

#include "model/hash.hpp"
#include "store/file.hpp"

// A file in memory that a node's processes share. It has no name, so nothing stays behind however they end.

namespace a2ascope {

/// How another process reaches the file while its maker keeps it open. All zeros lead nowhere.
struct MemoryTicket {
    std::uint64_t place = 0;     ///< A process id and a descriptor.
    std::uint64_t identity = 0;  ///< In another container the same place is another file.

    static MemoryTicket for_place(std::uint64_t place) {
        struct stat status {};
        const bool is_there = ::stat(MemoryTicket{place}.path().c_str(), &status) == 0;
        return {place, is_there ? mix_well(status.st_dev, status.st_ino) | 1 : 0};
    }
    static MemoryTicket for_file(const File& file) {
        return for_place(static_cast<std::uint64_t>(::getpid()) << 32 | static_cast<std::uint64_t>(file.descriptor()));
    }
    std::string path() const {
        return "/proc/" + std::to_string(place >> 32) + "/fd/" + std::to_string(place & UINT32_MAX);
    }
};

/// Going past the limit would raise a signal.
inline bool may_have_file_of(std::uint64_t bytes) {
    rlimit limit{};
    return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

/// All zeros, and taking room only where it is touched.
inline std::optional<File> make_memory_file(std::uint64_t bytes) try {
    File file = File::in_memory();
    if (!may_have_file_of(bytes) || ::ftruncate(file.descriptor(), static_cast<off_t>(bytes)) != 0) return std::nullopt;
    return file;
} catch (const FileError&) {
    return std::nullopt;
}

inline std::optional<File> open_memory_file(const MemoryTicket& ticket) try {
    if (ticket.identity == 0 || MemoryTicket::for_place(ticket.place).identity != ticket.identity) return std::nullopt;
    return File(ticket.path(), O_RDWR);
} catch (const FileError&) {
    return std::nullopt;
}

}  // namespace a2ascope
