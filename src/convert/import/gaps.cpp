#include "convert/import/gaps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace a2ascope::importing {
namespace {

constexpr std::size_t max_named_files = 4;

std::string some_of(std::span<const std::string> names) {
    const std::size_t named = std::min(names.size(), max_named_files);
    const std::string list = fmt::format("{}", fmt::join(names.first(named), ", "));
    return named == names.size() ? list : fmt::format("{} and {} more", list, names.size() - named);
}

/// Timing files are closed after each call, so that of a killed job is well formed and only shorter than the others.
std::vector<std::string> timings_that_stop_early(const JoinedCalls& joined) {
    std::vector<std::string> files;
    for (const Communicator& communicator : joined.communicators) {
        for (const auto kind : {&Stretch::durations, &Stretch::waits}) {
            const auto last = std::find_if(communicator.stretches.rbegin(), communicator.stretches.rend(),
                                           [&](const Stretch& stretch) { return stretch.*kind != nullptr; });
            if (last == communicator.stretches.rbegin() || last == communicator.stretches.rend()) continue;
            const TimeBlock& block = *((*last).*kind);
            files.push_back(fmt::format("{} after call {}", block.place.file->filename().string(), block.call));
        }
    }
    return files;
}

class GapFinder {
public:
    GapFinder(const Folder& folder, const JoinedCalls& joined)
        : folder_(folder), joined_(joined), calls_(count_calls([](const Stretch&) { return true; })) {}

    Gaps find() {
        gaps_.notes = folder_.job_notes;
        files();
        calls();
        ranks();
        return std::move(gaps_);
    }

private:
    template <class Test>
    std::uint64_t count_calls(Test&& test) const {
        std::uint64_t count = 0;
        for (const Communicator& communicator : joined_.communicators) {
            for (const Stretch& stretch : communicator.stretches) count += test(stretch) ? stretch.calls.size() : 0;
        }
        return count;
    }

    /// Nothing if `count` is 0; otherwise "There are no `what`[ for 3 of 10 calls]: `consequence`."
    void lacking(std::string_view what, std::uint64_t count, std::uint64_t all, std::string_view of_what,
                 std::string_view consequence) {
        if (count == 0) return;
        const std::string part = count == all ? "" : fmt::format(" for {} of {} {}", count, all, of_what);
        gaps_.notes.push_back(fmt::format("There are no {}{}: {}.", what, part, consequence));
    }

    void loss(std::string_view what, const std::vector<std::string>& places) {
        if (places.empty()) return;
        gaps_.notes.push_back(fmt::format("{}: {}.", what, some_of(places)));
        gaps_.covers_part_of_job = true;
    }

    void files() {
        loss("Empty, as after a killed job", folder_.empty_files);
        loss("Cut off, and used as far as it is whole", folder_.cut_files);
        loss("Times stop before the other files do", timings_that_stop_early(joined_));
        loss(fmt::format("{} of {} calls are left out, as no location file gives their world ranks",
                         joined_.calls_left_out, joined_.calls_left_out + calls_),
             joined_.left_out_at);
        loss(fmt::format("{} more calls have neither counts nor times, and are left out", joined_.calls_unmeasured),
             joined_.unmeasured_at);
        if (!folder_.foreign_files.empty()) {
            gaps_.notes.push_back(
                fmt::format("Counts of MPI_Allgatherv are not read: {}.", some_of(folder_.foreign_files)));
        }
    }

    void calls() {
        const auto lack = [&](std::string_view what, std::string_view consequence, auto&& test) {
            lacking(what, count_calls(test), calls_, "calls", consequence);
        };
        lack("counts", "those calls add nothing to bytes or patterns",
             [](const Stretch& calls) { return !calls.sent && !calls.received; });
        lack("send counts", "patterns show what the receivers expected",
             [](const Stretch& calls) { return !calls.sent && calls.received; });
        lack("receive counts", "what was sent is not checked against what was expected",
             [](const Stretch& calls) { return calls.sent && !calls.received; });
        lack("execution times", "how long those calls took is unknown",
             [](const Stretch& calls) { return !calls.durations; });
        lack("late-arrival times", "who waited in those calls is unknown",
             [](const Stretch& calls) { return !calls.waits; });
        lack("backtraces", "where those calls were made is unknown", [](const Stretch& calls) { return !calls.trace; });
        lacking(
            "location files", joined_.calls_read_as_world, calls_, "calls",
            fmt::format("with one lead, rank 0, and one size, the communicator is read as MPI_COMM_WORLD of {} ranks",
                        joined_.rank_count));
    }

    void ranks() {
        const std::uint32_t all = joined_.rank_count;
        const auto with_host =
            std::ranges::count_if(folder_.located_ranks, [](const RankInfo& rank) { return !rank.host.empty(); });
        lacking("host names", all - static_cast<std::uint64_t>(with_host), all, "ranks",
                "on-node and off-node bytes cannot be told apart for those ranks");

        std::vector<bool> takes_part(all);
        for (const Communicator& communicator : joined_.communicators) {
            for (const Rank rank : communicator.group.ranks) takes_part[rank] = true;
        }
        lacking("calls", static_cast<std::uint64_t>(std::count(takes_part.begin(), takes_part.end(), false)), all,
                "ranks", "they made none, or the files of their lead ranks are missing");
        if (!folder_.world_size && joined_.calls_read_as_world == 0) {
            gaps_.notes.push_back(
                fmt::format("No file gives the job's size: it is taken as {} ranks, from the highest one named.", all));
        }
    }

    const Folder& folder_;
    const JoinedCalls& joined_;
    std::uint64_t calls_;
    Gaps gaps_;
};

}  // namespace

Gaps find_gaps(const Folder& folder, const JoinedCalls& joined) {
    return GapFinder(folder, joined).find();
}

}  // namespace a2ascope::importing
