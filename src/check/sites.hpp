#pragma once

#include <map>
#include <string>
#include <vector>

#include "capture/stack_cache.hpp"
#include "check/surroundings.hpp"

namespace a2ascope::check {

/// Numbers a rank's call stacks, and turns one into modules and offsets only if it has to be shown.
class Sites {
public:
    Sites();

    /// `caller` must be on this thread's stack.
    Site identify(Caller caller) { return static_cast<Site>(cache_.identify(caller)); }
    /// From `encode_stack`.
    const std::string& stack_of(Site site);

private:
    using Key = std::pair<std::vector<std::uintptr_t>, const ScriptStack*>;
    struct Known {
        const Key* key;
        std::string encoded;
    };

    Site add(std::span<const std::uintptr_t> return_addresses, const ScriptStack* script);

    StackCache cache_;
    std::map<Key, Site> sites_;
    std::vector<Known> known_;
    std::map<std::uintptr_t, std::string> module_paths_;
};

}  // namespace a2ascope::check
