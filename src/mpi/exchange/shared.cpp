#include "mpi/exchange/shared.hpp"

#include <atomic>
#include <bit>

namespace a2ascope::exchange {
namespace {

constexpr std::uint32_t line_bytes = 64;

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
    static constexpr std::uint64_t cores = 1 << 12;

    std::atomic<std::uint64_t> stamp;  // The attempt times `cores`, plus the writer's core if ranks are crowded.
    Vote vote;

    bool is_of(std::uint64_t attempt) const { return stamp.load(std::memory_order_acquire) / cores == attempt; }
    static std::uint64_t own_core() { return static_cast<std::uint64_t>(sched_getcpu()) % cores; }
    std::uint32_t* offsets() const { return reinterpret_cast<std::uint32_t*>(const_cast<Box*>(this) + 1); }
    char* blocks(std::size_t offset_count) const { return reinterpret_cast<char*>(offsets() + offset_count); }
};

Shared::Shared(Peers& peers)
    : peers_(peers),
      routes_(peers.nodes(), peers.node_of(peers.rank())),
      local_index_(position_of(peers.rank(), routes_.locals())),
      outboxes_(peers.channel().crowded() ? 2 : 3) {
    grow(16, 1024);
}

Shared::Layout Shared::lay_out(Limits limits) const {
    Layout layout;
    layout.outbox_bytes = whole_lines(sizeof(Box) + sizeof(std::uint32_t) * peers_.size() + limits.total_bytes);
    layout.bytes = outboxes_ * layout.outbox_bytes * routes_.locals().size();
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

bool Shared::grow(std::uint32_t block_bytes, std::uint32_t total_bytes) {
    // Within one node only a rank's total matters, so a few large blocks take little room.
    const bool is_one_node = peers_.node_count() == 1;
    const std::uint32_t wanted = std::bit_ceil(std::max(block_bytes, is_one_node ? total_bytes : 0));
    const std::uint64_t total = is_one_node ? wanted : std::uint64_t{wanted} * (peers_.size() - 1);
    if (wanted >= refused_bytes_ || total > Allowance::total_bytes) return false;
    const Limits limits{wanted, static_cast<std::uint32_t>(total)};
    Layout layout = lay_out(limits);
    auto memory =
        BoxMemory::make(peers_, layout.bytes, local_index_, static_cast<std::uint32_t>(routes_.locals().size()));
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
    return *reinterpret_cast<Box*>(outbox_memory(local, turn_));
}

char* Shared::outbox_memory(std::size_t local, std::size_t turn) const {
    return memory_->data() + (outboxes_ * local + turn) * layout_.outbox_bytes;
}

std::span<const char> Shared::block(const Box& box, std::uint32_t origin, std::uint32_t destination) const {
    const std::size_t index = (destination > origin ? destination : destination + peers_.size()) - origin - 1;
    if (box.vote.form != Vote::uneven) return {box.blocks(0) + index * box.vote.form, box.vote.form};
    const std::uint32_t begin = index == 0 ? 0 : box.offsets()[index - 1];
    return {box.blocks(peers_.size() - 1) + begin, box.offsets()[index] - begin};
}

void Shared::begin_attempt() {
    if (is_behind_) [[unlikely]]
        catch_up();
    ++attempts_;
    turn_ = turn_ + 1 == outboxes_ ? 0 : turn_ + 1;
}

void Shared::catch_up() {
    for (std::size_t local = 0; local < routes_.locals().size(); ++local)
        peers_.channel().wait_until([&] { return outbox(local).is_of(attempts_); });
    is_behind_ = false;
}

void Shared::post(const Call& call, const Vote& vote, bool with_blocks) {
    Box& box = outbox(local_index_);
    const std::uint32_t others = peers_.size() - 1;
    char* const blocks = box.blocks(call.is_uneven() ? others : 0);
    std::uint32_t end = 0;
    for (std::uint32_t index = 0, peer = peers_.rank(); with_blocks && index < others; ++index) {
        peer = peer == others ? 0 : peer + 1;
        end += call.pack(peer, blocks + end);
        if (call.is_uneven()) box.offsets()[index] = end;
    }
    box.vote = vote;
    // With a full fence, the rank does not poll the lines of others, and so take them away, while its own is unwritten.
    const bool is_crowded = peers_.channel().crowded();
    box.stamp.store(attempts_ * Box::cores + (is_crowded ? Box::own_core() : 0));
    if (!is_crowded) make_next_outbox_ready(static_cast<std::uint64_t>(blocks + end - reinterpret_cast<char*>(&box)));
}

/// The next call is probably alike. Taking its lines back from their readers early overlaps with other work.
void Shared::make_next_outbox_ready(std::uint64_t bytes) const {
    constexpr std::uint64_t most_bytes = 4096;
    const char* const next = outbox_memory(local_index_, turn_ + 1 == outboxes_ ? 0 : turn_ + 1);
    for (std::uint64_t line = 0; line < std::min(bytes, most_bytes); line += line_bytes)
        __builtin_prefetch(next + line, 1);
    asm volatile("");  // GCC takes a function that only prefetches for one without effect, and drops its calls.
}

void Shared::await(const Box& box, std::uint64_t likely_bytes, Vote& vote) const {
    // A few lines can travel together with the first. Asking for many would take them from their writer.
    const std::uint64_t asked_bytes = likely_bytes <= std::uint64_t{9} * line_bytes ? likely_bytes : 0;
    peers_.channel().wait_until([&] {
        for (std::uint64_t line = line_bytes; line < asked_bytes; line += line_bytes) {
            __builtin_prefetch(reinterpret_cast<const char*>(&box) + line);
        }
        return box.is_of(attempts_);
    });
    vote.add(box.vote);
}

void Shared::take_turns(std::size_t awaited) const {
    const auto is_core_wanted = [&] {
        const std::uint64_t core = Box::own_core();
        for (std::size_t local = awaited; local < routes_.locals().size(); ++local) {
            const std::uint64_t stamp = outbox(local).stamp.load(std::memory_order_relaxed);
            if (stamp / Box::cores != attempts_ && stamp % Box::cores == core) return true;
        }
        return false;
    };
    peers_.channel().wait_until([&] {
        for (int spins = is_core_wanted() ? 0 : 128; spins > 0 && !outbox(awaited).is_of(attempts_); --spins) relax();
        return outbox(awaited).is_of(attempts_);
    });
}

/// Returns the size of what follows the vote.
std::uint64_t Shared::fill_parcel(const Parcel& parcel, Box& box) const {
    char* const blocks = box.blocks(parcel.destinations.size());
    std::uint32_t end = 0;
    for (std::size_t position = 0; position < parcel.destinations.size(); ++position) {
        box.offsets()[position] = end;
        for (std::size_t local = 0; local < parcel.origins.size(); ++local) {
            const auto found = block(outbox(local), parcel.origins[local], parcel.destinations[position]);
            copy_block(blocks + end, found.data(), found.size());
            end += static_cast<std::uint32_t>(found.size());
        }
    }
    return static_cast<std::uint64_t>(blocks + end - box.blocks(0));
}

void Shared::carry_parcels(Vote vote, bool with_blocks) {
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
    for (const Stop& stop : layout_.to_receive)
        box_at(stop.offset).stamp.store(attempts_ * Box::cores, std::memory_order_release);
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
    begin_attempt();
    Vote vote = call.vote();
    post(call, vote, vote.fits(limits));
    if (vote.fits(limits)) call.copy_own_block();  // Meanwhile. The library would write the same.
    const std::uint64_t likely_bytes =
        sizeof(Box) + (peers_.size() - 1) * (vote.block_bytes + (call.is_uneven() ? sizeof(std::uint32_t) : 0));
    for (std::size_t local = 0; local < routes_.locals().size(); ++local) {
        if (local == local_index_) continue;
        if (peers_.channel().crowded() && !outbox(local).is_of(attempts_)) take_turns(local);
        await(outbox(local), likely_bytes, vote);
    }
    if (peers_.channel().crowded()) make_next_outbox_ready(likely_bytes);  // Of two, it has only now been read.
    if (peers_.node_count() > 1) {
        carry_parcels(vote, vote.fits(limits));
        for (const Stop& stop : layout_.to_read) await(box_at(stop.offset), 0, vote);
    }
    if (vote.passes(limits)) deliver(call);
    return vote;
}

void Shared::decline(const Call& call) {
    begin_attempt();
    post(call, call.vote(), false);
    is_behind_ = true;
}

}  // namespace a2ascope::exchange
