#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "capture/counts.hpp"
#include "mpi/intercept/description.hpp"
#include "mpi/record/communicators.hpp"
#include "mpi/record/type_sizes.hpp"

namespace a2ascope {

/// `Blocks` with its datatypes turned into sizes: block i has `count_of(i)` × `type_size` bytes.
struct SizedBlocks : Blocks {
    std::uint64_t type_size = 0;

    std::uint64_t bytes_of(std::uint32_t peer) const {
        return static_cast<std::uint64_t>(std::max<MPI_Count>(count_of(peer), 0)) * type_size;
    }
    std::uint64_t hash() const {
        if (counts == nullptr) return mix(static_cast<std::uint64_t>(count), type_size + (std::uint64_t{peers} << 40));
        return mix(hash_counts(counts, peers * (large_counts ? sizeof(MPI_Count) : sizeof(int))), type_size);
    }
};

/// A call with everything that needs the MPI library worked out.
struct SizedCall {
    Operation operation;
    int root;
    SizedBlocks send;
    SizedBlocks receive;

    /// Stands for the signature within its communicator. Equal hashes are taken for equal signatures.
    std::uint64_t hash() const {
        return mix(send.hash() + (std::uint64_t{static_cast<unsigned>(root)} << 8 | operation.index()), receive.hash());
    }
};

SizedBlocks size_each_block(const Blocks& blocks, TypeSizes& sizes, std::vector<MPI_Count>& bytes);

[[gnu::always_inline]] inline SizedCall size_call(Operation operation, const Description& call, Communicator& comm,
                                                  TypeSizes& sizes) {
    const auto sized = [&](const Blocks& blocks, std::vector<MPI_Count>& room) -> SizedBlocks {
        if (blocks.types != nullptr) return size_each_block(blocks, sizes, room);
        const bool is_empty = blocks.peers == 0 || (blocks.counts == nullptr && blocks.count <= 0);
        return {blocks, is_empty ? 0 : sizes.of(blocks.type)};
    };
    return {operation, call.root, sized(call.send, comm.send_bytes), sized(call.receive, comm.receive_bytes)};
}

/// Writes a call down as a `BlobKind::signature`, with its rows by position.
class SignatureEncoder {
public:
    explicit SignatureEncoder(Rank own_rank) : own_rank_(own_rank) {}

    /// Valid until the next call.
    std::string_view encode(std::uint8_t slot, const SizedCall& call, const Communicator& comm,
                            std::uint64_t stack_hash);

private:
    struct RowRoom {
        ByteWriter bytes;
        RowBuilder builder;
        std::vector<Cell> cells;
    };

    static Row row_for_peers(const SizedBlocks& blocks, const Members& members, RowRoom& room);
    static Row row_for_neighbors(const SizedBlocks& blocks, const std::vector<int>& neighbors, const Members& members,
                                 RowRoom& room);

    Rank own_rank_;
    RowRoom send_room_;
    RowRoom receive_room_;
    ByteWriter blob_;
};

}  // namespace a2ascope
