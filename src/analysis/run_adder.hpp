#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/row.hpp"

namespace a2ascope {

/// Adds up runs in a difference array, and visits only the places where one began or ended.
class RunAdder {
public:
    explicit RunAdder(std::uint32_t size) : steps_(size + 1), is_edge_(size + 1) {}

    void add(Run run) {
        step(run.begin, run.value);
        step(run.end, 0 - run.value);
    }

    /// Returns the sum as a `Row`, and starts again from zero.
    std::string take() {
        if (!std::ranges::is_sorted(edges_)) sort_edges();
        builder_.clear();
        std::uint64_t value = 0;
        std::uint32_t position = 0;
        for (const std::uint32_t edge : edges_) {
            builder_.append(value, edge - position);
            value += std::exchange(steps_[edge], 0);
            position = edge;
            is_edge_[edge] = false;
        }
        edges_.clear();
        return std::string(builder_.finish());
    }

private:
    void sort_edges() {
        constexpr std::size_t positions_scanned_per_edge_sorted = 16;
        if (edges_.size() * positions_scanned_per_edge_sorted < is_edge_.size())
            return std::sort(edges_.begin(), edges_.end());
        edges_.clear();
        for (std::uint32_t position = 0; position < is_edge_.size(); ++position) {
            if (is_edge_[position]) edges_.push_back(position);
        }
    }

    void step(std::uint32_t position, std::uint64_t amount) {
        if (!is_edge_[position]) edges_.push_back(position);
        is_edge_[position] = true;
        steps_[position] += amount;
    }

    std::vector<std::uint64_t> steps_;
    std::vector<bool> is_edge_;
    std::vector<std::uint32_t> edges_;
    RowBuilder builder_;
};

}  // namespace a2ascope
