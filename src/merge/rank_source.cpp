#include "merge/rank_source.hpp"

#include "merge/stream_sorter.hpp"
#include "store/codec.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t read_words = 8192;

std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end) {
    const std::uint64_t ticks = (end - start) & log_word::max_value;
    return ticks > log_word::max_value / 2 ? 0 : ticks;
}

/// When the record that `log` is at ended, or a moment before.
std::uint64_t end_of_record(const LogReader& log) {
    const std::uint64_t duration = log_word::duration(log.word());
    return log.start_ticks() + (log.tag() == Tag::call && duration != log_word::open_duration ? duration : 0);
}

}  // namespace

RankSource::RankSource(const NodeJournal& node, std::size_t index, Scratch& scratch) : scratch_(scratch) {
    const RankHeader& header = node.ranks()[index];
    LogReader log(node.log(index), read_words);
    const auto read_on = [&] {
        try {
            return log.next();
        } catch (const FileError&) {
            throw;
        } catch (const Error& error) {
            damage_ = error.what();
            return false;
        }
    };

    StreamSorter sorter(scratch);
    std::uint64_t last_event_ticks = header.start_ticks;
    while (read_on()) {
        if (log.tag() == Tag::communicator || log.tag() == Tag::channel) continue;
        if (log.tag() == Tag::blob && take_blob(log)) continue;
        if (log.tag() == Tag::call) last_event_ticks = end_of_record(log);
        sorter.add(log);
    }
    places_ = {};
    if (run_ && run_->rank_count != header.rank_count) throw Error("a log is of another job");
    rank_.state = damage_.empty() ? header.state : RankState::gave_up;
    if (run_) store_rank_item(node, index, last_event_ticks);
    if (!findings_.empty()) {
        ByteWriter shares;
        for (const auto& [key, share] : std::exchange(findings_, {})) shares.raw(share);
        store({finding_items, header.rank}, shares.view());
    }
    next_entry_ = scratch.size();
    for (const auto& entry : std::exchange(leading_items_, {})) scratch.append(bytes_of(entry.second));
    end_of_entries_ = scratch.size();
    slicer_.emplace(sorter.finish(), node.clock(), header);
}

bool RankSource::take_blob(const LogReader& log) {
    ByteReader in(log.blob());
    switch (log_word::blob_kind(log.word())) {
        case BlobKind::identity:
            run_ = decode_run_info(in);
            rank_ = decode_rank_info(in);
            return true;
        case BlobKind::place:
            for (const Stack& stack : decode_stacks(log.blob()))
                places_.insert(places_.end(), stack.begin(), stack.end());
            return true;
        case BlobKind::stack: {
            const std::uint64_t hash = in.word();
            Stack stack;
            while (!in.done()) {
                stack.push_back(places_[in.index(places_.size())]);
                stack.back().offset = in.number();
            }
            store({stack_items, hash}, encode_stack(stack));
            return true;
        }
        case BlobKind::finding:
            findings_[in.done() ? 0 : in.word()] = log.blob();
            return true;
        default:
            return false;
    }
}

void RankSource::store_rank_item(const NodeJournal& node, std::size_t index, std::uint64_t last_event_ticks) {
    const RankHeader& header = node.ranks()[index];
    const ClockMap& clock = node.clock();
    std::uint64_t span = ticks_between(header.start_ticks, last_event_ticks);
    for (const std::uint64_t ticks : {header.end_ticks, header.latest_anchors[(header.anchor_count - 1) % 2].ticks}) {
        if (ticks != 0) span = std::max(span, ticks_between(header.start_ticks, ticks));
    }
    if (header.pause_start_ticks != 0) span = ticks_between(header.start_ticks, header.pause_start_ticks);

    run_->started_unix_ns = clock.time_ns(header.start_ticks);
    rank_.elapsed_ns = clock.duration_ns(ticks_between(header.paused_ticks, span));
    rank_.nonblocking_busy_ns = clock.duration_ns(header.nonblocking_busy_ticks);
    rank_.alignment = clock.alignment();
    rank_.clock_error_ns = clock.error_ns();

    RowBuilder bytes;
    RowBuilder messages;
    const std::vector<PeerCounters> peers = node.counters(index);
    for (Rank peer = 0; peer < peers.size(); ++peer) {
        if ((peers[peer].bytes | peers[peer].messages) == 0) continue;
        bytes.set(peer, peers[peer].bytes);
        messages.set(peer, peers[peer].messages);
    }
    ByteWriter out;
    encode(*run_, out);
    encode(rank_, out);
    out.text(bytes.finish());
    out.text(messages.finish());
    store({rank_items, header.rank}, out.view());
}

void RankSource::store(ItemKey key, std::string_view bytes) {
    leading_items_[key] = {key, scratch_.append(bytes), bytes.size()};
}

const Item* RankSource::next() {
    if (next_entry_ == end_of_entries_) return slicer_->next();
    Stored entry{};
    scratch_.read(std::exchange(next_entry_, next_entry_ + sizeof entry), writable_bytes_of(entry));
    bytes_.resize(entry.bytes);
    scratch_.read(entry.offset, bytes_);
    item_ = {entry.key, bytes_};
    return &item_;
}

}  // namespace a2ascope
