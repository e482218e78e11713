#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/bounded_map.hpp"
#include "model/hash.hpp"

namespace a2ascope {

/// Where a function was called from.
struct Caller {
    std::uintptr_t return_address;
    std::uintptr_t stack_pointer;
};

/// The caller of the function that this is inlined into.
[[gnu::always_inline]] inline Caller current_caller() {
    return {reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)),
            reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa())};
}

/// Recognises call stacks without unwinding them again, which takes microseconds.
///
/// It unwinds a stack once and notes where on the stack each return address was. A later call from the same place and
/// stack pointer has the same stack if those words are unchanged. If one differs, its value leads to the next
/// candidate, so a wrapper with a hundred callers costs one more look-up and not a hundred.
class StackCache {
public:
    static constexpr std::size_t max_depth = 32;
    /// Gives the number that stands for a stack, from its return addresses, innermost first.
    using Identify = std::function<std::uint64_t(std::span<const std::uintptr_t>)>;

    explicit StackCache(Identify identify) : identify_(std::move(identify)) {}

    /// `caller` must be on this thread's stack.
    [[gnu::no_sanitize_address]] std::uint64_t identify(Caller caller) {
        std::uint64_t key = mix(caller.return_address, caller.stack_pointer);
        for (std::uint32_t id = candidates_.find(key); id != BoundedMap::missing; id = candidates_.find(key)) {
            const Known& known = known_[id];
            const Slot* slot = slots_.data() + known.first_slot;
            const Slot* const end = slot + known.slot_count;
            while (slot != end && *slot->address == slot->return_address) ++slot;
            if (slot == end) [[likely]]
                return known.identity;
            key = mix(key + reinterpret_cast<std::uintptr_t>(slot->address), *slot->address);
        }
        return unwind(caller, key);
    }

    struct Slot {
        const std::uintptr_t* address;
        std::uintptr_t return_address;
    };

private:
    static constexpr std::size_t max_known = 4096;
    static constexpr std::size_t max_slots = 65536;
    struct Known {
        std::uint64_t identity;
        std::uint32_t first_slot;
        std::uint32_t slot_count;
    };

    std::uint64_t unwind(Caller caller, std::uint64_t key);

    Identify identify_;
    BoundedMap candidates_{max_known};
    std::vector<Known> known_;
    std::vector<Slot> slots_;
};

}  // namespace a2ascope
