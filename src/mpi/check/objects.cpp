#include "mpi/check/objects.hpp"

#include "mpi/check/read_datatype.hpp"

namespace a2ascope::check {

const Datatype* Objects::look_up(MPI_Datatype handle) {
    std::unique_lock lock(mutex_);
    if (const auto known = types_.find(handle); known != types_.end()) return known->second.get();
    lock.unlock();
    const bool is_usable = handles(HandleKind::datatype).state(key_of(handle)) == Handles::State::usable;
    if (is_null(handle, MPI_DATATYPE_NULL) || !is_usable) return nullptr;
    std::shared_ptr<const Datatype> read = read_datatype(handle);
    lock.lock();
    const auto [entry, is_new] = types_.try_emplace(handle, std::move(read));
    if (is_new) recent_types_.add(handle, entry->second.get());
    return entry->second.get();
}

void Objects::forget_datatype(MPI_Datatype handle) {
    const std::lock_guard lock(mutex_);
    recent_types_.remove(handle);
    types_.erase(handle);
}

}  // namespace a2ascope::check
