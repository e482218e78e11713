#pragma once

#include <cstdint>
#include <string_view>

#include "view/allowance.hpp"
#include "view/tiles.hpp"

namespace a2ascope {

inline Query map_query(std::string_view subject) {
    return Query{"map"}.with("of", subject);
}

/// Adds to an offline page all the views that the page asks for to show one thing, and charges for the work that they
/// take beyond writing them. `cells` is the most that a map gets along a side.
class Items {
public:
    Items(Views& views, Allowance& allowance) : views_(views), allowance_(allowance) {}

    void add_map(const Query& query, std::uint32_t cells);
    /// The map in each kind of cells that the page offers for it.
    void add_maps(const Query& query, std::uint32_t cells);
    void add_pattern(std::uint32_t number, std::uint32_t cells);
    /// Returns whether the page is full, so that another may follow.
    bool add_pattern_page(const Query& query, std::uint32_t cells);
    void add_call(std::uint32_t id);
    /// The timeline, and the first page in each order.
    void add_call_lists(const Filter& filter);
    /// That page in each order. Returns whether another follows.
    bool add_call_page(const Filter& filter, std::uint32_t page);
    /// Of a kind in the all-to-all family.
    void add_counts(KindId kind);

private:
    void add_tiles(const Query& query, Tile tile, std::uint32_t lowest_level);

    Views& views_;
    Allowance& allowance_;
};

}  // namespace a2ascope
