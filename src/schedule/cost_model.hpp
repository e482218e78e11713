#pragma once

#include <cstdint>
#include <vector>

#include "schedule/schedule.hpp"

namespace a2ascope {

/// The speeds that a prediction rests on. The defaults are round figures for a cluster with 100 Gbit/s links.
struct Machine {
    double latency_ns = 1500;          ///< Of a message between nodes.
    double node_latency_ns = 300;      ///< Of one within a node.
    double overhead_ns = 200;          ///< What a rank spends on sending one message and receiving one.
    double link_bytes_per_s = 12.5e9;  ///< Of a node's link, in each direction.
    double copy_bytes_per_s = 10e9;    ///< Of one rank, which also cannot send or receive any faster.
};

/// What a round asks of whichever rank or node has most of each.
struct RoundLoad {
    double messages = 0;      ///< That a rank sends, or receives.
    double rank_bytes = 0;    ///< That a rank sends, or receives.
    double link_bytes = 0;    ///< That leave a node, or enter it.
    double copied_bytes = 0;  ///< That a rank packs and unpacks.
    bool spans_nodes = false;
    bool is_of_sizes = false;  ///< Only the sizes at the head of another round's messages, which do not grow.

    friend bool operator==(const RoundLoad&, const RoundLoad&) = default;
};

/// A predicted time, by cause.
struct Prediction {
    double latency_ns = 0;
    double overhead_ns = 0;
    double transfer_ns = 0;
    double copy_ns = 0;

    double total_ns() const { return latency_ns + overhead_ns + transfer_ns + copy_ns; }
};

/// The rounds of one call. It does not depend on the machine's speeds, so it can be priced for many.
class Workload {
public:
    void add(const RoundLoad& round);
    /// With every block `scale` times as large. Rounds follow one another, and nothing in one overlaps but its
    /// messages.
    Prediction predict(const Machine& machine, double scale = 1) const;

private:
    struct Repeated {
        RoundLoad round;
        double count;
    };
    std::vector<Repeated> rounds_;
};

/// Ranks that fill nodes in order.
struct NodeLayout {
    std::uint32_t ranks = 1;
    std::uint32_t ranks_per_node = 1;

    std::uint32_t on_fullest_node() const { return std::min(ranks, ranks_per_node); }
    std::uint32_t nodes() const { return (ranks - 1) / ranks_per_node + 1; }
};

/// Whether ranks know only the sizes of their own blocks, as in MPI_Alltoallv.
enum class Sizes : std::uint8_t { known_to_all, sent_ahead };

/// Of a block's size, in the two-phase form.
inline constexpr std::uint32_t size_field_bytes = 4;

/// For blocks of one byte. `algorithm` is any but `auto`.
Workload uniform_workload(Algorithm algorithm, NodeLayout layout, Sizes sizes);

/// Adds the sizes that the two-phase form sends.
void add_size_rounds(Workload& workload, const Schedule& schedule, NodeLayout layout);

/// The rounds of `shared`: into a node's shared memory, one message for each pair of nodes, and out again.
Workload shared_workload(NodeLayout layout, double most_sent_bytes, double link_bytes, double most_received_bytes);

/// From 2 to `ranks`, rising: all up to 64, and then four for each doubling.
std::vector<std::uint32_t> radices_to_try(std::uint32_t ranks);

}  // namespace a2ascope
