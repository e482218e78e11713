#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/run_info.hpp"
#include "model/stack.hpp"

namespace a2ascope {

/// Profiles store these numbers: add new ones at the end.
enum class FindingKind : std::uint8_t {
    operation_mismatch,
    root_mismatch,
    reduction_mismatch,
    in_place_mismatch,
    type_mismatch,
    length_mismatch,
    negative_count,
    invalid_root,
    invalid_handle,
    uncommitted_datatype,
    invalid_reduction,
    null_buffer,
    overlapping_receive,
    aliased_buffers,
    deadlock,
    incomplete_request,
    slow_rank,
    leaked_communicator,
    leaked_group,
    leaked_datatype,
    leaked_operation,
};

inline constexpr std::array<std::string_view, 21> finding_kind_names{
    "operation-mismatch", "root-mismatch",  "reduction-mismatch",  "in-place-mismatch", "type-mismatch",
    "length-mismatch",    "negative-count", "invalid-root",        "invalid-handle",    "uncommitted-datatype",
    "invalid-reduction",  "null-buffer",    "overlapping-receive", "aliased-buffers",   "deadlock",
    "incomplete-request", "slow-rank",      "leaked-communicator", "leaked-group",      "leaked-datatype",
    "leaked-operation"};

constexpr std::string_view name_of(FindingKind kind) {
    return finding_kind_names[static_cast<std::size_t>(kind)];
}
constexpr bool is_error(FindingKind kind) {
    return kind < FindingKind::slow_rank;
}
constexpr std::string_view severity_of(FindingKind kind) {
    return is_error(kind) ? "error" : "warning";
}

/// Ranks that did the same thing at the same place.
struct FindingSide {
    std::vector<Rank> ranks;  ///< Rising.
    std::string action;       ///< Begins with the function, as in "MPI_Bcast with root 2".
    Stack stack;

    friend bool operator==(const FindingSide&, const FindingSide&) = default;
};

/// Something that `run --check` found. The first side is where it is reported.
struct CheckFinding {
    FindingKind kind = FindingKind::operation_mismatch;
    std::string message;  ///< Of the occurrence that was printed, without places.
    std::vector<FindingSide> sides;
    std::uint64_t count = 1;  ///< Added over the ranks that found it.

    friend bool operator==(const CheckFinding&, const CheckFinding&) = default;
};

/// One rank's occurrences of a finding. Only the rank that printed it has the message, actions and stacks.
struct FindingShare {
    std::uint64_t key = 0;  ///< The same on all ranks.
    CheckFinding finding;
};

/// Keeps the texts and sides of the one that has a message. A finding of one side gets the ranks of both.
void add_occurrences(CheckFinding& total, CheckFinding other);

}  // namespace a2ascope
