#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "model/hash.hpp"
#include "mpi/common/handle_cache.hpp"
#include "mpi/common/members.hpp"

namespace a2ascope {

struct CommunicatorFacts {
    Shape shape;
    Neighbors neighbors;
    std::shared_ptr<const Members> members;
    std::uint64_t key = 0;
    /// It was seen being made, and so were its ancestors. Otherwise its key depends on the order of first use.
    bool is_traced = false;
};

enum class Kinship { child, duplicate, pending_duplicate };

/// Gives each communicator a key that all its members arrive at without a message.
///
/// Handles are no identity: they differ between ranks and are used again. But constructors are called in the same
/// order on a parent, so a communicator is known by its parent, its number among the children, and its members.
/// Each has a `State`, made from its `CommunicatorFacts`.
template <class State>
class Communicators {
public:
    explicit Communicators(MPI_Group world);

    /// Null if `comm` is not valid.
    [[gnu::always_inline]] State* find(MPI_Comm comm) {
        State* const* known = cache_.find(comm);
        return known != nullptr ? *known : look_up(comm);
    }

    /// Without asking MPI, and so often null.
    State* find_recent(MPI_Comm comm) const {
        State* const* known = cache_.find(comm);
        return known != nullptr ? *known : nullptr;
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
        bool is_traced = false;
        std::shared_ptr<const Members> members;
        std::unique_ptr<State> state;  // Made at first use, which many communicators never see.
    };

    [[gnu::noinline]] State* look_up(MPI_Comm comm);
    std::uint64_t next_orphan_id(const Members& members, std::uint64_t tag);
    void watch(MPI_Comm comm);
    void forget(MPI_Comm comm);

    MPI_Group world_;
    int key_ = MPI_KEYVAL_INVALID;
    HandleCache<MPI_Comm, State*> cache_;
    std::mutex mutex_;  // Never held during an MPI call: the library may hold its own lock when it calls `forget`.
    std::unordered_map<MPI_Comm, Lineage> lineages_;
    std::unordered_map<std::uint64_t, std::uint64_t> orphan_counts_;
};

template <class State>
Communicators<State>::Communicators(MPI_Group world) : world_(world) {
    const auto on_free = [](MPI_Comm comm, int /*key*/, void* /*value*/, void* self) {
        static_cast<Communicators*>(self)->forget(comm);
        return MPI_SUCCESS;
    };
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key_, this);
    lineages_[MPI_COMM_WORLD].id = 1;
    lineages_[MPI_COMM_SELF].id = 2;
    for (auto& [comm, lineage] : lineages_) lineage.watched = lineage.is_traced = true;  // They are never freed.
}

template <class State>
State* Communicators<State>::look_up(MPI_Comm comm) {
    std::shared_ptr<const Members> members;
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = lineages_.find(comm); known != lineages_.end()) {
            if (known->second.state) {
                cache_.add(comm, known->second.state.get());
                return known->second.state.get();
            }
            members = known->second.members;
        }
    }
    if (!members) members = query_members(comm, world_);
    if (!members) return nullptr;
    CommunicatorFacts facts{members->shape, {}, members};
    if (!facts.shape.is_inter) facts.neighbors = query_neighbors(comm, facts.shape.rank);
    facts.shape.sources = static_cast<std::uint32_t>(facts.neighbors.sources.size());
    facts.shape.destinations = static_cast<std::uint32_t>(facts.neighbors.destinations.size());

    std::unique_lock lock(mutex_);
    const auto [entry, is_unknown] = lineages_.try_emplace(comm);
    Lineage& lineage = entry->second;
    if (is_unknown) lineage.id = next_orphan_id(*members, 0);
    if (!lineage.state) {  // Another thread may have been quicker.
        facts.key = mix_well(lineage.id, members->hash);
        facts.is_traced = lineage.is_traced;
        lineage.members = members;
        lineage.state = std::make_unique<State>(std::move(facts));
    }
    const bool was_watched = std::exchange(lineage.watched, true);
    lock.unlock();
    if (!was_watched) watch(comm);
    return lineage.state.get();
}

template <class State>
void Communicators<State>::add_child(MPI_Comm parent, MPI_Comm child, Kinship kinship) {
    std::unique_lock lock(mutex_);
    if (!lineages_.contains(parent)) {
        lock.unlock();
        if (look_up(parent) == nullptr) return;
        lock.lock();
    }
    Lineage& elder = lineages_.at(parent);
    const std::uint64_t id = mix_well(elder.id, ++elder.children);
    if (child == MPI_COMM_NULL) return;
    const bool usable = kinship != Kinship::pending_duplicate;
    cache_.remove(child);
    lineages_[child] = {id, 0, usable, elder.is_traced, kinship == Kinship::child ? nullptr : elder.members, nullptr};
    lock.unlock();
    if (usable) watch(child);
}

template <class State>
void Communicators<State>::add_orphan(MPI_Comm comm, std::uint64_t tag) {
    const std::shared_ptr<const Members> members = query_members(comm, world_);
    if (!members) return;
    {
        const std::lock_guard lock(mutex_);
        cache_.remove(comm);
        lineages_[comm] = {next_orphan_id(*members, tag), 0, true, true, members, nullptr};
    }
    watch(comm);
}

template <class State>
std::uint64_t Communicators<State>::next_orphan_id(const Members& members, std::uint64_t tag) {
    const std::uint64_t family = mix_well(members.hash, tag);
    return mix_well(family, ++orphan_counts_[family]);
}

template <class State>
void Communicators<State>::watch(MPI_Comm comm) {
    PMPI_Comm_set_attr(comm, key_, nullptr);
}

template <class State>
void Communicators<State>::forget(MPI_Comm comm) {
    const std::lock_guard lock(mutex_);
    cache_.remove(comm);
    lineages_.erase(comm);
}

}  // namespace a2ascope
