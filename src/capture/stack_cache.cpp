#include "capture/stack_cache.hpp"

#include <unwind.h>

#include <array>

namespace a2ascope {
namespace {

#if defined(__x86_64__)
constexpr int frame_pointer_register = 6;
#else
constexpr int frame_pointer_register = 29;  // As on AArch64.
#endif

/// The frames from the caller outwards, each as it was when it made its call.
struct Walk {
    std::uintptr_t first_return_address;
    std::array<Caller, StackCache::max_depth> frames{};
    std::size_t depth = 0;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* data) {
    Walk& walk = *static_cast<Walk*>(data);
    int interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (walk.depth == 0 && address != walk.first_return_address) return _URC_NO_REASON;  // The recorder's own frames.
    if (address == 0 || interrupted != 0) return _URC_END_OF_STACK;
    walk.frames[walk.depth++] = {address, _Unwind_GetCFA(context), _Unwind_GetGR(context, frame_pointer_register)};
    return walk.depth == walk.frames.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

/// The highest word of the frame of `inner` that holds `value`, or null. Registers are saved at the top.
[[gnu::no_sanitize_address]] const std::uintptr_t* find_saved(std::uintptr_t value, const Caller& inner,
                                                              const Caller& outer) {
#if defined(__x86_64__)
    constexpr std::uintptr_t reach = 16 * sizeof value;
#else
    constexpr std::uintptr_t reach = 1 << 20;
#endif
    for (std::uintptr_t depth = sizeof value; depth <= reach; depth += sizeof value) {
        if (outer.stack_pointer < inner.stack_pointer + depth) break;
        const auto* word = reinterpret_cast<const std::uintptr_t*>(outer.stack_pointer - depth);
        if (*word == value) return word;
    }
    return nullptr;
}

}  // namespace

std::uint64_t StackCache::unwind(Caller caller, std::uint64_t key) {
    Walk walk{caller.return_address};
    _Unwind_Backtrace(visit_frame, &walk);

    std::vector<Slot> checks;
    std::vector<std::uintptr_t> addresses{caller.return_address};
    const std::uintptr_t* saved_frame_pointer = &frame_pointer_;
    for (std::size_t depth = 1; depth < walk.depth; ++depth) {
        const Caller& inner = walk.frames[depth - 1];
        const Caller& outer = walk.frames[depth];
        // A switch of stacks ends the walk, as nothing beyond it could be checked again.
        const std::uintptr_t* return_slot = find_saved(outer.return_address, inner, outer);
        if (return_slot == nullptr) break;
        const bool has_frame_pointer =
            inner.stack_pointer <= inner.frame_pointer && inner.frame_pointer < outer.stack_pointer;
        if (has_frame_pointer && saved_frame_pointer != nullptr)
            checks.push_back({saved_frame_pointer, inner.frame_pointer});
        checks.push_back({return_slot, outer.return_address});
        addresses.push_back(outer.return_address);
        if (outer.frame_pointer != inner.frame_pointer)
            saved_frame_pointer = find_saved(outer.frame_pointer, inner, outer);
    }
    const std::uint64_t identity = identify_(addresses, caller.script);

    if (known_.size() == max_known || slots_.size() + checks.size() > max_slots) {
        candidates_.clear();
        known_.clear();
        slots_.clear();
        return identity;
    }
    known_.push_back({identity, static_cast<std::uint32_t>(slots_.size()), static_cast<std::uint32_t>(checks.size())});
    slots_.insert(slots_.end(), checks.begin(), checks.end());
    candidates_.set(key, static_cast<std::uint32_t>(known_.size() - 1));
    return identity;
}

}  // namespace a2ascope
