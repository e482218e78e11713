#pragma once

#include <cstdint>
#include <vector>

#include "journal/clock_map.hpp"
#include "journal/log_reader.hpp"
#include "journal/node_format.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// All zeros if no rank has written it yet. Throws `Error` if the file is something else.
NodeHeader read_node_header(const File& file);

/// A node's journal, for reading. Its ranks are known by their index in `ranks`.
class NodeJournal {
public:
    explicit NodeJournal(const File& file);

    const std::vector<RankHeader>& ranks() const { return ranks_; }
    const ClockMap& clock() const { return clock_; }
    std::vector<PeerCounters> counters(std::size_t index) const;
    /// Throws `Error` on reaching a part that the file lacks.
    WordSource log(std::size_t index) const;

private:
    const File& file_;
    std::vector<RankHeader> ranks_;
    std::vector<std::uint64_t> region_offsets_;
    ClockMap clock_;
};

}  // namespace a2ascope
