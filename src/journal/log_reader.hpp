#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "journal/log_format.hpp"

namespace a2ascope {

/// Fills the start of the span with the log's next words and returns their number, which is 0 only at the end.
using WordSource = std::function<std::size_t(std::span<std::uint64_t>)>;

/// Walks through a log's records, and keeps track of the stream and the time for them.
class LogReader {
public:
    LogReader(WordSource source, std::size_t buffer_words) : source_(std::move(source)), buffer_(buffer_words) {}

    /// Moves to the next call, exit, skip or blob, or change of stream. A record that a kill cut short ends the log.
    bool next() {
        while (has(1)) {
            word_ = buffer_[next_++];
            if (tag() == Tag::call) {
                start_ticks_ += log_word::gap(word_);
                return true;
            }
            if (tag() != Tag::time) return take_other();
            start_ticks_ = log_word::value(word_);
        }
        return false;
    }

    std::uint64_t word() const { return word_; }
    Tag tag() const { return log_word::tag(word_); }
    StreamKey stream() const { return stream_; }
    /// Of the latest call.
    std::uint64_t start_ticks() const { return start_ticks_; }
    std::span<const std::uint64_t> blob_words() const { return {buffer_.data() + next_ - blob_words_, blob_words_}; }
    std::string_view blob() const {
        return {reinterpret_cast<const char*>(blob_words().data()), log_word::blob_bytes(word_)};
    }

private:
    bool has(std::size_t words) { return end_ - next_ >= words || refill(words); }
    bool refill(std::size_t words);
    bool take_other();

    WordSource source_;
    std::vector<std::uint64_t> buffer_;
    std::size_t next_ = 0;
    std::size_t end_ = 0;
    std::uint64_t word_ = 0;
    std::size_t blob_words_ = 0;
    StreamKey stream_;
    std::uint64_t start_ticks_ = 0;
};

}  // namespace a2ascope
