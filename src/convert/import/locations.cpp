#include "convert/import/locations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "convert/import/call_index.hpp"

namespace a2ascope::importing {
namespace {

/// Reads a line of `label` and a list with a number for each rank.
std::vector<std::uint32_t> read_by_rank(TextFile& in, std::string_view label, std::string_view what,
                                        std::uint32_t largest) {
    in.require_line();
    in.expect(label);
    const NumberList list = in.list(what, largest);
    in.expect_end();
    if (!in.last_word_is_whole()) throw CutOff();
    if (list_size(list) > max_ranks) in.fail(fmt::format("the list is longer than the limit of {} ranks", max_ranks));
    std::vector<std::uint32_t> numbers;
    for (const Range& range : list) {
        for (std::uint64_t number = range.first; number <= range.last; ++number) {
            numbers.push_back(static_cast<std::uint32_t>(number));
        }
    }
    return numbers;
}

}  // namespace

Location read_members(TextFile& in, Rank lead, Rank highest_rank) {
    Location location;
    in.skip_version();
    location.communicator = in.field("Communicator ID", "a communicator", UINT32_MAX);
    in.require_line();
    in.expect("Calls:");
    location.place = in.place();
    location.calls = read_call_list(in);
    in.expect_end();

    location.ranks = read_by_rank(in, "COMM_WORLD ranks:", "a world rank", highest_rank);
    if (location.ranks.front() != lead) {
        in.fail(fmt::format("the first rank is {}, but the file's name says {}", location.ranks.front(), lead));
    }
    std::vector<Rank> sorted = location.ranks;
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
        in.fail(fmt::format("world rank {} is listed twice", *twice));
    }
    return location;
}

void read_hosts(TextFile& in, const std::vector<Rank>& members, std::vector<RankInfo>& world) {
    world.resize(std::max<std::size_t>(world.size(), std::ranges::max(members) + 1));
    const std::vector<std::uint32_t> pids = read_by_rank(in, "PIDs:", "a process id", UINT32_MAX);
    if (pids.size() != members.size()) {
        in.fail(fmt::format("there are {} process ids for {} ranks", pids.size(), members.size()));
    }
    for (std::size_t member = 0; member < members.size(); ++member) world[members[member]].pid = pids[member];

    in.require_line();
    in.expect("Hostnames:");
    in.expect_end();
    std::vector<bool> listed(members.size());
    std::string_view previous_host;
    for (std::size_t left = members.size(); left > 0; --left) {
        in.require_line();
        in.expect("Rank");
        const std::uint64_t member = in.number("a rank", members.size() - 1);
        in.expect(":");
        std::string& host = world[members[member]].host;
        // "node0" may be what is left of "node01".
        const bool is_familiar = !in.done() && (in.rest() == previous_host || in.rest() == host);
        if (!in.last_word_is_whole() && !is_familiar) throw CutOff();
        if (listed[member]) in.fail(fmt::format("rank {} has a second host", member));
        listed[member] = true;
        if (!host.empty() && !in.done() && host != in.rest()) {
            in.fail(
                fmt::format("world rank {} is on {}, but on {} in another location file; they are of different runs",
                            members[member], in.rest(), host));
        }
        if (host.empty()) host = in.rest();
        previous_host = host;
    }
    if (in.next_line()) in.fail_expecting("the end of the file", in.rest());
}

}  // namespace a2ascope::importing
