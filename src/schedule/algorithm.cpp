#include "schedule/algorithm.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "model/ascii.hpp"
#include "model/error.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::pair<std::string_view, Algorithm>, 6> named_algorithms{{
    {"auto", {Algorithm::Family::automatic}},
    {"spread-out", {Algorithm::Family::spread_out}},
    {"pairwise", {Algorithm::Family::pairwise}},
    {"bruck", Algorithm::bruck()},
    {"sparse", {Algorithm::Family::sparse}},
    {"shared", {Algorithm::Family::shared}},
}};

/// Lower case, without spaces, and without the `-` or `_` between two words.
std::string plain_algorithm_name(std::string_view name) {
    std::string plain;
    for (const char c : squeezed_lower_case(name)) {
        const bool joins_words = (c == '-' || c == '_') && !plain.empty() && plain.find(':') == std::string::npos;
        if (!joins_words) plain += c;
    }
    return plain;
}

}  // namespace

std::string Algorithm::name() const {
    const auto* named = std::find_if(named_algorithms.begin(), named_algorithms.end(),
                                     [this](const auto& entry) { return entry.second == *this; });
    return named != named_algorithms.end() ? std::string(named->first) : "radix:" + std::to_string(radix);
}

Algorithm parse_algorithm(std::string_view name) {
    const std::string plain = plain_algorithm_name(name);
    for (const auto& [known, algorithm] : named_algorithms) {
        if (plain == plain_algorithm_name(known)) return algorithm;
    }
    const std::string quoted = std::string("'").append(name).append("'");
    if (!plain.starts_with("radix")) {
        throw Error(quoted + " is not an algorithm; choose " + std::string(algorithm_names));
    }
    constexpr std::string_view prefix = "radix:";
    if (plain.starts_with(prefix)) {
        const char* const end = plain.data() + plain.size();
        std::uint32_t radix = 0;
        const auto [stop, problem] = std::from_chars(plain.data() + prefix.size(), end, radix);
        if (problem == std::errc::result_out_of_range) radix = UINT32_MAX;  // Any radix above the ranks acts alike.
        if (stop == end && radix >= 2) return Algorithm::with_radix(radix);
    }
    throw Error(quoted + " needs a whole number from 2 up after a colon, as in radix:8");
}

}  // namespace a2ascope
