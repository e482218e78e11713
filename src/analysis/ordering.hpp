#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "analysis/selection.hpp"

namespace a2ascope {

enum class SortKey : std::uint8_t { calls, bytes, time };

constexpr std::uint64_t measure(const Usage& usage, SortKey key) {
    if (key == SortKey::calls) return usage.calls;
    return key == SortKey::bytes ? usage.bytes : usage.duration_ns;
}

/// The `limit` items whose `usage` is largest, largest first. Equal ones keep their order.
template <class Item>
std::vector<const Item*> largest(const std::vector<Item>& items, SortKey key, std::size_t limit = SIZE_MAX) {
    std::vector<const Item*> order;
    order.reserve(items.size());
    for (const Item& item : items) order.push_back(&item);
    const auto before = [key](const Item* a, const Item* b) {
        const std::uint64_t of_a = measure(a->usage, key);
        const std::uint64_t of_b = measure(b->usage, key);
        return of_a != of_b ? of_a > of_b : a < b;
    };
    if (limit < order.size()) {
        std::partial_sort(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(limit), order.end(), before);
        order.resize(limit);
    } else if (!std::is_sorted(order.begin(), order.end(), before)) {
        std::sort(order.begin(), order.end(), before);
    }
    return order;
}

template <class T>
void sort_unique(std::vector<T>& items) {
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace a2ascope
