#pragma once

#include <cstdint>
#include <vector>

#include "present/json_writer.hpp"
#include "schedule/cost_model.hpp"

namespace a2ascope {

/// What the guide's controls may ask for. Each list rises.
struct Offer {
    using Values = std::vector<std::uint32_t>;

    Values animated_ranks;
    Values animated_radices;
    Values charted_ranks;
    Values latencies_ns;
    Values overheads_ns;
    Values bandwidths_mb;  ///< A second.
    Values ranks_per_node;
    std::uint64_t patterns = 0;
    std::uint64_t forecasts = 0;  ///< For so many of the patterns.
    Machine usual = {};

    static Offer served();
    /// Few enough that a file can hold every combination.
    static Offer offline();

    /// Has the controls start at its speeds.
    void start_from(const Machine& machine);

    /// The view `offer`.
    void write(JsonWriter& json) const;
};

}  // namespace a2ascope
