#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/operation.hpp"

namespace a2ascope {

using Rank = std::uint32_t;

/// Larger jobs are refused, by the recorder and by every reader.
inline constexpr std::uint32_t max_ranks = 1U << 22;

enum class Origin : std::uint8_t {
    recorded,
    collective_profiler,  ///< Imported: it has no timestamps, elapsed times or point-to-point totals.
};

/// What holds for the whole job.
struct RunInfo {
    std::uint32_t rank_count = 0;
    std::vector<std::string> command;
    std::string mpi_library;
    std::string job_id;  ///< The batch system's; empty outside one.
    std::string tool_version;
    std::uint64_t started_unix_ns = 0;
    std::uint32_t precision_ppm = 0;  ///< Largest relative error of a per-call time; 0 when they are exact.
    OperationSet recorded_operations = OperationSet{}.set();
    Origin origin = Origin::recorded;
    std::vector<std::string> notes;  ///< What an import found missing or had to leave out, as sentences.

    bool has_timestamps() const { return origin == Origin::recorded; }
    /// Waits come from another run than durations, so they are no part of them and may exceed them.
    bool has_separate_waits() const { return origin == Origin::collective_profiler; }
};

enum class RankState : std::uint8_t {
    absent,    ///< Did not run under a2ascope, or its journal is lost. Nothing else is known of it.
    stopped,   ///< Did not reach MPI_Finalize.
    gave_up,   ///< Stopped recording after a failure, such as a full disk.
    finished,  ///< Recorded to the end.
};

/// How a rank's clock was brought to the job's time.
enum class Alignment : std::uint8_t {
    wall_clock,        ///< Not aligned: across hosts, only as good as their wall clocks.
    offset,            ///< Measured at the start only; drift follows each host's system clock.
    offset_and_drift,  ///< Measured at the start and at the end.
};

struct RankInfo {
    RankState state = RankState::absent;
    std::string host;
    std::string cores;         ///< Those it may run on, as in "0-3,8".
    std::int32_t socket = -1;  ///< -1 if unknown, or if its cores span several.
    std::uint32_t pid = 0;
    std::uint64_t elapsed_ns = 0;  ///< From MPI_Init to MPI_Finalize or its last call, less pauses.
    /// Spent inside the calls that start, test and wait for non-blocking and persistent collectives. Their durations
    /// run from start to completion and may overlap computation; this is the part that cannot have.
    std::uint64_t nonblocking_busy_ns = 0;
    Alignment alignment = Alignment::wall_clock;
    std::uint64_t clock_error_ns = 0;  ///< Bound on its clock's distance from rank 0's when aligned; 0 on that host.
};

}  // namespace a2ascope
