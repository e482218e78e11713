#include "journal/node_journal.hpp"

#include <algorithm>
#include <cstddef>

#include "model/error.hpp"

namespace a2ascope {
namespace {

[[noreturn]] void throw_damaged(const File& file) {
    throw Error(file.path().string() + " is damaged or cut short");
}

template <class T>
void read_all(const File& file, std::uint64_t offset, std::span<T> items) {
    if (file.read_at(offset, {reinterpret_cast<char*>(items.data()), items.size_bytes()}) != items.size_bytes()) {
        throw_damaged(file);
    }
}

}  // namespace

NodeHeader read_node_header(const File& file) {
    NodeHeader header{};
    file.read_at(0, writable_bytes_of(header));
    if (header.magic == 0) return {};
    if (header.magic != journal_magic) throw Error(file.path().string() + " is not a journal of this a2ascope release");
    return header;
}

NodeJournal::NodeJournal(const File& file) : file_(file) {
    const NodeHeader node = read_node_header(file);
    const std::uint64_t most_regions = file.size() / extent_bytes;
    for (std::uint64_t offset = node.last_region; offset != 0; offset = ranks_.back().previous_region) {
        region_offsets_.push_back(offset);
        RankHeader& rank = ranks_.emplace_back();
        read_all(file, offset, std::span(&rank, 1));
        const bool sound = rank.rank < rank.rank_count && rank.rank_count <= max_ranks &&
                           rank.state != RankState::absent && rank.state <= RankState::finished;
        if (!sound || ranks_.size() > most_regions) throw_damaged(file);
    }
    clock_ = ClockMap(node, ranks_);
}

std::vector<PeerCounters> NodeJournal::counters(std::size_t index) const {
    std::vector<PeerCounters> counters(ranks_[index].rank_count);
    read_all(file_, region_offsets_[index] + region_counters, std::span(counters));
    return counters;
}

WordSource NodeJournal::log(std::size_t index) const {
    const RankHeader& rank = ranks_[index];
    return [&file = file_, total = rank.log_words, extent = rank.first_extent, region = region_offsets_[index],
            live_extent = region_offsets_[index] + region_extent(rank.rank_count),
            done = std::uint64_t{0}](std::span<std::uint64_t> into) mutable {
        const std::uint64_t within = done % extent_log_words;
        const std::uint64_t skipped_bytes = (within + 1) * sizeof(std::uint64_t);
        into = into.first(std::min({into.size(), extent_log_words - within, total - done}));
        bool is_live = done / extent_log_words == total / extent_log_words;
        if (is_live) {
            read_all(file, live_extent + skipped_bytes, into);
            // A rank that is still running may since have flushed this extent, and written over it.
            std::uint64_t words_now = 0;
            read_all(file, region + offsetof(RankHeader, log_words), std::span(&words_now, 1));
            is_live = words_now / extent_log_words == total / extent_log_words;
        }
        if (!is_live) read_all(file, extent + skipped_bytes, into);
        done += into.size();
        if (within + into.size() == extent_log_words) {
            const std::uint64_t finished = extent;
            read_all(file, finished, std::span(&extent, 1));
            if (extent <= finished) throw_damaged(file);
        }
        return into.size();
    };
}

}  // namespace a2ascope
