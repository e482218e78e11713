#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "model/profile.hpp"

namespace a2ascope {

/// A job too large to run: calls of MPI_Alltoallv whose counts and noisy times are functions of the call and the rank.
/// Call c is on communicator c % `communicators`, and has pattern c % `patterns`.
struct MadeUpJob {
    enum class Shape : std::uint8_t { sparse, uniform, dense };
    struct Times {
        std::uint64_t start_ns;
        std::uint64_t end_ns;
    };

    static constexpr std::uint32_t ranks_per_host = 64;
    static constexpr std::uint32_t call_sites = 8;
    static constexpr std::uint64_t call_period_ns = 5'000'000;

    std::uint32_t ranks = 64;
    std::uint64_t calls = 1000;
    std::uint64_t patterns = 4;
    std::uint32_t communicators = 1;  ///< One is the world. Of several, each has a 64th of the ranks.
    Shape shape = Shape::sparse;
    std::uint64_t seed = 0;  ///< Changes the times, and not the counts.

    RunInfo run_info() const;
    RankInfo rank_info(Rank rank) const;
    /// Rising.
    std::vector<Rank> members(std::uint32_t communicator) const;
    /// What `position` of a communicator of `size` ranks sends, or else receives. Valid until `row` is used again.
    Row row_of(std::uint64_t pattern, std::uint32_t position, std::uint32_t size, bool is_sent, RowBuilder& row) const;
    Times times(std::uint64_t call, Rank rank) const;
    static Stack stack(std::uint32_t site);
};

void write_made_up_profile(const MadeUpJob& job, const std::filesystem::path& path);

/// The journal of one host, as a kill leaves it.
void write_made_up_journal(const MadeUpJob& job, std::uint32_t host, const std::filesystem::path& path);

/// Merges the job in one process, and prints what each level of the tree holds and passes on.
void print_merge_levels(const MadeUpJob& job, const std::filesystem::path& profile);

}  // namespace a2ascope
