#include "convert/import/scanner.hpp"

#include <charconv>

#include "model/ascii.hpp"

namespace a2ascope::importing {

bool Scanner::take(std::string_view phrase) {
    Scanner ahead = *this;
    for (const char wanted : phrase) {
        if (wanted == ' ') continue;
        if (ahead.done() || lower_case(ahead.rest_[0]) != lower_case(wanted)) return false;
        ahead.scan(ahead.rest_.substr(1));
    }
    *this = ahead;
    return true;
}

std::optional<std::uint64_t> Scanner::take_number() {
    std::uint64_t number = UINT64_MAX;
    const char* const end = rest_.data() + rest_.size();
    const std::from_chars_result read = std::from_chars(rest_.data(), end, number);
    if (read.ec == std::errc::invalid_argument) return std::nullopt;
    scan({read.ptr, end});
    return number;
}

}  // namespace a2ascope::importing
