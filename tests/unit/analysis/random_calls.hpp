#pragma once

#include <rapidcheck.h>

#include "profile_builder.hpp"

// Generators for use inside `rc::check`.
namespace a2ascope {

/// From `low` to `high`, both included, however small RapidCheck's current size is.
inline std::uint32_t pick(std::uint32_t low, std::uint32_t high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

/// With the runs, gaps and repeated rows that the run-length code treats specially.
inline Dense random_matrix(std::size_t size) {
    Dense matrix = filled(size, 0);
    const std::uint32_t zeros = pick(0, 12);
    for (std::size_t row = 0; row < size; ++row) {
        for (std::uint64_t& cell : matrix[row]) cell = std::max(pick(1, zeros + 2), zeros) - zeros;
        if (row > 0 && pick(0, 2) == 0) matrix[row] = matrix[row - 1];
    }
    return matrix;
}

/// Some all-to-all calls on random subsets of the ranks.
inline std::vector<CallsToAdd> random_calls(std::uint32_t rank_count) {
    std::vector<CallsToAdd> all(pick(1, 5));
    for (CallsToAdd& calls : all) {
        const Rank surely = pick(0, rank_count - 1);
        for (Rank rank = 0; rank < rank_count; ++rank) {
            if (rank == surely || pick(0, 3) > 0) calls.ranks.push_back(rank);
        }
        calls.bytes = random_matrix(calls.ranks.size());
        calls.calls = pick(1, 3);
    }
    return all;
}

/// The reference: every call's matrix added up cell by cell, in world ranks.
inline Dense dense_sum(std::uint32_t rank_count, const std::vector<CallsToAdd>& all) {
    Dense sum = filled(rank_count, 0);
    for (const CallsToAdd& calls : all) {
        for (std::size_t row = 0; row < calls.ranks.size(); ++row) {
            for (std::size_t column = 0; column < calls.ranks.size(); ++column) {
                sum[calls.ranks[row]][calls.ranks[column]] += calls.calls * calls.bytes[row][column];
            }
        }
    }
    return sum;
}

}  // namespace a2ascope
