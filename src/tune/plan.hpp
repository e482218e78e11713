#pragma once

#include <cstdint>
#include <vector>

#include "analysis/hosts.hpp"
#include "model/profile.hpp"
#include "tune/results.hpp"

// What to time. A series starts with no contenders, and with no points but a profile's.

namespace a2ascope::tune {

/// The job's size, and its half, quarter and eighth.
std::vector<std::uint32_t> usual_rank_counts(std::uint32_t job_ranks);

/// Both operations on each count, the most important first. Communicators are runs of consecutive ranks.
std::vector<Series> series_of_counts(std::vector<std::uint32_t> rank_counts, const HostMap& hosts);

/// The profile's MPI_Alltoall and MPI_Alltoallv calls, on their own ranks. Similar patterns share a point, and rare
/// ones may be left out. Throws `Error` if there are none.
std::vector<Series> series_of_profile(const Profile& profile, const HostMap& hosts);

/// Equal blocks and, where one rule has to serve unknown patterns of MPI_Alltoallv, a sparse pattern too.
std::vector<Point> points_of_size(const Series& series, std::uint64_t block_bytes);

}  // namespace a2ascope::tune
