#include "check/handles.hpp"

namespace a2ascope::check {

void Handles::add(std::uintptr_t handle, Birth birth, State state) {
    const std::lock_guard lock(mutex_);
    entries_[handle] = {birth, ++generations_, 1, state};
}

void Handles::share(std::uintptr_t handle, Birth birth) {
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_[handle];
    if (entry.references++ == 0) entry = {birth, ++generations_, 1, State::usable};
    entry.state = State::usable;
}

void Handles::forget(std::uintptr_t handle) {
    const std::lock_guard lock(mutex_);
    entries_.erase(handle);
}

void Handles::commit(std::uintptr_t handle) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    if (found != entries_.end() && found->second.state == State::uncommitted) found->second.state = State::usable;
}

std::uint64_t Handles::generation(std::uintptr_t handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    return found != entries_.end() ? found->second.generation : 0;
}

void Handles::release(std::uintptr_t handle, std::uint64_t generation) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    if (found == entries_.end() || found->second.generation != generation || found->second.references == 0) return;
    if (--found->second.references > 0) return;
    found->second.state = State::freed;
    freed_.emplace_back(handle, generation);
    if (freed_.size() <= most_freed) return;
    const auto oldest = entries_.find(freed_.front().first);
    if (oldest != entries_.end() && oldest->second.generation == freed_.front().second) entries_.erase(oldest);
    freed_.pop_front();
}

Handles::State Handles::state(std::uintptr_t handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    return found != entries_.end() ? found->second.state : State::usable;
}

std::vector<Birth> Handles::leaks() const {
    const std::lock_guard lock(mutex_);
    std::vector<Birth> births;
    for (const auto& [handle, entry] : entries_) {
        if (entry.references > 0 && entry.birth.site != no_site) births.push_back(entry.birth);
    }
    return births;
}

}  // namespace a2ascope::check
