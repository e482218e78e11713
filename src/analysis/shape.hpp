#pragma once

#include <cstdint>
#include <string_view>

#include "model/profile.hpp"

namespace a2ascope {

/// The first of these that fits a matrix. What ranks send to themselves matters only where it is mentioned.
enum class Shape : std::uint8_t {
    empty,
    local_only,    ///< Ranks send only to themselves.
    uniform,       ///< Every rank sends the same to every other.
    one_to_many,   ///< One sender.
    many_to_one,   ///< One receiver.
    pairwise,      ///< No rank sends to more than one other, or receives from more than one.
    few_to_many,   ///< At least four times as many receivers as senders.
    many_to_few,   ///< At least four times as many senders as receivers.
    sparse,        ///< At most a third of the pairs exchange anything.
    near_uniform,  ///< All pairs do, and the largest message is at most 1.5 times the smallest.
    irregular,
};

std::string_view shape_name(Shape shape);

/// The non-zero cells of a matrix, or of a part of one.
struct Messages {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::uint64_t min_bytes = 0;
    std::uint64_t max_bytes = 0;

    void add(std::uint64_t size_bytes, std::uint64_t how_many);
};

struct MatrixStatistics {
    std::uint64_t ranks = 0;
    Messages all;
    Messages remote;              ///< Off the diagonal.
    std::uint64_t senders = 0;    ///< Ranks that send to another.
    std::uint64_t receivers = 0;  ///< Ranks that receive from another.

    std::uint64_t pairs() const { return ranks * ranks; }
    std::uint64_t remote_pairs() const { return pairs() - ranks; }
    /// All cells are equal, the diagonal too, as in MPI_Alltoall.
    bool is_constant() const { return all.count == pairs() && all.min_bytes == all.max_bytes; }
    bool is_sparse() const { return 3 * remote.count <= remote_pairs(); }
    Shape shape() const;
};

/// Takes time in proportion to the ranks and the runs, not the cells.
MatrixStatistics matrix_statistics(const Profile& profile, MatrixId id);

}  // namespace a2ascope
