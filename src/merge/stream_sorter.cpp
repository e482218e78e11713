#include "merge/stream_sorter.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace a2ascope {
namespace {

constexpr std::size_t run_words = 1 << 16;
constexpr std::size_t bucket_overhead_words = 20;

/// Reads the pieces of all runs by stream, and those of one stream in the order that they were written.
class RunMerger {
public:
    RunMerger(const Scratch& scratch, const std::vector<StreamSorter::SortedRun>& runs) : scratch_(&scratch) {
        for (const auto& run : runs) queue_piece(run);
    }

    std::size_t operator()(std::span<std::uint64_t> into) {
        if (current_.header.words == 0) {
            if (pieces_.empty()) return 0;
            current_ = pieces_.top();
            pieces_.pop();
            queue_piece({current_.rest.offset + current_.header.words * sizeof(std::uint64_t), current_.rest.end});
        }
        into = into.first(std::min(into.size(), current_.header.words));
        scratch_->read(current_.rest.offset, {reinterpret_cast<char*>(into.data()), into.size_bytes()});
        current_.rest.offset += into.size_bytes();
        current_.header.words -= into.size();
        return into.size();
    }

private:
    struct Piece {
        StreamSorter::PieceHeader header{};
        StreamSorter::SortedRun rest{};

        bool operator>(const Piece& other) const {
            return std::tie(header.stream, rest.offset) > std::tie(other.header.stream, other.rest.offset);
        }
    };

    void queue_piece(StreamSorter::SortedRun rest) {
        if (rest.offset == rest.end) return;
        Piece piece{{}, {rest.offset + sizeof piece.header, rest.end}};
        scratch_->read(rest.offset, writable_bytes_of(piece.header));
        pieces_.push(piece);
    }

    const Scratch* scratch_;
    std::priority_queue<Piece, std::vector<Piece>, std::greater<>> pieces_;
    Piece current_;
};

}  // namespace

void StreamSorter::open_bucket(const LogReader& log) {
    stream_ = log.stream();
    if (stream_.communicator == 0) throw Error("a log has calls on no communicator");
    bucket_ = &buckets_[stream_];
    if (!bucket_->words.empty()) return;
    bucket_->words = {log_word::make(Tag::communicator, stream_.communicator),
                      log_word::make(Tag::channel, stream_.channel), log_word::make(Tag::time, log.start_ticks())};
    bucket_->previous_start = log.start_ticks();
    held_words_ += bucket_overhead_words;
}

void StreamSorter::add(const LogReader& log) {
    if (bucket_ == nullptr || log.stream() != stream_) open_bucket(log);
    std::vector<std::uint64_t>& words = bucket_->words;
    const std::size_t size_before = words.size();
    if (log.tag() == Tag::call) {
        std::uint64_t gap = log.start_ticks() - std::exchange(bucket_->previous_start, log.start_ticks());
        if (gap > log_word::max_gap) {
            words.push_back(log_word::make(Tag::time, log.start_ticks()));
            gap = 0;
        }
        words.push_back(log_word::call(log_word::slot(log.word()), gap, log_word::duration(log.word())));
    } else {
        words.push_back(log.word());
        if (log.tag() == Tag::blob) words.insert(words.end(), log.blob_words().begin(), log.blob_words().end());
    }
    held_words_ += words.size() - size_before;
    if (held_words_ >= run_words) write_run();
}

void StreamSorter::write_run() {
    const std::uint64_t offset = scratch_.size();
    for (const auto& [stream, bucket] : buckets_) {
        scratch_.append(bytes_of(PieceHeader{stream, bucket.words.size()}));
        scratch_.append({reinterpret_cast<const char*>(bucket.words.data()), std::span(bucket.words).size_bytes()});
    }
    runs_.push_back({offset, scratch_.size()});
    buckets_.clear();
    bucket_ = nullptr;
    held_words_ = 0;
}

WordSource StreamSorter::finish() {
    write_run();
    return RunMerger(scratch_, runs_);
}

}  // namespace a2ascope
