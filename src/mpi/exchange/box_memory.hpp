#pragma once

#include <cstdint>
#include <memory>

#include "mpi/exchange/allowance.hpp"
#include "mpi/exchange/peers.hpp"

namespace a2ascope::exchange {

/// Zeroed memory that a communicator's ranks on one node share, within their allowance. It keeps no descriptor.
class BoxMemory {
public:
    /// Collective over all nodes, and null on all if any rank fails. This rank is number `index` of its node's `count`,
    /// and answers for that share of `bytes`.
    static std::unique_ptr<BoxMemory> make(const Peers& peers, std::uint64_t bytes, std::uint32_t index,
                                           std::uint32_t count);
    BoxMemory(const BoxMemory&) = delete;
    BoxMemory& operator=(const BoxMemory&) = delete;
    ~BoxMemory();

    char* data() const { return data_; }

private:
    BoxMemory(std::uint64_t bytes, std::uint64_t own_bytes) : allowance_(own_bytes), bytes_(bytes) {}

    Allowance allowance_;
    std::uint64_t bytes_;
    char* data_ = nullptr;
};

}  // namespace a2ascope::exchange
