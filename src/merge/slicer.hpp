#pragma once

#include <cstdint>
#include <optional>

#include "journal/clock_map.hpp"
#include "journal/log_reader.hpp"
#include "merge/item.hpp"
#include "model/bytes.hpp"

namespace a2ascope {

/// Turns one rank's sorted log into the items of its streams, with its ticks in the job's time.
class Slicer final : public ItemSource {
public:
    Slicer(WordSource sorted_log, const ClockMap& clock, const RankHeader& rank);

    const Item* next() override;

private:
    struct OpenCall {
        std::uint8_t slot;
        std::uint64_t start_ticks;
    };

    void advance();
    const Item* open_stream();
    const Item* close_part();
    void define(std::string_view blob);
    void close_call(std::uint64_t duration);

    LogReader log_;
    bool at_record_ = false;
    ClockMap clock_;
    std::uint32_t rank_count_;
    bool finished_;

    StreamKey stream_;
    std::uint32_t position_ = 0;
    std::uint32_t group_size_ = 0;
    std::uint64_t slice_calls_ = 1;
    std::uint64_t number_ = 0;  // Of the stream's next call.
    std::optional<OpenCall> open_call_;

    std::uint64_t part_begin_ = 0;
    std::uint64_t slice_end_ = 0;
    std::uint64_t stepped_to_ = 0;  // The call that the steps so far lead up to.
    std::uint64_t previous_start_ns_ = 0;
    ByteWriter steps_;
    ByteWriter part_;
    Item item_;
};

}  // namespace a2ascope
