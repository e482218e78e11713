#include "mpi/exchange/shared.hpp"

#include <atomic>
#include <bit>

namespace a2ascope::exchange {
namespace {

/// Processors fetch cache lines in pairs.
std::uint64_t whole_lines(std::uint64_t bytes) {
    return (bytes + 127) / 128 * 128;
}

std::uint32_t position_of(std::uint32_t rank, std::span<const std::uint32_t> ranks) {
    return static_cast<std::uint32_t>(std::find(ranks.begin(), ranks.end(), rank) - ranks.begin());
}

}  // namespace

/// An outbox or a parcel. The smallest blocks share a cache line with the number that announces them.
///
/// After it come offsets, and then the blocks. An outbox has the end of each block, by the distance to its
/// destination, or no offsets in an Alltoall. A parcel has the start of each destination's blocks, and travels from
/// `vote` on.
struct Shared::Box {
    std::atomic<std::uint64_t> attempt;
    Vote vote;

    std::uint32_t* offsets() const { return reinterpret_cast<std::uint32_t*>(const_cast<Box*>(this) + 1); }
    char* blocks(std::size_t offset_count) const { return reinterpret_cast<char*>(offsets() + offset_count); }
};

Shared::Shared(Peers& peers)
    : peers_(peers),
      routes_(peers.nodes(), peers.node_of(peers.rank())),
      local_index_(position_of(peers.rank(), routes_.locals())) {
    grow({0, 16, 1024});
}

Shared::Layout Shared::lay_out(Limits limits) const {
    Layout layout;
    layout.outbox_bytes = whole_lines(sizeof(Box) + sizeof(std::uint32_t) * peers_.size() + limits.total_bytes);
    layout.bytes = 2 * layout.outbox_bytes * routes_.locals().size();
    const auto place = [&](const Parcel& parcel) {
        const std::uint64_t each = sizeof(std::uint32_t) + parcel.origins.size() * limits.block_bytes;
        const Stop stop{&parcel, layout.bytes, sizeof(Vote) + parcel.destinations.size() * each,
                        position_of(peers_.rank(), parcel.destinations)};
        layout.bytes += whole_lines(offsetof(Box, vote) + stop.bytes);
        return stop;
    };
    for (const Parcel& parcel : routes_.outgoing()) {
        const Stop stop = place(parcel);
        if (parcel.sender == peers_.rank()) layout.to_send.push_back(stop);
    }
    for (const Parcel& parcel : routes_.incoming()) {
        const Stop stop = place(parcel);
        if (parcel.receiver == peers_.rank()) layout.to_receive.push_back(stop);
        if (stop.position < parcel.destinations.size()) layout.to_read.push_back(stop);
    }
    return layout;
}

bool Shared::grow(const Vote& vote) {
    // Within one node only a rank's total matters, so a few large blocks take little room.
    const bool is_one_node = peers_.node_count() == 1;
    const std::uint32_t wanted = std::bit_ceil(std::max(vote.block_bytes, is_one_node ? vote.total_bytes : 0));
    const std::uint64_t total = is_one_node ? wanted : std::uint64_t{wanted} * (peers_.size() - 1);
    if (wanted >= refused_bytes_ || total > Allowance::total_bytes) return false;
    const Limits limits{wanted, static_cast<std::uint32_t>(total)};
    Layout layout = lay_out(limits);
    auto memory =
        NodeMemory::make(peers_, layout.bytes, local_index_, static_cast<std::uint32_t>(routes_.locals().size()));
    if (memory == nullptr) {
        refused_bytes_ = wanted;
        return false;
    }
    memory_ = std::move(memory);
    layout_ = std::move(layout);
    limits_ = limits;
    return true;
}

Shared::Box& Shared::box_at(std::uint64_t offset) const {
    return *reinterpret_cast<Box*>(memory_->data() + offset);
}

Shared::Box& Shared::outbox(std::size_t local) const {
    return box_at((2 * local + attempts_ % 2) * layout_.outbox_bytes);
}

std::span<const char> Shared::block(const Box& box, std::uint32_t origin, std::uint32_t destination) const {
    const std::size_t index = (destination > origin ? destination : destination + peers_.size()) - origin - 1;
    if (box.vote.form != Vote::uneven) return {box.blocks(0) + index * box.vote.form, box.vote.form};
    const std::uint32_t begin = index == 0 ? 0 : box.offsets()[index - 1];
    return {box.blocks(peers_.size() - 1) + begin, box.offsets()[index] - begin};
}

void Shared::post(const Call& call, bool with_blocks) {
    Box& box = outbox(local_index_);
    const std::uint32_t others = peers_.size() - 1;
    char* const blocks = box.blocks(call.is_uneven() ? others : 0);
    std::uint32_t end = 0;
    for (std::uint32_t index = 0, peer = peers_.rank(); with_blocks && index < others; ++index) {
        peer = peer == others ? 0 : peer + 1;
        end += call.pack(peer, blocks + end);
        if (call.is_uneven()) box.offsets()[index] = end;
    }
    box.vote = call.vote();
    box.attempt.store(attempts_, std::memory_order_release);
}

void Shared::await(const Box& box, Vote& vote) const {
    peers_.channel().wait_until([&] { return box.attempt.load(std::memory_order_acquire) == attempts_; });
    vote.add(box.vote);
}

/// Returns the size of what follows the vote.
std::uint64_t Shared::fill_parcel(const Parcel& parcel, Box& box) const {
    char* const blocks = box.blocks(parcel.destinations.size());
    std::uint32_t end = 0;
    for (std::size_t position = 0; position < parcel.destinations.size(); ++position) {
        box.offsets()[position] = end;
        for (std::size_t local = 0; local < parcel.origins.size(); ++local) {
            const auto found = block(outbox(local), parcel.origins[local], parcel.destinations[position]);
            std::memcpy(blocks + end, found.data(), found.size());
            end += static_cast<std::uint32_t>(found.size());
        }
    }
    return static_cast<std::uint64_t>(blocks + end - box.blocks(0));
}

void Shared::carry_parcels(const Vote& vote, bool with_blocks) {
    for (const Stop& stop : layout_.to_receive) {
        peers_.receive(stop.parcel->sender, Cargo::voted, &box_at(stop.offset).vote,
                       static_cast<MPI_Count>(stop.bytes));
    }
    for (const Stop& stop : layout_.to_send) {
        Box& box = box_at(stop.offset);
        box.vote = vote;
        const std::uint64_t bytes = sizeof vote + (with_blocks ? fill_parcel(*stop.parcel, box) : 0);
        peers_.send(stop.parcel->receiver, Cargo::voted, &box.vote, static_cast<MPI_Count>(bytes));
    }
    peers_.finish();
    for (const Stop& stop : layout_.to_receive) box_at(stop.offset).attempt.store(attempts_, std::memory_order_release);
}

void Shared::deliver(const Call& call) const {
    const std::span<const std::uint32_t> locals = routes_.locals();
    for (std::size_t local = 0; local < locals.size(); ++local) {
        if (local != local_index_)
            call.unpack(locals[local], block(outbox(local), locals[local], peers_.rank()).data());
    }
    for (const Stop& stop : layout_.to_read) {
        const Box& box = box_at(stop.offset);
        const char* next = box.blocks(stop.parcel->destinations.size()) + box.offsets()[stop.position];
        for (const std::uint32_t origin : stop.parcel->origins) next += call.unpack(origin, next);
    }
}

Vote Shared::attempt(const Call& call, Limits limits) {
    ++attempts_;
    Vote vote = call.vote();
    post(call, vote.fits(limits));
    if (vote.fits(limits)) call.copy_own_block();  // Meanwhile. The library would write the same.
    for (std::size_t local = 0; local < routes_.locals().size(); ++local) {
        if (local != local_index_) await(outbox(local), vote);
    }
    if (peers_.node_count() > 1) {
        carry_parcels(vote, vote.fits(limits));
        for (const Stop& stop : layout_.to_read) await(box_at(stop.offset), vote);
    }
    if (vote.passes(limits)) deliver(call);
    return vote;
}

}  // namespace a2ascope::exchange
