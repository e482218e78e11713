#include "mpi/record/signatures.hpp"

#include "journal/signature.hpp"

namespace a2ascope {
namespace {

std::uint64_t total_bytes(const SizedBlocks& blocks) {
    if (blocks.counts == nullptr) return blocks.bytes_of(0) * blocks.peers;
    std::uint64_t total = 0;
    for (std::uint32_t peer = 0; peer < blocks.peers; ++peer) total += blocks.bytes_of(peer);
    return total;
}

}  // namespace

SizedBlocks size_each_block(const Blocks& blocks, TypeSizes& sizes, std::vector<MPI_Count>& bytes) {
    bytes.resize(blocks.peers);
    for (std::uint32_t peer = 0; peer < blocks.peers; ++peer) {
        const MPI_Count count = blocks.count_of(peer);
        bytes[peer] = count > 0 ? count * static_cast<MPI_Count>(sizes.of(blocks.types[peer])) : 0;
    }
    return {{.peers = blocks.peers, .large_counts = true, .counts = bytes.data()}, 1};
}

Row SignatureEncoder::row_for_peers(const SizedBlocks& blocks, const Members& members, RowRoom& room) {
    const bool in_order = members.peers_at_positions.empty();
    if (in_order && blocks.counts != nullptr) {
        if (!blocks.large_counts) {
            return row_of_counts<int>({static_cast<const int*>(blocks.counts), blocks.peers}, blocks.type_size,
                                      room.bytes);
        }
        return row_of_counts<MPI_Count>({static_cast<const MPI_Count*>(blocks.counts), blocks.peers}, blocks.type_size,
                                        room.bytes);
    }
    room.builder.clear();
    if (in_order) room.builder.append(blocks.bytes_of(0), blocks.peers);
    for (const std::uint32_t peer : members.peers_at_positions)
        room.builder.append(peer == no_id ? 0 : blocks.bytes_of(peer));
    return room.builder.finish();
}

Row SignatureEncoder::row_for_neighbors(const SizedBlocks& blocks, const std::vector<int>& neighbors,
                                        const Members& members, RowRoom& room) {
    room.cells.clear();
    for (std::uint32_t block = 0; block < blocks.peers; ++block) {
        if (neighbors[block] < 0) continue;
        const std::uint32_t position = members.positions_of_peers[static_cast<std::size_t>(neighbors[block])];
        if (position != no_id) room.cells.push_back({position, blocks.bytes_of(block)});
    }
    return row_of_cells(room.cells, room.builder);
}

std::string_view SignatureEncoder::encode(std::uint8_t slot, const SizedCall& call, const Communicator& comm,
                                          std::uint64_t stack_hash) {
    const Members& members = *comm.stream.members;
    Signature signature;
    signature.operation = call.operation;
    signature.stack_hash = stack_hash;
    const auto root = static_cast<std::size_t>(call.root);
    if (root < members.ranks_of_peers.size()) signature.root = members.ranks_of_peers[root];
    if (call.root == MPI_ROOT) signature.root = own_rank_;

    if (!call.operation.is_all_to_all()) {
        signature.sent = total_bytes(call.send);
        signature.received = total_bytes(call.receive);
    } else if (call.operation.is_neighborhood()) {
        signature.send_row = row_for_neighbors(call.send, comm.neighbors.destinations, members, send_room_);
        signature.receive_row = row_for_neighbors(call.receive, comm.neighbors.sources, members, receive_room_);
    } else {
        signature.send_row = row_for_peers(call.send, members, send_room_);
        signature.receive_row = row_for_peers(call.receive, members, receive_room_);
    }
    signature.send_type_size = call.send.type_size;
    signature.receive_type_size = call.receive.type_size;

    blob_.clear();
    blob_.number(slot);
    a2ascope::encode(signature, blob_);
    return blob_.view();
}

}  // namespace a2ascope
