#include "measure/amounts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <string>

#include "analysis/text.hpp"
#include "model/ascii.hpp"
#include "model/error.hpp"

namespace a2ascope {
namespace {

using UnitSizes = std::map<std::string_view, double>;

/// Not a number unless `text` is one, followed by one of `units` or by nothing.
double amount_of(std::string_view text, const UnitSizes& units) {
    const std::size_t start = std::min(text.find_first_not_of(' '), text.size());
    double number = NAN;
    const char* const end = text.data() + text.size();
    const std::string unit = squeezed_lower_case({std::from_chars(text.data() + start, end, number).ptr, end});
    return unit.empty() ? number : units.contains(unit) ? number * units.at(unit) : NAN;
}

[[noreturn]] void refuse_amount(std::string_view text, std::string_view wanted) {
    throw Error(fmt::format("'{}' is not {}", printable(text), wanted));
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
    std::uint64_t count = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (failure != std::errc() || end != text.data() + text.size() || count < least || count > most) {
        refuse_amount(text, fmt::format("a whole number from {} to {}", least, most));
    }
    return count;
}

std::uint64_t parse_bytes(std::string_view text) {
    const UnitSizes units{{"b", 1},        {"k", 0x1p10}, {"kib", 0x1p10}, {"kb", 1e3},     {"m", 0x1p20},
                          {"mib", 0x1p20}, {"mb", 1e6},   {"g", 0x1p30},   {"gib", 0x1p30}, {"gb", 1e9},
                          {"t", 0x1p40},   {"tb", 1e12},  {"tib", 0x1p40}};
    const double bytes = amount_of(text, units);
    const bool is_valid = bytes == 0 || (bytes >= 1 && bytes <= 0x1p40);
    if (!is_valid) refuse_amount(text, "a size of up to 1 TiB, such as 4096, 64K or 1.5MiB");
    return static_cast<std::uint64_t>(std::round(bytes));
}

double parse_factor(std::string_view text) {
    const std::size_t slash = text.find('/');
    const double divisor = slash == std::string_view::npos ? 1 : amount_of(text.substr(slash + 1), {});
    const double factor = amount_of(text.substr(0, slash), {{"%", 0.01}}) / divisor;
    if (!std::isfinite(factor) || factor <= 0) refuse_amount(text, "a factor above 0, such as 0.01, 1% or 1/100");
    return factor;
}

std::chrono::duration<double> parse_duration(std::string_view text) {
    const double seconds = amount_of(text, {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}});
    if (!std::isfinite(seconds) || seconds <= 0) refuse_amount(text, "a time above 0, such as 30, 500ms or 2min");
    return std::chrono::duration<double>(seconds);
}

}  // namespace a2ascope
