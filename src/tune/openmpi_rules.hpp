#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The rules file of Open MPI's `tuned` component, in the classic format.

namespace a2ascope::tune {

inline constexpr std::uint64_t alltoall_id = 3;
inline constexpr std::uint64_t alltoallv_id = 4;
inline constexpr std::uint64_t two_proc_number = 5;

/// By number. Empty for a collective other than those two.
std::span<const std::string_view> open_mpi_algorithms(std::uint64_t collective);
/// "MPI_Alltoall" for 3.
std::string collective_name(std::uint64_t collective);

struct SizeRule {
    std::uint64_t bytes = 0;  ///< For Alltoall, of all the blocks that one rank sends.
    std::uint64_t algorithm = 0;
    std::uint64_t fanout = 0;
    std::uint64_t segment = 0;
    std::size_t line = 0;

    bool keeps_default() const { return algorithm == 0; }
};

/// For communicators from this size up to the next entry's. The first entry also covers all smaller ones.
struct RanksEntry {
    std::uint64_t ranks = 0;
    std::vector<SizeRule> rules;
    std::size_t line = 0;

    bool keeps_default() const { return std::ranges::all_of(rules, &SizeRule::keeps_default); }
};

struct CollectiveRules {
    std::uint64_t id = 0;
    std::vector<RanksEntry> entries;

    bool keeps_default() const { return std::ranges::all_of(entries, &RanksEntry::keeps_default); }
};

using Rules = std::vector<CollectiveRules>;

struct RulesFinding {
    std::string kind;
    bool is_error = false;
    std::size_t line = 0;  ///< 0 if it is about the whole file.
    std::string message;
};

struct RulesReading {
    std::optional<Rules> rules;  ///< Nothing if Open MPI drops the file.
    std::vector<RulesFinding> findings;
};

/// What Open MPI 4.1 and 5 make of these bytes, mistakes included.
RulesReading read_rules(std::string_view text);

/// Throws `Error` if it cannot be read, or is above 16 MiB.
std::string load_rules_file(const std::filesystem::path& path);

/// With comments, and in the one form that all those versions load.
std::string format_rules(const Rules& rules);

/// The smallest Alltoall block that reaches the threshold.
constexpr std::uint64_t block_bytes_from(std::uint64_t bytes, std::uint64_t ranks) {
    return ranks == 0 ? bytes : (bytes + ranks - 1) / ranks;
}

}  // namespace a2ascope::tune
