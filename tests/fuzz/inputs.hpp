#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "merge/simulated_job.hpp"
#include "store/file.hpp"

namespace a2ascope::fuzz {

/// Ends each piece of an input that stands for several things. Unlike a length, it survives insertions.
inline constexpr std::string_view piece_end = "<|>";

/// None is empty.
inline std::vector<std::string_view> pieces_of(std::string_view input) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; (end = input.find(piece_end)) != std::string_view::npos;) {
        if (end > 0) pieces.push_back(input.substr(0, end));
        input.remove_prefix(end + piece_end.size());
    }
    return pieces;
}

inline void add_piece(std::string& input, std::string_view head, std::string_view rest) {
    input.append(head).append(rest).append(piece_end);
}

inline std::string contents_of(const File& file) {
    std::string bytes(file.size(), '\0');
    file.read_at(0, bytes);
    return bytes;
}

inline File file_holding(std::string_view bytes) {
    File file = File::in_memory();
    file.write_at(0, bytes);
    return file;
}

/// By which a file in memory can be opened.
inline std::filesystem::path name_of(const File& file) {
    return "/proc/self/fd/" + std::to_string(file.descriptor());
}

}  // namespace a2ascope::fuzz
