#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "model/error.hpp"

namespace a2ascope {

/// The system refused something, as opposed to a file's contents being wrong.
class FileError : public Error {
public:
    using Error::Error;
};

/// An open file. Every failure is a `FileError` that names the file and the cause.
class File {
public:
    /// `flags` are those of open(2).
    File(std::filesystem::path path, int flags);
    /// A file in `folder` that has no name, and so is gone however the process ends.
    static File temporary(const std::filesystem::path& folder);
    static File in_memory();

    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    /// Fails, where the kernel would end the process with SIGXFSZ, on a write past the file size limit.
    void write_at(std::uint64_t offset, std::string_view bytes) const;
    /// Reads as much of `into` as the file holds, and returns how much that was.
    std::size_t read_at(std::uint64_t offset, std::span<char> into) const;
    std::uint64_t size() const;
    void truncate() const;
    void sync() const;

    int descriptor() const { return descriptor_; }
    const std::filesystem::path& path() const { return path_; }

private:
    File() = default;

    std::filesystem::path path_;
    int descriptor_ = -1;
};

template <class Plain>
std::string_view bytes_of(const Plain& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Plain>
std::span<char> writable_bytes_of(Plain& value) {
    return {reinterpret_cast<char*>(&value), sizeof value};
}

/// Throws a `FileError` like "cannot open PATH: No such file or directory", from errno.
[[noreturn]] void throw_file_error(std::string_view verb, const std::filesystem::path& path);

}  // namespace a2ascope
