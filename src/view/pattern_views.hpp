#pragma once

#include <array>
#include <optional>
#include <vector>

#include "view/filter.hpp"
#include "view/recent.hpp"

namespace a2ascope {

inline constexpr std::uint32_t patterns_per_page = 10;

class PatternViews {
public:
    PatternViews(const Summary& summary, const FilterIndex& filters) : summary_(summary), filters_(filters) {}

    /// The view `patterns`: one page of the list.
    void write_list(JsonWriter& json, const Query& query);
    /// The view `pattern`, for a link to one that is far down the list.
    void write_one(JsonWriter& json, const Query& query) const;

    /// The patterns of a `patterns` view; valid until the next call.
    std::span<const Pattern* const> listed(const Query& query);

private:
    struct List {
        std::optional<std::vector<Pattern>> filtered;  ///< None if the filter lets all through.
        Usage all;
        /// By `SortKey`, as far as has been asked for.
        mutable std::array<std::vector<const Pattern*>, 3> orders;
    };

    const List& list_of(const Query& query);
    const std::vector<Pattern>& patterns_in(const List& list) const {
        return list.filtered ? *list.filtered : summary_.patterns;
    }
    void write_item(JsonWriter& json, const Pattern& pattern) const;

    const Summary& summary_;
    const FilterIndex& filters_;
    Recent<Filter, List> lists_{2};
};

}  // namespace a2ascope
