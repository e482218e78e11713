#include "convert/import/times.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "convert/import/call_index.hpp"

namespace a2ascope::importing {
namespace {

constexpr std::size_t written_decimals = 6;
constexpr double longest_seconds = 1e6;  // Up to here, a double holds every nanosecond.

bool has_all_decimals(std::string_view time) {
    const std::size_t point = time.find_first_of(".,");
    return point != std::string_view::npos && time.size() - point > written_decimals;
}

std::optional<double> parse_seconds(std::string_view text) {
    double seconds = 0;
    const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), seconds);
    if (read.ec != std::errc{}) return std::nullopt;
    const auto length = static_cast<std::size_t>(read.ptr - text.data());
    if (length == text.size()) return seconds;
    // An application that calls setlocale can make the profiler print a decimal comma.
    if (text[length] == ',' && has_all_decimals(text)) return parse_seconds(std::string(text).replace(length, 1, "."));
    return std::nullopt;
}

std::uint64_t read_time_ns(const TextFile& in) {
    const std::optional<double> seconds = parse_seconds(in.rest());
    if (!seconds || !(*seconds >= 0 && *seconds <= longest_seconds)) {
        in.fail_expecting("a time from 0 to 1000000 seconds", in.rest());
    }
    return static_cast<std::uint64_t>(std::llrint(*seconds * 1e9));
}

}  // namespace

void list_time_blocks(TextFile& in, std::uint64_t communicator, std::vector<TimeBlock>& blocks) {
    in.skip_version();
    do {
        if (blocks.empty() || in.rest().front() == '#') {
            in.expect("# Call");
            const std::uint64_t call = in.number("a call number", max_call_number);
            in.take(":");
            in.expect_end();
            if (!in.last_word_is_whole()) throw CutOff();
            blocks.push_back({in.place(), call, communicator});
        } else {
            if (!in.last_word_is_whole() && !has_all_decimals(in.rest())) throw CutOff();
            // A stray line would otherwise show only as a call with too many ranks.
            if (in.rest().front() < '0' || in.rest().front() > '9' || !in.last_word_is_whole()) read_time_ns(in);
            ++blocks.back().size;
        }
    } while (in.next_line());
}

std::span<const std::uint64_t> TimeReader::read(const TimeBlock& block) {
    if (!in_ || in_->place().file != block.place.file || in_->place().line > block.place.line) {
        in_.emplace(*block.place.file);
    }
    times_ns_.resize(block.size);
    try {
        while (in_->place().line < block.place.line) in_->require_line();
        for (std::uint64_t& time_ns : times_ns_) {
            in_->require_line();
            time_ns = read_time_ns(*in_);
            total_ns_ += time_ns;
            if (total_ns_ > INT64_MAX) in_->place().fail("the times add up to more than 292 years");
        }
    } catch (const CutOff&) {
        in_->place().fail("the file changed while it was being read");
    }
    return times_ns_;
}

}  // namespace a2ascope::importing
