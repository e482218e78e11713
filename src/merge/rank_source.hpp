#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "journal/node_journal.hpp"
#include "merge/item.hpp"
#include "merge/scratch.hpp"
#include "merge/slicer.hpp"
#include "model/stack.hpp"

namespace a2ascope {

/// A leaf of the merge tree: the items of one rank. It reads the journal once, when it is made.
class RankSource final : public ItemSource {
public:
    /// Of a log that is damaged it keeps the part before the damage, and the rank counts as having given up.
    RankSource(const NodeJournal& node, std::size_t index, Scratch& scratch);

    const Item* next() override;
    /// Empty, or why the log could not be read to its end.
    const std::string& damage() const { return damage_; }

private:
    struct Stored {
        ItemKey key;
        std::uint64_t offset;
        std::size_t bytes;
    };

    /// Takes the blobs that belong to no stream, and returns false for the others.
    bool take_blob(const LogReader& log);
    void store_rank_item(const NodeJournal& node, std::size_t index, std::uint64_t last_event_ticks);
    void store(ItemKey key, std::string_view bytes);

    Scratch& scratch_;
    std::optional<RunInfo> run_;
    RankInfo rank_;
    std::string damage_;
    std::map<std::uint64_t, std::string> findings_;
    std::vector<Frame> places_;
    std::map<ItemKey, Stored> leading_items_;
    // Once the log is read their list moves to scratch, since a recovery would hold one for every rank.
    std::uint64_t next_entry_ = 0;
    std::uint64_t end_of_entries_ = 0;
    std::optional<Slicer> slicer_;
    std::string bytes_;
    Item item_;
};

}  // namespace a2ascope
