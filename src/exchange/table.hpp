#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/operation.hpp"
#include "schedule/algorithm.hpp"

namespace a2ascope::exchange {

/// Nothing stands for the MPI library. It is never `auto`.
using Choice = std::optional<Algorithm>;

/// Both ends belong to it.
struct Range {
    std::uint64_t first = 0;
    std::uint64_t last = UINT64_MAX;

    bool holds(std::uint64_t value) const { return first <= value && value <= last; }
    friend bool operator==(Range, Range) = default;
};

struct TableLine {
    std::optional<Collective> operation;  ///< Alltoall or Alltoallv; nothing for both.
    Range ranks;
    Range nodes;
    Range block_bytes;  ///< Of the largest block that any rank sends to another.
    Choice choice;

    friend bool operator==(const TableLine&, const TableLine&) = default;
};

/// What `auto` does in place of its built-in rule. The first line that fits a call holds.
using Table = std::vector<TableLine>;

inline constexpr std::size_t most_table_lines = 1000;
/// Names the file when no option does.
inline constexpr const char* table_variable = "A2ASCOPE_ALGORITHM_TABLE";
/// Stands in for it on other nodes, since Open MPI's mpirun passes on only its own variables.
inline constexpr const char* forwarded_table_variable = "OMPI_MCA_a2ascope_algorithm_table";

/// Reads the format of docs/algorithms.md. Throws `Error`, with `label` and the line's number.
Table parse_table(std::string_view text, std::string_view label);
Table read_table(const std::filesystem::path& path);
/// What `parse_table` reads back. Equal tables give equal text.
std::string format_table(const Table& table);

}  // namespace a2ascope::exchange
