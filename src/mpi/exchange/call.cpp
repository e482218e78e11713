#include "mpi/exchange/call.hpp"

#include "mpi/exchange/devices.hpp"
#include "mpi/exchange/failure.hpp"

namespace a2ascope::exchange {
namespace {

std::uint32_t capped(std::uint64_t bytes) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, Vote::huge));
}

}  // namespace

[[gnu::always_inline]] inline void Call::weigh_even() {
    const std::uint64_t bytes = sent_.bytes(0);
    invalid_ = sent_.count(0) < 0 || received_.count(0) < 0;
    vote_.block_bytes = capped(bytes);
    vote_.total_bytes = capped(std::uint64_t{vote_.block_bytes} * (peers_.size() - 1));
    vote_.form = bytes == received_.bytes(0) ? vote_.block_bytes : Vote::veto;
}

[[gnu::always_inline]] inline void Call::weigh_uneven() {
    const Side& send = in_place_ ? arguments_.receive : arguments_.send;
    invalid_ = send.counts == nullptr || send.displacements == nullptr || arguments_.receive.counts == nullptr ||
               arguments_.receive.displacements == nullptr;
    if (invalid_) return;
    const std::uint32_t rank = peers_.rank();
    std::uint64_t largest = 0;
    std::uint64_t total = 0;
    std::uint64_t balance = 0;
    MPI_Count signs = 0;
    for (std::uint32_t peer = 0, size = peers_.size(); peer < size; ++peer) {
        signs |= sent_.count(peer) | received_.count(peer);
        if (peer == rank) continue;
        const std::uint64_t out = sent_.bytes(peer);
        const std::uint64_t in = received_.bytes(peer);
        largest = std::max({largest, out, in});
        total += capped(out);
        balance += out * peers_.weight_to(peer) - in * peers_.weight_from(peer);
    }
    invalid_ = signs < 0;
    vote_ = {balance, capped(largest), capped(total),
             sent_.bytes(rank) == received_.bytes(rank) ? Vote::uneven : Vote::veto};
}

Call::Call(const Arguments& arguments, Peers& peers, Datatypes& datatypes, bool may_have_devices)
    : arguments_(arguments),
      peers_(peers),
      in_place_(arguments.send.buffer == MPI_IN_PLACE),
      received_(arguments.receive, arguments, datatypes.find(arguments.receive.type, peers.channel().comm())),
      sent_(in_place_ ? arguments.receive : arguments.send, arguments,
            in_place_ || arguments.send.type == arguments.receive.type
                ? received_.datatype()
                : datatypes.find(arguments.send.type, peers.channel().comm())) {
    arguments.uneven ? weigh_uneven() : weigh_even();
    const void* const from = arguments.send.buffer;
    const void* const to = arguments.receive.buffer;
    invalid_ |= to == MPI_IN_PLACE;
    if (invalid_) return;
    // The libraries differ on one buffer for both sides, so it is theirs to judge.
    if (from == to && to != MPI_BOTTOM) vote_.form = Vote::veto;
    if (may_have_devices || from == nullptr || to == nullptr || !sent_.datatype().usable ||
        !received_.datatype().usable) [[unlikely]] {
        inspect(sent_, may_have_devices);
        inspect(received_, may_have_devices);
    }
}

void Call::inspect(const Blocks& blocks, bool may_have_devices) {
    const Datatype& datatype = blocks.datatype();
    if (!datatype.usable) vote_.form = Vote::veto;
    std::uint32_t peer = 0;
    while (peer < peers_.size() && blocks.count(peer) == 0) ++peer;
    if (peer == peers_.size()) return;
    invalid_ |= !datatype.usable;
    if (datatype.bytes == 0) return;
    const char* const first_byte = blocks.address(peer) + datatype.first_byte;
    invalid_ |= first_byte == nullptr;
    if (may_have_devices && !is_host_memory(first_byte)) vote_.form = Vote::veto;
}

void Call::copy_own_block() const {
    if (in_place_) return;
    const std::uint32_t rank = peers_.rank();
    const std::uint64_t bytes = sent_.bytes(rank);
    if (bytes == 0) return;
    if (sent_.datatype().dense && received_.datatype().dense && vote_.form != Vote::veto) {
        copy_block(received_.address(rank), sent_.address(rank), bytes);
    } else {
        peers_.copy(sent_.address(rank), sent_.count(rank), sent_.type(), received_.address(rank),
                    received_.count(rank), received_.type());
    }
}

// MPICH's MPI_Pack and MPI_Unpack refuse MPI_BOTTOM, which a message takes.

void Call::pack_scattered(std::uint32_t peer, char* to) const {
    const auto bytes = static_cast<int>(sent_.bytes(peer));
    const auto count = static_cast<int>(sent_.count(peer));
    const char* const from = sent_.address(peer);
    if (from == MPI_BOTTOM) return peers_.copy(from, count, sent_.type(), to, bytes, MPI_PACKED);
    int position = 0;
    require(PMPI_Pack(from, count, sent_.type(), to, bytes, &position, peers_.channel().comm()));
}

void Call::unpack_scattered(std::uint32_t peer, const char* from) const {
    const auto bytes = static_cast<int>(received_.bytes(peer));
    const auto count = static_cast<int>(received_.count(peer));
    char* const to = received_.address(peer);
    if (to == MPI_BOTTOM) return peers_.copy(from, bytes, MPI_PACKED, to, count, received_.type());
    int position = 0;
    require(PMPI_Unpack(from, bytes, &position, to, count, received_.type(), peers_.channel().comm()));
}

}  // namespace a2ascope::exchange
