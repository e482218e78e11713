#include "capture/stack_cache.hpp"

#include <unwind.h>

#include <array>
#include <utility>

namespace a2ascope {
namespace {

struct Walk {
    Caller caller;
    std::array<StackCache::Slot, StackCache::max_depth> frames{};
    std::size_t depth = 0;
    const std::uintptr_t* inner_stack_pointer = nullptr;
};

[[gnu::no_sanitize_address]] _Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* data) {
    Walk& walk = *static_cast<Walk*>(data);
    int interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    const auto* stack_pointer = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context));
    const std::uintptr_t* inner = std::exchange(walk.inner_stack_pointer, stack_pointer);
    if (walk.depth == 0) {  // Still among the recorder's own frames.
        walk.depth = address == walk.caller.return_address ? 1 : 0;
        return _URC_NO_REASON;
    }
    // The return address is in the frame of the function that returns: on x86-64, its first word. A signal's frame or
    // a switch of stacks ends the walk, as nothing beyond could be checked again.
    const std::uintptr_t* slot = stack_pointer - 1;
    if (address == 0 || interrupted != 0) return _URC_END_OF_STACK;
#if !defined(__x86_64__)
    while (slot > inner && *slot != address) --slot;
#endif
    if (slot < inner || *slot != address) return _URC_END_OF_STACK;
    walk.frames[walk.depth++] = {slot, address};
    return walk.depth == walk.frames.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

std::uint64_t StackCache::unwind(Caller caller, std::uint64_t key) {
    Walk walk{caller};
    _Unwind_Backtrace(visit_frame, &walk);
    const auto outer = std::span(walk.frames).subspan(1, std::max<std::size_t>(walk.depth, 1) - 1);

    std::array<std::uintptr_t, max_depth> addresses{caller.return_address};
    std::transform(outer.begin(), outer.end(), addresses.begin() + 1, [](Slot slot) { return slot.return_address; });
    const std::uint64_t identity = identify_(std::span(addresses).first(outer.size() + 1));

    if (known_.size() == max_known || slots_.size() + outer.size() > max_slots) {
        candidates_.clear();
        known_.clear();
        slots_.clear();
        return identity;
    }
    known_.push_back({identity, static_cast<std::uint32_t>(slots_.size()), static_cast<std::uint32_t>(outer.size())});
    slots_.insert(slots_.end(), outer.begin(), outer.end());
    candidates_.set(key, static_cast<std::uint32_t>(known_.size() - 1));
    return identity;
}

}  // namespace a2ascope
