#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "model/run_info.hpp"

// A journal is one file for each node: a `NodeHeader`, then regions and extents in the order that ranks claimed them.
// A rank maps its region, which holds a `RankHeader`, its point-to-point counters and its latest extent. What it
// stores there is in the kernel's hands at once, and outlives any end of the process. Full extents go to the file.

namespace a2ascope {

inline constexpr std::uint64_t journal_magic = 0x31304c4e4a413241;  // "A2AJNL01"

/// One moment on all of a node's clocks.
struct Anchor {
    std::uint64_t ticks = 0;
    std::uint64_t steady_ns = 0;
    std::uint64_t wall_ns = 0;
};

/// One moment on a node's clock and in the job's time, which is rank 0's.
struct SyncPoint {
    std::uint64_t ticks = 0;
    std::uint64_t job_ns = 0;
    std::uint64_t error_ns = 0;
};

/// Whether every rank of the job runs under a2ascope.
enum class Turnout : std::uint64_t { unknown, everyone, some };

struct NodeHeader {
    std::uint64_t magic;
    std::uint64_t claimed_bytes;
    std::uint64_t last_region;  ///< Regions form a list, newest first.
    std::uint64_t ranks_present;
    Turnout turnout;
    std::uint64_t sync_count;
    std::array<SyncPoint, 2> sync;
};

struct RankHeader {
    std::uint64_t log_words;  ///< Of these, whole extents are in the file and the rest in the region.
    std::uint64_t nonblocking_busy_ticks;
    std::uint64_t previous_region;
    std::uint64_t first_extent;
    std::uint32_t rank;
    std::uint32_t rank_count;
    RankState state;
    std::uint64_t start_ticks;
    std::uint64_t end_ticks;  ///< 0 until it finishes.
    std::uint64_t paused_ticks;
    std::uint64_t pause_start_ticks;  ///< 0 unless paused.
    Anchor first_anchor;
    std::uint64_t anchor_count;
    std::array<Anchor, 2> latest_anchors;  ///< Written in turn, so that a kill never leaves only half of one.
};

struct PeerCounters {
    std::uint64_t bytes;
    std::uint64_t messages;
};

/// An extent is the offset of the next one, then log words.
inline constexpr std::size_t extent_bytes = 128 << 10;
inline constexpr std::size_t extent_log_words = extent_bytes / sizeof(std::uint64_t) - 1;

/// Offsets within a region.
inline constexpr std::size_t region_counters = sizeof(RankHeader);
constexpr std::size_t region_extent(std::uint32_t rank_count) {
    return region_counters + rank_count * sizeof(PeerCounters);
}

/// For a field that other processes read, or that must not be stored before what it vouches for.
template <class T>
void publish(T& field, T value) {
    std::atomic_ref(field).store(value, std::memory_order_release);
}

}  // namespace a2ascope
