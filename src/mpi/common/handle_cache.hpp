#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <type_traits>

namespace a2ascope {

/// Open MPI's handles are pointers and MPICH's are ints.
template <class Handle>
std::uintptr_t key_of(Handle handle) {
    if constexpr (std::is_pointer_v<Handle>) {
        return reinterpret_cast<std::uintptr_t>(handle);
    } else {
        return static_cast<unsigned>(handle);
    }
}

template <class Handle>
Handle handle_of(std::uintptr_t key) {
    if constexpr (std::is_pointer_v<Handle>) {
        return reinterpret_cast<Handle>(key);
    } else {
        return static_cast<Handle>(key);
    }
}

/// Finds a value for an MPI handle without a lock, and often fails to: a handle whose entry is taken goes without.
/// An entry changes only when its handle is freed, which no thread may do while another passes that handle to MPI.
template <class Handle, class Value>
class HandleCache {
public:
    [[gnu::always_inline]] const Value* find(Handle handle) const {
        const Entry& entry = entries_[index_of(handle)];
        return entry.key.load(std::memory_order_acquire) == key_of(handle) ? &entry.value : nullptr;
    }

    /// Returns whether there was room. If so, `remove` must follow before the handle can stand for something else.
    bool add(Handle handle, Value value) {
        Entry& entry = entries_[index_of(handle)];
        std::uintptr_t expected = vacant;
        if (entry.key.load(std::memory_order_relaxed) != vacant ||
            !entry.key.compare_exchange_strong(expected, filling)) {
            return false;
        }
        entry.value = value;
        entry.key.store(key_of(handle), std::memory_order_release);
        return true;
    }

    void remove(Handle handle) {
        std::uintptr_t expected = key_of(handle);
        entries_[index_of(handle)].key.compare_exchange_strong(expected, vacant);
    }

private:
    static constexpr unsigned index_bits = 10;
    static constexpr std::uintptr_t vacant = ~std::uintptr_t{0};
    static constexpr std::uintptr_t filling = vacant - 1;
    struct Entry {
        std::atomic<std::uintptr_t> key{vacant};
        Value value{};
    };

    static std::size_t index_of(Handle handle) { return key_of(handle) * 0x9e3779b97f4a7c15 >> (64 - index_bits); }

    std::array<Entry, std::size_t{1} << index_bits> entries_;
};

}  // namespace a2ascope
