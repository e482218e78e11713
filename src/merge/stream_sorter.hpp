#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "journal/log_reader.hpp"
#include "merge/scratch.hpp"

namespace a2ascope {

/// Reorders a log from time order to stream order, in bounded memory: sorted runs go to scratch, and are merged as
/// they are read back.
class StreamSorter {
public:
    explicit StreamSorter(Scratch& scratch) : scratch_(scratch) {}

    /// Takes the record that `log` is at.
    void add(const LogReader& log);
    /// The sorted log. It needs only the scratch to stay alive.
    WordSource finish();

    /// The words of one stream in one run follow this.
    struct PieceHeader {
        StreamKey stream;
        std::uint64_t words;
    };
    struct SortedRun {
        std::uint64_t offset;
        std::uint64_t end;
    };

private:
    struct Bucket {
        std::vector<std::uint64_t> words;
        std::uint64_t previous_start = 0;
    };

    void open_bucket(const LogReader& log);
    void write_run();

    Scratch& scratch_;
    std::map<StreamKey, Bucket> buckets_;
    StreamKey stream_;
    Bucket* bucket_ = nullptr;
    std::size_t held_words_ = 0;
    std::vector<SortedRun> runs_;
};

}  // namespace a2ascope
