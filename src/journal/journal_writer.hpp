#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "journal/log_format.hpp"
#include "journal/mapping.hpp"
#include "journal/node_format.hpp"
#include "model/profile.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// Appends one rank's log to its node's journal. For one thread at a time. After it has thrown, what was logged before
/// stays readable, and nothing more may be logged.
class JournalWriter {
public:
    /// A blocking call in progress.
    struct Entry {
        std::uint64_t start_ticks;
        std::uint64_t log_words;
    };
    /// A non-blocking call in progress, and where its duration will go.
    struct Pending {
        std::uint64_t start_ticks;
        std::uint64_t log_index;
        std::uint64_t extent_offset;
    };

    /// `first_anchor` should be a while ago: with later ones it gives the rate of the ticks.
    JournalWriter(const std::filesystem::path& path, Rank rank, std::uint32_t rank_count, Anchor first_anchor,
                  Anchor (*read_anchor)());

    /// Later calls, skips, members and signatures belong to this stream.
    [[gnu::always_inline]] void select(StreamKey stream) {
        if (stream != stream_) [[unlikely]]
            switch_to(stream);
    }
    void put_blob(BlobKind kind, std::string_view bytes);
    /// For a blob that `write(char*)` writes in place. It returns the end, at most `max_bytes` further on.
    template <class Write>
    void put_blob(BlobKind kind, std::size_t max_bytes, Write&& write) {
        const bool fits =
            1 + log_word::words_for(max_bytes) < static_cast<std::size_t>(begin_ + extent_log_words - next_);
        char* const blob = fits ? reinterpret_cast<char*>(next_ + 1) : overflow_.room(max_bytes + sizeof *next_);
        const auto bytes = static_cast<std::size_t>(write(blob) - blob);
        const std::size_t words = log_word::words_for(bytes);
        put(log_word::blob(kind, bytes));
        if (!fits) return put_words(blob, words);
        next_ += words;
        publish(header_->log_words, log_words_ += words);
    }
    void skip(std::uint64_t calls) { put(log_word::make(Tag::skip, calls)); }

    /// Logs the call before it runs, so that its matrix is whole as soon as any rank returns from it.
    [[gnu::always_inline]] Entry enter(std::uint8_t slot, std::uint64_t ticks) {
        if (ticks - previous_start_ > log_word::max_gap) [[unlikely]]
            restart_time(ticks);
        put(log_word::call(slot, ticks - previous_start_, log_word::open_duration));
        previous_start_ = ticks;
        return {ticks, log_words_};
    }
    /// `duration` is in ticks, or `log_word::rejected`.
    [[gnu::always_inline]] void leave(StreamKey stream, Entry entry, std::uint64_t duration) {
        if (entry.log_words == log_words_ && next_ != begin_ && duration < log_word::open_duration) [[likely]] {
            publish(next_[-1], log_word::with_duration(next_[-1], duration));
        } else {
            put_exit(stream, duration);
        }
    }

    /// It counts as rejected until `complete` gives it a duration, or `log_word::never_returned` for the time being.
    Pending start(std::uint8_t slot, std::uint64_t ticks);
    void complete(const Pending& pending, std::uint64_t duration);

    /// Ends the log. `state` says why.
    void close(RankState state);
    void add_sync_point(const SyncPoint& point);

    NodeHeader& node() const { return *node_.at<NodeHeader>(0); }
    RankHeader& header() const { return *header_; }
    std::span<PeerCounters> counters() const { return {region_.at<PeerCounters>(region_counters), rank_count_}; }
    /// No other rank of the job was in this file before.
    bool first_on_node() const { return first_on_node_; }
    const File& file() const { return file_; }
    /// Throws if the file was cut short or failed under its mappings.
    void check_file() const;

private:
    [[gnu::always_inline]] void put(std::uint64_t word) {
        *next_++ = word;
        if (next_ == begin_ + extent_log_words) [[unlikely]]
            flush();
        publish(header_->log_words, ++log_words_);
    }
    void put_words(const char* words, std::size_t count);
    void put_exit(StreamKey stream, std::uint64_t duration);
    void switch_to(StreamKey stream);
    void restart_time(std::uint64_t ticks);
    void flush();
    void update_anchor();
    std::uint64_t claim(std::size_t bytes) const;

    File file_;
    std::uint32_t rank_count_;
    Anchor (*read_anchor_)();
    Mapping node_;
    std::uint64_t region_offset_;
    Mapping region_;
    std::uint64_t extent_offset_;
    bool first_on_node_ = false;

    RankHeader* header_;
    std::uint64_t* begin_;
    std::uint64_t* next_;
    std::uint64_t log_words_ = 0;
    std::uint64_t previous_start_ = 0;
    StreamKey stream_;
    ByteWriter overflow_;
};

/// A `JournalWriter` has the file open. Sees other hosts' writers where the file system shares its locks.
bool is_being_written(const std::filesystem::path& node_file);

}  // namespace a2ascope
