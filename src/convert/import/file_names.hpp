#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/run_info.hpp"

namespace a2ascope::importing {

/// In the order of reading: times come last, since the others tell whether a file's last call is whole.
enum class Content : std::uint8_t {
    summary,
    communicators,
    send_counts,
    receive_counts,
    call_counts,
    location,
    backtrace,
    durations,
    waits,
};

/// A file that collective_profiler's libraries wrote, and what its name says.
struct RawFile {
    std::filesystem::path path;
    Content content = Content::summary;
    std::optional<Collective> collective = {};  ///< Count files do not name it.
    Rank lead = 0;
    std::uint64_t communicator = 0;
    std::uint64_t job = 0;
    std::uint64_t number = 0;  ///< Of its call or trace.
};

/// By content, lead and number. Whatever else is there, such as the files of its analysis, is passed over.
std::vector<RawFile> list_raw_files(const std::filesystem::path& folder);

/// Leaves one job for each kind of data: the one in `wanted`, or else the latest. Returns notes on the choice.
std::vector<std::string> keep_one_job(std::vector<RawFile>& files, std::span<const std::uint64_t> wanted);

}  // namespace a2ascope::importing
