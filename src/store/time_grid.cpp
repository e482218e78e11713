#include "store/time_grid.hpp"

#include <cmath>
#include <cstdlib>
#include <string>

#include "model/ascii.hpp"
#include "model/error.hpp"
#include "model/hash.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t million = 1'000'000;
constexpr std::uint32_t finest_ppm = 100;
constexpr std::uint32_t coarsest_ppm = 100'000;

}  // namespace

std::uint32_t parse_precision(std::string_view text) {
    const std::string word = squeezed_lower_case(text);
    if (word == "exact" || word == "0" || word == "0%") return 0;
    char* end = nullptr;
    const double ppm = std::round(std::strtod(word.c_str(), &end) * 1e4);
    if (std::string_view(end) == "%" && ppm >= finest_ppm && ppm <= coarsest_ppm)
        return static_cast<std::uint32_t>(ppm);
    throw Error("the precision must be 'exact' or a percentage from 0.01% to 10%, not '" + std::string(text) + "'");
}

TimeGrid::TimeGrid(std::uint32_t precision_ppm) {
    if (precision_ppm == 0) return;
    if (precision_ppm < finest_ppm || precision_ppm > coarsest_ppm) throw Error("the precision is out of range");
    values_ = {no_time};
    highest_ = {0};
    // Integer arithmetic, so that every machine builds the same grid.
    for (std::uint64_t lowest = 0; lowest <= longest; lowest = highest_.back() + 1) {
        values_.push_back(static_cast<std::uint64_t>(Uint128{lowest} * (million + precision_ppm) / million));
        highest_.push_back(static_cast<std::uint64_t>(Uint128{values_.back()} * million / (million - precision_ppm)));
        first_code_of_bin_.resize(bin_of(highest_.back()) + 1, static_cast<std::uint32_t>(values_.size() - 1));
    }
}

}  // namespace a2ascope
