#include "measure/named_patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/text.hpp"
#include "model/ascii.hpp"
#include "model/hash.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

using Rows = std::vector<std::string>;
using Ranks = std::span<const Rank>;

std::uint32_t rank_count_of(const HostMap& nodes) {
    return static_cast<std::uint32_t>(nodes.host_of_rank.size());
}

std::string row_to(std::initializer_list<Ranks> groups, std::uint64_t bytes) {
    std::vector<Cell> cells;
    for (const Ranks group : groups) {
        for (const Rank receiver : group) cells.push_back({receiver, bytes});
    }
    RowBuilder builder;
    return std::string(row_of_cells(cells, builder));
}

std::string row_to_first(std::uint32_t receivers, std::uint64_t bytes) {
    RowBuilder builder;
    builder.append(bytes, receivers);
    return std::string(builder.finish());
}

void set_rows(Rows& rows, Ranks senders, const std::string& row) {
    for (const Rank sender : senders) rows[sender] = row;
}

void require_equal_nodes(std::string_view pattern, const HostMap& nodes, std::size_t fewest) {
    if (nodes.hosts.size() < fewest) {
        throw Error(
            fmt::format("{} needs at least {} nodes, and this job has {} on {}; use more hosts, or let groups "
                        "of ranks stand for them, as in: mpirun -np 8 a2ascope bench --pattern {} --nodes 4",
                        pattern, fewest, format_count(rank_count_of(nodes), "rank"),
                        format_count(nodes.hosts.size(), "node"), pattern));
    }
    const Host& first = nodes.hosts.front();
    for (const Host& node : nodes.hosts) {
        if (node.ranks.size() == first.ranks.size()) continue;
        throw Error(printable(
            fmt::format("{} needs equal nodes, but {} has {} and {} has {}; start as many on each, "
                        "or group the ranks with --nodes",
                        pattern, first.name, format_count(first.ranks.size(), "rank"), node.name, node.ranks.size())));
    }
}

/// Half of the nodes exchange in pairs, every rank with every rank of the other node, and the rest are idle.
Rows unbalanced(const HostMap& nodes, const PatternOptions& options) {
    require_equal_nodes("unbalanced", nodes, 2);
    Rows rows(rank_count_of(nodes));
    const std::size_t pairs = (nodes.hosts.size() + 2) / 4;
    for (std::size_t node = 0; node < 2 * pairs; ++node) {
        set_rows(rows, nodes.hosts[node].ranks, row_to({nodes.hosts[node ^ 1].ranks}, options.block_bytes));
    }
    return rows;
}

/// The first half of each node sends to the second half of the next node and to the first half of the one after.
Rows balanced(const HostMap& nodes, const PatternOptions& options) {
    require_equal_nodes("balanced", nodes, 3);
    const std::size_t node_count = nodes.hosts.size();
    const std::size_t node_size = nodes.hosts.front().ranks.size();
    if (node_size % 2 != 0) {
        throw Error(
            fmt::format("balanced works on halves of a node, but each of the {} nodes has {}; start a multiple "
                        "of {} ranks",
                        node_count, format_count(node_size, "rank"), 2 * node_count));
    }
    const auto half = [&](std::size_t node, bool second) {
        return Ranks(nodes.hosts[node].ranks).subspan(second ? node_size / 2 : 0, node_size / 2);
    };
    // In the pattern as it is known on four nodes, the halves of node 1 receive the other way round.
    const auto receivers = [&](std::size_t node, bool second) { return half(node, second != (node == 1)); };
    Rows rows(rank_count_of(nodes));
    for (std::size_t node = 0; node < node_count; ++node) {
        const Ranks next = receivers((node + 1) % node_count, true);
        const Ranks after_next = receivers((node + 2) % node_count, false);
        set_rows(rows, half(node, false), row_to({next, after_next}, options.block_bytes));
    }
    return rows;
}

Rows uniform(const HostMap& nodes, const PatternOptions& options) {
    Rows rows(rank_count_of(nodes), row_to_first(rank_count_of(nodes), options.block_bytes));
    return rows;
}

Rows one_to_many(const HostMap& nodes, const PatternOptions& options) {
    Rows rows(rank_count_of(nodes));
    rows.front() = row_to_first(rank_count_of(nodes), options.block_bytes);
    return rows;
}

Rows many_to_one(const HostMap& nodes, const PatternOptions& options) {
    Rows rows(rank_count_of(nodes), row_to_first(1, options.block_bytes));
    return rows;
}

/// Floyd's sampling, from a hash, since the standard distributions differ between C++ libraries.
Rows random_sparse(const HostMap& nodes, const PatternOptions& options) {
    const std::uint32_t rank_count = rank_count_of(nodes);
    const std::uint32_t others = rank_count - 1;
    const std::uint64_t peers = options.peers.value_or(std::clamp(rank_count / 4, 1U, 8U));
    if (peers > others) {
        throw Error(fmt::format("random-sparse with {} needs at least {} ranks, and this job has {}",
                                format_count(peers, "peer"), peers + 1, rank_count));
    }
    Rows rows;
    for (Rank sender = 0; sender < rank_count; ++sender) {
        std::set<Rank> chosen;
        for (auto last = static_cast<Rank>(others - peers); last < others; ++last) {
            const auto drawn = static_cast<Rank>(mix_well(mix_well(options.seed, sender), last) % (last + 1));
            if (!chosen.insert(drawn).second) chosen.insert(last);
        }
        RowBuilder builder;
        for (const Rank other : chosen) builder.set(other < sender ? other : other + 1, options.block_bytes);
        rows.emplace_back(builder.finish());
    }
    return rows;
}

struct BuiltInPattern {
    std::string_view name;
    Rows (*make)(const HostMap&, const PatternOptions&);
};

constexpr std::array<BuiltInPattern, 6> built_in_patterns{{{"unbalanced", unbalanced},
                                                           {"balanced", balanced},
                                                           {"uniform", uniform},
                                                           {"one-to-many", one_to_many},
                                                           {"many-to-one", many_to_one},
                                                           {"random-sparse", random_sparse}}};

}  // namespace

std::optional<std::string> pattern_name(std::string_view text) {
    std::string name = lower_case(text);
    std::ranges::replace_if(
        name, [](char c) { return c == '_' || c == ' '; }, '-');
    if (name == "random" || name == "sparse") return "random-sparse";
    if (std::ranges::find(built_in_patterns, name, &BuiltInPattern::name) == built_in_patterns.end()) return {};
    return name;
}

std::string pattern_names() {
    std::string names;
    for (const BuiltInPattern& pattern : built_in_patterns)
        names.append(names.empty() ? "" : ", ").append(pattern.name);
    return names;
}

Exchange named_pattern(std::string_view name, const HostMap& nodes, const PatternOptions& options) {
    return exchange_of_world(std::ranges::find(built_in_patterns, name, &BuiltInPattern::name)->make(nodes, options));
}

}  // namespace a2ascope
