#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "model/bytes.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// Throws `Error` if writing `path` would harm `source`, the profile being read.
void refuse_to_replace(const std::filesystem::path& path, const std::filesystem::path& source);

/// Where an export goes. A file appears whole at `commit` or not at all, and until then an older one is left as it was.
/// "-" is standard output; that, a pipe or a device is written as the text comes. Every failure is an `Error`.
class Output {
public:
    /// Refuses to replace `source`.
    Output(const std::filesystem::path& path, const std::filesystem::path& source);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    void text(std::string_view bytes) {
        buffer_.raw(bytes);
        flush_if_full();
    }
    void number(std::uint64_t value);

    /// Writes out what is buffered. Of several outputs that belong together, flush all before committing any.
    void flush();
    void commit();

private:
    void flush_if_full() {
        if (buffer_.size() >= std::size_t{1} << 18) flush();
    }

    std::filesystem::path path_;
    std::optional<File> draft_;
    std::FILE* stream_ = nullptr;
    std::uint64_t written_bytes_ = 0;
    ByteWriter buffer_;
};

}  // namespace a2ascope
