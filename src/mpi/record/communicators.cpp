#include "mpi/record/communicators.hpp"

#include "model/hash.hpp"

namespace a2ascope {

Communicators::Communicators(MPI_Group world) : world_(world) {
    const auto on_free = [](MPI_Comm comm, int /*key*/, void* /*value*/, void* self) {
        static_cast<Communicators*>(self)->forget(comm);
        return MPI_SUCCESS;
    };
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key_, this);
    lineages_[MPI_COMM_WORLD].id = 1;
    lineages_[MPI_COMM_SELF].id = 2;
    for (auto& [comm, lineage] : lineages_) lineage.watched = true;  // They are never freed.
}

Communicator* Communicators::look_up(MPI_Comm comm) {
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
    auto state = std::make_unique<Communicator>();
    state->shape = members->shape;
    if (!state->shape.is_inter) state->neighbors = query_neighbors(comm, state->shape.rank);
    state->shape.sources = static_cast<std::uint32_t>(state->neighbors.sources.size());
    state->shape.destinations = static_cast<std::uint32_t>(state->neighbors.destinations.size());
    state->send_bytes =
        std::make_unique_for_overwrite<MPI_Count[]>(std::max(state->shape.peers, state->shape.destinations));
    state->receive_bytes =
        std::make_unique_for_overwrite<MPI_Count[]>(std::max(state->shape.peers, state->shape.sources));

    std::unique_lock lock(mutex_);
    const auto [entry, is_unknown] = lineages_.try_emplace(comm);
    Lineage& lineage = entry->second;
    if (is_unknown) lineage.id = next_orphan_id(*members, 0);
    if (!lineage.state) {  // Another thread may have been quicker.
        const std::uint64_t key = mix_well(lineage.id, members->hash) >> log_word::tag_bits;
        state->stream = {{std::max<std::uint64_t>(key, 1), 0}, members};
        lineage.members = members;
        lineage.state = std::move(state);
    }
    const bool was_watched = std::exchange(lineage.watched, true);
    lock.unlock();
    if (!was_watched) watch(comm);
    return lineage.state.get();
}

void Communicators::add_child(MPI_Comm parent, MPI_Comm child, Kinship kinship) {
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
    lineages_[child] = {id, 0, usable, kinship == Kinship::child ? nullptr : elder.members, nullptr};
    lock.unlock();
    if (usable) watch(child);
}

void Communicators::add_orphan(MPI_Comm comm, std::uint64_t tag) {
    const std::shared_ptr<const Members> members = query_members(comm, world_);
    if (!members) return;
    {
        const std::lock_guard lock(mutex_);
        lineages_[comm] = {next_orphan_id(*members, tag), 0, true, members, nullptr};
    }
    watch(comm);
}

std::uint64_t Communicators::next_orphan_id(const Members& members, std::uint64_t tag) {
    const std::uint64_t family = mix_well(members.hash, tag);
    return mix_well(family, ++orphan_counts_[family]);
}

void Communicators::watch(MPI_Comm comm) {
    PMPI_Comm_set_attr(comm, key_, nullptr);
}

void Communicators::forget(MPI_Comm comm) {
    const std::lock_guard lock(mutex_);
    cache_.remove(comm);
    lineages_.erase(comm);
}

}  // namespace a2ascope
