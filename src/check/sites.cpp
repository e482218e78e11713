#include "check/sites.hpp"

#include <algorithm>

#include "capture/modules.hpp"
#include "capture/python_stacks.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope::check {

Sites::Sites() : cache_(std::bind_front(&Sites::add, this)) {}

Site Sites::add(std::span<const std::uintptr_t> return_addresses, const ScriptStack* script) {
    Key key{{return_addresses.begin(), return_addresses.end()}, script};
    if (known_.size() >= StackCache::most_whole_stacks && !sites_.contains(key)) {
        key.first.resize(std::min(key.first.size(), StackCache::short_depth));
    }
    const auto [entry, is_new] = sites_.try_emplace(std::move(key), static_cast<Site>(known_.size()));
    if (is_new) known_.push_back({&entry->first, {}});
    return entry->second;
}

const std::string& Sites::stack_of(Site site) {
    Known& known = known_[site];
    if (!known.encoded.empty()) return known.encoded;
    const auto& [return_addresses, script] = *known.key;
    Stack stack;
    for (const std::uintptr_t address : return_addresses) {
        const LoadedModule module = module_at(address - 1);
        if (script != nullptr && module.holds(script->interpreter)) break;
        std::string& path = module_paths_[module.begin];
        if (path.empty()) path = module.path();
        stack.push_back({path, module.build_id, address - module.bias, {}, {}});
    }
    // What is beyond main says nothing, and the C library's debug information takes long to read.
    const auto is_in_libc = [](const Frame& frame) { return frame.module.find("/libc.so") != std::string::npos; };
    const auto outermost =
        stack.end() - std::min<std::ptrdiff_t>(3, std::max<std::ptrdiff_t>(std::ssize(stack) - 1, 0));
    stack.erase(std::find_if(outermost, stack.end(), is_in_libc), stack.end());
    if (script != nullptr) {
        for (const Frame* line : script->frames) stack.push_back(*line);
    }
    return known.encoded = encode_stack(stack);
}

}  // namespace a2ascope::check
