#include "mpi/job/clock_sync.hpp"

#include <bit>
#include <unordered_set>

#include "capture/clock.hpp"
#include "store/file.hpp"

namespace a2ascope {
namespace {

constexpr int round_trips = 32;

}  // namespace

ClockSync::ClockSync(const Team& team, std::uint64_t node) : team_(team) {
    const Anchor now = read_anchor();
    wall_less_steady_ns_ = now.wall_ns - now.steady_ns;
    const std::vector<std::uint64_t> nodes = team.gather_to_all(node);
    std::unordered_set<std::uint64_t> seen{0};
    for (Rank rank = 0; rank < nodes.size(); ++rank) {
        if (!seen.insert(nodes[rank]).second && rank != 0) continue;
        if (rank == team.rank()) own_index_ = leaders_.size();
        leaders_.push_back(rank);
    }
}

SyncPoint ClockSync::measure() const {
    const std::size_t span = own_index_ == 0 ? std::bit_ceil(leaders_.size()) : own_index_ & (0 - own_index_);
    const Offset offset = own_index_ == 0 ? Offset{wall_less_steady_ns_, 0} : ask(leaders_[own_index_ - span]);
    const Anchor now = read_anchor();
    for (std::size_t stride = span / 2; stride > 0; stride /= 2) {
        if (own_index_ + stride < leaders_.size()) answer(leaders_[own_index_ + stride], offset);
    }
    return {now.ticks, now.steady_ns + offset.ns, offset.error_ns};
}

// The parent read its clock at some moment of the round trip, so the middle is off by half of it at most.
ClockSync::Offset ClockSync::ask(Rank parent) const {
    Offset best{0, UINT64_MAX};
    for (int trip = 0; trip < round_trips; ++trip) {
        Offset reply{};  // Its `ns` is the job's time itself.
        const std::uint64_t sent_ns = steady_ns();
        team_.send(parent, {});
        team_.receive(parent, writable_bytes_of(reply));
        const std::uint64_t half_ns = (steady_ns() - sent_ns + 1) / 2;
        if (reply.error_ns + half_ns < best.error_ns) best = {reply.ns - (sent_ns + half_ns), reply.error_ns + half_ns};
    }
    return best;
}

void ClockSync::answer(Rank child, Offset offset) const {
    for (int trip = 0; trip < round_trips; ++trip) {
        team_.receive(child, {});
        team_.send(child, bytes_of(Offset{steady_ns() + offset.ns, offset.error_ns}));
    }
}

}  // namespace a2ascope
