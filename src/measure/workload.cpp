#include "measure/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/world_matrix.hpp"
#include "present/quantities.hpp"

namespace a2ascope {

Exchange exchange_of_world(std::vector<std::string> rows) {
    std::vector<Rank> ranks(rows.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    return {std::move(ranks), std::move(rows)};
}

std::uint64_t scaled(std::uint64_t amount, double factor) {
    const double product = std::round(static_cast<double>(amount) * factor);
    if (product > 0x1p53) throw Error(fmt::format("{} times {} is too large", amount, factor));
    return amount == 0 ? 0 : std::max<std::uint64_t>(1, static_cast<std::uint64_t>(product));
}

void scale_blocks(Exchange& exchange, double factor) {
    constexpr std::uint64_t largest_block_bytes = 1ULL << 40;
    for (std::string& row : exchange.rows) {
        row = changed_row(row, [&](std::uint64_t unscaled) {
            const std::uint64_t bytes = scaled(unscaled, factor);
            if (bytes <= largest_block_bytes) return bytes;
            throw Error(fmt::format("a block of {} is above the limit of 1 TiB", format_bytes(bytes)));
        });
    }
}

}  // namespace a2ascope
