#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "model/bytes.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// Append-only room for what need not fit in memory. It touches the disk only once it outgrows a small buffer.
class Scratch {
public:
    explicit Scratch(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Returns the offset at which `read` finds the bytes.
    std::uint64_t append(std::string_view bytes);
    void read(std::uint64_t offset, std::span<char> into) const;
    std::uint64_t size() const { return written_ + tail_.size(); }
    std::uint64_t bytes_read() const { return bytes_read_; }

private:
    void write(std::string_view bytes);

    std::filesystem::path folder_;
    std::optional<File> file_;
    std::uint64_t written_ = 0;
    mutable std::uint64_t bytes_read_ = 0;
    ByteWriter tail_;
};

}  // namespace a2ascope
