#pragma once

#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "store/file.hpp"

namespace a2ascope {

/// All of a file that a person wrote, which may be a pipe. Past `most_mebibytes` it throws an `Error` that calls it
/// `kind`, as in "a host file".
inline std::string read_typed_file(const std::filesystem::path& path, std::string_view kind,
                                   std::size_t most_mebibytes) {
    std::ifstream file(path, std::ios::binary);
    std::string text;
    for (std::array<char, 1 << 16> piece{}; file;) {
        text.append(piece.data(), static_cast<std::size_t>(file.read(piece.data(), piece.size()).gcount()));
        if (text.size() <= most_mebibytes << 20) continue;
        throw Error(path.string() + " is larger than " + std::string(kind) + " may be, " +
                    std::to_string(most_mebibytes) + " MiB");
    }
    if (!file.eof()) throw_file_error("read", path);
    return text;
}

}  // namespace a2ascope
