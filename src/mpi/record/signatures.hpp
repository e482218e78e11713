#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "capture/counts.hpp"
#include "journal/signature.hpp"
#include "mpi/intercept/description.hpp"
#include "mpi/record/communicator.hpp"
#include "mpi/record/type_sizes.hpp"

namespace a2ascope {

// What is marked always_inline is on the path of every repeated call. Inlined, a call's description never leaves the
// registers and most of its fields are constants; for that, no function that is not inlined may see its address.

/// Block i has `blocks.count_of(i)` × `type_size` bytes.
struct SizedBlocks {
    Blocks blocks;
    std::uint64_t type_size = 0;

    std::uint64_t bytes_of(std::uint32_t peer) const {
        return static_cast<std::uint64_t>(std::max<MPI_Count>(blocks.count_of(peer), 0)) * type_size;
    }
    [[gnu::always_inline]] std::uint64_t hash() const {
        if (blocks.counts == nullptr) return mix(static_cast<std::uint64_t>(blocks.count), type_size);
        return hash_counts(blocks.counts, std::size_t{blocks.peers} * blocks.count_bytes) +
               spread(16 * type_size + blocks.count_bytes);
    }
};

/// A call with everything that needs the MPI library worked out.
struct SizedCall {
    Operation operation;
    int root = MPI_PROC_NULL;
    SizedBlocks send;
    SizedBlocks receive;
    ServedBy served_by = ServedBy::not_asked;

    /// Stands for the signature within its communicator. Equal hashes are taken for equal signatures.
    [[gnu::always_inline]] std::uint64_t hash() const {
        return mix(send.hash() + (std::uint64_t{static_cast<unsigned>(root)} << 8 | operation.index()),
                   receive.hash() + static_cast<std::uint32_t>(served_by));
    }
};

[[gnu::noinline]] SizedBlocks size_each_block(Blocks blocks, TypeSizes& sizes, MPI_Count* room);

A2ASCOPE_INLINE SizedBlocks size_blocks(Blocks blocks, TypeSizes& sizes, MPI_Count* room) {
    if (blocks.types != nullptr) return size_each_block(blocks, sizes, room);
    const bool is_empty = blocks.peers == 0 || (blocks.counts == nullptr && blocks.count <= 0);
    return {blocks, is_empty ? 0 : sizes.of(blocks.type)};
}

A2ASCOPE_INLINE SizedCall size_call(Operation operation, Description call, Communicator& comm, TypeSizes& sizes) {
    return {operation, call.root, size_blocks(call.send, sizes, comm.send_bytes.get()),
            size_blocks(call.receive, sizes, comm.receive_bytes.get())};
}

/// Writes a call down as a `BlobKind::signature`, with its rows by position.
class SignatureEncoder {
public:
    explicit SignatureEncoder(Rank own_rank) : own_rank_(own_rank) {}

    static std::size_t max_bytes(const SizedCall& call, const Communicator& comm) {
        const std::size_t positions =
            std::max<std::size_t>(comm.shape.peers, comm.stream.members->peers_at_positions.size());
        return 1 + max_signature_head_bytes + (call.operation.is_all_to_all() ? 2 * max_row_bytes(positions) : 0);
    }
    /// Returns the end.
    char* put(char* out, std::uint8_t slot, const SizedCall& call, const Communicator& comm, std::uint64_t stack_hash);

private:
    char* put_peers_row(char* out, const SizedBlocks& sized, const Members& members);
    char* put_neighbors_row(char* out, const SizedBlocks& sized, const std::vector<int>& neighbors,
                            const Members& members);

    Rank own_rank_;
    RowBuilder builder_;
    std::vector<Cell> cells_;
};

}  // namespace a2ascope
