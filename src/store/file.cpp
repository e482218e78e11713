#include "store/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "model/error.hpp"

namespace a2ascope {

void throw_file_error(std::string_view verb, const std::filesystem::path& path) {
    const std::string cause = std::generic_category().message(errno);
    throw FileError("cannot " + std::string(verb) + " " + path.string() + ": " + cause);
}

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) throw_file_error("open", path_);
}

File File::temporary(const std::filesystem::path& folder) {
    std::string name = folder / "a2ascope-scratch-XXXXXX";
    File file;
    file.descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (file.descriptor_ < 0) throw_file_error("make a temporary file in", folder);
    ::unlink(name.c_str());
    file.path_ = name;
    return file;
}

File File::in_memory() {
    File file;
    file.path_ = "a file in memory";
    file.descriptor_ = ::memfd_create("a2ascope", MFD_CLOEXEC);
    if (file.descriptor_ < 0) throw_file_error("make", file.path_);
    return file;
}

File::File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
    path_.swap(other.path_);
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
    rlimit limit{};
    if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + bytes.size() > limit.rlim_cur) {
        errno = EFBIG;
        throw_file_error("write", path_);
    }
    while (!bytes.empty()) {
        const ssize_t written = ::pwrite(descriptor_, bytes.data(), bytes.size(), narrow<off_t>(offset));
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) throw_file_error("write", path_);
        bytes.remove_prefix(static_cast<std::size_t>(written));
        offset += static_cast<std::size_t>(written);
    }
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> into) const {
    std::size_t total = 0;
    while (total < into.size()) {
        const ssize_t got =
            ::pread(descriptor_, into.data() + total, into.size() - total, narrow<off_t>(offset + total));
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) throw_file_error("read", path_);
        if (got == 0) break;
        total += static_cast<std::size_t>(got);
    }
    return total;
}

std::uint64_t File::size() const {
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0) throw_file_error("read", path_);
    return static_cast<std::uint64_t>(status.st_size);
}

void File::truncate() const {
    if (::ftruncate(descriptor_, 0) != 0) throw_file_error("write", path_);
}

void File::sync() const {
    if (::fsync(descriptor_) != 0) throw_file_error("write", path_);
}

}  // namespace a2ascope
