#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "check/call.hpp"
#include "check/handles.hpp"
#include "mpi/common/communicators.hpp"

namespace a2ascope::check {

/// Only the thread that starts a collective on it changes anything here.
struct CheckedCommunicator : CommunicatorFacts {
    explicit CheckedCommunicator(CommunicatorFacts facts) : CommunicatorFacts(std::move(facts)) {}

    /// All its ranks check, and know it by one key.
    bool is_checkable() const { return is_traced && !members->has_outsiders; }

    // These are made for its first collective.
    MPI_Comm own_handle = MPI_COMM_NULL;
    std::shared_ptr<Channel> channel;
    bool is_within_node = true;     ///< As far as this rank's edges go.
    std::uint32_t first_local = 0;  ///< Positions in the channel.
    std::uint32_t first_peer = 0;
    std::vector<Link> destinations;
    std::vector<Link> sources;

    /// Blocking calls whose arguments were sound, by their hash. Most calls repeat, and need only be recognised.
    struct Passed {
        std::uint64_t hash = 0;
        Record record;
        std::string_view name;
    };
    static constexpr std::size_t most_passed = 64;
    std::unique_ptr<std::array<Passed, most_passed>> passed;
    bool had_fault = false;  ///< In the latest call.

    // Room for the types of a call that has one for each block.
    std::vector<const Datatype*> send_types;
    std::vector<const Datatype*> receive_types;
};

/// In the order of the kinds of leak.
enum class HandleKind : std::uint8_t { communicator, group, datatype, operation };

template <class Handle>
bool is_null(Handle handle, Handle null) {
    return handle == null || handle == Handle{};
}

/// The application's communicators, groups, datatypes and operations. For any thread.
class Objects {
public:
    explicit Objects(MPI_Group world) : communicators(world) {}

    Handles& handles(HandleKind kind) { return handles_[static_cast<std::size_t>(kind)]; }

    /// Null for a handle that is null or freed.
    CheckedCommunicator* communicator(MPI_Comm handle) {
        CheckedCommunicator* known = communicators.find_recent(handle);
        if (known != nullptr || handles(HandleKind::communicator).state(key_of(handle)) == Handles::State::freed)
            return known;
        return communicators.find(handle);
    }

    /// Null for a handle that is null, freed or not committed.
    const Datatype* datatype(MPI_Datatype handle) {
        const Datatype* const* known = recent_types_.find(handle);
        return known != nullptr ? *known : look_up(handle);
    }
    /// The handle may stand for another type from now on.
    void forget_datatype(MPI_Datatype handle);

    /// Changes whenever a datatype or an operation is freed.
    std::uint64_t epoch() const { return epoch_.load(std::memory_order_relaxed); }
    void advance_epoch() { epoch_.fetch_add(1, std::memory_order_relaxed); }

    Communicators<CheckedCommunicator> communicators;

private:
    const Datatype* look_up(MPI_Datatype handle);

    std::array<Handles, 4> handles_;
    HandleCache<MPI_Datatype, const Datatype*> recent_types_;
    std::atomic<std::uint64_t> epoch_{0};
    std::mutex mutex_;
    std::unordered_map<MPI_Datatype, std::shared_ptr<const Datatype>> types_;
};

}  // namespace a2ascope::check
