#include "analysis/colour_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "analysis/amounts.hpp"
#include "analysis/legend_ticks.hpp"
#include "analysis/palette.hpp"
#include "analysis/selection.hpp"
#include "analysis/text.hpp"
#include "model/ascii.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::string_view, 4> scale_names{"decades", "linear", "log", "quantile"};

/// Where the fixed `linear` and `log` end.
constexpr std::uint64_t fixed_scale_top = 1 << 20;

/// A hundred times the relative error of an edge that is worked out in doubles.
constexpr double rough_edge_error = 1e-12;

/// Counts that have lost their slot are joined when there are this many more.
constexpr std::size_t least_unjoined_counts = 1 << 20;

/// Up to so many distinct values are better labels than round numbers.
constexpr std::size_t few_values = 4;

/// `edge_of(index)` is asked for each colour but the first.
template <class EdgeOf>
ColourScale palette_scale(EdgeOf&& edge_of) {
    ColourScale scale{heat_palette(), {1}, {}};
    for (std::uint64_t index = 1; index < palette_size; ++index) {
        scale.edges.push_back(std::max<std::uint64_t>(scale.edges.back(), edge_of(index)));
    }
    return scale;
}

ColourScale decades_scale() {
    // CSS's yellow, orange, green, red, purple, brown and black.
    ColourScale scale{{0xffff00, 0xffa500, 0x008000, 0xff0000, 0x800080, 0xa52a2a, 0x000000},
                      {1, 11, 101, 1'001, 10'001, 100'001, 1'000'001},
                      {}};
    const std::size_t count = scale.edges.size();
    for (std::size_t index = 0; index < count; ++index) {
        const std::uint64_t edge = scale.edges[index];
        const std::string label =
            index + 1 < count ? fmt::format("{}–{} B", format_count(edge), format_count(scale.edges[index + 1] - 1))
                              : fmt::format("> {} B", format_count(edge - 1));
        scale.ticks.push_back({ratio(2 * index + 1, 2 * count), label});
    }
    return scale;
}

ColourScale fixed_linear_scale() {
    ColourScale scale = palette_scale([](std::uint64_t index) { return index * (fixed_scale_top / palette_size); });
    scale.ticks = even_ticks(fixed_scale_top / 8, fixed_scale_top,
                             [](std::uint64_t bytes) { return ratio(bytes, fixed_scale_top); });
    scale.ticks.insert(scale.ticks.begin(), {0, "1 B"});
    scale.ticks.back().label.insert(0, "≥ ");
    return scale;
}

ColourScale fixed_log_scale() {
    // 1.6 · 8 is 64 / 5. Its inverse is exact in binary, so the edges that are powers of two come out exact too.
    constexpr double octaves_per_colour = 5.0 / 64;
    ColourScale scale = palette_scale([](std::uint64_t index) {
        return static_cast<std::uint64_t>(std::ceil(std::exp2(static_cast<double>(index + 1) * octaves_per_colour)));
    });
    constexpr std::array<std::uint64_t, 6> labelled{1, 1 << 4, 1 << 8, 1 << 12, 1 << 16, fixed_scale_top};
    scale.ticks = value_ticks(labelled, [](std::uint64_t bytes) {
        return std::max(0.0, std::log2(static_cast<double>(bytes)) / octaves_per_colour - 1) / palette_size;
    });
    scale.ticks.back().label.insert(0, "≥ ");
    return scale;
}

ColourScale single_value_scale(std::uint64_t bytes) {
    return {{heat_palette()[palette_size / 2]}, {1}, value_ticks({&bytes, 1}, [](std::uint64_t) { return 0.5; })};
}

/// The ends, then the others.
std::vector<LegendTick> ticks_at_values(const Distribution& values, const BarPosition& position) {
    std::vector<std::uint64_t> wanted{values.back().value};
    for (const ValueCount& count : values) wanted.push_back(count.value);
    return value_ticks(wanted, position);
}

ColourScale fitted_linear_scale(const Distribution& values) {
    const std::uint64_t least = values.front().value;
    const std::uint64_t range = values.back().value - least;
    ColourScale scale = palette_scale([&](std::uint64_t index) {
        // index · range / 256, rounded up, in two parts that cannot overflow.
        return least + range / palette_size * index + (range % palette_size * index + palette_size - 1) / palette_size;
    });
    const auto position = [&](std::uint64_t bytes) { return ratio(bytes - least, range); };
    scale.ticks =
        values.size() <= few_values ? ticks_at_values(values, position) : even_ticks(least, least + range, position);
    return scale;
}

ColourScale fitted_log_scale(const Distribution& values) {
    const std::uint64_t least = values.front().value;
    const std::uint64_t most = values.back().value;
    const long double factor = static_cast<long double>(most) / static_cast<long double>(least);
    const double octaves_per_colour = std::log2(static_cast<double>(factor)) / palette_size;
    ColourScale scale = palette_scale([&](std::uint64_t index) {
        // Long powers are slow, and matter only for an edge that is huge or nearly whole.
        const double rough = static_cast<double>(least) * std::exp2(static_cast<double>(index) * octaves_per_colour);
        if (std::abs(rough - std::round(rough)) > rough * rough_edge_error)
            return static_cast<std::uint64_t>(rough) + 1;
        // An edge that is a whole number must not be rounded up for an error in its last bits.
        constexpr long double shrink = 1 - 4 * std::numeric_limits<long double>::epsilon();
        const long double growth = std::pow(factor, static_cast<long double>(index) / palette_size);
        const long double edge = std::ceil(static_cast<long double>(least) * growth * shrink);
        return std::clamp(static_cast<std::uint64_t>(edge), least + 1, most);
    });
    const auto position = [&](std::uint64_t bytes) {
        return std::log1p(ratio(bytes - least, least)) / std::log1p(ratio(most - least, least));
    };
    scale.ticks = values.size() <= few_values ? ticks_at_values(values, position) : power_ticks(least, most, position);
    return scale;
}

/// The values that fill much of the map, commonest first, then a round one near each fifth of the bar.
std::vector<LegendTick> quantile_ticks(const ColourScale& scale, const Distribution& values, std::uint64_t all_cells) {
    Distribution common;
    std::copy_if(values.begin(), values.end(), std::back_inserter(common),
                 [&](const ValueCount& count) { return values.size() <= few_values || count.cells > all_cells / 16; });
    std::ranges::stable_sort(common, std::greater{}, &ValueCount::cells);
    std::vector<std::uint64_t> wanted;
    for (const ValueCount& count : common) wanted.push_back(count.value);

    constexpr std::size_t reach = 10;
    const auto colour_index = [&](const ValueCount& count) { return scale.index_of(count.value); };
    for (std::size_t centre = 0; centre < palette_size; centre += palette_size / 5) {
        const auto first = std::ranges::lower_bound(values, centre - std::min(centre, reach), {}, colour_index);
        const auto end = std::ranges::upper_bound(values, centre + reach, {}, colour_index);
        if (first != end) wanted.push_back(roundest_between(first->value, std::prev(end)->value));
    }
    return value_ticks(wanted,
                       [&](std::uint64_t bytes) { return ratio(2 * scale.index_of(bytes) + 1, 2 * palette_size); });
}

/// Equal cells must share a colour, and get the one in the middle of those that they would cover.
ColourScale quantile_scale(const Distribution& values) {
    std::uint64_t all_cells = 0;
    for (const ValueCount& count : values) all_cells += count.cells;
    auto next = values.begin();
    std::uint64_t cells_before = 0;
    ColourScale scale = palette_scale([&](std::uint64_t index) {
        while (next != values.end() && (2 * cells_before + next->cells) * palette_size < 2 * all_cells * index) {
            cells_before += next++->cells;
        }
        return next != values.end() ? next->value : values.back().value + 1;
    });
    scale.ticks = quantile_ticks(scale, values, all_cells);
    return scale;
}

}  // namespace

