#include "model/wording.hpp"

namespace a2ascope {

std::string format_count(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

std::string format_count(std::uint64_t count, std::string_view noun) {
    return format_count(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string format_rank_list(std::span<const Rank> ranks, std::size_t max_items) {
    std::string list;
    for (std::size_t items = 0; !ranks.empty() && items < max_items; ++items) {
        std::size_t length = 1;
        while (length < ranks.size() && ranks[length] == ranks.front() + length) ++length;
        list.append(items == 0 ? "" : ", ").append(std::to_string(ranks.front()));
        if (length > 1) list.append("-").append(std::to_string(ranks[length - 1]));
        ranks = ranks.subspan(length);
    }
    if (!ranks.empty()) list += " and " + format_count(ranks.size()) + " more";
    return list;
}

std::string format_ranks(std::span<const Rank> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + format_rank_list(ranks);
}

}  // namespace a2ascope
