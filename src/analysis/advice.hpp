#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/cores.hpp"
#include "analysis/summary.hpp"

namespace a2ascope {

/// Much of the run is spent waiting for the last rank to arrive.
struct Imbalance {
    std::uint64_t wait_ns = 0;
    const CallSite* worst_site = nullptr;
    std::vector<Rank> culprits;  ///< Rising; empty when no few ranks stand out.
    double culprits_share = 0;   ///< Of the waiting.
    std::uint64_t culprits_times_last = 0;
};

enum class Remedy : std::uint8_t { skip_empty_calls, use_scatterv, use_gatherv, use_neighbors, batch, use_alltoall };

/// A call site that could do the same with less.
struct SiteAdvice {
    Remedy remedy = Remedy::skip_empty_calls;
    const CallSite* site = nullptr;
    CallTotals totals;  ///< Of the calls that it is about.
    std::uint64_t largest_message_bytes = 0;
    double largest_density = 0;  ///< Share of the pairs of different ranks that exchange anything.
};

/// A host whose link carries much more than the others'.
struct BusyHost {
    std::uint32_t host = 0;
    std::uint64_t link_bytes = 0;
    std::uint64_t mean_link_bytes = 0;
    std::uint64_t transfer_ns = 0;  ///< Of all all-to-all calls.
};

/// What looks worth changing, as evidence. It rests on blocking calls only, since the time of the others may be hidden
/// behind computation, and on nothing that takes a negligible part of the run. Points into the summary.
struct Advice {
    std::vector<CrowdedCores> crowded_cores;
    std::optional<Imbalance> imbalance;
    std::optional<BusyHost> busy_host;
    std::vector<SiteAdvice> sites;  ///< The costliest few.
};

Advice advise(const Summary& summary);

}  // namespace a2ascope
