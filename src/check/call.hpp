#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/datatype.hpp"
#include "check/overlay.hpp"

namespace a2ascope::check {

/// A communicator as one of its ranks checks it. A *position* is an index in `ranks`.
struct Channel {
    std::uint64_t key = 0;  ///< The same on all members.
    std::string name;
    std::vector<Rank> ranks;  ///< For an intercommunicator, both sides.
    std::uint32_t position = 0;
    Overlay::Place place;
    std::uint64_t calls = 0;

    /// Numbers the next call as every member does. It is even, and never 0.
    std::uint64_t next_round() { return round_id(key, ++calls); }
    static std::uint64_t round_id(std::uint64_t series, std::uint64_t number) {
        return mix_well(series, number) << 2 | 2;
    }
};

/// The other end of a block. The label tells apart several blocks between the same two ranks.
struct Link {
    std::uint32_t position;  ///< `no_id` for MPI_PROC_NULL.
    std::uint32_t label;
};

/// Blocks that a rank sends to, or expects from, `peers` positions in a row, or else those in `links`.
struct Flow {
    bool sends = false;
    std::uint32_t first = 0;
    std::uint32_t peers = 0;
    const Link* links = nullptr;
    Amounts amounts;

    Link link(std::uint32_t block) const { return links != nullptr ? links[block] : Link{first + block, 0}; }
};

/// What all ranks must agree on, apart from the root and the type signatures.
struct Terms {
    std::uint16_t function = 0;
    std::uint8_t reduction = 0;  ///< An index in `reductions`. A rank that takes no part has none.
    bool in_place : 1 = false;   ///< Only where all ranks must choose alike.
    bool root_is_on_first_side : 1 = false;

    std::uint32_t packed() const {
        return std::uint32_t{function} << function_shift | (in_place ? 2U : 0U) | (root_is_on_first_side ? 1U : 0U);
    }
};

struct Reduction {
    std::string_view name;
    unsigned type_classes;  ///< Those that it fits.
};

/// None, a user's, and then the predefined ones.
inline constexpr std::array<Reduction, 16> reductions = [] {
    using namespace type_class;
    constexpr unsigned integer = c_integer | other_integer;
    return std::array<Reduction, 16>{{{"", any},
                                      {"a user-defined operation", any},
                                      {"MPI_SUM", integer | floating | complex},
                                      {"MPI_MAX", integer | floating},
                                      {"MPI_MIN", integer | floating},
                                      {"MPI_PROD", integer | floating | complex},
                                      {"MPI_LAND", c_integer | logical},
                                      {"MPI_LOR", c_integer | logical},
                                      {"MPI_LXOR", c_integer | logical},
                                      {"MPI_BAND", integer | byte},
                                      {"MPI_BOR", integer | byte},
                                      {"MPI_BXOR", integer | byte},
                                      {"MPI_MAXLOC", pair},
                                      {"MPI_MINLOC", pair},
                                      {"MPI_REPLACE", none},
                                      {"MPI_NO_OP", none}}};
}();
inline constexpr std::uint8_t user_reduction = 1;

/// One rank's arguments to a collective, as far as they concern the others.
struct Call {
    std::string_view name;
    Terms terms;
    bool is_exempt = false;   ///< Its arguments could not be read, so the ranks compare only the function.
    bool has_packed = false;  ///< Known only for a call that does not block.
    bool has_root = false;
    std::uint32_t root = no_id;   ///< A position, unless the rank does not name one.
    std::int32_t named_root = 0;  ///< As it was passed, or one of these two.
    static constexpr std::int32_t own_root = -1;
    static constexpr std::int32_t no_root = -2;
    /// Its flows stand for arguments that must be equal, and not for messages.
    bool is_reduction() const { return terms.reduction != 0; }

    std::array<Flow, 4> all_flows;
    std::uint32_t flow_count = 0;

    void add(const Flow& flow) {
        if (flow.peers > 0) all_flows[flow_count++] = flow;
    }
    std::span<const Flow> flows() const { return {all_flows.data(), flow_count}; }

    /// That of the rank at `position`, without the balance.
    Record record(std::uint32_t position) const {
        return {0,
                terms.packed(),
                terms.packed(),
                root,
                root != no_id ? root : 0,
                root == position ? 1U : 0U,
                static_cast<std::uint16_t>(is_reduction() ? 1U << terms.reduction : 0),
                has_root,
                is_exempt,
                has_packed};
    }
};

/// Turns matching pair by pair into one sum. A block from position i to j is worth from[i] × to[j] × count × the
/// weight of its type. The sender adds that and the receiver subtracts it, so the total is zero if all pairs match.
/// The factors are random for each job, so errors do not cancel, and equal blocks for all peers cost one product.
class Weights {
public:
    Weights(std::uint64_t seed, std::uint32_t rank_count);

    Record record_of(const Call& call, std::uint32_t position) const;

private:
    // Running sums of the factors.
    std::vector<std::uint64_t> from_;
    std::vector<std::uint64_t> to_;
};

}  // namespace a2ascope::check
