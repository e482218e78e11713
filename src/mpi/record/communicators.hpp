#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "capture/signature_slots.hpp"
#include "journal/log_format.hpp"
#include "mpi/record/handle_cache.hpp"
#include "mpi/record/members.hpp"

namespace a2ascope {

/// A stream of calls as its member records it.
struct Stream {
    StreamKey key;
    std::shared_ptr<const Members> members;
    std::uint64_t skipped = 0;  ///< Calls since the last that was recorded.
    bool in_journal = false;
};

/// MPI lets only one thread at a time start a collective on a communicator, so nothing here needs a lock.
struct Communicator {
    Shape shape;
    Stream stream;
    Neighbors neighbors;
    std::uint64_t persistent_requests = 0;
    /// For the blocks of calls that have a type for each peer. Untouched, and so without memory, until there is one.
    std::unique_ptr<MPI_Count[]> send_bytes;
    std::unique_ptr<MPI_Count[]> receive_bytes;
    SignatureSlots slots;
};

enum class Kinship { child, duplicate, pending_duplicate };

/// Gives each communicator a key that all its members arrive at without a message.
///
/// Handles are no identity: they differ between ranks and are used again. But constructors are called in the same
/// order on a parent, so a communicator is known by its parent, its number among the children, and its members.
class Communicators {
public:
    explicit Communicators(MPI_Group world);

    /// Null if `comm` is not valid.
    [[gnu::always_inline]] Communicator* find(MPI_Comm comm) {
        Communicator* const* known = cache_.find(comm);
        return known != nullptr ? *known : look_up(comm);
    }

    /// `child` is MPI_COMM_NULL on a rank that the constructor leaves out.
    void add_child(MPI_Comm parent, MPI_Comm child, Kinship kinship);
    /// For a communicator that is known only by its members and a tag.
    void add_orphan(MPI_Comm comm, std::uint64_t tag);

private:
    struct Lineage {
        std::uint64_t id = 0;
        std::uint64_t children = 0;
        bool watched = false;  // It has the attribute that reports its end.
        std::shared_ptr<const Members> members;
        std::unique_ptr<Communicator> state;  // Made at first use, which many communicators never see.
    };

    [[gnu::noinline]] Communicator* look_up(MPI_Comm comm);
    std::uint64_t next_orphan_id(const Members& members, std::uint64_t tag);
    void watch(MPI_Comm comm);
    void forget(MPI_Comm comm);

    MPI_Group world_;
    int key_ = MPI_KEYVAL_INVALID;
    HandleCache<MPI_Comm, Communicator*> cache_;
    std::mutex mutex_;  // Never held during an MPI call: the library may hold its own lock when it calls `forget`.
    std::unordered_map<MPI_Comm, Lineage> lineages_;
    std::unordered_map<std::uint64_t, std::uint64_t> orphan_counts_;
};

}  // namespace a2ascope
