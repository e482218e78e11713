#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "analysis/kind_labels.hpp"
#include "present/json_writer.hpp"
#include "view/query.hpp"

namespace a2ascope {

/// Some of a profile's calls. Each member counts from 1, and 0 lets all through.
struct Filter {
    std::uint32_t operation = 0;  ///< `Operation::index` plus 1.
    std::uint32_t communicator = 0;
    std::uint32_t site = 0;
    std::uint32_t pattern = 0;

    static Filter of(const Query& query);
    Query applied_to(const Query& query) const;

    /// Whether it lets through the calls that `exact` describes.
    bool admits(const Filter& exact) const;
    bool admits_all() const { return *this == Filter{}; }

    friend auto operator<=>(const Filter&, const Filter&) = default;
};

/// What can be filtered by. Communicators with the same members count as one.
class FilterIndex {
public:
    explicit FilterIndex(const Summary& summary);

    /// The narrowest filter that lets the kind through.
    Filter of_kind(KindId kind) const;
    std::span<const Rank> members(std::uint32_t communicator) const { return members_[communicator - 1]; }

    /// The patterns with such calls, by number, and with the weights and times of those calls alone.
    std::vector<Pattern> patterns(const Filter& filter) const;

    /// The filters that the page asks for, those with fewer conditions first. Of several that let the same calls
    /// through, that is only the simplest.
    std::vector<Filter> offered(bool all_to_all_only) const;

    /// What the page's menus offer.
    void write(JsonWriter& json) const;

private:
    struct Combination {
        Filter filter;
        Usage usage;
    };

    void find_simplest(const std::vector<Combination>& all);

    const Summary& summary_;
    std::vector<KindLabel> labels_;
    InternTable<Rank> members_;
    std::vector<std::uint32_t> communicator_of_group_;
    std::vector<Combination> combinations_;  // The costliest of those that occur, costliest first.
    std::map<Filter, Filter> simplest_;      // For each part of those.
    bool has_all_combinations_ = true;
};

}  // namespace a2ascope
