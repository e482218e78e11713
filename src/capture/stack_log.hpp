#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_set>

#include "capture/modules.hpp"
#include "journal/journal_writer.hpp"

namespace a2ascope {

/// Writes each distinct stack to the journal once, as modules and offsets.
class StackLog {
public:
    explicit StackLog(JournalWriter& journal) : journal_(journal) {}

    /// Returns a hash that is the same on every rank, wherever its modules are loaded.
    std::uint64_t add(std::span<const std::uintptr_t> return_addresses);

private:
    struct LoggedModule {
        std::uint32_t number;
        std::uint64_t hash;
    };

    LoggedModule log_module(const LoadedModule& module);

    JournalWriter& journal_;
    std::map<std::tuple<std::uintptr_t, std::string, std::string>, LoggedModule> modules_;
    std::unordered_set<std::uint64_t> logged_;
};

}  // namespace a2ascope
