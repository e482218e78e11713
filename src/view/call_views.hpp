#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "view/call_index.hpp"
#include "view/filter.hpp"
#include "view/recent.hpp"

namespace a2ascope {

inline constexpr std::uint32_t calls_per_page = 200;

/// The views of single calls, which are numbered from 0 in order of time, as in an export.
class CallViews {
public:
    CallViews(const Summary& summary, const FilterIndex& filters, StoredBlocks blocks)
        : summary_(summary), filters_(filters), index_(summary.selection, std::move(blocks)) {}

    /// The view `calls`: one page of the list.
    void write_list(JsonWriter& json, const Query& query);
    /// The view `timeline`: the longest call in each of a thousand stretches of the run.
    void write_timeline(JsonWriter& json, const Query& query);
    /// The view `call`: each rank's times.
    void write_one(JsonWriter& json, const Query& query);

    /// The numbers of the calls that pass the filter, rising; valid until the next call.
    std::span<const std::uint32_t> admitted(const Filter& filter);
    /// The numbers of the calls in a `calls` view; valid until the next call.
    std::span<const std::uint32_t> listed(const Query& query);
    const CallIndex& index() const { return index_; }

private:
    using Ids = std::vector<std::uint32_t>;

    std::span<const CallIndex::Entry> calls() const { return index_.calls(); }
    std::uint64_t length_of(std::uint32_t id) const;
    Ids longest_from(std::span<const std::uint32_t> ids, std::size_t first) const;
    void write_columns(JsonWriter& json, std::span<const std::uint32_t> ids) const;

    const Summary& summary_;
    const FilterIndex& filters_;
    CallIndex index_;
    Recent<Filter, Ids> admitted_{2};
    Recent<std::pair<Filter, std::size_t>, Ids> longest_{2};
};

}  // namespace a2ascope
