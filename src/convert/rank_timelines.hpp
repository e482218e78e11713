#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "convert/call_table.hpp"

namespace a2ascope {

/// One rank's time in one call. It waits from the start until `ready_ns`, and transfers from then until the end.
struct Stay {
    std::uint64_t start_ns = 0;
    std::uint64_t ready_ns = 0;
    std::uint64_t end_ns = 0;
    std::uint64_t error_ns = 0;  ///< The most by which rounding can have moved any of the three.
    std::uint32_t call = 0;      ///< Index in `CallTable::calls`.
    bool blocking = true;
    bool recorded = true;  ///< Otherwise it has no length, and is at the last arrival.
    bool returned = true;  ///< Otherwise the end is unknown, and is the start.

    /// What puts a rank's calls in the order in which it made them. The start of a blocking call would not do: it is
    /// only as precise as the wait is long.
    std::uint64_t order() const { return blocking ? ready_ns : start_ns; }
};

/// Calls `visit` for each of the rising `ranks` with its calls, in the order in which it made them.
/// Holds the stays of only as many ranks as fit in `max_stays`, and goes through the table again for the others.
void for_each_timeline(const CallTable& table, std::span<const Rank> ranks,
                       const std::function<void(Rank, std::span<Stay>)>& visit, std::size_t max_stays = 1U << 21);

}  // namespace a2ascope
