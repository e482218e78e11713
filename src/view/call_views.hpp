#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "convert/call_table.hpp"
#include "view/filter.hpp"
#include "view/recent.hpp"

namespace a2ascope {

inline constexpr std::uint32_t calls_per_page = 200;

/// The views of single calls, which are numbered from 0 in order of time, as in an export.
class CallViews {
public:
    CallViews(const Summary& summary, const FilterIndex& filters, const BlockSource& blocks);

    /// The view `calls`: one page of the list.
    void write_list(JsonWriter& json, const Query& query);
    /// The view `timeline`: the longest call in each of a thousand stretches of the run.
    void write_timeline(JsonWriter& json, const Query& query);
    /// The view `call`: each rank's times.
    void write_one(JsonWriter& json, const Query& query) const;

    /// The numbers of the calls that a `calls` view pages through; valid until the next call.
    std::span<const std::uint32_t> listed(const Query& query);
    std::span<const CallTable::Entry> calls() const { return table_.calls(); }

private:
    /// The most that any rank took, or `no_time`.
    struct Extremes {
        std::uint64_t early_ns = no_time;
        std::uint64_t duration_ns = no_time;
        std::uint64_t wait_ns = no_time;
    };

    std::uint64_t length_of(std::uint32_t id) const;
    void write_columns(JsonWriter& json, std::span<const std::uint32_t> ids) const;

    const Summary& summary_;
    const FilterIndex& filters_;
    CallTable table_;
    std::vector<Extremes> extremes_;
    Recent<std::string, std::vector<std::uint32_t>> lists_{3};
};

}  // namespace a2ascope
