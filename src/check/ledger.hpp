#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "journal/journal_folder.hpp"

namespace a2ascope::check {

/// Lets one rank of the job do something for all, without a message, since the others may be anywhere. Ranks ask their
/// node's shared memory first, so that the file system sees one of each node.
class Ledger {
public:
    static constexpr std::size_t most_stops = 64;

    struct Entry {
        std::atomic<std::uint64_t> key;
        std::atomic<std::uint64_t> outcome;
    };
    /// All zeros at first.
    struct alignas(128) NodeTable {
        std::array<Entry, 4096> entries;
        std::array<std::atomic<std::uint64_t>, most_stops> stop_keys;
        std::atomic<bool> has_failure;
    };

    enum class Turn { mine, other_node, this_node };

    /// Without a `folder`, nodes do not hear of each other.
    Ledger(NodeTable& node, const JournalFolder* folder) : node_(node), folder_(folder) {}

    /// Keys and outcomes are never 0. Whoever gets `mine` must `settle`; any other must `await`.
    Turn claim(std::uint64_t key);
    void settle(std::uint64_t key, std::uint64_t outcome);
    /// 0 if there is none in about two minutes.
    std::uint64_t await(std::uint64_t key, Turn turn);

    /// Tells all ranks that what this rank has claimed may stop the job, unless it turns out to be suppressed.
    void note_stop(std::uint64_t key);
    /// Returns once all such keys are settled, and at once if there are none.
    void await_stop();

    /// Tells all ranks that the job has had an error.
    void note_failure();
    bool has_failure() const;

private:
    /// Null if the table is full.
    Entry* entry_for(std::uint64_t key, bool& is_new);
    /// 0 if there is no such note.
    std::uint64_t number_in_note(const std::string& name) const;

    NodeTable& node_;
    const JournalFolder* folder_;
    std::size_t awaited_notes_ = 0;  // Of stops.
};

}  // namespace a2ascope::check
