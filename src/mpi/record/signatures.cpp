#include "mpi/record/signatures.hpp"

namespace a2ascope {
namespace {

std::uint64_t total_bytes(const SizedBlocks& sized) {
    if (sized.blocks.counts == nullptr) return sized.bytes_of(0) * sized.blocks.peers;
    std::uint64_t total = 0;
    for (std::uint32_t peer = 0; peer < sized.blocks.peers; ++peer) total += sized.bytes_of(peer);
    return total;
}

char* put_copy(char* out, Row row) {
    return std::copy(row.begin(), row.end(), out);
}

}  // namespace

SizedBlocks size_each_block(Blocks blocks, TypeSizes& sizes, MPI_Count* room) {
    for (std::uint32_t peer = 0; peer < blocks.peers; ++peer) {
        const MPI_Count count = blocks.count_of(peer);
        room[peer] = count > 0 ? count * static_cast<MPI_Count>(sizes.of(blocks.types[peer])) : 0;
    }
    return {{.peers = blocks.peers, .count_bytes = sizeof(MPI_Count), .counts = room}, 1};
}

A2ASCOPE_INLINE char* SignatureEncoder::put_peers_row(char* out, const SizedBlocks& sized, const Members& members) {
    const Blocks& blocks = sized.blocks;
    const bool in_order = members.peers_at_positions.empty();
    if (in_order && blocks.counts != nullptr) {
        return blocks.count_bytes != sizeof(int)
                   ? put_row<MPI_Count>(out, {static_cast<const MPI_Count*>(blocks.counts), blocks.peers},
                                        sized.type_size)
                   : put_row<int>(out, {static_cast<const int*>(blocks.counts), blocks.peers}, sized.type_size);
    }
    builder_.clear();
    if (in_order) builder_.append(sized.bytes_of(0), blocks.peers);
    for (const std::uint32_t peer : members.peers_at_positions)
        builder_.append(peer == no_id ? 0 : sized.bytes_of(peer));
    return put_copy(out, builder_.finish());
}

char* SignatureEncoder::put_neighbors_row(char* out, const SizedBlocks& sized, const std::vector<int>& neighbors,
                                          const Members& members) {
    cells_.clear();
    for (std::uint32_t block = 0; block < sized.blocks.peers; ++block) {
        if (neighbors[block] < 0) continue;
        const std::uint32_t position = members.positions_of_peers[static_cast<std::size_t>(neighbors[block])];
        if (position != no_id) cells_.push_back({position, sized.bytes_of(block)});
    }
    return put_copy(out, row_of_cells(cells_, builder_));
}

char* SignatureEncoder::put(char* out, std::uint8_t slot, const SizedCall& call, const Communicator& comm,
                            std::uint64_t stack_hash) {
    const Members& members = *comm.stream.members;
    const bool has_rows = call.operation.is_all_to_all();
    Signature signature{call.operation, call.root == MPI_ROOT ? own_rank_ : no_id, stack_hash,
                        has_rows ? call.send.type_size : total_bytes(call.send),
                        has_rows ? call.receive.type_size : total_bytes(call.receive)};
    signature.served_by = call.served_by;
    const auto root = static_cast<std::size_t>(call.root);
    if (root < members.ranks_of_peers.size()) signature.root = members.ranks_of_peers[root];

    const auto row_of = [&](const SizedBlocks& sized, const std::vector<int>& neighbors) {
        return [&](char* row) {
            return call.operation.is_neighborhood() ? put_neighbors_row(row, sized, neighbors, members)
                                                    : put_peers_row(row, sized, members);
        };
    };
    *out = static_cast<char>(slot);
    return put_signature(out + 1, signature, row_of(call.send, comm.neighbors.destinations),
                         row_of(call.receive, comm.neighbors.sources));
}

}  // namespace a2ascope
