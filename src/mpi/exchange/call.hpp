#pragma once

#include <cstring>

#include "mpi/exchange/arguments.hpp"
#include "mpi/exchange/datatypes.hpp"
#include "mpi/exchange/peers.hpp"
#include "mpi/exchange/vote.hpp"

namespace a2ascope::exchange {

/// In pieces, because above 2 KiB glibc turns to `rep movsb`, which between cores takes up to twice as long.
inline void copy_block(char* to, const char* from, std::size_t bytes) {
    constexpr std::size_t piece_bytes = 2048;
    while (bytes > 0) {
        std::size_t piece = std::min(bytes, piece_bytes);
        asm("" : "+r"(piece));  // A compiler that knew the limit would itself write `rep movs`.
        std::memmove(to, from, piece);
        to += piece;
        from += piece;
        bytes -= piece;
    }
}

/// One side of a call as a block for each peer.
class Blocks {
public:
    Blocks(const Side& side, const Arguments& arguments, Datatype datatype)
        : side_(side), datatype_(datatype), uneven_(arguments.uneven), wide_(arguments.wide) {}

    const Datatype& datatype() const { return datatype_; }
    /// MPICH takes any datatype for no data, so an unusable one may get this far.
    MPI_Datatype type() const { return datatype_.usable ? side_.type : MPI_BYTE; }

    [[gnu::always_inline]] MPI_Count count(std::uint32_t peer) const {
        if (!uneven_) return side_.count;
        return is_wide() ? static_cast<const MPI_Count*>(side_.counts)[peer]
                         : static_cast<const int*>(side_.counts)[peer];
    }
    std::uint64_t bytes(std::uint32_t peer) const { return static_cast<std::uint64_t>(count(peer)) * datatype_.bytes; }
    char* address(std::uint32_t peer) const {
        const MPI_Count elements = !uneven_    ? side_.count * peer
                                   : is_wide() ? static_cast<const MPI_Aint*>(side_.displacements)[peer]
                                               : static_cast<const int*>(side_.displacements)[peer];
        // In integers, since the buffer may be MPI_BOTTOM.
        return reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(side_.buffer) +
                                       static_cast<std::uintptr_t>(elements) *
                                           static_cast<std::uintptr_t>(datatype_.extent));
    }

private:
    bool is_wide() const { return MPI_VERSION >= 4 && wide_; }  // Earlier libraries are spared the test.

    const Side& side_;
    Datatype datatype_;
    bool uneven_;
    bool wide_;
};

/// One rank's part in a call.
class Call {
public:
    Call(const Arguments& arguments, Peers& peers, Datatypes& datatypes, bool may_have_devices);

    /// The library is sure to refuse the arguments without communicating, so this rank must not communicate either.
    bool is_invalid() const { return invalid_; }
    bool is_uneven() const { return arguments_.uneven; }
    bool is_in_place() const { return in_place_; }
    const Vote& vote() const { return vote_; }
    const Blocks& sent() const { return sent_; }
    const Blocks& received() const { return received_; }

    /// These two need a vote that is no veto. They return the block's size.
    std::uint32_t pack(std::uint32_t peer, char* to) const {
        const auto bytes = static_cast<std::uint32_t>(sent_.bytes(peer));
        if (bytes == 0) return 0;
        sent_.datatype().dense ? copy_block(to, sent_.address(peer), bytes) : pack_scattered(peer, to);
        return bytes;
    }
    std::uint32_t unpack(std::uint32_t peer, const char* from) const {
        const auto bytes = static_cast<std::uint32_t>(received_.bytes(peer));
        if (bytes == 0) return 0;
        received_.datatype().dense ? copy_block(received_.address(peer), from, bytes) : unpack_scattered(peer, from);
        return bytes;
    }
    void copy_own_block() const;

private:
    void weigh_even();
    void weigh_uneven();
    [[gnu::noinline]] void inspect(const Blocks& blocks, bool may_have_devices);
    [[gnu::noinline]] void pack_scattered(std::uint32_t peer, char* to) const;
    [[gnu::noinline]] void unpack_scattered(std::uint32_t peer, const char* from) const;

    const Arguments& arguments_;
    Peers& peers_;
    bool in_place_;
    bool invalid_ = false;
    Blocks received_;
    Blocks sent_;
    Vote vote_;
};

}  // namespace a2ascope::exchange
