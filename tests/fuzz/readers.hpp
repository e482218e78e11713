#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "store/file.hpp"

namespace a2ascope::fuzz {

using Inputs = std::vector<std::string>;

struct Reader {
    std::string_view name;
    /// Throws `Error` for what it refuses. Any other exception is a finding.
    void (*read)(std::string_view input);
    /// Inputs that `read` takes.
    Inputs (*seeds)();
};

std::vector<Reader> profile_readers();
Reader journal_reader();
Reader peer_folder_reader();
std::vector<Reader> text_readers();

/// What the journal's and the folder's seeds turn into.
std::vector<File> merged_seeds();
std::vector<File> imported_seeds();

/// Reads a profile that a2ascope has just made, whatever from, and so must be sound.
void report_on_own_profile(File file);

/// Readers take far more than a fuzzer has time for.
inline constexpr std::uint64_t most_samples_to_follow = 20'000;

inline void require(bool holds, const std::string& finding) {
    if (!holds) throw std::logic_error(finding);
}

}  // namespace a2ascope::fuzz