std::string_view scale_name(ScaleKind kind) {
    return scale_names[static_cast<std::size_t>(kind)];
}

ScaleKind parse_scale(std::string_view name) {
    for (std::size_t kind = 0; kind < scale_names.size(); ++kind) {
        if (squeezed_lower_case(name) == scale_names[kind]) return static_cast<ScaleKind>(kind);
    }
    throw Error(
        fmt::format("'{}' is not a colour scale; there are decades, linear, log and quantile", printable(name)));
}

Distribution distribution_of(std::vector<ValueCount> counts) {
    std::ranges::sort(counts, {}, &ValueCount::value);
    std::size_t size = 0;
    for (const ValueCount count : counts) {
        if (count.value == 0 || count.cells == 0) continue;
        if (size > 0 && counts[size - 1].value == count.value) {
            counts[size - 1].cells += count.cells;
        } else {
            counts[size++] = count;
        }
    }
    counts.resize(size);
    return counts;
}

void DistributionBuilder::set_aside(ValueCount count) {
    if (count.cells == 0) return;
    counts_.push_back(count);
    if (counts_.size() < 4 * joined_size_ + least_unjoined_counts) return;
    counts_ = distribution_of(std::move(counts_));
    joined_size_ = counts_.size();
}

Distribution DistributionBuilder::take() {
    for (ValueCount& slot : recent_) set_aside(std::exchange(slot, {}));
    joined_size_ = 0;
    return distribution_of(std::exchange(counts_, {}));
}

std::size_t ColourScale::index_of(std::uint64_t bytes) const {
    // A binary search with no branch to mispredict, since it runs for every cell.
    std::size_t index = 0;
    for (std::size_t count = edges.size(); count > 1; count -= count / 2) {
        index += edges[index + count / 2] <= bytes ? count / 2 : 0;
    }
    return index;
}

Colour ColourScale::colour_of(std::uint64_t bytes) const {
    return bytes == 0 ? empty_cell_colour : colours[index_of(bytes)];
}

ColourScale make_scale(ScaleKind kind, bool fit, const Distribution& values) {
    if (kind == ScaleKind::decades) return decades_scale();
    if (values.empty() || !follows_values(kind, fit)) {
        return kind == ScaleKind::linear ? fixed_linear_scale() : fixed_log_scale();
    }
    if (values.size() == 1) return single_value_scale(values.front().value);
    if (kind == ScaleKind::quantile) return quantile_scale(values);
    return kind == ScaleKind::linear ? fitted_linear_scale(values) : fitted_log_scale(values);
}

}  // namespace a2ascope
