#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_set>

#include "capture/modules.hpp"
#include "capture/python_stacks.hpp"
#include "journal/journal_writer.hpp"

namespace a2ascope {

/// Writes each distinct stack to the journal once, as modules and offsets.
class StackLog {
public:
    explicit StackLog(JournalWriter& journal) : journal_(journal) {}

    /// Returns a hash that is the same on every rank, wherever its modules are loaded. The frames of `script`, if there
    /// is one, replace those from the interpreter outwards.
    std::uint64_t add(std::span<const std::uintptr_t> return_addresses, const ScriptStack* script);

private:
    /// A module or a line of a script.
    struct Place {
        std::uint32_t number;
        std::uint64_t hash;
    };

    Place log_module(const LoadedModule& module);
    Place log_line(const Frame& line);
    Place log_place(const Frame& place);

    JournalWriter& journal_;
    std::uint32_t place_count_ = 0;
    std::map<std::tuple<std::uintptr_t, std::string, std::string>, Place> modules_;
    std::map<const Frame*, Place> lines_;
    std::unordered_set<std::uint64_t> logged_;
};

}  // namespace a2ascope
