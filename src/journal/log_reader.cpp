#include "journal/log_reader.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace a2ascope {

bool LogReader::refill(std::size_t words) {
    std::copy(buffer_.data() + next_, buffer_.data() + end_, buffer_.data());
    end_ -= std::exchange(next_, 0);
    while (end_ < words) {
        if (end_ == buffer_.size()) buffer_.resize(2 * end_);  // By steps, as a damaged length may be huge.
        const std::size_t got = source_(std::span(buffer_).subspan(end_));
        if (got == 0) return false;
        end_ += got;
    }
    return true;
}

bool LogReader::take_other() {
    switch (tag()) {
        case Tag::communicator:
            stream_ = {log_word::value(word_), 0};
            return true;
        case Tag::channel:
            stream_.channel = log_word::value(word_);
            return true;
        case Tag::exit:
        case Tag::skip:
            return true;
        case Tag::blob:
            blob_words_ = log_word::words_for(log_word::blob_bytes(word_));
            if (!has(blob_words_)) return false;
            next_ += blob_words_;
            return true;
        default:
            throw Error("a log has a word of an unknown kind");
    }
}

}  // namespace a2ascope
