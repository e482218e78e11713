#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "check/surroundings.hpp"

namespace a2ascope::check {

/// Where the application got a handle or a request.
struct Birth {
    Site site = no_site;  ///< `no_site` if it is not the application's to give back.
    std::string_view function;
};

/// The lives of one kind of MPI handle. Of a handle that it never saw made, it suspects nothing. For any thread.
class Handles {
public:
    enum class State { usable, uncommitted, freed };

    /// A new object. Handles are used again, so this replaces whatever was known.
    void add(std::uintptr_t handle, Birth birth, State state = State::usable);
    /// What may be one more reference to an object that exists.
    void share(std::uintptr_t handle, Birth birth);
    void forget(std::uintptr_t handle);
    void commit(std::uintptr_t handle);

    /// Tells the handle's object from a later one, which another thread may make as soon as MPI has freed this.
    std::uint64_t generation(std::uintptr_t handle) const;
    void release(std::uintptr_t handle, std::uint64_t generation);

    State state(std::uintptr_t handle) const;
    std::vector<Birth> leaks() const;

private:
    static constexpr std::size_t most_freed = 4096;
    struct Entry {
        Birth birth;
        std::uint64_t generation = 0;
        std::uint64_t references = 0;
        State state = State::freed;
    };

    mutable std::mutex mutex_;
    std::unordered_map<std::uintptr_t, Entry> entries_;
    std::deque<std::pair<std::uintptr_t, std::uint64_t>> freed_;
    std::uint64_t generations_ = 0;
};

}  // namespace a2ascope::check
