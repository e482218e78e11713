#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/bounded_map.hpp"
#include "model/hash.hpp"

// GCC cannot inline a function that is exempt from AddressSanitizer into one that is not.
#if defined(__SANITIZE_ADDRESS__)
#define A2ASCOPE_READS_STACK [[gnu::no_sanitize_address]]
#else
#define A2ASCOPE_READS_STACK [[gnu::no_sanitize_address, gnu::always_inline]]
#endif

namespace a2ascope {

struct ScriptStack;

/// Where a function was called from.
struct Caller {
    std::uintptr_t return_address;
    std::uintptr_t stack_pointer;
    std::uintptr_t frame_pointer;  ///< The register, which the caller may be using for something else.
    const ScriptStack* script = nullptr;
};

/// The caller of the function that this is inlined into.
[[gnu::always_inline]] inline Caller current_caller() {
    return {reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)),
            reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa()),
            *static_cast<const std::uintptr_t*>(__builtin_frame_address(0))};
}

/// Recognises call stacks without unwinding them again, which takes microseconds.
///
/// It unwinds a stack once and notes where on the stack each return address was. A later call from the same place and
/// stack pointer has the same stack if those words are unchanged. A frame that can change its size (alloca, Fortran's
/// automatic arrays) could leave an old return address in place, so its frame pointer is checked too. If a word
/// differs, its value leads to the next candidate, so a wrapper with a hundred callers costs one more look-up.
class StackCache {
public:
    static constexpr std::size_t max_depth = 32;
    /// Recursion can make stacks without end. Whoever keeps this many keeps only the innermost frames of a new one.
    static constexpr std::size_t most_whole_stacks = 8192;
    static constexpr std::size_t short_depth = 4;
    /// Gives the number that stands for a stack, from its return addresses, innermost first.
    using Identify = std::function<std::uint64_t(std::span<const std::uintptr_t>, const ScriptStack*)>;

    explicit StackCache(Identify identify) : identify_(std::move(identify)) {}

    /// `caller` must be on this thread's stack.
    A2ASCOPE_READS_STACK std::uint64_t identify(Caller caller) {
        frame_pointer_ = caller.frame_pointer;
        std::uint64_t key =
            mix(caller.return_address + (reinterpret_cast<std::uintptr_t>(caller.script) << 16), caller.stack_pointer);
        for (std::uint32_t id = candidates_.find(key); id != BoundedMap::missing; id = candidates_.find(key)) {
            const Known& known = known_[id];
            const Slot* slot = slots_.data() + known.first_slot;
            const Slot* const end = slot + known.slot_count;
            while (slot != end && *slot->address == slot->value) ++slot;
            if (slot == end) [[likely]]
                return known.identity;
            key = mix(key + reinterpret_cast<std::uintptr_t>(slot->address), *slot->address);
        }
        return unwind(caller, key);
    }

private:
    struct Slot {
        const std::uintptr_t* address;
        std::uintptr_t value;
    };
    static constexpr std::size_t max_known = 4096;
    static constexpr std::size_t max_slots = 65536;
    struct Known {
        std::uint64_t identity;
        std::uint32_t first_slot;
        std::uint32_t slot_count;
    };

    std::uint64_t unwind(Caller caller, std::uint64_t key);

    Identify identify_;
    std::uintptr_t frame_pointer_ = 0;  // The register's value, where a slot can point to it.
    BoundedMap candidates_{max_known};
    std::vector<Known> known_;
    std::vector<Slot> slots_;
};

}  // namespace a2ascope
